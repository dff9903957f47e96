"""The labeller's sheet: a workbook of utterances with drop-downs of intents, and its way back."""

import secrets
from collections.abc import Iterable, Sequence
from pathlib import Path

from intentry.core.cells import MAX_SHEET_ROWS, add_table, new_workbook
from intentry.core.errors import InputError
from intentry.core.records import LABEL_SEPARATOR, Dataset, IntentInfo, Mark, Record, name_key
from intentry.formats import limits
from intentry.formats.tables import columns
from intentry.formats.tables.grids import Table

_ANSWERS = ("intent", "second intent", "third intent")
_MARKS = {"(out of scope)": Mark.OUT_OF_SCOPE, "(not a request)": Mark.IGNORED}
_MARK_MEANINGS = ("A request that belongs to none of the intents.", 'No request at all, such as "ok" or a postcode.')


def write_sheet(
    path: Path, records: Iterable[Record], intents: Sequence[IntentInfo], *, project_id: str, title: str = ""
) -> None:
    """Write each record's id and text beside empty drop-downs. A second sheet describes the intents.

    Every row says which project and which sheet it is from, so that the sheet is known however often it comes back.
    """
    rows, origin = list(records), f"{project_id} {secrets.token_hex(3)}"
    limits.check_count("The sheet", len(rows), MAX_SHEET_ROWS - 1, "rows")
    with new_workbook(path) as workbook:
        workbook.set_properties({"title": title})
        wrapped = workbook.add_format({"text_wrap": True, "valign": "top", "num_format": "@"})
        faint = workbook.add_format({"font_color": "#6b7280", "valign": "top", "align": "left"})
        answer = workbook.add_format({"bg_color": "#fffbe6", "border": 1, "border_color": "#d9d9d9", "valign": "top"})
        answer.set_num_format("@")

        sheet = workbook.add_worksheet("Utterances")
        sheet.set_column(0, 0, 9)
        sheet.set_column(1, 1, 80)
        sheet.set_column(2, 4, min(45, max([22, *(len(intent.name) + 3 for intent in intents)])))
        sheet.set_column(5, 5, 20, None, {"hidden": True})
        heading = workbook.add_format({"bold": True, "bottom": 1})
        sheet.write_row(0, 0, ["id", "text", *_ANSWERS, columns.SHEET_COLUMN], heading)
        for number, record in enumerate(rows, start=1):
            # Spreadsheets do not all grow a row to fit its wrapped text.
            sheet.set_row(number, min(400, 15 * sum(1 + len(line) // 78 for line in record.text.split("\n")) + 3))
            sheet.write(number, 0, record.id, faint)
            sheet.write_string(number, 1, record.text, wrapped)
            sheet.write_row(number, 2, [None] * len(_ANSWERS), answer)
            sheet.write_string(number, 5, origin)
        drop_down = {
            "validate": "list",
            "source": f"=Intents!$A$2:$A${len(intents) + len(_MARKS) + 1}",
            "error_message": "Choose an intent from the list, or leave the cell empty if you are not sure.",
        }
        sheet.data_validation(1, 2, max(len(rows), 1), 4, drop_down)
        sheet.freeze_panes(1, 0)
        sheet.autofilter(0, 0, len(rows), 5)

        described = [(each.name, each.description, each.includes, each.excludes, each.domain) for each in intents]
        widths = {"choice": 34, "meaning": 70, "includes": 40, "excludes": 40, "domain": 18}
        add_table(workbook, "Intents", widths, [*described, *zip(_MARKS, _MARK_MEANINGS, strict=True)])


def read_answers(table: Table, labeller: str | None) -> Dataset:
    """The rows that the labeller answered."""
    dataset = Dataset(name=table.name, format="sheet", records=[], skipped=table.skipped, labeller=labeller)
    keys = [name_key(name) for name in table.columns]
    if missing := [name for name in ("id", "text", _ANSWERS[0]) if name not in keys]:
        raise InputError(f"{table.name} is a labeller's sheet without its column {missing[0]!r}. Put it back.")
    for number, cells in table.rows:
        row = dict(zip(keys, cells, strict=True))
        project, _, sheet_id = row[columns.SHEET_COLUMN].strip().partition(" ")
        id = row["id"].strip().removesuffix(".0")
        if project and project != (dataset.sheet_of or project):
            raise InputError(f"{table.name}, row {number}: this row is from another project's sheet. Remove it.")
        dataset.sheet_of = dataset.sheet_of or project or None
        dataset.sheet_id = dataset.sheet_id or sheet_id or None
        answers = [name.strip() for key in _ANSWERS for name in row.get(key, "").split(LABEL_SEPARATOR)]
        marks = {_MARKS[name_key(name)] for name in answers if name_key(name) in _MARKS}
        names = tuple(name for name in answers if name and name_key(name) not in _MARKS)
        if not names and not marks:
            dataset.skipped["rows left unanswered"] += 1
        elif not columns.is_number(id):
            raise InputError(f"{table.name}, row {number}: the id is missing or changed. Restore it or remove the row.")
        elif len(marks) + bool(names) > 1:
            raise InputError(
                f"{table.name}, row {number}: {columns.listed(filter(None, answers))} contradict each other. Keep one."
            )
        else:
            dataset.records.append(Record(row["text"], names, mark=next(iter(marks), None), row=number, id=int(id)))
    if dataset.records and dataset.sheet_of is None:
        raise InputError(f"{table.name}: the hidden column {columns.SHEET_COLUMN!r} was emptied. Restore it.")
    return dataset
