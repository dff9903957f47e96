from typing import Annotated

from fastapi import APIRouter, Body

from intentry.project.exploring.feedback import Order, Query, Round
from intentry.web.parameters import Reader, Sent
from intentry.web.routes.families import Listing

router = APIRouter(prefix="/api", tags=["Find more"])


@router.post("/feedback/round")
def feedback_round(
    project: Reader,
    query: Sent[Query],
    order: Sent[Order] = "relevant",
    threshold: Sent[float | None] = None,
    limit: Annotated[int, Body(ge=0, le=100)] = 10,
) -> Round:
    """Rank what is unmarked, and estimate how much that is wanted remains."""
    return project.feedback.round(query, order=order, threshold=threshold, limit=limit)


@router.post("/feedback/above")
def above_threshold(project: Reader, query: Sent[Query], threshold: Sent[float]) -> Listing:
    """What a bulk yes would label at or over the threshold, most relevant first."""
    return Listing.of(project.feedback.page_above(query, threshold))
