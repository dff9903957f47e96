"""Where derived data lives, and how a file is replaced without ever being half written."""

import os
import secrets
import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from platformdirs import user_cache_path

from intentry.core.errors import InputError, StorageError


def cache_folder(beside: Path | None = None) -> Path:
    """The folder for derived data: `INTENTRY_CACHE` if set, else next to the file `beside`, else the user's own."""
    if chosen := os.environ.get("INTENTRY_CACHE"):
        return Path(chosen)
    return beside.with_name(beside.name + ".cache") if beside else user_cache_path("intentry")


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
            if (model := permissions_of or target).exists():
                shutil.copymode(model, draft)
            draft.replace(target)
        finally:
            draft.unlink(missing_ok=True)
    except OSError as error:
        raise cannot_write(target, error) from error


def cannot_write(target: Path, error: OSError) -> StorageError:
    return StorageError(
        f"Cannot write {target}: {error.strerror or error}. Check the path and the free space, then try again."
    )
