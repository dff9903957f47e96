"""Each screen's main path, in Chromium. Any console error fails a test."""

import re
import zipfile

import pytest
from playwright.sync_api import expect

from benchmarks.browser import press
from intentry import Project
from intentry.project.selection import Selection
from tests.web.driving import button, confirm, pick, saved

_DROP = """([name, content]) => {
    const dataTransfer = new DataTransfer();
    dataTransfer.items.add(new File([content], name));
    document.querySelector(".drop-zone").dispatchEvent(new DragEvent("drop", { dataTransfer, cancelable: true }));
}"""


def texts_of(project, intent):
    return {record.text for record in project.records() if intent in record.intents}


def record_of(project, text):
    return next(record for record in project.records() if record.text == text)


def current_row(page):
    return page.locator(".current .utterance").first.text_content()


def cluster_with(project, text):
    cluster = project.clusters.by_utterance()[record_of(project, text).id]
    return project.clusters.get(cluster).cluster


def test_overview_imports_a_dropped_file_into_an_empty_project(visitor, server, tmp_path):
    with Project(tmp_path / "new.intentry", create=True) as empty:
        server.stop()
        server.start(empty)
        page = visitor.open("/")
        expect(page.get_by_text("Drop a log of what customers said")).to_be_visible()
        page.evaluate(
            _DROP, ["log.csv", "left,right\nI want to pay my bill,billing\nplease close my account,closing\n"]
        )
        page.get_by_label("Utterances are in").select_option("left")
        page.get_by_label("Labels are in").select_option("right")
        expect(page.get_by_text("2 utterances, 2 labelled with 2 intents.")).to_be_visible()
        button(page, "Import").click()
        expect(page.get_by_role("cell", name="log.csv")).to_be_visible()
        expect(page.get_by_role("heading", name="Next: train a first model")).to_be_visible()
        assert texts_of(empty, "closing") == {"please close my account"}


def test_explore_makes_an_intent_of_a_cluster_less_what_is_unticked(visitor, project):
    cluster = cluster_with(project, "set up autopay")
    page = visitor.open(f"/explore?cluster={cluster.id}")
    unticked = current_row(page)
    press(page, "x n")
    page.keyboard.type("autopay")
    doubtful = page.get_by_role("dialog").locator(".family").first
    doubted = doubtful.locator(".utterance").text_content()
    doubtful.get_by_role("checkbox").uncheck()
    promised = int(re.search(r"\d+", button(page, re.compile(r"Label \d+")).text_content())[0])
    confirm(page, "Label")
    assert 0 < project.intents.get("autopay").utterances == promised < cluster.utterances
    assert texts_of(project, "autopay").isdisjoint({unticked, doubted})
    press(page, "u")
    expect(page.get_by_text("Undid: Created autopay")).to_be_visible()
    assert "autopay" not in [intent.name for intent in project.intents.all()]


def test_explore_recuts_splits_and_merges(visitor, project):
    page = visitor.open("/explore")
    entries = page.get_by_role("navigation", name="Clusters").get_by_role("link")
    page.get_by_role("slider", name="Granularity").press("Home")
    expect(entries).to_have_count(1)
    expect(page.get_by_text("100% of traffic")).to_be_visible()
    press(page, "s")
    expect(entries).to_have_count(2)
    expect(button(page, "Merge")).to_have_count(2)
    button(page, "Merge").first.click()
    expect(entries).to_have_count(1)
    assert project.clusters.list().total == 1


def test_explore_searches_by_words_and_by_meaning(visitor, project):
    page = visitor.open("/explore")
    page.get_by_role("searchbox").fill("refrigerator repairman")
    page.get_by_role("link", name="Search by meaning").click()
    expect(page.locator(".family")).not_to_have_count(0)
    page.goto("/explore?q=meter")
    expect(page.get_by_role("searchbox")).to_have_value("meter")
    assert "meter" in current_row(page)
    press(page, "i")
    confirm(page, "Mark")
    assert {record.mark for record in project.records() if " meter" in record.text and not record.intents} == {
        "ignored"
    }


def test_explore_labels_what_a_lasso_encloses(visitor, project):
    project.clusters.draw_map()
    page = visitor.open("/explore?view=map&colour=intent")
    box = page.locator("canvas").bounding_box()
    corners = [(0.01, 0.01), (0.5, 0.01), (0.5, 0.99), (0.01, 0.99)]
    for index, (x, y) in enumerate(corners):
        page.mouse.move(box["x"] + x * box["width"], box["y"] + y * box["height"])
        if index == 0:
            page.mouse.down()
    page.mouse.up()
    drawn = project.clusters.map()
    middle = (min(drawn.x) + max(drawn.x)) / 2
    count = int(re.search(r"\d+", page.get_by_text(re.compile("All .* ticked")).text_content())[0])
    assert count == pytest.approx(sum(x < middle for x in drawn.x), abs=5)
    press(page, "n")
    page.keyboard.type("west")
    confirm(page, "Label")
    assert project.intents.get("west").families > count / 2


