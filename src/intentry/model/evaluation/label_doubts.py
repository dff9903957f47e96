"""Labels that are probably wrong, and labels that are probably missing, from out-of-fold probabilities.

A model tends to agree with whatever it was trained on, so each record is judged by verifiers that never saw it.
"""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from intentry.core.arrays import Ints
from intentry.core.records import Record, name_key
from intentry.model.evaluation.answers import membership
from intentry.model.evaluation.out_of_fold import OutOfFold
from intentry.model.evaluation.scoring import family_numbers
from intentry.model.strictness import YES_FROM

_FAMILIES_TO_JUDGE = 3  # with fewer, an intent's examples look wrong only because they are few


@dataclass(frozen=True, slots=True, kw_only=True)
class LabelMistake:
    id: int | None
    row: int
    text: str
    labelled: str | None
    """The doubted intent, or None for a doubted out-of-scope mark."""
    proposed: str
    doubt: float
    """The probability of `proposed` less that of `labelled`."""


@dataclass(frozen=True, slots=True, kw_only=True)
class MissingLabel:
    id: int | None
    row: int
    text: str
    labelled: tuple[str, ...]
    proposed: str
    probability: float


class LabelReview:
    """`scores` has a row for each of `records`."""

    def __init__(self, records: Sequence[Record], scores: OutOfFold) -> None:
        self.records, self.intents, self.probabilities = records, scores.intents, scores.probabilities
        keys = [name_key(intent) for intent in scores.intents]
        self.yes = membership([list(map(name_key, record.intents)) for record in records], keys)
        self.no = membership([list(map(name_key, record.refused)) for record in records], keys)
        self.marked = np.array([record.mark is not None for record in records])
        self.scored = scores.scored & (self.yes.any(axis=1) | self.marked)

    def mistakes(self) -> list[LabelMistake]:
        """Records with a label that the verifiers reject in favour of another, most doubtful first."""
        judged = self.yes & (self._families_per_intent() >= _FAMILIES_TO_JUDGE)
        own, others = np.where(judged, self.probabilities, np.inf), np.where(self.yes | self.no, 0, self.probabilities)
        in_scope = self.yes.any(axis=1)
        weakest, rival = np.where(in_scope, own.min(axis=1), 0), others.max(axis=1)
        doubt = rival - weakest
        doubted = self.scored & (weakest < YES_FROM) & (rival >= YES_FROM)
        return [
            LabelMistake(
                id=self.records[row].id,
                row=self.records[row].row,
                text=self.records[row].text,
                labelled=self.intents[own[row].argmin()] if self.yes[row].any() else None,
                proposed=self.intents[others[row].argmax()],
                doubt=round(float(doubt[row]), 4),
            )
            for row in np.argsort(-doubt, kind="stable")
            if doubted[row]
        ]

    def missing_labels(self) -> list[MissingLabel]:
        """Intents found beside a record's own, which nobody has given or refused, likeliest first."""
        found = self.probabilities >= YES_FROM
        confirmed = self.scored & ~self.marked & (found & self.yes).any(axis=1)
        rows, columns = np.nonzero(found & ~self.yes & ~self.no & confirmed[:, None])
        missing = (
            MissingLabel(
                id=self.records[row].id,
                row=self.records[row].row,
                text=self.records[row].text,
                labelled=self.records[row].intents,
                proposed=self.intents[column],
                probability=round(float(self.probabilities[row, column]), 4),
            )
            for row, column in zip(rows.tolist(), columns.tolist(), strict=True)
        )
        return sorted(missing, key=lambda label: -label.probability)

    def _families_per_intent(self) -> Ints:
        rows, columns = np.nonzero(self.yes)
        pairs = np.unique(np.stack([columns, family_numbers(self.records)[rows]]), axis=1)
        return np.bincount(pairs[0], minlength=len(self.intents))
