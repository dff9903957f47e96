from fastapi import APIRouter

from intentry.project.filters import Filter
from intentry.project.labelling.intents import CountedIntent, Pin
from intentry.project.selection import Selection
from intentry.store.actions import Outcome
from intentry.web.parameters import Id, Reader, Sent, Writer

router = APIRouter(prefix="/api", tags=["Intents"])


@router.get("/intents")
def intents(project: Reader) -> list[CountedIntent]:
    """Every intent, by name."""
    return project.intents.all()


@router.post("/intents")
def create_intent(
    project: Writer,
    name: Sent[str],
    selection: Sent[Selection | None] = None,
    description: Sent[str] = "",
    includes: Sent[str] = "",
    excludes: Sent[str] = "",
    domain: Sent[str | None] = None,
) -> Outcome:
    """Make an intent and label the selection with it, as one event."""
    return project.intents.create(
        name, selection, description=description, includes=includes, excludes=excludes, domain=domain
    )


@router.post("/intents/{intent}/edit")
def edit_intent(
    project: Writer,
    intent: Id,
    name: Sent[str | None] = None,
    description: Sent[str | None] = None,
    includes: Sent[str | None] = None,
    excludes: Sent[str | None] = None,
    domain: Sent[str | None] = None,
) -> Outcome:
    """Change the fields that are sent. An empty domain clears it."""
    return project.intents.edit(
        intent, name=name, description=description, includes=includes, excludes=excludes, domain=domain
    )


@router.post("/intents/{intent}/merge")
def merge_intent(project: Writer, intent: Id, into: Sent[Id]) -> Outcome:
    """Give its labels and pins to another intent, and delete it."""
    return project.intents.merge(intent, into)


@router.post("/intents/{intent}/split")
def split_intent(project: Writer, intent: Id, selection: Sent[Selection], name: Sent[str]) -> Outcome:
    """Move the selection into a new intent."""
    return project.intents.split(intent, selection, name)


@router.post("/intents/{intent}/delete")
def delete_intent(project: Writer, intent: Id) -> Outcome:
    return project.intents.delete(intent)


@router.get("/intents/{intent}/pins")
def pins(project: Reader, intent: Id) -> list[Pin]:
    """The examples and counter-examples that are pinned for the guide."""
    return project.intents.pins(intent)


@router.get("/intents/{intent}/examples")
def examples(project: Reader, intent: Id) -> list[str]:
    """Its most frequent wordings."""
    return [family.text for family in project.utterances.browse(Filter(intent=intent), limit=4).families]


@router.post("/intents/{intent}/pins")
def pin(project: Writer, intent: Id, utterance: Sent[Id], example: Sent[bool | None] = None) -> Outcome:
    """Pin an example (true) or a counter-example (false), or unpin (null)."""
    return project.intents.pin(intent, utterance, example=example)


@router.get("/instructions")
def instructions(project: Reader) -> str:
    """What the guide tells labellers before it lists the intents."""
    return project.intents.instructions()


@router.post("/instructions")
def set_instructions(project: Writer, text: Sent[str]) -> Outcome:
    return project.intents.set_instructions(text)
