from dataclasses import dataclass
from typing import Self

from fastapi import APIRouter

from intentry.store.jobs import Job, JobState
from intentry.web.parameters import Id, Reader

router = APIRouter(prefix="/api", tags=["Jobs"])


@dataclass(frozen=True, kw_only=True)
class JobStatus:
    """A background job. Its result is read from the route of its own area."""

    id: int
    kind: str
    author: str
    state: JobState
    cancelled: bool
    step: str | None
    done: int | None
    total: int | None
    notes: list[str]
    error: str | None
    summary: str | None
    """What it changed, if it made an event."""
    event: int | None
    """What to pass to undo."""

    @classmethod
    def of(cls, job: Job) -> Self:
        result = job.result if isinstance(job.result, dict) else {}
        outcome = result.get("outcome") or {}
        shared = {name: value for name, value in vars(job).items() if name in cls.__annotations__}
        shared["notes"] = [*job.notes, *result.get("remarks", [])]
        return cls(**shared, summary=outcome.get("summary"), event=outcome.get("event"))


@router.get("/jobs")
def jobs(project: Reader) -> list[JobStatus]:
    """Recent jobs, newest first. A labeller sees none."""
    return [JobStatus.of(job) for job in project.jobs.recent()] if project.workspace.actor.editor else []


@router.post("/jobs/{job}/cancel")
def cancel_job(project: Reader, job: Id) -> JobStatus:
    return JobStatus.of(project.jobs.cancel(job))
