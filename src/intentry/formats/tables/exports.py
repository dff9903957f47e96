"""Our own CSV, JSON Lines and Excel exports, which hold everything and read back as they were."""

import json
from collections import Counter
from collections.abc import Iterator
from datetime import UTC, datetime
from pathlib import Path

from intentry.core import cells, times
from intentry.core.errors import InputError
from intentry.core.files import replacing
from intentry.core.records import LABEL_SEPARATOR, Dataset, Record, name_key
from intentry.formats.export_report import ExportReport
from intentry.formats.tables import annotations
from intentry.formats.tables.columns import OWN_COLUMNS, SHEET_COLUMN, USUAL_NAMES, key_of

Value = cells.Cell | tuple[str, ...] | list[dict[str, object]]
_CONTEXT = ("domain", "conversation", "turn", "speaker", "prompt", "time", "language")


def write_csv(dataset: Dataset, path: Path) -> ExportReport:
    header, rows = _table(dataset)
    cells.write_csv(path, [header, *map(_joined, rows)])
    return _report(dataset, "csv", path)


def write_jsonl(dataset: Dataset, path: Path) -> ExportReport:
    header, rows = _table(dataset)
    encode = json.JSONEncoder(ensure_ascii=False).encode
    # Many readers break lines at these too.
    escapes = {ord(each): f"\\u{ord(each):04x}" for each in "\x85\u2028\u2029"}
    with replacing(path) as draft, draft.open("w", encoding="utf-8", newline="\n") as file:
        for row in rows:
            line = encode(dict(zip(header, row, strict=True)))
            file.write((line if line.isascii() else line.translate(escapes)) + "\n")
    return _report(dataset, "jsonl", path)


def write_xlsx(dataset: Dataset, path: Path) -> ExportReport:
    if len(dataset.records) >= cells.MAX_SHEET_ROWS:
        raise InputError(f"A sheet holds {cells.MAX_SHEET_ROWS - 1:,} rows, and there are more. Export to csv.")
    header, rows = _table(dataset)
    widths = dict.fromkeys(header, 14) | {"id": 9, "text": 80, "labels": 32, "family": 9, "cluster": 9}
    with cells.new_workbook(path) as workbook:
        cells.add_table(workbook, "Utterances", widths, map(_joined, rows))
        if dataset.intents:
            about = [
                (each.name, each.description, each.includes, each.excludes, each.domain) for each in dataset.intents
            ]
            widths = {"intent": 32, "description": 70, "includes": 40, "excludes": 40, "domain": 18}
            cells.add_table(workbook, "Intents", widths, about)
    long = sum(len(value) > cells.MAX_CELL_LENGTH for record in dataset.records for value in record.columns.values())
    return _report(dataset, "xlsx", path, Counter({f"cells cut to {cells.MAX_CELL_LENGTH:,} characters": long}))


def _table(dataset: Dataset) -> tuple[list[str], Iterator[list[Value]]]:
    """Our columns, the user's own, and what is known of the conversation where the user's columns do not say it."""
    shapes = dict.fromkeys(tuple(record.columns) for record in dataset.records)
    theirs = list(dict.fromkeys(name for shape in shapes for name in shape))
    unsaid = {shape: [role for role in _CONTEXT if not _has_column(shape, role)] for shape in shapes}
    context = {
        role
        for record in dataset.records
        for role in unsaid[tuple(record.columns)]
        if _context(record, role) is not None
    }
    names = [*theirs, *(role for role in _CONTEXT if role in context and role not in theirs)]
    is_annotated = any(record.entities for record in dataset.records)

    def row(record: Record) -> list[Value]:
        mark = record.mark.value if record.mark else None
        ours: list[Value] = [
            record.id,
            record.text,
            record.intents,
            record.family,
            record.cluster,
            mark,
            record.refused,
        ]
        rest = (record.columns.get(name, _context(record, name) if name in context else None) for name in names)
        return [*ours, *rest, annotations.to_objects(record.entities)] if is_annotated else [*ours, *rest]

    return _distinct([*OWN_COLUMNS, *names]) + [annotations.COLUMN] * is_annotated, map(row, dataset.records)


def _has_column(names: tuple[str, ...], role: str) -> bool:
    if role == "time":
        return bool(times.usual_time_names(names))
    usual = USUAL_NAMES[role][0] if role in USUAL_NAMES else {role}
    return any(key_of(name) in usual for name in names)


def _context(record: Record, role: str) -> cells.Cell:
    if role == "time":
        return None if record.said_at is None else datetime.fromtimestamp(record.said_at, UTC).isoformat()
    value: cells.Cell = getattr(record, role)
    return value


def _distinct(names: list[str]) -> list[str]:
    """A user's column called `id` or `cluster` comes back as `source_id` or `source_cluster`."""
    seen, spelt, distinct = {SHEET_COLUMN, annotations.COLUMN}, set(map(name_key, names)), []
    for name in names:
        if name_key(name) in seen:
            while name_key(name) in seen | spelt:
                name = f"source_{name}"
        seen.add(name_key(name))
        distinct.append(name)
    return distinct


def _joined(row: list[Value]) -> list[cells.Cell]:
    return [value if not isinstance(value, tuple | list) else _as_text(value) for value in row]


def _as_text(value: tuple[str, ...] | list[dict[str, object]]) -> str:
    if isinstance(value, tuple):
        return LABEL_SEPARATOR.join(value)
    return json.dumps(value, ensure_ascii=False) if value else ""


def _report(dataset: Dataset, format: str, path: Path, losses: Counter[str] | None = None) -> ExportReport:
    return ExportReport(
        format=format,
        paths=(str(path),),
        utterances=len(dataset.records),
        intents=len({name for record in dataset.records for name in record.intents}),
        losses=dict(+(losses or Counter())),
    )
