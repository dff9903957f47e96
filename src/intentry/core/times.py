"""When utterances were said: finding a table's time column, and reading it with one order of day and month."""

import math
import re
from collections.abc import Iterable, Mapping, Sequence
from contextlib import suppress
from datetime import UTC, date, datetime
from enum import StrEnum
from functools import lru_cache

from dateutil import parser
from dateutil.relativedelta import relativedelta

from intentry.core.errors import InputError


class DateOrder(StrEnum):
    DAY_FIRST = "day-first"
    MONTH_FIRST = "month-first"


_WHOSE = (
    "(?:call|chat|message|msg|conversation|session|contact|interaction|ticket|event|utterance|request|turn|log|local)?"
)
_BEGAN = "(?:said|created?|creation|sent|received|start(?:ed)?|begin|opened|posted|submitted|logged|inserted)"
_WHEN = "(?:(?:date(?:and)?)?time(?:stamp)?|date|ts|epoch|unixtime)"
# The surest first, as lower-case letters alone. `updated_at` and `end_time` are not when anything was said.
_USUAL_NAMES = [
    re.compile(f"(?:{names})(?:utc|gmt|ms|iso)?")
    for names in (
        f"saidat|{_WHOSE}{_WHEN}|absolutetime|zeitstempel|zeitpunkt|datum|uhrzeit|zeit|fecha(?:y?hora)?|hora|heure"
        "|horodatage|dateheure|data(?:e?h?ora)?|tijd|일시|날짜|시간|日時|日付|时间|日期|дата|время",
        f"{_WHOSE}{_BEGAN}(?:at|on|{_WHEN})?|{_WHEN}(?:of)?(?:call|{_BEGAN})",
        "when|day",
    )
]
_CLOCK = re.compile(r"(?i)\s*\d{1,2}:\d\d(?::\d\d(?:[.,]\d+)?)?\s*(?:[ap]m)?\s*(?:z|utc|[+-][\d:]+)?\s*")
_MINUTES = re.compile(r"(?<=\d):([0-5]\d)(?::([0-5]\d(?:[.,]\d+)?))?")
_DAY_AND_MONTH = re.compile(r"(?<![\d:./-])(\d{1,2})([./-]) ?(\d{1,2})\2 ?\d{2,4}(?![\d:])")
_YEAR_FIRST = re.compile(r"^(\d{4}) ?[年년.] ?(\d{1,2}) ?[月월.] ?(\d{1,2})(?:[日일]|\.(?!\d))?")
_HALF_DAY = re.compile(r"(?:(오전|午前|上午)|오후|午後|下午) ?([\d:]+)")
_GMT_OFFSET = re.compile(r"(?:GMT|UTC) ?(?=[+-]\d)| \([A-Za-z ]+\)$|\[[\w/]+\]$")
_ZONE_HOURS = {"UTC": 0, "GMT": 0, "WET": 0, "BST": 1, "CET": 1, "CEST": 2, "EET": 2, "EEST": 3, "JST": 9, "KST": 9}
_ZONE_HOURS |= {"EST": -5, "EDT": -4, "CST": -6, "CDT": -5, "MST": -7, "MDT": -6, "PST": -8, "PDT": -7}
_SPANS = [
    ("%Y", "", relativedelta(years=1)),
    *((month, "", relativedelta(months=1)) for month in ("%Y-%m", "%Y/%m", "%m/%Y", "%B %Y", "%b %Y")),
    ("%G-W%V-%u", "-1", relativedelta(weeks=1)),
    ("%Y-%m-%d", "", relativedelta(days=1)),
]
_EXCEL_1970 = 25_569
DAY = 86_400


def times_said(rows: Sequence[Mapping[str, str]]) -> list[float | None]:
    """Seconds since 1970 for each row of one file, from its columns. None where they do not say, or are ambiguous."""
    return parse_times(time_cells(rows, time_columns(rows)))


def parse_times(cells: Sequence[str]) -> list[float | None]:
    order = date_order(cells)
    return [parse_time(cell, order) if order else None for cell in cells]


