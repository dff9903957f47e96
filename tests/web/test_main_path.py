"""From clusters to a model with no labelling, by keyboard alone."""

import re

import pytest
from playwright.sync_api import expect

from benchmarks.browser import press
from intentry.project.language_model.endpoint import Asker, Endpoint
from tests.calls import project_with
from tests.project.exploring.test_tidy_and_draft import LOG
from tests.stand_in_model import StandInModel
from tests.web.driving import button


@pytest.fixture
def project(tmp_path):
    with project_with(tmp_path / "calls.intentry", LOG, author="tester") as made:
        made.discover(encoder="none", clusters=4)
        yield made


def next_step(page, words):
    expect(page.get_by_role("heading", name=re.compile(f"^Next: {words}"))).to_be_visible()
    press(page, "Enter")


@pytest.mark.parametrize(
    ("screen", "task", "reply", "noun", "clusters", "intents"),
    [
        ("/tidy", "tidy", {"same": True}, "answer", 3, []),
        ("/draft", "name", {"name": "settle-up", "description": "Wants to pay."}, "name", 4, ["settle-up"]),
    ],
)
def test_a_language_models_proposal_is_accepted(visitor, project, screen, task, reply, noun, clusters, intents):
    with StandInModel(lambda _: reply) as model:
        getattr(project.language_model, task)(Asker(Endpoint(model.url, "tiny"), 1, lambda _: True))
    page = visitor.open(screen)
    button(page, f"1 proposed {noun}").click()
    button(page, "Accept").click()
    expect(page.get_by_text("Nothing is left to review.")).to_be_visible()
    assert project.clusters.list().total == clusters
    assert [intent.name for intent in project.intents.all()] == intents


def test_tidy_draft_train_check_and_export(visitor, project):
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

    press(page, "g p")
    page.get_by_label("drafted labels").check()
    with page.expect_download() as download:
        button(page, "Download Rasa").click()
    assert download.value.path().read_text(encoding="utf-8").count("- intent:") == 3
