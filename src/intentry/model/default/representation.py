"""The two forms in which the default method sees an utterance: its n-grams, and a point among other utterances."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Self

import numpy as np
from scipy import sparse

from intentry.core.arrays import Floats
from intentry.model.encoding import Batch
from intentry.text.encoders.ngrams import Ngrams, Tokens

_GRAM_SCALE = 0.7  # the two blocks of n-grams together weigh as much as the sentence vector


@dataclass(frozen=True, eq=False)
class Representation:
    ngrams: Ngrams

    @classmethod
    def fit(cls, examples: Batch) -> Self:
        return cls(Ngrams.fit(examples.tokens))

    def grams(self, texts: Sequence[Tokens]) -> sparse.csr_array:
        grams = self.ngrams.transform(texts, diluted=True)
        grams.data *= np.float32(_GRAM_SCALE)
        return grams

    def points(self, batch: Batch, grams: sparse.csr_array) -> Floats:
        """The sentence vectors or, without an encoder, a random projection that keeps the n-grams' cosines."""
        return batch.vectors if batch.vectors.shape[1] else self.ngrams.sketch(grams)
