from collections.abc import Sequence

from fastapi import APIRouter

from intentry.core.records import Mark
from intentry.project.selection import Selection
from intentry.store.actions import Outcome
from intentry.web.parameters import Id, Sent, Writer

router = APIRouter(prefix="/api", tags=["Labels"])


@router.post("/labels/add")
def add_label(project: Writer, selection: Sent[Selection], intent: Sent[Id]) -> Outcome:
    """Say yes to an intent, keeping the others."""
    return project.labels.add(selection, intent)


@router.post("/labels/judge")
def judge(
    project: Writer, intent: Sent[Id], yes: Sent[Selection | None] = None, no: Sent[Selection | None] = None
) -> Outcome:
    """Say yes to some utterances and no to others, as one event."""
    return project.labels.judge(intent, yes=yes, no=no)


@router.post("/labels/remove")
def remove_label(project: Writer, selection: Sent[Selection], intent: Sent[Id]) -> Outcome:
    """Make the selection unlabelled for an intent again."""
    return project.labels.remove(selection, intent)


@router.post("/labels/move")
def move_label(project: Writer, selection: Sent[Selection], origin: Sent[Id], target: Sent[Id]) -> Outcome:
    """Turn each yes for one intent into a no for it and a yes for another."""
    return project.labels.move(selection, origin, target)


@router.post("/labels/mark")
def set_mark(project: Writer, selection: Sent[Selection], mark: Sent[Mark | None] = None) -> Outcome:
    """Put out of scope or ignore; null takes either back."""
    return project.labels.mark(selection, mark)


@router.post("/labels/settle")
def settle(
    project: Writer, selection: Sent[Selection], intents: Sent[Sequence[Id]] = (), mark: Sent[Mark | None] = None
) -> Outcome:
    """Rule on a disagreement or a conflicting family: it has these intents and no others, or this mark."""
    return project.labels.settle(selection, intents, mark)


@router.post("/labels/answer")
def answer(
    project: Writer,
    family: Sent[Id],
    intents: Sent[Sequence[Id | str]] = (),
    mark: Sent[Mark | None] = None,
    only: Sent[Sequence[Id]] = (),
) -> Outcome:
    """Finish a family that one has read, with intents (by id or name) or a mark. Others' answers stay."""
    return project.labels.answer(Selection(families=[family], only=only, read=True), intents, mark)
