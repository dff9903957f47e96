"""Taking utterances out of every table, the history included.

A table that has an `utterance_id` loses those rows without being named here. Any other place for an utterance's words
needs a line in `Scrubber.scrubbed`, and a test walks the schema so that none is missed.
"""

import math
import re
import time
from collections.abc import Callable, Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

from sqlalchemy import ColumnElement, Connection, Table, case, func, select

from intentry.core.errors import ConflictError
from intentry.core.hashes import short_hash
from intentry.core.partitions import partitions
from intentry.core.records import SERVER_LOG
from intentry.store import jobs as job_table
from intentry.store import schema
from intentry.store import staging as staged
from intentry.store.actions import IDS_PER_QUERY, Action, Row, RowChange, rows_where_in
from intentry.store.database import ERASED, Database, next_id
from intentry.store.schema import analyses, changes, events, jobs, results, settings, sources, staging, utterances

ERASE = "erase"
"""The kind of its event."""
GONE = "[erased]"
"""What stands in place of a quote or a file's name."""

_LOG_KEYS = "erased requests"
_UNFINISHED = "erasure unfinished"
_PROSE = {"intents": ("description", "includes", "excludes"), "notes": ("text",), "settings": ("value",)}
_ABOUT_CLUSTERS = ("merge clusters", "split cluster", "tidy")


class ErasedUtterance(NamedTuple):
    id: int
    source_id: int
    conversation: str | None
    external_id: str | None
    text: str


class StoredUtterances:
    """The utterances as one transaction sees them, hidden ones too."""

    def __init__(self, connection: Connection) -> None:
        self._connection = connection
        found = connection.execute(select(sources).where(sources.c.name != GONE).order_by(sources.c.id))
        self.sources: dict[int, Row] = {row.id: row._asdict() for row in found}

    def matching(
        self, conversation: str | None, source_ids: Collection[int], before: float | None
    ) -> list[ErasedUtterance]:
        conditions: list[ColumnElement[bool]] = [utterances.c.source_id.in_(source_ids)] if source_ids else []
        conditions += [] if conversation is None else [utterances.c.conversation == conversation]
        conditions += [] if before is None else [utterances.c.said_at < before]
        query = select(*utterances.c[ErasedUtterance._fields]).where(*conditions).order_by(utterances.c.id)
        return list(map(ErasedUtterance._make, self._connection.execute(query)))

    def sizes(self, *, undated: bool = False) -> dict[int, int]:
        """How many utterances each source has."""
        query = select(utterances.c.source_id, func.count()).group_by(utterances.c.source_id)
        found = self._connection.execute(query.where(utterances.c.said_at.is_(None)) if undated else query)
        return dict(found.all())

    def wordings(self) -> Iterator[tuple[int, str]]:
        """Each utterance's text, and what any rules have cleaned it to."""
        yield from self._connection.execute(select(utterances.c.id, utterances.c.text))
        cleaned = select(analyses.c.utterance_id, analyses.c.cleaned).where(analyses.c.cleaned.is_not(None))
        yield from self._connection.execute(cleaned)

    def count_with(self, tables: Collection[Table], ids: Collection[int]) -> int:
        """How many of these utterances have a row in one of the tables."""
        found = (row for table in tables for row in rows_where_in(self._connection, table, "utterance_id", ids))
        return len({row["utterance_id"] for row in found if not row.get("hidden")})

    def rows(self, table: Table) -> list[Row]:
        return [row._asdict() for row in self._connection.execute(select(table))]

    def refuse_if_busy(self) -> None:
        """Work that has read the utterances would write their words back."""
        now = time.time()
        running = (jobs.c.state == job_table.JobState.RUNNING) & (jobs.c.heartbeat > now - job_table.DEAD_AFTER_SECONDS)
        if author := self._connection.scalar(select(jobs.c.author).where(running)):
            raise ConflictError(f"A job that {author} started is still running. Let it end or cancel it, then erase.")
        if self._connection.scalar(select(staging).where(staging.c.heartbeat > now - staged.DEAD_AFTER_SECONDS)):
            raise ConflictError("An import is under way. Erase when it has ended, or ten minutes after it was killed.")


