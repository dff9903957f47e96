"""Connections and transactions, the same on SQLite and PostgreSQL."""

import sqlite3
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from sqlalchemy import Connection, Engine, Table, create_engine, func, select
from sqlalchemy.exc import DataError, DBAPIError, IntegrityError, ProgrammingError

from intentry.core.errors import InputError, IntentryError, StorageError
from intentry.core.extras import import_extra
from intentry.store.location import Location
from intentry.store.project_file import FileMovedError, ProjectFile
from intentry.store.schema import settings, utterances

BUSY_SECONDS = 60
ERASED = "erased"
"""The setting that holds the latest erasure's event, and the highest id that an utterance had by then."""
NEEDS_UTF8 = "Make one that is, with CREATE DATABASE name ENCODING 'UTF8' TEMPLATE template0"
_WRITE_LOCK = 0x1A7E_A771  # any number, so long as every writer takes the same one
_LOCKED = "Another program has kept it locked for a minute. Close that program and try again."
_DISK_FULL = "The disk may be full. Everything saved before is safe: free some space and try again."
_READ_ONLY = "Make the file and its folder writable, or use `intentry copy` to put it in a folder that is."

# PostgreSQL's error codes.
_NO_SUCH_CHARACTER, _DENIED, _NO_SPACE, _LOCK_TIMEOUT = "22P05", "42501", "53100", "55P03"


class Database:
    """Writers take turns, so event ids follow commit order. Readers see one snapshot and never wait."""

    def __init__(self, location: Location, *, create: bool = False) -> None:
        self.location = location
        self.file = ProjectFile(location.path, create=create, busy_seconds=BUSY_SECONDS) if location.path else None
        self.engine = self.file.engine if self.file else _postgresql_engine(location)
        self.writable = self.file.writable if self.file else True
        # Threads queue here, since SQLite's busy handler polls and can pass over a waiter many times.
        self._turn = threading.Lock()
        self._writer: int | None = None

    @property
    def writing_here(self) -> bool:
        """Whether the calling thread is inside `write`."""
        return self._writer == threading.get_ident()

    @contextmanager
    def read(self) -> Iterator[Connection]:
        with self.connect() as connection:
            if self.file:
                connection.exec_driver_sql("BEGIN")
            else:
                connection.execution_options(isolation_level="REPEATABLE READ")
            yield connection

    @contextmanager
    def write(self) -> Iterator[Connection]:
        if self.writing_here:
            raise RuntimeError("A write began inside another, and would wait for it for ever.")
        self.check_writable()
        deadline = time.monotonic() + BUSY_SECONDS
        if not self._turn.acquire(timeout=BUSY_SECONDS):
            raise self._cannot_use("database is locked", _LOCKED)
        try:
            self._writer = threading.get_ident()
            with self.connect() as connection:
                self.begin_writing(connection, deadline - time.monotonic())
                yield connection
                self.commit(connection)
        except IntegrityError as error:
            if "foreign key" in str(error.orig).lower() and self.last_erasure():
                raise erased_meanwhile() from error
            raise
        finally:
            self._writer = None
            self._turn.release()

    def last_erasure(self) -> int:
        """Its event, or 0. What was read before one may hold text that has to go."""
        with self.read() as connection:
            return _erased(connection).get("event", 0)

    def check_writable(self) -> None:
        if not self.writable:
            raise StorageError(f"{self.location} is read-only here, so it cannot be changed. {_READ_ONLY}")

    def begin_writing(self, connection: Connection, seconds: float = BUSY_SECONDS) -> None:
        """Take the write lock, waiting so long at most."""
        milliseconds = max(1, round(1000 * seconds))  # to PostgreSQL, 0 means for ever
        if self.file:
            connection.exec_driver_sql(f"PRAGMA busy_timeout={milliseconds}")
            try:
                connection.exec_driver_sql("BEGIN IMMEDIATE")
            finally:
                if not connection.invalidated:
                    connection.exec_driver_sql(f"PRAGMA busy_timeout={1000 * BUSY_SECONDS}")
        else:
            connection.exec_driver_sql(f"SET LOCAL lock_timeout = {milliseconds}")
            connection.execute(select(func.pg_advisory_xact_lock(_WRITE_LOCK)))

    def commit(self, connection: Connection) -> None:
        if self.file:
            self.file.check_in_place()
        connection.commit()
        if self.file:
            self.file.checkpoint()
            self.engine.connect().close()  # checks the file again, since the caller is about to say "saved"

    @contextmanager
    def connect(self) -> Iterator[Connection]:
        """A connection with no transaction begun, whose failures come out in the user's terms."""
        try:
            with self.engine.connect() as connection:
                yield connection
        except FileMovedError:
            if self.file:
                self.file.release()
            raise
        except (DBAPIError, sqlite3.Error, UnicodeEncodeError, OverflowError) as error:
            if explained := self._explain(error):
                raise explained from None
            raise
        finally:
            if self.file:
                self.file.checkpoint_soon()

    def close(self) -> None:
        if self.file:
            self.file.close()
        else:
            self.engine.dispose()

    def _explain(self, error: Exception) -> IntentryError | None:
        """None for a bug."""
        original: Any = getattr(error, "orig", error)
        code = getattr(original, "sqlstate", None) or getattr(original, "sqlite_errorcode", 0) & 0xFF
        if code == _NO_SUCH_CHARACTER:
            return InputError(
                "The database is not UTF-8, and cannot hold a character of this text. "
                f"{NEEDS_UTF8}, and use `intentry copy` to move the project there."
            )
        if isinstance(error, DataError | UnicodeEncodeError | OverflowError):
            return InputError(
                "A value cannot be stored: it holds a NUL or half of a character, or is too large. Remove it."
            )
        if isinstance(error, IntegrityError | ProgrammingError) and code != _DENIED:
            return None
        if code == sqlite3.SQLITE_NOTADB:
            return not_a_project(self.location)
        remedy = _REMEDIES.get(
            code, "Everything saved before is safe. Check the database and the address, then try again."
        )
        return self._cannot_use(" ".join(str(original).split()), remedy)

    def _cannot_use(self, cause: str, remedy: str) -> StorageError:
        return StorageError(f"Cannot use {self.location}: {cause}. {remedy}")


