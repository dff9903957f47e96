"""The paper's clustering: complete link on cosine distance, with distances computed on the fly.

A nearest-neighbour chain walks from a cluster to its nearest until two are each other's nearest, and merges those.
That gives the same tree as always merging the closest pair, and needs only one cluster's distances at a time.

Ties: a cluster is known by its first row, and of equally close pairs the one with the earliest rows merges first.
At distance 1, where the features say nothing more, the two smallest clusters merge first.
"""

import heapq
from itertools import pairwise
from typing import Any, NamedTuple

import numpy as np
from numba import njit
from numpy.typing import NDArray
from scipy.sparse import csr_array
from sklearn.preprocessing import normalize

from intentry.core.arrays import Bools, Ints
from intentry.core.neighbours import Vectors
from intentry.core.progress import step
from intentry.discover.tree import MergeTree

_NONE = -1
_SCALE = 10**12  # similarities are compared as whole numbers, so that rounding errors break no tie
_CLOSED_PER_ROUND = 1000  # between rounds the index is rebuilt, progress is reported and Ctrl-C is heard


class _Sparse(NamedTuple):
    starts: Ints
    indices: Ints
    weights: NDArray[np.float64]


class _Forest(NamedTuple):
    """Clusters as linked lists of rows. The other arrays are read at a cluster's first row."""

    following: Ints
    last: Ints
    size: Ints
    open: Bools
    """Whether the cluster may still merge below distance 1."""
    merged_into: Ints
    merged_at: Ints
    """The scaled similarity of that merge."""


class _Scratch(NamedTuple):
    """Room for one search. The first two are all zeros between searches."""

    row: NDArray[np.float64]
    bounds: NDArray[np.float64]
    candidates: Ints


def complete_link(features: Vectors) -> MergeTree:
    """The whole merge tree of the rows of a sparse matrix with no negative weight."""
    count = features.shape[0]
    unit = csr_array(features, dtype=np.float64, copy=True)
    unit.eliminate_zeros()
    unit = normalize(unit).sorted_indices() if unit.nnz else unit
    forest = _Forest(
        following=np.full(count, _NONE),
        last=np.arange(count),
        size=np.ones(count, np.int64),
        open=np.ones(count, bool),
        merged_into=np.full(count, _NONE),
        merged_at=np.zeros(count, np.int64),
    )
    rows = _arrays(unit)
    _merge_copies(rows, forest)
    with step("Clustering", int(forest.open.sum())) as advance:
        while len(leaders := np.flatnonzero(forest.open)):
            index = _arrays(unit[leaders].tocsc())
            index = index._replace(indices=leaders[index.indices])
            advance(_follow_chains(rows, index, leaders, forest, _CLOSED_PER_ROUND))

    merged = np.flatnonzero(forest.merged_into != _NONE)
    merged = merged[np.lexsort((merged, forest.merged_into[merged], -forest.merged_at[merged]))]
    roots = np.flatnonzero(forest.merged_into == _NONE)
    pairs = np.concatenate(
        [np.column_stack([forest.merged_into[merged], merged]), _smallest_first(roots, forest.size[roots])]
    )
    heights = np.concatenate([(_SCALE - forest.merged_at[merged]) / _SCALE, np.ones(len(roots) - 1)])
    return MergeTree.from_merges(pairs, heights)


def _arrays(matrix: Any) -> _Sparse:
    return _Sparse(matrix.indptr.astype(np.int64), matrix.indices.astype(np.int64), matrix.data)


def _merge_copies(rows: _Sparse, forest: _Forest) -> None:
    """Equal rows merge first, and stay out of their cluster's list: a copy is never farther than its original."""
    originals: dict[tuple[bytes, bytes], int] = {}
    for row, (start, end) in enumerate(pairwise(rows.starts.tolist())):
        original = originals.setdefault((rows.indices[start:end].tobytes(), rows.weights[start:end].tobytes()), row)
        if original != row and start < end:
            forest.size[original] += 1
            forest.open[row], forest.merged_into[row], forest.merged_at[row] = False, original, _SCALE


