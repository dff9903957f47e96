"""Ward linkage that can be made to pass through a given partition, which SciPy's cannot."""

import numpy as np

from intentry.core.arrays import Floats, Ints
from intentry.discover.tree import MergeTree

_Merge = tuple[float, int, int]
"""The variance that it adds, and a row of each side."""


def ward(points: Floats, groups: Ints | None = None) -> MergeTree:
    """Each merge's height is the share of the total variance that has been merged away by then.

    Any `groups` are each finished before two of them join. It holds all pairs, so it is for a few thousand rows.
    """
    groups = np.zeros(len(points), np.int64) if groups is None else groups
    members = [np.flatnonzero(groups == group) for group in np.unique(groups)]
    within = [merge for rows in members for merge in _merges(points[rows], np.ones_like(rows), rows)]
    between = _merges(
        np.array([points[rows].mean(axis=0) for rows in members]),
        np.array([len(rows) for rows in members]),
        np.array([rows[0] for rows in members]),
    )
    merges = np.array(sorted(within) + sorted(between)).reshape(-1, 3)
    lost = np.cumsum(merges[:, 0])
    return MergeTree.from_merges(merges[:, 1:].astype(np.int64), lost / (lost.max(initial=0) or 1))


def _merges(centres: Floats, weights: Ints, names: Ints) -> list[_Merge]:
    """By a nearest-neighbour chain, so not in order of cost."""
    sizes, squares = weights.astype(np.float32), np.einsum("ij,ij->i", centres, centres)
    costs = np.maximum(squares[:, None] + squares - 2 * (centres @ centres.T), 0)
    costs *= np.outer(sizes, sizes) / (sizes[:, None] + sizes)
    np.fill_diagonal(costs, np.inf)

    merges: list[_Merge] = []
    chain: list[int] = []
    while len(merges) < len(centres) - 1:
        chain = chain or [0]
        tip, nearest = chain[-1], int(costs[chain[-1]].argmin())
        if len(chain) == 1 or costs[tip, nearest] < costs[tip, chain[-2]]:
            chain.append(nearest)
            continue
        kept, gone = sorted([chain.pop(), chain.pop()])
        cost = costs[kept, gone]
        merges.append((float(cost), names[kept], names[gone]))
        # Lance and Williams's update.
        joined = (sizes[kept] + sizes) * costs[kept] + (sizes[gone] + sizes) * costs[gone] - sizes * cost
        sizes[kept] += sizes[gone]
        costs[kept] = costs[:, kept] = np.maximum(joined / (sizes[kept] + sizes), np.minimum(costs[kept], costs[gone]))
        costs[:, gone] = np.inf
    return merges
