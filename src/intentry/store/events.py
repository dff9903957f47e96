"""Reading the events back."""

from collections.abc import Collection, Iterable, Iterator
from dataclasses import dataclass
from itertools import groupby
from typing import TypeAlias

from sqlalchemy import ColumnElement, Connection, exists, func, select

from intentry.core.partitions import partitions
from intentry.store.actions import IDS_PER_QUERY, Action, RowChange
from intentry.store.database import Database
from intentry.store.schema import changes, events, labels, marks, sources, suggestion_batches, suggestions, utterances
from intentry.store.suggestions import ProposerKind

Withdrawn: TypeAlias = set[tuple[int, int | str]]

_LARGEST_ID = 2**31 - 1


@dataclass(frozen=True, kw_only=True)
class Event:
    id: int
    at: float
    """Seconds since 1970, UTC."""
    author: str
    tool: str
    kind: str
    summary: str
    undoes: int | None
    undone: bool
    changed: int = 0
    """As in its `Outcome`."""


class UndoChains:
    """A change, its undo, the undo of that, and so on. The change itself and each redo *apply* it."""

    def __init__(self, undos: Iterable[tuple[int, int]]) -> None:
        """`undos` are each undo's id and its target's, oldest first."""
        self._origins: dict[int, int] = {}
        self._applications: dict[int, list[int]] = {}
        self._undos: set[int] = set()
        self._latest: dict[int, int] = {}
        for event, target in undos:
            origin = self._origins[event] = self.origin(target)
            applications = self._applications.setdefault(origin, [origin])
            self._latest[origin] = event
            if self.is_undo(target):
                applications.append(event)
            else:
                self._undos.add(event)

    def origin(self, event: int) -> int:
        return self._origins.get(event, event)

    def latest(self, event: int) -> int:
        """The newest event of its chain."""
        return self._latest.get(self.origin(event), event)

    def is_undo(self, event: int) -> bool:
        """As opposed to a change or a redo."""
        return event in self._undos

    def stands(self, event: int) -> bool:
        """Whether it applies a change that is in force."""
        return not self.is_undo(event) and not self.is_undo(self.latest(event))

    def withdrawn(self, undoing: int) -> list[int]:
        """The events that applied the changes that are undone, and the one that is about to be."""
        chains = (
            events for origin, events in self._applications.items() if origin == undoing or not self.stands(origin)
        )
        return [event for events in chains for event in events]


