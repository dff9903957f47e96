"""Plain lists of values with synonyms, as text: one value a line, followed by its synonyms."""

import csv
import io

import regex

from intentry.text.patterns import SourceError
from intentry.text.settings import ValueList

MAX_VALUES = 100_000

_QUOTED = regex.compile(r'"[^"]*"')
_COMMENT = regex.compile(r"(?m)^(?:#(?: .*)?|sep=.)$")
_FIRST_SEPARATOR = regex.compile(r"[,;|]|(?<=\S)\t|:(?= )|=")
_HEADER = regex.compile(r"(?i)(?:canonical |reference )?(?:values?|names?|entity|entities)")


def parse_value_list(name: str, text: str) -> ValueList:
    """Cells are parted by the first of , ; | or tab that occurs. "value: synonym, synonym" is read as well."""
    text = _COMMENT.sub("", regex.sub(r"\r\n?", "\n", text.removeprefix("\ufeff")))
    unquoted = _QUOTED.sub("", text)
    separator = found[0] if (found := _FIRST_SEPARATOR.search(unquoted)) else ","
    # A spreadsheet that parts cells by tabs or semicolons leaves the comma in "Washington, DC" unquoted.
    if separator == "," and (everywhere := [s for s in "\t;" if all(s in row for row in unquoted.split("\n") if row)]):
        separator = everywhere[0]
    reader = csv.reader(io.StringIO(text), delimiter=separator, skipinitialspace=True, strict=True)
    values: ValueList = {}
    has_header, synonyms_share_a_cell, line = False, separator in ":=", 1
    try:
        for row in reader:
            cells = [" ".join(cell.split()) for cell in row if cell.strip()]
            if cells and not values and not has_header and _is_header(cells):
                has_header, synonyms_share_a_cell = True, len(cells) == 2
            elif cells:
                value, *synonyms = cells
                if synonyms_share_a_cell:
                    synonyms = [
                        part.strip() for cell in synonyms for part in regex.split("[,;|]", cell) if part.strip()
                    ]
                values[value] = list(dict.fromkeys([*values.get(value, ()), *synonyms]))
            if len(values) > MAX_VALUES:
                raise SourceError(name, line, 1, f"a list may hold {MAX_VALUES:,} values. Keep the commonest.")
            line = reader.line_num + 1
    except csv.Error:
        column = text.split("\n")[line - 1].find('"') + 1 or 1
        cause = 'a quote is not closed, or text follows it. Put quotes around the whole cell, and write "" for a quote.'
        raise SourceError(name, line, column, cause) from None
    if not values:
        raise SourceError(name, 1, 1, "there is no value. Write one on each line, with its synonyms after commas.")
    return values


def value_list_text(values: ValueList) -> str:
    """The text that `parse_value_list` reads back as `values`."""

    def cell(text: str) -> str:
        needs_quotes = regex.search(r'[,;|:="\t\n]|^#', text)
        return '"' + text.replace('"', '""') + '"' if needs_quotes else text

    rows = [[value, *synonyms] for value, synonyms in values.items()]
    header = "value, synonym, synonym\n" if rows and _is_header(rows[0]) else ""
    return header + "".join(", ".join(map(cell, row)) + "\n" for row in rows)


def _is_header(cells: list[str]) -> bool:
    return len(cells) > 1 and bool(_HEADER.fullmatch(cells[0])) and cells[1].lower().startswith(("synonym", "alias"))
