"""The second step of a method: training one intent's verifier."""

from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from itertools import islice, pairwise, product
from typing import ClassVar, Protocol

import numpy as np

from intentry.core.arrays import Bools
from intentry.detect.estimator import Configurable, LabelledFeatures, check_number
from intentry.detect.pu.learners import Svm, bayes_em
from intentry.detect.pu.negatives import random_share
from intentry.detect.pu.verifiers import PuVerifiers

_MOST_EM_ROUNDS = 8
_VALIDATION_SHARE = 0.3


@dataclass(frozen=True, eq=False)
class IntentRows:
    """One intent's rows."""

    positive: Bools
    """The paper's P."""
    negative: Bools
    """RN: the reliable negatives, and the rows that a person refused."""
    unlabelled: Bools
    """U, its reliable negatives included."""


class Trainer(Protocol):
    needs_negatives: ClassVar[bool]

    def train(self, examples: LabelledFeatures, sides: IntentRows, seed: int) -> PuVerifiers: ...


@dataclass(eq=False, repr=False)
class Once(Configurable):
    """One SVM."""

    needs_negatives: ClassVar[bool] = True
    svm: Svm = field(default_factory=Svm)

    def train(self, examples: LabelledFeatures, sides: IntentRows, seed: int) -> PuVerifiers:
        return self.svm.separate(examples, sides.positive, sides.negative, seed)


@dataclass(eq=False, repr=False)
class Iterative(Configurable):
    """Algorithm 2: add the undecided rows that the SVM refuses to the negatives, and train again until there are none.

    If the last SVM refuses more than the share `max_loss` of the positives, the first is kept instead (Roc-SVM).
    """

    needs_negatives: ClassVar[bool] = True
    svm: Svm = field(default_factory=Svm)
    max_loss: float = 1.0

    def train(self, examples: LabelledFeatures, sides: IntentRows, seed: int) -> PuVerifiers:
        rounds = self._rounds(examples, sides, seed)
        first = last = next(rounds)
        for later in rounds:
            last = later
        return first if _share_accepted(last, examples, sides.positive) < 1 - self.max_loss else last

    def _rounds(self, examples: LabelledFeatures, sides: IntentRows, seed: int) -> Iterator[PuVerifiers]:
        negative = sides.negative.copy()
        while True:
            verifier = self.svm.separate(examples, sides.positive, negative, seed)
            yield verifier
            undecided = np.flatnonzero(sides.unlabelled & ~negative)
            refused = undecided[verifier.margins(examples.features[undecided])[:, 0] < 0]
            if not len(refused):
                return
            negative[refused] = True


class BayesEm(Configurable):
    """Naive Bayes improved by EM, for as long as S-EM's estimate of the error falls."""

    needs_negatives: ClassVar[bool] = True

    def train(self, examples: LabelledFeatures, sides: IntentRows, seed: int) -> PuVerifiers:
        rounds = islice(bayes_em(examples, sides.positive, sides.negative, sides.unlabelled), _MOST_EM_ROUNDS)
        for pair in pairwise(rounds):
            taken, will_take = (_share_accepted(verifier, examples, sides.unlabelled) for verifier in pair)
            found, will_find = (_share_accepted(verifier, examples, sides.positive) for verifier in pair)
            if will_take - taken + 2 * (found - will_find) * taken > 0:
                return pair[0]
        return pair[1]


@dataclass(eq=False, repr=False)
class OneClass(Configurable):
    """A boundary around the positives alone."""

    needs_negatives: ClassVar[bool] = False
    svm: Svm = field(default_factory=Svm)
    nu: float = 0.1

    def train(self, examples: LabelledFeatures, sides: IntentRows, seed: int) -> PuVerifiers:
        check_number("nu", self.nu, above=0, at_most=0.99)
        return self.svm.enclose(examples, sides.positive, self.nu)


@dataclass(eq=False, repr=False)
class Biased(Configurable):
    """An SVM that forgives errors on its noisy negatives more than errors on its positives.

    The cost of each is chosen on held-out rows by recall² / share accepted, which stands in for F1 without negatives.
    """

    needs_negatives: ClassVar[bool] = True
    svm: Svm = field(default_factory=Svm)
    costs: tuple[float, ...] = (0.1, 0.01)
    biases: tuple[float, ...] = (10, 30, 100)

    def train(self, examples: LabelledFeatures, sides: IntentRows, seed: int) -> PuVerifiers:
        held_positive, held_negative = (
            random_share(rows, _VALIDATION_SHARE, seed) for rows in (sides.positive, sides.negative)
        )
        held = held_positive | held_negative

        def fitted(costs: tuple[float, float], rows: Bools) -> PuVerifiers:
            svm = replace(self.svm, cost=costs[0])
            return svm.separate(examples, sides.positive & rows, sides.negative & rows, seed, bias=costs[1])

        def merit(costs: tuple[float, float]) -> float:
            verifier = fitted(costs, ~held)
            recall = _share_accepted(verifier, examples, held_positive)
            return recall and recall**2 / _share_accepted(verifier, examples, held)

        return fitted(max(product(self.costs, self.biases), key=merit), np.ones_like(held))


def _share_accepted(verifier: PuVerifiers, examples: LabelledFeatures, rows: Bools) -> float:
    if not rows.any():
        return 0.0
    return float(np.average(verifier.margins(examples.features[rows])[:, 0] >= 0, weights=examples.weights[rows]))
