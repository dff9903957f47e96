"""From rows of cells, as a CSV file or a sheet holds them, to a table with named columns."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from itertools import chain, islice, pairwise

from intentry.core.errors import InputError
from intentry.core.records import SourceKind, name_key
from intentry.formats import limits
from intentry.formats.options import ReadOptions
from intentry.formats.tables import columns

Row = tuple[int, list[str]]
"""A row's number in its file, and its cells."""

SAMPLE_ROWS = 2_000
_TITLE_ROWS = 30
_FENCE = re.compile(r"```(?:csv|tsv|text|txt|plaintext)?\s*")  # what a chatbot puts around a table


@dataclass
class Table:
    """`rows` can be read once. Each has a cell for every column."""

    name: str
    format: str
    columns: list[str]
    rows: Iterator[Row]
    kind: SourceKind = SourceKind.TRAFFIC
    skipped: Counter[str] = field(default_factory=Counter)
    look_ahead: int | None = None
    """As its file's."""
    encoding: str | None = None
    has_header: bool | None = None
    sheets: list[str] = field(default_factory=list)
    """All that its file has, if that is a workbook or JSON with several lists."""

    def sample(self, size: int | None = SAMPLE_ROWS) -> list[Row]:
        """The first rows, which stay to be read."""
        head = limits.listed(self.name, islice(self.rows, size))
        self.rows = chain(head, self.rows)
        return head


def filled(cells: Sequence[str]) -> int:
    return sum(bool(cell.strip()) for cell in cells)


def not_blank(rows: Iterable[Row]) -> Iterator[Row]:
    return (row for row in rows if any(map(str.strip, row[1])))


def is_fence(cells: Sequence[str]) -> bool:
    return len(cells) == 1 and bool(_FENCE.fullmatch(cells[0]))


def usual_width(rows: Sequence[Row]) -> int:
    widths = Counter(len(cells) for _, cells in rows)
    return max(widths, key=lambda width: (widths[width], width), default=0)


def known_names(cells: Sequence[str], options: ReadOptions) -> int:
    wanted = {name_key(name) for name in (options.text_column, options.label_column, options.id_column) if name}
    named = {name for name in wanted if not columns.is_number(name)}
    return sum(columns.is_known(cell) or name_key(cell) in named for cell in cells)


def find_header(head: Sequence[Row], options: ReadOptions) -> int | None:
    """Which of the first rows names the columns. A row further down needs better evidence than the first."""
    if options.header is False:
        return None
    best, most = None, (0, 0)
    for at, (number, cells) in enumerate(head[:_TITLE_ROWS]):
        known, width = known_names(cells, options), filled(cells)
        if not known:
            continue
        if at == 0:
            # "what is this,label" is a header, but not if more rows have that "label".
            fits = known > 1 or not is_labelled_list(head)
        elif width == 1:
            fits = at <= 2 and columns.key_of("".join(cells)) in columns.SURE_TEXT and best is None
        else:
            set_apart = number > head[at - 1][0] + 1 or all(filled(above) < width for _, above in head[:at])
            fits = known > 1 or (set_apart and most[1] < width)
        if fits and (known, width) > most:
            best, most = at, (known, width)
            if known > 1 and width >= max(filled(below) for _, below in head[at : at + 5]):
                break
    return best


def is_labelled_list(head: Sequence[Row]) -> bool:
    """Whether rows are a text and then its label from the very first, as Watson's CSV is."""
    pairs = [(cells[0], cells[1].strip()) for _, cells in head if len(cells) > 1 and filled(cells) == 2]
    if len(pairs) <= 0.8 * len(head) or filled(head[0][1][:2]) != 2:
        return False
    texts, labels = zip(*pairs, strict=True)
    # After a comma and a space, what recurs may as well be "please".
    recurs = name_key(labels[0]) in map(name_key, labels[1:]) and not head[0][1][1].startswith(" ")
    sentence_and_name = " " in texts[0].strip() and re.fullmatch(r"#?[^\W_]+(?:[_.-]+[^\W_]+)+", labels[0])
    return (
        bool(recurs or sentence_and_name)
        and len(set(labels)) <= len(set(texts))
        and sum(label.count(" ") for label in labels) <= sum(text.strip().count(" ") for text in texts)
        and sum(any(map(str.isalpha, text)) for text in texts) > len(texts) / 2
    )


