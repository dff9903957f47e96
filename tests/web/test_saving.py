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
