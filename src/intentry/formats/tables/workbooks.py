"""Excel and OpenDocument workbooks, and Parquet files."""

import datetime
import io
import re
from collections.abc import Iterator
from typing import Any

from intentry.core.errors import InputError
from intentry.core.extras import import_extra
from intentry.core.progress import note
from intentry.core.records import name_key
from intentry.formats import limits
from intentry.formats.files import ZIP, File, open_zip, read_member
from intentry.formats.json_nodes import Node, storable
from intentry.formats.options import ReadOptions
from intentry.formats.tables import columns, grids, objects
from intentry.formats.tables.grids import Row, Table

_OLD_EXCEL = b"\xd0\xcf\x11\xe0"


def is_workbook(file: File, options: ReadOptions) -> bool:
    if not file.start.startswith(ZIP):
        return file.start.startswith(_OLD_EXCEL)
    archive = open_zip(file)
    names = set(archive.namelist())
    if "mimetype" in names:
        return b"opendocument.spreadsheet" in read_member(file.name, archive, "mimetype")
    return bool(names & {"xl/workbook.xml", "xl/workbook.bin"})


def workbook_tables(file: File, options: ReadOptions) -> list[Table]:
    sheets, names = _sheets(file, options)
    chosen = _sheets_to_read(file.name, sheets, options) if len(sheets) > 1 else list(sheets)
    is_ours = any(_is_ours(sheets[name][0][1]) for name in chosen)
    if options.sheet is None and not is_ours and (passed := [name for name in names if name not in chosen]):
        note(f"{file.name}: passed over {columns.listed(passed)}, as hidden or with no utterances.", options=["sheet"])
    format = "ods" if b"opendocument" in file.data[:200] else "xlsx"
    alone = len(chosen) == 1 or is_ours
    tables = [
        grids.table_from(file.name if alone else f"{file.name}/{name}", format, sheets[name], options)
        for name in chosen
    ]
    for table in tables:
        table.sheets = names
    return tables


def _sheets_to_read(file: str, sheets: dict[str, list[Row]], options: ReadOptions) -> list[str]:
    """Those with the surest name for a text column, and any that describes intents. In doubt, asks."""
    headers = {name: _header(rows, options) for name, rows in sheets.items()}
    about = [name for name, header in headers.items() if columns.describes_intents(header) is not None]
    if own := [name for name, header in headers.items() if _is_ours(header)]:
        return own + about
    if options.text_column is None:
        doubt = {name: columns.text_doubt(header) for name, header in headers.items() if name not in about}
    else:
        doubt = {name: 3 * (columns.find(header, options.text_column) is None) for name, header in headers.items()}
    least = min(doubt.values(), default=0)
    chosen = [name for name in doubt if doubt[name] == least]
    size = sum(len(sheets[name]) for name in chosen)
    rivals = [
        name
        for name in doubt
        if name not in chosen
        and _has_sentences(sheets[name])
        and (least or doubt[name] == 1 or len(sheets[name]) > size)
    ]
    if least == 3 or (rivals and options.text_column is None):
        raise InputError(
            f"{file}: it is not clear which of the sheets {columns.listed(sheets)} holds the utterances. Choose one.",
            options=["sheet", "text_column"],
            choices=list(sheets),
        )
    return [name for name in sheets if name in chosen or name in about]


def is_parquet(file: File, options: ReadOptions) -> bool:
    return file.start.startswith(b"PAR1") and (file.data.endswith(b"PAR1") or file.suffix == ".parquet")


def parquet_tables(file: File, options: ReadOptions) -> list[Table]:
    arrow = import_extra("pyarrow", extra="parquet", needed_for="Reading Parquet")
    parquet = import_extra("pyarrow.parquet", extra="parquet", needed_for="Reading Parquet")
    try:
        opened = parquet.ParquetFile(io.BytesIO(file.data))
        about = opened.metadata
        limits.check_count(file.name, about.num_rows, limits.MAX_ROWS, "rows")
        size = sum(about.row_group(group).total_byte_size for group in range(about.num_row_groups))
        limits.check_size(file.name, size, "unpacks to")
        rows = opened.read(use_threads=False).to_pylist()
    except (arrow.ArrowException, OSError, ValueError, OverflowError) as error:
        raise InputError(f"{file.name} is not a sound Parquet file ({error}). Export it again.") from error
    # Hugging Face's data sets store a class as a number, and its name in the schema.
    described = File(file.name, lambda: (opened.schema_arrow.metadata or {}).get(b"huggingface", b"{}"), "utf-8")
    features = described.json["info"]["features"]
    for column in features.keys():  # noqa: SIM118
        if features[column].has("names"):
            names = dict(enumerate(features[column]["names"].texts))
            for row in rows:
                row[column] = names.get(row[column]) if isinstance(row.get(column), int) else row.get(column)
    nodes = [Node(row, file.name, line=number) for number, row in enumerate(rows, start=1)]
    return [objects.table_of(file.name, "parquet", nodes, options)]