class EventLog:
    def __init__(self, database: Database) -> None:
        self._database = database

    def revision(self) -> int:
        with self._database.read() as connection:
            return revision(connection)

    def get(self, event_id: int) -> Event | None:
        found = self._events(events.c.id == event_id, limit=1) if 0 < event_id <= _LARGEST_ID else []
        return found[0] if found else None

    def page(self, *, limit: int, before: int | None = None, author: str | None = None) -> list[Event]:
        """Newest first."""
        conditions = [events.c.author == author] if author else []
        if before is not None:
            conditions.append(events.c.id < max(0, min(before, _LARGEST_ID)))
        return self._events(*conditions, limit=limit)

    def changes(self, event_id: int) -> dict[str, list[RowChange]]:
        with self._database.read() as connection:
            found = connection.execute(select(changes.c.table_name, changes.c.rows).filter_by(event_id=event_id))
            return {row.table_name: row.rows for row in found}

    def changes_in(
        self, tables: Collection[str], *, since: int = 0, among: Collection[int] | None = None
    ) -> Iterator[tuple[int, dict[str, list[RowChange]]]]:
        """Each event's changes to these tables, for the events after `since` or else those `among` the ids."""
        query = select(changes).where(changes.c.table_name.in_(tables)).order_by(changes.c.event_id)
        conditions: list[ColumnElement[bool]] = [changes.c.event_id > since]
        if among is not None:
            conditions = [changes.c.event_id.in_(some) for some in partitions(among, IDS_PER_QUERY)]
        with self._database.read() as connection:
            for condition in conditions:
                for event, found in groupby(connection.execute(query.where(condition)), lambda row: row.event_id):
                    yield event, {row.table_name: row.rows for row in found}

    def undo_chains(self) -> UndoChains:
        undos = select(events.c.id, events.c.undoes).where(events.c.undoes.is_not(None)).order_by(events.c.id)
        with self._database.read() as connection:
            return UndoChains(connection.execute(undos))

    def withdrawn(self) -> Withdrawn:
        """The yeses and marks that people have taken back, as (utterance, intent or mark)."""
        query = select(events.c.kind, changes.c.rows).join_from(events, changes)
        query = query.where(changes.c.table_name.in_([labels.name, marks.name]), events.c.kind != "import")
        with self._database.read() as connection:
            return {
                (before["utterance_id"], before.get("intent_id") or before["mark"])
                for kind, rows in connection.execute(query)
                for before, after in rows
                if before and before.get("yes", True) and not (kind == "undo" and before["origin"] == "imported")
                if not after or (after.get("yes"), after.get("mark")) != (before.get("yes"), before.get("mark"))
            }

    def deleted_intents(self) -> list[str]:
        query = select(changes.c.rows).join_from(events, changes)
        query = query.where(events.c.kind == "delete intent", changes.c.table_name == "intents")
        with self._database.read() as connection:
            return [before["name"] for rows in connection.scalars(query) for before, _ in rows]

    def _events(self, *conditions: ColumnElement[bool], limit: int) -> list[Event]:
        changed_something = exists().where(changes.c.event_id == events.c.id)
        with self._database.read() as connection:
            found = connection.execute(
                select(events).where(changed_something, *conditions).order_by(events.c.id.desc()).limit(limit)
            ).all()
        chains = self.undo_chains()
        return [
            Event(
                id=row.id,
                at=row.at,
                author=row.author,
                tool=row.tool,
                kind=row.kind,
                summary=row.outcome["summary"],
                undoes=row.undoes,
                undone=chains.is_undo(row.id) != chains.is_undo(chains.latest(row.id)),
                changed=row.outcome["changed"],
            )
            for row in found
        ]


def revision(connection: Connection) -> int:
    return int(connection.scalar(select(func.max(events.c.id))) or 0)


def tables_changed(connection: Connection, since: int) -> set[str]:
    return set(connection.scalars(select(changes.c.table_name).where(changes.c.event_id > since)))


def utterances_changed(connection: Connection, since: int, tables: Collection[str]) -> set[int]:
    found = connection.scalars(
        select(changes.c.rows).where(changes.c.event_id > since, changes.c.table_name.in_(tables))
    )
    return {(before or after)["utterance_id"] for rows in found for before, after in rows}


def is_in_use(action: Action, intent_id: int) -> bool:
    """Whether any utterance that shows has a yes for the intent, or a suggestion of it that could not be made again."""
    labelled = select(labels.c.author).select_from(labels.join(utterances).join(sources))
    query = labelled.where(labels.c.intent_id == intent_id, labels.c.yes, ~sources.c.hidden)
    suggested = select(suggestion_batches.c.proposer).select_from(
        suggestion_batches.join(suggestions).join(utterances).join(sources)
    )
    suggested = suggested.where(suggestions.c.intent_id == intent_id, ~suggestion_batches.c.hidden, ~sources.c.hidden)
    suggested = suggested.where(suggestion_batches.c.kind.in_([ProposerKind.OUTSIDE, ProposerKind.OWN_ANSWERS]))
    return any(action.connection.execute(each.limit(1)).first() for each in (query, suggested))


def is_imported_again(action: Action, source_id: int) -> bool:
    """Whether later sources that show hold every row of this one."""
    rows = select(utterances.c.text, utterances.c.said_at, utterances.c.conversation)
    later = rows.join_from(utterances, sources).where(sources.c.id > source_id, ~sources.c.hidden)
    unique = rows.filter_by(source_id=source_id).except_(later)
    return action.connection.execute(unique.limit(1)).first() is None
