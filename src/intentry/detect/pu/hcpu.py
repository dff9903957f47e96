"""Algorithm 1 of Ryu et al.: hierarchical clustering from positive and unlabelled examples.

The positives form one fixed cluster, and each unlabelled row another. The closest two clusters merge, except that a
cluster whose turn it is to join the positives is removed. What is left at the end is reliably negative.

Ties are common under Jaccard distance, so they have a rule: clusters are ordered by their earliest row, with the
positives before all, and of equally close pairs the first in that order goes first. So a removal precedes a merge.

The pseudo-code takes cubic time over an n × n matrix. Here the same answer comes from single rows of that matrix.
"""

from bisect import bisect_left
from collections.abc import Iterator
from dataclasses import dataclass
from enum import StrEnum
from itertools import islice
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray
from scipy import sparse

from intentry.core.arrays import Bools, Ints
from intentry.core.errors import InputError
from intentry.detect.estimator import check_number

Distances: TypeAlias = NDArray[np.float64]

_DECIMALS = 10  # equal averages must tie in whichever order they were summed
_MOST_PAIRS_KEPT = 25_000_000  # 300 MB; further rows are computed again when needed
_POSITIVES = -1  # the fixed cluster's name, which sorts before every row


class Linkage(StrEnum):
    SINGLE = "single"
    COMPLETE = "complete"
    AVERAGE = "average"


class Hcpu:
    """Algorithm 1 over one collection of word sets. Its distances are shared by every intent that it is asked about.

    `words` has a row per utterance, non-zero at its words. Clustering stops when the closest pair is `max_distance`
    apart (the paper's t_d) or only `min_clusters` are left, the positives included (its t_k).
    """

    def __init__(self, words: Any, linkage: Linkage | str, max_distance: float, min_clusters: int = 2) -> None:
        if linkage not in tuple(Linkage):
            raise InputError(f"There is no linkage {linkage!r}. Choose one of: {', '.join(Linkage)}.")
        check_number("max_distance", max_distance, above=0, at_most=1)
        check_number("min_clusters", min_clusters, above=1, whole=True)
        self._distances = _Jaccard(words, max_distance)
        self._linkage, self._min_clusters = Linkage(linkage), min_clusters

    def reliable_negatives(self, positive: Bools, unlabelled: Bools) -> Bools:
        """The unlabelled rows that are left when clustering stops."""
        if self._linkage is Linkage.SINGLE:
            removals = _single_linkage_removals(self._distances, positive, unlabelled, self._min_clusters)
        else:
            removals = _NeighbourChain(self._distances, positive, unlabelled, self._linkage).run(self._min_clusters)
        return _without(unlabelled, removals)


class _Jaccard:
    """Rows of the distance matrix, on demand. Two empty sets share no word, so they are 1 apart."""

    def __init__(self, words: Any, limit: float) -> None:
        sets = sparse.csr_array(words != 0)
        by_word = sets.tocsc()
        self.limit = limit
        self._sizes = np.diff(sets.indptr)
        self._words = np.split(sets.indices, sets.indptr[1:-1])
        self._holders = np.split(by_word.indices, by_word.indptr[1:-1])
        self._near: dict[int, tuple[NDArray[np.int32], Distances]] = {}
        self._room = _MOST_PAIRS_KEPT

    def to_all(self, row: int) -> Distances:
        if not self._sizes[row]:
            return np.ones(len(self._sizes))
        holders = np.concatenate([self._holders[word] for word in self._words[row]])
        shared = np.bincount(holders, minlength=len(self._sizes))
        union = self._sizes + self._sizes[row] - shared
        distances: Distances = (union - shared) / union
        return distances

    def near(self, row: int) -> tuple[NDArray[np.int32], Distances]:
        """The rows closer than the limit, and their distances."""
        if row in self._near:
            return self._near[row]
        distances = self.to_all(row)
        rows = np.flatnonzero(distances < self.limit).astype(np.int32)
        found = rows, distances[rows]
        if len(rows) <= self._room:
            self._near[row], self._room = found, self._room - len(rows)
        return found


@dataclass(frozen=True, slots=True)
class _Removal:
    distance: float
    rows: list[int]

    @property
    def turn(self) -> tuple[float, int, int]:
        return self.distance, _POSITIVES, min(self.rows)


def _without(rows: Bools, removals: list[_Removal]) -> Bools:
    left = rows.copy()
    left[[row for removal in removals for row in removal.rows]] = False
    return left


