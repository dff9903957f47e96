from collections.abc import Sequence
from typing import Annotated

from fastapi import APIRouter, Body

from intentry.core.records import Mark
from intentry.project.labelling.queue import Item
from intentry.project.labelling.sample import SampleStatus
from intentry.store.actions import Outcome
from intentry.web.parameters import Id, Reader, Sent, Writer

router = APIRouter(prefix="/api", tags=["Queue"])

Count = Annotated[int, Body(embed=True, ge=1, le=50)]


@router.post("/queue/next")
def next_in_queue(project: Reader, count: Count = 10, exclude: Sent[Sequence[Id]] = ()) -> list[Item]:
    """Families to answer, which for a while nobody else is given. `exclude` holds those in hand or skipped."""
    return project.queue.next(count, exclude=exclude)


@router.get("/queue/share-twice")
def share_twice(project: Reader) -> float:
    """The share of items that two people label."""
    return project.queue.share_twice()


@router.post("/queue/share-twice")
def set_share_twice(project: Writer, share: Sent[float]) -> Outcome:
    return project.queue.set_share_twice(share)


@router.get("/sample")
def sample(project: Reader) -> SampleStatus:
    return project.sample.status()


@router.post("/sample/draw")
def draw_sample(project: Writer, size: Sent[int] = 200) -> Outcome:
    """Add this many utterances, drawn at random, to the traffic sample."""
    return project.sample.draw(size)


@router.post("/sample/next")
def next_in_sample(project: Reader, count: Count = 10, exclude: Sent[Sequence[Id]] = ()) -> list[Item]:
    return project.sample.next(count, exclude=exclude)


@router.post("/sample/answer")
def answer_sample(
    project: Writer, utterance: Sent[Id], intents: Sent[Sequence[Id | str]] = (), mark: Sent[Mark | None] = None
) -> Outcome:
    """Finish one utterance of the sample: these intents and no others, or this mark."""
    return project.sample.answer(utterance, intents, mark)
