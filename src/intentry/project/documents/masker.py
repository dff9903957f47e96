"""The masking that one document applies to everything it shows."""

from collections.abc import Sequence
from functools import cache

from intentry.text.masking import mask, mask_phrase

_MOST_SOURCES = 60


class Masker:
    """Masks each distinct text once. When it is off, it changes nothing."""

    def __init__(self, on: bool) -> None:
        self._on, self._mask = on, cache(mask)

    def __call__(self, text: str) -> str:
        return self._mask(text) if self._on else text

    def name(self, name: str, sources: Sequence[str]) -> str:
        """A cluster's name, which was put together from the words of these texts."""
        return mask_phrase(name, sources[:: len(sources) // _MOST_SOURCES + 1]) if self._on else name
