"""Turning a change of opinion into rows."""

from collections.abc import Callable, Iterable
from dataclasses import replace
from functools import cache, lru_cache
from typing import TypeAlias

from intentry.core.records import Mark
from intentry.project.label_state import LabelState
from intentry.project.opinions import DRAFT, SETTLED, Label, Opinion, Opinions, Origin, Vote
from intentry.store.actions import Action, Key, Row
from intentry.store.id_ranges import as_ranges

Edit: TypeAlias = Callable[[Opinion], Opinion]

_SILENCE = Opinion()
_EMPTY_RULING = Opinion(mark=Mark.COMPLETE, mark_origin=Origin.READ)


class OpinionEdits:
    """Collects edits to opinions, then writes the rows that differ."""

    def __init__(self, action: Action, labels: LabelState) -> None:
        self._action, self.labels = action, labels
        self._edited: dict[int, dict[str, Opinion]] = {}
        self._repeated: list[tuple[int, str, Opinion]] = []

    def own(self, utterance_ids: Iterable[int], edit: Edit) -> None:
        actor = self._action.actor
        self.by(actor.author, utterance_ids, edit, editor=actor.editor)

    def by(self, author: str, utterance_ids: Iterable[int], edit: Edit, *, editor: bool = False) -> None:
        """Edit one person's opinion. A ruling would hide that, so it is amended too if they are an editor, or if it
        has left the utterance unlabelled."""
        edit = cache(edit)  # thousands of utterances share a handful of opinions
        for id_ in utterance_ids:
            amends = SETTLED in self._said(id_) and (editor or not self.labels.of(id_).by_people.decided)
            self._edit(id_, {author, SETTLED} if amends else {author}, edit)

    def everyones(self, utterance_ids: Iterable[int], edit: Edit) -> None:
        edit = cache(edit)
        for id_ in utterance_ids:
            self._edit(id_, list(self._said(id_)), edit)

    def prevail(self, utterance_ids: Iterable[int], edit: Edit) -> None:
        """Where an editor's edit leaves a disagreement, rule as if everyone had made it. What they said stays."""
        for id_ in utterance_ids if self._action.actor.editor else ():
            if self.label(id_).disputed:
                said = self._said(id_)
                persuaded = tuple((author, edit(opinion)) for author, opinion in sorted(said.items()))
                said[SETTLED] = _as_ruling(self.labels.label_from(persuaded), persuaded)

    def label(self, utterance_id: int) -> Label:
        """As it will be once the edits are written."""
        return self.labels.label_from(tuple(sorted(self._said(utterance_id).items())))

    def relabelled(self) -> int:
        """How many utterances get another label, as opposed to one more voice for the label that they have."""
        return sum(self.label(id_).shown != self.labels.of(id_).shown for id_ in self._edited)

    def write(self, *, confirm: bool = True) -> int:
        """Returns for how many utterances somebody's opinion changed.

        With `confirm`, what the edits only repeat is recorded too, and so outlasts an undo of the earlier change.
        """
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
        for utterance_id, author, repeated in self._repeated if confirm else ():
            label_rows, mark_rows = rows_for(utterance_id, author, repeated)
            self._action.confirm("labels", label_rows)
            self._action.confirm("marks", mark_rows)
        return len(changed)

    def others_affected(self) -> list[str]:
        """The other people whose opinions have been edited or overruled."""
        authors = {
            author
            for utterance_id, said in self._edited.items()
            for author, before in self._before(utterance_id)
            if said[author] != before or (SETTLED in said and SETTLED not in dict(self._before(utterance_id)))
        }
        return sorted(authors - {self._action.actor.author, SETTLED, DRAFT})

    def _before(self, utterance_id: int) -> Opinions:
        return self.labels.opinions.get(utterance_id, ())

    def _said(self, utterance_id: int) -> dict[str, Opinion]:
        return self._edited.setdefault(utterance_id, dict(self._before(utterance_id)))

    def _edit(self, utterance_id: int, authors: Iterable[str], edit: Edit) -> None:
        said = self._said(utterance_id)
        for author in authors:
            if author in said and (repeated := _said_again(edit, said[author])):
                self._repeated.append((utterance_id, author, repeated))
            # A ruling that is emptied still stands, or what it overruled would become the label.
            said[author] = edit(said.get(author, _SILENCE)) or (_EMPTY_RULING if author == SETTLED else _SILENCE)


@lru_cache(maxsize=1024)
def _said_again(edit: Edit, opinion: Opinion) -> Opinion:
    """The part of an opinion that the edit would give it, if it were missing."""

    def is_cast(vote: Vote) -> bool:
        edited = edit(opinion.without([vote.intent]))
        return vote.intent in (edited.yes if vote.yes else edited.no)

    votes = frozenset(filter(is_cast, opinion.votes))
    is_marked = edit(opinion.marked(None, "")).mark == opinion.mark
    return replace(opinion, votes=votes) if is_marked else Opinion(votes)


def _as_ruling(label: Label, opinions: Opinions) -> Opinion:
    """The label as one opinion. Each vote keeps its origin, since the editor has not read it afresh."""
    standing = {
        vote.intent: vote
        for _, opinion in opinions
        for vote in opinion.votes
        if vote.intent in (label.intents if vote.yes else label.refused)
    }
    ruling = Opinion(frozenset(standing.values()))
    return (ruling.marked(label.mark, Origin.READ) if label.dismissed else ruling) or _EMPTY_RULING


def rows_for(utterance_id: int, author: str, opinion: Opinion) -> tuple[list[Row], list[Row]]:
    """The opinion as rows of the labels table and of the marks table."""
    who = {"utterance_id": utterance_id, "author": author}
    labels = [
        who | {"intent_id": vote.intent, "yes": vote.yes, "origin": vote.origin, "among": as_ranges(vote.among)}
        for vote in opinion.votes
    ]
    return labels, [who | {"mark": opinion.mark, "origin": opinion.mark_origin}] if opinion.mark else []
