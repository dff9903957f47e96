"""What to label next: first what covers the log, then what the labels so far leave in doubt."""

import heapq
from dataclasses import dataclass

import numpy as np
from scipy.sparse import csr_matrix, diags

from intentry.core.arrays import Bools, Floats, Ints
from intentry.core.neighbours import neighbour_graph

_COVERED = 30  # reading one utterance tells something of this many neighbours
_LINKED = 10
_HOPS = 10
_RIDGE = 0.3
_DOUBT_SCALE = 0.2
_ROWS_PER_ANSWER = 2
_FEWEST_ROWS = 30


@dataclass(frozen=True)
class Neighbourhood:
    """Who lies near whom, which labels do not change."""

    vectors: Floats
    covers: csr_matrix
    """How well reading the row stands in for reading the column."""
    links: csr_matrix
    """Two-way links to the nearest rows, each row summing to one."""
    nearest: Ints
    """Each row's nearest other rows, the nearest first."""

    @classmethod
    def of(cls, vectors: Floats) -> "Neighbourhood":
        size, near = len(vectors), neighbour_graph(vectors, _COVERED)
        itself = np.arange(size)[:, None]

        def matrix(columns: Ints, values: Floats) -> csr_matrix:
            rows = np.broadcast_to(itself, columns.shape)
            return csr_matrix((values.ravel(), (rows.ravel(), columns.ravel())), shape=(size, size), dtype=np.float32)

        covered_by = matrix(
            np.hstack([itself, near.indices]), np.hstack([np.ones((size, 1), np.float32), near.similarities.clip(0)])
        )
        nearest = near.indices[:, : min(_LINKED, 1 + size // 30)]
        links = matrix(nearest, np.ones(nearest.shape, np.float32))
        links += links.T
        links = (diags(1 / np.maximum(links.sum(axis=1).A1, 1)) @ links).tocsr()
        return cls(vectors, covered_by.T.tocsr(), links, nearest)

    def guesses(self, labelled: Ints, answers: Bools) -> Floats:
        """From 0 to about 1 for each row and answer: half labels spread along the links, half a ridge regression."""
        known, vectors = answers.astype(np.float32), self.vectors[labelled]
        spread = np.zeros((len(self.vectors), answers.shape[1]), np.float32)
        for _ in range(_HOPS):
            spread[labelled] = known
            spread = self.links @ spread
        gram = vectors.T @ vectors + _RIDGE * np.eye(vectors.shape[1], dtype=np.float32)
        guesses: Floats = (spread + self.vectors @ np.linalg.solve(gram, vectors.T @ known)) / 2
        return guesses

    def choose(self, count: int, *, worth: Floats, read: Ints, free: Bools) -> list[int]:
        """Greedily, the `free` rows that most raise how well the rows are covered, each counted at its `worth`."""
        covers, covered = self.covers, np.zeros(len(worth), np.float32)
        if len(read):
            covered = covers[read].max(axis=0).toarray().ravel()

        def gain(row: int) -> float:
            near = slice(*covers.indptr[row : row + 2])
            others = covers.indices[near]
            return float(np.maximum(covers.data[near] - covered[others], 0) @ worth[others])

        # A gain can only fall as rows are chosen, so a stale one that still tops the heap needs just one more look.
        gains = np.maximum(covers.data - covered[covers.indices], 0) * worth[covers.indices]
        bounds = np.add.reduceat(gains.astype(np.float64), covers.indptr[:-1]) * 1.001
        heap = list(zip((-bounds[free]).tolist(), np.flatnonzero(free).tolist(), strict=True))
        heapq.heapify(heap)
        chosen: list[int] = []
        while heap and len(chosen) < count:
            _, row = heapq.heappop(heap)
            if heap and (fresh := (-gain(row), row)) > heap[0]:
                heapq.heappush(heap, fresh)
                continue
            chosen.append(row)
            near = slice(*covers.indptr[row : row + 2])
            np.maximum.at(covered, covers.indices[near], covers.data[near])
        return chosen


def doubt(guesses: Floats, labelled: int) -> Floats:
    """Near 1 where the best two answers are level. While most labels still bring a new answer, all is in doubt."""
    answers = guesses.shape[1]
    if answers < 2 or labelled < max(_FEWEST_ROWS, _ROWS_PER_ANSWER * answers):
        return np.ones(len(guesses), np.float32)
    best_two = np.partition(guesses, -2, axis=1)[:, -2:]
    doubts: Floats = np.exp(-2 * (best_two[:, 1] - best_two[:, 0]) / _DOUBT_SCALE)
    return doubts
