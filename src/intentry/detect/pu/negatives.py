"""The first step of a method: finding the unlabelled rows that can be trusted as negatives."""

from collections.abc import Callable
from dataclasses import dataclass
from itertools import islice
from typing import Any, Protocol, TypeAlias

import numpy as np
from numpy.typing import NDArray
from sklearn.preprocessing import normalize

from intentry.core.arrays import Bools
from intentry.detect.estimator import Configurable, LabelledFeatures, check_number
from intentry.detect.labels import YES
from intentry.detect.pu.hcpu import Hcpu
from intentry.detect.pu.learners import bayes_em

Search: TypeAlias = Callable[[Bools, Bools], Bools]
"""From one intent's positive and unlabelled rows to its reliable negatives."""

_SPY_EM_ROUNDS = 2


class NegativeFinder(Protocol):
    def prepare(self, examples: LabelledFeatures, seed: int) -> Search:
        """Do the work that all intents share."""


class AllUnlabelled(Configurable):
    """Every unlabelled row."""

    def prepare(self, examples: LabelledFeatures, seed: int) -> Search:
        return lambda positive, unlabelled: unlabelled


class OtherIntents(Configurable):
    """The examples of every other intent, but nothing from an unlabelled log."""

    def prepare(self, examples: LabelledFeatures, seed: int) -> Search:
        has_intent = (examples.labels == YES).any(axis=1)
        return lambda positive, unlabelled: unlabelled & has_intent


@dataclass(eq=False, repr=False)
class Hierarchical(Configurable):
    """The rows whose clusters never meet the positives (Algorithm 1)."""

    linkage: str = "single"
    max_distance: float = 0.8
    min_clusters: int = 2

    def prepare(self, examples: LabelledFeatures, seed: int) -> Search:
        return Hcpu(examples.words, self.linkage, self.max_distance, self.min_clusters).reliable_negatives


class OneDnf(Configurable):
    """The rows with no word that is commoner among the positives than among the unlabelled (PEBL's 1-DNF)."""

    def prepare(self, examples: LabelledFeatures, seed: int) -> Search:
        words = (examples.words != 0).astype(np.float64)

        def search(positive: Bools, unlabelled: Bools) -> Bools:
            telling = _mean(words, examples.weights * positive) > _mean(words, examples.weights * unlabelled)
            return _least_like(words @ telling, unlabelled, below=1)

        return search


@dataclass(eq=False, repr=False)
class Spies(Configurable):
    """The rows that naive Bayes rates below all but the `noise` share of some positives hidden among them (S-EM)."""

    share: float = 0.15
    noise: float = 0.15

    def prepare(self, examples: LabelledFeatures, seed: int) -> Search:
        check_number("share", self.share, above=0, at_most=0.5)
        check_number("noise", self.noise, above=0, at_most=1)

        def search(positive: Bools, unlabelled: Bools) -> Bools:
            spies = random_share(positive, self.share, seed)
            mixed = unlabelled | spies
            verifier = next(islice(bayes_em(examples, positive & ~spies, mixed, mixed), _SPY_EM_ROUNDS, None))
            margins = verifier.margins(examples.features)[:, 0]
            limit = float(np.quantile(margins[spies], self.noise)) if spies.any() else 0
            return _least_like(margins, unlabelled, below=limit)

        return search


@dataclass(eq=False, repr=False)
class Rocchio(Configurable):
    """The rows nearer, by cosine, to the unlabelled rows' prototype than to the positives' (Roc-SVM)."""

    alpha: float = 16
    beta: float = 4

    def prepare(self, examples: LabelledFeatures, seed: int) -> Search:
        features = normalize(examples.features)

        def search(positive: Bools, unlabelled: Bools) -> Bools:
            means = np.stack([_mean(features, examples.weights * rows) for rows in (positive, unlabelled)])
            toward, away = normalize(self.alpha * means - self.beta * means[::-1])
            return _least_like(features @ (toward - away), unlabelled, below=0)

        return search


def random_share(rows: Bools, share: float, seed: int) -> Bools:
    """That share of the rows, rounded up, but never all of them."""
    count = min(int(np.ceil(share * rows.sum())), max(int(rows.sum()) - 1, 0))
    chosen = np.zeros_like(rows)
    chosen[np.random.default_rng(seed).choice(np.flatnonzero(rows), count, replace=False)] = True
    return chosen


def _mean(matrix: Any, weights: NDArray[Any]) -> Any:
    return matrix.T @ weights / weights.sum()


def _least_like(likeness: NDArray[Any], unlabelled: Bools, below: float) -> Bools:
    """The rows below the limit or, if there are none, the lowest: the second step needs some to start from."""
    least: Bools = unlabelled & ((likeness < below) | (likeness == likeness[unlabelled].min()))
    return least
