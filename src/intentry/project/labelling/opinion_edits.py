"""Turning a change of opinion into rows."""

from collections.abc import Callable, Iterable
from typing import TypeAlias

from intentry.project.label_state import LabelState
from intentry.project.opinions import SETTLED, Opinion, Opinions
from intentry.store.actions import Action, Key, Row
from intentry.store.id_ranges import as_ranges

Edit: TypeAlias = Callable[[Opinion], Opinion]


class OpinionEdits:
    """Collects edits to opinions, then writes the rows that differ."""

    def __init__(self, action: Action, labels: LabelState) -> None:
        self._action, self.labels = action, labels
        self._edited: dict[int, dict[str, Opinion]] = {}

    def own(self, utterance_ids: Iterable[int], edit: Edit) -> None:
        """Edit the author's opinion. An editor's edit also amends a ruling, or the ruling would hide it."""
        actor = self._action.actor
        self._edit(utterance_ids, edit, lambda said: [actor.author] + [SETTLED] * (actor.editor and SETTLED in said))

    def everyones(self, utterance_ids: Iterable[int], edit: Edit) -> None:
        self._edit(utterance_ids, edit, list)

    def by(self, author: str, utterance_ids: Iterable[int], edit: Edit) -> None:
        self._edit(utterance_ids, edit, lambda _: [author])

    def write(self) -> int:
        """Returns how many utterances changed."""
        labels: dict[Key, Row | None] = {}
        marks: dict[Key, Row | None] = {}
        changed = set()
        for utterance_id, said in self._edited.items():
            earlier = dict(self._before(utterance_id))
            for author, after in said.items():
                if (before := earlier.get(author, _SILENCE)) == after:
                    continue
                changed.add(utterance_id)
                labels |= {(utterance_id, vote.intent, author): None for vote in before.votes - after.votes}
                label_rows, mark_rows = rows_for(utterance_id, author, after)
                labels |= {(utterance_id, row["intent_id"], author): row for row in label_rows}
                if before.mark or after.mark:
                    marks[utterance_id, author] = mark_rows[0] if mark_rows else None
        self._action.write("labels", labels)
        self._action.write("marks", marks)
        return len(changed)

    def others_touched(self) -> list[str]:
        """The other people whose opinions have been edited."""
        authors = {
            author
            for utterance_id, said in self._edited.items()
            for author, before in self._before(utterance_id)
            if said[author] != before
        }
        return sorted(authors - {self._action.actor.author, SETTLED})

    def _before(self, utterance_id: int) -> Opinions:
        return self.labels.opinions.get(utterance_id, ())

    def _edit(self, ids: Iterable[int], edit: Edit, whose: Callable[[dict[str, Opinion]], list[str]]) -> None:
        edited: dict[Opinion, Opinion] = {}  # thousands of utterances share a handful of opinions
        for utterance_id in ids:
            said = self._edited.setdefault(utterance_id, dict(self._before(utterance_id)))
            for author in whose(said):
                if (before := said.get(author, _SILENCE)) not in edited:
                    edited[before] = edit(before)
                said[author] = edited[before]


_SILENCE = Opinion()


def rows_for(utterance_id: int, author: str, opinion: Opinion) -> tuple[list[Row], list[Row]]:
    """The opinion as rows of the labels table and of the marks table."""
    who = {"utterance_id": utterance_id, "author": author}
    labels = [
        who | {"intent_id": vote.intent, "yes": vote.yes, "origin": vote.origin, "among": as_ranges(vote.among)}
        for vote in opinion.votes
    ]
    return labels, [who | {"mark": opinion.mark, "origin": opinion.mark_origin}] if opinion.mark else []
