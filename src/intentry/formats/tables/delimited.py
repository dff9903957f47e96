"""CSV and its kin, as people really save them, and plain text with one utterance a line."""

import csv
import io
import re
from collections import deque
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from itertools import islice

from intentry.core.cells import restore
from intentry.core.errors import InputError
from intentry.formats.files import File
from intentry.formats.options import ReadOptions
from intentry.formats.tables import columns, grids
from intentry.formats.tables.grids import Row, Table

_SEPARATORS = ",\t;|"
_ONE_COLUMN = "\x1f"  # a separator that no file uses
_SEP_LINE = re.compile(r'"?sep=([^\s"]|\t)"?[,;\t ]*$', re.IGNORECASE | re.MULTILINE)
_TABLE_SUFFIXES = (".csv", ".tsv", ".tab", ".psv")


@dataclass(frozen=True)
class Dialect:
    separator: str
    width: int
    spaced: bool = False
    """A space follows each separator, and is no part of the cell."""
    lines_are_rows: bool = False
    """A text file with a heading, where any line could be an utterance that happens to start with a quote."""


def sniff(file: File, options: ReadOptions) -> Dialect | None:
    """How the file's cells are separated, or None if it is lines of prose."""
    declared = _SEP_LINE.match(file.head)
    head = file.head[declared.end() :] if declared else file.head
    is_table = bool(declared) or file.suffix in _TABLE_SUFFIXES or options.format is not None or bool(options.header)
    trials = {separator: _trial(head, separator) for separator in (declared[1] if declared else _SEPARATORS)}
    by_header = [
        found for separator, rows in trials.items() if (found := _by_header(separator, rows, is_table, options))
    ]
    if by_header and options.format != "watson-csv":
        return max(by_header, key=lambda found: (found[0], found[1].width))[1]
    by_shape = [
        (grids.is_labelled_list(rows), separator == "\t", width, separator)
        for separator, rows in trials.items()
        if (width := _regular_width(separator, rows, is_table)) > 1
    ]
    if by_shape:
        *_, width, separator = max(by_shape)
        return Dialect(separator, width)
    return Dialect(_ONE_COLUMN, 1) if is_table else None


def recognises(file: File, options: ReadOptions) -> bool:
    return sniff(file, options) is not None


def tables(file: File, options: ReadOptions) -> list[Table]:
    dialect = sniff(file, options) or Dialect(_ONE_COLUMN, 1)
    rows = _rows(file.name, file.lines_once(), dialect, trust_quotes=options.format is not None)
    if _SEP_LINE.match(file.head):
        rows = islice(rows, 1, None)
    table = grids.table_from(file.name, "watson-csv" if options.format == "watson-csv" else "csv", rows, options)
    table.look_ahead = file.look_ahead
    above = table.skipped["rows above the header"] + bool(table.has_header) + bool(_SEP_LINE.match(file.head))
    with suppress(csv.Error):
        file.check_rows(lambda lines: islice(filter(any, csv.reader(lines, delimiter=dialect.separator)), above, None))
    return [table]


def plain_tables(file: File, options: ReadOptions) -> list[Table]:
    file.check_rows()
    rows = ((number, [line.rstrip("\r\n")]) for number, line in enumerate(file.lines_once(), start=1))
    return [Table(file.name, "text", ["text"], grids.not_blank(rows))]


def _trial(head: str, separator: str) -> list[Row]:
    rows = _rows("", io.StringIO(head), Dialect(separator, width=0), trust_quotes=True)
    return list(islice((row for row in grids.not_blank(rows) if not grids.is_fence(row[1])), grids.SAMPLE_ROWS))


def _by_header(separator: str, rows: list[Row], is_table: bool, options: ReadOptions) -> tuple[int, Dialect] | None:
    if (at := grids.find_header(rows, options)) is None:
        return None
    names, body = rows[at][1], rows[at + 1 :]
    known = grids.known_names(names, options)
    spaced = len(names) > 1 and all(name.startswith(" ") for name in names[1:] if name)
    if len(names) == 1:
        sure = at == 0 and (columns.key_of(names[0]) in columns.SURE_TEXT or options.text_column is not None)
        return (known, Dialect(_ONE_COLUMN, 1, lines_are_rows=not is_table)) if is_table or sure else None
    # Unless the file says that it is a table, "Question, can I pay later" must not pass for a header.
    regular = sum(len(cells) == len(names) for _, cells in body) >= 0.9 * len(body)
    if at > 0 and not regular and sum(len(cells) > 1 for _, cells in body) <= len(body) / 2:
        return None  # one line among many that happens to look like a header
    if is_table or known > 1 or (regular and not spaced):
        return known, Dialect(separator, len(names), spaced and grids.filled(names) > 1)
    return None


