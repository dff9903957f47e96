"""When utterances were said: finding a table's time column, and reading it with one order of day and month."""

import math
import re
from collections.abc import Iterable, Mapping, Sequence
from contextlib import suppress
from datetime import UTC, date, datetime, tzinfo
from enum import StrEnum
from functools import lru_cache

from dateutil import parser, tz
from dateutil.relativedelta import relativedelta

from intentry.core.errors import InputError


class DateOrder(StrEnum):
    DAY_FIRST = "day-first"
    MONTH_FIRST = "month-first"


_WHOSE = (
    "(?:call|chat|message|msg|conversation|session|contact|interaction|ticket|event|utterance|request|turn|log|local)?"
)
_BEGAN = (
    "(?:said|created?|creation|sent|received|start(?:ed)?|begin|opened|posted|submitted|logged|inserted|occurred"
    "|initiated|initiation)"
)
_WHEN = "(?:(?:date(?:and)?)?time(?:stamp)?|date|ts|epoch|unixtime)"
# The surest first, as lower-case letters alone. `updated_at` and `end_time` are not when anything was said.
_USUAL_NAMES = [
    re.compile(f"(?:{names})(?:utc|gmt|ms|iso)?")
    for names in (
        f"saidat|{_WHOSE}{_WHEN}|absolutetime|zeitstempel|zeitpunkt|datum|uhrzeit|zeit|fecha(?:y?hora)?|hora|heure"
        "|horodatage|dateheure|data(?:e?h?ora)?|tijd|일시|날짜|시간|日時|日付|时间|日期|дата|время",
        f"{_WHOSE}{_BEGAN}(?:at|on|{_WHEN})?|{_WHEN}(?:of)?(?:call|{_BEGAN})",
        "when|day|dt",
    )
]
_CLOCK = re.compile(r"(?i)\s*\d{1,2}:\d\d(?::\d\d(?:[.,]\d+)?)?\s*(?:[ap]m)?\s*(?:z|utc|[+-][\d:]+)?\s*")
_NUMBER = re.compile(r"(?:/Date\()?((?:\d{5}|\d{9,13}|\d{16}|\d{19})(?:[.,]\d+)?)(?:(?:[+-]\d{4})?\)/)?( \d\d?:.*)?")
_MINUTES = re.compile(r"(?<=\d):([0-5]\d)(?::([0-5]\d(?:[.,]\d+)?))?")
_DAY_AND_MONTH = re.compile(r"(?<![\d:./-])(?<![./-]\d\d )(\d{1,2})([./-]) ?(\d{1,2})\2 ?\d{2,4}(?![\d:])")
_IN_NAME = re.compile(
    r"(?:(?<![^\W_])|GMT)(20\d\d)([-_./]?)(\d\d)\2(\d\d)(?:[T_ -]?(\d\d)[-_:.]?(\d\d)(?:[-_:.]?(\d\d))?)?(?=Z|[\W_]|$)"
)
# In German, Dutch, French, Spanish, Italian and Portuguese. dateutil knows the English ones.
_MONTHS = {
    "Jan": "januar jänner januari janvier janv enero ene gennaio gen janeiro",
    "Feb": "februar februari février févr febrero febbraio fevereiro fev",
    "Mar": "märz mär mrz maart mrt mars marzo março",
    "Apr": "avril avr abril abr aprile",
    "May": "mai mei mayo maggio mag maio",
    "Jun": "juni juin junio giugno giu junho",
    "Jul": "juli juillet juil julio luglio lug julho",
    "Aug": "augustus août agosto ago",
    "Sep": "septembre septiembre settembre set setembro",
    "Oct": "oktober okt octobre octubre ottobre ott outubro out",
    "Nov": "novembre noviembre novembro",
    "Dec": "dezember dez décembre déc diciembre dic dicembre dezembro",
}
_IN_ENGLISH = {name: month for month, names in _MONTHS.items() for name in names.split()}
_IN_ENGLISH |= dict.fromkeys(["de", "del", "à", "às", "a", "las", "alle", "ore", "um", "uhr", "om", "uur", "er"], "")
# Each turns a way of writing times into one that dateutil reads.
_RESPELLINGS = [
    (re.compile(pattern), replacement)
    for pattern, replacement in [
        (r"^\[(.*)\]$", r"\1"),
        (r"^(\d{4}) ?[年년.] ?(\d{1,2}) ?[月월.] ?(\d{1,2})(?:[日일]|\.(?!\d))?", r"\1-\2-\3 "),
        (r"(?:오전|午前|上午) ?([\d:]+)", r"\1 AM"),
        (r"(?:오후|午後|下午) ?([\d:]+)", r"\1 PM"),
        (r"(?<=\d{4}):(?=\d\d:\d\d)", " "),  # web servers and SAS
        (r"(\d,? (?:\w{1,4} )?)(\d\d?)[.h](\d\d)(?:\.(\d\d)(?:\.\d+)?)?(?=$| [^\d\s])", r"\1\2:\3:\4"),
        (r"(?<=-\d\d)[ _T](\d\d)-(\d\d)-(\d\d)$", r" \1:\2:\3"),
        (r"(?<=:\d\d):(?:\d{3}\b|(?!\d))| 00:00:00(?= \d)", ""),
        (r" \([A-Za-z ]+\)$|\[[\w/]+\]$", ""),
        (r"\(?(?:GMT|UTC) ?([+-][\d:]+)\)?", r"\1"),  # dateutil reads GMT+1 as POSIX does: an hour behind
    ]
]
_WORD = re.compile(r"(?<![^\W\d_])[^\W\d_]+(?![^\W\d_]|\.? ?[mM]\b)")
_PLACE = re.compile(r"(.*\d(?: ?[AP]M)?) ([A-Z][a-z]+/[\w/-]+|[ECMP]T)")
_PLACES = {"ET": "America/New_York", "CT": "America/Chicago", "MT": "America/Denver", "PT": "America/Los_Angeles"}
_ZONE_HOURS = {"UTC": 0, "GMT": 0, "WET": 0, "WEST": 1, "BST": 1, "CET": 1, "MEZ": 1, "CEST": 2, "MESZ": 2, "EET": 2}
_ZONE_HOURS |= {"EEST": 3, "SAST": 2, "MSK": 3, "SGT": 8, "HKT": 8, "PHT": 8, "JST": 9, "KST": 9, "AWST": 8, "AEST": 10}
_ZONE_HOURS |= {"AEDT": 11, "NZST": 12, "NZDT": 13, "BRT": -3, "EST": -5, "EDT": -4, "CST": -6, "CDT": -5, "MST": -7}
_ZONE_HOURS |= {"MDT": -6, "PST": -8, "PDT": -7, "AKST": -9, "AKDT": -8, "HST": -10}
_ZONE_SECONDS = {name: 3600 * hours for name, hours in _ZONE_HOURS.items()} | {"IST": 19_800, "ACST": 34_200}
_SPANS = [
    ("%Y", "", relativedelta(years=1)),
    *((month, "", relativedelta(months=1)) for month in ("%Y-%m", "%Y/%m", "%m/%Y", "%B %Y", "%b %Y")),
    ("%G-W%V-%u", "-1", relativedelta(weeks=1)),
    ("%Y-%m-%d", "", relativedelta(days=1)),
]
_LONGEST = 100
_EXCEL_1970 = 25_569
DAY = 86_400


