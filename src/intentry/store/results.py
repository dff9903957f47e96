"""Derived results, such as a clustering or a training run. Each appears whole, and none is part of the history."""

import time
from collections.abc import Collection, Mapping
from dataclasses import dataclass
from typing import Any

from sqlalchemy import select

from intentry.core.partitions import partitions
from intentry.store.database import Database, next_id
from intentry.store.schema import results, sides
from intentry.store.utterances import ROWS_PER_WRITE


@dataclass(frozen=True)
class Result:
    id: int
    kind: str
    at: float
    payload: Any


class Results:
    def __init__(self, database: Database) -> None:
        self._database = database

    def publish(self, kind: str, payload: Any, *, keep: int | None = None, spare: Collection[int] = ()) -> int:
        """Store any JSON value and return its id. With `keep`, only so many of its kind remain, besides `spare`."""
        with self._database.write() as connection:
            result_id = next_id(connection, results)
            connection.execute(results.insert(), {"id": result_id, "kind": kind, "at": time.time(), "payload": payload})
            if keep:
                newest = select(results.c.id).filter_by(kind=kind).order_by(results.c.id.desc()).limit(keep)
                old = results.c.id.not_in(newest) & results.c.id.not_in(spare)
                connection.execute(results.delete().filter_by(kind=kind).where(old))
        return result_id

    def ids(self, kind: str) -> list[int]:
        """Newest first. This reads no payload, so it is a cheap test of whether a copy in memory is current."""
        with self._database.read() as connection:
            return list(connection.scalars(select(results.c.id).filter_by(kind=kind).order_by(results.c.id.desc())))

    def get(self, result_id: int) -> Result | None:
        with self._database.read() as connection:
            row = connection.execute(select(results).filter_by(id=result_id)).first()
        return Result(*row) if row else None

    def latest(self, kind: str) -> Result | None:
        ids = self.ids(kind)
        return self.get(ids[0]) if ids else None


class HeldOutTable:
    """Which utterances are held out for testing, and which are for training."""

    def __init__(self, database: Database) -> None:
        self._database = database

    def read(self) -> dict[int, bool]:
        with self._database.read() as connection:
            return {row.utterance_id: row.held_out for row in connection.execute(select(sides))}

    def write(self, held_out: Mapping[int, bool]) -> None:
        for some in partitions(held_out, ROWS_PER_WRITE):
            with self._database.write() as connection:
                connection.execute(sides.delete().where(sides.c.utterance_id.in_(some)))
                connection.execute(sides.insert(), [{"utterance_id": id_, "held_out": held_out[id_]} for id_ in some])
