"""No decision is lost, saved twice or silently overwritten."""

import pytest
from playwright.sync_api import expect

from benchmarks.browser import press
from intentry import Project
from tests.web.driving import button, saved


@pytest.fixture
def project(small_project):
    return small_project


def open_queue(visitor):
    visitor.allow("net::ERR_")
    page = visitor.open("/label")
    expect(page.locator(".said")).to_be_visible()
    return page


def answers(project):
    return [event.summary.split(" as ")[1] for event in project.history.events() if event.kind == "answer"][::-1]


def test_decisions_made_offline_show_as_unsaved_and_arrive_in_order(visitor, project):
    page = open_queue(visitor)
    visitor.context.set_offline(True)
    press(page, "o i o")
    expect(page.get_by_role("alert")).to_contain_text("3 changes not saved yet")
    assert answers(project) == []
    visitor.context.set_offline(False)
    saved(page)
    assert answers(project) == ["out of scope.", "ignored.", "out of scope."]


def test_decisions_and_their_undo_outlive_the_tab_and_the_server(visitor, server, project):
    page, before = open_queue(visitor), project.stats()
    server.stop()
    press(page, "i o u")
    expect(page.get_by_role("alert")).to_contain_text("3 changes not saved yet")
    page.close()
    server.start(project)
    saved(visitor.open("/"))
    assert project.stats().ignored > before.ignored
    assert project.stats().out_of_scope == before.out_of_scope
    assert [event.kind for event in project.history.events(limit=3)] == ["undo", "answer", "answer"]


def test_a_save_whose_answer_is_lost_counts_once(visitor, project):
    page = open_queue(visitor)

    def lose_the_answer(route):
        route.fetch()
        route.abort()

    page.route("**/api/labels/answer", lose_the_answer, times=1)
    revision = project.revision
    press(page, "o")
    saved(page)
    assert project.revision == revision + 1


def test_decisions_never_reach_another_project_at_the_same_address(visitor, server, project, tmp_path):
    page = open_queue(visitor)
    visitor.allow("412")
    server.stop()
    press(page, "o")
    with Project(tmp_path / "other.intentry", create=True, author="tester") as other:
        server.start(other)
        expect(page.get_by_role("alert")).to_contain_text("another project")
        page.reload()
        expect(page.get_by_text("The queue is empty")).to_be_visible()
        saved(page)
        server.stop()
    server.start(project)
    page.reload()
    saved(page)
    assert answers(project) == ["out of scope."]


def test_a_second_tab_asks_before_it_overwrites(visitor, project):
    visitor.allow("409")
    intent = project.intents.get("pay").id
    first, second = tabs = [visitor.open(f"/intents?intent={intent}") for _ in range(2)]
    for page, text in zip(tabs, ["first", "second"], strict=True):
        button(page, "Edit").click()
        page.get_by_label("Description").fill(text)
    button(first, "Save").click()
    saved(first)
    button(second, "Save").click()
    expect(second.get_by_role("alert")).to_contain_text("has since changed the same thing")
    assert project.intents.get(intent).description == "first"
    second.reload()
    button(second, "Save mine anyway").click()
    saved(second)
    assert project.intents.get(intent).description == "second"


def test_answers_given_while_the_server_is_down_are_not_asked_for_again(visitor, server, project):
    page, answered = open_queue(visitor), set()
    server.stop()
    for _ in range(8):
        answered.add(page.locator(".said h2").text_content())
        press(page, "o")
    page.goto("about:blank")
    server.start(project)
    page.goto("/label")
    for _ in range(2):
        assert page.locator(".said h2").text_content() not in answered
        press(page, "i")
    expect(page.get_by_text("The queue is empty")).to_be_visible()
    saved(page)
    assert answers(project) == ["out of scope."] * 8 + ["ignored."] * 2


def test_an_intent_that_is_made_offline_is_the_one_that_is_answered(visitor, project):
    page = open_queue(visitor)
    visitor.context.set_offline(True)
    for _ in range(2):
        press(page, "/")
        page.keyboard.type("explain")
        press(page, "Enter Enter")
    expect(page.locator(".recent .chip")).to_have_text(["explain"] * 2)
    visitor.context.set_offline(False)
    saved(page)
    assert answers(project) == ["explain."] * 2


def test_enter_saves_after_coming_to_label_by_its_link(visitor, project):
    page = visitor.open("/history")
    page.get_by_role("link", name="Label", exact=True).press("Enter")
    expect(page.locator(".said")).to_be_visible()
    press(page, "1 Enter")
    saved(page)
    assert len(answers(project)) == 1


def test_a_project_that_the_server_cannot_use_is_not_called_saved(visitor):
    page = open_queue(visitor)
    visitor.allow("503")
    page.route("**/api/jobs", lambda route: route.fulfill(status=503, json={"detail": "The file has been moved."}))
    expect(page.get_by_role("alert")).to_have_text("The file has been moved.")
    expect(page.get_by_text("All changes saved")).to_have_count(0)
