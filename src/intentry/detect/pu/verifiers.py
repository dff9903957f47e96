"""Trained verifiers as plain arrays, which score without scikit-learn."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Self

import numpy as np
from scipy import sparse
from scipy.special import expit, logit, softmax

from intentry.core.arrays import Floats

_KERNEL_CELLS = 4_000_000  # the most kernel values held at once


@dataclass(frozen=True, eq=False)
class RbfKernel:
    """Maps a row to exp(-gamma × squared distance) from each of the `support` rows."""

    support: sparse.csr_array
    gamma: float

    def __call__(self, features: sparse.csr_array) -> Floats:
        lengths = features.power(2).sum(axis=1)[:, None] + self.support.power(2).sum(axis=1)
        distances = lengths - 2 * (self.support @ features.T).toarray().T
        return np.asarray(np.exp(-self.gamma * distances), np.float32)


@dataclass(frozen=True, eq=False)
class PuVerifiers:
    """A column of weights per intent, over the features or else over a kernel's values."""

    weights: Floats
    bias: Floats
    slope: float = 1.0
    """What turns a margin into log-odds."""
    kernel: RbfKernel | None = None
    class_threshold: float | None = None
    """For one multi-class model: the share of a softmax that makes a yes. Its last column is the class "none"."""

    def margins(self, features: sparse.csr_array) -> Floats:
        """From 0 up means yes."""
        if self.kernel is None:
            scores = features @ self.weights + self.bias
        else:
            size = max(1, _KERNEL_CELLS // len(self.weights))
            blocks = (self.kernel(features[start : start + size]) for start in range(0, features.shape[0] or 1, size))
            # A sparse product sums in the same order whatever the batch; a dense one may not.
            columns = sparse.csr_array(self.weights.T)
            scores = np.concatenate([(columns @ block.T).T for block in blocks]) + self.bias
        if self.class_threshold is not None:
            scores = logit(softmax(scores.astype(np.float64), axis=1)[:, :-1]) - logit(self.class_threshold)
        return np.asarray(scores, np.float32)

    def probabilities(self, features: sparse.csr_array) -> Floats:
        return np.asarray(expit(self.slope * self.margins(features)), np.float32)

    @classmethod
    def side_by_side(cls, parts: Sequence[Self]) -> Self:
        """One model from several of one kind."""
        first, bias = parts[0], np.concatenate([part.bias for part in parts])
        if first.kernel is None:
            return cls(np.hstack([part.weights for part in parts]), bias, first.slope)
        support = sparse.vstack([part.kernel.support for part in parts if part.kernel], format="csr")
        weights = sparse.block_diag([part.weights for part in parts], format="csr")
        # Intents share many support vectors, and each needs keeping and comparing only once.
        places: dict[tuple[bytes, bytes], int] = {}
        rows = zip(*(np.split(part, support.indptr[1:-1]) for part in (support.indices, support.data)), strict=True)
        firsts = [places.setdefault((at.tobytes(), values.tobytes()), row) for row, (at, values) in enumerate(rows)]
        kept, place = np.unique(firsts, return_inverse=True)
        merge = sparse.csr_array((np.ones(len(place), np.float32), (place, np.arange(len(place)))))
        return cls((merge @ weights).toarray(), bias, first.slope, RbfKernel(support[kept], first.kernel.gamma))
