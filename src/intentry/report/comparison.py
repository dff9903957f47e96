"""Two sources side by side, such as last month's calls and this month's."""

from collections.abc import Iterable
from dataclasses import dataclass
from datetime import date

from intentry.core.shares import ShareBasis
from intentry.report.pages import render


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
    """Whether the latest detector answered what has no label. If there is none, shares are of what has one."""
    intents: tuple[Shift, ...]
    rejections: Shift
    unlabelled: Shift
    new_clusters: tuple[Shift, ...]


def by_change(shifts: Iterable[Shift]) -> tuple[Shift, ...]:
    """Clear changes first, the largest at the top; then the rest by size."""
    return tuple(sorted(shifts, key=lambda s: (-abs(s.change) * s.clear, -s.shares[1], s.name)))


def comparison_html(comparison: Comparison) -> str:
    return render("comparison.html", comparison=comparison)
