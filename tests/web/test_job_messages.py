"""What the workbench says of a job that failed."""

import pytest
from playwright.sync_api import expect

from benchmarks.browser import press
from tests.calls import project_with
from tests.web.driving import button, saved

COMPLAINT = "There is nothing to learn from"


@pytest.fixture
def project(tmp_path):
    with project_with(tmp_path / "calls.intentry") as unlabelled:
        unlabelled.discover(encoder="none", clusters=2)
        yield unlabelled


def test_nothing_to_learn_from_is_not_said_once_labels_have_arrived(visitor):
    page = visitor.open("/model")
    button(page, "Train").click()
    expect(page.get_by_text(COMPLAINT)).to_be_visible()
    page.get_by_role("link", name="Explore the clusters").click()
    expect(page.locator(".rows > .current").first).to_be_visible()
    press(page, "n")
    page.locator("dialog [type=submit]").click()
    saved(page)
    expect(page.get_by_text(COMPLAINT)).to_have_count(0)
    page.goto("/model")
    expect(page.get_by_text("Press T to train one")).to_be_visible()
    expect(page.get_by_text(COMPLAINT)).to_have_count(0)
