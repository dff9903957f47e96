"""Everyone's labels at one revision, in memory."""

from collections import defaultdict
from collections.abc import Iterable, Mapping
from functools import cached_property
from typing import Any

import numpy as np

from intentry.core.arrays import Bools, Ints
from intentry.core.records import Mark
from intentry.project.corpus import Corpus
from intentry.project.opinions import UNLABELLED, Label, Opinion, Opinions, Vote, effective_label
from intentry.store.id_ranges import from_ranges
from intentry.store.work import Update


class LabelState:
    """Never changed once made, so that requests can share it. Utterances labelled alike share one `Label`,
    which lets a question about all of them be asked of each distinct label just once."""

    def __init__(self, opinions: Mapping[int, Opinions], effective: Mapping[int, Label], shown: frozenset[int]) -> None:
        self.opinions, self.effective, self.shown = opinions, effective, shown
        """`shown` are the intents that exist. Labels for any other are kept, but count for nothing."""

    def of(self, utterance_id: int) -> Label:
        return self.effective.get(utterance_id, UNLABELLED)

    def with_intent(self, intent_id: int) -> "LabelState":
        """The same labels, beside an intent that is being made."""
        return LabelState(self.opinions, self.effective, self.shown | {intent_id})

    def label_from(self, said: Opinions) -> Label:
        """The label that these opinions would make."""
        return effective_label(said, _mentioned(said) - self.shown)

    def having(self, intent_id: int) -> Ints:
        """Ids of the utterances with this intent, in order."""
        return self._ids(label for label in self.by_label if intent_id in label.intents)

    def refusing(self, intent_id: int) -> Ints:
        return self._ids(label for label in self.by_label if intent_id in label.refused)

    def marked(self, mark: Mark) -> Ints:
        return self._ids(label for label in self.by_label if label.mark == mark)

    def disputed(self) -> Ints:
        return self._ids(label for label in self.by_label if label.disputed)

    def decided(self, corpus: Corpus) -> Bools:
        """For each row of the corpus, whether anyone, or the draft, has said what it is."""
        return corpus.mask(self._ids(label for label in self.by_label if label.decided))

    def drafted(self, corpus: Corpus) -> Bools:
        """The rows whose intents are only drafted."""
        return corpus.mask(self._ids(label for label in self.by_label if label.drafted))

    def conflicting_families(self, corpus: Corpus) -> Ints:
        """Families whose labelled members are not labelled alike."""
        answers: dict[object, int] = {}
        answer_of = np.full(len(corpus), -1)
        for label, ids in self.by_label.items():
            if label.by_people.decided and not label.disputed:
                answer_of[corpus.rows_present(ids)] = answers.setdefault(label.answer, len(answers))
        rows = np.flatnonzero(answer_of >= 0)
        lowest, highest = np.full(corpus.family_count, len(answers)), np.full(corpus.family_count, -1)
        np.minimum.at(lowest, corpus.family_of[rows], answer_of[rows])
        np.maximum.at(highest, corpus.family_of[rows], answer_of[rows])
        return np.flatnonzero(lowest < highest)

    @cached_property
    def by_label(self) -> dict[Label, Ints]:
        """Each distinct label, and the ids of the utterances that have it."""
        ids = np.fromiter(self.effective, np.int64, len(self.effective))
        identities = np.fromiter(map(id, self.effective.values()), np.int64, len(ids))
        order = np.argsort(identities, kind="stable")
        parts = defaultdict(list)
        for same in np.split(ids[order], np.flatnonzero(np.diff(identities[order])) + 1) if len(ids) else ():
            parts[self.effective[int(same[0])]].append(same)
        return {label: np.concatenate(same) for label, same in parts.items()}

    def after(self, update: Update, shown: frozenset[int]) -> "LabelState":
        if update.relabelled == set() and shown == self.shown:
            return self
        fresh = _opinions(update)
        if update.relabelled is None:
            opinions, effective = fresh, {}
        else:
            opinions, effective = {**self.opinions, **fresh}, dict(self.effective)
            for utterance_id in update.relabelled - fresh.keys():
                opinions.pop(utterance_id, None)
                effective.pop(utterance_id, None)
        # Only a deleted or restored intent can change the label of an utterance that nobody touched.
        stale = opinions if self.shown - shown or self._speaks_of(shown - self.shown) else fresh
        derived: dict[int, Label] = {}
        for utterance_id, said in stale.items():
            if id(said) not in derived:
                derived[id(said)] = effective_label(said, _mentioned(said) - shown)
            effective[utterance_id] = derived[id(said)]
        return LabelState(opinions, effective, shown)

    def _speaks_of(self, intent_ids: frozenset[int]) -> bool:
        distinct = {id(said): said for said in self.opinions.values()}.values() if intent_ids else ()
        return any(intent_ids & _mentioned(said) for said in distinct)

    def _ids(self, labels: Iterable[Label]) -> Ints:
        return np.sort(np.concatenate([np.empty(0, np.int64), *(self.by_label[label] for label in labels)]))


def _mentioned(said: Opinions) -> frozenset[int]:
    return frozenset[int]().union(*(opinion.yes | opinion.no | opinion.among for _, opinion in said))


def _opinions(update: Update) -> dict[int, Opinions]:
    rows: dict[int, list[tuple[Any, ...]]] = defaultdict(list)
    for utterance_id, intent_id, author, yes, origin, among in update.labels:
        rows[utterance_id].append((author, intent_id, yes, origin, among))
    for utterance_id, author, mark, origin in update.marks:
        rows[utterance_id].append((author, None, mark, origin, None))
    shared = {said: _gather(said) for said in set(map(tuple, rows.values()))}
    return {utterance_id: shared[tuple(said)] for utterance_id, said in rows.items()}


def _gather(rows: Iterable[tuple[Any, ...]]) -> Opinions:
    votes, marks = defaultdict(set), {}
    for author, intent_id, value, origin, among in rows:
        if intent_id is None:
            marks[author] = (Mark(value), origin)
        else:
            votes[author].add(Vote(intent_id, value, origin, from_ranges(among)))
    return tuple(
        (author, Opinion(frozenset(votes[author]), *marks.get(author, (None, None))))
        for author in sorted(votes.keys() | marks.keys())
    )
