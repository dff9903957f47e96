"""Erasing for good. The texts are model-written."""

import shutil
import sqlite3
from contextlib import closing, suppress
from pathlib import Path
from types import SimpleNamespace

import numpy as np
import pytest
from sqlalchemy import select
from typer.testing import CliRunner

from intentry import Project, Record
from intentry.cli import erasing as command
from intentry.core.errors import ConflictError, InputError, NotAllowedError, NotFoundError, StorageError
from intentry.core.records import SERVER_LOG, Dataset
from intentry.core.times import span_of
from intentry.project.erasing.quotes import Quotes
from intentry.project.labelling.notes import NoteKind
from intentry.project.language_model.proposals import PROPOSALS
from intentry.project.proposers import add_suggestions
from intentry.store import schema
from intentry.text.encoders.cache import cached_vectors
from tests.calls import CALLS, add, labelled, one, project_with
from tests.model.shop_requests import RECORDS
from tests.store.test_released_projects import restore

MARCH, APRIL = (span_of(month)[0] for month in ("2026-03", "2026-04"))
SECRETS = ["zanzibar", "quokka", "xylo-77", "wombat", "hushhush", "numbat"]
PRIVATE = [
    Record(
        f"Uh, {text} zanzibar{'s' * turn}",
        (intent,) if turn < 8 else (),
        conversation="xylo-77",
        turn=turn,
        said_at=MARCH + turn,
        prompt="is it about the quokka",
        columns={"who": "wombat"},
    )
    for turn, (text, intent) in enumerate((it.text, it.intents[0]) for it in RECORDS[::3])
]
PUBLIC = [Record(it.text, it.intents, said_at=APRIL + row) for row, it in enumerate(RECORDS)]
OLD_MODEL = Path(__file__).parents[1] / "model/fixtures/model-v1"
FIRST = len(PUBLIC) + 1
# These hold no words of an utterance, or only a model's hashes. Every other table must be filled below.
WORDLESS = {"accounts", "sessions", "login_attempts", "staging"}


def stored(project):
    with project.workspace.store.database.read() as connection:
        found = {table.name: connection.execute(select(table)).mappings() for table in schema.metadata.sorted_tables}
        return {name: list(map(dict, rows)) for name, rows in found.items()}


def on_disk(project, secrets=SECRETS):
    """Those that the project's files hold, with free pages and journal. On PostgreSQL, its database's folder."""
    if path := project.location.path:
        files = [file for file in path.parent.rglob("*") if file.is_file()]
    else:
        with project.workspace.store.database.connect() as connection:
            connection.exec_driver_sql("CHECKPOINT")
            where = "SELECT current_setting('data_directory'), oid FROM pg_database WHERE datname = current_database()"
            folder, oid = connection.exec_driver_sql(where).one()
        files = Path(folder, "base", str(oid)).iterdir()
    held = b"".join(file.read_bytes() for file in files).lower()
    return [secret for secret in secrets if secret.encode() in held]


def worked_on(location, served):
    """A project in which every table knows of one conversation."""
    project = project_with(location, PUBLIC)
    add(project, PRIVATE, name="hushhush.csv")
    workspace, last = project.workspace, FIRST + len(PRIVATE) - 1
    project.discover(encoder="none", clusters=6, all_turns=True)
    clusters = project.clusters.by_utterance()
    project.tidy.answer(clusters[FIRST], next(it for it in clusters.values() if it != clusters[FIRST]), same=False)
    project.labels.add(one(1, FIRST), "no_signal")
    project.intents.pin("pay_bill", FIRST)
    project.must_pass.pin(FIRST + 1)
    project.notes.add(last, NoteKind.UNSURE, "the numbat again")
    project.intents.edit("pay_bill", description=f"Paying, as in: {PRIVATE[0].text}")
    project.sample.draw(100)
    project.sample.answer(last - 1, ["no_signal"])
    project.queue.next()
    project.sample.next()
    add_suggestions(workspace, "hushhush.csv", {last: {1: 0.5}})
    project.train()
    workspace.store.sides.write({FIRST: False})
    project.release(served, force=True)
    workspace.store.results.publish(PROPOSALS, {"key": {"description": "About a quokka"}})
    job = workspace.store.jobs.add("discover", "first")
    workspace.store.jobs.update(job, state="done", notes=["zanzibar"], result={"example": PRIVATE[0].text})
    return project


