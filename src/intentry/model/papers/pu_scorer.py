"""The trained form of every method from Ryu et al."""

from dataclasses import dataclass
from typing import Self

import numpy as np
from scipy import sparse

from intentry.core.arrays import Floats
from intentry.detect.pu.verifiers import PuVerifiers, RbfKernel
from intentry.model.encoding import Batch
from intentry.model.methods import Saved
from intentry.text.encoders.ngrams import Ngrams

OUT_OF_SCOPE_SCALE = np.float32(0.2)
"""Scaled by this, probabilities keep their order but pass no named level of strictness."""


def features_of(batch: Batch, ngrams: Ngrams) -> sparse.csr_array:
    """Word n-grams, character n-grams and the sentence vector, side by side."""
    return sparse.hstack([ngrams.transform(batch.tokens), sparse.csr_array(batch.vectors)], format="csr")


@dataclass(frozen=True, eq=False)
class VerifierScorer:
    ngrams: Ngrams
    verifiers: PuVerifiers

    def probabilities(self, batch: Batch) -> Floats:
        features = features_of(batch, self.ngrams)
        # With no known word, a verifier answers from its bias alone, which may well be yes.
        knows_a_word = features[:, : len(self.ngrams.words)].count_nonzero(axis=1) > 0
        scale = np.where(knows_a_word, np.float32(1), OUT_OF_SCOPE_SCALE)
        return self.verifiers.probabilities(features) * scale[:, None]

    def to_saved(self) -> Saved:
        verifiers, kernel = self.verifiers, self.verifiers.kernel
        data = {
            "slope": verifiers.slope,
            "class_threshold": verifiers.class_threshold,
            "kernel": kernel and {"gamma": kernel.gamma, "shape": kernel.support.shape},
        }
        arrays = self.ngrams.to_arrays() | {"weights": verifiers.weights, "bias": verifiers.bias}
        if kernel:
            arrays |= {f"support_{part}": getattr(kernel.support, part) for part in ("data", "indices", "indptr")}
        return Saved(data, arrays)

    @classmethod
    def from_saved(cls, saved: Saved) -> Self:
        data, arrays, kernel = saved.data, saved.arrays, None
        if data["kernel"]:
            parts = tuple(arrays[f"support_{part}"] for part in ("data", "indices", "indptr"))
            support = sparse.csr_array(parts, shape=tuple(data["kernel"]["shape"]))
            support.check_format()  # scipy's products trust the indices
            kernel = RbfKernel(support, data["kernel"]["gamma"])
        return cls(
            Ngrams.from_saved(data, arrays),
            PuVerifiers(arrays["weights"], arrays["bias"], data["slope"], kernel, data["class_threshold"]),
        )