def _sheets(file: File, options: ReadOptions) -> tuple[dict[str, list[Row]], list[str]]:
    """The rows of the visible sheets or of the chosen one, and the names of all sheets not known to be empty."""
    from python_calamine import CalamineError, CalamineWorkbook, PasswordError, SheetTypeEnum, SheetVisibleEnum

    is_xlsx = file.data.startswith(ZIP) and _check_extent(file)
    try:
        workbook = CalamineWorkbook.from_filelike(io.BytesIO(file.data))
        every = [sheet for sheet in workbook.sheets_metadata if sheet.typ == SheetTypeEnum.WorkSheet]
        names = [sheet.name for sheet in every if sheet.visible == SheetVisibleEnum.Visible]
        if options.sheet is not None:
            names = [sheet.name for sheet in every if name_key(sheet.name) == name_key(options.sheet)]
            if not names:
                found = [sheet.name for sheet in every]
                raise InputError(
                    f"{file.name} has no sheet {options.sheet!r}. Choose one of {columns.listed(found)}.",
                    options=["sheet"],
                    choices=found,
                )
        sheets = {
            name: list(_rows(workbook.get_sheet_by_name(name, load_merged_cells=is_xlsx), is_xlsx)) for name in names
        }
    except PasswordError as error:
        raise InputError(f"{file.name} is protected by a password. Save a copy without one.") from error
    except (CalamineError, OverflowError, ValueError) as error:
        raise InputError(f"{file.name} is not a sound workbook ({error}). Save it again as .xlsx or CSV.") from error
    return {name: rows for name, rows in sheets.items() if rows}, [it.name for it in every if sheets.get(it.name, True)]


def _rows(sheet: Any, with_merges: bool) -> Iterator[Row]:
    if sheet.start is None:
        return iter(())
    top, left = sheet.start
    grid = [[_cell_text(value) for value in row] for row in sheet.to_python()]
    # A label merged down over several rows belongs to each of them.
    for (first, column), (last, last_column) in (sheet.merged_cell_ranges or []) if with_merges else []:
        if column == last_column and first >= top and 0 <= column - left < len(grid[0]):
            for row in grid[first - top + 1 : last - top + 1]:
                if any(row):
                    row[column - left] = grid[first - top][column - left]
    return grids.not_blank(enumerate(grid, start=top + 1))


def _cell_text(value: object) -> str:
    if isinstance(value, str):
        return storable(value)
    if isinstance(value, bool):
        return str(value).upper()
    if isinstance(value, float):
        return str(int(value)) if value.is_integer() else f"{value:.15g}"
    if isinstance(value, datetime.datetime):
        return value.isoformat(" ").removesuffix(" 00:00:00")
    return str(value)


def _check_extent(file: File) -> bool:
    """Refuse a sheet whose cells lie so far apart that the rectangle around them would fill the memory.

    Returns whether the file has any sheet in Excel's XML.
    """
    archive = open_zip(file)
    parts = [name for name in archive.namelist() if re.fullmatch(r"xl/worksheets/[^/]+\.xml", name)]
    for part in parts:
        xml = read_member(file.name, archive, part)
        rows, width = 0, 0
        for cell in re.finditer(rb'<(?:\w+:)?c [^<>]*?\br="([A-Z]{2,7}|[A-Z](?=\d{7}))(\d{1,9})"[^<>]*(?<!/)>', xml):
            width = max(width, sum((letter - 64) * 26**at for at, letter in enumerate(reversed(cell[1]))))
            rows = max(rows, int(cell[2]))
        if width:
            rows = max(rows, *map(int, re.findall(rb'\br="[A-Z]+(\d{1,9})"[^<>]*(?<!/)>', xml)))
        limits.check_count(file.name, rows * width, limits.MAX_CELLS, "cells between its first and its last")
    return bool(parts)


def _header(rows: list[Row], options: ReadOptions) -> list[str]:
    at = grids.find_header(rows[: grids.SAMPLE_ROWS], options)
    return [] if at is None else rows[at][1]


def _has_sentences(rows: list[Row]) -> bool:
    """Whether more than a row or two have a cell that someone might have said."""
    return sum(any(len(cell) > 12 or not cell.isascii() for cell in cells) for _, cells in rows[:100]) > 2


def _is_ours(header: list[str]) -> bool:
    return columns.SHEET_COLUMN in header or set(columns.OWN_COLUMNS[:5]) <= set(header)
