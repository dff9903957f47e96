"""The vectors that a model keeps, and what an utterance's nearest ones say about it."""

from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple, TypeAlias

import numpy as np
from numpy.typing import NDArray
from scipy import sparse

from intentry.core.arrays import Bools, Floats, Ints
from intentry.core.neighbours import similarity_blocks

Codes: TypeAlias = NDArray[np.int8]

NEIGHBOURS = 10


def quantised(vectors: Floats) -> Codes:
    """A byte a number. Their dot products are whole numbers, so they come out the same in a batch of any size."""
    return np.asarray(np.rint(vectors * (127 / np.abs(vectors).max(axis=1, keepdims=True).clip(min=1e-9))), np.int8)


class Likeness(NamedTuple):
    """A row per utterance and a column per intent."""

    example: Floats
    """The cosine to the intent's nearest example."""
    counterexample: Floats
    """The cosine to the nearest counterexample, for the intents that it was refused; 0 for the others."""
    spread: Floats
    """How much of the intent's label has spread through the log to here."""


@dataclass(frozen=True, eq=False)
class Exemplars:
    """Rows of three kinds, in this order: examples, counterexamples (which have only noes), and the log."""

    codes: Codes
    positive: sparse.csr_array
    """A row per intent, marking its examples. Each has one at least."""
    refused: Bools
    """A row per counterexample, marking the intents that it is not."""
    spread: sparse.csr_array
    """A row per code and a column per intent. It is empty where there was no log."""

    def likeness(self, vectors: Floats, folds: tuple[Ints, Ints] | None = None) -> Likeness:
        """Given `folds`, those of `vectors` and those of the codes, each is compared with other folds only."""
        intents, examples = self.positive.shape
        found = Likeness(*np.zeros((3, len(vectors), intents), np.float32))
        queries = quantised(vectors).astype(np.float32)
        scales = _inverse_lengths(queries)
        for rows, cosines in similarity_blocks(queries, self._vectors):
            cosines *= self._scales
            cosines *= scales[rows, None]
            if folds:
                cosines[folds[0][rows, None] == folds[1]] = 0
            by_intent = np.take(cosines, self.positive.indices, axis=1)
            found.example[rows] = np.maximum.reduceat(by_intent, self.positive.indptr[:-1], axis=1)
            if len(self.refused):
                against = cosines[:, examples : examples + len(self.refused)]
                found.counterexample[rows] = against.max(axis=1, keepdims=True) * self.refused[against.argmax(axis=1)]
            if self.spread.nnz:
                found.spread[rows] = self._mean_spread(cosines)
        return found

    def _mean_spread(self, cosines: Floats) -> Floats:
        count = min(NEIGHBOURS, cosines.shape[1])
        neighbours = np.sort(np.argpartition(cosines, -count, axis=1)[:, -count:], axis=1)
        return np.asarray(self.spread[neighbours.ravel()].toarray().reshape(len(cosines), count, -1).mean(axis=1))

    @cached_property
    def _vectors(self) -> Floats:
        return self.codes.astype(np.float32)

    @cached_property
    def _scales(self) -> Floats:
        return _inverse_lengths(self._vectors)


def _inverse_lengths(vectors: Floats) -> Floats:
    return np.asarray(1 / np.sqrt(np.einsum("ij,ij->i", vectors, vectors)).clip(min=1), np.float32)
