import sqlite3
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing

import pytest
from alembic.autogenerate import compare_metadata
from alembic.migration import MigrationContext
from sqlalchemy import event, select

from intentry import Project
from intentry.core.errors import ConflictError, InputError, NotFoundError, StorageError
from intentry.store import database, schema, versions
from intentry.store.location import Location
from intentry.store.store import Store
from tests.calls import add, bulk, labelled, one, project_with, run
from tests.postgres import PASSWORD, free_port
from tests.store.migrations import next_migrations


def migrations_with(tmp_path, store, then="pass"):
    return next_migrations(tmp_path, recreate="always" if store.location.path else "auto", then=then)


def contents(store, tables=None):
    tables = tables or [table for table in schema.metadata.sorted_tables if table not in schema.TRANSIENT]
    with store.database.read() as connection:
        return {table.name: connection.execute(select(table).order_by(*table.primary_key)).all() for table in tables}


def test_the_migrations_build_the_schema(location):
    with closing(Store(location, create=True)) as store, store.database.read() as connection:
        context = MigrationContext.configure(connection, opts={"version_table": schema.VERSION_TABLE})
        assert compare_metadata(context, schema.metadata) == []


def test_sqlite_is_careful(tmp_path):
    with closing(Store(tmp_path / "p", create=True)) as store, store.database.connect() as connection:
        found = [
            connection.exec_driver_sql(f"PRAGMA {it}").scalar()
            for it in ("journal_mode", "synchronous", "foreign_keys")
        ]
    assert found == ["wal", 2, 1]


def test_a_migration_backs_up_keeps_child_rows_and_is_then_too_new(location, tmp_path):
    with project_with(location) as project:
        project.intents.create("pay", bulk(1))
        store, before = project.workspace.store, contents(project.workspace.store)
        versions.upgrade(store.database, "9000", migrations_with(tmp_path, store))
        assert contents(store) == before
        if store.location.path:
            with Project(f"{location}.schema-{schema.SCHEMA_VERSION}.backup") as backup:
                assert contents(backup.workspace.store) == before
        else:
            with store.database.read() as connection:
                backed_up = f"SELECT count(*) FROM intentry_backup_{schema.SCHEMA_VERSION}.labels"
                assert connection.exec_driver_sql(backed_up).scalar() == 3
    with pytest.raises(StorageError, match="newer Intentry"):
        Project(location)


def test_a_failed_migration_changes_nothing(location, tmp_path):
    with project_with(location) as project:
        with pytest.raises(ZeroDivisionError):
            versions.upgrade(
                project.workspace.store.database,
                "9000",
                migrations_with(tmp_path, project.workspace.store, then="1 / 0"),
            )
        with project.workspace.store.database.read() as connection:
            assert "audio" not in connection.exec_driver_sql("SELECT * FROM utterances").keys()  # noqa: SIM118
    Project(location).close()


def test_a_migration_that_orphans_rows_is_rolled_back(tmp_path):
    with project_with(tmp_path / "p") as project:
        project.intents.create("pay", bulk(1))
        orphaning = migrations_with(tmp_path, project.workspace.store, then="op.execute('DELETE FROM intents')")
        with pytest.raises(StorageError, match="left as it is"):
            versions.upgrade(project.workspace.store.database, "9000", orphaning)
        assert len(contents(project.workspace.store)["intents"]) == 1


def test_a_project_copies_whole_to_postgresql_and_back(postgres, tmp_path):
    with project_with(tmp_path / "first") as project:
        created = project.intents.create("pay", bulk(1)).event
        project.accounts.add("second", "long enough")
        (tmp_path / "first").chmod(0o600)
        project.copy_to(private := tmp_path / "private")
        assert private.stat().st_mode & 0o777 == 0o600
        project.copy_to(url := postgres.new_database())
        with pytest.raises(ConflictError):
            project.copy_to(url)
        with Project(url) as shared:
            shared.copy_to(tmp_path / "last")
            shared.labels.add(one(6), "pay")
        with Project(tmp_path / "last", author="first") as last:
            assert contents(last.workspace.store) == contents(project.workspace.store)
            last.history.undo(created)
            assert labelled(last) == {}
    assert sorted(path.name for path in tmp_path.iterdir()) == ["first", "last", "private"]


@pytest.mark.parametrize("create", [False, True])
def test_what_is_no_project_is_refused_and_left_as_it_is(tmp_path, create):
    (table := tmp_path / "calls.csv").write_text("text\n" + "pay my bill\n" * 100)
    with closing(sqlite3.connect(other := tmp_path / "other.db")) as connection:
        connection.execute("CREATE TABLE theirs (a)")
    for path in (table, other):
        before = path.read_bytes()
        with pytest.raises(StorageError, match="not an Intentry project"):
            Project(path, create=create)
        assert path.read_bytes() == before


