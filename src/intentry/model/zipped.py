"""A model's folder in a zip: as the workbench downloads it, or as someone packed it by hand."""

import shutil
import zipfile
import zlib
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path, PurePosixPath, PureWindowsPath

from intentry.core.errors import InputError, StorageError
from intentry.core.files import cache_folder, replacing

MAX_UNPACKED_SIZE = 2_000_000_000
MAX_FILES = 1000

_BOUNDED = (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED)  # other methods unpack a whole block, whatever its size


class ZippedFolder:
    def __init__(self, archive: zipfile.ZipFile, members: Mapping[PurePosixPath, zipfile.ZipInfo]) -> None:
        self._archive, self._members = archive, members

    def read(self, name: str) -> bytes:
        if (member := self._members.get(PurePosixPath(name))) is None:
            raise FileNotFoundError(2, "No such file", name)
        with self._archive.open(member) as file:
            return file.read(member.file_size)

    def unpacked(self, name: str) -> Path:
        """A folder within, copied to the cache. The caller vouches for `name`, and nothing is written outside it."""
        place = cache_folder() / "unzipped"
        for path, member in self._members.items():
            if path.parts[:1] == (name,) and all(map(_is_plain, path.parts)):
                with replacing(place / path) as draft, self._archive.open(member) as file, draft.open("wb") as copy:
                    shutil.copyfileobj(file, copy)
        return place / name


@contextmanager
def zipped_folder(path: Path, holding: str) -> Iterator[ZippedFolder]:
    """The one folder in a zip that has a file of this name."""
    try:
        with zipfile.ZipFile(path) as archive:
            yield ZippedFolder(archive, _members(path, archive.infolist(), holding))
    except (zipfile.BadZipFile, zlib.error, EOFError, NotImplementedError, UnicodeDecodeError) as error:
        raise StorageError(
            f"{path} is neither a model's folder nor a whole zip of one. If it is a download, fetch it again."
        ) from error


def _members(path: Path, listed: list[zipfile.ZipInfo], holding: str) -> dict[PurePosixPath, zipfile.ZipInfo]:
    if len(listed) > MAX_FILES or sum(member.file_size for member in listed) > MAX_UNPACKED_SIZE:
        raise InputError(
            f"{path} is too large for a model's zip, which may hold {MAX_FILES:,} files and "
            f"{MAX_UNPACKED_SIZE:,} bytes. Unpack it, and name the model's folder."
        )
    if any(member.flag_bits & 1 or member.compress_type not in _BOUNDED for member in listed):
        raise InputError(f"{path} has a password or an unusual compression. Unpack it, and name the model's folder.")
    files = {PurePosixPath(it.filename.replace("\\", "/")): it for it in listed if not it.is_dir()}
    roots = [name.parent for name in files if name.name == holding]
    if len(roots) != 1:
        cause = (
            f"holds {len(roots)} models. Unpack it, and name one" if roots else f"is not a model: it has no {holding}"
        )
        raise StorageError(f"{path} {cause}.")
    return {name.relative_to(roots[0]): member for name, member in files.items() if name.is_relative_to(roots[0])}


def _is_plain(part: str) -> bool:
    return part != ".." and not PureWindowsPath(part).anchor
