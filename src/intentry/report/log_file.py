"""A test log as a file: CSV, a workbook or JSON Lines, by its suffix."""

import json
from collections.abc import Mapping, Sequence
from dataclasses import asdict
from itertools import starmap
from pathlib import Path

from intentry.core.cells import Cell, add_table, new_workbook, write_csv
from intentry.core.errors import InputError
from intentry.core.files import replacing
from intentry.core.records import LABEL_SEPARATOR
from intentry.model.evaluation.report import Basis, LogRow

_SUFFIXES = (".csv", ".xlsx", ".jsonl")
_WIDTHS = {
    "row": 8,
    "text": 60,
    "truth": 28,
    "answer": 28,
    "outcome": 12,
    "slu_score": 11,
    "unverified": 20,
    "probabilities": 80,
    "basis": 18,
}


def check_log_path(path: Path, *, inputs: Sequence[Path] = ()) -> None:
    if path.suffix.lower() not in _SUFFIXES:
        raise InputError(f"A test log is written by its suffix, so {path} must end in one of: {', '.join(_SUFFIXES)}.")
    if path.exists() and any(each.exists() and path.samefile(each) for each in inputs):
        raise InputError(f"The log would overwrite {path}, which is being read. Give the log another name.")


def write_log(path: Path, logs: Mapping[Basis, Sequence[LogRow]]) -> None:
    check_log_path(path)
    rows = [(row, basis) for basis, log in logs.items() for row in log]
    match path.suffix.lower():
        case ".csv":
            write_csv(path, [list(_WIDTHS), *starmap(_cells, rows)])
        case ".xlsx":
            with new_workbook(path) as workbook:
                add_table(workbook, "Test log", _WIDTHS, starmap(_cells, rows))
        case _:
            with replacing(path) as draft, draft.open("w", encoding="utf-8") as file:
                for row, basis in rows:
                    print(json.dumps(asdict(row) | {"basis": basis}, ensure_ascii=False), file=file)


def _cells(row: LogRow, basis: Basis) -> list[Cell]:
    return [
        row.row or row.id,
        row.text,
        LABEL_SEPARATOR.join(row.truth),
        LABEL_SEPARATOR.join(row.intents),
        row.outcome.value,
        row.slu_score,
        LABEL_SEPARATOR.join(row.unverified),
        "; ".join(f"{intent}={probability:.4f}" for intent, probability in row.scores.items()),
        basis.value,
    ]
