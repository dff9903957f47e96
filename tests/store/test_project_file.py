"""The file as people treat it: copied alone, moved, restored from a backup, deleted."""

import shutil
import sqlite3
import time
from contextlib import closing

import pytest

from intentry import Project
from intentry.core.errors import InputError
from intentry.store.project_file import FileMovedError
from tests.calls import CALLS, add, labelled, one, project_with


def alone(path, tmp_path):
    """The labels in a copy of the main file, without its -wal file."""
    (folder := tmp_path / "alone").mkdir(exist_ok=True)
    with Project(shutil.copy(path, folder)) as copy, copy.workspace.store.database.read() as connection:
        assert connection.exec_driver_sql("PRAGMA integrity_check").scalar() == "ok"
        return labelled(copy)


def wait_until(condition):
    deadline = time.monotonic() + 60  # only a failing test waits this long
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.02)


@pytest.fixture
def path(tmp_path):
    return tmp_path / "calls.intentry"


@pytest.fixture
def project(path):
    with project_with(path) as opened:
        opened.intents.create("pay", one(1))
        yield opened


def is_emptied(path):
    return not path.with_name(f"{path.name}-wal").stat().st_size


def test_the_file_alone_is_whole_as_soon_as_a_write_returns(project, path, tmp_path):
    project.labels.add(one(6), "pay")
    assert alone(path, tmp_path) == {1: "pay", 6: "pay"}


def test_it_catches_up_once_a_reader_is_out_of_the_way(project, path, tmp_path):
    with closing(sqlite3.connect(path)) as reader:
        reader.executescript("BEGIN; SELECT * FROM events")
        project.labels.add(one(6), "pay")
        assert not is_emptied(path)
        reader.rollback()
        wait_until(lambda: is_emptied(path))
        assert alone(path, tmp_path) == {1: "pay", 6: "pay"}


def test_a_reader_finishes_for_a_writer_that_has_gone(project, path, tmp_path):
    with closing(sqlite3.connect(path)) as writer, writer:
        writer.execute("UPDATE labels SET utterance_id = 6")
    assert not is_emptied(path) and project.revision
    wait_until(lambda: is_emptied(path))
    assert alone(path, tmp_path) == {6: "pay"}


def test_closing_leaves_one_file(project, path):
    project.close()
    assert list(path.parent.iterdir()) == [path]


def test_a_moved_file_takes_no_write_until_it_is_put_back(project, path, tmp_path):
    moved = path.rename(tmp_path / "moved")
    for use in (lambda: project.labels.add(one(6), "pay"), project.stats):
        with pytest.raises(FileMovedError):
            use()
    assert not path.exists() and alone(moved, tmp_path) == {1: "pay"}
    moved.rename(path)
    project.labels.add(one(9), "pay")
    assert alone(path, tmp_path) == {1: "pay", 9: "pay"}


def test_a_moved_file_still_gets_what_a_reader_had_held_up(project, path, tmp_path):
    with project.workspace.store.database.read() as reader:
        reader.exec_driver_sql("SELECT * FROM events").all()
        project.labels.add(one(6), "pay")
        moved = path.rename(tmp_path / "moved")
    project.close()
    assert alone(moved, tmp_path) == {1: "pay", 6: "pay"}


def test_a_write_is_not_acknowledged_if_the_file_is_deleted_during_it(project, path):
    with pytest.raises(FileMovedError), project.workspace.action("instructions") as action:
        action.set("instructions", "Read it all.")
        action.done("Edited.")
        path.unlink()
    assert not path.exists()


@pytest.mark.parametrize("put", [shutil.move, shutil.copyfile], ids=["mv", "cp"])
@pytest.mark.parametrize("other", ["a backup", "a larger project", "no project"])
def test_a_file_put_in_its_place_is_noticed_and_left_whole(project, path, tmp_path, put, other):
    replacement = tmp_path / "other"
    if other == "a backup":
        shutil.copy(path, replacement)
    elif other == "a larger project":
        with project_with(replacement, [f"call {n} " * 20 for n in range(300)]) as larger:
            larger.intents.create("pay", one(1))
    else:
        replacement.write_text("text\n" + "pay my bill\n" * 1000)
    content = replacement.read_bytes()
    project.labels.add(one(6), "pay")
    put(replacement, path)
    for _ in range(2):
        with pytest.raises(FileMovedError):
            project.labels.add(one(9), "pay")
    if other != "no project":
        with Project(path) as reopened:
            assert labelled(reopened) == {1: "pay"}
    project.close()
    assert path.read_bytes() == content


def test_a_copy_with_the_same_history_can_take_its_place_unharmed(project, path, tmp_path):
    shutil.copy(path, backup := tmp_path / "backup")
    project.workspace.store.results.publish("large", "x" * 100_000)
    shutil.copyfile(backup, path)
    project.labels.add(one(6), "pay")
    assert alone(path, tmp_path) == {1: "pay", 6: "pay"}


def test_another_writer_or_a_touch_is_no_replacement(project, path):
    with Project(path, author="first") as other:
        other.labels.add(one(6), "pay")
    path.touch()
    project.labels.add(one(9), "pay")
    assert labelled(project) == {1: "pay", 6: "pay", 9: "pay"}


@pytest.mark.parametrize("name", ["what?.intentry", "50% #1.intentry", "통화.intentry"])
def test_any_name_and_a_link_will_do(tmp_path, name):
    (link := tmp_path / "link").symlink_to(tmp_path / name)
    with project_with(link) as project:
        project.intents.create("pay", one(1))
        assert alone(tmp_path / name, tmp_path) == {1: "pay"}


def fail_to_import(path, meanwhile=lambda: None):
    with pytest.raises(InputError), Project(path, create=True) as project:
        meanwhile()
        add(project, [])


def test_a_failed_first_import_leaves_no_file(path):
    fail_to_import(path)
    assert list(path.parent.iterdir()) == []


def test_a_failed_first_import_leaves_a_file_that_someone_else_has_open(path):
    others = []
    fail_to_import(path, lambda: others.append(Project(path)))
    with others[0] as other:
        add(other, CALLS)
    with Project(path) as project:
        assert project.stats().utterances == len(CALLS)


@pytest.mark.parametrize("work", [lambda it: add(it, CALLS), lambda it: it.accounts.add("second", "long enough")])
def test_a_failed_first_import_leaves_what_someone_else_did_meanwhile(path, work):
    def visit():
        with Project(path) as other:
            work(other)

    fail_to_import(path, visit)
    assert path.exists()


def test_a_failure_never_removes_a_file_that_was_there(path):
    Project(path, create=True).close()
    fail_to_import(path)
    assert path.exists()