def table_from(name: str, format: str, rows: Iterable[Row], options: ReadOptions) -> Table:
    table = Table(name, format, [], iter(()))
    table.rows = _with_content(rows, table.skipped)
    head = table.sample()
    width = max(usual_width(head), 1)
    limits.check_count(name, width, limits.MAX_COLUMNS, "columns")
    used = [at for at in range(width) if any(cells[at : at + 1] and cells[at].strip() for _, cells in head)]
    header = None if format == "watson-csv" else find_header(head, options)
    is_labelled = format == "watson-csv" or (header is None and not options.header and is_labelled_list(head))
    if header is None and head and not is_labelled:
        header = _unfamiliar_header(head, len(used), options)
    if header is not None:
        names = head[header][1]
    elif is_labelled:
        names = ["text", "intent"]
        if format == "csv" and options.format is None:
            table.format = "watson-csv"
        if table.format == "watson-csv":
            table.kind = SourceKind.EXAMPLES
    elif len(used) <= 1:
        names = ["text" if at in (used or [0]) else "" for at in range(width)]
    else:
        names = [f"column {at + 1}" for at in range(width)]
    table.has_header = header is not None
    if header:
        table.skipped["rows above the header"] = header
    limits.check_count(name, len(names), limits.MAX_COLUMNS, "columns")
    table.columns = [name.strip() for name in names]
    start = 0 if header is None else header + 1
    body = islice(table.rows, start, None)
    table.rows = _squared(table, body, usual_width(head[start:]), None if header is None else names, options)
    return table


def _with_content(rows: Iterable[Row], skipped: Counter[str]) -> Iterator[Row]:
    for row in rows:
        if is_fence(row[1]):
            skipped["code fences"] += 1
        # A lone empty cell is how a one-column CSV writes an empty text; a blank line has no cell.
        elif row[1] == [""] or any(map(str.strip, row[1])):
            yield row


def _unfamiliar_header(head: Sequence[Row], columns_used: int, options: ReadOptions) -> int | None:
    """With no usual name in sight, the first full row is the header, unless it looks like the rows below it."""
    widest = max(filled(cells) for _, cells in head[:_TITLE_ROWS])
    first = next(at for at, (_, cells) in enumerate(head) if filled(cells) >= min(widest, 2))
    if options.header is not None:
        return first if options.header else None
    if columns_used <= 1 or columns.is_number(options.text_column or ""):
        return None
    top, below = head[first][1], [cells for _, cells in head[first + 1 :] if cells != head[first][1]]
    for at, cell in enumerate(top):
        under = [cells[at] for cells in below if at < len(cells)]
        is_figure = re.fullmatch(r"\W*\d[\d\WTZ]*", cell) and top[:2] != ["0", "1"]  # pandas numbers its columns
        if is_figure or (cell.strip() and cell in under):
            return None
    return first


def _squared(
    table: Table, rows: Iterator[Row], usual: int, header: list[str] | None, options: ReadOptions
) -> Iterator[Row]:
    """Pad rows that leave out their last cells, and refuse those whose cells have slipped out of their columns."""
    width = len(table.columns)
    found = columns.find(table.columns, options.text_column) if options.text_column else None
    text = found if found is not None else next(iter(columns.candidates(table.columns, "text")), 0)
    for (number, cells), following in pairwise(chain(rows, [(0, [])])):
        if not following[1] and _is_total(cells):
            table.skipped["rows of totals"] += 1
            continue
        if len(cells) > width:
            split_at_comma = len(cells) > usual and text + 1 < len(cells) and re.match(r" \S", cells[text + 1])
            if filled(cells[width:]) or split_at_comma:
                raise InputError(
                    f"{table.name}, row {number}: there are {len(cells)} cells for {width} columns. "
                    "Put double quotes around a cell that holds the separator."
                )
            del cells[width:]
        elif len(cells) < width:
            if len(cells) <= text:
                raise InputError(
                    f"{table.name}, row {number}: the row ends before the column {table.columns[text]!r}. "
                    "Remove the row, or put double quotes around a cell that holds a line break."
                )
            cells += [""] * (width - len(cells))
        if width > 1 and header and cells[-1] == header[-1] and [cells[0].lstrip("\ufeff"), *cells[1:]] == header:
            table.skipped["repeated headers"] += 1
        else:
            yield number, cells


def _is_total(cells: list[str]) -> bool:
    first, *others = [cell.strip() for cell in cells if cell.strip()] or [""]
    is_named = re.fullmatch(r"(?:Grand )?(?:Totals?|TOTALS?|total:):?", first)
    return bool(is_named and others) and all(re.fullmatch(r"[\d\W]+", cell) for cell in others)
