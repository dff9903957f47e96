"""The default method's trained form."""

from dataclasses import dataclass
from typing import Self

import numpy as np

from intentry.core.arrays import Floats
from intentry.model.methods import Saved
from intentry.model.ngrams import Ngrams
from intentry.model.reader import Batch


@dataclass(frozen=True, eq=False)
class DefaultScorer:
    ngrams: Ngrams
    weights: Floats
    bias: Floats

    def probabilities(self, batch: Batch) -> Floats:
        grams = self.ngrams.transform(batch.tokens)
        margins = grams @ self.weights[: grams.shape[1]] + batch.vectors @ self.weights[grams.shape[1] :] + self.bias
        return np.asarray(1 / (1 + np.exp(-5 * (margins + 0.4))), np.float32)

    def to_saved(self) -> Saved:
        return Saved(
            {"words": self.ngrams.words, "characters": self.ngrams.characters},
            {"idf": self.ngrams.idf, "weights": self.weights, "bias": self.bias},
        )

    @classmethod
    def from_saved(cls, saved: Saved) -> Self:
        ngrams = Ngrams(saved.data["words"], saved.data["characters"], saved.arrays["idf"])
        return cls(ngrams, saved.arrays["weights"], saved.arrays["bias"])
