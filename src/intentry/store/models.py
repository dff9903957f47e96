"""The files of the runs' models. They cannot be made again once labels change, so the project holds them."""

from collections.abc import Mapping

from sqlalchemy import select

from intentry.store.database import Database
from intentry.store.releases import released_runs
from intentry.store.schema import model_files


class ModelTable:
    def __init__(self, database: Database) -> None:
        self._database = database

    def read(self, run: int) -> dict[str, bytes]:
        """Name -> content. Empty if the run's model is not kept."""
        with self._database.read() as connection:
            return {row.name: row.content for row in connection.execute(select(model_files).filter_by(run=run))}

    def runs_with(self, name: str) -> list[int]:
        """Those whose model has a file of this name, newest first."""
        with self._database.read() as connection:
            return sorted(connection.scalars(select(model_files.c.run).filter_by(name=name)), reverse=True)

    def write(self, run: int, files: Mapping[str, bytes], *, keep: int) -> None:
        """Only the models of the last `keep` runs remain, and of those that were released."""
        old = (model_files.c.run <= run - keep) & model_files.c.run.not_in(released_runs())
        with self._database.write() as connection:
            connection.execute(model_files.delete().where(old | (model_files.c.run == run)))
            connection.execute(model_files.insert(), [{"run": run, "name": it, "content": files[it]} for it in files])
