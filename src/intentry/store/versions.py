"""Making a new project's tables, and bringing an older project's up to date."""

import glob
import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path

from sqlalchemy import Connection, column, inspect, select, table

from intentry.core.errors import StorageError
from intentry.core.files import replacing
from intentry.core.progress import note
from intentry.store.database import NEEDS_UTF8, Database, not_a_project
from intentry.store.schema import SCHEMA_VERSION, VERSION_TABLE

MIGRATIONS = Path(__file__).with_name("migrations")
_BACKUP_SCHEMA = "intentry_backup_"


def stored_version(database: Database, connection: Connection) -> str | None:
    """None for an empty database. Somebody else's database is refused."""
    tables = inspect(connection).get_table_names()
    if not tables:
        return None
    if VERSION_TABLE not in tables:
        raise not_a_project(database.location)
    return str(connection.scalar(select(column("version_num")).select_from(table(VERSION_TABLE))))


def upgrade(database: Database, target: str = SCHEMA_VERSION, migrations: Path = MIGRATIONS) -> None:
    """Run the missing migrations in one transaction, after a backup."""
    from alembic import command
    from alembic.config import Config

    with _migrating(database) as connection:
        found = stored_version(database, connection)
        if found == target:  # another process got here first
            return
        if found and found > target:
            raise StorageError(
                f"{database.location} was saved by a newer Intentry (schema {found}; this one reads up to {target}). "
                "Upgrade Intentry to open it."
            )
        if not found:
            _check_new(database, connection)
        elif database.writable:  # otherwise it is a private copy that is upgraded
            note(f"Upgrading the project. A copy as it was is in {_back_up(database, connection, found)}.")
        config = Config(attributes={"connection": connection})
        config.set_main_option("script_location", str(migrations).replace("%", "%%"))
        command.upgrade(config, target)


@contextmanager
def _migrating(database: Database) -> Iterator[Connection]:
    on_sqlite = database.location.path is not None
    with database.connect() as connection:
        connection.detach()  # closed afterwards, not pooled with its foreign keys off
        if on_sqlite:
            connection.exec_driver_sql("PRAGMA journal_mode=WAL")
            # Altering a table copies and drops it, and with foreign keys on the drop would reach its children.
            connection.exec_driver_sql("PRAGMA foreign_keys=OFF")
        database.begin_writing(connection)
        yield connection
        if on_sqlite and connection.exec_driver_sql("PRAGMA foreign_key_check").first():
            raise StorageError(f"Upgrading {database.location} would break it, so it was left as it is. Report this.")
        database.commit(connection)


def _check_new(database: Database, connection: Connection) -> None:
    database.check_writable()
    if not database.file:
        encoding = connection.exec_driver_sql("SHOW server_encoding").scalar()
        if encoding not in ("UTF8", "SQL_ASCII"):  # the latter keeps any bytes as they come
            raise StorageError(
                f"The database {database.location} is {encoding}, not UTF-8, so it cannot hold every text. "
                f"{NEEDS_UTF8}."
            )


def backups(database: Database) -> list[str]:
    """Where upgrades have left copies of the project."""
    if path := database.location.path:
        return sorted(map(str, path.parent.glob(f"{glob.escape(path.name)}.schema-*.backup")))
    with database.read() as connection:
        names = inspect(connection).get_schema_names()
    return [f"the database's schema {name}" for name in names if name.startswith(_BACKUP_SCHEMA)]


def _back_up(database: Database, connection: Connection, version: str) -> str:
    if path := database.location.path:
        backup = path.with_name(f"{path.name}.schema-{version}.backup")
        with (
            replacing(backup, permissions_of=path) as draft,
            closing(sqlite3.connect(path)) as original,
            closing(sqlite3.connect(draft)) as copy,
        ):
            original.backup(copy)
        return str(backup)
    schema = _BACKUP_SCHEMA + version
    connection.exec_driver_sql(f'CREATE SCHEMA "{schema}"')
    for name in inspect(connection).get_table_names():
        connection.exec_driver_sql(f'CREATE TABLE "{schema}"."{name}" AS TABLE "{name}"')
    return f"the database's schema {schema}"
