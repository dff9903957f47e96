"""Linear SVMs with the squared hinge loss, one per intent, by dual coordinate descent (Hsieh et al., 2008).

An intent's verifier rests on its examples and on the few negatives that resemble them. So each descends on those rows
alone, and one matrix product then shows all the verifiers which other rows they get wrong, to be taken in next time.

The bias is fixed, not learnt, so that an utterance that resembles nothing is a plain no, however few the intents.

It is kept for its speed. On banking77 one fit takes 0.9 s of CPU against 7.3 s for scikit-learn's `LinearSVC`, at the
same accuracy (.926 and .928), and a training makes 12 fits or more. `LinearSVC` also cannot fix the bias, or start a
fold from the whole's solution.
"""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numba import njit
from numpy.typing import NDArray
from scipy import sparse

from intentry.core.arrays import Bools, Floats, Ints
from intentry.detect.weights import BIAS

_INTENTS_AT_ONCE = 64  # bounds the dense weights held in memory
_FIRST_NEGATIVES = 300
_MAX_ROUNDS = 12
_MAX_EPOCHS = 50


@dataclass(frozen=True, eq=False)
class Features:
    """Each row has a sparse part and a dense part."""

    grams: sparse.csr_array
    dense: Floats

    @cached_property
    def squared_lengths(self) -> Floats:
        return np.asarray(self.grams.power(2).sum(axis=1) + np.square(self.dense).sum(axis=1), np.float32)

    def take(self, rows: Ints) -> "Features":
        """These rows, in order, without the n-grams that none of them has. Their duals and margins are the same."""
        if len(rows) == len(self.dense):
            return self
        grams = self.grams[rows]
        used = np.bincount(grams.indices, minlength=grams.shape[1]) > 0
        columns = (np.cumsum(used, dtype=np.int32) - 1)[grams.indices]
        return Features(
            sparse.csr_array((grams.data, columns, grams.indptr), (len(rows), used.sum())), self.dense[rows]
        )


@dataclass(frozen=True, eq=False)
class Solution:
    """A row per example and a column per intent."""

    duals: Floats
    """Signed, so that the weights are `features.T @ duals`."""
    margins: Floats
    """Of every row, those left out of the fit included."""


def solve(
    features: Features, positive: Bools, costs: Floats, start: Floats | None = None, tolerance: float = 0.05
) -> Solution:
    """Fit a verifier per column of `positive`. A cost of 0 leaves a row out; `start` is a similar problem's duals."""
    duals = np.zeros(costs.shape, np.float32) if start is None else np.where(costs > 0, start, np.float32(0))
    margins = np.empty(costs.shape, np.float32)
    for first in range(0, costs.shape[1], _INTENTS_AT_ONCE):
        block = slice(first, first + _INTENTS_AT_ONCE)
        signs = np.where(positive[:, block], np.float32(1), np.float32(-1))
        found = _solve_block(features, signs.T.copy(), costs[:, block].T.copy(), duals[:, block].T.copy(), tolerance)
        duals[:, block], margins[:, block] = found.duals, found.margins
    return Solution(duals, margins)


def _solve_block(features: Features, signs: Floats, costs: Floats, duals: Floats, tolerance: float) -> Solution:
    """Here each intent is a row, so that its numbers lie together in memory."""
    grams, dense = features.grams, features.dense
    starts, columns = grams.indptr.astype(np.uint32), grams.indices.astype(np.uint32)  # unsigned indexing is faster
    working = duals != 0
    if not working.any():
        examples = (signs > 0) & (costs > 0)
        first = np.full(len(signs), _FIRST_NEGATIVES)
        working = examples | most_alike(features, examples, (costs > 0) & ~examples, first)

    gram_weights = np.zeros((len(signs), grams.shape[1]), np.float32)
    dense_weights = np.zeros((len(signs), dense.shape[1]), np.float32)
    margins = np.empty(signs.shape, np.float32)
    pending = np.arange(len(signs))
    for _ in range(_MAX_ROUNDS):
        for intent in pending:
            _descend(
                (starts, columns, grams.data, dense),
                features.squared_lengths,
                np.flatnonzero(working[intent]),
                (signs[intent], costs[intent], duals[intent]),
                (gram_weights[intent], dense_weights[intent]),
                tolerance,
            )
        margins[pending] = (grams @ gram_weights[pending].T).T + dense_weights[pending] @ dense.T + BIAS
        shortfall, support = 1 - signs[pending] * margins[pending], duals[pending] != 0
        missed = (costs[pending] > 0) & ~support & (shortfall > 0)
        # Taking in the worst first usually puts most of the others right.
        working[pending] = support | _highest(shortfall, missed, support.sum(axis=1) + _FIRST_NEGATIVES)
        pending = pending[(missed & (shortfall > 2 * tolerance)).any(axis=1)]
        if not len(pending):
            break
    return Solution(duals.T, margins.T)


def most_alike(features: Features, examples: Bools, eligible: Bools, counts: Ints) -> Bools:
    """For each intent, here a row, that many of the eligible places that most resemble its examples."""
    if (eligible.sum(axis=1) <= counts).all():
        return eligible
    grams, dense, summing = features.grams, features.dense, sparse.csr_array(examples, dtype=np.float32)
    return _highest((grams @ (summing @ grams).T.toarray("C")).T + (summing @ dense) @ dense.T, eligible, counts)


def _highest(values: Floats, eligible: Bools, counts: Ints) -> Bools:
    """In each row, that many of the eligible places with the highest values."""
    chosen = eligible.copy()
    for row in np.flatnonzero(eligible.sum(axis=1) > counts):
        places = np.flatnonzero(eligible[row])
        chosen[row, places[np.argpartition(-values[row, places], counts[row])[counts[row] :]]] = False
    return chosen


@njit(cache=True, nogil=True, fastmath=True)  # type: ignore[untyped-decorator]
def _descend(
    features: tuple[NDArray[np.uint32], NDArray[np.uint32], Floats, Floats],
    squared_lengths: Floats,
    rows: Ints,
    problem: tuple[Floats, Floats, Floats],
    weights: tuple[Floats, Floats],
    tolerance: float,
) -> None:
    """Improve one verifier's duals on `rows`, in place, and leave its weights in `weights`."""
    starts, columns, values, dense = features
    signs, costs, duals = problem
    gram_weights, dense_weights = weights

    def margin(row: int) -> np.float32:
        total = np.float32(BIAS)
        for entry in range(starts[row], starts[row + 1]):
            total += values[entry] * gram_weights[columns[entry]]
        for column in range(len(dense_weights)):
            total += dense[row, column] * dense_weights[column]
        return total

    def add(row: int, amount: np.float32) -> None:
        for entry in range(starts[row], starts[row + 1]):
            gram_weights[columns[entry]] += amount * values[entry]
        for column in range(len(dense_weights)):
            dense_weights[column] += amount * dense[row, column]

    gram_weights[:] = 0
    dense_weights[:] = 0
    for row in rows:
        if duals[row] != 0:
            add(row, duals[row])

    np.random.seed(0)  # numba's own generator, one per thread
    for _ in range(_MAX_EPOCHS):
        np.random.shuffle(rows)
        steepest = 0.0
        for row in rows:
            alpha, ridge = signs[row] * duals[row], 0.5 / costs[row]
            gradient = signs[row] * margin(row) - 1 + ridge * alpha
            if alpha > 0 or gradient < 0:
                steepest = max(steepest, abs(gradient))
                dual = np.float32(signs[row] * max(alpha - gradient / (squared_lengths[row] + ridge), 0))
                add(row, dual - duals[row])
                duals[row] = dual
        if steepest < tolerance:
            break
