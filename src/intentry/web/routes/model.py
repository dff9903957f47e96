from collections.abc import Sequence
from typing import Literal

from fastapi import APIRouter

from intentry.core.errors import NotAllowedError
from intentry.model.methods import METHODS
from intentry.model.prediction import Explanation
from intentry.model.suggestions import Mistake
from intentry.project.learning.gate import Gate
from intentry.project.learning.must_pass import RequiredAnswer
from intentry.project.learning.releases import Release
from intentry.project.learning.runs import LogPage, Run, RunSummary
from intentry.project.project import Project
from intentry.store.actions import Outcome
from intentry.web.parameters import Id, Kept, Limit, Offset, Reader, Sent, Words, Writer
from intentry.web.routes.jobs import JobStatus

router = APIRouter(prefix="/api", tags=["Model"])


@router.get("/methods")
def methods() -> dict[str, str]:
    """Each training method, and what it does."""
    return {name: entry.summary for name, entry in METHODS.items()}


@router.post("/train")
def start_training(
    project: Reader,
    method: Sent[str] = "default",
    level: Sent[Literal["intent", "domain"]] = "intent",
    strictness: Sent[str | None] = None,
) -> JobStatus:
    """Train and test a detector, in the background."""
    return JobStatus.of(project.jobs.start("train", method=method, level=level, strictness=strictness))


@router.get("/runs")
def runs(project: Reader) -> Sequence[RunSummary]:
    """Newest first."""
    return project.runs.list()


@router.get("/runs/{run}")
def run(project: Reader, run: Id) -> Run:
    return project.runs.get(run)


@router.get("/runs/{run}/log")
def run_log(
    project: Reader,
    run: Id,
    traffic: bool = False,
    intent: str | None = None,
    only: Literal["errors", "unverified"] | None = None,
    offset: Offset = 0,
    limit: Limit = 50,
) -> LogPage:
    """The test log, worst first. `intent` is a name, as the run knew it."""
    return project.runs.log(run, traffic=traffic, intent=intent, only=only, offset=offset, limit=limit)


@router.get("/runs/{run}/gate")
def gate(project: Reader, run: Id, folder: Words, strictness: str | None = None) -> Gate:
    """What releasing it would change, and what stands against that."""
    return project.releases.check(_offered(project, folder), run=run, strictness=strictness)


@router.get("/releases")
def releases(project: Reader) -> Sequence[Release]:
    """Newest first."""
    return project.releases.list()


@router.get("/releases/folders")
def release_folders(project: Reader) -> Sequence[str]:
    """Where the workbench may release. Only someone at the server's command line can name another place."""
    return project.releases.folders()


@router.post("/releases")
def release(
    project: Reader, run: Sent[Id], folder: Sent[str], strictness: Sent[str | None] = None, force: Sent[bool] = False
) -> Release:
    """Put a run in a served folder. If the gate objects, the answer is 409, unless it is forced."""
    return project.release(_offered(project, folder), run=run, strictness=strictness, force=force)


@router.get("/must-pass")
def must_pass(project: Reader) -> Sequence[RequiredAnswer]:
    return project.must_pass.list()


@router.post("/must-pass")
def pin_must_pass(project: Writer, utterance: Sent[Id]) -> Outcome:
    """Require an utterance's present label of every release."""
    return project.must_pass.pin(utterance)


@router.post("/must-pass/import")
def import_must_pass(project: Writer, uploads: Kept, upload: Sent[str]) -> Outcome:
    return project.must_pass.import_file(uploads.path(upload))


@router.post("/must-pass/remove")
def remove_must_pass(project: Writer, keys: Sent[list[str]]) -> Outcome:
    return project.must_pass.remove(keys)


def _offered(project: Project, folder: str) -> str:
    if folder not in project.releases.folders():
        raise NotAllowedError("The workbench releases only in the folders that it offers. Choose one of those.")
    return folder


@router.post("/predict")
def predict(project: Reader, text: Sent[str], run: Sent[Id | None] = None) -> Explanation:
    """A run's answer (by default the latest's), with the words that drove it."""
    return project.runs.explain(text, run)


@router.get("/mistakes")
def mistakes(project: Reader, limit: Limit = 100) -> list[Mistake]:
    """Labels that the last training doubted and nobody has changed since."""
    return project.runs.mistakes(limit)
