from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Annotated, Literal

from fastapi import APIRouter, Query

from intentry.report import charts
from intentry.report.charts import Shape
from intentry.report.trends import NewGroup, Segment, Trend, TrendChoices
from intentry.store.actions import Outcome
from intentry.web.parameters import Id, Reader, Scope, Sent, Words, Writer
from intentry.web.routes.families import Listing
from intentry.web.routes.jobs import JobStatus

router = APIRouter(prefix="/api/trends", tags=["Trends"])

Level = Literal["intent", "domain"]


@dataclass(frozen=True)
class ChartedTrend:
    trend: Trend
    reason: str | None
    """The one that was asked for, if the trend has it."""
    bars: list[Shape]
    """One for each group of that reason, or else for each reason. The other shapes are only for a trend over time."""
    charts: Sequence[tuple[str, Shape]] = ()
    """That reason's, or else those of the few that matter most."""
    legend: str = ""
    volume: Shape | None = None
    """Each period's total."""
    sparklines: Sequence[Shape] = ()
    """One for each reason."""


@router.get("")
def trend(
    project: Reader, scope: Scope, by: Words = "", level: Level = "intent", reason: Words = "", counts: bool = False
) -> ChartedTrend:
    """Each reason's share by day, week, month, source or a column, and what changed. `counts` charts those instead."""
    found = project.trends.by(by or None, scope, level=level, new=False)
    names = [it.name for it in found.reasons]
    if one := reason if reason in names else None:
        charted, size, shares = [one], charts.LARGE, [group.intents[one] for group in found.groups]
    else:
        charted, size, shares = charts.featured(found), charts.SMALL, [it.overall for it in found.reasons]
    view = ChartedTrend(found, one, charts.interval_bars(shares))
    if not charts.is_over_time(found):
        return view
    draw = charts.count_chart if counts else charts.share_chart
    return replace(
        view,
        charts=[(name, draw(found, name, size)) for name in charted],
        legend=charts.legend(found, counts=counts),
        volume=charts.count_chart(found, None, charts.WIDE),
        sparklines=[charts.sparkline(found, name) for name in names],
    )


@router.get("/choices")
def choices(project: Reader) -> TrendChoices:
    return project.trends.choices()


@router.post("/prepare")
def start_preparing(project: Reader) -> JobStatus:
    """Have the latest run answer the requests that it has not seen, in the background."""
    return JobStatus.of(project.jobs.start("trends.prepare"))


@router.get("/listing")
def listing(
    project: Reader,
    scope: Scope,
    by: Words = "",
    level: Level = "intent",
    reason: Words = "",
    no_intent: bool = False,
    groups: Annotated[list[str] | None, Query()] = None,
    segment: Words = "",
    value: Words = "",
) -> Listing:
    """The requests behind a number: those of a `reason`, in some `groups`, whose column `segment` has a `value`."""
    page = project.trends.utterances(
        by or None,
        scope,
        intent=reason or None,
        no_intent=no_intent,
        groups=groups or (),
        segment=Segment(segment, value) if segment else None,
        level=level,
        limit=0,
    )
    return Listing.of(page)


@router.get("/new")
def new_groups(project: Reader, scope: Scope) -> list[NewGroup]:
    """Recent requests that are unlike any earlier ones."""
    return project.trends.new(scope)


@router.get("/new/{group}")
def new_listing(project: Reader, scope: Scope, group: Id) -> Listing:
    return Listing.of(project.trends.new_utterances(group, scope, limit=0))


@router.post("/new/{group}/adopt")
def adopt(project: Writer, scope: Scope, group: Id, name: Sent[str | None] = None) -> Outcome:
    """Make a new group an intent."""
    return project.trends.adopt(group, name, scope)
