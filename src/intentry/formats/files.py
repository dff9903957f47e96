"""Files and folders, whether on disk or in an archive, with their content as bytes, text or JSON."""

import codecs
import gzip
import io
import json
import lzma
import os
import re
import zipfile
import zlib
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from functools import cached_property, partial
from pathlib import Path, PurePosixPath
from typing import ClassVar

import chardet

from intentry.core.errors import InputError, NotFoundError
from intentry.formats import limits
from intentry.formats.json_nodes import Node, storable

GZIP, ZIP = b"\x1f\x8b", (b"PK\x03\x04", b"PK\x05\x06")
HEAD_SIZE = 2**18
# What people's tools still save. With DOS and mainframe code pages among them, a lone "£" would be read as Greek.
_ENCODINGS = """ascii utf-8 utf-8-sig utf-16 utf-16-le utf-16-be utf-32 utf-32-le utf-32-be cp1250 cp1251 cp1252 cp1253
    cp1254 cp1255 cp1256 cp1257 cp1258 cp874 mac-roman iso8859-2 koi8-r cp932 euc-jp cp949 gb18030 big5"""
_JSON_START = re.compile(r'\s*(?:\{\s*["}]|(?:\[\s*)+["{\]])')
_DECODER, _NOT_SPACE = json.JSONDecoder(strict=False), re.compile(r"[^\s\ufeff]")
_CLUTTER = re.compile(r"(?:^|/)(?:\.[^/]|__MACOSX/|~\$|(?:thumbs\.db|desktop\.ini)$)", re.IGNORECASE)
_UNREADABLE = (OSError, EOFError, zlib.error, lzma.LZMAError, zipfile.BadZipFile, NotImplementedError)


@dataclass(eq=False)
class File:
    name: str
    """What messages and sources call it: its path from the file or folder that the user named."""
    load: Callable[[], bytes]
    encoding: str | None = None
    beside: Callable[[str], "File | None"] = lambda name: None
    """Finds another file of the same folder."""
    detected: str | None = field(default=None, init=False)
    """The encoding that its text was found to have, unless that is Unicode."""
    look_ahead: ClassVar[int | None] = None
    """How many rows may be held to learn what the file is like. None is all of them."""

    @property
    def stem(self) -> str:
        return PurePosixPath(self.name.removesuffix(".gz")).stem

    @property
    def suffix(self) -> str:
        return PurePosixPath(self.name.lower().removesuffix(".gz")).suffix

    @cached_property
    def data(self) -> bytes:
        with explaining(self.name):
            return self.load()

    @cached_property
    def start(self) -> bytes:
        return self.data[: 4 * HEAD_SIZE]

    @cached_property
    def codec(self) -> str:
        return self.encoding or self._detect(self.data)

    def _detect(self, data: bytes) -> str:
        found = chardet.detect(data, max_bytes=len(data) + 1, include_encodings=_ENCODINGS.split())["encoding"]
        if found is None or found == "ascii":
            return "utf-8"
        self.detected = None if found.lower().startswith("utf") else found
        return found

    @cached_property
    def text(self) -> str:
        with explaining(self.name):
            return storable(self.data.decode(self.codec).lstrip("\ufeff"))

    @cached_property
    def head(self) -> str:
        """The first whole lines, by which a format is recognised."""
        with explaining(self.name):
            text = storable(codecs.getincrementaldecoder(self.codec)().decode(self.start).lstrip("\ufeff"))
        head = text[:HEAD_SIZE].replace("\r\n", "\n").replace("\r", "\n")
        return head if len(text) < HEAD_SIZE else head.rpartition("\n")[0] or head

    def lines(self) -> Iterator[str]:
        """Each line with its end. Only CR and LF end a line."""
        return io.StringIO(self.text, newline="")

    def lines_once(self) -> Iterator[str]:
        """For a reader that needs no second look at them, and so can take a file of any size."""
        return self.lines()

    def check_rows(self, rows: Callable[[Iterator[str]], Iterable[object]] | None = None) -> None:
        """Refuse too many rows at once, before any is read with care. By default, a line with text is a row."""
        if self.look_ahead is None and self.text.count("\n") >= limits.MAX_ROWS:
            found = rows(self.lines()) if rows else filter(None, map(str.strip, self.lines()))
            limits.check_count(self.name, sum(1 for _ in found), limits.MAX_ROWS, "rows")

    @property
    def is_json(self) -> bool:
        return self.suffix in (".json", ".jsonl", ".ndjson") or bool(_JSON_START.match(self.head))

    @cached_property
    def json_lines(self) -> "File | None":
        """The first lines as a file of their own, if each is a whole JSON value."""
        first = File(self.name, self.head.encode, "utf-8")
        try:
            lines = sum(not line.isspace() for line in first.lines()) if self.is_json else 0
            return first if lines and len(first.documents) == lines else None
        except InputError:
            return None

    @cached_property
    def documents(self) -> list[Node]:
        """The file's one JSON value, or one for each line of JSON Lines."""
        return limits.listed(self.name, json_values(self.name, self.text)) or [Node(None, self.name)]

    @property
    def json(self) -> Node:
        if len(self.documents) > 1:
            raise self.documents[1].error("goes on after the end of the document")
        return self.documents[0]


