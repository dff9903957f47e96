"""The conversations that a trend is of, and the ways to group them. An utterance outside any counts as one."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import date
from functools import cached_property
from itertools import pairwise

import numpy as np

from intentry.core.arrays import Bools, Doubles, Ints
from intentry.core.errors import InputError
from intentry.core.records import name_key
from intentry.core.times import usual_time_names
from intentry.discover.trends.periods import Period, periods_of, suitable_period
from intentry.project.columns import NO_VALUE, Column, columns_of, times_of
from intentry.project.corpus import Corpus
from intentry.project.requests import Shares, requests_of
from intentry.project.workspace import Workspace

SOURCE = "source"
NO_GROUP = -1

_EMPTY, _OTHERS = "(none)", "(others)"
_MOST_VALUES, _MOST_SEGMENTS, _BANDS = 50, 20, 5
_MOST_NUMBERS = 12  # that are each a group
_LARGEST_MEASURE = 1e7  # beyond it lie phone numbers, accounts and seconds since 1970
_NAMES_A_THING = re.compile(
    r"(?i:(?:^|[\W_])(?:u?u?id|no|nr|num|number|code|ref|phone|ani|zip|postcode|account|index|row|year|month|week"
    r"|conversation|turn|speaker|unnamed.*)\W*$)|[a-z]I[dD]$"
)


@dataclass(frozen=True, eq=False)
class Division:
    """The conversations, in groups."""

    by: str
    names: list[str]
    titles: list[str]
    group_of: Ints
    """For each conversation, its group or `NO_GROUP`."""
    ordered: bool = False
    starts: Sequence[date] = ()
    partial: Sequence[int] = ()
    """The groups that the log covers only in part."""


class Traffic:
    """A conversation counts whole if any of its turns is `chosen`. It is given by its position, from 0 to `size`."""

    def __init__(self, workspace: Workspace, corpus: Corpus, among: Bools, chosen: Bools) -> None:
        self._workspace, self.corpus, self._chosen = workspace, corpus, chosen & among
        requests = requests_of(workspace, corpus)
        units = requests.traffic.units
        shares = Shares(requests, among & np.isin(units, units[self._chosen], kind="table"))
        self.requests, self.basis, self.size = shares.rows, shares.basis, shares.basis.total
        present = np.zeros(2 * len(units), bool)
        present[units[shares.counted]] = True
        self.unit_of: Ints = np.where(present[units] & among, present.cumsum()[units] - 1, NO_GROUP)
        """For each row of the corpus."""
        self._rows = np.flatnonzero(self.unit_of != NO_GROUP)
        self._columns = columns_of(workspace, self.corpus)

    def having(self, rows: Bools) -> Bools:
        """The conversations with any of these rows."""
        found = np.zeros(self.size + 1, bool)
        found[self.unit_of[rows]] = True
        return found[:-1]

    def rows_of(self, conversations: Bools) -> Bools:
        """Their requests."""
        rows: Bools = self.requests & np.append(conversations, False)[self.unit_of]
        return rows

    @cached_property
    def times(self) -> Doubles:
        """When each began, or NaN. One that began before a range of dates counts from its first turn within it."""
        times, rows = np.full(self.size, np.nan), self._rows[self._chosen[self._rows]]
        np.fmin.at(times, self.unit_of[rows], times_of(self._workspace, self.corpus)[rows])
        return times

    @cached_property
    def dated(self) -> Bools:
        return ~np.isnan(self.times)

    def groupings(self) -> list[str]:
        """What it can be divided by, the most suitable first."""
        periods = [suitable_period(self.times[self.dated]), *reversed(Period)] if self.dated.any() else []
        columns = [it.name for it in self._described() if 1 < len(it.values) <= 4 * _MOST_VALUES or it.is_numeric]
        several = len(self._workspace.state().sources) > 1
        return list(dict.fromkeys([*map(str, periods), *([SOURCE] if several or not periods else []), *columns]))

    def divided(self, by: str | None) -> Division:
        """A column called source is meant before the files, and one called month where there are no times."""
        if by is None:
            by = suitable_period(self.times[self.dated]) if self.dated.any() else SOURCE
        if (key := name_key(by)) in list(Period) and (self.dated.any() or by not in self._columns):
            return self._by_period(Period(key))
        if key == SOURCE and by not in self._columns:
            return self.by_sources([[id_] for id_ in np.unique(self.corpus.source_ids[self._rows]).tolist()])
        return self._by_column(self._columns[by])

    def by_sources(self, sides: Sequence[Sequence[int]]) -> Division:
        """Each group is the sources with some ids, and is named after the first."""
        sources, side_of = self._workspace.state().sources, np.full(len(self.corpus), NO_GROUP)
        for number, ids in enumerate(sides):
            side_of[np.isin(self.corpus.source_ids, ids)] = number
        names = [sources[ids[0]].name for ids in sides]
        names = [it if names.count(it) == 1 else f"{it} ({ids[0]})" for it, ids in zip(names, sides, strict=True)]
        return Division(SOURCE, names, names, self._first(side_of), ordered=True)

    def segments(self) -> list[Division]:
        """By each column that has a few values, such as a queue or a channel."""
        columns = (it for it in self._described() if not it.is_numeric and 1 < len(it.values) <= _MOST_SEGMENTS)
        return [division for division in map(self._by_column, columns) if len(division.names) > 1]

    def measures(self) -> dict[str, Doubles]:
        """Each conversation's value, or NaN, in each column that measures something."""
        found = {it.name: self._mean(it.numbers) for it in self._described() if it.is_numeric}
        known = {name: values[~np.isnan(values)] for name, values in found.items()}
        return {name: found[name] for name, it in known.items() if len(it) and np.median(it) < _LARGEST_MEASURE}

    def _described(self) -> list[Column]:
        """The columns that say something about a conversation, unlike its id and its time."""
        names = self._columns.names
        times = usual_time_names(tuple(names))
        return [self._columns[name] for name in names if name not in times and not _NAMES_A_THING.search(name)]

    def _by_period(self, period: Period) -> Division:
        if self.size and not self.dated.any():
            raise InputError(
                f"No {self.basis.unit} has a time, so there is no trend by {period}. Import the file again and choose "
                f"its column of dates, or group by one of these: {', '.join(self.groupings())}."
            )
        periods, group_of = periods_of(self.times[self.dated], period), np.full(self.size, NO_GROUP)
        group_of[self.dated] = periods.of_times
        names, titles = ([said(start) for start in periods.starts] for said in (period.name_of, period.title_of))
        partial = np.flatnonzero(periods.partial).tolist()
        return Division(str(period), names, titles, group_of, ordered=True, starts=periods.starts, partial=partial)

    def _by_column(self, column: Column) -> Division:
        if column.is_numeric and len(column.values) > _MOST_NUMBERS and not _NAMES_A_THING.search(column.name):
            names, group_of = _bands(self._mean(column.numbers))
        else:
            names, group_of = _commonest(column, self._first(column.codes))
        group_of[group_of == NO_GROUP] = len(names)
        used, group_of = np.unique(group_of, return_inverse=True)
        names = [[*names, _EMPTY][group] for group in used.tolist()]
        return Division(column.name, names, names, group_of)

    def _first(self, codes: Ints) -> Ints:
        """Each conversation's first value, among its chosen turns if any of those has one."""
        rows = self._rows[codes[self._rows] != NO_VALUE]
        first = np.full(self.size, 2 * len(codes))
        np.minimum.at(first, self.unit_of[rows], rows + len(codes) * ~self._chosen[rows])
        return np.concatenate([codes, codes, [NO_GROUP]]).take(first)

    def _mean(self, numbers: Doubles) -> Doubles:
        """A file may give a conversation's value once or on every turn."""
        rows = self._rows[~np.isnan(numbers[self._rows])]
        counts = np.bincount(self.unit_of[rows], minlength=self.size)
        return np.bincount(self.unit_of[rows], numbers[rows], self.size) / np.where(counts, counts, np.nan)


