"""A model's folder: `model.json`, the safetensors file that it names, and perhaps a copy of the encoder.

No system can swap two folders in one step everywhere, but each can swap a file. So whatever `model.json` points to is
named after its content and written first, beside the earlier model's, and `model.json` is replaced last.

A release is such a folder with a stamp in its `model.json`. Only another release may replace it.
"""

import filecmp
import hashlib
import json
import os
import re
import secrets
import shutil
import time
from collections.abc import Callable, Mapping
from contextlib import suppress
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray
from safetensors import SafetensorError
from safetensors.numpy import load, save

from intentry.core.errors import ConflictError, NotFoundError, StorageError
from intentry.core.files import cannot_write, patiently, replacing
from intentry.model.zipped import zipped_folder
from intentry.text.encoders.loading import SentenceEncoder

FORMAT = "intentry-model"
FORMAT_VERSION = 2
MANIFEST = "model.json"

_HEAD = 1000  # bytes of the manifest, within which it names its format, its parts and its release
_ABANDONED_AFTER = 3600  # seconds
_OPENING = re.compile(rf'\{{\s*"format":\s*"{FORMAT}"'.encode())
_STAMP = re.compile(rb'"release":\s*([^}]*\}?)')
_PART = re.compile(r"arrays-[0-9a-f]{16}\.safetensors|encoder-[0-9a-f]{16}")
_DRAFT = re.compile(r"\.[0-9a-f]{8}\.draft(\.\w+)?")


@dataclass(frozen=True, eq=False)
class ModelContents:
    data: Mapping[str, Any]
    arrays: Mapping[str, NDArray[Any]]
    bundled_encoder: Path | None


@dataclass(frozen=True, kw_only=True)
class ReleaseStamp:
    """Which release a folder holds. No two have the same."""

    number: int
    run: int
    at: float
    project: str
    checksum: str
    """Of the rest of the manifest."""


def check_target(folder: Path, *, releasing: bool = False) -> None:
    """Refuse a path that holds anything but a model, or cannot be written. Worth calling before a long training."""
    try:
        nearest = next(path for path in (folder, *folder.absolute().parents) if path.exists())
        if nearest != folder and not nearest.is_dir():
            raise StorageError(f"Cannot write {folder}: {nearest} is a file, not a folder. Choose another place.")
        if not releasing and _STAMP.search(_head(folder)):
            raise ConflictError(
                f"{folder} holds a release, which only another release may replace, so it was left alone. Name another "
                f"folder, or release a run there: intentry release PROJECT -o {folder}"
            )
        if nearest.is_dir() and not os.access(nearest, os.W_OK | os.X_OK):
            raise StorageError(f"Cannot write {folder}: you may not write in {nearest}. Choose another place.")
        if not folder.exists() or (folder.is_dir() and _is_model(folder)):
            return
    except OSError as error:
        raise cannot_write(folder, error) from error
    kind = "a folder that holds other things" if folder.is_dir() else "a file"
    raise ConflictError(f"{folder} is {kind}, not a model's folder, so it was left alone. Name another folder.")


def write(
    folder: Path, data: Mapping[str, Any], arrays: Mapping[str, NDArray[Any]], bundle: SentenceEncoder | None
) -> None:
    """Write a model, so that a failure at any moment leaves the earlier one whole."""
    check_target(folder)
    content = save({name: np.ascontiguousarray(array) for name, array in arrays.items()})
    parts = {"arrays": _arrays_name(content), "bundled_encoder": _encoder_name(bundle)}
    _write(folder, {"format": FORMAT, "format_version": FORMAT_VERSION, **parts, **data}, content, bundle)


def release(
    folder: Path,
    files: Mapping[str, bytes],
    *,
    number: int,
    run: int,
    project: str,
    at: float | None = None,
    strictness: float | None = None,
    intent_strictness: Mapping[str, float] | None = None,
    bundle: SentenceEncoder | None = None,
) -> ReleaseStamp:
    """Put a saved model's `files` where a server reads them. Whoever reads meanwhile gets one whole model."""
    check_target(folder, releasing=True)
    manifest, content = _checked(folder, files.__getitem__)
    manifest["bundled_encoder"] = _encoder_name(bundle)
    if strictness is not None:
        manifest |= {"strictness": strictness, "intent_strictness": dict(intent_strictness or {})}
    # Someone may still be loading the model before, so its files stay until the next release.
    opening = {key: manifest.pop(key) for key in ("format", "format_version", "arrays", "bundled_encoder")}
    opening["earlier"] = parts_in(folder)
    stamp = ReleaseStamp(
        number=number, run=run, at=at or time.time(), project=project, checksum=_checksum(opening | manifest)
    )
    _write(folder, opening | {"release": asdict(stamp)} | manifest, content, bundle)
    return stamp


