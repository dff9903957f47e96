"""A file or a pipe of any size, whose lines are read once and not kept."""

import gzip
import io
import sys
from collections.abc import Iterator
from contextlib import ExitStack
from pathlib import Path
from typing import cast

from intentry.formats import limits
from intentry.formats.files import GZIP, HEAD_SIZE, File
from intentry.formats.json_nodes import storable

_LONGEST_LINE = 2**24


class Stream(File):
    look_ahead = 2_000

    def __init__(self, name: str, source: io.BufferedIOBase, encoding: str | None, *, can_rewind: bool) -> None:
        if can_rewind:
            seen = source.read(limits.MAX_BYTES)
            source.seek(0)
            self.start = source.read(4 * HEAD_SIZE)
            source.seek(0)
            self._rest = source
        else:
            seen = self.start = _first_lines(source)
            self._rest = io.BufferedReader(_Rejoined(seen, source))
        super().__init__(name, lambda: limits.read_bounded(name, self._rest), encoding)
        self.codec = encoding or self._detect(seen)

    def lines_once(self) -> Iterator[str]:
        if "data" in vars(self):
            yield from self.lines()
            return
        text = io.TextIOWrapper(self._rest, self.codec, newline="")  # type: ignore[type-var]
        while line := text.readline(_LONGEST_LINE):
            limits.check_count(self.name, len(line), _LONGEST_LINE - 1, "characters in a line")
            yield storable(line.lstrip("\ufeff"))


def open_stream(path: Path, encoding: str | None, stack: ExitStack) -> Stream:
    """The path "-" is standard input. What is gzipped is unpacked on the way."""
    name = "standard input" if str(path) == "-" else storable(path.name)
    source = cast(io.BufferedReader, sys.stdin.buffer if str(path) == "-" else stack.enter_context(path.open("rb")))
    can_rewind = source.seekable() and source.tell() == 0
    start = source.read(len(GZIP)) if can_rewind else source.peek()
    if can_rewind:
        source.seek(0)
    unpacked = gzip.GzipFile(fileobj=source) if start.startswith(GZIP) else source
    return Stream(name, unpacked, encoding, can_rewind=can_rewind)


def _first_lines(pipe: io.BufferedIOBase) -> bytes:
    """As much as has come, once that is a whole line: its writer may be waiting for an answer."""
    head = b""
    while len(head) < HEAD_SIZE and not head.endswith(b"\n") and (more := pipe.read1(HEAD_SIZE)):
        head += more
    return head


class _Rejoined(io.RawIOBase):
    """A pipe with the bytes that were read from it put back in front."""

    def __init__(self, head: bytes, rest: io.BufferedIOBase) -> None:
        self._head, self._rest = io.BytesIO(head), rest

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: memoryview) -> int:  # type: ignore[override]
        data = self._head.read(len(buffer)) or self._rest.read1(len(buffer))
        buffer[: len(data)] = data
        return len(data)
