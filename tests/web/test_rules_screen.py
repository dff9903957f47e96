import pytest
from playwright.sync_api import expect

from intentry.project.rules import edits
from intentry.project.rules.drafts import RuleRow, settings_of
from tests.web.driving import button, confirm, saved


@pytest.fixture
def project(small_project):
    return small_project


def field(page, label):
    return page.get_by_label(label, exact=True)


def add_mapping(page, pattern, replacement):
    button(page, "New mapping").click()
    field(page, "Find").fill(pattern)
    field(page, "Replace with").fill(replacement)


def add_by_command(project, name, replacement):
    rule = RuleRow(name=name, pattern=name, replacement=replacement)
    return project.rules.save(edits.with_rule(project.rules.draft(), rule))


def own_rules(project):
    return [rule.name for rule in project.workspace.text_settings().rules]


def test_a_new_mapping_runs_where_the_command_line_would_put_it(visitor, project):
    add_by_command(project, "fee", "charge")
    rule = RuleRow(name="my_rule", pattern="i'd like to|a/c", replacement="fired")
    by_command = settings_of(edits.with_rule(project.rules.draft(), rule), project.workspace.text_settings())
    page = visitor.open("/rules")
    add_mapping(page, rule.pattern, rule.replacement)
    field(page, "Try a sentence").fill("I'd like to close my a/c")
    expect(page.locator(".stages")).to_contain_text("fired close my fired")
    button(page, "Preview and save").click()
    confirm(page, "Save the rules")
    assert project.workspace.text_settings() == by_command


def test_a_mistake_shows_under_the_field_that_holds_it(visitor):
    page = visitor.open("/rules")
    add_mapping(page, "(acct)", r"\2")

    def only_wrong(label):
        expect(field(page, label)).to_have_attribute("aria-invalid", "true")
        expect(page.locator("[aria-invalid=true]")).to_have_count(1)

    only_wrong("Replace with")
    field(page, "Find").fill("(acct")
    only_wrong("Find")
    field(page, "Name").fill("fillers")
    only_wrong("Name")
    page.get_by_role("link", name="Settings", exact=True).click()
    expect(field(page, "Language")).to_have_attribute("aria-invalid", "false")
    field(page, "Language").fill("German")
    only_wrong("Language")


@pytest.mark.parametrize("reloads", [False, True])
def test_a_draft_is_saved_after_an_earlier_change_is_undone(visitor, project, reloads):
    earlier = add_by_command(project, "fee", "charge")
    page = visitor.open("/rules")
    add_mapping(page, "invoice", "bill")
    project.history.undo(earlier.event)
    if reloads:
        page.reload()
        expect(page.get_by_role("link", name="my_rule")).to_be_visible()
        expect(page.get_by_role("link", name="fee")).to_have_count(0)
    button(page, "Preview and save").click()
    confirm(page, "Save the rules")
    assert own_rules(project) == ["my_rule"]


def test_saving_says_which_change_made_elsewhere_it_would_replace(visitor, project):
    page = visitor.open("/rules?part=synonyms")
    page.get_by_label("A word on each line").fill("bill, invoice")
    project.rules.save(edits.with_synonyms(project.rules.draft(), "fee", ["charge"]))
    button(page, "Preview and save").click()
    expect(page.get_by_role("dialog")).to_contain_text("changed elsewhere since you began: synonyms")


@pytest.mark.parametrize("pause", [50, 250])
def test_saving_twice_in_a_moment_saves_once(visitor, project, pause):
    page = visitor.open("/rules")
    add_mapping(page, "invoice", "bill")
    button(page, "Preview and save").click()
    expect(save := button(page, "Save the rules")).to_be_enabled()
    before, box = project.workspace.revision, save.bounding_box()
    for _ in range(2):
        page.mouse.click(box["x"] + box["width"] / 2, box["y"] + box["height"] / 2)
        page.wait_for_timeout(pause)
    saved(page)
    expect(button(page, "Discard changes")).to_have_count(0)
    expect(page.get_by_role("dialog")).to_have_count(0)
    assert (project.workspace.revision, own_rules(project)) == (before + 1, ["my_rule"])
