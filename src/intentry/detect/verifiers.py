"""One linear verifier per intent, trained on its examples against its reliable negatives."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from scipy import sparse

from intentry.core.arrays import Bools, Floats, Ints
from intentry.core.progress import step
from intentry.detect.dual_svm import Features, most_alike, solve
from intentry.detect.labels import NO, UNLABELLED, YES, Labels
from intentry.detect.overlap import Overlap
from intentry.detect.weights import BIAS, Weights

_WEAK_EXAMPLE = 0.1
"""An unlabelled row is no reliable negative once it outscores this share of the intent's own examples."""
_SLIGHT_OVERLAP = 0.1
_EXAMPLES_FOR_TWO_ROUNDS = 8  # an intent, on average
_FOLD_TOLERANCE = 0.1
_NEGLIGIBLE_WEIGHT = 0.002
_INTENTS_AT_ONCE = 64

# Past this many rows times intents, a verifier sees only the rows that are most like its examples.
_MOST_CELLS = 5_000_000
_RIVALS_PER_EXAMPLE = 15
_FEWEST_RIVALS = 80
_INTENTS_IN_GROUP = 8


class _Group(NamedTuple):
    """Verifiers that are fitted together. The matrices have a row for each of `rows` and a column per intent."""

    rows: Ints
    intents: slice
    positive: Bools
    costs: Floats
    """Of an error. It is 0 for a row that is neither example nor reliable negative."""
    duals: Floats

    def solved(self, features: Features) -> "_Group":
        return self._replace(duals=solve(features, self.positive, self.costs, self.duals).duals)

    def held_out_margins(self, features: Features, folds: Ints) -> Floats:
        margins = np.empty_like(self.costs)
        for fold in np.unique(folds):
            held_out = folds[self.rows] == fold
            found = solve(features, self.positive, self.costs * ~held_out[:, None], self.duals, _FOLD_TOLERANCE)
            margins[held_out] = found.margins[held_out]
        return margins


@dataclass(frozen=True, eq=False)
class Verifiers:
    features: Features
    groups: Sequence[_Group]
    held_out_best: Ints
    """Each row's intent of the highest margin, out of fold, before the last refit."""

    def held_out_margins(self, folds: Ints) -> Floats:
        """Each row's margins from verifiers that were fitted without its fold."""
        margins = np.full((len(folds), self.groups[-1].intents.stop), BIAS, np.float32)
        with step("Cross-validating", len(self.groups)) as advance:
            for group in self.groups:
                margins[group.rows, group.intents] = group.held_out_margins(self.features.take(group.rows), folds)
                advance(1)
        return margins

    def weights(self) -> Weights:
        grams, dense = [], []
        for group in self.groups:
            block = sparse.csr_array(group.duals.T) @ self.features.grams[group.rows]
            block.data[np.abs(block.data) <= _NEGLIGIBLE_WEIGHT] = 0
            block.eliminate_zeros()
            grams.append(block)
            dense.append(self.features.dense[group.rows].T @ group.duals)
        return Weights(sparse.vstack(grams, format="csr").T.tocsr(), np.hstack(dense))


def fit_verifiers(features: Features, labels: Labels, importance: Floats, folds: Ints, overlap: Overlap) -> Verifiers:
    """Fit against everything unlabelled, set aside what then looks like an example out of fold, and fit again.

    `importance` weighs each row. The greater the `overlap`, the less it takes for a row to be set aside.
    """
    # With overlap, the hidden examples hold the first verifiers down, and a second round finds more of them.
    floors = [-0.8 * overlap.degree, -0.6 * overlap.degree] if overlap.degree > _SLIGHT_OVERLAP else [0]
    if len(labels) < _EXAMPLES_FOR_TWO_ROUNDS * labels.shape[1]:
        floors = floors[-1:]
    # They are noise among the negatives too, which calls for a softer margin.
    softness = np.float32(np.interp(overlap.degree * (1 - overlap.stated), [0, 1], [2, 0.7]))
    groups, best, highest = [], np.zeros(len(labels), np.int64), np.full(len(labels), -np.inf)
    with step("Training", labels.shape[1] * len(floors)) as advance:
        for group in _groups(features, labels, importance * softness):
            own, costs = features.take(group.rows), group.costs
            certain, group = labels[group.rows, group.intents] != UNLABELLED, group.solved(own)
            for floor in floors:
                margins = group.held_out_margins(own, folds)
                kept = certain | reliable_negatives(margins, group.positive, floor)
                group = group._replace(costs=_balanced(costs * kept, group.positive)).solved(own)
                advance(margins.shape[1])
            higher = margins.max(axis=1) > highest[group.rows]
            best[group.rows[higher]] = group.intents.start + margins[higher].argmax(axis=1)
            highest[group.rows[higher]] = margins[higher].max(axis=1)
            groups.append(group)
    return Verifiers(features, groups, best)


def _groups(features: Features, labels: Labels, row_costs: Floats) -> Iterator[_Group]:
    has_intent = labels.max(axis=1, keepdims=True) == YES
    # Sentence vectors find the rivals in a fifth of the time that n-grams take.
    quick = Features(features.grams[:, :0], features.dense) if features.dense.shape[1] else features
    for first in range(0, labels.shape[1], _INTENTS_AT_ONCE):
        block = labels[:, first : first + _INTENTS_AT_ONCE]
        # A row that was only refused an intent probably has another, so it is a negative for that one alone.
        positive, seen, size = block == YES, has_intent | (block == NO), _INTENTS_AT_ONCE
        if labels.size > _MOST_CELLS:
            counts = np.maximum(_RIVALS_PER_EXAMPLE * positive.sum(axis=0), _FEWEST_RIVALS)
            seen, size = positive | most_alike(quick, positive.T, (seen & ~positive).T, counts).T, _INTENTS_IN_GROUP
        for start in range(0, block.shape[1], size):
            own = slice(start, min(start + size, block.shape[1]))
            rows = np.flatnonzero(seen[:, own].any(axis=1)) if size < _INTENTS_AT_ONCE else np.arange(len(labels))
            intents = slice(first + own.start, first + own.stop)
            costs = row_costs[rows, None] * seen[rows, own]
            yield _Group(rows, intents, positive[rows, own], costs, np.zeros_like(costs))


def reliable_negatives(margins: Floats, positive: Bools, floor: float) -> Bools:
    """The rows that score below `floor`, or below nearly all of the intent's examples."""
    weak = [np.quantile(margins[rows, intent], _WEAK_EXAMPLE) for intent, rows in enumerate(positive.T)]
    return np.asarray(~positive & (margins <= np.maximum(weak, floor)))


def _balanced(costs: Floats, positive: Bools) -> Floats:
    """Halfway, on a log scale, to giving an intent's examples as much say as its negatives."""
    examples, negatives = ((costs * side).sum(axis=0).clip(min=1) for side in (positive, ~positive))
    balance = (examples + negatives) / 2 / np.where(positive, examples, negatives)
    return np.asarray(costs * np.sqrt(balance), np.float32)
