"""Each training example's probabilities from a model that never saw it or its family."""

from dataclasses import dataclass
from typing import Protocol, runtime_checkable

import numpy as np

from intentry.core.arrays import Bools, Floats
from intentry.core.progress import step
from intentry.detect.folds import stratified_folds
from intentry.model.methods import TrainingMethod
from intentry.model.training_set import TrainingSet

FOLDS = 5


@dataclass(frozen=True, eq=False)
class OutOfFold:
    """A row per record and a column per intent."""

    intents: tuple[str, ...]
    probabilities: Floats
    scored: Bools
    """False for a record that is no example (unlabelled, ignored or empty), whose row is all zeros."""


@runtime_checkable
class _HasShortcut(Protocol):
    """A method that can cross-validate for less than the cost of a fit per fold."""

    def out_of_fold(self, training: TrainingSet) -> Floats: ...


def cross_validated(method: TrainingMethod, training: TrainingSet) -> Floats:
    if isinstance(method, _HasShortcut):
        return method.out_of_fold(training)
    folds = stratified_folds(training.labels, training.families, FOLDS, training.seed)
    probabilities = np.zeros(training.labels.shape, np.float32)
    with step("Cross-validating", FOLDS) as advance:
        for fold in np.unique(folds):
            held_out, rest = np.flatnonzero(folds == fold), training.take(np.flatnonzero(folds != fold))
            if rest.intents:
                columns = np.array([training.intents.index(intent) for intent in rest.intents])
                scorer = method.fit(rest)
                probabilities[np.ix_(held_out, columns)] = scorer.probabilities(training.examples.take(held_out))
            advance(1)
    return probabilities
