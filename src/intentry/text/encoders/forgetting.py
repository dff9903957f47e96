"""Taking vectors out of the cache. A text can be partly recovered from its vector."""

from collections.abc import Iterable
from pathlib import Path

import numpy as np
from safetensors import SafetensorError
from safetensors.numpy import load, save

from intentry.core.files import replacing
from intentry.core.hashes import short_hash


def forget_vectors(cache: Path, texts: Iterable[str], *, all_but: bool = False) -> None:
    """Those of these texts under any encoder or, with `all_but`, those of every other text."""
    named = np.fromiter(map(short_hash, texts), np.int64)
    for path in sorted(cache.glob("vectors/*/*.safetensors")):
        try:
            shard = load(path.read_bytes())
        except (SafetensorError, FileNotFoundError):
            path.unlink(missing_ok=True)
            continue
        kept = np.isin(shard["keys"], named, invert=not all_but)
        if not kept.any():
            path.unlink(missing_ok=True)
        elif not kept.all():
            with replacing(path) as draft:
                draft.write_bytes(save({name: array[kept] for name, array in shard.items()}))
