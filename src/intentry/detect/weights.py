"""Linear verifiers in their trained form, which needs no solver."""

from dataclasses import dataclass

import numpy as np
from scipy import sparse

from intentry.core.arrays import Floats

BIAS = -1.0


@dataclass(frozen=True, eq=False)
class Weights:
    """A row per feature and a column per intent."""

    grams: sparse.csr_array
    dense: Floats

    def gram_margins(self, grams: sparse.csr_array) -> Floats:
        return np.asarray((grams @ self.grams).toarray() + BIAS, np.float32)

    def margins(self, grams: sparse.csr_array, dense: Floats) -> Floats:
        # The last digits of a matrix product vary with the batch's size. In double precision they are rounded away.
        return np.asarray(self.gram_margins(grams) + dense.astype(np.float64) @ self.dense, np.float32)
