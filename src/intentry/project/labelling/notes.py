"""Items that a labeller passed on, for an editor to work through."""

from collections.abc import Iterable
from dataclasses import dataclass
from enum import StrEnum

from intentry.core.errors import NotFoundError
from intentry.project.state import State
from intentry.project.utterances import Family, Utterances
from intentry.project.workspace import Workspace
from intentry.store.actions import Action, Outcome


class NoteKind(StrEnum):
    UNSURE = "unsure"
    NEW_INTENT = "new_intent"


@dataclass(frozen=True, kw_only=True)
class Note:
    utterance: int
    family: Family
    author: str
    kind: NoteKind
    text: str


class Notes:
    def __init__(self, workspace: Workspace) -> None:
        self._workspace = workspace

    def add(self, utterance: int, kind: NoteKind, text: str = "") -> Outcome:
        """Pass an item on. The queue leaves it out until the note is resolved."""
        self._workspace.corpus().rows([utterance])
        with self._workspace.action("note") as action:
            note = {"utterance_id": utterance, "author": action.actor.author, "kind": kind, "text": text.strip()}
            action.put("notes", [note | {"hidden": False}])
            why = "unsure" if kind == NoteKind.UNSURE else "needing a new intent"
            return action.done(f"Passed utterance {utterance} on as {why}.", changed=1)

    def open(self) -> list[Note]:
        rows = self._workspace.state().notes
        families = Utterances(self._workspace).families(row["utterance_id"] for row in rows)
        return [
            Note(
                utterance=row["utterance_id"],
                family=family,
                author=row["author"],
                kind=NoteKind(row["kind"]),
                text=row["text"],
            )
            for row, family in zip(rows, families, strict=True)
        ]

    def resolve(self, utterance: int) -> Outcome:
        """Close every note on an utterance."""
        with self._workspace.action("resolve note") as action:
            if not close_notes(action, self._workspace.state(), [utterance]):
                raise NotFoundError(f"Utterance {utterance} has no open note. Someone may have resolved it already.")
            return action.done(f"Resolved the note on utterance {utterance}.", changed=1)


def close_notes(action: Action, state: State, utterance_ids: Iterable[int]) -> int:
    """Close these utterances' notes within an action, so that its undo opens them again. Returns how many."""
    wanted = set(utterance_ids)
    rows = [row | {"hidden": True} for row in state.notes if row["utterance_id"] in wanted]
    action.put("notes", rows)
    return len(rows)