@dataclass(eq=False)
class Folder:
    """A folder or a zip. `files` maps each path within it to its file."""

    name: str
    files: dict[str, File]

    def matching(self, pattern: str) -> list[tuple[re.Match[str], File]]:
        whole = re.compile(pattern, re.IGNORECASE)
        return [(match, file) for path, file in self.files.items() if (match := whole.fullmatch(path))]

    def children(self) -> list["File | Folder"]:
        found: dict[str, File | Folder] = {}
        for path, file in self.files.items():
            top, slash, rest = path.partition("/")
            child = found.setdefault(top + slash, Folder(f"{self.name}/{top}", {}) if slash else file)
            if isinstance(child, Folder):
                child.files[rest] = file
        return list(found.values())


@dataclass
class Opener:
    """Opens what one import names, and keeps count of what its archives unpack to."""

    encoding: str | None = None
    unpacked: int = field(default=0, init=False)

    def open(self, path: Path) -> File | Folder:
        name = storable(path.resolve().name if path.name in ("", "..") else path.name)
        with explaining(str(path)):
            if not path.is_dir():
                limits.check_size(name, path.stat().st_size)
                return self._on_disk(name, path)
            files = {}
            for parent, folders, names in os.walk(path, onerror=_raise):
                folders[:] = [folder for folder in folders if not folder.startswith(".")]
                for each in filter(Path.is_file, (Path(parent, each) for each in names)):
                    inner = storable(each.relative_to(path).as_posix())
                    files[inner] = self._on_disk(f"{name}/{inner}", each)
                limits.check_count(name, len(files), limits.MAX_FILES, "files")
        return _tidy_folder(name, files)

    def gunzip(self, file: File) -> File:
        # The trailer states the size, which refuses most bombs at once; the bounded read refuses the rest.
        stated = int.from_bytes(file.data[-4:], "little")
        if stated <= 1100 * len(file.data) and len(file.data) < 2**20:
            limits.check_size(file.name, stated, "unpacks to")
        parts = []
        with explaining(file.name), gzip.open(io.BytesIO(file.data)) as packed:
            while part := packed.read(2**24):
                self._spend(file.name, len(part))
                parts.append(part)
        return File(file.name, partial(bytes, b"".join(parts)), self.encoding, file.beside)

    def unzip(self, file: File) -> Folder:
        archive = open_zip(file)
        self._spend(file.name, sum(member.file_size for member in archive.infolist()))
        files: dict[str, File] = {}

        def beside(path: str, name: str) -> File | None:
            return files.get(path[: path.rfind("/") + 1] + name)

        for member in archive.infolist():
            if not (path := member_path(member)).endswith("/"):
                load = partial(read_member, file.name, archive, member)
                files[path] = File(f"{file.name}/{path}", load, self.encoding, partial(beside, path))
        return _tidy_folder(file.name, files)

    def _spend(self, name: str, size: int) -> None:
        self.unpacked += size
        limits.check_size(name, self.unpacked, "unpacks to")

    def _on_disk(self, name: str, path: Path) -> File:
        def load() -> bytes:
            limits.check_size(name, path.stat().st_size)
            with path.open("rb") as file:
                return file.read() if path.is_file() else limits.read_bounded(name, file)

        def beside(other: str) -> File | None:
            return self._on_disk(other, path.with_name(other)) if path.with_name(other).is_file() else None

        return File(name, load, self.encoding, beside)


