"""The summary: what customers ask about and what changed, and then how far the work on the project has come."""

from collections.abc import Mapping
from dataclasses import dataclass
from datetime import date

from intentry.core.shares import ShareBasis
from intentry.report import charts
from intentry.report.pages import render
from intentry.report.trends import Measure, Trend


@dataclass(frozen=True, slots=True)
class SourceSummary:
    name: str
    kind: str
    utterances: int
    labelled: int


@dataclass(frozen=True, slots=True)
class IntentSummary:
    name: str
    domain: str | None
    description: str
    includes: str
    excludes: str
    labelled: int
    share: float
    """Of the traffic."""


@dataclass(frozen=True, slots=True)
class ClusterSummary:
    id: int
    name: str
    utterances: int
    families: int
    labelled: int
    intent: str | None
    """The one that most of its labelled utterances have."""
    example: str


@dataclass(frozen=True, slots=True)
class LastTest:
    explanation: str
    outcomes: Mapping[str, float]
    """The share of utterances that met each fate."""
    weakest: Mapping[str, float]
    """The intents with the lowest F1."""


@dataclass(frozen=True, slots=True, kw_only=True)
class Summary:
    project: str
    date: date
    revision: int
    trend: Trend
    utterances: int
    families: int
    traffic: int
    basis: ShareBasis
    drafted: int
    stages: Mapping[str, int]
    """How many different utterances are left after each stage of preprocessing."""
    progress: Mapping[str, int]
    """Every utterance, counted by what people have said of it."""
    sources: tuple[SourceSummary, ...]
    intents: tuple[IntentSummary, ...]
    clusters: tuple[ClusterSummary, ...]
    """The largest ones."""
    last_test: LastTest | None


def summary_html(summary: Summary) -> str:
    return render("summary.html", summary=summary, charts=charts, largest_totals=_largest_totals)


def _largest_totals(trend: Trend, column: str) -> list[tuple[str, Measure]]:
    measured = [(reason.name, reason.measures[column]) for reason in trend.reasons if column in reason.measures]
    return sorted(measured, key=lambda pair: -pair[1].total)
