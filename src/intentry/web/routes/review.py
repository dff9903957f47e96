from fastapi import APIRouter

from intentry.project.labelling.agreement import AgreementReport, Disagreements
from intentry.project.labelling.notes import Note, NoteKind
from intentry.store.actions import Outcome
from intentry.web.parameters import Id, Limit, Offset, Reader, Sent, Writer

router = APIRouter(prefix="/api", tags=["Review"])


@router.get("/notes")
def notes(project: Reader) -> list[Note]:
    """The items that were passed on and are still open."""
    return project.notes.open()


@router.post("/notes")
def add_note(project: Writer, utterance: Sent[Id], kind: Sent[NoteKind], text: Sent[str] = "") -> Outcome:
    """Pass an item on to an editor."""
    return project.notes.add(utterance, kind, text)


@router.post("/notes/resolve")
def resolve_note(project: Writer, utterance: Sent[Id]) -> Outcome:
    return project.notes.resolve(utterance)


@router.get("/agreement")
def agreement(project: Reader) -> AgreementReport:
    """Krippendorff's alpha for each intent, worst first."""
    return project.agreement.report()


@router.get("/disagreements")
def disagreements(project: Reader, offset: Offset = 0, limit: Limit = 50) -> Disagreements:
    """Oldest first. Settle one through /api/labels/settle."""
    return project.agreement.disagreements(offset=offset, limit=limit)
