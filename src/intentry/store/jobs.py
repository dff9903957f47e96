"""The row that stands for each background job."""

import time
from dataclasses import dataclass, replace
from enum import StrEnum
from typing import Any

from sqlalchemy import select

from intentry.core.errors import ConflictError
from intentry.store.database import Database, next_id
from intentry.store.schema import jobs

DEAD_AFTER_SECONDS = 120  # a compiled loop can keep a live job from beating for a good while
_KEPT = 20


class JobState(StrEnum):
    RUNNING = "running"
    DONE = "done"
    FAILED = "failed"
    CANCELLED = "cancelled"


@dataclass(frozen=True, kw_only=True)
class Job:
    id: int
    kind: str
    author: str
    state: JobState
    started_at: float
    heartbeat: float
    cancelled: bool
    """Whether someone has asked it to stop."""
    step: str | None
    done: int | None
    total: int | None
    notes: list[str]
    result: Any
    error: str | None


class JobTable:
    def __init__(self, database: Database) -> None:
        self._database = database

    def add(self, kind: str, author: str) -> int:
        now = time.time()
        with self._database.write() as connection:
            running = select(jobs.c.author).filter_by(kind=kind, state=JobState.RUNNING)
            if starter := connection.scalar(running.where(jobs.c.heartbeat > now - DEAD_AFTER_SECONDS)):
                raise ConflictError(f"{starter} has already started this. Wait for it to end, or cancel it.")
            job_id = next_id(connection, jobs)
            row = {"id": job_id, "kind": kind, "author": author, "state": JobState.RUNNING, "cancelled": False}
            connection.execute(jobs.insert(), row | {"started_at": now, "heartbeat": now, "notes": []})
            connection.execute(jobs.delete().where(jobs.c.id <= job_id - _KEPT, jobs.c.state != JobState.RUNNING))
        return job_id

    def update(self, job_id: int, **values: Any) -> None:
        """A job that has ended stays as it ended."""
        with self._database.write() as connection:
            connection.execute(jobs.update().filter_by(id=job_id, state=JobState.RUNNING).values(values))

    def recent(self) -> dict[int, Job]:
        """Newest first."""
        with self._database.read() as connection:
            found = connection.execute(select(jobs).order_by(jobs.c.id.desc()))
            stored = [Job(**row._asdict()) for row in found]
        return {job.id: replace(job, state=JobState(job.state)) for job in stored}
