"""The masking that one document applies to everything it shows."""

from collections.abc import Sequence
from functools import cache

import numpy as np

from intentry.project.corpus import NO_CONVERSATION, Corpus
from intentry.text.masking import LogWords, mask, mask_phrase

_MOST_SOURCES = 60


class Masker:
    """Masks each distinct text once, knowing which words are rare in the corpus. When off, it changes nothing."""

    def __init__(self, on: bool, corpus: Corpus) -> None:
        self._on, self._log = on, _log_words(corpus) if on else None
        self._mask = cache(lambda text: mask(text, self._log))

    def __call__(self, text: str) -> str:
        return self._mask(text) if self._on else text

    def name(self, name: str, sources: Sequence[str]) -> str:
        """A cluster's name, which was put together from the words of these texts."""
        return mask_phrase(name, sources[:: len(sources) // _MOST_SOURCES + 1], self._log) if self._on else name


def _log_words(corpus: Corpus) -> LogWords:
    """One text of each family, so that a sentence that was sent many times does not make its words common."""
    rows = corpus.representatives
    conversations = corpus.conversation_of[rows]
    speakers = np.where(conversations == NO_CONVERSATION, -1 - rows, conversations)
    return LogWords([corpus.texts[row] for row in rows], speakers.tolist(), corpus.settings.languages)
