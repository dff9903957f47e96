"""From clusters to a model with no labelling, by keyboard alone."""

import re

import pytest
from playwright.sync_api import expect

from benchmarks.browser import press
from tests.calls import project_with
from tests.project.exploring.test_tidy_and_draft import LOG
from tests.web.driving import button


@pytest.fixture
def project(tmp_path):
    with project_with(tmp_path / "calls.intentry", LOG, author="tester") as made:
        made.discover(encoder="none", clusters=4)
        yield made


def next_step(page, words):
    expect(page.get_by_role("heading", name=re.compile(f"^Next: {words}"))).to_be_visible()
    press(page, "Enter")


def test_tidy_draft_train_and_check(visitor, project):
    page = visitor.open("/")
    next_step(page, "tidy")
    expect(page.locator(".sides")).to_contain_text("pay my bill")
    press(page, "y")
    expect(page.get_by_text("3 clusters · 1 answer")).to_be_visible()
    press(page, "u")
    expect(page.get_by_text("4 clusters", exact=True)).to_be_visible()
    press(page, "Shift+U")
    expect(page.get_by_text("3 clusters · 1 answer")).to_be_visible()

    press(page, "Enter")
    expect(button(page, "Draft 3 intents")).to_be_visible()
    press(page, "Enter")
    expect(page.get_by_role("heading", name="3 intents drafted")).to_be_visible()
    page.wait_for_timeout(450)  # a quicker Enter would count as the same press
    next_step(page, "train")
    expect(page.get_by_text("which is not its accuracy")).to_be_visible()

    press(page, "g o")
    next_step(page, "check pay")
    expect(page.locator(".family").first).to_contain_text("Drafted")  # the button comes before the rows
    expect(button(page, "Confirm")).to_be_enabled()
    press(page, "y")
    expect(page.get_by_text(re.compile("^Labelled .* as pay"))).to_be_visible()
    assert project.stats().labelled > 0
