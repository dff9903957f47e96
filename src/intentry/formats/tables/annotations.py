"""A bot's entity annotations in a cell of our own exports, as a JSON list."""

import json
from collections.abc import Iterable
from contextlib import suppress
from dataclasses import asdict

from intentry.core.records import EntityAnnotation
from intentry.formats.json_nodes import storable

COLUMN = "entity_annotations"


def to_objects(entities: Iterable[EntityAnnotation]) -> list[dict[str, object]]:
    return [{key: value for key, value in asdict(entity).items() if value != ""} for entity in entities]


def from_cell(cell: str | None, text: str) -> tuple[EntityAnnotation, ...]:
    """Those that still mark the words that they name, since either cell may have been edited."""
    entities = []
    with suppress(ValueError, TypeError, KeyError):
        for each in json.loads(cell or "[]"):
            start, end = each["start"], each["end"]
            if 0 <= start < end <= len(text) and text[start:end] == each["text"]:
                names = (storable(each.get(key, "")) for key in ("value", "role", "group"))
                entities.append(EntityAnnotation(storable(each["type"]), start, end, each["text"], *names))
    return tuple(entities)