def _single_linkage_removals(distances: _Jaccard, positive: Bools, unlabelled: Bools, fewest: int) -> list[_Removal]:
    """A row at distance d from the positives takes with it all that it is chained to by links shorter than d.

    Only rows that are still there form links, which is why this is not a matter of connected components.
    """
    to_positives = np.ones(len(positive))
    for row in np.flatnonzero(positive).tolist():
        rows, gaps = distances.near(row)
        to_positives[rows] = np.minimum(to_positives[rows], gaps)

    reached = np.flatnonzero(unlabelled & (to_positives < distances.limit))
    left, removals = unlabelled.copy(), []
    for row in reached[np.argsort(to_positives[reached])].tolist():
        if left[row]:
            removals.append(_Removal(to_positives[row], _take_cluster(distances, row, left, to_positives[row])))
    removals.sort(key=lambda removal: removal.turn)

    def stops_before(turn: int) -> bool:
        clusters = _clusters(distances, _without(unlabelled, removals[:turn]), removals[turn].distance)
        return len(list(islice(clusters, fewest))) < fewest

    if removals and stops_before(len(removals) - 1):
        return removals[: bisect_left(range(len(removals)), True, key=stops_before)]
    return removals


def _take_cluster(distances: _Jaccard, start: int, left: Bools, below: float) -> list[int]:
    """Take out of `left` the rows that links shorter than `below` chain to `start`."""
    cluster, left[start] = [start], False
    for row in cluster:
        rows, gaps = distances.near(row)
        rows = rows[gaps < below]
        rows = rows[left[rows]]
        left[rows] = False
        cluster += rows.tolist()
    return cluster


def _clusters(distances: _Jaccard, left: Bools, below: float) -> Iterator[list[int]]:
    return (_take_cluster(distances, row, left, below) for row in np.flatnonzero(left).tolist() if left[row])


class _NeighbourChain:
    """Complete and average linkage, by following nearest neighbours until two are each other's.

    A merge never brings a cluster nearer to a third than the nearer of its parts was. So such a pair would merge
    sooner or later, a cluster nearest to the positives would be removed, and each can be done out of turn.
    """

    def __init__(self, distances: _Jaccard, positive: Bools, unlabelled: Bools, linkage: Linkage) -> None:
        self._distances, self._average = distances, linkage is Linkage.AVERAGE
        self._positives = np.flatnonzero(positive)
        self._open = unlabelled.copy()  # rows whose cluster may yet merge or be removed
        self._names: Ints = np.arange(len(positive))  # each row's cluster, named by its earliest row
        self._to_positives = self._to_rows(self._positives)
        self._merges: list[tuple[float, int, int]] = []
        self._removals: list[_Removal] = []
        self._survivors = 0

    def run(self, fewest: int) -> list[_Removal]:
        # Only a cluster with a row near the positives can be removed. The others matter only as a count.
        near = self._to_positives.round(_DECIMALS) < self._distances.limit
        for row in np.flatnonzero(near & self._open).tolist():
            self._settle(row)
        while self._removals and self._survivors + 1 < fewest and self._open.any():
            self._settle(int(self._open.argmax()))
        if (too_many := fewest - self._survivors - 1) <= 0:
            return self._removals
        turns = sorted(self._merges + [removal.turn for removal in self._removals])
        taken = set(turns[:-too_many])
        return [removal for removal in self._removals if removal.turn in taken]

    def _settle(self, row: int) -> None:
        """Go on until the cluster of `row` is removed or has nothing near enough to merge with."""
        chain: list[int] = []
        while self._open[row]:
            chain = chain or [int(self._names[row])]
            name = chain[-1]
            members = np.flatnonzero(self._names == name)
            distance, nearest = self._nearest(members)
            if distance >= self._distances.limit:
                self._survivors += 1
                self._open[members] = False
                chain.pop()
            elif nearest == _POSITIVES:
                self._removals.append(_Removal(distance, members.tolist()))
                self._open[members] = False
                chain.pop()
            elif chain[-2:-1] == [nearest]:
                first, second = sorted((name, nearest))
                self._merges.append((distance, first, second))
                self._names[self._names == second] = first
                del chain[-2:]
            else:
                chain.append(nearest)

    def _nearest(self, members: Ints) -> tuple[float, int]:
        others = self._open.copy()
        others[members] = False
        names, gaps = self._names[others], self._to_rows(members)[others]
        sizes = np.bincount(names, minlength=len(others))
        if self._average:
            to_clusters = np.bincount(names, gaps, len(others)) / sizes.clip(min=1)
            to_positives = self._to_positives[members].mean()
        else:
            to_clusters = np.zeros(len(others))
            np.maximum.at(to_clusters, names, gaps)
            to_positives = self._to_positives[members].max()
        to_clusters = np.where(sizes > 0, to_clusters.round(_DECIMALS), np.inf)
        nearest = int(to_clusters.argmin())
        return min((float(to_positives.round(_DECIMALS)), _POSITIVES), (float(to_clusters[nearest]), nearest))

    def _to_rows(self, members: Ints) -> Distances:
        """The linkage distance from one cluster to each single row."""
        combined = np.zeros(len(self._names))
        for row in members.tolist():
            (np.add if self._average else np.maximum)(combined, self._distances.to_all(row), out=combined)
        return combined / len(members) if self._average else combined
