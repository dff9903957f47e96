"""Sentence vectors kept on disk by encoder and text, so that no text is encoded twice."""

import secrets
from collections.abc import Iterator, Sequence
from pathlib import Path

import numpy as np
from safetensors import SafetensorError, safe_open
from safetensors.numpy import save

from intentry.core.arrays import Floats, Ints
from intentry.core.files import replacing
from intentry.core.hashes import short_hash
from intentry.core.partitions import map_partitions
from intentry.core.progress import step
from intentry.text.encoders.loading import Encoder

_SHARD_SIZE = 2048  # the most work that an interruption can lose


def cached_vectors(encoder: Encoder, texts: Sequence[str], cache: Path | None) -> Floats:
    """One row per text. Only texts that `cache` lacks are encoded; it holds their hashes, never the texts."""
    folder = cache / "vectors" / encoder.checksum[:16] if cache and encoder.checksum else None
    keys, first, inverse = np.unique(
        np.fromiter(map(short_hash, texts), np.int64), return_index=True, return_inverse=True
    )
    vectors = np.empty((len(texts), encoder.encode([]).shape[1]), np.float32)
    missing = np.ones(len(keys), bool)
    for found, stored in _lookup(folder, keys) if folder else ():
        vectors[first[found]], missing[found] = stored, False

    # Texts of similar length fill the encoder's batches best.
    distinct = [texts[row] for row in first.tolist()]
    pending = sorted(np.flatnonzero(missing).tolist(), key=lambda key: len(distinct[key]))
    with step("Encoding", len(pending)) as advance:
        shards = map_partitions(encoder.encode, (distinct[key] for key in pending), _SHARD_SIZE)
        for number, fresh in enumerate(shards):
            shard = pending[number * _SHARD_SIZE :][:_SHARD_SIZE]
            vectors[first[shard]] = fresh
            if folder:
                with replacing(folder / f"{secrets.token_hex(8)}.safetensors") as draft:
                    draft.write_bytes(save({"keys": keys[shard], "vectors": fresh}))
            advance(len(shard))

    repeats = np.flatnonzero(first[inverse] != np.arange(len(texts)))
    vectors[repeats] = vectors[first[inverse[repeats]]]
    return vectors


def _lookup(folder: Path, keys: Ints) -> Iterator[tuple[Ints, Floats]]:
    """For each shard, the positions in the sorted `keys` that it holds, and their vectors."""
    for path in folder.glob("[!.]*.safetensors") if len(keys) else ():
        try:
            with safe_open(path, "numpy") as shard:
                held = shard.get_tensor("keys")
                positions = np.searchsorted(keys, held).clip(max=len(keys) - 1)
                if (wanted := keys[positions] == held).any():
                    yield positions[wanted], shard.get_tensor("vectors")[wanted]
        except (SafetensorError, FileNotFoundError):
            path.unlink(missing_ok=True)  # it is only a cache: these texts are encoded again
