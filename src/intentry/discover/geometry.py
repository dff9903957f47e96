"""What clustering, cutting and mapping all need: unit rows, samples, centres and the graph of neighbours."""

import math
from typing import Any

import numpy as np
from scipy.sparse import csr_array

from intentry.core.arrays import Floats, Ints
from intentry.core.neighbours import Vectors, neighbour_graph

NEIGHBOURS = 15


def unit_rows(vectors: Vectors) -> Any:
    """Scales the rows in place. A row of zeros stays so."""
    from sklearn.preprocessing import normalize  # scikit-learn takes a second to import, which an export must not pay

    return normalize(vectors, copy=False) if min(vectors.shape) else vectors


def sample(count: int, most: int) -> Ints:
    """Up to `most` of `count` positions, in order, and the same every time."""
    return np.sort(np.random.default_rng(0).permutation(count)[:most])


def commonest_and_sample(counts: Ints, most: int) -> Ints:
    """Like `sample`, with up to a tenth of the places kept for the rows that were said most often."""
    commonest = np.argsort(-counts, kind="stable")[: most // 10]
    commonest = commonest[counts[commonest] > 1]
    rest = np.delete(np.arange(len(counts)), commonest)
    return np.union1d(commonest, rest[sample(len(rest), most - len(commonest))])


def sums(vectors: Vectors, rows: Ints, groups: Ints, count: int) -> Any:
    """For each of `count` groups, the sum of its rows. `rows[i]` is in `groups[i]`."""
    return csr_array((np.ones(len(rows), np.float32), (groups, rows)), shape=(count, vectors.shape[0])) @ vectors


def dense(matrix: Vectors) -> Floats:
    return np.asarray(matrix if isinstance(matrix, np.ndarray) else matrix.toarray(), np.float32)


def links(points: Vectors, most: int = NEIGHBOURS) -> csr_array:
    """A symmetric graph that ties each row to its nearest others, the nearer the stronger.

    Weights follow rank and not distance, so that a dense intent and a diffuse one hold together equally well.
    """
    count = points.shape[0]
    # In a small log, more neighbours would reach beyond a row's own intent.
    k = min(most, math.ceil(math.sqrt(count) / 2), max(count // 8, 1), count - 1)
    indices, _ = neighbour_graph(points, k)
    weights = np.tile(1 / (np.arange(k, dtype=np.float32) + 3), count)
    graph = csr_array((weights, indices.ravel(), np.arange(count + 1) * k), shape=(count, count))
    return graph + graph.T
