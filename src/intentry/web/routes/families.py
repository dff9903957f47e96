from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Annotated, Self

from fastapi import APIRouter, Body

from intentry.core.records import Mark
from intentry.core.shares import ShareBasis
from intentry.project.columns import ColumnValues, FilterChoices, column_values, filter_choices
from intentry.project.exploring.conversation_reading import Conversation, ConversationPage
from intentry.project.selection import Selection
from intentry.project.utterances import Family, Page, Preview, Utterance
from intentry.web.parameters import Id, Limit, Offset, Reader, Scope, Sent, Words

router = APIRouter(prefix="/api", tags=["Utterances"])

SomeIds = Annotated[list[Id], Body(embed=True, max_length=2000)]


@dataclass(frozen=True)
class Listing:
    """Families by id, in order. Read them from /api/families, or send them back as a selection."""

    ids: list[int]
    utterances: int
    """How many match."""
    parts: dict[int, list[int]]
    """For a family that matches only in part, the members that do. Send them as `only`."""

    @classmethod
    def of(cls, page: Page) -> Self:
        return cls(page.ids, page.utterances, page.parts)


@router.get("/listing")
def listing(
    project: Reader,
    scope: Scope,
    words: Words = "",
    by_meaning: bool = False,
    intent: Id | None = None,
    mark: Mark | None = None,
    source: Id | None = None,
    unlabelled: bool = False,
    conflicts: bool = False,
    left_out: bool = False,
) -> Listing:
    """What passes every filter: the best matches first if there are `words`, and otherwise the largest families."""
    where = replace(
        scope, intent=intent, mark=mark, source=source, unlabelled=unlabelled, conflicts=conflicts, left_out=left_out
    )
    if words.strip():
        return Listing.of(project.search(words, where=where, by_meaning=by_meaning, limit=0))
    return Listing.of(project.utterances.browse(where, limit=0))


@router.get("/filters")
def filters(project: Reader) -> FilterChoices:
    """The columns and the dates that a filter can use."""
    return filter_choices(project.workspace)


@router.get("/filters/values")
def filter_values(project: Reader, name: Words, containing: Words = "") -> ColumnValues:
    """A column's commonest values."""
    return column_values(project.workspace, name, containing)


@router.post("/families")
def families(project: Reader, ids: SomeIds, only: Sent[Sequence[Id]] = ()) -> list[Family]:
    """The families of these utterances, in the same order. One with members in `only` stands for just those."""
    return project.utterances.families(ids, only=only)


@router.post("/utterances")
def utterances(project: Reader, ids: SomeIds) -> list[Utterance]:
    """These utterances, each alone."""
    return project.utterances.get(ids)


@router.post("/families/preview")
def preview_selection(project: Reader, selection: Sent[Selection]) -> Preview:
    """How much a selection holds, and its most doubtful members."""
    return project.utterances.preview(selection, doubtful=8)


@router.get("/families/{family}/members")
def members(project: Reader, family: Id, offset: Offset = 0, limit: Limit = 200) -> list[Utterance]:
    return project.utterances.members(family, offset=offset, limit=limit)


@router.get("/conversations")
def conversations(project: Reader, offset: Offset = 0, limit: Limit = 100) -> ConversationPage:
    """Each one's first request and its reasons."""
    return project.conversations.browse(offset=offset, limit=limit)


@router.get("/utterances/{utterance}/conversation")
def conversation(project: Reader, utterance: Id) -> Conversation:
    """Both sides of the one that it was said in."""
    return project.conversations.get(utterance)


@router.get("/share-basis")
def share_basis(project: Reader) -> ShareBasis:
    """What the intents' shares are of."""
    return project.conversations.share_basis()
