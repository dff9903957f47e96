"""The vectors that a model keeps, and what an utterance's nearest ones say about it."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple, TypeAlias

import numpy as np
from numpy.typing import NDArray
from scipy import sparse

from intentry.core.arrays import Bools, Floats, Ints
from intentry.text.encoders.products import ByteProducts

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
    nearness: Floats
    """Per utterance: the mean cosine to the neighbours from which it spread."""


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
    whitening: Floats | None = None
    """The space in which the labels spread. In a model of format 1 it is that of the codes themselves."""

    def likeness(self, vectors: Floats, folds: tuple[Ints, Ints] | None = None) -> Likeness:
        """Given `folds`, those of `vectors` and those of the codes, each is compared with other folds only."""
        intents, examples = self.positive.shape
        example, counterexample = np.zeros((2, len(vectors), intents), np.float32)
        for rows, cosines in self._labelled.cosines(vectors):
            if folds:
                cosines[folds[0][rows, None] == folds[1]] = 0
            by_intent = np.take(cosines, self.positive.indices, axis=1)
            example[rows] = np.maximum.reduceat(by_intent, self.positive.indptr[:-1], axis=1)
            if len(self.refused):
                against = cosines[:, examples:]
                counterexample[rows] = against.max(axis=1, keepdims=True) * self.refused[against.argmax(axis=1)]
        return Likeness(example, counterexample, *self._from_neighbours(vectors))

    def _from_neighbours(self, vectors: Floats) -> tuple[Floats, Floats]:
        spread = np.zeros((len(vectors), self.positive.shape[0]), np.float32)
        nearness = np.zeros(len(vectors), np.float32)
        count = min(NEIGHBOURS, len(self.codes))
        for rows, cosines in self._every.cosines(self._whitened(vectors)) if self.spread.nnz else ():
            neighbours = np.sort(np.argpartition(cosines, -count, axis=1)[:, -count:], axis=1)
            spread[rows] = self.spread[neighbours.ravel()].toarray().reshape(len(cosines), count, -1).mean(axis=1)
            nearness[rows] = np.take_along_axis(cosines, neighbours, axis=1).mean(axis=1)
        return spread, nearness

    def _whitened(self, vectors: Floats | Codes) -> Floats:
        # The last digits of a matrix product vary with the batch's size. In double precision they are rounded away.
        return np.asarray(
            vectors if self.whitening is None else vectors.astype(np.float64) @ self.whitening, np.float32
        )

    @cached_property
    def _labelled(self) -> "_CodeTable":
        return _CodeTable(self.codes[: self.positive.shape[1] + len(self.refused)])

    @cached_property
    def _every(self) -> "_CodeTable":
        return _CodeTable(self.codes if self.whitening is None else quantised(self._whitened(self.codes)))


class _CodeTable:
    def __init__(self, codes: Codes) -> None:
        self._products = ByteProducts(codes)
        self._scales = _inverse_lengths(codes)

    def cosines(self, vectors: Floats) -> Iterator[tuple[slice, Floats]]:
        """Of a few `vectors` at a time, to every code."""
        queries = quantised(vectors)
        scales = _inverse_lengths(queries)
        for rows, cosines in self._products.blocks(queries):
            cosines *= self._scales
            cosines *= scales[rows, None]
            yield rows, cosines


def _inverse_lengths(codes: Codes) -> Floats:
    vectors = codes.astype(np.float32)
    return np.asarray(1 / np.sqrt(np.einsum("ij,ij->i", vectors, vectors)).clip(min=1), np.float32)
