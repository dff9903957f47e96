"""Users' text in spreadsheet cells: it never runs as a formula, and it reads back as it was."""

import csv
import io
import re
import tempfile
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from intentry.core.files import cannot_write, replacing

Cell = str | int | float | None

MAX_CELL_LENGTH = 32_767
MAX_SHEET_ROWS = 1_048_576
_WORKBOOK_OPTIONS: dict[str, object] = {
    "constant_memory": True,
    "nan_inf_to_errors": True,
    "strings_to_formulas": False,
    "strings_to_urls": False,
}

# Apostrophes already there are part of the pattern, so that `restore` undoes `protect` for every text.
_FORMULA = re.compile(r"'*(?:[\t\r]|\s*[=+\-@＝＋－＠])")


def protect(text: str) -> str:
    """Put an apostrophe before a text that a spreadsheet would take for a formula."""
    return "'" + text if _FORMULA.match(text) else text


def restore(text: str) -> str:
    """Undo `protect`."""
    return text[1:] if text.startswith("'") and _FORMULA.match(text) else text


def write_csv(path: Path, rows: Iterable[Iterable[Cell]], *, encoding: str = "utf-8") -> None:
    with replacing(path) as draft, draft.open("w", encoding=encoding, newline="") as file:
        csv.writer(file).writerows([protect(cell) if isinstance(cell, str) else cell for cell in row] for row in rows)


@contextmanager
def new_workbook(path: Path) -> Iterator[Any]:
    """Yield an XlsxWriter workbook whose strings are always text. Rows must be written from the top down."""
    import xlsxwriter
    from xlsxwriter.exceptions import FileCreateError

    # XlsxWriter tidies up only after success. It would leave users' text in its scratch files, and a half-written
    # archive that raises again when it is collected. So the scratch folder is ours, and the archive is made in memory.
    with replacing(path) as draft, tempfile.TemporaryDirectory(prefix="intentry-workbook-") as scratch:
        archive = io.BytesIO()
        workbook = xlsxwriter.Workbook(archive, _WORKBOOK_OPTIONS | {"tmpdir": scratch})
        try:
            yield workbook
            workbook.close()
        except (OSError, FileCreateError) as error:
            raise cannot_write(
                Path(scratch, path.name), error if isinstance(error, OSError) else error.args[0]
            ) from error
        draft.write_bytes(archive.getvalue())


def add_table(workbook: Any, name: str, widths: Mapping[str, float], rows: Iterable[Iterable[Cell]]) -> Any:
    """Add a sheet with a frozen, filterable header, and return it. `widths` maps each column's title to its width."""
    sheet = workbook.add_worksheet(name)
    for column, width in enumerate(widths.values()):
        sheet.set_column(column, column, width)
    sheet.write_row(0, 0, widths, workbook.add_format({"bold": True, "bottom": 1}))
    # The text format keeps a cell from turning into a formula or a date when someone edits it.
    as_text = workbook.add_format({"num_format": "@"})
    last = 0
    for last, row in enumerate(rows, start=1):
        for column, cell in enumerate(row):
            if isinstance(cell, str):
                if cell:
                    sheet.write_string(last, column, cell, as_text)
            elif cell is not None:
                sheet.write_number(last, column, cell)
    sheet.freeze_panes(1, 0)
    sheet.autofilter(0, 0, last, len(widths) - 1)
    return sheet
