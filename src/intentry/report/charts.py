"""A trend's charts, as trees of SVG shapes. A document writes them as markup, and the workbench gets them as JSON.

Across a chart, positions are percentages, so it fits any width while its text keeps its size. `charts.css` colours it.
"""

import math
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from datetime import date
from itertools import accumulate, groupby, pairwise
from statistics import median

from markupsafe import Markup

from intentry.core.wording import counted
from intentry.report.trends import Change, Group, Share, Trend
from intentry.report.wording import percent

_DAYS_IN = {"day": 1, "week": 7, "month": 30.44}
_LONGEST_JOIN = 3  # periods. A line goes over a weekend, and breaks at a longer silence
_MOST_UNSMOOTHED = 45  # periods
_WINDOW = 7
_ABOVE, _BELOW = 22, 20  # pixels for the reading and for the dates


@dataclass(frozen=True, slots=True)
class Shape:
    """An SVG element. Its text is only ever text."""

    tag: str
    attributes: dict[str, str]
    children: "tuple[Shape, ...]" = ()
    text: str = ""

    def __html__(self) -> Markup:
        attributes = Markup().join(Markup(' {}="{}"').format(*pair) for pair in self.attributes.items())
        return Markup("<{0}{1}>{2}{3}</{0}>").format(self.tag, attributes, self.text, Markup().join(self.children))


@dataclass(frozen=True)
class ChartSize:
    height: int
    dates: int
    """How many fit along it."""
    figures: int
    """With more periods than this, only the last whole one has its figure written."""


SMALL = ChartSize(132, dates=4, figures=6)
WIDE = ChartSize(150, dates=9, figures=14)
LARGE = ChartSize(260, dates=9, figures=14)


def is_over_time(trend: Trend) -> bool:
    return trend.by in _DAYS_IN and len(trend.groups) > 1


def featured(trend: Trend, most: int = 6) -> list[str]:
    """The reasons that most deserve a chart: those that changed, and then the commonest."""
    changed = [change.intent for change in trend.changes][: most - 2]
    return list(dict.fromkeys([*changed, *(reason.name for reason in trend.reasons)]))[:most]


def change_of(trend: Trend, reason: str) -> Change | None:
    """Its largest."""
    return next((change for change in trend.changes if change.intent == reason), None)


def legend(trend: Trend, *, counts: bool = False) -> str:
    """How to read the charts over time."""
    units, by = f"{trend.basis.unit}s", trend.by
    if counts:
        words = f"{units.capitalize()} in each {by}."
    elif _is_dense(trend):
        return f"Share of each {by}’s {units}. The heavy line is the average over {_WINDOW} {by}s."
    else:
        words = f"Share of each {by}’s {units}, in the band of its 95% interval."
    return words + f" Dashed: the log has only part of that {by}." * any(group.partial for group in trend.groups)


def share_chart(trend: Trend, reason: str, size: ChartSize = SMALL) -> Shape:
    """A line in the band of its 95% interval or, where it would be too jagged to read, under its moving average."""
    plot = _Plot(trend, size, _round_top(_highest(trend, reason)), reason)
    points = plot.points(lambda group: group.intents[reason].share)
    runs = _runs(points)
    if _is_dense(trend):
        jagged = _shape("path", "trace faint", d="".join(_path([(it.x, it.y) for it in run]) for run in runs))
        paths, dotted = [jagged, *_lines(_averaged(plot, points))], []
    else:
        bands = [
            _path([(it.x, plot.y(it.group.intents[reason].high)) for it in run])
            + _path([(it.x, plot.y(it.group.intents[reason].low)) for it in reversed(run)], "L")
            for run in runs
        ]
        paths = [_shape("path", "band", d="".join(bands)), *_lines(points)]
        dotted = [it for it in points if len(points) <= 3 * size.figures or it.group.partial]
    dots = map(_dot, dotted + [run[0] for run in runs if len(run) == 1 and run[0] not in dotted])
    return plot.chart([_stretched(size.height, *paths), *dots], points, percent, lambda it: f"{100 * it:g}%", "share")


def count_chart(trend: Trend, reason: str | None, size: ChartSize = SMALL) -> Shape:
    """A bar for each period: of one reason's count, or of all."""
    counts = {it.name: it.total if reason is None else it.intents[reason].count for it in trend.groups}
    plot = _Plot(trend, size, _round_top(max(2, *counts.values()), steps=(1, 2, 3, 4, 5, 6, 8, 10)), reason)
    points = plot.points(lambda group: counts[group.name], every=reason is None)
    width = min(0.7 * plot.slot, 14)
    bars = [
        _shape(
            "rect", _partly("column", it), x=_at(it.x - width / 2), y=it.y, width=_at(width), height=plot.floor - it.y
        )
        for it in points
    ]
    return plot.chart(bars, points, "{:,.0f}".format, "{:,.7g}".format, "count")


