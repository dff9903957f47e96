"""Where derived data lives, and how a file is replaced without ever being half written."""

import os
import secrets
import stat
import tempfile
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from functools import cache, partial
from pathlib import Path
from typing import TypeVar

from platformdirs import user_cache_path

from intentry.core.errors import InputError, StorageError

Result = TypeVar("Result")

_PAUSES = (0.01, 0.02, 0.05, 0.1, 0.2, 0.5)  # seconds


def cache_folder(beside: Path | None = None) -> Path:
    """The folder for derived data: `INTENTRY_CACHE` if set, else the first that can be written of the one next to the
    file `beside`, the user's own, and one that lasts as long as this process."""
    if chosen := os.environ.get("INTENTRY_CACHE"):
        return Path(chosen)
    usual = [*([cache_beside(beside)] if beside else []), user_cache_path("intentry")]
    return next(filter(can_write, usual), None) or Path(_temporary_cache().name)


def cache_beside(file: Path) -> Path:
    return file.with_name(file.name + ".cache")


@cache
def _temporary_cache() -> tempfile.TemporaryDirectory[str]:
    return tempfile.TemporaryDirectory(prefix="intentry-cache-")


def can_write(path: Path) -> bool:
    """Whether this file or folder can be written or, if it is missing, made."""
    allows = partial(os.access, effective_ids=os.access in os.supports_effective_ids)
    places = (path, *path.absolute().parents)
    return allows(next(place for place in places if allows(place, os.F_OK)), os.W_OK)


@contextmanager
def replacing(target: Path, *, permissions_of: Path | None = None) -> Iterator[Path]:
    """Yield a path to write to, and move it over `target` once the block has ended well. It is as private as
    the file that it replaces, or as `permissions_of`."""
    if target.exists() and not target.is_file():
        raise InputError(f"{target} is a folder or a device. Give the name of a file to write.")
    draft = target.with_name(f".{secrets.token_hex(4)}.draft{target.suffix}")
    try:
        target.parent.mkdir(parents=True, exist_ok=True)
        try:
            yield draft
            with draft.open("rb+") as written:
                os.fsync(written.fileno())
            if permissions_of:
                draft.chmod(stat.S_IMODE(permissions_of.stat().st_mode) | stat.S_IWUSR)
            elif target.exists():
                draft.chmod(stat.S_IMODE(target.stat().st_mode))
            patiently(partial(draft.replace, target))
        finally:
            draft.unlink(missing_ok=True)
    except OSError as error:
        raise cannot_write(target, error) from error


def patiently(operation: Callable[[], Result]) -> Result:
    """Windows refuses to replace a file while someone reads it, and to open one while it is being replaced."""
    for pause in _PAUSES:
        with suppress(PermissionError):
            return operation()
        time.sleep(pause)
    return operation()


def cannot_write(target: Path, error: OSError) -> StorageError:
    # Nobody chose the path of one of our scratch folders, and it means nothing to someone at a browser.
    is_scratch = str(target).startswith(str(Path(tempfile.gettempdir(), "intentry-")))
    place = f"{target.name} in the folder for temporary files" if is_scratch else target
    return StorageError(
        f"Cannot write {place}: {error.strerror or error}. Check the path and the free space, then try again."
    )
