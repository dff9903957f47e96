"""Files and folders, whether on disk or in an archive, with their content as bytes, text or JSON."""

import gzip
import io
import json
import lzma
import math
import os
import re
import zipfile
import zlib
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass, field
from functools import cached_property, partial
from pathlib import Path, PurePosixPath

from charset_normalizer import from_bytes

from intentry.core.errors import InputError, NotFoundError
from intentry.core.files import replacing
from intentry.formats import limits
from intentry.formats.json_nodes import Node, storable

GZIP, ZIP = b"\x1f\x8b", (b"PK\x03\x04", b"PK\x05\x06")
HEAD_SIZE = 2**18
# Nearly any bytes are Windows-1252. Korean or Russian ones look wild in it, as “¿Sí?” does, but they come in runs.
_MOST_CHAOS = 0.2
_OTHER_SCRIPT = re.compile(rb"[\x80-\xff]{3}")
_JSON_START = re.compile(r'\s*(?:\{\s*["}]|(?:\[\s*)+["{\]])')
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
    def text(self) -> str:
        with explaining(self.name):
            text = self.data.decode(self.encoding or encoding_of(self.name, self.data))
        return storable(text.lstrip("\ufeff"))

    @cached_property
    def head(self) -> str:
        """The first whole lines, by which a format is recognised."""
        head = self.text[:HEAD_SIZE].replace("\r\n", "\n").replace("\r", "\n")
        return head if len(self.text) <= HEAD_SIZE else head.rpartition("\n")[0] or head

    def lines(self) -> Iterator[str]:
        """Each line with its end. Only CR and LF end a line."""
        return io.StringIO(self.text, newline="")

    @property
    def is_json(self) -> bool:
        return self.suffix in (".json", ".jsonl", ".ndjson") or bool(_JSON_START.match(self.head))

    @cached_property
    def documents(self) -> list[Node]:
        """The file's one JSON value, or one for each line of JSON Lines."""
        decoder, documents, position, line = json.JSONDecoder(strict=False), [], 0, 1
        text, following = self.text, re.compile(r"[^\s\ufeff]")
        counted_to = 0
        while start := following.search(text, position):
            line, counted_to = line + text.count("\n", counted_to, start.start()), start.start()
            try:
                value, position = decoder.raw_decode(text, start.start())
            except json.JSONDecodeError as error:
                raise broken_json(self.name, error.lineno, error) from error
            except ValueError as error:
                raise InputError(f"{self.name}, line {line}: a number is too long. Put it in quotes.") from error
            documents.append(Node(value, self.name, line=line))
            limits.check_count(self.name, len(documents), limits.MAX_ROWS, "rows")
        return documents or [Node(None, self.name)]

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
                data = file.read() if path.is_file() else file.read(limits.MAX_BYTES + 1)
            limits.check_size(name, len(data))
            return data

        def beside(other: str) -> File | None:
            return self._on_disk(other, path.with_name(other)) if path.with_name(other).is_file() else None

        return File(name, load, self.encoding, beside)


def encoding_of(name: str, data: bytes) -> str:
    matches = from_bytes(data, cp_isolation=["utf_8", "utf_16", "cp1252"], threshold=math.inf)
    # Not `best()`: it ranks by looks, and would read the valid UTF-8 of "naïve €5" as Windows-1252.
    best = min(matches, key=lambda match: match.encoding == "cp1252", default=None)
    if best is None or (best.encoding == "cp1252" and best.chaos > _MOST_CHAOS and _OTHER_SCRIPT.search(data)):
        raise InputError(
            f"{name} is not text in UTF-8, UTF-16 or Windows-1252. "
            "If it is text, name its encoding with --encoding, for example cp1251, cp949 or shift_jis."
        )
    return best.encoding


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


def write_bytes(path: Path, data: bytes) -> None:
    with replacing(path) as draft:
        draft.write_bytes(data)


def write_zip(path: Path, files: Mapping[str, bytes]) -> None:
    with replacing(path) as draft, zipfile.ZipFile(draft, "w") as archive:
        for name, data in files.items():
            member = zipfile.ZipInfo(name)  # with no date, so that the same export gives the same bytes
            member.external_attr = (0o40755 if name.endswith("/") else 0o100644) << 16
            archive.writestr(member, data, zipfile.ZIP_DEFLATED)


def broken_json(name: str, line: int, error: json.JSONDecodeError) -> InputError:
    return InputError(
        f"{name}, line {line}, column {error.colno}: this is not valid JSON ({error.msg}). "
        "Correct it, or give --from text if the file is one utterance a line."
    )


@contextmanager
def explaining(name: str) -> Iterator[None]:
    """Turn what can go wrong in getting at a file's content into a message."""
    try:
        yield
    except FileNotFoundError as error:
        raise NotFoundError(f"There is no file or folder {name}. Check the path.") from error
    except UnicodeError as error:
        raise InputError(f"{name} cannot be decoded ({error}). Name its encoding with --encoding.") from error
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
