"""Every action that changes data, pressed twice."""

import itertools
import re
import time
from collections.abc import Callable
from dataclasses import dataclass

import pytest
from playwright.sync_api import expect

from benchmarks.browser import press
from intentry import Project, Record
from intentry.core.records import Dataset, Mark
from intentry.project.labelling.notes import NoteKind
from intentry.project.proposers import DETECTOR, add_suggestions
from intentry.store.suggestions import ProposerKind, SuggestionTable
from tests.calls import one
from tests.web.driving import Server, Visitor, button, saved

THINGS = ["bill", "balance", "invoice", "fee", "charge", "rent", "loan", "fine", "tax", "premium"]
PAY, CANCEL = 1, 2
INTENT, BOTH = f"/intents?intent={PAY}", f"/intents?intent={PAY}&with={CANCEL}"
DISAGREEMENTS, FIND = "/review?view=disagreements", f"/find?intent={PAY}"
SUGGESTED = "/suggestions?proposer=llm"


@dataclass(frozen=True)
class Press:
    """Open `view`, click the button `opener`, press the keys `first`, and then twice a `key` or what `click` finds."""

    view: str
    first: str = ""
    opener: str | None = None
    key: str | None = None
    click: Callable | None = None
    changes: int = 1
    """Two for a key that works through a list, and then they must be to different utterances."""


def named(name):
    return lambda page: button(page, name)


def submit(page):
    return page.locator("dialog [type=submit]")


PRESSES = {
    "new intent of a cluster, by key": Press("/explore", "n", key="Enter"),
    "new intent of a cluster": Press("/explore", "n", click=submit),
    "ignore a search": Press("/explore?q=explain", "i", click=submit),
    "add a row to an intent": Press(
        "/explore?source=1&unlabelled=true", "a", click=lambda page: page.get_by_role("option")
    ),
    "mark rows": Press("/explore?source=1&unlabelled=true", key="o", changes=2),
    "split a cluster, by key": Press("/explore", key="s"),
    "split a cluster": Press("/explore", click=named("Split")),
    "merge clusters": Press("/explore", "v", click=named("Merge")),
    "call clusters the same, by key": Press("/tidy", key="y"),
    "call clusters the same": Press("/tidy", click=named("Same")),
    "call clusters different, by key": Press("/tidy", key="n"),
    "call clusters different": Press("/tidy", click=named("Different")),
    "draft, by key": Press("/draft", key="Enter"),
    "draft": Press("/draft", click=named(re.compile("^(Draft|Label) "))),
    "move rows": Press(BOTH, key="m", changes=2),
    "copy rows": Press(BOTH, key="c", changes=2),
    "move ticked rows": Press(BOTH, "x j x j", key="m"),
    "move a row": Press(BOTH, click=named("Move over")),
    "remove rows": Press(INTENT, key="Backspace", changes=2),
    "split an intent": Press(INTENT, "n z", key="Enter"),
    "rename an intent": Press(INTENT, "d z", click=submit),
    "merge intents": Press(BOTH, "ArrowDown", opener="Merge, delete and more", key="Enter"),
    "delete an intent": Press(
        INTENT, opener="Merge, delete and more", click=lambda page: page.get_by_role("option").last
    ),
    "edit the instructions": Press("/reports", "z", opener="Instructions for labellers", click=submit),
    "use a row's menu": Press(INTENT, ". ArrowDown ArrowDown", key="Enter"),
    "accept rows": Press(FIND, key="a", changes=2),
    "reject a row": Press(FIND, click=named("Reject")),
    "accept them all": Press(f"{FIND}&threshold=0.0001", "Shift+A", key="Enter"),
    "answer items": Press("/label", key="o", changes=2),
    "answer an item": Press("/label", "1", click=named("Save")),
    "pass an item on": Press("/label", "p", key="Enter"),
    "draw a sample": Press("/label?view=sample", click=named(re.compile("^Draw"))),
    "rule on notes": Press("/review", key="i", changes=2),
    "rule on a note": Press("/review", click=named("Out of scope")),
    "send a note back": Press("/review", click=named("Back to the queue")),
    "take answers": Press(DISAGREEMENTS, key="1", changes=2),
    "take an answer": Press(DISAGREEMENTS, click=named("Take answer 1")),
    "correct a likely mistake": Press("/model?view=mistakes", click=named("Change")),
    "add a missing label": Press("/suggestions?proposer=detector", click=named("Accept")),
    "accept suggestions": Press(SUGGESTED, key="a", changes=2),
    "refuse a suggestion": Press(SUGGESTED, click=named("Refuse")),
    "accept the agreed": Press(SUGGESTED, "Shift+Y", key="Enter"),
    "accept above a score": Press(f"{SUGGESTED}&least=0.5", opener="Accept them all", click=submit),
    "pin an example": Press(INTENT, ".", click=lambda page: page.get_by_role("option", name="Pin as an example")),
    "undo in History": Press("/history", click=named(re.compile("^(Undo|Redo)$"))),
}
JOBS = {
    "train, by key": Press("/model", key="t"),
    "train": Press("/model", click=named(re.compile("^Train( again)?$"))),
    "audit": Press(SUGGESTED, key="t"),
    "find clusters": Press("/explore", opener="Cluster again", key="Enter"),
}


