"""Narrowing a search, a list or a discovery to part of the log."""

import math
import re
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import date

import numpy as np
from numpy.typing import NDArray

from intentry.core.arrays import Bools
from intentry.core.errors import InputError
from intentry.core.progress import note
from intentry.core.quantities import quantities
from intentry.core.records import Mark
from intentry.core.times import span_of
from intentry.core.wording import counted
from intentry.project.columns import Column, Columns, columns_of, times_of
from intentry.project.corpus import Corpus
from intentry.project.exploring.cluster_counts import cluster_counts
from intentry.project.requests import requests_of
from intentry.project.workspace import Workspace

When = str | date | None
Conditions = str | Sequence[str] | None

_SIGN = re.compile(r"(?=([<>!]=|[<>=]))")


@dataclass(frozen=True, kw_only=True)
class Filter:
    """Every condition that is given must hold.

    `column` is NAME=VALUE, NAME!=VALUE or a bound such as NAME>=5, or a list of these. Of several values for one
    column, any may match. `since` and `until` are dates such as "2026-03-31" or "2026-03", and both are included.
    """

    intent: int | str | None = None
    mark: Mark | None = None
    cluster: int | None = None
    source: int | str | None = None
    column: Conditions = None
    since: When = None
    until: When = None
    unlabelled: bool = False
    conflicts: bool = False
    left_out: bool = False
    """Only the turns that were not found to be requests."""

    @property
    def conditions(self) -> list[str]:
        return [self.column] if isinstance(self.column, str) else list(self.column or ())

    @property
    def scope(self) -> list[str]:
        """The part of the log that it keeps to, in words."""
        named = {"source": self.source, "since": self.since, "until": self.until}
        return [*(f"{word} {value}" for word, value in named.items() if value not in (None, "")), *self.conditions]

    def rows(self, workspace: Workspace, corpus: Corpus) -> Bools:
        state, rows = workspace.state(), np.ones(len(corpus), bool)
        if self.intent is not None:
            rows &= corpus.mask(state.labels.having(state.intent(self.intent).id))
        if self.mark:
            rows &= corpus.mask(state.labels.marked(self.mark))
        if self.source is not None:
            rows &= np.isin(corpus.source_ids, state.source_ids(self.source))
        if self.unlabelled:
            rows &= ~state.labels.decided(corpus)
        if self.conflicts:
            rows &= np.isin(corpus.family_of, state.labels.conflicting_families(corpus))
        if self.left_out:
            rows &= requests_of(workspace, corpus).left_out
        if self.conditions:
            rows &= _meeting(columns_of(workspace, corpus), self.conditions)
        if self.since or self.until:
            rows &= _in_period(times_of(workspace, corpus), self.since, self.until)
        if self.cluster is not None:
            counts = cluster_counts(workspace)
            rows &= corpus.mask(counts.clustering.corpus.ids[counts.rows(self.cluster)])
        return rows


def _in_period(times: NDArray[np.float64], since: When, until: When) -> Bools:
    start, end = span_of(since)[0] if since else -math.inf, span_of(until)[1] if until else math.inf
    if start >= end:
        raise InputError(f"The dates run backwards, from {since} to {until}. Swap them.", options=["since", "until"])
    untimed = int(np.isnan(times).sum())
    if untimed and untimed == len(times):
        raise InputError("No utterance has a time. Import the file again, and choose its column of dates.")
    if untimed:
        note(f"Left out {counted(untimed, 'utterance')} with no time.")
    return (times >= start) & (times < end)


def _meeting(columns: Columns, conditions: Sequence[str]) -> Bools:
    """One of the values given for each column, and every other condition."""
    any_of: dict[str, list[Bools]] = defaultdict(list)
    all_of = []
    for condition in conditions:
        name, sign, value = _parts(columns, condition)
        column = columns[name]
        if sign == "=":
            any_of[column.name].append(rows := column.having(value))
            if not rows.any():
                note(f"No row has {value!r} in {column.name!r}. For several values, give a condition for each.")
        else:
            all_of.append(~column.having(value) if sign == "!=" else _in_range(column, sign, value))
    meeting: Bools = np.all([*all_of, *(np.any(rows, axis=0) for rows in any_of.values())], axis=0)
    return meeting


def _parts(columns: Columns, condition: str) -> tuple[str, str, str]:
    """A name may itself hold a sign, so the longest that names a column wins."""
    readings = [(condition[: it.start()], it[1], condition[it.end(1) :]) for it in _SIGN.finditer(condition)]
    if not readings:
        raise InputError(f"A column filter is NAME=VALUE, such as channel=phone or minutes>=5, not {condition!r}.")
    return next((reading for reading in reversed(readings) if reading[0] in columns), readings[0])


def _in_range(column: Column, sign: str, bound: str) -> Bools:
    if column.is_numeric and not math.isnan(start := quantities([bound])[0]):
        cells, end = column.numbers, math.nextafter(start, math.inf)
    elif not column.is_numeric and not np.isnan(column.times).all():
        cells, (start, end) = column.times, span_of(bound)
    else:
        problem = f"{bound!r} is no number" if column.is_numeric else f"{column.name!r} holds neither numbers nor dates"
        raise InputError(f"{problem}, so {column.name}{sign}{bound} is no range. To match a value, write NAME=VALUE.")
    return {"<": cells < start, "<=": cells < end, ">": cells >= end, ">=": cells >= start}[sign]
