"""What a model records about its own making."""

import hashlib
import json
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from typing import Any

import numpy as np
from numpy.typing import NDArray

from intentry.core.arrays import Ints


@dataclass(frozen=True, kw_only=True)
class ModelInfo:
    """A detector's settings, the size of its training data, and its scores."""

    id: str
    """Every answer carries it. Two models share one only if they were trained to the same weights."""
    method: str
    options: Mapping[str, Any]
    level: str
    language: str
    encoder: str
    """Its name, or "none"."""
    encoder_checksum: str | None
    encoder_revision: str | None = None
    """Its commit on Hugging Face, which a machine that lacks it will download."""
    seed: int
    intentry_version: str
    examples: int
    """Labelled utterances, those marked out of scope included."""
    out_of_scope: int
    unlabelled: int
    """Distinct utterances of the log that training saw."""
    examples_per_intent: Mapping[str, int]
    domains: Mapping[str, str] = field(default_factory=dict)
    """Intent -> domain, as far as the training data said."""
    scores: Mapping[str, Any] = field(default_factory=dict)
    """What cross-validation found while training, or what a test found, as given to `Detector.with_scores`."""


def model_id(intents: Iterable[str], arrays: Mapping[str, NDArray[Any]]) -> str:
    digest = hashlib.sha256(json.dumps(list(intents)).encode())
    for name in sorted(arrays):
        digest.update(np.ascontiguousarray(arrays[name]).tobytes())
    return digest.hexdigest()[:12]


def text_hashes(texts: Iterable[str]) -> Ints:
    """A number per text that ignores case and spacing.

    Four bytes are enough to count an overlap, and too few to confirm a guess at a card or phone number.
    """
    plain = (" ".join(text.casefold().split()).encode(errors="replace") for text in texts)
    digests = b"".join(hashlib.blake2b(text, digest_size=4).digest() for text in plain)
    return np.frombuffer(digests, "<u4").astype(np.int64)
