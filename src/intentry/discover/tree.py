"""A merge tree in a form that is cut in one pass, however often the granularity changes."""

from dataclasses import dataclass
from typing import Self

import numpy as np
from numpy.typing import NDArray

from intentry.core.arrays import Ints


@dataclass(frozen=True, eq=False)
class MergeTree:
    """Leaves in a row, as a dendrogram draws them, so that every cluster is a run of neighbouring leaves."""

    places: Ints
    """For each item, the place of its leaf in the row. Items that share a leaf are never parted."""
    joins: Ints
    """For each gap between two leaves, the number of the merge that closes it."""
    heights: NDArray[np.float64]
    """For each merge, its distance from 0 to 1, in rising order."""
    natural_count: int | None = None
    """The number of clusters that the tree was built around, if any."""

    @classmethod
    def from_merges(cls, pairs: Ints, heights: NDArray[np.float64]) -> Self:
        """From the merges that join n leaves into one, in order. A pair names any one leaf of each side."""
        count = len(pairs) + 1
        parent, last = list(range(count)), list(range(count))
        following, closed_by = [0] * count, [0] * count

        def first_of(leaf: int) -> int:
            while parent[leaf] != leaf:
                parent[leaf] = parent[parent[leaf]]
                leaf = parent[leaf]
            return leaf

        for number, pair in enumerate(pairs.tolist()):
            left, right = sorted(map(first_of, pair))
            following[last[left]], closed_by[last[left]] = right, number
            parent[right], last[left] = left, last[right]
        row = [0]
        while len(row) < count:
            row.append(following[row[-1]])
        return cls(np.argsort(row), np.array(closed_by, np.int64)[row[:-1]], heights)

    @property
    def leaves(self) -> int:
        """The most clusters that a cut can give."""
        return len(self.joins) + 1

    def cut(self, count: int) -> Ints:
        """Each item's cluster, from 0, when merging stops at `count` clusters."""
        open_gaps = self.joins >= self.leaves - count
        return np.concatenate([[0], np.cumsum(open_gaps)])[self.places]

    def count_at(self, threshold: float) -> int:
        """How many clusters are left when every merge up to this distance is made."""
        return self.leaves - int(np.searchsorted(self.heights, threshold, side="right"))

    def threshold_at(self, count: int) -> float:
        """The distance of the last merge made at `count` clusters."""
        return float(self.heights[self.leaves - count - 1]) if count < self.leaves else 0.0

    def nodes(self, count: int) -> Ints:
        """Each leaf's cluster at `count` clusters, by a number that means the same leaves in every cut.

        The root is 1, and the j-th split from the top makes 2j and 2j + 1.
        """
        splits = self.leaves - 1 - self.joins
        bounds = np.concatenate([[0], splits[splits < count], [0]])
        numbers = np.maximum(2 * bounds[:-1] + 1, 2 * bounds[1:])
        return np.asarray(numbers[np.concatenate([[0], np.cumsum(splits < count)])], np.int64)

    def over(self, places: Ints) -> "MergeTree":
        """The part of the tree that spans these leaves, with one item for each entry of `places`."""
        kept, places = np.unique(places, return_inverse=True)
        # Two leaves meet at the last merge between them.
        joins = np.maximum.reduceat(self.joins[: kept[-1]], kept[:-1])
        merges, joins = np.unique(joins, return_inverse=True)
        return MergeTree(places, joins, self.heights[merges])