def _commonest(column: Column, codes: Ints) -> tuple[list[str], Ints]:
    """The commonest first, unless the values are numbers or dates."""
    counts = np.bincount(codes[codes != NO_GROUP], minlength=len(column.values))
    kept = np.argsort(-counts, kind="stable")[: min(_MOST_VALUES, np.count_nonzero(counts))].tolist()
    if all(column.values[code][0].isdigit() for code in kept):
        kept.sort(key=lambda code: [int(digits) for digits in re.findall(r"\d{1,18}", column.values[code])])
    places = np.append(np.full(len(column.values), len(kept)), NO_GROUP)
    places[kept] = np.arange(len(kept))
    return [*(column.values[code] for code in kept), _OTHERS], places[codes]


def _bands(values: Doubles) -> tuple[list[str], Ints]:
    """Ranges with about as many conversations each."""
    known = ~np.isnan(values)
    if not known.any():
        return [], np.full(len(values), NO_GROUP)
    edges = np.unique([float(f"{it:.2g}") for it in np.quantile(values[known], np.arange(1, _BANDS) / _BANDS)])
    said = [f"{edge:,.10g}" for edge in edges]
    names = [f"under {said[0]}", *(f"{low} to {high}" for low, high in pairwise(said)), f"{said[-1]} or more"]
    return names, np.where(known, np.searchsorted(edges, values, side="right"), NO_GROUP)
