import pytest
from playwright.sync_api import expect

from benchmarks.browser import press
from intentry.project.accounts import Role
from tests.web.driving import button, saved

PASSWORD = "correct horse"


@pytest.fixture
def project(small_project):
    return small_project


def sign_in(page, name, password=PASSWORD):
    page.get_by_label("Name").fill(name)
    page.get_by_label("Password").fill(password)
    press(page, "Enter")


def test_two_people_label_blind_and_an_editor_settles(visitor, project):
    visitor.allow("403", "401")
    project.accounts.add("editor", PASSWORD, Role.EDITOR)
    project.accounts.add("labeller", PASSWORD, Role.LABELLER)
    project.queue.set_share_twice(1)
    page = visitor.open("/rules")
    sign_in(page, "labeller", "wrong")
    expect(page.get_by_role("alert")).to_contain_text("do not match")
    sign_in(page, "labeller")
    text = page.locator(".said h2").text_content()
    expect(page.get_by_role("navigation", name="Screens").get_by_role("link")).to_have_count(2)
    press(page, "o")
    saved(page)

    button(page, "Sign out").click()
    sign_in(page, "editor")
    expect(page.locator(".said h2")).to_have_text(text)
    expect(page.get_by_text("No suggestions")).to_be_visible()
    press(page, "i g v")
    page.get_by_role("link", name="Agreement", exact=True).click()
    expect(page.get_by_text("on 1 item that two or more people finished")).to_be_visible()
    page.get_by_role("link", name="Disagreements").click()
    page.locator(".case li", has_text="labeller").get_by_role("button").click()
    expect(page.get_by_text("No disagreements")).to_be_visible()
    assert {record.mark for record in project.records() if record.text == text} == {"out_of_scope"}


def test_a_decision_made_as_the_session_ends_is_saved_after_signing_in_again(visitor, project):
    visitor.allow("401")
    project.accounts.add("labeller", PASSWORD, Role.LABELLER)
    page = visitor.open("/label")
    sign_in(page, "labeller")
    expect(page.locator(".said")).to_be_visible()
    page.route("**/api/labels/answer", lambda route: route.fulfill(status=401, json={}), times=1)
    press(page, "o")
    sign_in(page, "labeller")
    saved(page)
    [event] = project.history.events(author="labeller")
    assert event.kind == "answer"