@dataclass(frozen=True, kw_only=True)
class Scrubber:
    """One erasure's edits. A row is scrubbed alike in its table and in the history, so that undo still knows it."""

    erased: Sequence[ErasedUtterance]
    ids: frozenset[int]
    emptied: Mapping[int, str]
    """The names of the sources that lose every row."""
    heirs: Mapping[int, int]
    """For an erased utterance, one of its family that stays."""
    unquote: Callable[[str], str]
    """Takes the erased utterances out of a text that may quote them."""
    unname: Callable[[str], str]
    """Takes their unusual words out of a text that names clusters."""

    def scrubbed(self, table: str, row: Row) -> Row | None:
        """None if the row goes."""
        if row.get("utterance_id") in self.ids or (table == sources.name and row["id"] in self.emptied):
            return None
        if table == schema.must_pass.name and row["text"] and self.unquote(row["text"]) != row["text"]:
            return None
        if table == schema.cluster_answers.name:
            sides = {side: self._inherited(row[side]) for side in ("utterance_ids", "other_ids")}
            return row | sides if all(bool(sides[side]) == bool(row[side]) for side in sides) else None
        if table == schema.suggestion_batches.name and row["proposer"] in self.emptied.values():
            return row | {"proposer": GONE}
        prose = [column for column in _PROSE.get(table, ()) if isinstance(row[column], str)]
        return row | {column: self.unquote(row[column]) for column in prose} if prose else row

    def apply(self, action: Action, *, void: Collection[str]) -> None:
        """`void` are the kinds of result that are emptied whole."""
        connection = action.connection
        self._remember(action)
        self._scrub_history(connection)
        self._scrub_results(connection, void)
        self._delete(connection)
        self._scrub_tables(connection)
        error = case((jobs.c.error.is_not(None), GONE))
        connection.execute(jobs.update().values(step=None, notes=[], result=None, error=error))
        for source_id in {it.source_id for it in self.erased}:
            # All that is derived from a source is keyed by this time, so the least change makes it out of date.
            imported_at = action.current(sources.name, [(source_id,)])[source_id,]["imported_at"]
            action.update(sources.name, (source_id,), imported_at=math.nextafter(imported_at, math.inf))

    def _inherited(self, ids: list[int]) -> list[int]:
        return [heir for id_ in ids if (heir := self.heirs.get(id_, id_)) not in self.ids]

    def _remember(self, action: Action) -> None:
        """Which ids are spent, that the files have yet to be rewritten, and which requests a log may not bring back."""
        connection = action.connection
        last = {"utterance": next_id(connection, utterances) - 1, "event": next_id(connection, events)}
        action.set(ERASED, last)
        connection.execute(settings.delete().filter_by(key=_UNFINISHED))
        connection.execute(settings.insert().values(key=_UNFINISHED, value=True))
        logs = set(connection.scalars(select(sources.c.id).filter_by(format=SERVER_LOG)))
        if keys := [short_hash(it.external_id) for it in self.erased if it.source_id in logs and it.external_id]:
            row = {"id": next_id(connection, results), "kind": _LOG_KEYS, "at": time.time(), "payload": keys}
            connection.execute(results.insert(), row)

    def _delete(self, connection: Connection) -> None:
        for some in partitions(sorted(self.ids), IDS_PER_QUERY):
            for table in schema.metadata.tables.values():
                if "utterance_id" in table.c:
                    connection.execute(table.delete().where(table.c.utterance_id.in_(some)))
            connection.execute(utterances.delete().where(utterances.c.id.in_(some)))
        # A conversation's first turn to stay carries the other party's answer to the last that went.
        cut = {(it.source_id, it.conversation) for it in self.erased if it.conversation}
        where = utterances.c.source_id, utterances.c.conversation
        for *place, first in connection.execute(select(*where, func.min(utterances.c.id)).group_by(*where)).all():
            if tuple(place) in cut:
                connection.execute(utterances.update().filter_by(id=first).values(prompt=None))

    def _scrub_tables(self, connection: Connection) -> None:
        # A row with an id stays as a hidden stub, so that its id is not given out again.
        stubs: dict[str, Row] = {
            sources.name: {"name": GONE, "hidden": True},
            schema.cluster_answers.name: {"utterance_ids": [], "other_ids": [], "hidden": True},
        }
        for name in (*stubs, *_PROSE, schema.must_pass.name, schema.suggestion_batches.name):
            table = schema.metadata.tables[name]
            for row in connection.execute(select(table)).mappings().all():
                key = {column.name: row[column.name] for column in table.primary_key}
                if (after := self.scrubbed(name, dict(row)) or stubs.get(name)) is None:
                    connection.execute(table.delete().filter_by(**key))
                elif after != dict(row):
                    connection.execute(table.update().filter_by(**key).values(after))

    def _scrub_history(self, connection: Connection) -> None:
        """An event keeps its line in the history, even if none of its rows is left."""
        lost_sources = set()
        keys = select(changes.c.event_id, changes.c.table_name).order_by(changes.c.table_name != sources.name)
        for event, table in connection.execute(keys).all():
            key = {"event_id": event, "table_name": table}
            rows = connection.scalars(select(changes.c.rows).filter_by(**key)).one()
            kept = [change for pair in rows if (change := self._scrubbed_change(table, pair))]
            if table == sources.name and not kept:
                lost_sources.add(event)
            if table == settings.name and event in lost_sources:  # undoing it would reset later imports' language
                kept = []
            if list(map(list, kept)) != rows:
                connection.execute(changes.update().filter_by(**key).values(rows=kept))
        about_clusters: set[int | None] = set()
        for event in connection.execute(select(events).order_by(events.c.id)).all():
            summary = self._without_names(event.outcome["summary"])
            if event.kind in _ABOUT_CLUSTERS or event.undoes in about_clusters:
                about_clusters.add(event.id)
                summary = self.unname(summary)
            if summary != event.outcome["summary"]:
                outcome = event.outcome | {"summary": summary}
                connection.execute(events.update().filter_by(id=event.id).values(outcome=outcome))

    def _scrubbed_change(self, table: str, change: RowChange) -> RowChange | None:
        before, after = (row and self.scrubbed(table, row) for row in change)
        return (before, after) if (before is None, after is None) == (change[0] is None, change[1] is None) else None

    def _scrub_results(self, connection: Connection, void: Collection[str]) -> None:
        for id_, kind in connection.execute(select(results.c.id, results.c.kind)).all():
            payload = connection.scalar(select(results.c.payload).filter_by(id=id_))
            scrubbed = {} if kind in void else self._without_rows(payload)
            if isinstance(scrubbed, dict) and scrubbed.get("scope") and self._is_named_in(scrubbed["scope"]):
                scrubbed["scope"] = GONE
            if scrubbed != payload:
                connection.execute(results.update().filter_by(id=id_).values(payload=scrubbed))

    def _without_rows(self, value: Any) -> Any:
        """Wherever a result lists utterances, each has its text beside its id."""
        if isinstance(value, dict):
            return {key: self._without_rows(each) for key, each in value.items()}
        if isinstance(value, list):
            gone = (isinstance(it, dict) and "text" in it and it.get("id") in self.ids for it in value)
            return [self._without_rows(it) for it, is_gone in zip(value, gone, strict=True) if not is_gone]
        return value

    def _is_named_in(self, scope: str) -> bool:
        """A discovery that was limited to a source or to a column's value says so."""
        names = {*self.emptied.values(), *(it.conversation for it in self.erased if it.conversation)}
        return any(name in scope for name in names)

    def _without_names(self, summary: str) -> str:
        for name in (name for name in self.emptied.values() if name in summary):
            summary = re.sub(rf"(?:(?<= from )|(?<= of )){re.escape(name)}(?=[.,]?(?: |$))", GONE, summary)
        return summary


def erased_log_keys(database: Database) -> set[int]:
    """The hashes of the keys of a server's requests that were erased, which its log may still hold."""
    with database.read() as connection:
        found = connection.scalars(select(results.c.payload).filter_by(kind=_LOG_KEYS))
        return {key for keys in found for key in keys}


def is_unfinished(connection: Connection) -> bool:
    """Whether an erasure was stopped after it left the tables, and before it left the disk."""
    return connection.scalar(select(settings.c.key).filter_by(key=_UNFINISHED)) is not None


def mark_finished(database: Database) -> None:
    with database.write() as connection:
        connection.execute(settings.delete().filter_by(key=_UNFINISHED))
