from fastapi import APIRouter

from intentry.store.actions import Outcome
from intentry.store.events import Event
from intentry.web.parameters import Id, Limit, Reader, Sent, Writer

router = APIRouter(prefix="/api", tags=["History"])


@router.get("/history")
def history(project: Reader, limit: Limit = 50, before: Id | None = None, author: str | None = None) -> list[Event]:
    """Newest first. Labellers see only their own changes, so that a second opinion stays independent."""
    whose = author if project.workspace.actor.editor else project.workspace.actor.author
    return project.history.events(limit=limit, before=before, author=whose)


@router.post("/history/undo")
def undo(project: Writer, event: Sent[Id]) -> Outcome:
    """Take back a change, leaving what later ones have altered or said again. Undoing an undo makes it again."""
    return project.history.undo(event)
