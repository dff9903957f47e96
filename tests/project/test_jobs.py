import time

import pytest

from intentry.core.errors import ConflictError, StorageError
from intentry.formats import ReadOptions
from intentry.store.jobs import DEAD_AFTER_SECONDS, JobState
from tests.calls import CALLS, labelled, project_with


def test_a_job_takes_typed_arguments_and_leaves_its_result(location, tmp_path):
    (file := tmp_path / "more.txt").write_text("settle up\n")
    with project_with(location) as project:
        job = project.jobs.wait(project.jobs.start("import_files", paths=[file], options=ReadOptions(label="pay")).id)
        assert (job.state, job.result["new_intents"]) == (JobState.DONE, ["pay"])
        assert labelled(project) == {11: "pay"} and project.history.events()[0].author == "first"


def test_a_job_reports_a_users_mistake_in_words(tmp_path):
    with project_with(tmp_path / "p") as project:
        job = project.jobs.wait(project.jobs.start("import_files", paths=tmp_path / "missing.csv").id)
    assert job.state == JobState.FAILED and "missing.csv" in job.error


def test_a_cancelled_import_shows_nothing(tmp_path):
    (file := tmp_path / "more.txt").write_text("".join(f"a question on item x{n}y\n" for n in range(100_000)))
    with project_with(tmp_path / "p") as project:
        job = project.jobs.start("import_files", paths=file)
        with pytest.raises(ConflictError, match="already started"):
            project.jobs.start("import_files", paths=file)
        project.jobs.cancel(job.id)
        assert project.jobs.wait(job.id).state == JobState.CANCELLED
        assert project.stats().utterances == len(CALLS)


def test_a_silent_job_counts_as_dead_and_blocks_no_other(location):
    with project_with(location) as project:
        job = project.workspace.store.jobs.add("train", "first")
        project.workspace.store.jobs.update(job, heartbeat=time.time() - DEAD_AFTER_SECONDS - 1)
        assert project.jobs.get(job).state == JobState.FAILED
        assert project.workspace.store.jobs.add("train", "first") == job + 1


def test_an_end_that_cannot_be_recorded_still_shows_and_blocks_no_other(tmp_path, monkeypatch):
    def full_disk(*_, **__):
        raise StorageError("The disk may be full.")

    with project_with(tmp_path / "p") as project:
        monkeypatch.setattr(project.workspace.store.jobs, "update", full_disk)
        job = project.jobs.start("stats")
        project.workspace.job_processes.stop()
        assert project.jobs.wait(job.id).state == JobState.CANCELLED
        with pytest.raises(StorageError, match="disk"):
            project.jobs.start("stats")
        monkeypatch.undo()
        assert project.jobs.start("stats").id == job.id + 1
        project.workspace.job_processes.stop()
