"""On made-up calls over three months, in which refunds rise in one queue and swallowed cards appear."""

import json
import shutil
from collections import Counter
from dataclasses import replace
from datetime import UTC, datetime

import numpy as np
import pytest
from typer.testing import CliRunner

from intentry import Filter, Project, Selection
from intentry.cli.app import app
from intentry.core.errors import ConflictError, InputError, NotFoundError
from intentry.core.records import Dataset, Mark, Record
from intentry.project.trends import new_groups, predictions
from intentry.report.trends import Segment
from tests.made_up_requests import requests

WORDINGS = {name: [it.text for it in requests(40) if it.intents == (name,)] for name in ("pay_bill", "book_flight")}
WORDINGS["refund"] = [
    text.replace("flight", "refund").replace("book", "demand") for text in WORDINGS["book_flight"][::3]
]
WORDINGS["swallowed"] = [
    f"the {machine} {took} my card" for machine in ("atm", "cash machine") for took in ("swallowed", "ate", "kept")
]
MONTHS = ["2026-05", "2026-06", "2026-07"]


def month(number):
    """Each call is a request and a goodbye. Its handle time is on its first row only."""
    random, rows = np.random.default_rng(number), []
    for call in range(200):
        queue = ["north", "south"][call % 2]
        refunds = 0.6 if (number, queue) == (7, "south") else 0.15
        reason = random.choice(["refund", "pay_bill", "book_flight"], p=[refunds, *[(1 - refunds) / 2] * 2]).item()
        reason = "swallowed" if number == 7 and call >= 180 else reason
        time = datetime(2026, number, 1 + call * 30 // 200, 9 + call % 8, tzinfo=UTC).timestamp()
        columns = {"queue": queue, "ticket_id": str(1000 * number + call)}
        said = Record(
            str(random.choice(WORDINGS[reason])),
            conversation=f"{number}-{call}",
            turn=0,
            said_at=time,
        )
        rows.append(
            replace(said, intents=(reason,), columns=columns | {"handle time": f"{len(reason)}:{call % 60:02}"})
        )
        rows.append(replace(said, text="thanks bye", turn=1, columns=columns))
    return rows


LOG = {name: month(int(name[-1])) for name in MONTHS}


def add(project, name, *, labelled=False, **changes):
    records = [replace(it, intents=it.intents if labelled else (), **changes) for it in LOG[name]]
    project.import_datasets([Dataset(name=f"{name}.csv", format="csv", records=records)], language="en")
    if project.intents.all() and not labelled:
        project.history.undo(project.revision)  # the labels that it inherited


def truth(name):
    return Counter(intent for record in LOG[name] for intent in record.intents)


def counts(group):
    return {name: share.count for name, share in group.intents.items() if share.count}


@pytest.fixture(scope="module", autouse=True)
def words_only():
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("INTENTRY_ENCODER", "none")
        yield


@pytest.fixture(scope="module")
def trained(tmp_path_factory, words_only):
    with Project(path := tmp_path_factory.mktemp("trends") / "calls.intentry", create=True) as project:
        add(project, "2026-05", labelled=True)
        add(project, "2026-06")
        project.train()
        project.trends.prepare()
        add(project, "2026-07")
    return path


@pytest.fixture
def project(trained, tmp_path):
    with Project(shutil.copy(trained, tmp_path)) as copy:
        yield copy


@pytest.fixture
def empty(tmp_path):
    with Project(tmp_path / "empty.intentry", create=True) as made:
        yield made


def test_it_counts_conversations_and_finds_the_rise_and_the_new_group(project):
    trend = project.trends.by()
    assert [(it.name, it.total, it.partial) for it in trend.groups] == [(name, 200, False) for name in MONTHS]
    assert [counts(it) for it in trend.groups[:2]] == [truth(name) for name in MONTHS[:2]]
    assert all(it.low < it.share == it.count / 200 < it.high for it in trend.groups[0].intents.values())
    assert (trend.answered_by.people, trend.answered_by.run, trend.run) == (200, 400, 1)
    (change,), (new,) = trend.changes, trend.new
    assert (change.intent, change.kind, change.group, change.segment) == (
        "refund", "rose", "2026-07", Segment("queue", "south"),
    )  # fmt: skip
    assert change.sentence.endswith(f"to {change.after:.1%} of conversations where queue is south in July 2026.")
    assert (new.count, new.earlier, str(new.since)) == (20, 0, "2026-07-28")
    assert all("my card" in it for it in new.examples)


def test_a_numeric_column_counts_once_for_each_conversation_and_an_id_not_at_all(project):
    trend = project.trends.by("queue", Filter(until="2026-06"))
    calls = [it for name in MONTHS[:2] for it in LOG[name] if it.intents == ("refund",)]
    seconds = [360 + int(it.columns["handle time"][-2:]) for it in calls]
    (measure,) = next(it for it in trend.reasons if it.name == "refund").measures.values()
    assert (measure.count, measure.total, measure.mean) == (len(calls), sum(seconds), pytest.approx(np.mean(seconds)))
    assert [(it.name, it.total) for it in trend.groups] == [("north", 200), ("south", 200)]
    bands = project.trends.by("handle time", new=False).groups
    assert bands[0].name.startswith("under") and sum(it.total for it in bands) == 600
    assert project.trends.choices().by == ["month", "week", "day", "source", "queue", "handle time"]


@pytest.mark.parametrize("by", ["month", "queue", "source"])
def test_every_number_opens_its_utterances(project, by):
    trends, where = project.trends, Filter(since="2026-05-10")
    for group in trends.by(by, where, new=False).groups:
        assert trends.utterances(by, where, groups=[group.name]).utterances == group.total
        assert trends.utterances(by, where, groups=[group.name], no_intent=True).utterances == group.no_intent.count
        for name, share in group.intents.items():
            assert trends.utterances(by, where, groups=[group.name], intent=name).utterances == share.count


def test_each_request_is_predicted_once_and_labels_count_at_once(project, monkeypatch):
    assert project.trends.choices().unpredicted == 200
    before = project.trends.by()
    monkeypatch.setattr(predictions.Predictions, "_predict", lambda *_: pytest.fail("It predicted again."))
    monkeypatch.setattr(new_groups, "find_novelties", lambda *_: pytest.fail("It searched again."))
    with Project(project.location.path) as again:
        assert again.trends.by() == before
    ids = project.trends.utterances(intent="refund", groups=["2026-06"]).selection.ids(project.workspace.corpus())
    project.labels.add(Selection(utterances=ids[:1]), "pay_bill")
    project.labels.judge("refund", yes=Selection(), no=Selection(utterances=ids[1:2]))
    project.labels.mark(Selection(utterances=ids[2:3]), Mark.OUT_OF_SCOPE)
    project.intents.edit("refund", name="money_back", domain="Money")
    project.intents.merge("book_flight", "pay_bill")
    june, was = project.trends.by().groups[1], truth("2026-06")
    assert counts(june) == {"money_back": was["refund"] - 3, "pay_bill": was["pay_bill"] + was["book_flight"] + 1}
    assert june.no_intent.count == 2
    assert list(counts(project.trends.by(level="domain").groups[1])) == ["(no domain)", "Money"]
    assert "swallowed" not in json.dumps(project.workspace.store.results.latest("predictions").payload)


def test_a_new_group_becomes_an_intent_in_one_change_that_undoes(project):
    (new,), before = project.trends.new(), project.trends.by()
    assert project.trends.new_utterances(new.id).utterances == new.utterances
    outcome = project.trends.adopt(new.id)
    after = project.trends.by()
    assert (outcome.changed, after.new[0].intent, counts(after.groups[2])[new.name]) == (20, new.name, 20)
    with pytest.raises(ConflictError, match="already"):
        project.trends.adopt(new.id)
    project.history.undo(outcome.event)
    assert project.trends.by() == before
    project.labels.add(project.trends.new_utterances(new.id).selection, "refund")
    assert project.trends.new() == []


def test_a_deleted_intents_answers_do_not_pass_to_one_that_takes_its_name(project):
    project.intents.delete("pay_bill")
    project.intents.edit("book_flight", name="pay_bill")
    assert project.trends.by(new=False).groups[1].intents["pay_bill"].count == truth("2026-06")["book_flight"]


def test_a_run_of_domains_counts_as_labels_do_after_a_rename_and_for_an_intent_with_none(project):
    project.intents.edit("pay_bill", domain="money")
    project.intents.edit("refund", domain="money")
    project.train(level="domain")
    for intent in ("pay_bill", "refund"):
        project.intents.edit(intent, domain="billing")
    trend = project.trends.by(level="domain", new=False)
    assert ({it.name for it in trend.reasons}, trend.run) == ({"billing", "(no domain)"}, 2)


def test_a_part_finished_month_is_marked(project):
    trend = project.trends.by("month", Filter(since="2026-05-20", until="2026-07-12"), new=False)
    assert [it.partial for it in trend.groups] == [True, False, True]
    assert [it.sentence[-7:] for it in trend.changes] == ["so far."]


def test_each_stage_of_a_project_has_a_trend(empty):
    assert (empty.trends.by().groups, empty.trends.by("month").groups, empty.trends.new()) == ([], [], [])
    add(empty, "2026-05")
    add(empty, "2026-06")
    bare = empty.trends.by()
    assert (bare.reasons, [it.total for it in bare.groups]) == ([], [200, 200]) and "Discover" in bare.caption
    empty.discover(clusters=3)
    clusters = {it.name: it.utterances for it in empty.clusters.list().clusters}
    assert {it.name: it.overall.count for it in empty.trends.by().reasons} == clusters
    add(empty, "2026-07")  # after the discovery
    for drafted in (False, True):
        if drafted:
            empty.draft()
        trend = empty.trends.by()
        assert sum(counts(trend.groups[2]).values()) == 200
        assert all(bool(it.intent) == drafted for it in trend.reasons)
        assert trend.answered_by.people == 0 and "rose" in [it.kind for it in trend.changes] and len(trend.new) == 1


def test_with_only_labels_an_unlabelled_month_is_no_fall_and_with_no_times_sources_are_compared(empty):
    add(empty, "2026-05", labelled=True, said_at=None)
    add(empty, "2026-07", said_at=None)
    trend = empty.trends.by()
    assert [(it.name, it.total, it.answered) for it in trend.groups] == [
        ("2026-05.csv", 200, 200),
        ("2026-07.csv", 200, 0),
    ]
    assert (trend.changes, [it.count for it in trend.new]) == ([], [20])
    with pytest.raises(InputError, match=r"No conversation has a time.*queue"):
        empty.trends.by("month")
    add(empty, "2026-06")
    assert (empty.trends.by("month").undated, empty.trends.by("month").groups[0].total) == (400, 200)


def test_the_command(project):
    def run(*words):
        return (
            CliRunner().invoke(app, ["trends", str(project.location), *map(str, words)], catch_exceptions=False).stdout
        )

    data = json.loads(run("--by", "month", "--json"))
    assert data["groups"][0].items() >= {"name": "2026-05", "total": 200}.items()
    assert data["groups"][0]["intents"]["refund"].keys() == {"count", "share", "low", "high"}
    assert data["changes"][0].items() >= {"intent": "refund", "group": "2026-07"}.items()
    assert data["changes"][0]["sentence"] in run() and "Mean handle time" in run("--by", "week")
    assert "demand a refund" in run("--intent", "refund", "--group", "2026-07", "--column", "queue=south")
    assert "my card" in run("--new", data["new"][0]["id"])
    assert "Created kept_card with 20 utterances." in run("--adopt", data["new"][0]["id"], "--name", "kept_card")
    for mistake in (["--by", "colour"], ["--intent", "nothing"], ["--group", "2020-01"], ["--adopt", 1]):
        with pytest.raises(NotFoundError):
            run(*mistake)


def test_a_month_that_only_inherited_some_labels_is_not_compared(empty):
    add(empty, "2026-05", labelled=True)
    later = [
        replace(it, intents=(), text=it.text if it.intents == ("refund",) else it.text + " upstairs")
        for it in LOG["2026-05"]
    ]
    later = [replace(it, said_at=it.said_at + 31 * 86_400) for it in later]
    empty.import_datasets([Dataset(name="june.csv", format="csv", records=later)])
    trend = empty.trends.by(new=False)
    assert (trend.groups[1].intents["refund"].share, trend.changes) == (1, [])