def test_nothing_of_it_is_left_in_any_table_or_file_and_the_rest_works(location, tmp_path, monkeypatch):
    monkeypatch.delenv("INTENTRY_CACHE")
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path / "cache"))
    with worked_on(location, tmp_path / "served") as project, Project(location) as workbench:
        if not project.location.path:
            with project.workspace.store.database.write() as connection:
                connection.exec_driver_sql("ANALYZE")
        assert {name for name, rows in stored(project).items() if not rows} <= WORDLESS
        assert on_disk(project) == SECRETS
        assert "zanzibar" in repr([workbench.runs.log(), workbench.search("zanzibar"), workbench.clusters.list()])
        before = {id_: label for id_, label in labelled(project).items() if id_ < FIRST}

        erased = project.erase(conversation="xylo-77")

        assert (erased.utterances, erased.notes, erased.must_pass) == (len(PRIVATE), 1, 1)
        assert (erased.runs, erased.descriptions, len(erased.releases)) == ([1], ["pay_bill"], 1)
        for name, rows in stored(project).items():
            assert not [secret for secret in SECRETS if secret in repr(rows).lower()], name
            assert not [row for row in rows if (row.get("utterance_id") or 0) >= FIRST], name
        assert on_disk(project) == []
        assert labelled(workbench) == before
        assert "zanzibar" not in repr([workbench.runs.log(), workbench.runs.latest(), workbench.clusters.list()])
        assert sum(it.utterances for it in workbench.clusters.list().clusters) == len(PUBLIC)
        assert workbench.runs.explain("pay my bill").prediction.best == "pay_bill"
        assert workbench.history.events()[0].summary == "Erased 11 utterances of one conversation."
        workbench.train()
        workbench.release(tmp_path / "served", force=True)

        for event in project.history.events():
            with suppress(ConflictError):
                project.history.undo(event.id)
        assert not list(project.records())
        for undo in [event for event in project.history.events() if event.kind == "undo"]:
            project.history.undo(undo.id)
        assert labelled(project) == before and on_disk(project) == []
        add(project, ["a new one"], name="later.csv")
        assert max(record.id for record in project.records()) == FIRST + len(PRIVATE)


@pytest.fixture
def project(tmp_path):
    with project_with(tmp_path / "calls.intentry") as project:
        add(project, [*PRIVATE, *(Record(text, said_at=APRIL) for text in CALLS[:2])], name="hushhush.csv")
        yield project


def test_a_date_keeps_what_is_later_or_has_no_time_and_an_open_project_follows(project):
    with Project(project.location.path) as workbench:
        assert workbench.stats().utterances == len(CALLS) + len(PRIVATE) + 2
        plan = project.erase(before="2026-04-01", dry_run=True)
        assert (plan.utterances, plan.undated, plan.labelled) == (len(PRIVATE), len(CALLS), 8)
        assert on_disk(project, ["zanzibar"]) and project.erase(before="2026-04-01") == plan
        assert [record.text for record in workbench.records()] == [*CALLS, *CALLS[:2]]
    assert on_disk(project) == ["hushhush"]
    revision = project.revision
    assert project.erase(before="2026-04-01").utterances == 0 and project.revision == revision


def test_a_conversation_that_is_cut_loses_the_answer_to_its_erased_turns(project):
    project.erase(before="2026-03-01 00:00:10")
    assert [it["prompt"] for it in stored(project)["utterances"] if it["conversation"]] == [None]


def test_an_undone_import_is_erased_and_cannot_be_redone(project):
    undo = project.history.undo(next(it.id for it in project.history.events() if it.kind == "import"))
    assert project.erase(source="some/folder/hushhush.csv").sources[0].undone
    with pytest.raises(ConflictError, match="cannot be undone"):
        project.history.undo()
    with suppress(ConflictError):
        project.history.undo(undo.event)
    assert on_disk(project) == [] and [it.name for it in project.stats().sources] == ["calls.csv"]


def test_a_change_is_undone_for_the_utterances_that_are_left(project):
    both, gone = (project.labels.add(one(*ids), "close_account") for ids in [(6, 11), (12,)])
    project.erase(conversation="xylo-77")
    with pytest.raises(ConflictError, match="since been erased"):
        project.history.undo(gone.event)
    assert project.history.undo(both.event).changed == 1 and labelled(project) == {}


def test_an_answer_in_tidy_passes_to_the_rest_of_the_family(project):
    project.discover(encoder="none", clusters=4)
    clusters = project.clusters.by_utterance()
    project.tidy.answer(clusters[1], next(it for it in clusters.values() if it != clusters[1]), same=False)
    project.erase(source="calls.csv")
    (answer,) = project.workspace.state().cluster_answers
    assert len(CALLS) + len(PRIVATE) + 1 in answer.utterance_ids and min(answer.utterance_ids) > len(CALLS)


@pytest.mark.parametrize("shared", [True, False])
def test_the_cache_loses_their_vectors_and_keeps_the_others(project, monkeypatch, tmp_path, shared):
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path / "user"))
    monkeypatch.setenv("INTENTRY_CACHE", str(tmp_path / "shared") if shared else "")
    encoded = []
    encoder = SimpleNamespace(checksum="0" * 16, encode=lambda texts: encoded.extend(texts) or np.ones((len(texts), 2)))
    texts, own = [*project.workspace.corpus().cleaned, "another project's"], project.workspace.own_cache
    cached_vectors(encoder, texts, project.workspace.cache)
    own.mkdir()
    (own / "reply.json").write_text("zanzibar")
    project.erase(conversation="xylo-77")
    encoded.clear()
    cached_vectors(encoder, texts, project.workspace.cache)
    assert set(encoded) == {it for it in texts if "zanzibar" in it} | (set() if shared else {texts[-1]})
    assert not own.exists()