def release_in(folder: Path) -> ReleaseStamp | None:
    """None unless the path holds a release. It reads so little that a server can keep asking."""
    head = _head(folder)
    if (_OPENING.match(head) and not _STAMP.search(head)) or not (folder / MANIFEST).is_file():
        return None
    with suppress(ValueError, TypeError):
        if found := _STAMP.search(head):
            return ReleaseStamp(**json.loads(found[1]))
    raise damaged(folder, f"{MANIFEST} is cut short or altered")


def read(path: Path) -> ModelContents:
    """A model's folder, or a zip of one."""
    if not path.exists():
        raise NotFoundError(f"There is no model at {path}. Make one with: intentry train SOURCE -o {path}")
    if path.is_file():
        with zipped_folder(path, MANIFEST) as zipped:
            return _contents(path, zipped.read, zipped.unpacked)
    if not (path / MANIFEST).is_file():
        raise StorageError(f"{path} is not a model: it has no {MANIFEST}. Name the folder that `train -o` made.")
    while True:
        head = _head(path)
        try:
            return _contents(path, lambda name: patiently((path / name).read_bytes), path.joinpath)
        except StorageError:
            if _head(path) == head:  # otherwise a writer has just cleared away the model that was being read
                raise


def parts_in(folder: Path) -> list[str]:
    """The names of a model's arrays and of any bundled encoder, which tell their content."""
    return _PART.findall(_head(folder).partition(b'"earlier"')[0].decode("ascii", "ignore"))


def is_bundled(folder: Path) -> bool:
    return any(part.startswith("encoder") for part in parts_in(folder))


def files_in(folder: Path) -> dict[str, bytes]:
    """Name -> content, for a model without its encoder."""
    return {file.name: file.read_bytes() for file in folder.glob("*")}


def strictness_in(folder: Path, *, saved_since: float = 0) -> tuple[float, dict[str, float]] | None:
    """That of the model which is about to be trained over, and of its intents, if there is one and it can be read."""
    with suppress(OSError, ValueError, KeyError, TypeError, AttributeError):
        if (folder / MANIFEST).stat().st_mtime >= saved_since:
            manifest = json.loads((folder / MANIFEST).read_bytes())
            own = {name: float(level) for name, level in manifest.get("intent_strictness", {}).items()}
            return float(manifest["strictness"]), own
    return None


def damaged(folder: Path, cause: str) -> StorageError:
    return StorageError(f"The model in {folder} cannot be read ({cause}). Copy, release or train it again.")


def _contents(path: Path, read_file: Callable[[str], bytes], folder_named: Callable[[str], Path]) -> ModelContents:
    manifest, content = _checked(path, read_file)
    try:
        arrays = load(content)
    except (SafetensorError, KeyError) as error:
        raise damaged(path, f"{manifest['arrays']} is not a model's") from error
    return ModelContents(manifest, arrays, folder_named(name) if (name := manifest["bundled_encoder"]) else None)


def _checked(path: Path, read_file: Callable[[str], bytes]) -> tuple[dict[str, Any], bytes]:
    """The manifest without its stamp, and the file of arrays that it names."""
    try:
        manifest = json.loads(read_file(MANIFEST))
        _check_format(path, manifest)
        name, bundled, stamp = manifest["arrays"], manifest["bundled_encoder"], manifest.pop("release", None)
        if not all(_PART.fullmatch(part) for part in (name, bundled or name)):
            raise damaged(path, f"{MANIFEST} names files that are not a model's")
        if stamp and stamp["checksum"] != _checksum(manifest):
            raise damaged(path, f"{MANIFEST} was altered after its release")
        content = read_file(name)
    except OSError as error:
        raise damaged(path, f"{error.strerror}: {error.filename}") from error
    except (ValueError, KeyError, TypeError, RecursionError) as error:
        raise damaged(path, f"{MANIFEST} is cut short or altered") from error
    if _arrays_name(content) != name:
        raise damaged(path, f"{name} is cut short or altered")
    return manifest, content


