"""Files that were dropped on the page, kept from their preview to their import."""

import secrets
import shutil
import tempfile
import time
from collections.abc import AsyncIterator
from pathlib import Path

import anyio

from intentry.core.errors import InputError, NotFoundError, StorageError

_KEPT_SECONDS = 3600
_MAX_NAME_BYTES = 255


class Uploads:
    """They hold what customers said, so they lie in a private folder that goes when the server stops."""

    def __init__(self) -> None:
        self._folder = tempfile.TemporaryDirectory(prefix="intentry-uploads-")
        self._paths: dict[str, Path] = {}

    async def add(self, name: str, content: AsyncIterator[bytes]) -> str:
        """The file keeps its name, which becomes its source's name and may tell its format."""
        if name in ("", "..") or Path(name).name != name or len(name.encode()) > _MAX_NAME_BYTES:
            raise InputError(f"{name!r} is not a plain file name. Rename the file, then add it again.")
        self._drop_old()
        upload = secrets.token_hex(8)
        path = self._paths[upload] = Path(self._folder.name, upload, name)
        try:
            path.parent.mkdir()
            async with await anyio.open_file(path, "wb") as file:
                async for chunk in content:
                    await file.write(chunk)
        except BaseException as error:
            self.drop(upload)
            if isinstance(error, OSError):
                raise StorageError(f"Cannot keep {name}: {error.strerror}. Free some disk space.") from error
            raise
        return upload

    def path(self, upload: str) -> Path:
        if upload not in self._paths or not self._paths[upload].exists():
            raise NotFoundError("The server no longer has that file. Add it again.")
        return self._paths[upload]

    def drop(self, upload: str) -> None:
        if path := self._paths.pop(upload, None):
            shutil.rmtree(path.parent, ignore_errors=True)

    def close(self) -> None:
        self._folder.cleanup()

    def _drop_old(self) -> None:
        for upload, path in list(self._paths.items()):
            if not path.parent.exists() or path.parent.stat().st_mtime < time.time() - _KEPT_SECONDS:
                self.drop(upload)
