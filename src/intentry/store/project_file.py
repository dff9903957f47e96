"""A project's SQLite file, as people treat it: they copy it alone, move it, restore it, and keep it in an archive."""

import shutil
import sqlite3
import tempfile
import threading
import time
from contextlib import closing, suppress
from pathlib import Path
from typing import Any

from sqlalchemy import QueuePool, create_engine, event
from sqlalchemy.exc import DisconnectionError
from sqlalchemy.pool import ConnectionPoolEntry

from intentry.core.errors import StorageError
from intentry.core.files import can_write, cannot_write
from intentry.store.schema import accounts, events

_RETRY_SECONDS = 0.2
_CLOSING_SECONDS = 2
_MOST_COPIES = 10
_NOT_OURS = (sqlite3.SQLITE_ERROR, sqlite3.SQLITE_CORRUPT, sqlite3.SQLITE_NOTADB)


class FileMovedError(StorageError):
    """It names no path, so it can be shown to someone whose session there is now no way to check."""

    def __init__(self) -> None:
        super().__init__(
            "The project's file has been moved, replaced or deleted since it was opened, so nothing can be saved. "
            "Put it back, or stop Intentry and open the file again."
        )


class ProjectFile:
    """SQLite commits to a `-wal` file, which it finds by name, and does not look whether the main file is still there.
    So each commit is passed on to the main file at once, and each use first checks that file.

    A project that cannot be written is read from a private copy, since SQLite writes beside a file even to read it.
    """

    def __init__(self, path: Path, *, create: bool, busy_seconds: float) -> None:
        self._path, self._busy_seconds = path.resolve(), busy_seconds
        self._made = create and _make(path, self._path)
        self.writable = can_write(self._path) and can_write(self._path.parent)
        self._private = None if self.writable else _private_copy(self._path)
        if self._private:
            self._path = Path(self._private.name, self._path.name)
        self._inode = self._path.stat().st_ino
        self._latest_event: tuple[int, float] | None = None
        # This connection makes the checkpoints, and its lock tells other processes that the file is in use.
        self._keeper: sqlite3.Connection | None = None
        self._retry: threading.Timer | None = None
        self._lock = threading.RLock()
        self.engine = create_engine(
            "sqlite://", creator=self._connect, poolclass=QueuePool, max_overflow=-1, hide_parameters=True
        )
        event.listen(self.engine, "checkout", self._check_out)

    def is_stuck(self) -> bool:
        """Whether there are changes that cannot be moved into the main file, for lack of space."""
        with self._lock:
            return bool(self._retry) and not self._try_checkpoint(0)

    def check_in_place(self) -> tuple[int, int]:
        """Returns a stamp that changes with the file's content."""
        try:
            status = self._path.stat()
        except (FileNotFoundError, NotADirectoryError):
            raise FileMovedError from None
        if status.st_ino != self._inode:
            raise FileMovedError
        return status.st_mtime_ns, status.st_size

    def checkpoint(self) -> None:
        """Move the `-wal` file's changes into the main file: now, or as soon as readers and free space allow."""
        with self._lock:
            self._cancel_retry()
            self._try_checkpoint(0)
            self.checkpoint_soon()

    def checkpoint_soon(self) -> None:
        """For a reader, who may have stood in the way of a writer that has since gone."""
        if self._retry or not _size(_beside(self._path, "-wal")):
            return
        with self._lock:
            if self._keeper and not self._retry:
                self._retry = threading.Timer(_RETRY_SECONDS, self.checkpoint)
                self._retry.daemon = True
                self._retry.start()

    def release(self) -> None:
        """Close the connections. Those to a file that has gone would mislead whoever opens the one in its place."""
        with self._lock:
            if self._retry:
                self._cancel_retry()
                self._try_checkpoint(_CLOSING_SECONDS)
            self.engine.pool.dispose()
            if self._keeper:
                self._keeper.close()
                self._keeper = None

    def close(self) -> None:
        self.release()
        if self._private:
            self._private.cleanup()

    def remove_if_new(self, *, even_with_work: bool) -> bool:
        """Delete a file that was made here, unless someone else has it open. Returns whether it did."""
        if not self._made:
            return False
        self.release()
        with suppress(sqlite3.Error, FileMovedError, OSError), closing(self._connect(alone=True)) as connection:
            if even_with_work or not _holds_work(connection):
                for suffix in ("-wal", "-shm", ""):
                    _beside(self._path, suffix).unlink(missing_ok=True)
                return True
        return False

    def _connect(self, *, alone: bool = False) -> sqlite3.Connection:
        self.check_in_place()
        # With an isolation level, the driver would begin transactions itself, too late and never for CREATE TABLE.
        connection = sqlite3.connect(
            f"{self._path.as_uri()}?mode=rw",
            uri=True,
            timeout=0 if alone else self._busy_seconds,
            isolation_level=None,
            check_same_thread=False,
        )
        try:
            if alone:
                connection.execute("PRAGMA locking_mode=EXCLUSIVE")
            connection.execute("PRAGMA synchronous=FULL")  # this reads the file, and so takes its lock
            connection.execute("PRAGMA foreign_keys=ON")
        except sqlite3.Error as error:
            connection.close()
            self._refuse_if_replaced(error)
            raise
        return connection

    def _check_out(self, connection: sqlite3.Connection, entry: ConnectionPoolEntry, _: Any) -> None:
        stamp = self.check_in_place()
        if "stamp" not in entry.info:
            self._recognise(connection)
            entry.info["stamp"] = stamp
        elif entry.info["stamp"] != stamp:
            # If a file was copied over ours, the pages that this connection remembers would hide it, and damage it.
            raise DisconnectionError
        if not self._keeper:
            with self._lock:
                self._keeper = self._keeper or self._connect()

    def _recognise(self, connection: sqlite3.Connection) -> None:
        """History only grows, so a file that lacks the latest event seen here is another, such as a backup."""
        seen = self._latest_event
        try:
            if seen and not connection.execute(f"SELECT 1 FROM {events} WHERE id = ? AND at = ?", seen).fetchall():
                raise FileMovedError
            self._latest_event = connection.execute(f"SELECT id, at FROM {events} ORDER BY id DESC LIMIT 1").fetchone()
        except sqlite3.Error as error:
            self._refuse_if_replaced(error)  # otherwise it has no tables yet, or the caller's query will say why

    def _refuse_if_replaced(self, error: sqlite3.Error) -> None:
        if self._latest_event and _code(error) in _NOT_OURS:
            raise FileMovedError from None

    def _try_checkpoint(self, seconds: float) -> bool:
        """False if the disk refused. A reader in the way is no failure."""
        try:
            if self._keeper:
                self._keeper.execute(f"PRAGMA busy_timeout={round(1000 * seconds)}")
                self._keeper.execute("PRAGMA user_version").fetchall()  # it learns of a new -wal file only by reading
                # Emptied, because changes left in it would be applied to any file that took this one's name.
                self._keeper.execute("PRAGMA wal_checkpoint(TRUNCATE)").fetchall()
        except sqlite3.Error as error:
            return _code(error) not in (sqlite3.SQLITE_FULL, sqlite3.SQLITE_IOERR)
        return True

    def _cancel_retry(self) -> None:
        if self._retry:
            self._retry.cancel()
            self._retry = None


