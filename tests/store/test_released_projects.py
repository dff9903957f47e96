"""A project of each released schema opens whole. Its texts and labels are model-written."""

import gzip
import json
from contextlib import closing
from datetime import UTC, datetime
from pathlib import Path

import pytest
from pydantic_core import to_jsonable_python
from sqlalchemy import MetaData, select

from intentry import Detector, Project
from intentry.store import versions
from intentry.store.database import Database
from intentry.store.location import Location
from intentry.store.schema import VERSION_TABLE
from tests.calls import CALLS, add, labelled
from tests.chats import chats

RELEASED = Path(__file__).with_name("released")


def restore(name, location, tmp_path):
    """Put a released project's file at a location. For a database, its rows go into the released schema there."""
    target = Location.parse(location)
    (path := target.path or tmp_path / "original").write_bytes(gzip.decompress((RELEASED / name).read_bytes()))
    if target.path:
        return
    with closing(Database(target)) as database, closing(Database(Location.parse(path))) as original:
        versions.upgrade(database, name[:4])
        with original.read() as reading, database.write() as writing:
            tables = MetaData()
            tables.reflect(reading, only=lambda table, _: table != VERSION_TABLE)
            writing.execute(tables.tables["settings"].delete())
            for table in tables.sorted_tables:
                for row in reading.execute(select(table).order_by(*table.primary_key)).mappings():
                    writing.execute(table.insert(), {key: value for key, value in row.items() if value is not None})


def within(now, then):
    """What is shown now, less the keys that have been added since."""
    if isinstance(now, dict) and isinstance(then, dict):
        return {key: within(now[key], then[key]) for key in then if key in now}
    if isinstance(now, list) and isinstance(then, list) and len(now) == len(then):
        return list(map(within, now, then))
    return now


@pytest.fixture
def team(location, tmp_path):
    """Made by 0.1.0, with two authors, a ruling, a disagreement, a merge, undos, a sample, two runs and an account."""
    restore("0001-team.intentry.gz", location, tmp_path)
    with Project(location, author="first") as project:
        yield project


def test_a_teams_project_shows_all_that_the_released_version_showed(team):
    then = json.loads(gzip.decompress((RELEASED / "0001-team.json.gz").read_bytes()))
    now = {
        "labels": [
            [it.id, it.text, it.intents, it.refused, None if it.mark == "complete" else it.mark]
            for it in team.records()
        ],
        "history": team.history.events(limit=100),
        "disagreements": [[it.utterances, it.answers] for it in team.agreement.disagreements().disagreements],
        "clusters": team.clusters.by_utterance(),
        "runs": team.runs.list(),
        "run": team.runs.latest(),
        "log": team.runs.log(),
        "mistakes": team.runs.mistakes(),
        "suggestions": team.suggestions.list(),
        "sample": team.sample.status(),
    }
    assert within(to_jsonable_python(now), then) == then
    assert team.accounts.log_in("second", "long enough")


def test_it_goes_on_counting_every_turn(team):
    add(team, chats(6), name="chats.csv")
    assert (team.stats().all_turns, team.stats().left_out) == (True, 0)


def test_its_times_come_from_the_columns_that_it_stored(team):
    first = team.records([1], details=True)[0]
    assert (first.columns["date"], first.said_at) == (
        "01/03/2026 09:00",
        datetime(2026, 3, 1, 9, tzinfo=UTC).timestamp(),
    )


def test_its_answers_speak_only_of_the_intents_that_existed_then(team):
    state = team.workspace.state()

    def names(ids):
        return sorted(state.intents[id_].name for id_ in ids)

    assert names(state.labels.of(25).ruled_out) == ["balance"]  # a file's row with pay and close
    assert names(state.labels.of(30).ruled_out) == ["close"]  # an answer with pay and balance
    assert names(state.labels.of(26).among) == ["agent", "balance", "close", "pay"]
    assert not state.labels.of(26).ruled_out and not state.labels.of(1).among


def test_its_whole_history_still_undoes_and_it_trains_again(team):
    assert team.train().id == 3
    for event in team.history.events(limit=100):
        if not event.undone and not event.undoes:
            assert team.history.undo(event.id).skipped == 0
    assert team.stats().utterances == 0


def test_one_persons_project_opens_whole_and_its_history_still_undoes(location, tmp_path):
    restore("0001.intentry.gz", location, tmp_path)
    with Project(location, author="first") as project:
        records = project.records(details=True)
        assert [record.text for record in records] == CALLS
        assert (records[0].columns, records[0].conversation, records[5].refused) == ({"day": "1"}, "call 1", ("pay",))
        assert labelled(project) == {1: "pay", 2: "pay", 3: "pay", 4: "close", 5: "close", 10: "out_of_scope"}
        pay = project.intents.get("pay")
        assert (pay.description, pay.domain, pay.former_names) == ("Pays now.", "billing", ("payment",))
        assert [pin.utterance for pin in project.intents.pins("pay")] == [1]
        assert project.intents.instructions() == "Read it all."
        assert project.agreement.disagreements().disagreements[0].utterances == [9]
        assert [note.text for note in project.notes.open()] == ["a new one?"]
        assert project.sample.status().size == 2
        assert project.accounts.log_in("second", "long enough")
        assert [entity.value for entity in project.workspace.preprocessor().process("my saver account").entities] == [
            "savings"
        ]
        assert sum(cluster.utterances for cluster in project.clusters.list().clusters) > 0
        assert project.runs.latest().report.routing

        for event in project.history.events(limit=100):
            assert project.history.undo(event.id).skipped == 0
        assert project.stats().utterances == 0


def shown_by_schema_0002(project):
    return to_jsonable_python(
        {
            "records": project.records(details=True),
            "intents": [[it.name, it.description, it.former_names] for it in project.intents.all()],
            "history": project.history.events(limit=100),
            "clusters": project.clusters.by_utterance(),
            "tidy": project.tidy.questions().answers,
            "suggestions": project.suggestions.list(proposer="vendor"),
            "must_pass": project.must_pass.list(),
            "runs": project.runs.list(),
            "releases": project.releases.list(),
            "months": [[it.name, it.total] for it in project.trends.by("month").groups],
            "answers": [project.runs.detector(run).predict(["pay my bill"])[0].intents for run in (1, 2)],
        }
    )


def test_a_project_of_schema_0002_opens_whole_and_goes_back_to_its_first_release(location, tmp_path):
    """Made by 0.2.0, with dated conversations, a draft, suggestions, an erasure, two runs and their releases."""
    restore("0002.intentry.gz", location, tmp_path)
    then = json.loads(gzip.decompress((RELEASED / "0002.json.gz").read_bytes()))
    with Project(location, author="first") as project:
        assert within(shown_by_schema_0002(project), then) == then
        project.release(tmp_path / "prod", run=1)
        assert Detector.load(tmp_path / "prod").id == then["runs"][-1]["model"]
