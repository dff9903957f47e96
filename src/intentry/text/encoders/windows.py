"""A network reads so many tokens at once. A longer text is cut into windows, and their vectors are added up."""

from collections.abc import Callable
from typing import NamedTuple

import regex

_BREAKS = [regex.compile(pattern) for pattern in (r"[.?!]\s|[\n。？！]", r"[,;:]\s|[，；、]", r"\s")]  # best first


class Window(NamedTuple):
    text: str
    tokens: list[int]


def windows(text: str, tokenize: Callable[[str], list[int]], most_tokens: int) -> list[Window]:
    """Parts of like length that make up the whole text, each of at most `most_tokens`."""
    tokens = tokenize(text)
    if len(tokens) <= most_tokens or len(text) == 1:
        return [Window(text, tokens)]
    cut = _middle_break(text)
    return windows(text[:cut], tokenize, most_tokens) + windows(text[cut:], tokenize, most_tokens)


def _middle_break(text: str) -> int:
    middle, quarter = len(text) // 2, len(text) // 4
    for pattern in _BREAKS:
        if ends := [found.end() for found in pattern.finditer(text, quarter, len(text) - quarter - 1)]:
            return min(ends, key=lambda end: abs(end - middle))
    return middle
