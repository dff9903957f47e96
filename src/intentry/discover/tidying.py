"""Joining clusters as a person's answers to "are these one intent?" ask, and choosing what to ask next."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike, NDArray
from scipy.sparse import csr_array
from scipy.special import expit

from intentry.core.arrays import Bools, Ints
from intentry.core.neighbours import Vectors
from intentry.discover.geometry import dense, sample

Numbers = NDArray[np.float64]

MOST_COMPARED = 400
"""Only so many of the largest clusters are asked about, or joined without asking."""

_GRAINS = np.linspace(0, 1.1, 56)
_USUAL_GRAIN, _GRAIN_SPREAD = 0.65, 0.15
_STEEPNESS = 12
_LEAST_CHANCE, _MOST_CHANCE = 0.02, 0.95  # so that one slip of the finger teaches little
_YESES_TO_GENERALISE = 3
_CHANCE_TO_JOIN = 0.65
_BEYOND_THE_YESES = 0.03  # how much less alike than any yes a pair may be, and be joined unasked
_USUAL_TOUCH, _TOUCH_WEIGHT = 0.25, 0.6
_UNRELATED_QUANTILE = 0.25


class Grain:
    """How alike two clusters must be for this person to call them one intent, as far as their answers show.

    The chance of "same" is a logistic curve in the likeness, whose midpoint is the grain. This holds its posterior.
    """

    def __init__(self, answers: Iterable[tuple[float, bool]] = (), usual: float = _USUAL_GRAIN) -> None:
        chances = _LEAST_CHANCE + (_MOST_CHANCE - _LEAST_CHANCE) * expit(_STEEPNESS * (_GRAINS[:, None] - _GRAINS))
        belief = np.exp(-(((_GRAINS - usual) / _GRAIN_SPREAD) ** 2) / 2)
        for likeness, same in answers:
            chance = chances[np.abs(_GRAINS - likeness).argmin()]
            belief *= chance if same else 1 - chance
            belief /= belief.sum()
        self._curve = chances @ (belief / belief.sum())

    def chance(self, likeness: Numbers) -> Numbers:
        """Of the answer "same"."""
        return np.asarray(np.interp(likeness, _GRAINS, self._curve))


class ClusterLikeness:
    """Compares groups of clusters by the mean cosine between their centres, which does not grow as a group does.

    It is rescaled so that unrelated clusters of this log are at 0, since each encoder has its own range.
    """

    def __init__(self, centres: Vectors, sizes: Ints) -> None:
        self.centres, self.sizes = centres, sizes
        some = centres[sample(len(sizes), MOST_COMPARED)]
        cosines = dense(some @ some.T)[np.triu_indices(some.shape[0], 1)]
        # Among a handful of clusters, even the least alike may be related.
        trust = len(cosines) / (len(cosines) + 3)
        self._unrelated = trust * float(np.quantile(cosines, _UNRELATED_QUANTILE)) if len(cosines) else 0.0

    def means(self, groups: Sequence[Ints]) -> Vectors:
        """A row for each group of clusters' positions, to pass to `between`."""
        weights = np.concatenate([np.empty(0), *(self.sizes[group] / self.sizes[group].sum() for group in groups)])
        columns, starts = np.concatenate([np.empty(0, np.int64), *groups]), np.cumsum([0, *map(len, groups)])
        means: Vectors = csr_array((weights, columns, starts), shape=(len(groups), len(self.sizes))) @ self.centres
        return means

    def between(self, some: Vectors, others: Vectors) -> Numbers:
        return (dense(some @ others.T).astype(np.float64) - self._unrelated) / (1 - self._unrelated)


@dataclass(frozen=True, eq=False)
class PairVerdict:
    """An answer, about two sets of clusters' positions."""

    one: Ints
    other: Ints
    same: bool
    joins: bool = True
    """False once the clusters have been reshaped by hand, which outranks it. It still shows the grain."""


@dataclass(frozen=True)
class Pair:
    one: int
    other: int
    chance: float
    size: int
    """The utterances that a yes would move: those of the smaller side."""


def usefulness(chance: ArrayLike, size: ArrayLike) -> Numbers:
    """Of asking. Size counts by its root, or long shots between large clusters would crowd out likely joins."""
    return np.asarray(np.subtract(chance, _LEAST_CHANCE) * np.sqrt(size))