def sparkline(trend: Trend, reason: str) -> Shape:
    """A share's line alone, from zero up. Its figures stand beside it, so screen readers skip it."""
    height = 24
    plot = _Plot(trend, ChartSize(height, 0, 0), _highest(trend, reason) or 1, reason, margins=(2, 2))
    points = plot.points(lambda group: group.intents[reason].share)
    points = _averaged(plot, points) if _is_dense(trend) else points
    areas = [
        _path([(run[0].x, plot.floor), *((it.x, it.y) for it in run), (run[-1].x, plot.floor)]) for run in _runs(points)
    ]
    drawing = _stretched(height, _shape("path", "band", d="".join(areas)), *_lines(points))
    return _shape("svg", f"plot sparkline {plot.kind}", drawing, height=height, aria_hidden="true")


def interval_bars(shares: Sequence[Share]) -> list[Shape]:
    """A bar for each share, all on one scale, with a whisker for its 95% interval."""
    largest = max((it.share for it in shares), default=0)
    top = min(max((it.high for it in shares), default=0), 1.5 * largest) or 1

    def bar(share: Share) -> Shape:
        low, value, high = (_at(100 * min(it / top, 1)) for it in (share.low, share.share, share.high))
        body = _shape("rect", "column", width=value, y=1, height=10, rx=2)
        whisker = _shape("line", "whisker", x1=low, x2=high, y1=6, y2=6)
        return _shape("svg", "plot interval", body, whisker, height=12, aria_hidden="true")

    return list(map(bar, shares))


@dataclass(frozen=True)
class _Point:
    group: Group
    value: float
    x: float
    y: float
    run: int
    """Points of one run are joined."""


class _Plot:
    """The scales of one chart over time, and all that is drawn around its marks."""

    def __init__(
        self, trend: Trend, size: ChartSize, top: float, reason: str | None, margins: tuple[int, int] = (_ABOVE, _BELOW)
    ) -> None:
        self._trend, self._size, self._top, self._reason = trend, size, top, reason
        self._ceiling, self.floor = margins[0], size.height - margins[1]
        self._change = None if reason is None else change_of(trend, reason)
        self.kind = self._change.kind if self._change else "steady"
        days = [_start(group).toordinal() for group in trend.groups]
        steps = [round((later - earlier) / _DAYS_IN[trend.by]) for earlier, later in pairwise(days)]
        places = [0, *accumulate(min(step, _LONGEST_JOIN + 1) for step in steps)]
        self.slot = 100 / (places[-1] + 1)
        self._xs = {group.name: (place + 0.5) * self.slot for group, place in zip(trend.groups, places, strict=True)}
        self._run_of = [0, *accumulate(step > _LONGEST_JOIN for step in steps)]

    def y(self, value: float) -> float:
        return self.floor - (self.floor - self._ceiling) * min(value / self._top, 1)

    def points(self, value_of: Callable[[Group], float], *, every: bool = False) -> list[_Point]:
        """A period in which nothing has an answer has no point, since its share is unknown and not zero."""
        return [
            _Point(group, value := value_of(group), self._xs[group.name], self.y(value), run)
            for group, run in zip(self._trend.groups, self._run_of, strict=True)
            if group.answered or every
        ]

    def chart(
        self,
        marks: Sequence[Shape],
        points: Sequence[_Point],
        figure: Callable[[float], str],
        tick: Callable[[float], str],
        what: str,
    ) -> Shape:
        whole = [it for it in points if not it.group.partial]
        written = points if len(self._xs) <= self._size.figures else [] if _is_dense(self._trend) else whole[-1:]
        figures = [_text("value", figure(it.value), it.x, it.y - 7, _anchor(it.x)) for it in written]
        readings = [self._reading(it, figure(it.value)) for it in points]
        ends = " to ".join(f"{figure(it.value)} in {it.group.title}" for it in [*whole[:1], *whole[1:][-1:]])
        label = f"The {what} of {self._reason or 'all'} by {self._trend.by}{ends and f': {ends}'}"
        parts = [*self._changed_periods(), *self._grid(tick), *self._dates(), *marks, *figures, *readings]
        return _shape("svg", f"plot framed {self.kind}", *parts, height=self._size.height, role="img", aria_label=label)

    def _changed_periods(self) -> Iterator[Shape]:
        if self._change and (xs := [self._xs[name] for name in self._change.groups if name in self._xs]):
            left, width = _at(min(xs) - self.slot / 2), _at(max(xs) - min(xs) + self.slot)
            yield _shape("rect", "changed", x=left, width=width, y=self._ceiling, height=self.floor - self._ceiling)

    def _grid(self, tick: Callable[[float], str]) -> Iterator[Shape]:
        for value in (0, self._top / 2, self._top):
            yield _shape("line", "rule" if value else "rule zero", x1=0, x2="100%", y1=self.y(value), y2=self.y(value))
            yield _shape("text", "tick", text=tick(value), x=-6, y=self.y(value) + 3.5, text_anchor="end")

    def _dates(self) -> Iterator[Shape]:
        """Counted back from the latest. The first has its year, as has each that begins another."""
        room = 100 / self._size.dates * (0.6 if self._trend.by == "month" else 1)
        chosen: list[Group] = []
        for group in reversed(self._trend.groups):
            if not chosen or self._xs[chosen[0].name] - self._xs[group.name] >= room - 0.01:
                chosen.insert(0, group)
        year = None
        for group in chosen:
            day, x = _start(group), self._xs[group.name]
            words = f"{day:%b}" if self._trend.by == "month" else f"{day.day} {day:%b}"
            yield _text("tick", words + f" ’{day:%y}" * (day.year != year), x, self.floor + 15, _anchor(x))
            year = day.year

    def _reading(self, point: _Point, figure: str) -> Shape:
        """It shows under the pointer. The workbench opens the period's utterances at a click."""
        group = point.group
        words = f"{group.title}{' (part)' * group.partial}: {figure}"
        if self._reason is not None and self._size == LARGE:
            share, whole = group.intents[self._reason], counted(group.answered, self._trend.basis.unit)
            words += f" · {share.count:,} of {whole} · 95% interval {percent(share.low)} to {percent(share.high)}"
        area = _shape(
            "rect", None, x=_at(point.x - self.slot / 2), width=_at(self.slot), y=_ABOVE, height=self.floor - _ABOVE
        )
        return _shape("g", "reading", area, _text(None, words, 0, 9, "start"), data_group=group.name)


