"""The record of releases, and the answers that released runs keep for the gate."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager

from sqlalchemy import CompoundSelect, select, union

from intentry.store.actions import Row
from intentry.store.database import Database, next_id
from intentry.store.schema import must_pass, releases, run_answers


def released_runs() -> CompoundSelect[tuple[int]]:
    """With those that a release replaced, so that there is always a way back."""
    return union(select(releases.c.run), select(releases.c.against).where(releases.c.against.is_not(None)))


class ReleaseTable:
    def __init__(self, database: Database) -> None:
        self._database = database

    def rows(self) -> list[Row]:
        """Newest first."""
        with self._database.read() as connection:
            return [row._asdict() for row in connection.execute(select(releases).order_by(releases.c.id.desc()))]

    def runs(self) -> set[int]:
        with self._database.read() as connection:
            return set(connection.scalars(released_runs()))

    def answers(self, run: int) -> list[Row]:
        with self._database.read() as connection:
            return [row._asdict() for row in connection.execute(select(run_answers).filter_by(run=run))]

    def must_pass(self) -> list[Row]:
        with self._database.read() as connection:
            return [row._asdict() for row in connection.execute(select(must_pass).order_by(must_pass.c.key))]

    @contextmanager
    def adding(self, row: Row, answers: Sequence[Row], *, replacing: int | None) -> Iterator[int]:
        """Record a release around the block that puts it in its folder, which gets its number. Releases take turns.

        The record is saved first, so that a process killed inside the block leaves no release that nobody knows of.
        `replacing` is the release now in the folder, which may have been left so.
        """
        with self._database.write() as connection:
            number = next_id(connection, releases)
            connection.execute(releases.update().filter_by(id=replacing).values(placed=True))
            connection.execute(releases.insert(), row | {"id": number, "placed": False})
            connection.execute(run_answers.delete().filter_by(run=row["run"]))
            if answers:
                connection.execute(run_answers.insert(), list(answers))
        with self._database.write() as connection:
            yield number
            connection.execute(releases.update().filter_by(id=number).values(placed=True))