class Grouping:
    """The clusters, joined as the verdicts say and as their grain implies. Of two that clash, the later one holds."""

    def __init__(self, likeness: ClusterLikeness, verdicts: Sequence[PairVerdict]) -> None:
        self.likeness, count = likeness, len(likeness.sizes)
        self.leaders: Ints = np.arange(count)
        """For each cluster, the one that stands for its group."""
        self._apart: Bools = np.zeros((count, count), bool)
        for verdict in reversed(verdicts):
            if not verdict.same:
                one, other = self.leaders[verdict.one], self.leaders[verdict.other]
                self._apart[np.ix_(one, other)] = self._apart[np.ix_(other, one)] = True
            elif verdict.joins:
                self._join_all(verdict.one, verdict.other)
        sides = [likeness.means([it.one for it in verdicts]), likeness.means([it.other for it in verdicts])]
        alike, same = likeness.between(*sides).diagonal(), np.array([it.same for it in verdicts], bool)
        self.grain = Grain(zip(alike, same, strict=True))
        answered = len(np.unique(self.leaders))
        if same.sum() >= _YESES_TO_GENERALISE and verdicts[-1].joins:
            self._generalise(alike[same].min() - _BEYOND_THE_YESES)
        self.implied = answered - len(np.unique(self.leaders))
        """How many joins nobody was asked about."""

    def group(self, cluster: int) -> Ints:
        return np.flatnonzero(self.leaders == self.leaders[cluster])

    def are_apart(self, one: int, other: int) -> bool:
        return bool(self._apart[self.leaders[one], self.leaders[other]])

    def pairs(self, neighbours: tuple[Ints, Ints] | None = None) -> Iterable[Pair]:
        """The open pairs of groups, by their leaders, the most useful to ask about first.

        `neighbours` has the clusters of some members, and beside each that of one of its nearest others. Two parts
        of one intent tend to touch, where two like intents have a gap between them.
        """
        leaders, sizes, alike = self._largest()
        touch = _USUAL_TOUCH if neighbours is None else self._touch(leaders, *neighbours)
        chances = self.grain.chance(alike + _TOUCH_WEIGHT * (touch - _USUAL_TOUCH))
        smaller = np.minimum(sizes[:, None], sizes)
        worth = np.triu(usefulness(chances, smaller), 1)
        ones, others = np.nonzero(worth * (alike > 0) * ~self._apart[np.ix_(leaders, leaders)])
        for at in np.argsort(-worth[ones, others], kind="stable").tolist():
            pair = ones[at], others[at]
            yield Pair(int(leaders[pair[0]]), int(leaders[pair[1]]), float(chances[pair]), int(smaller[pair]))

    def _touch(self, leaders: Ints, origins: Ints, targets: Ints) -> Numbers:
        """For each two groups, the root of the links between them, as a share of the smaller one's links."""
        ends = self.leaders[origins], self.leaders[targets]
        links = csr_array((np.ones(len(origins)), ends), shape=self._apart.shape)[leaders]
        between, own = links[:, leaders].toarray(), links.sum(axis=1).clip(min=1)
        return np.asarray(np.sqrt((between + between.T) / 2 / np.minimum(own[:, None], own)))

    def _largest(self) -> tuple[Ints, Numbers, Numbers]:
        """Their leaders, their sizes, and how alike each two are."""
        sizes = np.bincount(self.leaders, self.likeness.sizes).astype(np.float64)
        leaders = np.argsort(-sizes, kind="stable")[: min(np.count_nonzero(sizes), MOST_COMPARED)]
        means = self.likeness.means([self.group(leader) for leader in leaders.tolist()])
        return leaders, sizes[leaders], self.likeness.between(means, means)

    def _generalise(self, least: float) -> None:
        """Average linkage, down to where "same" is no longer likely, or no answer has shown it."""
        leaders, sizes, alike = self._largest()
        alike[self._apart[np.ix_(leaders, leaders)] | np.eye(len(leaders), dtype=bool)] = -np.inf
        while self.grain.chance(alike.max()) >= _CHANCE_TO_JOIN and alike.max() > max(least, 0):
            kept, gone = sorted(np.unravel_index(alike.argmax(), alike.shape))
            self._join(leaders[kept], leaders[gone])
            alike[kept] = alike[:, kept] = np.average(alike[[kept, gone]], axis=0, weights=sizes[[kept, gone]])
            alike[gone] = alike[:, gone] = -np.inf
            sizes[kept] += sizes[gone]

    def _join_all(self, one: Ints, other: Ints) -> None:
        for side in (one, other):
            for cluster in side[1:].tolist():
                self._join(side[0], cluster)
        self._join(one[0], other[0])

    def _join(self, one: int, other: int) -> None:
        """Unless they are known to differ. The group's largest cluster leads it."""
        if not self.are_apart(one, other):
            kept, gone = sorted(self.leaders[[one, other]].tolist(), key=lambda it: (-self.likeness.sizes[it], it))
            self.leaders[self.leaders == gone] = kept
            self._apart[kept] = self._apart[:, kept] = self._apart[kept] | self._apart[gone]
