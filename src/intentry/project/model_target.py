"""Checking where a model will go before the long work of training it."""

import os
from pathlib import Path

from intentry.core.errors import StorageError
from intentry.model.folder import check_target


def check_model_target(folder: Path) -> None:
    """Refuse a path that holds anything but a model, or at which no folder can be written."""
    check_target(folder)
    nearest = next(path for path in (folder, *folder.absolute().parents) if path.exists())
    if not nearest.is_dir():
        raise StorageError(f"Cannot write {folder}: {nearest} is a file, not a folder. Choose another place.")
    if not os.access(nearest, os.W_OK | os.X_OK):
        raise StorageError(f"Cannot write {folder}: you may not write in {nearest}. Choose another place.")