def _beside(path: Path, suffix: str) -> Path:
    return path.with_name(path.name + suffix)


def _size(path: Path) -> int:
    try:
        return path.stat().st_size
    except OSError:
        return 0


def _code(error: sqlite3.Error) -> int:
    return error.sqlite_errorcode & 0xFF


def _make(name: Path, path: Path) -> bool:
    """Whether it was this call that made the file."""
    try:
        path.touch(0o644, exist_ok=False)
    except FileExistsError:
        return False
    except OSError as error:
        raise cannot_write(name, error) from error
    return True


def _holds_work(connection: sqlite3.Connection) -> bool:
    tables = {name for (name,) in connection.execute("SELECT name FROM sqlite_master")} & {events.name, accounts.name}
    return any(connection.execute(f"SELECT 1 FROM {table} LIMIT 1").fetchall() for table in tables)


def _private_copy(path: Path) -> tempfile.TemporaryDirectory[str]:
    """A folder with the file, and with any changes that a crash or its owner's open workbench has left beside it."""
    files = [path, _beside(path, "-wal")]

    def stamps() -> dict[Path, tuple[int, int]]:
        return {file: (file.stat().st_mtime_ns, file.stat().st_size) for file in files if file.exists()}

    try:
        for _ in range(_MOST_COPIES):
            folder = tempfile.TemporaryDirectory(prefix="intentry-read-only-")
            with suppress(FileNotFoundError):
                for file in (before := stamps()):
                    shutil.copyfile(file, Path(folder.name, file.name))
                if before and stamps() == before:
                    return folder
            folder.cleanup()
            time.sleep(_RETRY_SECONDS)
    except OSError as error:
        raise StorageError(
            f"Cannot copy the read-only project {path} in order to read it: {error.strerror}. "
            "Check that you may read it, and that the folder for temporary files has room for it."
        ) from error
    raise StorageError(f"{path} is read-only for you, and someone else keeps changing it. Try again when they pause.")