def times_said(rows: Sequence[Mapping[str, str]]) -> list[float | None]:
    """Seconds since 1970 for each row of one file, from its columns. None where they do not say, or are ambiguous."""
    return parse_times(time_cells(rows, time_columns(rows)))


def parse_times(cells: Sequence[str], order: DateOrder | None = None) -> list[float | None]:
    """A whole column, in the order given or else in the one that it shows."""
    if (order := order or date_order(cells)) is None:
        return [None] * len(cells)
    return _unswapped(cells, [parse_time(cell, order) for cell in cells])


def _unswapped(cells: Sequence[str], said: list[float | None]) -> list[float | None]:
    """A spreadsheet that expects the other order turns 03/04 into the wrong date, and leaves 13/04 as text.

    So all its real dates have days up to 12, and all its texts have days above.
    """
    moments = {at: datetime.fromtimestamp(time, UTC) for at, time in enumerate(said) if time}
    texts = {at for at in moments if _DAY_AND_MONTH.search(cells[at])}
    if not texts or any((moment.day > 12) != (at in texts) for at, moment in moments.items()):
        return said
    months = {(moments[at].year, moments[at].month) for at in texts}
    dates = {at: moment for at, moment in moments.items() if at not in texts}
    swapped = {at: moment.replace(month=moment.day, day=moment.month) for at, moment in dates.items()}
    fit, swapped_fit = (sum((it.year, it.month) in months for it in each.values()) for each in (dates, swapped))
    if swapped_fit < fit or (swapped_fit == fit and len(months) < 3):
        return said
    return [swapped[at].timestamp() if at in swapped else time for at, time in enumerate(said)]


