from typing import Annotated

from fastapi import APIRouter, Query

from intentry.project.exploring.drafting import Drafted
from intentry.project.exploring.tidy import Questions
from intentry.project.language_model.proposals import ProposedChange
from intentry.store.actions import Outcome
from intentry.web.parameters import Id, Reader, Sent, Writer

router = APIRouter(prefix="/api", tags=["Tidy and Draft"])


@router.get("/tidy")
def questions(project: Reader, skip: Annotated[list[str] | None, Query()] = None) -> Questions | None:
    """The most useful question whose key is not in `skip`. Null before the first discovery."""
    return project.tidy.questions(skip=set(skip or ())) if project.clusters.exist() else None


@router.post("/tidy/pair")
def answer_pair(project: Writer, one: Sent[Id], other: Sent[Id], same: Sent[bool]) -> Outcome:
    """Say whether two clusters are one intent."""
    return project.tidy.answer(one, other, same=same)


@router.post("/tidy/intent")
def answer_intent(project: Writer, cluster: Sent[Id], intent: Sent[Id], same: Sent[bool]) -> Outcome:
    """Say whether a cluster is this intent. A yes labels its clear members."""
    return project.tidy.answer_intent(cluster, intent, same=same)


@router.post("/draft")
def draft(project: Writer) -> Drafted:
    """Make intents of the clusters, as one event. A dry run lists them."""
    return project.draft()


@router.get("/draft")
def drafted(project: Reader) -> dict[int, int]:
    """For each intent that has any, how many of its labels are only drafted."""
    return project.intents.drafted()


@router.get("/proposals")
def proposals(project: Reader) -> list[ProposedChange]:
    """The names and Tidy answers that a language model has proposed. Only `intentry llm` asks it for more."""
    return project.language_model.proposals()


@router.post("/proposals/accept")
def accept_proposal(project: Writer, key: Sent[str]) -> Outcome:
    return project.language_model.accept(key)
