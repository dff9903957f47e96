"""The texts of a file or of standard input, one at a time, for answering a log of any size."""

import gzip
import io
import json
import sys
from collections.abc import Iterator
from contextlib import ExitStack
from dataclasses import replace
from itertools import chain, islice
from pathlib import Path
from typing import IO, cast

from intentry.core.errors import InputError
from intentry.formats import limits
from intentry.formats.files import GZIP, HEAD_SIZE, ZIP, File, broken_json, encoding_of, explaining
from intentry.formats.json_nodes import Node, storable
from intentry.formats.options import ReadOptions
from intentry.formats.reading import Walk, datasets_of, read
from intentry.formats.tables import delimited, grids, objects
from intentry.formats.tables.grids import Table
from intentry.formats.tables.layout import customer_test, find_layout

_LONGEST_LINE = 2**24
_BINARY = (*ZIP, GZIP, b"PAR1", b"\xd0\xcf\x11\xe0")


def stream_texts(path: Path | str, options: ReadOptions | None = None) -> Iterator[str]:
    """Each utterance's text in order, as `read` would give them; "-" is standard input.

    Plain text, CSV and JSON Lines, gzipped or not, take constant memory and may have any size.
    """
    options = replace(options or ReadOptions(), label=None, label_column=None, no_labels=True)
    is_piped = str(path) == "-"
    if not is_piped and not Path(path).is_file():
        yield from (record.text for dataset in read(path, options) for record in dataset.records)
        return
    name = "standard input" if is_piped else storable(Path(path).name)
    with explaining(name), ExitStack() as stack:
        stream = cast(io.BufferedIOBase, sys.stdin.buffer if is_piped else stack.enter_context(Path(path).open("rb")))
        head = _first_lines(stream)
        if head.startswith(GZIP):
            stream = stack.enter_context(gzip.open(_Rejoined(head, stream)))
            head = _first_lines(stream)
        walk, whole = Walk(options), io.BufferedReader(_Rejoined(head, stream))
        if (texts := _streamed(name, head, whole, walk)) is not None:
            yield from texts
            return
        if is_piped:
            file = File(name, lambda: whole.read(limits.MAX_BYTES + 1), options.encoding)
            limits.check_size(name, len(file.data))
            datasets = datasets_of(list(walk.parts(file)), options)
        else:
            datasets = read(path, options)
        yield from (record.text for dataset in datasets for record in dataset.records)


def _streamed(name: str, head: bytes, whole: IO[bytes], walk: Walk) -> Iterator[str] | None:
    """None if the format cannot be read a line at a time. `whole` is then untouched."""
    options = walk.options
    if head.startswith(_BINARY) or options.opening_only:
        return None
    try:
        # Cut after a line feed, and its other half in UTF-16, so that no character is cut in two.
        end = head.rfind(b"\n") + 1
        sample = head[: end + (end % 2 if head.startswith(b"\xff\xfe") else 0)] if end else head
        encoding = options.encoding or encoding_of(name, sample)
        file = File(name, lambda: sample, encoding)
        reader = walk.reader_of(file)
    except InputError:
        return None  # the first lines alone mean nothing, as those of one long JSON document do
    format = reader.names[0] if reader and file.suffix not in (".yml", ".yaml", ".data", ".dev", ".test") else None
    if format == "json" and not _is_json_lines(file, options):
        return None
    if format not in ("text", "csv", "json"):
        return None
    lines = _lines(name, io.TextIOWrapper(whole, encoding, newline=""))
    if format == "text":
        numbered = enumerate((line.rstrip("\r\n") for line in lines), start=1)
        return (limits.check_utterance(name, number, line) for number, line in numbered if line.strip())
    table = delimited.table_of_lines(file, lines, options) if format == "csv" else _json_lines(name, lines, options)
    return _texts(table, options)


def _texts(table: Table, options: ReadOptions) -> Iterator[str]:
    layout = find_layout(table, options)
    speaker = None if layout.own else layout.speaker
    speakers = set() if speaker is None else {cells[speaker].strip() for _, cells in table.sample()}
    is_customer = customer_test(table, layout, speakers, options)
    for number, cells in table.rows:
        if speaker is None or is_customer(cells[speaker].strip()):
            text = limits.check_utterance(table.name, number, cells[layout.text])
            yield "" if text.isspace() else text


def _is_json_lines(file: File, options: ReadOptions) -> bool:
    one_a_line = len(file.documents) == sum(not line.isspace() for line in file.lines())
    return one_a_line and all(objects.is_row(each, options) for each in file.documents)


def _json_lines(name: str, lines: Iterator[str], options: ReadOptions) -> Table:
    def parsed(number: int, line: str) -> Node:
        try:
            return Node(json.loads(line, strict=False), name, line=number)
        except json.JSONDecodeError as error:
            raise broken_json(name, number, error) from error
        except ValueError as error:
            raise InputError(f"{name}, line {number}: a number is too long. Put it in quotes.") from error

    nodes = (parsed(number, line) for number, line in enumerate(lines, start=1) if line.strip())
    flat = ((node.line, objects.flatten(node)) for node in nodes if node.value is not None)
    head = list(islice(flat, grids.SAMPLE_ROWS))
    names = list(dict.fromkeys(key for _, cells in head for key in cells))
    return Table(name, "jsonl", names, objects.rows_of(chain(head, flat), names, options))


def _lines(name: str, text: io.TextIOBase) -> Iterator[str]:
    while line := text.readline(_LONGEST_LINE):
        limits.check_count(name, len(line), _LONGEST_LINE - 1, "characters in a line")
        yield storable(line.lstrip("\ufeff"))


def _first_lines(stream: io.BufferedIOBase) -> bytes:
    """As much as a file's format is recognised by; from a pipe, as much as has come, if that is a whole line."""
    if stream.seekable() and not isinstance(stream, gzip.GzipFile):
        return stream.read(4 * HEAD_SIZE)
    head = b""
    while len(head) < HEAD_SIZE and (more := stream.read1(HEAD_SIZE)):
        head += more
        if head.endswith(b"\n"):
            break
    return head


class _Rejoined(io.RawIOBase):
    """A stream with the bytes that were read from it put back in front."""

    def __init__(self, head: bytes, rest: io.BufferedIOBase) -> None:
        self._head, self._rest = io.BytesIO(head), rest

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: memoryview) -> int:  # type: ignore[override]
        data = self._head.read(len(buffer)) or self._rest.read1(len(buffer))
        buffer[: len(data)] = data
        return len(data)
