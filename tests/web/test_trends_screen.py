import re

import pytest
from playwright.sync_api import expect

from benchmarks.browser import press
from tests.dated_calls import RISING, SWALLOWED, dated_project
from tests.web.driving import Server, Visitor, button, saved
from tests.web.test_appearance import faults_of
from tests.web.test_pressing_twice import Press, named, press_twice


@pytest.fixture(scope="module")
def project(tmp_path_factory):
    with dated_project(tmp_path_factory.mktemp("dated") / "dated.intentry") as made:
        yield made


@pytest.fixture(scope="module")
def page(browser, project):
    server = Server(project)
    visitor = Visitor(browser, server.url)
    try:
        yield visitor.open("/history")
    finally:
        server.stop()
    visitor.leave()


def test_a_change_leads_from_overview_to_its_utterances_and_its_chart(page):
    page.goto("/")
    expect(page.locator(".top-reasons tr", has_text=RISING)).to_contain_text("Rose")
    page.locator(".findings li", has_text=RISING).locator("a.opens").last.click()
    expect(page.locator(".drawer > header")).to_contain_text("80 utterances · March 2026 to April 2026")
    press(page, "Escape")
    page.locator(".multiples").get_by_role("link", name=RISING).click()
    expect(page.get_by_role("heading", name=RISING)).to_be_visible()
    page.locator("[data-group='2026-02']").click()
    page.reload()
    expect(page.locator(".drawer > header")).to_contain_text("5 utterances · February 2026")
    expect(page.locator(".family").first).to_contain_text("dispute")
    assert faults_of(page) == []


def test_the_charts_and_their_tables_are_accessible(page):
    page.goto("/trends")
    expect(page.locator(".new-group", has_text="swallowed")).to_be_visible()
    page.locator(".as-table summary").first.press("Enter")
    expect(page.locator(".as-table tbody tr").first).to_have_text(re.compile(r"January 2026\s*5\.3%\s*52\.6%\s*42\.1%"))
    expect(page.locator("tr", has_text=RISING).last).to_have_text(re.compile(r"9\.00\s*810"))
    assert faults_of(page) == []


@pytest.mark.parametrize("case", [Press("/trends", key="n"), Press("/trends", click=named("Make an intent"))])
def test_one_press_or_two_make_a_new_group_one_intent(page, project, case):
    revision = project.revision
    page.goto(case.view)
    expect(button(page, "Make an intent")).to_be_visible()
    press_twice(page, case, 50)
    saved(page)
    expect(page.locator(".new-group .chip", has_text="swallowed")).to_be_visible()
    assert (project.revision, project.stats().unlabelled) == (revision + 1, 0)
    project.history.undo(project.revision)
    assert project.stats().unlabelled == SWALLOWED


def test_explore_keeps_to_dates_values_and_a_range(page):
    page.goto("/explore?until=2026-02")
    button(page, "Filter").click()
    page.get_by_label("Column").select_option("queue")
    page.get_by_role("checkbox", name="chat").check()
    page.get_by_role("checkbox", name="phone").check()
    page.get_by_label("Column").select_option("minutes")
    page.get_by_label("At least").fill("5")
    button(page, "Apply").click()
    expect(page.get_by_text("10 utterances", exact=True)).to_be_visible()
    page.get_by_role("link", name="Remove the filter To 2026-02").click()
    expect(page.get_by_text("90 utterances", exact=True)).to_be_visible()


def test_a_log_that_the_model_has_yet_to_read_starts_one_job(page):
    started = []
    choices = {"by": ["month"], "has_times": True, "has_domains": False, "unpredicted": 5000, "unsearched": 5000}
    job = {"id": 1, "kind": "trends.prepare", "state": "running"}
    page.route("**/api/trends/choices", lambda route: route.fulfill(json=choices))
    page.route("**/api/trends/prepare", lambda route: (started.append(1), route.fulfill(json=job)))
    page.route("**/api/jobs", lambda route: route.fulfill(json=[job] * len(started)))
    page.goto("/trends")
    expect(page.locator(".trends .job")).to_contain_text("Counting")
    page.unroute_all()
    assert started == [1]
