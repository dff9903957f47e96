"""Days, weeks and months, in UTC, and which of them a log covers only in part."""

from dataclasses import dataclass
from datetime import date
from enum import StrEnum

import numpy as np

from intentry.core.arrays import Bools, Doubles, Ints
from intentry.core.times import DAY

_HOUR = 3600
_THURSDAY = 3  # 1 January 1970, counted from Monday
_MOST_MISSING = 0.12  # of a period's usual traffic: three days of a month, but not one of a week
_DAYS_FOR_MONTHS, _DAYS_FOR_WEEKS = 50, 20


class Period(StrEnum):
    DAY = "day"
    WEEK = "week"
    MONTH = "month"

    def name_of(self, start: date) -> str:
        return start.strftime({"day": "%Y-%m-%d", "week": "%G-W%V", "month": "%Y-%m"}[self])

    def title_of(self, start: date) -> str:
        month = f"{start:%B %Y}"
        return {"day": f"{start.day} {month}", "week": f"Week of {start.day} {month}", "month": month}[self]


@dataclass(frozen=True, eq=False)
class Periods:
    """Those that have traffic, in order."""

    starts: list[date]
    partial: Bools
    of_times: Ints


def suitable_period(times: Doubles) -> Period:
    """The longest of which the log has a few. A handful of stray dates has no say."""
    days = np.ptp(np.quantile(times, [0.01, 0.99])) / DAY
    return Period.MONTH if days >= _DAYS_FOR_MONTHS else Period.WEEK if days >= _DAYS_FOR_WEEKS else Period.DAY


def periods_of(times: Doubles, period: Period) -> Periods:
    days = (times // DAY).astype(np.int64)
    if period == Period.MONTH:
        months, of_times = np.unique(days.astype("datetime64[D]").astype("datetime64[M]"), return_inverse=True)
        starts, ends = (it.astype("datetime64[D]").astype(np.int64) for it in (months, months + 1))
    else:
        length = 7 if period == Period.WEEK else 1
        starts, of_times = np.unique(days - (days + _THURSDAY) % length, return_inverse=True)
        ends = starts + length
    partial = np.zeros(len(starts), bool)
    for edge in {0, len(starts) - 1} if len(starts) else ():
        partial[edge] = _missing(times, np.arange(24 * starts[edge], 24 * ends[edge])) > _MOST_MISSING
    return Periods(starts.astype("datetime64[D]").tolist(), partial, of_times)


def _missing(times: Doubles, hours: Ints) -> float:
    """The share of the usual traffic of these hours that falls outside the log.

    So a week that ends on Friday is whole where nobody calls at weekends, and so is a day that ends at closing time.
    """
    said = (times // _HOUR).astype(np.int64)
    first, last = said.min(), said.max()
    cycle = 7 * 24 if len(hours) > 24 and last - first >= 7 * 24 else 24
    usual = np.bincount(said % cycle, minlength=cycle)[hours % cycle]
    return float(usual[(hours < first) | (hours > last)].sum() / usual.sum())