def _highest(trend: Trend, reason: str) -> float:
    """Room for every share and most intervals. A period of a few calls may not flatten the others."""
    usual = median(group.answered for group in trend.groups)
    shares = [group.intents[reason] for group in trend.groups if not group.partial or 10 * group.answered >= usual]
    if _is_dense(trend):
        return max(it.share for it in shares)
    return max(median(it.high for it in shares), *(min(it.high, 1.35 * it.share) for it in shares))


def _is_dense(trend: Trend) -> bool:
    return len(trend.groups) > _MOST_UNSMOOTHED


def _averaged(plot: _Plot, points: Sequence[_Point]) -> list[_Point]:
    """Each share pooled with those around it, so that a quiet Sunday weighs little."""
    averaged = []
    for run in _runs(points):
        for at, point in enumerate(run):
            near = run[max(0, at - _WINDOW // 2) : at + _WINDOW // 2 + 1]
            share = sum(it.value * it.group.answered for it in near) / sum(it.group.answered for it in near)
            averaged.append(_Point(point.group, share, point.x, plot.y(share), point.run))
    return averaged


def _round_top(highest: float, steps: Sequence[float] = (1, 1.5, 2, 2.5, 3, 4, 5, 6, 8, 10)) -> float:
    """The least value at or above it whose half is a round number."""
    half = max(highest, 0.01) / 2
    unit = 10.0 ** math.floor(math.log10(half))
    return next(round(2 * step * unit, 6) for step in steps if step * unit >= half * (1 - 1e-9))


def _runs(points: Sequence[_Point]) -> list[list[_Point]]:
    return [list(run) for _, run in groupby(points, lambda point: point.run)]


def _lines(points: Sequence[_Point]) -> Iterator[Shape]:
    """Dashed towards a period that the log has only part of."""
    runs = _runs(points)
    whole = [[(it.x, it.y) for it in run if not it.group.partial] for run in runs]
    loose = [pair for run in runs for pair in pairwise(run) if any(it.group.partial for it in pair)]
    yield _shape("path", "trace", d="".join(map(_path, filter(None, whole))))
    yield _shape("path", "trace partial", d="".join(_path([(it.x, it.y) for it in pair]) for pair in loose))


def _dot(point: _Point) -> Shape:
    return _shape("circle", _partly("point", point), cx=_at(point.x), cy=point.y, r=2.75)


def _partly(kind: str, point: _Point) -> str:
    return f"{kind} partial" if point.group.partial else kind


def _path(corners: Sequence[tuple[float, float]], start: str = "M") -> str:
    return start + "L".join(f"{x:.2f} {y:.1f}" for x, y in corners)


def _stretched(height: int, *paths: Shape) -> Shape:
    """A path cannot be given in percentages, so it is drawn 100 wide and stretched."""
    return _shape("svg", None, *paths, viewBox=f"0 0 100 {height}", preserveAspectRatio="none")


def _text(kind: str | None, words: str, x: float, y: float, anchor: str) -> Shape:
    return _shape("text", kind, text=words, x=_at(x), y=y, text_anchor=anchor)


def _anchor(x: float) -> str:
    return "end" if x > 97 else "middle"


def _at(x: float) -> str:
    return f"{x:.2f}%"


def _start(group: Group) -> date:
    return group.start or date.min


def _shape(tag: str, kind: str | None, *children: Shape, text: str = "", **attributes: str | float) -> Shape:
    written = {name.replace("_", "-"): it if isinstance(it, str) else f"{it:.4g}" for name, it in attributes.items()}
    return Shape(tag, ({"class": kind} if kind else {}) | written, children, text)
