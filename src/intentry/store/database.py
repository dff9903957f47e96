"""Connections and transactions, the same on SQLite and PostgreSQL."""

import sqlite3
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from sqlalchemy import Connection, Engine, Table, create_engine, event, func, select
from sqlalchemy.exc import DataError, DBAPIError, IntegrityError, ProgrammingError

from intentry.core.errors import InputError, IntentryError, StorageError
from intentry.core.extras import import_extra
from intentry.store.location import Location

_BUSY_SECONDS = 60
_WRITE_LOCK = 0x1A7E_A771  # any number, so long as every writer takes the same one


class Database:
    """Writers take turns, so event ids follow commit order. Readers see one snapshot and never wait."""

    def __init__(self, location: Location) -> None:
        self.location = location
        self.engine = _sqlite_engine(location) if location.path else _postgresql_engine(location)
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
            if self.location.path:
                connection.exec_driver_sql("BEGIN")
            else:
                connection.execution_options(isolation_level="REPEATABLE READ")
            yield connection

    @contextmanager
    def write(self) -> Iterator[Connection]:
        if self.writing_here:
            raise RuntimeError("A write began inside another, and would wait for it for ever.")
        with self._turn, self.connect() as connection:
            self._writer = threading.get_ident()
            try:
                self.begin_writing(connection)
                yield connection
                connection.commit()
            finally:
                self._writer = None

    def begin_writing(self, connection: Connection) -> None:
        if self.location.path:
            connection.exec_driver_sql("BEGIN IMMEDIATE")
        else:
            connection.execute(select(func.pg_advisory_xact_lock(_WRITE_LOCK)))

    @contextmanager
    def connect(self) -> Iterator[Connection]:
        """A connection with no transaction begun, whose failures come out in the user's terms."""
        try:
            with self.engine.connect() as connection:
                yield connection
        except (UnicodeEncodeError, DataError, OverflowError) as error:
            raise InputError(
                "A value cannot be stored: it holds a NUL or half of a character, or is too large. Remove it."
            ) from error
        except DBAPIError as error:
            denied = getattr(error.orig, "sqlstate", None) == "42501"
            if isinstance(error, IntegrityError | ProgrammingError) and not denied:
                raise
            raise self._explain(error) from None

    def close(self) -> None:
        self.engine.dispose()

    def _explain(self, error: DBAPIError) -> IntentryError:
        cause = " ".join(str(error.orig).split())
        match getattr(error.orig, "sqlite_errorcode", 0) & 0xFF:
            case sqlite3.SQLITE_NOTADB:
                return not_a_project(self.location)
            case sqlite3.SQLITE_CORRUPT:
                remedy = "The file is damaged or cut short. Restore it from a copy."
            case sqlite3.SQLITE_FULL | sqlite3.SQLITE_IOERR:
                remedy = "The disk may be full. Everything saved before is safe: free some space and try again."
            case sqlite3.SQLITE_READONLY | sqlite3.SQLITE_CANTOPEN | sqlite3.SQLITE_PERM:
                remedy = "Check that the file and its folder are writable, or copy it to a folder that is."
            case sqlite3.SQLITE_BUSY:
                remedy = "Another program has kept it locked for a minute. Close that program and try again."
            case _:
                remedy = "Everything saved before is safe. Check the database and the address, then try again."
        return StorageError(f"Cannot use {self.location}: {cause}. {remedy}")


def not_a_project(location: Location) -> StorageError:
    return StorageError(
        f"{location} is not an Intentry project, and was left as it is. "
        "The project comes first on the command line, as in: intentry import calls.intentry calls.csv"
    )


def next_id(connection: Connection, table: Table) -> int:
    """Safe only inside `Database.write`."""
    return int(connection.scalar(select(func.max(table.c.id))) or 0) + 1


def _sqlite_engine(location: Location) -> Engine:
    engine = create_engine(
        location.url,
        # The driver would otherwise begin transactions itself, too late and never for CREATE TABLE.
        connect_args={"timeout": _BUSY_SECONDS, "isolation_level": None, "check_same_thread": False},
        hide_parameters=True,
        max_overflow=-1,
    )

    @event.listens_for(engine, "connect")
    def be_careful(connection: sqlite3.Connection, _: Any) -> None:
        connection.execute("PRAGMA synchronous=FULL")
        connection.execute("PRAGMA foreign_keys=ON")

    return engine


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