def time_in_name(name: str) -> str | None:
    """The time in a recording's file name, such as GMT20260314-150926_Recording.vtt, as ISO writes it."""
    found = [*_IN_NAME.finditer(name)]
    written = ["{}-{}-{} {}:{}:{}".format(*(it[part] or "00" for part in (1, 3, 4, 5, 6, 7))) for it in reversed(found)]
    return next(filter(parse_time, written), None)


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
    keys = {name: re.sub(r"^meta(?:data)?\.|\(.*\)|[\W_]", "", name.casefold()) for name in names}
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
    if len(cell := cell.strip()) > _LONGEST:
        return None
    if (found := _NUMBER.fullmatch(cell)) and (moment := _from_number(float(found[1].replace(",", ".")))):
        return parse_time(f"{datetime.fromtimestamp(moment, UTC):%F}{found[2]}") if found[2] else moment
    with suppress(ValueError):
        return _seconds(datetime.fromisoformat(re.sub(r"^(\d{8})(?=(?:\d\d){2,3}$)", r"\1T", cell)))
    if cell.isdecimal():
        return None
    for pattern, replacement in _RESPELLINGS:
        cell = pattern.sub(replacement, cell)
    # dateutil is slow, so it is given each hour once.
    clock = _MINUTES.search(cell)
    hour = _parse_hour(_MINUTES.sub(":00", cell, count=1), order)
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
    zone: tzinfo | None = UTC
    if found := _PLACE.fullmatch(cell):
        cell, zone = found[1], tz.gettz(_PLACES.get(found[2], found[2]))
    if zone is None:
        return None
    cell = _WORD.sub(lambda word: _IN_ENGLISH.get(word[0].casefold(), word[0]), cell)
    day_first = order == DateOrder.DAY_FIRST and bool(_DAY_AND_MONTH.search(cell))
    try:
        # What the cell leaves out comes from the default, so two defaults show whether it has a whole date.
        one, other = (
            _seconds(parser.parse(cell, dayfirst=day_first, tzinfos=_zone, default=default), zone)
            for default in (datetime(2000, 1, 1), datetime(2004, 3, 3))
        )
    except (ValueError, ArithmeticError, KeyError):
        return None
    return one if one == other else None


def _zone(name: str | None, offset: int | None) -> int | None:
    return _ZONE_SECONDS[name] if name and offset is None else offset


def _from_number(number: float) -> float | None:
    """Excel's days, or seconds to nanoseconds since 1970. Between 1990 and 2060, no number could be two of them."""
    readings = (round((number - _EXCEL_1970) * DAY), number, number / 1e3, number / 1e6, number / 1e9)
    return next((float(seconds) for seconds in readings if 6.3e8 < seconds < 2.9e9), None)


def _seconds(moment: datetime, zone: tzinfo = UTC) -> float | None:
    # Databases write 0001-01-01 or 1900-01-01 for "unknown".
    return moment.replace(tzinfo=moment.tzinfo or zone).timestamp() if 1970 < moment.year < 2200 else None


def _is_time(cell: str) -> bool:
    return parse_time(cell) is not None


def _mostly(tests: Iterable[object]) -> bool:
    passed = list(map(bool, tests))
    return 2 * sum(passed) > len(passed)
