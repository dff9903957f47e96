"""JSON and JSON Lines that belong to no platform: lists of objects or of texts, in their common arrangements."""

import json
from collections import Counter
from collections.abc import Iterable, Iterator
from itertools import chain, islice
from typing import Any

from intentry.core.errors import InputError
from intentry.core.records import LABEL_SEPARATOR, name_key
from intentry.formats import limits
from intentry.formats.files import File, json_values
from intentry.formats.json_nodes import Node, storable
from intentry.formats.options import ReadOptions
from intentry.formats.tables import columns, grids
from intentry.formats.tables.answers import by_request
from intentry.formats.tables.grids import Row, Table

_SPLITS = {"train", "training", "test", "dev", "val", "valid", "validation", "data", "rows", "items", "records"}


def tables(file: File, options: ReadOptions) -> list[Table]:
    if file.json_lines and all(_is_row(each, options) for each in file.json_lines.documents):
        file.check_rows()
        lines = enumerate(file.lines_once(), start=1)
        values = (value for number, line in lines for value in json_values(file.name, line.rstrip(), number))
        return [table_of(file.name, "jsonl", values, options, file.look_ahead)]
    if len(file.documents) > 1:
        return [table_of(file.name, "jsonl", file.documents, options)]
    rows = _rows_in(file.json, options)
    nodes = [Node(row, file.name, line=number) for number, row in enumerate(rows, start=1)]
    return [table_of(file.name, "json", nodes, options)]


def _is_row(node: Node, options: ReadOptions) -> bool:
    """Whether a value is one utterance, and not something that holds many."""
    if not isinstance(node.value, dict):
        return isinstance(node.value, str)
    cells = _flatten(node)
    text = _text_column(list(cells), options)
    return text is not None and text in node.value and not isinstance(node.value[text], list | dict)


def table_of(
    name: str, format: str, nodes: Iterable[Node], options: ReadOptions, look_ahead: int | None = None
) -> Table:
    flat = ((node.line, _flatten(node)) for node in by_request(nodes))
    head = limits.listed(name, islice(flat, look_ahead))
    names = list(dict.fromkeys(key for _, cells in head for key in cells)) or ["text"]
    limits.check_count(name, len(names), limits.MAX_COLUMNS, "columns")
    table = Table(name, format, [storable(each) for each in names], iter(()), look_ahead=look_ahead)
    table.rows = _rows_of(chain(head, flat), names, options, table.skipped)
    return table


def _rows_of(
    flat: Iterable[tuple[int, dict[str, Any]]], names: list[str], options: ReadOptions, skipped: Counter[str]
) -> Iterator[Row]:
    text = _text_column(names, options)
    for number, cells in flat:
        said = cells.get(text) if text else None
        # {"intent": "pay", "examples": ["…", "…"]} is a row for each example.
        for each in [cells | {str(text): one} for one in said] if isinstance(said, list) and said else [cells]:
            row = [_cell_text(each.get(name)) for name in names]
            if grids.filled(row) or text in each:
                yield number, row
            else:
                skipped["empty rows"] += 1


def _flatten(node: Node) -> dict[str, Any]:
    """A row's cells by column. Nested objects give dotted names."""
    value = node.value
    if isinstance(value, dict):
        return dict(_leaves(value))
    if isinstance(value, list) and 1 <= len(value) <= 2 and isinstance(value[0], str):
        return dict(zip(("text", "label"), value, strict=False))
    if isinstance(value, list):
        raise InputError(
            f"{node.file}, row {node.line}: a list can be a row only as [text, label]. Save the rows as objects."
        )
    return {} if value is None else {"text": value}


def _leaves(value: dict[str, Any], prefix: str = "") -> Iterator[tuple[str, Any]]:
    for key, inner in value.items():
        if not isinstance(inner, dict):
            yield prefix + key, inner
        elif list(inner) == ["choices"]:  # how Label Studio's JSON-MIN gives several labels
            yield prefix + key, inner["choices"]
        else:
            yield from _leaves(inner, f"{prefix}{key}.")


def _cell_text(value: object) -> str:
    if isinstance(value, str):
        return storable(value)
    if value is None or value != value:  # NaN is how pandas writes an empty cell
        return ""
    if isinstance(value, list) and not any(isinstance(item, list | dict) for item in value):
        return LABEL_SEPARATOR.join(map(_cell_text, value))
    if isinstance(value, list | dict | bool):
        return storable(json.dumps(value, ensure_ascii=False, default=str))
    return storable(value.decode(errors="replace") if isinstance(value, bytes) else str(value))


def _text_column(names: list[str], options: ReadOptions) -> str | None:
    found = [columns.find(names, options.text_column)] if options.text_column else columns.candidates(names, "text")
    return names[found[0]] if found and found[0] is not None else None


def _rows_in(root: Node, options: ReadOptions) -> list[Any]:
    value = root.value
    if not isinstance(value, dict):
        return value if isinstance(value, list) else [value]
    if root.has("columns", "data") and all(isinstance(row, list) for row in root["data"].value or ()):
        return [dict(zip(root["columns"].texts, row.value, strict=False)) for row in root["data"]]
    if options.sheet is None and (rows := _by_column(value, options) or _by_intent(value)):
        return rows
    lists = _lists(value)
    if options.sheet is not None:
        chosen = {path: rows for path, rows in lists.items() if name_key(path) == name_key(options.sheet)}
    else:
        chosen = {path: rows for path, rows in lists.items() if _holds_texts(rows[0], options)}
        if not chosen and (_is_row(root, options) or not lists):
            return [value] if value else []
    if len(chosen) == 1 or (len(lists) == 1 and options.sheet is None):
        return next(iter((chosen or lists).values()))
    raise InputError(
        f"{root.file} is in no format that Intentry knows, and it is not clear which of its lists holds the "
        f"utterances: {columns.listed(chosen or lists)}. Choose one.",
        options=["sheet"],
        choices=[storable(path) for path in lists],
    )


def _by_column(value: dict[str, Any], options: ReadOptions) -> list[Any]:
    """{"text": […], "label": […]}, or the same with objects by row number, as pandas writes a table."""
    if _text_column(list(value), options) is None or not all(isinstance(each, list | dict) for each in value.values()):
        return []
    cells = [list(each.values()) if isinstance(each, dict) else each for each in value.values()]
    if len(set(map(len, cells))) > 1 or any(isinstance(cell, dict) for each in cells for cell in each[:1]):
        return []
    return [dict(zip(value, row, strict=True)) for row in zip(*cells, strict=True)]


def _by_intent(value: dict[str, Any]) -> list[Any]:
    """{"pay_bill": ["…", "…"], "close_account": ["…"]}."""
    all_texts = all(isinstance(each, list) and all(isinstance(one, str) for one in each) for each in value.values())
    if not all_texts or set(value) <= _SPLITS or any(columns.key_of(key) in columns.SURE_TEXT for key in value):
        return []
    return [{"text": text, "label": name} for name, texts in value.items() for text in texts]


def _lists(value: dict[str, Any]) -> dict[str, list[Any]]:
    return {path: each for path, each in _leaves(value) if isinstance(each, list) and each}


def _holds_texts(row: object, options: ReadOptions) -> bool:
    if not isinstance(row, dict):
        return isinstance(row, list)
    found = _text_column(list(row), options)
    return found is not None and (found != "description" or options.text_column is not None)
