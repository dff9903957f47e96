"""How much an import takes. Each limit is far above what people bring, and is checked before the work is done."""

from collections.abc import Iterable
from io import BufferedIOBase
from itertools import islice
from typing import TypeVar

from intentry.core.errors import InputError
from intentry.core.records import MAX_UTTERANCE_LENGTH

Row = TypeVar("Row")

MAX_BYTES = 512 * 2**20
"""For one file, and for all that the archives of one import unpack to."""
MAX_FILES = 200_000
MAX_ROWS = 5_000_000
MAX_COLUMNS = 2_000
MAX_CELLS = 50_000_000
MAX_ARCHIVE_DEPTH = 3
MAX_NESTING = 100
MAX_NAME_LENGTH = 200


def check_size(name: str, size: int, verb: str = "holds") -> None:
    if size > MAX_BYTES:
        raise InputError(f"{name} {verb} more than the limit of {MAX_BYTES >> 20} MB. Split it into smaller files.")


def read_bounded(name: str, source: BufferedIOBase) -> bytes:
    data = source.read(MAX_BYTES + 1)
    check_size(name, len(data))
    return data


def check_count(name: str, count: int, limit: int, things: str) -> None:
    if count > limit:
        raise InputError(f"{name} has more than the limit of {limit:,} {things}. Split it, or remove what is unused.")


def listed(name: str, rows: Iterable[Row]) -> list[Row]:
    held = list(islice(rows, MAX_ROWS + 1))
    check_count(name, len(held), MAX_ROWS, "rows")
    return held


def check_utterance(name: str, row: int, text: str) -> str:
    if len(text) > MAX_UTTERANCE_LENGTH:
        raise InputError(
            f"{name}, row {row}: the text is longer than the limit of {MAX_UTTERANCE_LENGTH:,} characters. "
            "Shorten it, or split it into one utterance a row."
        )
    return text


def check_nesting(name: str, value: object) -> None:
    level = [value]
    for _ in range(MAX_NESTING + 1):
        if not (holders := [each for each in level if isinstance(each, list | dict)]):
            return
        level = [inner for each in holders for inner in (each.values() if isinstance(each, dict) else each)]
    raise too_deep(name)


def too_deep(name: str) -> InputError:
    return InputError(f"{name} is nested more than {MAX_NESTING} levels deep. Save it as a flat list of utterances.")
