"""Nearest neighbours by dot product, which is cosine similarity for unit-length rows, in bounded memory."""

from collections.abc import Iterator
from typing import Any, NamedTuple, TypeAlias

import numpy as np

from intentry.core.arrays import Floats, Ints
from intentry.core.progress import step

Vectors: TypeAlias = Any
"""One row per item: a float32 array or a SciPy CSR matrix."""

EXACT_LIMIT = 20_000
"""The most rows for which `neighbour_graph` compares every pair."""

_BLOCK_CELLS = 4_000_000
_ROWS_PER_LIST = 200
_LISTS_PROBED = 16


class Neighbours(NamedTuple):
    """Row i holds the neighbours of query i, the most similar first."""

    indices: Ints
    similarities: Floats


def similarity_blocks(queries: Vectors, vectors: Vectors) -> Iterator[tuple[slice, Floats]]:
    """The similarities of a few queries at a time to every vector, with the rows of `queries` that they are for."""
    columns = vectors.T if isinstance(vectors, np.ndarray) else vectors.T.tocsr()
    height = max(16, _BLOCK_CELLS // max(1, vectors.shape[0]))
    for start in range(0, queries.shape[0], height):
        rows = slice(start, min(start + height, queries.shape[0]))
        block = queries[rows] @ columns
        yield rows, np.asarray(block if isinstance(block, np.ndarray) else block.toarray(), np.float32)


def nearest(queries: Vectors, vectors: Vectors, k: int) -> Neighbours:
    """Exactly the `k` vectors most similar to each query, or all if there are fewer. Ties go to the lower index."""
    found = _empty(queries.shape[0], min(k, vectors.shape[0]))
    if found.indices.size:
        for rows, block in similarity_blocks(queries, vectors):
            found.indices[rows], found.similarities[rows] = _largest(block, found.indices.shape[1])
    return found


def approximately_nearest(queries: Floats, vectors: Floats, k: int) -> Neighbours:
    """Like `nearest`, but each query meets only the few thousand vectors around it, and may miss a neighbour."""
    import faiss
    from threadpoolctl import threadpool_limits

    count, width = vectors.shape
    index = faiss.index_factory(width, f"IVF{max(1, count // _ROWS_PER_LIST)},Flat", faiss.METRIC_INNER_PRODUCT)
    index.cp.max_points_per_centroid, index.cp.min_points_per_centroid = 50, 1
    index.nprobe = _LISTS_PROBED
    with threadpool_limits(1):  # so that the index is the same on any number of cores
        index.train(vectors)
        index.add(vectors)
    found = _empty(len(queries), min(k, count))
    # Queries that probe the same lists run together, while those lists are in the processor's cache.
    order = np.argsort(index.quantizer.assign(queries, 1)[:, 0], kind="stable")
    with step("Finding neighbours", len(queries)) as advance:
        for rows in np.array_split(order, len(order) // 4096 + 1):
            found.similarities[rows], found.indices[rows] = index.search(queries[rows], found.indices.shape[1])
            advance(len(rows))
    short = np.flatnonzero((found.indices < 0).any(axis=1))  # their lists held fewer than k
    found.indices[short], found.similarities[short] = nearest(queries[short], vectors, k)
    return found


def neighbour_graph(vectors: Vectors, k: int) -> Neighbours:
    """Each row's `k` nearest other rows: exact for sparse rows and up to `EXACT_LIMIT`, else approximate."""
    count = vectors.shape[0]
    search = approximately_nearest if isinstance(vectors, np.ndarray) and count > EXACT_LIMIT else nearest
    indices, similarities = search(vectors, vectors, k + 1)
    # A row need not come first among its own neighbours, or at all: it may have copies.
    others = np.argsort(indices == np.arange(count)[:, None], axis=1, kind="stable")[:, :-1]
    return Neighbours(np.take_along_axis(indices, others, 1), np.take_along_axis(similarities, others, 1))


def _empty(queries: int, k: int) -> Neighbours:
    return Neighbours(np.empty((queries, k), np.int64), np.empty((queries, k), np.float32))


def _largest(block: Floats, k: int) -> Neighbours:
    if k == 1:
        columns = block.argmax(axis=1)[:, None]
    else:
        # Partitioning finds the k-th value quickly, but would choose among its equals arbitrarily.
        least = np.partition(block, -k, axis=1)[:, [-k]]
        chosen = block >= least
        for row in np.flatnonzero(np.count_nonzero(chosen, axis=1) > k):
            surplus = np.count_nonzero(chosen[row]) - k
            chosen[row, np.flatnonzero(block[row] == least[row])[-surplus:]] = False
        columns = np.flatnonzero(chosen).reshape(-1, k) % block.shape[1]
        order = np.argsort(-np.take_along_axis(block, columns, 1), axis=1, kind="stable")
        columns = np.take_along_axis(columns, order, 1)
    return Neighbours(columns, np.take_along_axis(block, columns, 1))
