"""One change to people's work: its rows, and the event that records them, in one transaction."""

import json
import time
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import asdict, dataclass
from typing import Any, TypeAlias

from sqlalchemy import Connection, Table, bindparam, select

from intentry.core.errors import ConflictError
from intentry.core.partitions import partitions
from intentry.store.database import Database, next_id
from intentry.store.schema import changes, events, metadata

Row: TypeAlias = dict[str, Any]
Key: TypeAlias = tuple[Any, ...]
RowChange: TypeAlias = tuple[Row | None, Row | None]

IDS_PER_QUERY = 5000


@dataclass(frozen=True, kw_only=True)
class Actor:
    """Who is writing, and what they knew when they decided to."""

    author: str
    tool: str = "library"
    editor: bool = True
    key: str | None = None
    """An idempotency key: a second write with the same one changes nothing."""
    seen: int | None = None
    """The revision on their screen. Overwriting what another tool has changed since is refused."""
    dry_run: bool = False
    """Only say what the write would do."""


@dataclass(frozen=True, kw_only=True)
class Outcome:
    """What a write did."""

    event: int | None
    """What to pass to `undo`; None if nothing changed."""
    summary: str
    changed: int = 0
    skipped: int = 0
    intent: int | None = None
    """The intent that was made or changed, if there is one."""


class RepeatedWriteError(ConflictError):
    """This idempotency key has been used. `outcome` is what happened then."""

    def __init__(self, outcome: Outcome) -> None:
        super().__init__(f"This was already saved: {outcome.summary}")
        self.outcome = outcome


