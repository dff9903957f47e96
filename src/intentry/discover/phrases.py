"""Every short run of keywords in a log, indexed both ways."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache

import numpy as np
from numpy.typing import NDArray

from intentry.core.arrays import Ints
from intentry.discover.vocabulary import vocabulary
from intentry.text.features import FeatureSettings
from intentry.text.terms import Reducer, TermSettings

# Which of the next keywords make a phrase. The last lets "change my mailing address" count as "change address".
_SHAPES = ((0, 0, 0), (0, 1, 1), (0, 1, 2), (0, 2, 2))
_WIDEST = 6  # words from a phrase's first to its last
_MOST_WORDS = 100  # of one text
_OCCURRENCES_READ = 12


@dataclass(frozen=True)
class Wording:
    keywords: tuple[str, ...]
    text: str
    """The keywords with the words between them."""


class PhraseIndex:
    """A phrase is one to three keywords in order, whatever their endings and the function words between them."""

    def __init__(self, texts: Sequence[str], language: str) -> None:
        numbers: dict[str, int] = {}
        rows = [[numbers.setdefault(word, len(numbers)) for word in text.split()[:_MOST_WORDS]] for text in texts]
        self.text_lengths: Ints = np.array([len(row) for row in rows], np.int64)
        self._text_starts = np.cumsum(self.text_lengths) - self.text_lengths
        self._words = list(numbers)
        self._stream = np.array([word for row in rows for word in row], np.int64)
        self._stem_of = _stem_numbers(self._words, language)[self._stream]
        text_of = np.repeat(np.arange(len(texts)), self.text_lengths)

        known = vocabulary(language)
        self._spots = self._find(text_of, np.array([known.is_keyword(word) for word in self._words], bool))
        lengths = 1 + np.count_nonzero(np.diff(self._spots), axis=1)
        base = len(self._words) + 1
        keys = np.ravel_multi_index(
            ((self._stem_of[self._spots] + 1) * (np.arange(3) < lengths[:, None])).T, [base] * 3
        )
        order = np.argsort(keys, kind="stable")
        self._spots = self._spots[order]
        _, first, phrase_of = np.unique(keys[order], return_index=True, return_inverse=True)
        self._spot_starts = np.append(first, len(keys))

        self.lengths: Ints = lengths[order][first]
        opens, closes = (np.array([rate(word) for word in self._words]) for rate in (known.as_first, known.as_last))
        rated = opens[self._stream[self._spots[:, 0]]] * closes[self._stream[self._spots[:, -1]]]
        self.fitness: NDArray[np.float64] = np.bincount(phrase_of, rated) / np.diff(self._spot_starts)
        """How well each phrase would do as a name, going by its first and last word."""

        pairs = np.unique(text_of[self._spots[:, 0]] * len(first) + phrase_of)
        self._holders, self._held = np.divmod(pairs, max(len(first), 1))
        self._held_starts = np.searchsorted(self._holders, np.arange(len(texts) + 1))
        self.wording = cache(self._commonest_wording)

    def totals(self, weights: NDArray[np.float64]) -> NDArray[np.float64]:
        """For each phrase, the weight of the texts that hold it."""
        return np.bincount(self._held, weights[self._holders]).astype(np.float64)

    def phrases_in(self, texts: Ints) -> tuple[Ints, Ints]:
        """Pairs of one of these texts and a phrase that it holds, as two columns."""
        starts, sizes = self._held_starts[texts], self._held_starts[texts + 1] - self._held_starts[texts]
        entries = np.arange(sizes.sum()) + np.repeat(starts - (np.cumsum(sizes) - sizes), sizes)
        return self._holders[entries], self._held[entries]

    def stems(self, phrase: int) -> list[int]:
        stems: list[int] = self._stem_of[self._spots[self._spot_starts[phrase]]].tolist()
        return stems

    def opening(self, text: int) -> list[str]:
        """The first words of a text, for when it has no keyword."""
        words = self._stream[self._text_starts[text] :][: min(self.text_lengths[text], 3)]
        return [self._words[word].strip("<>") for word in words.tolist()]

    def _find(self, text_of: Ints, is_keyword: NDArray[np.bool_]) -> Ints:
        """Each occurrence of a phrase, as three positions in the stream. A shorter phrase repeats its last."""
        keywords = np.flatnonzero(is_keyword[self._stream])
        spots = np.concatenate([keywords[np.arange(len(keywords) - shape[-1])[:, None] + shape] for shape in _SHAPES])
        first, last = spots[:, 0], spots[:, -1]
        stems, distinct = self._stem_of[spots], np.diff(spots) > 0
        repeats = ((np.diff(stems) == 0) & distinct).any(axis=1) | ((stems[:, 0] == stems[:, 2]) & (first < last))
        return spots[(text_of[first] == text_of[last]) & (last - first < _WIDEST) & ~repeats]

    def _commonest_wording(self, phrase: int) -> Wording:
        spots = self._spots[self._spot_starts[phrase] : self._spot_starts[phrase + 1]]
        spots = spots[:: len(spots) // _OCCURRENCES_READ + 1].tolist()
        spans = [tuple(self._stream[first : last + 1].tolist()) for first, _, last in spots]
        counts = Counter(spans)
        best = min(range(len(spans)), key=lambda at: (-counts[spans[at]], len(spans[at])))
        keywords = (self._words[self._stream[spot]] for spot in dict.fromkeys(spots[best]))
        return Wording(tuple(keywords), " ".join(self._words[word] for word in spans[best]))


def _stem_numbers(words: Sequence[str], language: str) -> Ints:
    reducer = Reducer(TermSettings.of(FeatureSettings(noise_words=()), language))
    numbers: dict[tuple[str, ...], int] = {}
    return np.array([numbers.setdefault(reducer.reduce([word])[0], len(numbers)) for word in words], np.int64)