def _regular_width(separator: str, rows: list[Row], is_table: bool) -> int:
    """The number of columns, if the rows have the shape of a table and not that of sentences with commas."""
    width = grids.usual_width(rows)
    if width < 2:
        return 0
    share = sum(len(cells) == width for _, cells in rows) / len(rows)
    seconds = [cells[1] for _, cells in rows if len(cells) > 1]
    prose = separator != "\t" and sum(cell.startswith(" ") for cell in seconds) > len(seconds) / 2
    enough = len(rows) > 2 or (len(rows) == 2 and (separator == "\t" or grids.is_labelled_list(rows)))
    if is_table:
        return width if not prose or (share == 1 and enough) else 0
    second_is_used = sum(bool(cell.strip()) for cell in seconds) > len(seconds) / 2
    return width if share >= 0.95 and not prose and second_is_used and enough else 0


def _rows(name: str, lines: Iterator[str], dialect: Dialect, *, trust_quotes: bool) -> Iterator[Row]:
    """Standard CSV, except that a row which breaks its quoting rules is read as one line with its quotes as text."""
    taken: list[str] = []
    put_back: deque[str] = deque()

    def feed() -> Iterator[str]:
        while line := put_back.popleft() if put_back else next(lines, ""):
            taken.append(line)
            yield line

    number = 0
    while True:
        reader = csv.reader(feed(), delimiter=dialect.separator, skipinitialspace=dialect.spaced, strict=True)
        try:
            for cells in reader:
                number += 1
                if len(taken) > 1 and not trust_quotes and _are_rows(taken, cells, dialect):
                    raise InputError(
                        f"{name}, row {number}: a double quote opens here and closes {len(taken) - 1} line(s) on, yet "
                        "those lines look like rows. "
                        "Remove the stray quotes. If they are one cell, choose the format csv.",
                        options=["format"],
                    )
                yield number, [restore(cell) for cell in cells] if "'" in "".join(taken) else cells
                taken.clear()
            return
        except csv.Error:
            number += 1
        cells = _split_loosely(taken[0].rstrip("\r\n"), dialect)
        if dialect.width and len(cells) != dialect.width and number > 1:
            raise InputError(
                f"{name}, row {number}: a double quote is not closed, or text follows the closing one. "
                'Put quotes around the whole cell, and double each quote inside it ("").'
            )
        yield number, [restore(cell) for cell in cells]
        put_back.extendleft(reversed(taken[1:]))
        taken.clear()


def _split_loosely(line: str, dialect: Dialect) -> list[str]:
    separator = re.escape(dialect.separator)
    end = rf'" *(?={separator}|$)'
    quoted = rf'"((?:[^"]|"")*+){end}'
    quoted_around_quotes = rf'"((?:[^"]|""|(?<=[\s\\])"[^"]*+")*+){end}'
    lead = " *" if dialect.spaced else ""
    cell = re.compile(rf"(?<![^{separator}]){lead}(?:{quoted}|{quoted_around_quotes}|([^{separator}]*))")
    cells, position = [], 0
    while position <= len(line) and (found := cell.match(line, position)):
        proper, improper, bare = found.groups("")
        cells.append(proper.replace('""', '"') + improper.replace('\\"', '"') + bare)
        position = found.end() + 1
    return cells


def _are_rows(lines: list[str], cells: list[str], dialect: Dialect) -> bool:
    """Whether two stray quotes, far apart, have made one cell out of what were several rows."""
    if dialect.lines_are_rows:
        return sum(bool(line.strip(' "\r\n')) for line in lines) > 1
    swallowed = "".join(cell for cell in cells if "\n" in cell or "\r" in cell)
    separator = re.escape(dialect.separator)
    return (
        dialect.width > 1
        and all(line.count(dialect.separator) >= dialect.width - 1 for line in lines if line.strip())
        and all(re.search(rf"{separator}(?! |\d{{3}}\b)", line) for line in lines if line.strip())
        and len(re.findall(rf"{separator}(?! |\d{{3}}\b)", swallowed)) >= (dialect.width - 1) * (len(lines) - 1)
    )
