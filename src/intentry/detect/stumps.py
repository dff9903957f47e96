"""A trained BoosTexter, which needs neither numba nor scikit-learn to score."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from scipy import sparse
from scipy.special import expit

from intentry.core.arrays import Floats, Ints


@dataclass(frozen=True, eq=False)
class Stumps:
    """A row per round: the feature that it tests, and its vote for each intent either way."""

    features: Ints
    if_present: Floats
    if_absent: Floats

    def scores(self, features: sparse.csr_array) -> Floats:
        present = sparse.csr_array(features[:, self.features] != 0).sorted_indices()
        return np.asarray(present @ self._swings + self._all_absent, np.float32)

    def probabilities(self, features: sparse.csr_array) -> Floats:
        # Boosting's score estimates half the log-odds.
        return np.asarray(expit(2 * self.scores(features)), np.float32)

    @cached_property
    def _swings(self) -> Floats:
        return self.if_present - self.if_absent

    @cached_property
    def _all_absent(self) -> Floats:
        total: Floats = self.if_absent.sum(axis=0)
        return total