def test_a_missing_project_is_not_made_by_reading_it(tmp_path):
    with pytest.raises(NotFoundError, match="intentry import"):
        Project(tmp_path / "typo")
    assert list(tmp_path.iterdir()) == []


def test_a_truncated_project_says_so(tmp_path):
    project_with(path := tmp_path / "p").close()
    path.write_bytes(path.read_bytes()[:50_000])
    with pytest.raises(StorageError, match="cut short"):
        Project(path)


def test_a_full_disk_loses_nothing(tmp_path):
    with project_with(tmp_path / "p") as project:
        project.intents.create("pay", bulk(1))
        # A file that may not grow fails just as on a full disk.
        event.listen(
            project.workspace.store.database.engine, "checkout", lambda it, *_: it.execute("PRAGMA max_page_count=1")
        )
        with pytest.raises(StorageError, match="disk may be full"):
            project.intents.edit("pay", description="long " * 10_000)
    with Project(tmp_path / "p") as project:
        assert len(labelled(project)) == 3 and project.intents.get("pay").description == ""


def test_a_restart_of_postgresql_loses_nothing_and_needs_no_reopening(postgres):
    with project_with(postgres.new_database()) as project:
        project.intents.create("pay", one(1))
        postgres.stop()
        try:
            with pytest.raises(StorageError, match="try again") as failure:
                project.labels.add(one(2), "pay")
        finally:
            postgres.start()
        project.labels.add(one(3), "pay")
        assert labelled(project) == {1: "pay", 3: "pay"} and PASSWORD not in str(failure.value)


@pytest.mark.parametrize("holder", ["another program", "another thread"])
def test_a_write_waits_only_so_long_for_the_lock(location, monkeypatch, holder):
    monkeypatch.setattr(database, "BUSY_SECONDS", 0.1)
    with project_with(location) as project, Project(location) as other, ThreadPoolExecutor() as thread:
        project.intents.create("pay")
        with (other if holder == "another program" else project).workspace.store.database.write():
            failure = thread.submit(project.labels.add, one(1), "pay").exception()
            assert labelled(project) == {}
        assert isinstance(failure, StorageError) and "kept it locked for a minute. Close that" in str(failure)
        project.labels.add(one(1), "pay")
        assert labelled(project) == {1: "pay"}


def test_no_project_is_begun_in_a_database_that_is_not_utf8(postgres):
    with pytest.raises(StorageError, match=r"is LATIN1, not UTF-8.*CREATE DATABASE"):
        Project(postgres.new_database("LATIN1"), create=True)


def test_one_that_is_there_already_opens_and_names_the_cause(postgres, monkeypatch):
    with monkeypatch.context() as patch:
        patch.setattr(versions, "_check_new", lambda *_: None)
        project_with(url := postgres.new_database("LATIN1"), ["une facture à payer"]).close()
    with Project(url) as project:
        with pytest.raises(InputError, match=r"not UTF-8.*intentry copy"):
            add(project, ["요금을 내고 싶어요"], name="more.csv")
        project.copy_to(better := postgres.new_database())
    with Project(better) as project:
        assert [record.text for record in project.records()] == ["une facture à payer"]


def test_a_database_with_no_encoding_holds_any_text(postgres):
    with project_with(postgres.new_database("SQL_ASCII"), ["요금을 내고 싶어요 🙂"]) as project:
        project.intents.create("요금", one(1))
        assert [(it.text, it.intents) for it in project.records()] == [("요금을 내고 싶어요 🙂", ("요금",))]


def test_no_output_holds_the_password(postgres, tmp_path):
    (calls := tmp_path / "calls.txt").write_text("pay my bill\n")
    url, closed = postgres.new_database(), f"127.0.0.1:{free_port()}"
    runs = [
        run("stats", url),
        run("import", url, calls),
        run("stats", f"postgresql://me@{closed}/x?password={PASSWORD}"),
    ]
    assert [done.returncode for done in runs] == [1, 0, 1]
    assert not any(PASSWORD in done.stdout + done.stderr for done in runs)


@pytest.mark.parametrize(
    "url",
    [
        "postgresql://me:se@cret@host/x",
        "postgresql://me:secret/x",
        "mysql://me:secret@host/x",
        "postgresql:/me:secret@host/x",
        "host=h password=secret",
    ],
)
def test_a_malformed_url_is_refused_without_repeating_it(url):
    with pytest.raises(InputError) as refusal:
        Location.parse(url)
    assert "cret" not in str(refusal.value)
