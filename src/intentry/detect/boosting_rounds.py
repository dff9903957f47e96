"""The rounds of real-valued AdaBoost.MH over stumps (Schapire and Singer, 2000), compiled.

Every pair of a row and an intent has a weight. A round picks the feature whose presence or absence best separates
the weight on true pairs from that on false ones, votes on both sides, and moves weight to the pairs it got wrong.
"""

from typing import Any, NamedTuple, TypeAlias

import numpy as np
from numba import njit
from numpy.typing import NDArray
from scipy import sparse

from intentry.core.arrays import Bools, Floats, Ints

Doubles: TypeAlias = NDArray[np.float64]

_FALSE, _TRUE = 0, 1


class _Weights(NamedTuple):
    """Few pairs are true, so they are listed row by row; `false` is a full matrix with zeros in their places."""

    false: Doubles
    true: Doubles
    true_starts: Ints
    true_intents: Ints


class Booster:
    """The state of one run, in which each row stands for `counts` utterances."""

    def __init__(self, features: Any, truth: Bools, counts: Floats, smoothing: float) -> None:
        present = sparse.csc_array(features != 0)
        # Common features first: they set a high bar early, which lets the rare ones be skipped.
        self._order = np.argsort(-np.diff(present.indptr), kind="stable")
        present = present[:, self._order]
        self._starts, self._holders = present.indptr.astype(np.uint32), present.indices.astype(np.uint32)
        true_pairs, unit = sparse.csr_array(truth), 1 / (counts.sum(dtype=np.float64) * truth.shape[1])
        weights = unit * counts.astype(np.float64)
        self._weights = _Weights(
            np.ascontiguousarray(np.where(truth, 0.0, weights[:, None])),
            np.repeat(weights, truth.sum(axis=1)),
            true_pairs.indptr.astype(np.int64),
            true_pairs.indices.astype(np.int64),
        )
        self._epsilon = smoothing * unit

    def next_stump(self) -> tuple[int, Doubles, Doubles]:
        """A feature, and its votes for each intent where it is present and where it is absent."""
        total = _weigh(self._weights, np.arange(len(self._weights.false), dtype=np.uint32))
        best = _best_feature(self._weights, total, self._starts, self._holders)
        holders = self._holders[self._starts[best] : self._starts[best + 1]]
        inside = _weigh(self._weights, holders)
        sides = np.stack([np.maximum(total - inside, 0), inside])
        odds = np.sqrt((sides[:, _TRUE] + self._epsilon) / (sides[:, _FALSE] + self._epsilon))
        factors = np.stack([odds, 1 / odds], axis=1)
        _reweigh(self._weights, holders, factors / (factors * sides).sum())
        if_absent, if_present = np.log(odds)
        return int(self._order[best]), if_present, if_absent


@njit(cache=True, nogil=True)  # type: ignore[untyped-decorator]
def _weigh(weights: _Weights, rows: NDArray[np.uint32]) -> Doubles:
    """The weight that `rows` put on false and on true pairs, per intent."""
    sums = np.zeros((2, weights.false.shape[1]))
    false, true, starts, intents = weights
    false_sums = sums[_FALSE]
    for row in rows:
        for intent in range(len(false_sums)):
            false_sums[intent] += false[row, intent]
        for pair in range(starts[row], starts[row + 1]):
            sums[_TRUE, intents[pair]] += true[pair]
    return sums


@njit(cache=True, nogil=True, fastmath=True)  # type: ignore[untyped-decorator]
def _best_feature(weights: _Weights, total: Doubles, starts: NDArray[np.uint32], holders: NDArray[np.uint32]) -> int:
    """The feature with the least Z: the sum of sqrt(true weight × false weight) over intents and both sides."""
    unsplit = np.sqrt(total[_FALSE] * total[_TRUE]).sum()
    reach = _reach(weights, total)
    best, least = 0, np.inf
    for feature in range(len(starts) - 1):
        rows = holders[starts[feature] : starts[feature + 1]]
        floor = unsplit
        for row in rows:
            floor -= reach[row]
        if floor >= least:
            continue
        inside, z = _weigh(weights, rows), 0.0
        for intent in range(total.shape[1]):
            false, true = inside[_FALSE, intent], inside[_TRUE, intent]
            outside = (total[_FALSE, intent] - false) * (total[_TRUE, intent] - true)
            z += np.sqrt(false * true) + np.sqrt(max(outside, 0.0))
        if z < least:
            best, least = feature, z
    return best


@njit(cache=True, nogil=True, fastmath=True)  # type: ignore[untyped-decorator]
def _reach(weights: _Weights, total: Doubles) -> Doubles:
    """The most by which each row can lower Z.

    Splitting off shares a and b of an intent's true and false weight leaves sqrt((1 - a)(1 - b)) of its term,
    which is at least 1 - a - b. That bound adds up over rows, at no cost per intent.
    """
    rate = np.sqrt(total[::-1] / np.maximum(total, 1e-300))
    false, true, starts, intents = weights
    false_rate = rate[_FALSE]
    reach = np.empty(len(false))
    for row in range(len(false)):
        most = 0.0
        for intent in range(len(false_rate)):
            most += false_rate[intent] * false[row, intent]
        for pair in range(starts[row], starts[row + 1]):
            most += rate[_TRUE, intents[pair]] * true[pair]
        reach[row] = most
    return reach


@njit(cache=True, nogil=True)  # type: ignore[untyped-decorator]
def _reweigh(weights: _Weights, holders: NDArray[np.uint32], factors: Doubles) -> None:
    """Multiply each weight by `factors[is present, is true, intent]`."""
    false, true, starts, intents = weights
    is_present = np.zeros(len(false), np.uint8)
    is_present[holders] = 1
    for row in range(len(false)):
        side = is_present[row]
        for intent in range(false.shape[1]):
            false[row, intent] *= factors[side, _FALSE, intent]
        for pair in range(starts[row], starts[row + 1]):
            true[pair] *= factors[side, _TRUE, intents[pair]]
