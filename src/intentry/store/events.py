"""Reading the events back."""

from collections.abc import Collection
from dataclasses import dataclass
from typing import TypeAlias

from sqlalchemy import ColumnElement, Connection, exists, func, select

from intentry.store.actions import Action, RowChange
from intentry.store.database import Database
from intentry.store.schema import changes, events, labels, marks, sources, utterances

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
            undone = _undone(connection, since=found[-1].id) if found else set()
        return [
            Event(
                id=row.id,
                at=row.at,
                author=row.author,
                tool=row.tool,
                kind=row.kind,
                summary=row.outcome["summary"],
                undoes=row.undoes,
                undone=row.id in undone,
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
    """Whether any utterance that shows has a yes for the intent."""
    labelled = select(labels.c.author).select_from(labels.join(utterances).join(sources))
    query = labelled.where(labels.c.intent_id == intent_id, labels.c.yes, ~sources.c.hidden)
    return action.connection.execute(query.limit(1)).first() is not None


def is_imported_again(action: Action, source_id: int) -> bool:
    """Whether later sources that show hold every text of this one."""
    later = select(utterances.c.text).join_from(utterances, sources).where(sources.c.id > source_id, ~sources.c.hidden)
    unique = select(utterances.c.text).filter_by(source_id=source_id).except_(later)
    return action.connection.execute(unique.limit(1)).first() is None


def _undone(connection: Connection, since: int) -> set[int]:
    """An event is undone while an undo of it stands, and an undo can be undone in its turn."""
    undos = select(events.c.id, events.c.undoes).where(events.c.undoes >= since).order_by(events.c.id.desc())
    undone: set[int] = set()
    for undo, target in connection.execute(undos):
        if undo not in undone:
            undone.add(target)
    return undone
