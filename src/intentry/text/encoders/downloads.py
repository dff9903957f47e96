"""The one place that touches the network: fetching an encoder, once."""

import logging
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from functools import partial
from pathlib import Path
from typing import Any

from intentry.core.errors import CancelledError, UnavailableError
from intentry.core.progress import note, step
from intentry.text.encoders.folders import MODULES, ONNX_MODEL, SAFETENSORS, TOKENIZER, TORCH_FILES, EncoderFolder
from intentry.text.encoders.networks import sentence_transformers

_ONNX_FILES = (TOKENIZER, MODULES, "*_Pooling/config.json", "sentence_bert_config.json")


def hub_folder(name: str, revision: str | None) -> EncoderFolder:
    """A Hugging Face model, at that commit or else at its latest. A cached one is found without any request."""
    from huggingface_hub import hf_hub_download, snapshot_download, try_to_load_from_cache

    is_onnx = name.startswith("Xenova/")
    weights, companion = (ONNX_MODEL, TOKENIZER) if is_onnx else (SAFETENSORS, MODULES)
    # The weights are fetched last, but another program that shares the cache may have fetched them alone.
    found_weights, found = (try_to_load_from_cache(name, file, revision=revision) for file in (weights, companion))
    if isinstance(found_weights, str) and isinstance(found, str):
        return _snapshot(name, Path(found).parent)

    wanted, unwanted = list(_ONNX_FILES if is_onnx else TORCH_FILES), [weights, "onnx/*", "openvino/*"]
    fetch = partial(snapshot_download, name, revision=revision, allow_patterns=wanted, ignore_patterns=unwanted)
    with _requests(name):
        if not isinstance(found_weights, str):
            _announce(name, [hf_hub_download(name, weights, revision=revision, dry_run=True), *fetch(dry_run=True)])
        folder = _snapshot(name, Path(fetch()))
    if not is_onnx and folder.needs_torch():
        sentence_transformers(name)  # if it is missing, say so before the long wait
    with _requests(name):
        hf_hub_download(name, weights, revision=folder.revision)
    return folder


def _snapshot(name: str, path: Path) -> EncoderFolder:
    return EncoderFolder(name, path, revision=path.name)


def _announce(name: str, files: Sequence[Any]) -> None:
    size = sum(file.file_size or 0 for file in files)
    note(f"Downloading the encoder {name} ({size / 1e6:.0f} MB). This happens once, and sends none of your data.")


@contextmanager
def _requests(name: str) -> Iterator[None]:
    from huggingface_hub.utils import disable_progress_bars  # type: ignore[attr-defined]

    logging.getLogger("huggingface_hub").setLevel(logging.ERROR)  # it would advise on tokens and rate limits
    try:
        with disable_progress_bars(), step("Downloading the encoder"):
            yield
    except CancelledError:
        raise
    except Exception as error:  # the hub passes on the errors of its HTTP and storage clients as they are
        raise UnavailableError(
            f"Cannot download the encoder {name} ({type(error).__name__}: {str(error).partition(chr(10))[0]}). "
            f"Try again with a network. Or give as the encoder a folder with a copy of https://huggingface.co/{name}, "
            "or 'none' to work on words alone.",
            options=["encoder"],
        ) from error