def test_intents_side_by_side_move_copy_and_merge(visitor, project):
    page = visitor.open(f"/intents?intent={project.intents.get('pay_bill').id}")
    moved = current_row(page)
    press(page, "v")
    pick(page, "check_balance")
    press(page, "m")
    expect(page.locator(".current .utterance")).not_to_have_text(moved)
    copied = current_row(page)
    press(page, "c")
    saved(page)
    assert record_of(project, moved).intents == ("check_balance",)
    assert record_of(project, copied).intents == ("check_balance", "pay_bill")
    button(page, "Merge, delete and more").first.click()
    pick(page, "merge into check")
    saved(page)
    assert record_of(project, copied).intents == ("check_balance",)


def test_intents_are_described_pinned_and_split(visitor, project):
    intent = project.intents.get("gas_leak").id
    page = visitor.open(f"/intents?intent={intent}")
    expect(page.locator(".family").first).to_be_visible()
    press(page, "d")
    page.get_by_label("Name", exact=True).fill("pay_bill")
    expect(page.get_by_text("There is already an intent called pay_bill.")).to_be_visible()
    for field, text in {"Name": "emergency", "Domain": "Safety", "Excludes": "Gas bills."}.items():
        page.get_by_label(field, exact=True).fill(text)
    press(page, "Control+Enter")
    expect(page.get_by_role("heading", name="Safety", exact=True)).to_be_visible()
    press(page, "j j j .")
    pick(page, "pin as an example")
    pinned = current_row(page)
    press(page, "j x n")
    page.keyboard.type("smell")
    confirm(page, "Move")
    assert project.intents.get(intent).excludes == "Gas bills."
    assert pinned in [pin.text for pin in project.intents.pins(intent)]
    assert (project.intents.get("smell").families, project.intents.get("smell").domain) == (1, "Safety")


def test_one_member_is_labelled_alone_and_the_conflict_resolved(visitor, project):
    page = visitor.open(f"/explore?family={record_of(project, 'i smell gas').id}")
    current_row(page)
    press(page, "e")
    button(page, "Actions for this utterance alone").last.click()
    pick(page, "one intent only")
    pick(page, "report_outage")
    expect(page.get_by_text("Conflict", exact=True)).to_be_visible()
    page.goto("/intents?view=conflicts")
    current_row(page)
    press(page, "r")
    pick(page, "gas_leak")
    expect(page.get_by_text("The members of every family agree.")).to_be_visible()
    assert project.stats().conflicts == 0


def test_find_more_goes_from_a_sentence_to_an_intent(visitor, project):
    page = visitor.open("/find")
    page.get_by_label("Something a customer might say").fill("let me talk to a human being")
    press(page, "Enter")
    accepted = current_row(page)
    press(page, "a")
    rejected = current_row(page)
    press(page, "a u r")
    page.reload()
    expect(page.get_by_text("1 accepted and 1 rejected so far")).to_be_visible()
    press(page, "n")
    page.keyboard.type("agent")
    confirm(page, "Label")
    page.get_by_role("slider", name="Threshold").fill("0.05")
    expect(button(page, "Accept them all")).to_be_enabled()
    before = project.intents.get("agent").utterances
    press(page, "Shift+A")
    confirm(page, "Label")
    assert project.intents.get("agent").utterances > before
    assert accepted in texts_of(project, "agent")
    assert "agent" in record_of(project, rejected).refused


def test_label_works_by_keyboard_alone(visitor, project):
    page = visitor.open("/")
    expect(page.get_by_role("heading", name="Overview")).to_be_visible()
    press(page, "g l")
    said = page.locator(".said h2")

    def decide(keys, typed=None):
        text = said.text_content()
        press(page, keys)
        if typed:
            page.keyboard.type(typed)
            press(page, "Enter")
        return text

    both = decide("/", "gas_leak")
    decide("/", "stop_service")
    expect(page.get_by_text("The caller wants to close their account.")).to_be_visible()
    decide("Enter")
    outside, skipped, unsure, changed = decide("o"), decide("s"), decide("p", "two requests?"), decide("o")
    assert decide("u") != changed == decide("i")
    saved(page)
    assert record_of(project, both).intents == ("gas_leak", "stop_service")
    assert [record_of(project, text).mark for text in (outside, skipped, changed)] == ["out_of_scope", None, "ignored"]

    press(page, "g v")
    expect(page.get_by_text("two requests?")).to_be_visible()
    press(page, "a")
    pick(page, "pay_bill")
    expect(page.get_by_text("Nothing has been passed on")).to_be_visible()
    assert record_of(project, unsure).intents == ("pay_bill",)


