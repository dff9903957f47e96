"""A network reads only so many tokens at once. A longer text is cut into windows, whose vectors are then merged."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

import numpy as np
import regex

from intentry.core.arrays import Floats

_BREAKS = [regex.compile(pattern) for pattern in (r"[.?!]\s|[\n。？！]", r"[,;:]\s|[，；、]", r"\s")]  # best first

# Model-written. In any encoder's space, they mark the way from telling a story to asking for something.
_REQUESTS = (
    "I need to change my order.",
    "Can you tell me why this happened?",
    "My service is not working.",
    "How do I set this up?",
    "Please cancel it for me.",
    "I was charged the wrong amount.",
    "Where is my delivery?",
    "I would like to book an appointment.",
)
_STORIES = (
    "My uncle came to stay last summer.",
    "It was a lovely evening and we all sat outside.",
    "I have been so busy lately.",
    "She never liked the city much.",
    "We got home quite late.",
    "Sorry for the long message.",
    "The children were playing in the garden.",
    "It has been one of those weeks.",
)
_SHARPNESS = 20


class Window(NamedTuple):
    text: str
    tokens: Sequence[int]


def windows(text: str, tokenize: Callable[[str], Sequence[int]], most_tokens: int) -> list[Window]:
    """Parts of like length that make up the whole text, each of at most `most_tokens`."""
    tokens = tokenize(text)
    if len(tokens) <= most_tokens or len(text) <= 1:
        return [Window(text, tokens)]
    cut = _middle_break(text)
    return windows(text[:cut], tokenize, most_tokens) + windows(text[cut:], tokenize, most_tokens)


def request_direction(encode: Callable[[Sequence[str]], Floats]) -> Floats:
    requests, stories = (_unit(encode(texts).sum(axis=0)) for texts in (_REQUESTS, _STORIES))
    return requests - stories


def merged(vectors: Floats, direction: Floats) -> Floats:
    """One unit vector for a text's windows. Those that ask for something weigh most: in a plain mean, they drown."""
    weights = np.exp(_SHARPNESS * (vectors * direction).sum(axis=1, keepdims=True))
    return _unit((weights * vectors).sum(axis=0))


def _middle_break(text: str) -> int:
    middle, quarter = len(text) // 2, len(text) // 4
    for pattern in _BREAKS:
        if ends := [found.end() for found in pattern.finditer(text, quarter, len(text) - quarter - 1)]:
            return min(ends, key=lambda end: abs(end - middle))
    return middle


def _unit(vector: Floats) -> Floats:
    return np.asarray(vector / np.linalg.norm(vector), np.float32)
