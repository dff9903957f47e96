"""One linear verifier per intent, trained on its examples against its reliable negatives."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
from scipy import sparse

from intentry.core.arrays import Bools, Floats, Ints
from intentry.core.progress import step
from intentry.detect.dual_svm import Features, Solution, solve
from intentry.detect.labels import UNLABELLED, YES, Labels
from intentry.detect.overlap import Overlap
from intentry.detect.weights import Weights

_WEAK_EXAMPLE = 0.1
"""An unlabelled row is no reliable negative once it outscores this share of the intent's own examples."""
_SLIGHT_OVERLAP = 0.1
_FOLD_TOLERANCE = 0.1
_NEGLIGIBLE_WEIGHT = 0.002
_INTENTS_AT_ONCE = 64


@dataclass(frozen=True, eq=False)
class Verifiers:
    features: Features
    positive: Bools
    costs: Floats
    """Of an error on each row, for each intent. It is 0 for a row that is neither example nor reliable negative."""
    solution: Solution
    held_out_accuracy: float = 0
    """The share of examples whose highest margin was right, out of fold, before the last refit."""

    def held_out_margins(self, folds: Ints, advance: Callable[[int], None]) -> Floats:
        """Each row's margins from verifiers that were fitted without its fold."""
        margins = np.empty_like(self.costs)
        for fold in np.unique(folds):
            held_out = folds == fold
            costs = self.costs * ~held_out[:, None]
            found = solve(self.features, self.positive, costs, self.solution.duals, _FOLD_TOLERANCE)
            margins[held_out] = found.margins[held_out]
            advance(1)
        return margins

    def weights(self) -> Weights:
        duals, blocks = self.solution.duals, []
        for first in range(0, duals.shape[1], _INTENTS_AT_ONCE):
            block = self.features.grams.T @ duals[:, first : first + _INTENTS_AT_ONCE]
            blocks.append(sparse.csr_array(block * (np.abs(block) > _NEGLIGIBLE_WEIGHT)))
        return Weights(sparse.hstack(blocks, format="csr"), self.features.dense.T @ duals)


def fit_verifiers(features: Features, labels: Labels, importance: Floats, folds: Ints, overlap: Overlap) -> Verifiers:
    """Fit against everything unlabelled, set aside what then looks like an example out of fold, and fit again.

    `importance` weighs each row for each intent, and 0 leaves it out. The greater the `overlap`, the less it takes
    for a row to be set aside.
    """
    positive = labels == YES
    certain = labels != UNLABELLED
    # With overlap, the hidden examples hold the first verifiers down, and a second round finds more of them.
    floors = [-0.8 * overlap.degree, -0.6 * overlap.degree] if overlap.degree > _SLIGHT_OVERLAP else [0]
    # They are noise among the negatives too, which calls for a softer margin.
    costs = importance * np.float32(np.interp(overlap.degree * (1 - overlap.stated), [0, 1], [2, 0.7]))
    with step("Training", 1 + len(floors) * (len(np.unique(folds)) + 1)) as advance:
        verifiers = Verifiers(features, positive, costs, solve(features, positive, costs))
        advance(1)
        for floor in floors:
            margins = verifiers.held_out_margins(folds, advance)
            kept = certain | reliable_negatives(margins, positive, floor)
            balanced = _balanced(costs * kept, positive)
            solution = solve(features, positive, balanced, verifiers.solution.duals)
            right = positive[np.arange(len(margins)), margins.argmax(axis=1)][positive.any(axis=1)]
            verifiers = Verifiers(features, positive, balanced, solution, float(right.mean()))
            advance(1)
    return verifiers


def reliable_negatives(margins: Floats, positive: Bools, floor: float) -> Bools:
    """The rows that score below `floor`, or below nearly all of the intent's examples."""
    weak = [np.quantile(margins[rows, intent], _WEAK_EXAMPLE) for intent, rows in enumerate(positive.T)]
    return np.asarray(~positive & (margins <= np.maximum(weak, floor)))


def _balanced(costs: Floats, positive: Bools) -> Floats:
    """Halfway, on a log scale, to giving an intent's examples as much say as its negatives."""
    examples, negatives = ((costs * side).sum(axis=0).clip(min=1) for side in (positive, ~positive))
    balance = (examples + negatives) / 2 / np.where(positive, examples, negatives)
    return np.asarray(costs * np.sqrt(balance), np.float32)