_REMEDIES: dict[int | str, str] = {
    sqlite3.SQLITE_CORRUPT: "The file is damaged or cut short. Restore it from a copy.",
    **dict.fromkeys([sqlite3.SQLITE_FULL, sqlite3.SQLITE_IOERR, _NO_SPACE], _DISK_FULL),
    **dict.fromkeys([sqlite3.SQLITE_READONLY, sqlite3.SQLITE_CANTOPEN, sqlite3.SQLITE_PERM], _READ_ONLY),
    **dict.fromkeys([sqlite3.SQLITE_BUSY, _LOCK_TIMEOUT], _LOCKED),
}


def not_a_project(location: Location) -> StorageError:
    return StorageError(
        f"{location} is not an Intentry project, and was left as it is. "
        "The project comes first on the command line, as in: intentry import calls.intentry calls.csv"
    )


def next_id(connection: Connection, table: Table) -> int:
    """Safe only inside `Database.write`. Clusterings and sheets may still hold an erased utterance's id."""
    spent = _erased(connection).get("utterance", 0) if table is utterances else 0
    return max(spent, int(connection.scalar(select(func.max(table.c.id))) or 0)) + 1


def erased_meanwhile() -> StorageError:
    return StorageError("Utterances were erased while this ran, so its result was not kept. Run it again.")


def _erased(connection: Connection) -> dict[str, int]:
    return connection.scalar(select(settings.c.value).filter_by(key=ERASED)) or {}


def _postgresql_engine(location: Location) -> Engine:
    import_extra("psycopg", extra="postgres", needed_for="A project on PostgreSQL")
    return create_engine(
        location.url,
        connect_args={"connect_timeout": 10, "client_encoding": "utf8"},
        hide_parameters=True,
        pool_pre_ping=True,
        pool_size=10,
        max_overflow=40,
    )
