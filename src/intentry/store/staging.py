"""Writing a source in short transactions, hidden until a last one publishes it."""

import time
from collections.abc import Callable, Iterable, Mapping, Sequence

from sqlalchemy import Connection, Table, bindparam, select

from intentry.core.errors import StorageError
from intentry.core.records import Dataset, Record
from intentry.store.actions import Action, Row, insert_hidden
from intentry.store.database import Database, next_id
from intentry.store.schema import analyses, intents, labels, marks, sources, staging, utterances
from intentry.store.utterances import ROWS_PER_WRITE, Analysis, insert_analyses

DEAD_AFTER_SECONDS = 600


class Staging:
    """What one import has written so far."""

    def __init__(self, database: Database) -> None:
        self._database = database
        self.source_ids: list[int] = []

    def begin(self, dataset: Dataset, extends: Sequence[int], new_intents: Sequence[Row]) -> tuple[int, list[int]]:
        """Add a hidden source and the hidden intents that it brings, and return their ids."""
        source = {"name": dataset.name, "format": dataset.format, "kind": dataset.kind, "extends": list(extends)}
        with self._database.write() as connection:
            source_id = insert_hidden(connection, sources, source | {"imported_at": time.time()})
            intent_ids = [insert_hidden(connection, intents, row) for row in new_intents]
            connection.execute(
                staging.insert(), {"source_id": source_id, "heartbeat": time.time(), "intent_ids": intent_ids}
            )
        self.source_ids.append(source_id)
        return source_id, intent_ids

    def add(
        self,
        records: Sequence[Record],
        fingerprint: int,
        made: Sequence[Analysis],
        label_rows: Callable[[int, Record], tuple[Iterable[Row], Iterable[Row]]],
    ) -> range:
        """Add utterances to the latest source. `label_rows` gives one's labels and marks, once it has an id."""
        with self._database.write() as connection:
            self._beat(connection)
            first = next_id(connection, utterances)
            ids = range(first, first + len(records))
            numbered = list(zip(ids, records, strict=True))
            connection.execute(utterances.insert(), [self._row(id_, record) for id_, record in numbered])
            insert_analyses(connection, fingerprint, dict(zip(ids, made, strict=True)))
            said = [label_rows(id_, record) for id_, record in numbered]
            _insert(connection, labels, [row for rows, _ in said for row in rows])
            _insert(connection, marks, [row for _, rows in said for row in rows])
        return ids

    def redirect(self, action: Action, staged_intent: int, existing_intent: int) -> None:
        """Give the staged labels to an intent of the same name that someone made in the meantime."""
        action.connection.execute(labels.update().filter_by(intent_id=staged_intent).values(intent_id=existing_intent))

    def add_times(self, action: Action, said_at: Mapping[int, float]) -> None:
        """Give times to utterances that came without. They are no one's decision, so undo leaves them."""
        if said_at:
            timing = utterances.update().where(utterances.c.id == bindparam("utterance"))
            action.connection.execute(timing, [{"utterance": id_, "said_at": at} for id_, at in said_at.items()])

    def publish(self, action: Action) -> None:
        """Show the sources that got any utterance, and forget the others."""
        connection = action.connection
        self._beat(connection)
        connection.execute(staging.delete().where(staging.c.source_id.in_(self.source_ids)))
        for source_id in self.source_ids:
            if connection.scalar(select(utterances.c.id).filter_by(source_id=source_id).limit(1)):
                action.update("sources", (source_id,), hidden=False)
            else:
                connection.execute(sources.delete().filter_by(id=source_id))

    def discard(self) -> None:
        """Remove whatever was not published."""
        _clear(self._database, self.source_ids)

    def _beat(self, connection: Connection) -> None:
        alive = staging.c.source_id.in_(self.source_ids) & (staging.c.heartbeat > 0)
        if connection.execute(staging.update().where(alive).values(heartbeat=time.time())).rowcount < len(
            self.source_ids
        ):
            self.source_ids.clear()  # their ids may be another import's by now
            raise StorageError("This import stood still for so long that it was cleared. Run it again.")

    def _row(self, utterance_id: int, record: Record) -> Row:
        kept = {name: getattr(record, name) for name in (*_AS_IMPORTED, "closing")}
        kept["entities"] = [[it.type, it.start, it.end, it.value, it.role, it.group] for it in record.entities] or None
        return kept | {"id": utterance_id, "source_id": self.source_ids[-1], "columns": dict(record.columns) or None}


_AS_IMPORTED = ("row", "text", "conversation", "turn", "speaker", "prompt", "external_id", "said_at", "language")


def clear_dead_imports(database: Database) -> None:
    dead = staging.c.heartbeat < time.time() - DEAD_AFTER_SECONDS
    with database.read() as connection:
        source_ids = connection.scalars(select(staging.c.source_id).where(dead)).all()
    _clear(database, source_ids)


def _clear(database: Database, source_ids: Sequence[int]) -> None:
    if not source_ids:
        return
    chosen = staging.c.source_id.in_(source_ids)
    with database.write() as connection:  # from here on, a writer that was only asleep cannot publish
        connection.execute(staging.update().where(chosen).values(heartbeat=0))
    while True:
        with database.write() as connection:
            unpublished = utterances.c.source_id.in_(select(staging.c.source_id).where(chosen))
            ids = connection.scalars(select(utterances.c.id).where(unpublished).limit(ROWS_PER_WRITE)).all()
            for table in (analyses, labels, marks):
                connection.execute(table.delete().where(table.c.utterance_id.in_(ids)))
            connection.execute(utterances.delete().where(utterances.c.id.in_(ids)))
            if ids:
                continue
            for source_id, _, intent_ids in connection.execute(select(staging).where(chosen)).all():
                connection.execute(intents.delete().where(intents.c.id.in_(intent_ids)))
                connection.execute(staging.delete().filter_by(source_id=source_id))
                connection.execute(sources.delete().filter_by(id=source_id))
            return


def _insert(connection: Connection, table: Table, rows: list[Row]) -> None:
    if rows:
        connection.execute(table.insert(), rows)
