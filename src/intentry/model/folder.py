"""A model's folder: `model.json`, the safetensors file that it names, and perhaps a copy of the encoder.

No system can swap two folders in one step everywhere, but each can swap a file. So whatever `model.json` points to is
named after its content and written first, beside the earlier model's, and `model.json` is replaced last.
"""

import hashlib
import json
import os
import re
import secrets
import shutil
import time
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray
from safetensors.numpy import load, save

from intentry.core.errors import ConflictError, NotFoundError, StorageError
from intentry.core.files import cannot_write, replacing
from intentry.text.encoders.loading import SentenceEncoder

FORMAT = "intentry-model"
FORMAT_VERSION = 2
MANIFEST = "model.json"

_HEAD = 300  # bytes of the manifest, within which it names its format and its parts
_ABANDONED_AFTER = 3600  # seconds
_OPENING = re.compile(rf'\{{\s*"format":\s*"{FORMAT}"'.encode())
_PART = re.compile(r"arrays-[0-9a-f]{16}\.safetensors|encoder-[0-9a-f]{16}")
_DRAFT = re.compile(r"\.[0-9a-f]{8}\.draft(\.\w+)?")


@dataclass(frozen=True, eq=False)
class Contents:
    data: Mapping[str, Any]
    arrays: Mapping[str, NDArray[Any]]
    bundled_encoder: Path | None


def check_target(folder: Path) -> None:
    """Refuse a path that holds anything but a model, or cannot be written. Worth calling before a long training."""
    try:
        nearest = next(path for path in (folder, *folder.absolute().parents) if path.exists())
        if nearest != folder and not nearest.is_dir():
            raise StorageError(f"Cannot write {folder}: {nearest} is a file, not a folder. Choose another place.")
        if nearest.is_dir() and not os.access(nearest, os.W_OK | os.X_OK):
            raise StorageError(f"Cannot write {folder}: you may not write in {nearest}. Choose another place.")
        if not folder.exists() or _is_model(folder):
            return
        if folder.is_dir() and all(map(_is_ours, folder.iterdir())):
            return
    except OSError as error:
        raise cannot_write(folder, error) from error
    kind = "a folder that holds other things" if folder.is_dir() else "a file"
    raise ConflictError(f"{folder} is {kind}, not a model, so it was left alone. Give the model another name.")


def write(
    folder: Path, data: Mapping[str, Any], arrays: Mapping[str, NDArray[Any]], bundle: SentenceEncoder | None
) -> None:
    """Write a model, so that a failure at any moment leaves the earlier one whole."""
    check_target(folder)
    try:
        if folder.exists():
            _write_into(folder, data, arrays, bundle)
            return
        draft = folder.with_name(f".{secrets.token_hex(4)}.draft")
        try:
            _write_into(draft, data, arrays, bundle)
            draft.rename(folder)
        finally:
            shutil.rmtree(draft, ignore_errors=True)
    except StorageError as error:  # it names a draft, which the user never sees
        raise (cannot_write(folder, error.__cause__) if isinstance(error.__cause__, OSError) else error) from None
    except OSError as error:
        raise cannot_write(folder, error) from error


def read(folder: Path) -> Contents:
    if not folder.exists():
        raise NotFoundError(f"There is no model at {folder}. Make one with: intentry train SOURCE -o {folder}")
    if not (folder / MANIFEST).is_file():
        raise StorageError(f"{folder} is not a model: it has no {MANIFEST}. Name the folder that `train -o` made.")
    try:
        manifest = json.loads((folder / MANIFEST).read_bytes())
        _check_format(folder, manifest)
        name, bundled = manifest["arrays"], manifest["bundled_encoder"]
        if not all(_PART.fullmatch(part) for part in (name, bundled or name)):
            raise damaged(folder, f"{MANIFEST} names files that are not a model's")
        content = (folder / name).read_bytes()
    except OSError as error:
        raise damaged(folder, f"{error.strerror}: {error.filename}") from error
    except (ValueError, KeyError, TypeError) as error:
        raise damaged(folder, f"{MANIFEST} is cut short or altered") from error
    if _arrays_name(content) != name:
        raise damaged(folder, f"{name} is cut short or altered")
    return Contents(manifest, load(content), folder / bundled if bundled else None)