def json_values(name: str, text: str, line: int = 1) -> Iterator[Node]:
    """Each JSON value of a text that starts on this line of its file."""
    first_line, position, counted_to = line, 0, 0
    while start := _NOT_SPACE.search(text, position):
        line, counted_to = line + text.count("\n", counted_to, start.start()), start.start()
        try:
            value, position = _DECODER.raw_decode(text, start.start())
        except json.JSONDecodeError as error:
            raise InputError(
                f"{name}, line {first_line + error.lineno - 1}, column {error.colno}: this is not valid JSON "
                f"({error.msg}). Correct it or, if the file is one utterance a line, choose the format text.",
                options=["format"],
            ) from error
        except ValueError as error:
            raise InputError(f"{name}, line {line}: a number is too long. Put it in quotes.") from error
        if text.count("[", start.start(), position) + text.count("{", start.start(), position) > limits.MAX_NESTING:
            limits.check_nesting(name, value)
        yield Node(value, name, line=line)


def open_zip(file: File) -> zipfile.ZipFile:
    try:
        archive = zipfile.ZipFile(io.BytesIO(file.data))
    except (*_UNREADABLE, ValueError) as error:
        raise _damaged(file.name, error) from error
    members = archive.infolist()
    limits.check_count(file.name, len(members), limits.MAX_FILES, "files")
    limits.check_size(file.name, sum(member.file_size for member in members), "unpacks to")
    if any(member.flag_bits & 1 for member in members):
        raise InputError(f"{file.name} is protected by a password. Unpack it, and import the folder.")
    return archive


def read_member(name: str, archive: zipfile.ZipFile, member: zipfile.ZipInfo | str) -> bytes:
    try:
        return archive.read(member)
    except (*_UNREADABLE, ValueError, OverflowError) as error:
        raise _damaged(name, error) from error


def member_path(member: zipfile.ZipInfo) -> str:
    return member.filename.replace("\\", "/").removeprefix("./").lstrip("/")


@contextmanager
def explaining(name: str) -> Iterator[None]:
    """Turn what can go wrong in getting at a file's content into a message."""
    try:
        yield
    except FileNotFoundError as error:
        raise NotFoundError(f"There is no file or folder {name}. Check the path.") from error
    except UnicodeError as error:
        raise InputError(
            f"{name} is not text, or is in another encoding ({error}). Name that.", options=["encoding"]
        ) from error
    except RecursionError as error:
        raise limits.too_deep(name) from error
    except PermissionError as error:
        raise InputError(f"Cannot read {name}: permission denied. Close it elsewhere, or copy it.") from error
    except _UNREADABLE as error:
        raise _damaged(name, error) from error


def _damaged(name: str, error: Exception) -> InputError:
    return InputError(f"{name} is damaged or cut short ({error}). Download or save it again.")


def _tidy_folder(name: str, files: dict[str, File]) -> Folder:
    return Folder(name, {path: files[path] for path in sorted(files) if not _CLUTTER.search(path)})


def _raise(error: OSError) -> None:
    raise error
