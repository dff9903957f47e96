"""Plain lists of values with synonyms, as text: one value a line, followed by its synonyms."""

import csv
import io
from collections.abc import Iterator

import regex

from intentry.text.patterns import SourceError
from intentry.text.settings import ValueList

MAX_VALUES = 100_000

_TITLE_ROWS = 5
_QUOTED = regex.compile(r'"[^"]*"')
_NO_DATA = regex.compile(r"(?m)^(?:#(?: .*)?|sep=.|```\w*)$")
_FIRST_SEPARATOR = regex.compile(r"[,;|]|(?<=\S)\t|:(?= )|=")
_VALUE_TITLE = regex.compile(r"(?i)(?:canonical |reference )?(?:values?|names?|entity|entities)")
_SYNONYM_TITLE = regex.compile(r"(?i)(?:synonyms?|alias(?:es)?)[ _]?\d*")


def parse_value_list(name: str, text: str) -> ValueList:
    """Cells are parted by , ; | or tabs, or written "value: synonym, synonym". A header may name the columns."""
    text = _NO_DATA.sub("", regex.sub(r"\r\n?", "\n", text.removeprefix("\ufeff")))
    separator = _separator(text)
    rows = list(_rows(name, text, separator))
    header_at = next((at for at, (_, cells) in enumerate(rows[:_TITLE_ROWS]) if _is_header(cells)), -1)
    titles = rows[header_at][1] if header_at >= 0 else []
    value_at = next((at for at, title in enumerate(titles) if _VALUE_TITLE.fullmatch(title)), 0)
    other_columns = {
        value_at,
        *(at for at, title in enumerate(titles) if title and not _SYNONYM_TITLE.fullmatch(title)),
    }
    synonyms_share_a_cell = separator in ":=" or sum(bool(_SYNONYM_TITLE.fullmatch(title)) for title in titles) == 1
    values: dict[str, dict[str, None]] = {}
    for line, cells in rows[header_at + 1 :]:
        if value_at >= len(cells) or not cells[value_at]:
            raise SourceError(name, line, 1, "the line has no value. Give it one before its synonyms, or remove it.")
        synonyms = [cell for at, cell in enumerate(cells) if at not in other_columns]
        if synonyms_share_a_cell:
            synonyms = [part.strip() for cell in synonyms for part in regex.split("[,;|]", cell)]
        values.setdefault(cells[value_at], {}).update(dict.fromkeys(filter(None, synonyms)))
        if len(values) > MAX_VALUES:
            raise SourceError(name, line, 1, f"a list may hold {MAX_VALUES:,} values. Keep the commonest.")
    if not values:
        raise SourceError(name, 1, 1, "there is no value. Write one on each line, with its synonyms after commas.")
    return {value: list(synonyms) for value, synonyms in values.items()}


def value_list_text(values: ValueList) -> str:
    """The text that `parse_value_list` reads back as `values`."""

    def cell(text: str) -> str:
        return '"' + text.replace('"', '""') + '"' if regex.search(r'[,;|:="\t\r\n\ufeff]|^[#`]', text) else text

    rows = [[value, *synonyms] for value, synonyms in values.items()]
    header = "value, synonym, synonym\n" if any(map(_is_header, rows[:_TITLE_ROWS])) else ""
    return header + "".join(", ".join(map(cell, row)) + "\n" for row in rows)


def _separator(text: str) -> str:
    unquoted = _QUOTED.sub("_", text)
    first = found[0] if (found := _FIRST_SEPARATOR.search(unquoted)) else ","
    # A spreadsheet that parts cells by tabs or semicolons leaves the comma in "Washington, DC" unquoted.
    on_every_line = (mark for mark in "\t;" if all(mark in line for line in unquoted.split("\n") if line))
    return next(on_every_line, first) if first == "," else first


def _rows(name: str, text: str, separator: str) -> Iterator[tuple[int, list[str]]]:
    """Each row that is not blank, with the number of its first line."""
    reader, line = csv.reader(io.StringIO(text), delimiter=separator, skipinitialspace=True, strict=True), 1
    try:
        for row in reader:
            if any(cells := [" ".join(cell.split()) for cell in row]):
                yield line, cells
            line = reader.line_num + 1
    except csv.Error:
        column = text.split("\n")[line - 1].find('"') + 1 or 1
        cause = 'a quote is not closed, or text follows it. Put quotes around the whole cell, and write "" for a quote.'
        raise SourceError(name, line, column, cause) from None


def _is_header(cells: list[str]) -> bool:
    return any(map(_VALUE_TITLE.fullmatch, cells)) and any(map(_SYNONYM_TITLE.fullmatch, cells))
