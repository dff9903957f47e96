"""Scoring a way of training on the labelled records themselves, by keeping some of them from it."""

from collections.abc import Callable, Sequence
from itertools import compress
from typing import TypeAlias

import numpy as np

from intentry.core.arrays import Bools
from intentry.core.progress import step
from intentry.core.records import Record
from intentry.detect.folds import stratified_folds
from intentry.detect.labels import YES
from intentry.model.answers import Answers, membership
from intentry.model.detector import Detector
from intentry.model.evaluation import answers_of
from intentry.model.scoring import Marking, family_numbers

Trainer: TypeAlias = Callable[[Sequence[Record], Sequence[Record]], Detector]
"""Given the records to learn from and those kept back, trains a detector that has seen nothing of the latter."""

FOLDS = 5


def label_matrix(records: Sequence[Record]) -> Bools:
    labels = [record.intents for record in records]
    return membership(labels, sorted({intent for intents in labels for intent in intents}))


def fold_sides(records: Sequence[Record], seed: int) -> list[Bools]:
    """The rows that each fold of a cross-validation keeps back. A family stays together."""
    folds = stratified_folds(label_matrix(records).astype(np.int8) * YES, family_numbers(records), FOLDS, seed)
    return [folds == fold for fold in np.unique(folds)]


def validate(records: Sequence[Record], sides: Sequence[Bools], train: Trainer) -> Marking | None:
    """For each of `sides`, train without those rows and answer them. None if no row can be tested so.

    A row is passed over if its family holds every example of one of its intents, since its failure would say nothing
    of the detector that is trained on them all. Labels are taken to be incomplete.
    """
    truth = label_matrix(records)
    tested: list[Record] = []
    answers = []
    with step("Training without the test rows", len(sides)) as advance:
        for kept_back in sides:
            learnt = truth[~kept_back].any(axis=0)
            testable = list(compress(records, kept_back & ~truth[:, ~learnt].any(axis=1)))
            if testable and learnt.any():
                detector = train(list(compress(records, ~kept_back)), list(compress(records, kept_back)))
                answers.append(answers_of(detector, [record.text for record in testable]))
                tested += testable
            advance(1)
    return Marking(Answers.joined(answers), tested, complete=False) if tested else None