def test_the_traffic_sample_is_drawn_and_labelled_without_suggestions(visitor, project):
    page = visitor.open("/label?view=sample")
    button(page, "Draw 200 utterances").click()
    expect(button(page, "Choose an intent")).to_be_disabled()
    expect(page.locator(".options .meter")).to_have_count(0)
    answered = project.sample.status().answered + 2
    press(page, "1 Enter o")
    expect(page.get_by_text(f"{answered} of 200 labelled")).to_be_visible()
    assert project.sample.status().answered == answered


def test_model_trains_cancels_answers_and_links_to_the_fix(visitor, project):
    project.labels.settle(Selection(families=[record_of(project, "i smell gas").id]), ["pay_bill"])
    page = visitor.open("/model")
    button(page, "Train").click()
    button(page, "Cancel training").first.click()
    expect(page.get_by_text("Training was cancelled.")).to_be_visible()
    press(page, "t")
    expect(page.get_by_text("Routed rightly")).to_be_visible()
    page.get_by_role("searchbox").fill("i want to pay forty dollars on my bill")
    expect(page.locator(".try-it .chip").first).to_have_text("pay_bill")
    expect(page.get_by_role("list", name="Entities")).to_contain_text("money")
    with page.expect_download() as download:
        button(page, "Download model").click()
    assert any(name.endswith(".safetensors") for name in zipfile.ZipFile(download.value.path()).namelist())

    page.get_by_role("link", name="Likely mistakes").click()
    mistake = project.runs.mistakes()[0]
    button(page, "Change").first.click()
    saved(page)
    assert project.records([mistake.utterance_id])[0].intents == (mistake.proposed,)
    project.train()
    page.goto("/model?view=runs")
    expect(page.get_by_role("row", name="Run 2")).to_contain_text(re.compile("Better|Worse|No clear change"))
    page.goto("/model?view=log&all=true")
    page.locator(".hover-link").first.click()
    expect(page.get_by_role("heading", name="One family")).to_be_visible()


def test_rules_show_a_mistake_in_place_and_their_effect_before_saving(visitor, project):
    page = visitor.open("/rules")
    button(page, "New mapping").click()
    page.get_by_label("Find", exact=True).fill("(agent|operator")
    expect(page.get_by_label("Find", exact=True)).to_have_attribute("aria-invalid", "true")
    expect(button(page, "Preview and save")).to_be_disabled()
    page.get_by_label("Find", exact=True).fill("agent|operator")
    page.get_by_label("Replace with").fill("representative")
    page.reload()
    page.get_by_label("Try a sentence").fill("an operator now")
    expect(page.locator(".stages")).to_contain_text("representative now")
    before = project.stats().families
    button(page, "Preview and save").click()
    expect(page.get_by_role("heading", name="Would become one family")).to_be_visible()
    assert project.stats().families == before
    confirm(page, "Save the rules")
    assert project.stats().families < before


def test_reports_download_the_guide_with_its_instructions(visitor):
    page = visitor.open("/reports")
    button(page, "Instructions for labellers").click()
    page.get_by_role("textbox").fill("Read each call twice.")
    press(page, "Control+Enter")
    saved(page)
    with page.expect_download() as download:
        button(page, "Download Annotation guide").click()
    assert download.value.suggested_filename == "demo-guide.html"
    assert "Read each call twice." in download.value.path().read_text(encoding="utf-8")


def test_history_undoes_an_earlier_change_from_another_tool(visitor, project):
    size = project.intents.get("gas_leak").utterances
    project.intents.delete("gas_leak")
    project.intents.edit("pay_bill", name="payment")
    page = visitor.open("/")
    button(page, "Commands").click()
    pick(page, "history")
    row = page.get_by_role("row", name=re.compile("^Deleted gas_leak"))
    button(row, "Undo").click()
    expect(row).to_contain_text("Undone")
    assert project.intents.get("gas_leak").utterances == size
    assert project.intents.get("payment")
    page.go_back()
    expect(page.get_by_role("heading", name="Overview")).to_be_visible()
