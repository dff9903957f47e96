"""Writing a database's files afresh. Until then, deleted rows can still be read in their free pages and journal."""

import time

from sqlalchemy import Connection, Text, func, select, text

from intentry.core.errors import StorageError
from intentry.store import database as databases
from intentry.store.database import Database
from intentry.store.schema import metadata

_POLL_SECONDS = 0.1
# While a transaction that began before ours is open, PostgreSQL copies deleted rows into the new files too.
_OLDER_WORK = """
    SELECT pg_snapshot_xmin(pg_current_snapshot()) < CAST(:now AS xid8) OR EXISTS (
        SELECT FROM pg_stat_activity
        WHERE datname = current_database() AND pid != pg_backend_pid() AND usesysid IS NOT NULL
        AND age(backend_xmin) > age(xid(CAST(:now AS xid8))))
"""


def compact(database: Database) -> None:
    with database.connect() as connection:
        if database.file:
            connection.exec_driver_sql("VACUUM")
            is_blocked = connection.exec_driver_sql("PRAGMA wal_checkpoint(TRUNCATE)").one()[0]
            if is_blocked:
                raise _still_read()
        else:
            connection.execution_options(isolation_level="AUTOCOMMIT")
            connection.detach()  # closed afterwards, not pooled with its timeout
            _compact_postgresql(connection)


def _compact_postgresql(connection: Connection) -> None:
    connection.exec_driver_sql(f"SET lock_timeout = {round(1000 * databases.BUSY_SECONDS)}")
    _wait_for_older_work(connection)
    for table in metadata.sorted_tables:
        file = select(func.pg_relation_filenode(table.name))
        before = connection.scalar(file)
        connection.exec_driver_sql(f'VACUUM (FULL, ANALYZE) "{table.name}"')
        if connection.scalar(file) == before:  # it only warns
            raise StorageError(f"Only the role that owns the table {table.name} can rewrite its files.")
        # The planner's statistics quote rows. ANALYZE leaves those of an empty table, but retyping a column drops them.
        if not connection.execute(select(table).limit(1)).first():
            for column in (column for column in table.c if isinstance(column.type, Text)):
                connection.exec_driver_sql(f'ALTER TABLE "{table.name}" ALTER "{column.name}" TYPE text')
    _wait_for_older_work(connection)
    connection.exec_driver_sql("VACUUM FULL pg_catalog.pg_statistic")


def _wait_for_older_work(connection: Connection) -> None:
    now = connection.exec_driver_sql("SELECT pg_current_xact_id()::text").scalar()
    deadline = time.monotonic() + databases.BUSY_SECONDS
    while connection.scalar(text(_OLDER_WORK), {"now": now}):
        if time.monotonic() > deadline:
            raise _still_read()
        time.sleep(_POLL_SECONDS)


def _still_read() -> StorageError:
    return StorageError("Another program has kept an earlier state of the database open for a minute. Close it.")
