"""An open project database, with one attribute for each group of tables."""

from collections.abc import Collection
from contextlib import AbstractContextManager
from os import PathLike

from sqlalchemy import select

from intentry.core.errors import ConflictError, NotFoundError
from intentry.core.progress import note, step
from intentry.store import schema, versions
from intentry.store.actions import Action, Actor, begin_action
from intentry.store.database import Database, not_a_project
from intentry.store.events import EventLog
from intentry.store.jobs import JobTable
from intentry.store.location import Location
from intentry.store.people import AccountTable, Leases
from intentry.store.results import HeldOutTable, Results
from intentry.store.staging import Staging, clear_dead_imports
from intentry.store.utterances import UtteranceTable
from intentry.store.work import Update, read_update, update_showing

PROJECT_ID = "project_id"


class Store:
    def __init__(self, location: str | PathLike[str], *, create: bool = False) -> None:
        self.location = Location.parse(location)
        _check_place(self.location, create)
        self.database = database = Database(self.location, create=create)
        self.utterances = UtteranceTable(database)
        self.events = EventLog(database)
        self.results = Results(database)
        self.sides = HeldOutTable(database)
        self.jobs = JobTable(database)
        self.accounts = AccountTable(database)
        self.leases = Leases(database)
        try:
            self._prepare(create)
        except BaseException:
            self.abandon()
            raise

    def action(self, actor: Actor, kind: str) -> AbstractContextManager[Action]:
        return begin_action(self.database, actor, kind)

    def update_since(self, revision: int | None) -> Update | None:
        return read_update(self.database, revision)

    def update_showing(self, source_ids: Collection[int]) -> Update:
        return update_showing(self.database, source_ids)

    def staging(self) -> Staging:
        clear_dead_imports(self.database)
        return Staging(self.database)

    def copy_to(self, target: "Store") -> None:
        """Copy one snapshot into an empty project, in one transaction. Half-written imports come hidden."""
        tables = [table for table in schema.metadata.sorted_tables if table not in schema.TRANSIENT]
        with self.database.read() as original, target.database.write() as copy, step("Copying", len(tables)) as advance:
            if any(copy.execute(select(table).limit(1)).first() for table in tables if table is not schema.settings):
                raise ConflictError(
                    f"{target.location} already holds a project. Copy to a new file or an empty database."
                )
            copy.execute(schema.settings.delete())
            for table in tables:
                rows = original.execute(
                    select(table).order_by(*table.primary_key), execution_options={"yield_per": 5000}
                )
                for some in rows.mappings().partitions():
                    copy.execute(table.insert(), [dict(row) for row in some])
                advance(1)

    def close(self) -> None:
        if (file := self.database.file) and file.is_stuck():
            note(
                f"The disk is too full for the latest changes to go into {self.location}. They are safe in its -wal "
                "file: keep the two together until you have freed some space and opened the project again."
            )
        self.database.close()

    def abandon(self, *, even_with_work: bool = False) -> None:
        """Close after a failure. A file that was made for the failed work is not left behind, unless it holds work
        or someone else has it open."""
        if not (self.database.file and self.database.file.remove_if_new(even_with_work=even_with_work)):
            self.close()

    def _prepare(self, create: bool) -> None:
        with self.database.read() as connection:
            version = versions.stored_version(self.database, connection)
        if version is None and not create:
            raise _missing(self.location)
        if version != schema.SCHEMA_VERSION:
            versions.upgrade(self.database)


def _check_place(location: Location, create: bool) -> None:
    if not (path := location.path) or path.is_file():
        return
    if path.exists():
        raise not_a_project(location)
    if not create:
        raise _missing(location)
    if not path.parent.is_dir():
        raise NotFoundError(f"There is no folder {path.parent}. Make it, or put the project elsewhere.")


def _missing(location: Location) -> NotFoundError:
    return NotFoundError(f"There is no project at {location}. Start one with: intentry import {location} FILE")
