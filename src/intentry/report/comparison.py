"""Two sources side by side, such as last month's calls and this month's."""

from collections.abc import Iterable
from dataclasses import dataclass
from datetime import date
from math import sqrt

from intentry.core.shares import ShareBasis
from intentry.report.pages import render

_CLEAR_CHANGE = 3.0  # standard errors; two would flag one unchanged intent in every twenty
_FEWEST_IN_NEW_CLUSTER = 5
_NEW_CLUSTER_GROWTH = 4


@dataclass(frozen=True, slots=True)
class Side:
    name: str
    utterances: int
    basis: ShareBasis


@dataclass(frozen=True, slots=True)
class Shift:
    """How common something is in the first source and in the second."""

    name: str
    counts: tuple[int, int]
    shares: tuple[float, float]
    clear: bool
    """Whether the change is more than chance would give."""
    examples: tuple[str, ...] = ()

    @property
    def change(self) -> float:
        return self.shares[1] - self.shares[0]


@dataclass(frozen=True, slots=True, kw_only=True)
class Comparison:
    project: str
    date: date
    first: Side
    second: Side
    by_detector: bool
    """Whether intents are the latest detector's answers. If there is none, they are people's labels."""
    intents: tuple[Shift, ...]
    rejections: Shift
    unlabelled: Shift
    new_clusters: tuple[Shift, ...]


def shift(name: str, counts: tuple[int, int], totals: tuple[int, int]) -> Shift:
    """Compare two shares by a two-proportion z test."""
    if not all(totals):
        return Shift(name, counts, (counts[0] / max(totals[0], 1), counts[1] / max(totals[1], 1)), clear=False)
    before, after = (count / total for count, total in zip(counts, totals, strict=True))
    pooled = sum(counts) / sum(totals)
    error = sqrt(pooled * (1 - pooled) * (1 / totals[0] + 1 / totals[1]))
    return Shift(name, counts, (before, after), abs(after - before) > _CLEAR_CHANGE * error)


def is_new(cluster: Shift) -> bool:
    """Whether a cluster belongs to the second source, bar a few strays from the first."""
    before, after = cluster.shares
    return cluster.counts[1] >= _FEWEST_IN_NEW_CLUSTER and after >= _NEW_CLUSTER_GROWTH * before and cluster.clear


def by_change(shifts: Iterable[Shift]) -> tuple[Shift, ...]:
    """Clear changes first, the largest at the top; then the rest by size."""
    return tuple(sorted(shifts, key=lambda s: (-abs(s.change) * s.clear, -s.shares[1], s.name)))


def comparison_html(comparison: Comparison) -> str:
    return render("comparison.html", comparison=comparison)
