"""The two forms in which the default method sees an utterance: its n-grams, and a point among other utterances."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Self

import numpy as np
from scipy import sparse

from intentry.core.arrays import Floats
from intentry.model.encoding import Batch
from intentry.model.ngrams import Ngrams, Tokens

_GRAM_SCALE = 0.7  # the two blocks of n-grams together weigh as much as the sentence vector
_SKETCH_WIDTH = 512


@dataclass(frozen=True, eq=False)
class Representation:
    ngrams: Ngrams

    @classmethod
    def fit(cls, examples: Batch) -> Self:
        return cls(Ngrams.fit(examples.tokens))

    def grams(self, texts: Sequence[Tokens]) -> sparse.csr_array:
        return self.ngrams.transform(texts, diluted=True) * np.float32(_GRAM_SCALE)

    def points(self, batch: Batch, grams: sparse.csr_array) -> Floats:
        """The sentence vectors or, without an encoder, a random projection that keeps the n-grams' cosines."""
        if batch.vectors.shape[1]:
            return batch.vectors
        sketch = (grams @ self._projection).toarray()
        return np.asarray(sketch / np.linalg.norm(sketch, axis=1, keepdims=True).clip(min=1e-9), np.float32)

    @cached_property
    def _projection(self) -> sparse.csr_array:
        """Each n-gram's column and sign. NumPy keeps a bit generator's raw stream the same in every version."""
        count = len(self.ngrams.idf)
        columns, signs = np.divmod(np.random.PCG64(0).random_raw(count) % (2 * _SKETCH_WIDTH), 2)
        entries = 2 * signs.astype(np.float32) - 1, columns.astype(np.int32), np.arange(count + 1, dtype=np.int32)
        return sparse.csr_array(entries, shape=(count, _SKETCH_WIDTH))