def test_a_servers_log_does_not_bring_them_back(project):
    records = [Record(text, conversation=text[:3], external_id=f"key-{text[0]}") for text in ("my quokka", "a bill")]
    project.import_datasets([Dataset(name="log", format=SERVER_LOG, records=records)])
    for choice in ({"conversation": "my "}, {"source": "log"}):
        project.erase(**choice)
        assert project.import_datasets([Dataset(name="log", format=SERVER_LOG, records=records)]).files[0].added == 0


def test_an_erasure_that_a_reader_blocks_says_so_and_is_finished_later(tmp_path, monkeypatch):
    monkeypatch.setattr("intentry.store.database.BUSY_SECONDS", 0)
    with project_with(path := tmp_path / "calls.intentry", [*CALLS, *PRIVATE]) as project:
        with closing(sqlite3.connect(path, isolation_level=None)) as reader:
            reader.execute("BEGIN").execute("SELECT * FROM utterances").fetchall()
            with pytest.raises(StorageError, match="still in its files"):
                project.erase(conversation="xylo-77")
        with pytest.raises(NotFoundError):
            project.erase(conversation="xylo-77")
        assert on_disk(project) == []


def test_work_that_began_before_cannot_write_them_back(project):
    store = project.workspace.store
    job = store.jobs.add("train", "second")
    with pytest.raises(ConflictError, match="second started"):
        project.erase(conversation="xylo-77")
    store.jobs.update(job, state="cancelled")
    project.erase(conversation="xylo-77")
    with pytest.raises(StorageError, match="erased while this ran"):
        store.sides.write({11: True})


def test_what_is_unclear_or_not_allowed_erases_nothing(project):
    for choice, error in [
        ({}, InputError),
        ({"source": "calls.csv", "before": "2027"}, InputError),
        ({"before": "03/04/2026"}, InputError),
        ({"conversation": ""}, NotFoundError),
        ({"source": ""}, NotFoundError),
        ({"conversation": "xylo-77", "source": "calls.csv"}, NotFoundError),
        ({"conversation": "xylo-77", "expected": 3}, ConflictError),
    ]:
        with pytest.raises(error):
            project.erase(**choice)
    with pytest.raises(NotAllowedError):
        project.acting(editor=False).erase(source="calls.csv")
    assert project.stats().utterances == len(CALLS) + len(PRIVATE) + 2


def test_a_drafts_quote_goes_even_if_masked_or_cut_short():
    quotes = Quotes(["I am Dana, pay  it", "close my long account", "pay it"], ["pay it"])
    description = "Such as “I am [name], pay it”, “close my lo…”, “pay it” or “[name]”"
    assert quotes.unquote(description) == "Such as “pay it” or “[name]”"
    assert quotes.unquote("Such as “close my long account”") == "Such as “[erased]”"
    assert Quotes(["so " * 99], []).unquote(f"“{'so ' * 40}”") == "“[erased]”"
    assert Quotes(["split my zanzibar"], []).unname("Split zanzibar-bill in two") == "Split [erased]-bill in two"


def test_a_released_versions_project_names_its_backup(location, tmp_path):
    restore("0001-team.intentry.gz", location, tmp_path)
    with Project(location) as project:
        texts = [row.text for row in project.runs.log().rows if len(row.text) > 15]
        model = project.workspace.store.results.latest("run").payload["model"]
        shutil.copytree(OLD_MODEL, project.workspace.own_cache / f"models/{model:012x}")
        assert project.erase(source=1, dry_run=True).runs[-1] == project.runs.latest().id
        for source in project.stats().sources:
            (backup,) = project.erase(source=source.name).backups
        assert "0001" in backup and project.runs.log().rows == [] and project.history.events()
        left = repr(stored(project))
        assert texts and not [text for text in [*texts, "keep dropping"] if text in left]
        assert project.runs.detector().predict(["calls keep dropping"])[0].best == "no_signal"


@pytest.mark.parametrize(("typed", "flags", "left"), [(None, [], 23), ("n", [], 23), ("y", [], 12), (None, ["-y"], 12)])
def test_the_command_shows_what_goes_and_asks_first(project, monkeypatch, typed, flags, left):
    if typed:
        monkeypatch.setattr(command, "sys", SimpleNamespace(stdin=SimpleNamespace(isatty=lambda: True)))
    arguments = [str(project.location), "--conversation", "xylo-77", *flags]
    result = CliRunner().invoke(command.commands, arguments, typed or "y")
    assert "11 of the 13 from hushhush.csv" in result.stderr
    assert (project.stats().utterances, result.exit_code) == (left, left == 23)
