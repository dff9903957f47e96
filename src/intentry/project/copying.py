"""Copying a whole project between files and databases."""

from contextlib import closing
from os import PathLike

from intentry.core.errors import ConflictError
from intentry.core.files import replacing
from intentry.project.workspace import Workspace
from intentry.store.location import Location
from intentry.store.store import Store


def copy_to(workspace: Workspace, target: str | PathLike[str]) -> str:
    """Copy everything to a new file or an empty database, while others go on working. Returns where, for showing."""
    location = Location.parse(target)
    if location.path is None:
        _copy(workspace, target)
    elif location.path.exists():
        raise ConflictError(f"{location} already exists. Copy to a new file.")
    else:
        with replacing(location.path, permissions_of=workspace.store.location.path) as draft:
            _copy(workspace, draft)
    return str(location)


def _copy(workspace: Workspace, target: str | PathLike[str]) -> None:
    with closing(Store(target, create=True)) as copy:
        workspace.store.copy_to(copy)
