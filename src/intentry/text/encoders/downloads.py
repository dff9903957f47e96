"""The one place that touches the network: fetching an encoder, once."""

import logging
from collections.abc import Sequence
from pathlib import Path

from intentry.core.errors import UnavailableError
from intentry.core.progress import note, step


def model_folder(name: str, patterns: Sequence[str], *, required: Sequence[str]) -> Path:
    """The folder of a Hugging Face model. A cached one is found without any request."""
    from huggingface_hub import try_to_load_from_cache

    cached = [try_to_load_from_cache(name, file) for file in required]
    if all(isinstance(path, str) for path in cached):
        return Path(str(cached[0])).parents[required[0].count("/")]
    try:
        return _download(name, patterns, required)
    except Exception as error:  # the hub passes on the errors of its HTTP and storage clients as they are
        raise UnavailableError(
            f"Cannot download the encoder {name} ({type(error).__name__}: {str(error).partition(chr(10))[0]}). "
            f"Try again with a network, or copy {' and '.join(required)} from https://huggingface.co/{name} into a "
            "folder and pass --encoder FOLDER, or work on words alone with --encoder none."
        ) from error


def _download(name: str, patterns: Sequence[str], required: Sequence[str]) -> Path:
    from huggingface_hub import hf_hub_download, snapshot_download
    from huggingface_hub.utils import disable_progress_bars  # type: ignore[attr-defined]

    logging.getLogger("huggingface_hub").setLevel(logging.ERROR)  # it would advise on tokens and rate limits
    with disable_progress_bars():
        size = sum(hf_hub_download(name, file, dry_run=True).file_size or 0 for file in required)
        note(f"Downloading the encoder {name} ({size / 1e6:.0f} MB). This happens once, and sends none of your data.")
        with step("Downloading the encoder"):
            # The required files come last, so that finding them in the cache proves the download whole.
            if set(patterns) != set(required):
                snapshot_download(
                    name, allow_patterns=list(patterns), ignore_patterns=[*required, "onnx/*", "openvino/*"]
                )
            paths = [hf_hub_download(name, file) for file in required]
    return Path(paths[0]).parents[required[0].count("/")]