@pytest.fixture(scope="module")
def project(tmp_path_factory):
    records = [Record(f"pay my {thing}", ("pay",)) for thing in THINGS]
    records += [Record(f"cancel the {thing}", ("cancel",)) for thing in THINGS]
    records += [Record(f"{verb} this {thing}") for verb in ("explain", "repay", "postpone") for thing in THINGS]
    records += [Record("cancel the fees and the fine", ("pay",)), Record("pay my taxes and rent", ("cancel",))]
    with Project(tmp_path_factory.mktemp("twice") / "twice.intentry", create=True, author="tester") as made:
        made.import_datasets([Dataset(name="calls.csv", format="csv", records=records)], language="en")
        made.discover(encoder="none", clusters=4)
        made.train()
        SuggestionTable(made.workspace.store.database).add(
            DETECTOR, ProposerKind.DETECTOR, {id_: {CANCEL: 0.9} for id_ in (1, 2, 3)}
        )
        add_suggestions(made.workspace, "llm", {id_: {PAY: 0.9} for id_ in range(31, 41)})
        for id_ in (41, 42, 43):
            made.notes.add(id_, NoteKind.UNSURE)
            for author, mark in {"first": Mark.IGNORED, "second": Mark.OUT_OF_SCOPE}.items():
                made.acting(author=author).labels.answer(one(id_ + 5), mark=mark)
        yield made


@pytest.fixture(scope="module")
def page(browser, project):
    server = Server(project)
    visitor = Visitor(browser, server.url)
    try:
        yield visitor.open("/history")
    finally:
        server.stop()
    visitor.allow("net::ERR_", "404")  # the pane of an intent that has gone asks for it once more
    visitor.leave()


def prepare(page, case):
    page.evaluate("sessionStorage.clear()")
    page.goto(case.view)
    expect(page.locator(".rows > .current, .said, .sides, .table, .files, .empty .primary").first).to_be_visible()
    expect(page.locator(".tally .primary:disabled")).to_have_count(0)
    if case.opener:
        button(page, case.opener).first.click()
    press(page, case.first)
    if case.first.startswith("Shift+"):
        expect(page.get_by_role("dialog")).to_be_visible()
    expect(page.locator("dialog [type=submit]:disabled")).to_have_count(0)


def press_twice(page, case, milliseconds):
    """The events carry their own times, so a busy machine cannot stretch the gap between them."""
    if case.click:
        target = case.click(page).first
        target.hover()
        box = target.bounding_box()
        at = {"x": box["x"] + box["width"] / 2, "y": box["y"] + box["height"] / 2, "button": "left", "clickCount": 1}
        method, events = "Input.dispatchMouseEvent", [at | {"type": it} for it in ("mousePressed", "mouseReleased")]
    else:
        text = {"Enter": "\r", "Backspace": ""}.get(case.key, case.key)
        down = {"type": "keyDown", "key": case.key, "text": text, "windowsVirtualKeyCode": ord(text.upper() or "\b")}
        method, events = "Input.dispatchKeyEvent", [down, {"type": "keyUp", "key": case.key}]
    devtools, start = page.context.new_cdp_session(page), time.time()
    for delay in (0, milliseconds):
        page.wait_for_timeout(delay)
        for event in events:
            devtools.send(method, event | {"timestamp": start + delay / 1000})
    devtools.detach()


@pytest.mark.parametrize("milliseconds", [50, 250])
@pytest.mark.parametrize("name", PRESSES)
def test_a_second_press_changes_nothing_more_unless_it_is_the_key_for_the_next_row(page, project, name, milliseconds):
    case, revision = PRESSES[name], project.revision
    prepare(page, case)
    press_twice(page, case, milliseconds)
    saved(page)
    made = list(itertools.takewhile(lambda event: event.id > revision, project.history.events()))
    try:
        assert len(made) == project.revision - revision == case.changes, [event.summary for event in made]
        expect(page.get_by_role("dialog")).to_have_count(0)
        if case.changes == 2:
            first, second = (utterances_changed(project, event) for event in made)
            assert first and second and first.isdisjoint(second)
    finally:
        for event in made:
            project.history.undo(event.id)


@pytest.mark.parametrize("milliseconds", [50, 250])
@pytest.mark.parametrize("name", JOBS)
def test_a_second_press_starts_no_second_job(page, name, milliseconds):
    started, routes = [], re.compile("/api/(train|discover|suggestions/refresh)$")
    prepare(page, JOBS[name])
    page.route(routes, lambda route: (started.append(route.request.url), route.abort()))
    press_twice(page, JOBS[name], milliseconds)
    expect(page.locator(".toast.failed")).to_have_count(1)
    page.unroute(routes)
    assert len(started) == 1


@pytest.mark.parametrize("milliseconds", [50, 250])
def test_a_second_press_imports_nothing_again(page, tmp_path, milliseconds):
    started, route = [], re.compile("/api/import$")
    (file := tmp_path / "more.csv").write_text("text\npay my toll\n")
    page.goto("/")
    page.locator("input[type=file]").first.set_input_files(file)
    expect(submit(page)).to_be_enabled()
    page.route(route, lambda asked: (started.append(asked.request.url), asked.abort()))
    press_twice(page, Press("/", click=submit), milliseconds)
    expect(page.locator(".toast.failed")).to_have_count(1)
    page.unroute(route)
    assert len(started) == 1


def utterances_changed(project, event):
    changes = project.workspace.store.events.changes(event.id)
    return {(before or after)["utterance_id"] for rows in changes.values() for before, after in rows}