def _smallest_first(clusters: Ints, sizes: Ints) -> Ints:
    waiting, pairs = sorted(zip(sizes.tolist(), clusters.tolist(), strict=True)), []
    while len(waiting) > 1:
        (size, one), (other_size, other) = heapq.heappop(waiting), heapq.heappop(waiting)
        pairs.append((one, other))
        heapq.heappush(waiting, (size + other_size, min(one, other)))
    return np.array(pairs, np.int64).reshape(-1, 2)


@njit(cache=True, nogil=True)  # type: ignore[untyped-decorator]
def _follow_chains(rows: _Sparse, index: _Sparse, leaders: Ints, forest: _Forest, quota: int) -> int:
    """Merge until `quota` clusters are closed or none is open, and return how many were closed."""
    chain, depth, closed, start = np.empty(len(leaders), np.int64), 0, 0, 0
    count = len(forest.open)
    scratch = _Scratch(np.zeros(len(index.starts)), np.zeros(count), np.empty(count + 1, np.int64))
    while closed < min(quota, len(leaders)):
        if depth == 0:
            while not forest.open[leaders[start]]:
                start += 1
            chain[0], depth = leaders[start], 1
        tip, previous = chain[depth - 1], chain[depth - 2] if depth > 1 else _NONE
        nearest, similarity = _nearest_cluster(tip, previous, rows, index, forest, scratch)
        if nearest == _NONE:
            forest.open[tip] = False
            depth, closed = depth - 1, closed + 1
        elif nearest == previous:
            kept, gone = min(tip, nearest), max(tip, nearest)
            forest.following[forest.last[kept]], forest.last[kept] = gone, forest.last[gone]
            forest.size[kept] += forest.size[gone]
            forest.open[gone], forest.merged_into[gone], forest.merged_at[gone] = False, kept, similarity
            depth, closed = depth - 2, closed + 1
        else:
            chain[depth] = nearest
            depth += 1
    return closed


@njit(cache=True)  # type: ignore[untyped-decorator]
def _nearest_cluster(
    cluster: int, previous: int, rows: _Sparse, index: _Sparse, forest: _Forest, scratch: _Scratch
) -> tuple[int, int]:
    """The nearest open cluster below distance 1, if there is one, and the scaled similarity to it.

    The `previous` cluster on the chain is known to be near, which rules out more of the others.
    """
    # Two clusters are at most as similar as their first rows, so the index of first rows rules most of them out.
    bounds, candidates, found = scratch.bounds, scratch.candidates, 0
    for entry in range(rows.starts[cluster], rows.starts[cluster + 1]):
        term, weight = rows.indices[entry], rows.weights[entry]
        for posting in range(index.starts[term], index.starts[term + 1]):
            other = index.indices[posting]
            candidates[found] = other
            found += bounds[other] == 0
            bounds[other] += weight * index.weights[posting]

    nearest = previous
    best = _least_similarity(cluster, previous, 0, rows, forest, scratch.row) if previous != _NONE else 0
    for other in candidates[:found]:
        floor = best - (other < nearest)  # an earlier cluster wins a tie
        if _scaled(bounds[other]) > floor and forest.open[other] and other != cluster:
            similarity = _least_similarity(cluster, other, floor, rows, forest, scratch.row)
            if similarity > floor:
                nearest, best = other, similarity
        bounds[other] = 0
    return nearest, best


@njit(cache=True, inline="always")  # type: ignore[untyped-decorator]
def _scaled(similarity: float) -> int:
    return int(similarity * _SCALE + 0.5)


@njit(cache=True, inline="always")  # type: ignore[untyped-decorator]
def _least_similarity(
    one: int, other: int, floor: int, rows: _Sparse, forest: _Forest, scratch: NDArray[np.float64]
) -> int:
    """The scaled similarity of the two clusters' least similar rows, or the first found that is `floor` or less."""
    least = _SCALE
    while one != _NONE and least > floor:
        for entry in range(rows.starts[one], rows.starts[one + 1]):
            scratch[rows.indices[entry]] = rows.weights[entry]
        row = other
        while row != _NONE and least > floor:
            similarity = 0.0
            for entry in range(rows.starts[row], rows.starts[row + 1]):
                similarity += scratch[rows.indices[entry]] * rows.weights[entry]
            least, row = min(least, _scaled(similarity)), forest.following[row]
        for entry in range(rows.starts[one], rows.starts[one + 1]):
            scratch[rows.indices[entry]] = 0.0
        one = forest.following[one]
    return least
