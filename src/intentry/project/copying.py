"""Copying a whole project between files and databases."""

from os import PathLike

from intentry.core.errors import ConflictError, StorageError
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
            try:
                _copy(workspace, draft)
            except StorageError as error:
                raise StorageError(str(error).replace(str(draft), str(location))) from None
    return str(location)


def _copy(workspace: Workspace, target: str | PathLike[str]) -> None:
    copy = Store(target, create=True)
    try:
        workspace.store.copy_to(copy)
        if copy.database.file and copy.database.file.is_stuck():
            raise StorageError(f"Cannot write {target}: the disk is full. Free some space, then try again.")
    except BaseException:
        copy.abandon(even_with_work=True)
        raise
    copy.close()
