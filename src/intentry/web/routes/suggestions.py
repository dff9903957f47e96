from collections.abc import Sequence
from typing import Annotated

from fastapi import APIRouter, Body, Query

from intentry.model.suggestions import Suggestion
from intentry.project.learning.proposer_reports import ProposerReport
from intentry.store.actions import Outcome
from intentry.web.parameters import Id, Limit, Reader, Sent, Writer
from intentry.web.routes.jobs import JobStatus

router = APIRouter(prefix="/api/suggestions", tags=["Suggestions"])


@router.get("")
def open_suggestions(
    project: Reader,
    proposer: str | None = None,
    intent: Id | None = None,
    least: Annotated[float, Query(ge=0, le=1)] = 0,
    agreed: bool | None = None,
    limit: Limit = 100,
) -> Sequence[Suggestion]:
    """Likeliest first, and by default of every proposer. `agreed` keeps to one verdict of the audit."""
    return project.suggestions.filtered(intent, proposer=proposer, least=least, agreed=agreed, limit=limit)


@router.get("/proposers")
def proposers(project: Reader) -> Sequence[ProposerReport]:
    """Each one's counts, and its accuracy by people's answers to the traffic sample."""
    return project.suggestions.reports()


@router.post("/refresh")
def refresh_suggestions(project: Reader, proposer: Sent[str | None] = None) -> JobStatus:
    """Have "detector" or "descriptions" suggest again, or audit an outside proposer, in the background."""
    return JobStatus.of(project.jobs.start("suggestions.refresh", proposer=proposer))


@router.post("")
def decide_one(
    project: Writer,
    utterance: Sent[Id],
    accept: Sent[bool],
    intent: Sent[Id | None] = None,
    proposer: Sent[str | None] = None,
) -> Outcome:
    """Accept or refuse one that has been read. Without an `intent`, it is the suggestion "no intent"."""
    decide = project.suggestions.accept if accept else project.suggestions.refuse
    return decide([(utterance, intent)], proposer=proposer)


@router.post("/accept-above")
def accept_scored_above(
    project: Writer,
    proposer: Sent[str],
    least: Annotated[float, Body(embed=True, ge=0, le=1)],
    intent: Sent[Id | None] = None,
) -> Outcome:
    """Accept, unread, all that have at least this score."""
    return project.suggestions.accept_above(least, intent, proposer=proposer)


@router.post("/accept-agreed")
def accept_agreed(project: Writer, proposer: Sent[str | None] = None, intent: Sent[Id | None] = None) -> Outcome:
    """Audit an outside proposer, or all, and accept unread what the audit agrees with."""
    return project.suggestions.accept_agreed(intent, proposer=proposer)