class Action:
    """Writes rows by table name, and remembers each one's values before and after."""

    def __init__(self, connection: Connection, actor: Actor, kind: str) -> None:
        self.connection, self.actor, self.kind = connection, actor, kind
        self._changes: dict[str, dict[Key, RowChange]] = defaultdict(dict)
        self._confirmed: dict[str, dict[Key, Row]] = defaultdict(dict)
        self.outcome: Outcome | None = None

    def put(self, table_name: str, rows: Iterable[Row]) -> None:
        """Insert whole rows, or replace those with the same keys."""
        self.write(table_name, {key_of(table_name, row): row for row in rows})

    def update(self, table_name: str, key: Key, **values: Any) -> None:
        self.write(table_name, {key: self.current(table_name, [key])[key] | values})

    def set(self, setting: str, value: Any) -> None:
        """Change a setting to any JSON value."""
        # As it will read back, so that a tuple does not pass for a change from the same list.
        self.put("settings", [{"key": setting, "value": json.loads(json.dumps(value))}])

    def write(self, table_name: str, rows: dict[Key, Row | None]) -> None:
        """Give each key its row, or remove it for None."""
        table, recorded = metadata.tables[table_name], self._changes[table_name]
        current = self.current(table_name, list(rows))
        inserted, updated, deleted = [], [], []
        for key, after in rows.items():
            if (before := current.get(key)) == after:
                continue
            recorded[key] = (recorded[key][0] if key in recorded else before, after)
            if before is None:
                inserted.append(after or {})
            elif after is None:
                deleted.append(_key_parameters(key))
            else:
                updated.append(after | _key_parameters(key))
        same_key = [column == bindparam(f"key_{n}") for n, column in enumerate(table.primary_key)]
        for statement, parameters in (
            (table.insert(), inserted),
            (table.update().where(*same_key), updated),
            (table.delete().where(*same_key), deleted),
        ):
            if parameters:
                self.connection.execute(statement, parameters)

    def confirm(self, table_name: str, rows: Iterable[Row]) -> None:
        """Record rows that it would have written, had they not been there. Undoing an earlier change leaves them."""
        self._confirmed[table_name] |= {key_of(table_name, row): row for row in rows}

    def current(self, table_name: str, keys: Sequence[Key]) -> dict[Key, Row]:
        """The rows with these keys, and maybe others that share their first part."""
        table = metadata.tables[table_name]
        found = rows_where_in(self.connection, table, next(iter(table.primary_key)).name, {key[0] for key in keys})
        return {key_of(table_name, row): row for row in found}

    def rows(self, table_name: str, **equal: Any) -> list[Row]:
        """Rows as this transaction sees them."""
        found = self.connection.execute(select(metadata.tables[table_name]).filter_by(**equal))
        return [dict(row) for row in found.mappings()]

    def create_hidden(self, table_name: str, row: Row) -> int:
        """Add a hidden row and return its id. Showing it is then the recorded change, so undo hides it again."""
        return insert_hidden(self.connection, metadata.tables[table_name], row)

    def done(
        self, summary: str, *, changed: int = 0, skipped: int = 0, intent: int | None = None, undoes: int | None = None
    ) -> Outcome:
        """Record the event. It is saved when the `with` block ends."""
        self._refuse_if_stale()
        event = next_id(self.connection, events)
        touched = {} if self.actor.dry_run or (not undoes and self._repeats(event - 1)) else self._touched()
        self.outcome = Outcome(
            event=event if touched else None, summary=summary, changed=changed, skipped=skipped, intent=intent
        )
        # A write that changed nothing still uses up its key, or a late retry of it might change something.
        if touched or self.actor.key or undoes:
            who = {"author": self.actor.author, "tool": self.actor.tool, "key": self.actor.key}
            what = {"id": event, "at": time.time(), "kind": self.kind, "outcome": asdict(self.outcome)}
            self.connection.execute(events.insert(), who | what | {"undoes": undoes})
        for name, rows in touched.items():
            self.connection.execute(changes.insert(), {"event_id": event, "table_name": name, "rows": rows})
        return self.outcome

    def _touched(self) -> dict[str, list[RowChange]]:
        """A row that is only confirmed is the same before and after."""
        touched = {
            name: {key: (row, row) for key, row in self._confirmed[name].items()} | self._changes[name]
            for name in {*self._changes, *self._confirmed}
        }
        return {name: list(rows.values()) for name, rows in touched.items() if rows}

    def _repeats(self, event: int) -> bool:
        """Whether it changes nothing, and confirms just what that event wrote."""
        if any(self._changes.values()):
            return False
        found = self.connection.execute(select(changes.c.table_name, changes.c.rows).filter_by(event_id=event))
        written = {(name, key_of(name, after)) for name, rows in found for _, after in rows if after}
        confirmed = {(name, key) for name, rows in self._confirmed.items() for key in rows}
        return confirmed == {(name, key) for name, key in written if self._confirmed[name]}

    def _refuse_if_stale(self) -> None:
        overwritten = {
            name: keys
            for name, rows in self._changes.items()
            if (keys := {key for key, (before, _) in rows.items() if before is not None})
        }
        if self.actor.seen is None or not overwritten:
            return
        later = self.connection.execute(
            select(events.c.author, events.c.outcome, changes.c.table_name, changes.c.rows)
            .join_from(events, changes)
            .where(events.c.id > self.actor.seen, events.c.tool != self.actor.tool)
            .where(changes.c.table_name.in_(overwritten))
        )
        for author, outcome, name, rows in later.all():
            if any(before != after and key_of(name, before or after) in overwritten[name] for before, after in rows):
                raise ConflictError(
                    f"Not saved, because {author} has since changed the same thing elsewhere: {outcome['summary']} "
                    "Look at it again, and repeat your change if it still applies."
                )


@contextmanager
def begin_action(database: Database, actor: Actor, kind: str) -> Iterator[Action]:
    with database.write() as connection:
        if actor.key and (earlier := connection.scalar(select(events.c.outcome).where(events.c.key == actor.key))):
            raise RepeatedWriteError(Outcome(**earlier))
        action = Action(connection, actor, kind)
        yield action
        if action.outcome is None:
            raise RuntimeError(f"The action {kind!r} ended without done(), so it has no event.")
        if actor.dry_run:
            connection.rollback()


def key_of(table_name: str, row: Row) -> Key:
    return tuple([row[name] for name in _KEY_COLUMNS[table_name]])


def insert_hidden(connection: Connection, table: Table, row: Row) -> int:
    row_id = next_id(connection, table)
    connection.execute(table.insert(), row | {"id": row_id, "hidden": True})
    return row_id


def rows_where_in(connection: Connection, table: Table, column: str, values: Iterable[Any]) -> Iterator[Row]:
    names = table.c.keys()
    for some in partitions(values, IDS_PER_QUERY):
        for row in connection.execute(select(table).where(table.c[column].in_(some))).all():
            yield dict(zip(names, row, strict=True))


def _key_parameters(key: Key) -> Row:
    return {f"key_{n}": part for n, part in enumerate(key)}


_KEY_COLUMNS = {name: [column.name for column in table.primary_key] for name, table in metadata.tables.items()}