def time_columns(rows: Sequence[Mapping[str, str]], chosen: str | None = None) -> list[str]:
    """The column of dates, and the column with the time of day if that is another. Empty if there is none."""
    names = dict.fromkeys(name for row in rows for name in row)
    if "annotation_id" in names:  # Label Studio's times are those of the labelling
        names.pop("created_at", None)
    usual = usual_time_names(tuple(names))
    spread = rows[:: len(rows) // 200 + 1]
    samples = {name: [row[name] for row in spread if row.get(name, "").strip()] for name in names}
    dates = [name for name in ([chosen] if chosen else usual) if _mostly(map(_is_time, samples.get(name, ())))]
    if exact := [name for name in dates if any((parse_time(cell) or 0) % DAY for cell in samples[name])]:
        return exact[:1]
    clocks = [name for name in usual if _mostly(map(_CLOCK.fullmatch, samples[name]))]
    return dates[:1] + clocks[:1] if dates else []


@lru_cache(maxsize=256)
def usual_time_names(names: tuple[str, ...]) -> tuple[str, ...]:
    keys = {name: re.sub(r"[\W_]", "", name.casefold()) for name in names}
    return tuple(name for pattern in _USUAL_NAMES for name in names if pattern.fullmatch(keys[name]))


def time_cells(rows: Iterable[Mapping[str, str]], names: Sequence[str]) -> list[str]:
    return [" ".join(row.get(name, "").strip() for name in names).strip() for row in rows]


def date_order(cells: Iterable[str]) -> DateOrder | None:
    """The one order that fits every date such as 13/02/2026. None if both do and they differ, or if neither does."""
    pairs = {(int(found[1]), int(found[3])) for found in map(_DAY_AND_MONTH.search, cells) if found}
    day_first, month_first = all(b <= 12 for _, b in pairs), all(a <= 12 for a, _ in pairs)
    if day_first == month_first and any(a != b for a, b in pairs):
        return None
    return DateOrder.DAY_FIRST if day_first else DateOrder.MONTH_FIRST


def parse_time(cell: str, order: DateOrder = DateOrder.MONTH_FIRST) -> float | None:
    """Seconds since 1970, or None if the cell has no whole date. A time with no zone is taken as UTC."""
    cell = cell.strip()
    if re.fullmatch(r"(?:\d{5}|\d{9,13}|\d{16}|\d{19})(?:[.,]\d+)?", cell):
        return _from_number(float(cell.replace(",", ".")))
    try:
        return _seconds(datetime.fromisoformat(cell))
    except ValueError:
        pass
    # dateutil is slow, so it is given each hour once.
    clock = _MINUTES.search(cell)
    hour = _parse_hour(_MINUTES.sub(":00", cell, count=1), order) if len(cell) < 100 else None
    if hour is None or clock is None:
        return hour
    return hour + 60 * int(clock[1]) + float((clock[2] or "0").replace(",", "."))


def span_of(when: str | date) -> tuple[float, float]:
    """The first instant of a year, month, ISO week, day or moment that someone asks for, and the first after it."""
    text = when.strip() if isinstance(when, str) else when.isoformat()
    for pattern, suffix, length in _SPANS:
        with suppress(ValueError, OverflowError):
            start = datetime.strptime(text + suffix, pattern).replace(tzinfo=UTC)
            return start.timestamp(), (start + length).timestamp()
    if (order := date_order([text])) is None or (moment := parse_time(text, order)) is None:
        problem = "is no date" if parse_time(text) is None else "could have its day or its month first"
        raise InputError(f"{text!r} {problem}. Write it as 2026-03-31, 2026-03 or 2026-03-31 14:05.")
    is_day = moment % DAY == 0 and not _MINUTES.search(text)
    return moment, moment + DAY if is_day else math.nextafter(moment, math.inf)


@lru_cache(maxsize=2**15)
def _parse_hour(cell: str, order: DateOrder) -> float | None:
    cell = _HALF_DAY.sub(lambda found: f"{found[2]} {'AM' if found[1] else 'PM'}", _YEAR_FIRST.sub(r"\1-\2-\3 ", cell))
    cell = _GMT_OFFSET.sub("", cell)  # dateutil reads GMT+1 as POSIX does: an hour behind
    day_first = order == DateOrder.DAY_FIRST and bool(_DAY_AND_MONTH.search(cell))
    try:
        # What the cell leaves out comes from the default, so two defaults show whether it has a whole date.
        one, other = (
            _seconds(parser.parse(cell, dayfirst=day_first, tzinfos=_zone, default=default))
            for default in (datetime(2000, 1, 1), datetime(2004, 3, 3))
        )
    except (ValueError, ArithmeticError, KeyError):
        return None
    return one if one == other else None


def _zone(name: str | None, offset: int | None) -> int | None:
    return 3600 * _ZONE_HOURS[name] if name and offset is None else offset


def _from_number(number: float) -> float | None:
    """Excel's days, or seconds to nanoseconds since 1970. Between 1990 and 2060, no number could be two of them."""
    readings = (round((number - _EXCEL_1970) * DAY), number, number / 1e3, number / 1e6, number / 1e9)
    return next((float(seconds) for seconds in readings if 6.3e8 < seconds < 2.9e9), None)


def _seconds(moment: datetime) -> float | None:
    # Databases write 0001-01-01 or 1900-01-01 for "unknown".
    return moment.replace(tzinfo=moment.tzinfo or UTC).timestamp() if 1970 < moment.year < 2200 else None


def _is_time(cell: str) -> bool:
    return parse_time(cell) is not None


def _mostly(tests: Iterable[object]) -> bool:
    passed = list(map(bool, tests))
    return 2 * sum(passed) > len(passed)