def _check_format(folder: Path, manifest: Any) -> None:
    if not isinstance(manifest, dict) or manifest.get("format") != FORMAT:
        raise StorageError(f"{folder} is not an Intentry model. Name the folder that `train -o` made.")
    if manifest["format_version"] > FORMAT_VERSION:
        raise StorageError(
            f"The model in {folder} is from a newer Intentry: its format is version {manifest['format_version']}, "
            f"and this one reads up to {FORMAT_VERSION}. Upgrade Intentry, or train the model again."
        )


def _head(folder: Path) -> bytes:
    """How the manifest opens, up to the model's own data, which could say anything. Empty if there is none."""
    try:
        with patiently(lambda: (folder / MANIFEST).open("rb")) as manifest:
            return manifest.read(_HEAD).partition(b'"info"')[0]
    except (FileNotFoundError, NotADirectoryError):
        return b""
    except OSError as error:
        raise damaged(folder, f"{error.strerror}: {error.filename}") from error


def _is_model(folder: Path) -> bool:
    """Or what is left of one, so that a damaged model can be written over."""
    paths = list(folder.iterdir())
    damaged_one = folder / MANIFEST in paths and any(_PART.fullmatch(path.name) for path in paths)
    return bool(_OPENING.match(_head(folder))) or damaged_one or all(map(_is_ours, paths))


def _write(folder: Path, manifest: Mapping[str, Any], content: bytes, bundle: SentenceEncoder | None) -> None:
    try:
        if folder.exists():
            _write_into(folder, manifest, content, bundle)
            return
        draft = folder.with_name(f".{secrets.token_hex(4)}.draft")
        try:
            _write_into(draft, manifest, content, bundle)
            draft.rename(folder)
        finally:
            shutil.rmtree(draft, ignore_errors=True)
    except StorageError as error:  # it names a draft, which the user never sees
        raise (cannot_write(folder, error.__cause__) if isinstance(error.__cause__, OSError) else error) from None
    except OSError as error:
        raise cannot_write(folder, error) from error


def _write_into(folder: Path, manifest: Mapping[str, Any], content: bytes, bundle: SentenceEncoder | None) -> None:
    folder.mkdir(parents=True, exist_ok=True)
    spent = _spent_parts(folder)
    if bundle:
        _copy_encoder(bundle, folder / manifest["bundled_encoder"])
    with replacing(folder / manifest["arrays"]) as draft:
        draft.write_bytes(content)
    with replacing(folder / MANIFEST) as draft:
        draft.write_text(json.dumps(manifest, indent=1) + "\n", encoding="utf-8")
    for path in spent:
        if path.name not in (manifest["arrays"], manifest["bundled_encoder"], *manifest.get("earlier", ())):
            _remove(path)


def _spent_parts(folder: Path) -> list[Path]:
    """What the present manifest names, and what killed runs left behind. A recent stranger may be a live run's."""
    named = _PART.findall(_head(folder).decode("ascii", "ignore"))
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
    """The new model is in place by now. What Windows will not let go of is cleared by a later write."""
    if path.is_dir():
        shutil.rmtree(path, ignore_errors=True)
    else:
        with suppress(OSError):
            path.unlink()


def _copy_encoder(encoder: SentenceEncoder, folder: Path) -> None:
    for file in encoder.files:
        copy = folder / file.relative_to(encoder.folder)
        if not (copy.is_file() and filecmp.cmp(file, copy, shallow=False)):  # a server may have it open
            with replacing(copy) as draft:
                shutil.copyfile(file, draft)


def _encoder_name(encoder: SentenceEncoder | None) -> str | None:
    return f"encoder-{encoder.checksum[:16]}" if encoder else None


def _arrays_name(content: bytes) -> str:
    return f"arrays-{hashlib.sha256(content).hexdigest()[:16]}.safetensors"


def _checksum(manifest: Mapping[str, Any]) -> str:
    """Of the values, so that it survives whatever changes only line ends or spacing."""
    return hashlib.sha256(json.dumps(manifest).encode()).hexdigest()[:16]
