"""What people at the workbench see of its storage: leases, a file that has gone, and a log being read."""

import queue
import time
from types import SimpleNamespace

import pytest
from fastapi.testclient import TestClient

from intentry import Project
from intentry.core.errors import StorageError
from intentry.project import workspace
from intentry.project.labelling.leases import LEASE_SECONDS
from intentry.store import people
from intentry.store.jobs import JobState
from intentry.web import read_ahead
from intentry.web.security import Address
from intentry.web.workbench import workbench_app
from tests.calls import CALLS, add, labelled, project_with

PASSWORD = "correct horse"


def visit(project):
    return TestClient(workbench_app(project, Address()), base_url="http://localhost")


def signed_in(project, name):
    project.accounts.add(name, PASSWORD)
    (client := visit(project)).post("/api/session", json={"name": name, "password": PASSWORD}).raise_for_status()
    return client


def take(client, count):
    return {item["family"]["id"] for item in client.post("/api/queue/next", json={"count": count}).json()}


def test_a_lease_expires_and_a_late_answer_is_still_kept(location, monkeypatch):
    def let_pass(seconds):
        monkeypatch.setattr(people, "time", SimpleNamespace(time=lambda: time.time() + seconds))

    with project_with(location) as project:
        project.discover(encoder="none")
        pay = project.intents.create("pay").intent
        slow, quick = signed_in(project, "slow"), signed_in(project, "quick")
        held = take(slow, 2)
        let_pass(LEASE_SECONDS - 60)
        rest = take(quick, 50)
        assert len(held) == 2 and rest and not held & rest

        let_pass(LEASE_SECONDS + 60)
        assert take(quick, 50) == held | rest and take(slow, 50) == set()

        agreed, disputed = held
        for client, family, answer in [
            (quick, agreed, {"intents": [pay]}),
            (quick, disputed, {"intents": [pay]}),
            (slow, agreed, {"intents": [pay]}),
            (slow, disputed, {"mark": "out_of_scope"}),
        ]:
            assert client.post("/api/labels/answer", json={"family": family, **answer}).json()["event"]
        assert labelled(project)[agreed] == "pay" and disputed not in labelled(project)
        [disagreement] = project.agreement.disagreements().disagreements
        assert disputed in disagreement.utterances


@pytest.mark.parametrize("accounts", [False, True])
def test_a_moved_file_is_said_so_without_its_path_and_the_change_can_be_sent_again(tmp_path, accounts):
    with project_with(path := tmp_path / "calls.intentry") as project:
        client = signed_in(project, "second") if accounts else visit(project)
        change = {"json": {"family": 6, "mark": "ignored"}, "headers": {"Idempotency-Key": "one"}}
        moved = path.rename(tmp_path / "moved")
        for answer in (
            client.get("/api/jobs"),
            client.get("/api/session"),
            client.post("/api/labels/answer", **change),
        ):
            assert answer.status_code == 503 and "moved, replaced or deleted" in answer.text
            assert "calls" not in answer.text
        moved.rename(path)
        assert client.post("/api/labels/answer", **change).status_code == 200 and labelled(project) == {6: "ignored"}


@pytest.mark.parametrize("accounts", [False, True])
def test_the_path_in_an_error_is_only_for_a_workbench_without_accounts(tmp_path, monkeypatch, accounts):
    with project_with(tmp_path / "calls.intentry") as project:
        client = signed_in(project, "second") if accounts else visit(project)
        database = project.workspace.store.database
        monkeypatch.setattr(database, "engine", SimpleNamespace(connect=lambda: fail(f"Cannot use {project.location}")))
        answer = client.get("/api/session")
    assert answer.status_code == 503 and ("calls.intentry" in answer.text) != accounts


def fail(message):
    raise StorageError(message)


def test_an_import_from_a_terminal_is_read_before_anyone_asks(tmp_path, monkeypatch):
    sizes = queue.Queue()
    monkeypatch.setattr(read_ahead, "read_overview", lambda project: sizes.put(project.stats().utterances))
    with project_with(path := tmp_path / "p") as terminal, Project(path) as project, visit(project):
        assert sizes.get(timeout=60) == len(CALLS)
        add(terminal, ["settle up"], name="more.csv")
        assert sizes.get(timeout=60) == len(CALLS) + 1


@pytest.mark.parametrize("first", [True, False], ids=["the first", "a later one"])
def test_the_workbench_reads_its_own_import_once_and_before_it_shows(location, tmp_path, monkeypatch, first):
    (more := tmp_path / "more.txt").write_text("요금을 내고 싶어요\n해지하고 싶어요\n")
    (again := tmp_path / "again.txt").write_text(more.read_text())
    with Project(location, create=True) as project, visit(project) as client:
        if not first:
            add(project, CALLS)
        before, load, readings = project.stats().utterances, workspace.load_corpus, []

        def watched(*arguments):
            if len(corpus := load(*arguments)) > before:
                shown = (
                    None if readings else client.get("/api/stats").json()["utterances"]
                )  # again, it would wait for us
                readings.append((len(corpus), shown))
            return corpus

        monkeypatch.setattr(workspace, "load_corpus", watched)
        assert project.jobs.wait(project.jobs.start("import_files", paths=[more, again]).id).state == JobState.DONE
        assert readings == [(before + 2, before)] and not project.workspace.memory.ahead
        with Project(location) as afresh:
            monkeypatch.undo()
            assert project.stats() == afresh.stats() and project.search("해지") == afresh.search("해지")


def test_an_import_into_a_clustered_project_leaves_nothing_to_encode(tmp_path, monkeypatch, encoder):
    monkeypatch.setenv("INTENTRY_CACHE", str(tmp_path / "cache"))
    (more := tmp_path / "more.txt").write_text("settle up with you\n")
    with project_with(tmp_path / "p") as project, visit(project) as client:
        cluster, encoded, encode = project.discover().clusters[0].id, [], type(encoder).encode
        monkeypatch.setattr(type(encoder), "encode", lambda it, texts: encoded.extend(texts) or encode(it, texts))
        assert project.jobs.wait(project.jobs.start("import_files", paths=more).id).state == JobState.DONE
        assert client.get(f"/api/clusters/{cluster}").status_code == 200 and encoded == []
        assert project.search("pay up", by_meaning=True).total == project.stats().families and encoded == ["pay up"]
