"""The labels in a cell, as people and labelling tools write them."""

import ast
import json
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from functools import lru_cache

from intentry.core.progress import note
from intentry.core.records import LABEL_SEPARATOR, Dataset, name_key
from intentry.formats.json_nodes import storable

NO_LABEL = frozenset(["n/a", "#n/a", "<na>", "nan", "-", "--", "–", "—", "?"])
"""What people and programs put in a cell that has no label. "NA", "None" and "null" may be real intents' names."""

_OTHER_SEPARATORS = "#|"


@lru_cache(maxsize=4096)
def split_labels(cell: str) -> tuple[str, ...]:
    value = literal(cell)
    names = _names_in(value) if isinstance(value, list | dict) else [cell]
    return tuple(filter(None, (part.strip() for name in names for part in name.split(LABEL_SEPARATOR))))


def literal(cell: str) -> object:
    """The list or object that a cell spells, as JSON or as pandas writes it. Otherwise None."""
    if not cell.lstrip().startswith(("[", "{")) or len(cell) > 100_000:
        return None
    try:
        return json.loads(cell)
    except (ValueError, RecursionError):
        with suppress(ValueError, SyntaxError, TypeError, RecursionError, MemoryError):
            return ast.literal_eval(cell.strip())
    return None


def split_joined_labels(dataset: Dataset) -> None:
    """doccano joins labels with "#". In another file, that or "|" joins labels if the parts also occur alone."""
    names = {name_key(name) for record in dataset.records if record.id is None for name in record.intents}
    is_doccano = bool(names) and {"id", "Comments"} <= dataset.records[0].columns.keys()
    for separator in _OTHER_SEPARATORS:
        joined = {name: parts for name in names if len(parts := _parts(name, separator)) > 1}
        if joined and ((is_doccano and separator == "#") or any(map(names.issuperset, joined.values()))):
            note(f"{dataset.name}: labels joined by {separator!r} were taken as several.")
            dataset.records = [
                replace(record, intents=tuple(part for name in record.intents for part in _parts(name, separator)))
                for record in dataset.records
            ]
            return


def _parts(name: str, separator: str) -> list[str]:
    parts = [part.strip() for part in name.split(separator)]
    return parts if all(parts) else [name]  # "C#" and "#billing" are names


def _names_in(value: object) -> Iterator[str]:
    """Label Studio wraps them as {"choices": […]} or {"taxonomy": [[…, leaf]]}.

    Its spans of text are no intents, nor are doccano's [start, end, type].
    """
    match value:
        case [int(), int(), str()] | {"start": _}:
            return
        case list():
            for each in value:
                yield from _names_in(each)
        case {"taxonomy": list(paths)}:
            yield from _names_in([path[-1:] for path in paths if isinstance(path, list)])
        case {"choices": inner} | {"name": inner} | {"label": inner}:
            yield from _names_in(inner)
        case str() | int():
            yield storable(str(value))