def strictness_in(folder: Path, *, saved_since: float = 0) -> float | None:
    """That of the model which is about to be trained over, if there is one and it can be read."""
    with suppress(OSError, ValueError, KeyError, TypeError):
        if (folder / MANIFEST).stat().st_mtime >= saved_since:
            return float(json.loads((folder / MANIFEST).read_bytes())["strictness"])
    return None


def damaged(folder: Path, cause: str) -> StorageError:
    return StorageError(f"The model in {folder} cannot be read ({cause}). Copy the whole folder again, or train again.")


def _check_format(folder: Path, manifest: Any) -> None:
    if not isinstance(manifest, dict) or manifest.get("format") != FORMAT:
        raise StorageError(f"{folder} is not an Intentry model. Name the folder that `train -o` made.")
    if manifest["format_version"] > FORMAT_VERSION:
        raise StorageError(
            f"The model in {folder} is from a newer Intentry: its format is version {manifest['format_version']}, "
            f"and this one reads up to {FORMAT_VERSION}. Upgrade Intentry, or train the model again."
        )


def _is_model(folder: Path) -> bool:
    """By how its manifest opens, so that a model that is cut short can still be trained over."""
    if not (folder / MANIFEST).is_file():
        return False
    with (folder / MANIFEST).open("rb") as manifest:
        return bool(_OPENING.match(manifest.read(_HEAD)))


def _write_into(
    folder: Path, data: Mapping[str, Any], arrays: Mapping[str, NDArray[Any]], bundle: SentenceEncoder | None
) -> None:
    folder.mkdir(parents=True, exist_ok=True)
    earlier = _spent_parts(folder)
    content = save({name: np.ascontiguousarray(array) for name, array in arrays.items()})
    parts = {"arrays": _arrays_name(content), "bundled_encoder": _copy_encoder(bundle, folder) if bundle else None}
    with replacing(folder / str(parts["arrays"])) as draft:
        draft.write_bytes(content)
    with replacing(folder / MANIFEST) as draft:
        manifest = {"format": FORMAT, "format_version": FORMAT_VERSION, **parts, **data}
        draft.write_text(json.dumps(manifest, indent=1) + "\n", encoding="utf-8")
    for path in earlier:
        if path.name not in parts.values():
            _remove(path)


def _spent_parts(folder: Path) -> list[Path]:
    """What the present model uses, and what killed runs left behind. A recent stranger may be a live run's."""
    manifest = folder / MANIFEST
    named = _PART.findall(manifest.read_bytes()[:_HEAD].decode("ascii", "ignore")) if manifest.exists() else []
    abandoned = time.time() - _ABANDONED_AFTER
    spent = []
    for path in filter(_is_ours, folder.iterdir()):
        with suppress(FileNotFoundError):
            if path.name in named or path.stat().st_mtime < abandoned:
                spent.append(path)
    return spent


def _is_ours(path: Path) -> bool:
    return bool(_PART.fullmatch(path.name) or _DRAFT.fullmatch(path.name))


def _remove(path: Path) -> None:
    if path.is_dir():
        shutil.rmtree(path, ignore_errors=True)
    else:
        path.unlink(missing_ok=True)


def _copy_encoder(encoder: SentenceEncoder, folder: Path) -> str:
    name = f"encoder-{encoder.checksum[:16]}"
    for file in encoder.files:
        with replacing(folder / name / file.relative_to(encoder.folder)) as draft:
            shutil.copyfile(file, draft)
    return name


def _arrays_name(content: bytes) -> str:
    return f"arrays-{hashlib.sha256(content).hexdigest()[:16]}.safetensors"
