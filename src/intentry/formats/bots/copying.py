"""Copies a bot's zip or folder, with some files changed and all the others as they were."""

import os
import secrets
import shutil
import zipfile
from collections.abc import Iterator, Mapping
from contextlib import contextmanager, suppress
from pathlib import Path

from intentry.core.errors import ConflictError
from intentry.core.files import cannot_write, replacing
from intentry.formats.files import File, member_path, open_zip, read_member
from intentry.formats.output import write_bytes

_NOT_THE_BOT = (".git", ".rasa", ".venv")


def copy_zip(original: File, target: Path, changed: Mapping[str, bytes]) -> None:
    """Each file keeps its path, date and permissions."""
    archive = open_zip(original)
    with _new_zip(target) as copy:
        copy.comment = archive.comment
        for member in archive.infolist():
            name = member_path(member)
            data = changed[name] if name in changed else read_member(original.name, archive, member)
            twin = zipfile.ZipInfo(_as_typed(member.filename), member.date_time)
            twin.external_attr, twin.create_system = member.external_attr, member.create_system
            copy.writestr(twin, data, zipfile.ZIP_DEFLATED)
        for name in sorted(changed.keys() - set(map(member_path, archive.infolist()))):
            added = zipfile.ZipInfo(_as_typed(name))
            added.external_attr = 0o100644 << 16
            copy.writestr(added, changed[name], zipfile.ZIP_DEFLATED)


def copy_folder(original: Path, target: Path, changed: Mapping[str, bytes]) -> list[str]:
    """To a folder, or to a zip if `target` is named like one. Returns the paths that were left out."""
    as_zip, left_out = target.suffix.lower() == ".zip", list[str]()
    if not as_zip and target.exists() and (not target.is_dir() or any(target.iterdir())):
        raise ConflictError(f"{target} is already there. Write to a new folder, or to a name that ends in .zip.")

    def ignored(parent: str, names: list[str]) -> list[str]:
        found = [name for name in names if name in _NOT_THE_BOT]
        left_out.extend(Path(parent, name).relative_to(original).as_posix() for name in found)
        return found

    draft = target.resolve().with_name(f".{secrets.token_hex(4)}.draft")
    try:
        shutil.copytree(original, draft, symlinks=True, ignore=ignored)
        for name, data in changed.items():
            write_bytes(draft / name, data)
        if as_zip:
            _pack(draft, target)
        else:
            if target.exists():
                target.rmdir()
            draft.rename(target)
    except OSError as error:
        raise cannot_write(target, error) from error
    finally:
        shutil.rmtree(draft, ignore_errors=True)
    return sorted(left_out)


def _pack(folder: Path, target: Path) -> None:
    with _new_zip(target) as archive:
        for path in sorted(folder.rglob("*")):
            name = path.relative_to(folder).as_posix()
            if path.is_symlink():  # as a link: what it points to may lie outside the bot
                link = zipfile.ZipInfo(name)
                link.external_attr = 0o120777 << 16
                archive.writestr(link, os.fsencode(path.readlink()))
            elif path.is_file() or not any(path.iterdir()):
                archive.write(path, name, zipfile.ZIP_DEFLATED)


@contextmanager
def _new_zip(path: Path) -> Iterator[zipfile.ZipFile]:
    with replacing(path) as draft, zipfile.ZipFile(draft, "w", strict_timestamps=False) as archive:
        yield archive


def _as_typed(name: str) -> str:
    """macOS and Info-ZIP write UTF-8 names without saying so, and `zipfile` reads those as code page 437."""
    with suppress(UnicodeError):
        return name.encode("cp437").decode()
    return name
