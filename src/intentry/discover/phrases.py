"""Every short run of keywords in a log, indexed both ways."""

from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from functools import cache
from itertools import groupby

import numpy as np
from numpy.typing import NDArray

from intentry.core.arrays import Bools, Ints
from intentry.discover.vocabulary import Vocabulary, is_entity, vocabulary
from intentry.discover.word_breaks import as_written, words_in
from intentry.text.masking.words import NAMES, ORDINARY
from intentry.text.terms import stemmer

# Which of the next keywords make a phrase. The last lets "change my mailing address" count as "change address".
_SHAPES = ((0, 0, 0), (0, 1, 1), (0, 1, 2), (0, 2, 2))
_WIDEST = 6  # words from a phrase's first to its last
_MOST_WORDS = 100  # of one text
_OCCURRENCES_READ = 12
_BROKEN_OFF = 0.35
_GIVES_A_VALUE = 0.1
_INTRODUCTION = 4  # words: "this is Dana Smith"
_ADDRESSED = 0.3  # of the times that a word is said
_ENOUGH_ASK_WHERE = 0.4
_SAID_AS_PREDICATE = 0.25  # of its spots: "cancel" is one, though "cancelled" has its stem


@dataclass(frozen=True)
class Wording:
    name: str
    text: str
    """The keywords with the words between them."""


class PhraseIndex:
    """A phrase is one to three keywords in order, whatever their endings and the function words between them.

    All texts lie end to end in one stream of word numbers, and a *spot* is one occurrence of a phrase in it. Each
    language has its own words and phrases.
    """

    def __init__(self, texts: Sequence[str], languages: Sequence[str]) -> None:
        numbers: dict[tuple[str, str], int] = {}
        rows = [
            [numbers.setdefault((word, code), len(numbers)) for word in words_in(text, code)[:_MOST_WORDS]]
            for text, code in zip(texts, languages, strict=True)
        ]
        self._words, self._vocabularies = [word for word, _ in numbers], [vocabulary(code) for _, code in numbers]
        self.text_lengths: Ints = np.array([len(row) for row in rows], np.int64)
        self._text_starts = np.cumsum(self.text_lengths) - self.text_lengths
        self._text_of = np.repeat(np.arange(len(texts)), self.text_lengths)
        self._stream = np.array([word for row in rows for word in row], np.int64)
        self._stem_of = _stem_numbers(list(numbers))[self._stream]
        self._is_person = self._find_people()
        idle = self._is_person | self._starts_pair(lambda known: known.idioms)
        self._is_keyword = (self._rated(Vocabulary.is_keyword) > 0) & ~idle
        self._before_value = self._find_values()
        predicates = self._rated(Vocabulary.is_predicate)
        asks = predicates + self._rated(lambda known, word: word in known.asking)
        only_a_name = self._is_person & (self.text_lengths[self._text_of] <= _INTRODUCTION)
        details = np.bincount(self._text_of, self._before_value | only_a_name, minlength=len(texts))
        self.gives_detail: Bools = (details > 0) & (np.bincount(self._text_of, asks, minlength=len(texts)) == 0)
        """For each text, whether it only says something like "my account number is 1234"."""
        where = self._rated(lambda known, word: word in known.whereabouts)
        self._asks_where = np.bincount(self._text_of, where, minlength=len(texts)) > 0

        spots = self._find_spots()
        lengths = 1 + np.count_nonzero(np.diff(spots), axis=1)
        stems = (self._stem_of[spots] + 1) * (np.arange(3) < lengths[:, None])
        order = np.lexsort(stems.T)
        is_first = np.diff(stems[order], axis=0, prepend=-1).any(axis=1)
        phrase_of, count = np.cumsum(is_first) - 1, int(is_first.sum())
        self._spots, self._spot_starts = spots[order], np.append(np.flatnonzero(is_first), len(spots))
        self.lengths: Ints = lengths[order][is_first]
        self.fitness = np.bincount(phrase_of, self._fitness_of_spots()) / np.diff(self._spot_starts)
        """How well each phrase would do as a name, going by how it starts and ends."""
        as_predicate = np.bincount(phrase_of, predicates[self._spots].max(axis=1, initial=0))
        self.has_predicate: Bools = as_predicate / np.diff(self._spot_starts) >= _SAID_AS_PREDICATE

        pairs = np.unique(self._text_of[self._spots[:, 0]] * count + phrase_of)
        self._holders, self._held = np.divmod(pairs, max(count, 1))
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

    def holders(self, phrase: int) -> Ints:
        """The texts of the whole log that hold it."""
        return np.unique(self._text_of[self._spots[self._spot_starts[phrase] : self._spot_starts[phrase + 1], 0]])

    def lack_keywords(self, texts: Ints) -> Bools:
        return np.asarray(self._held_starts[texts] == self._held_starts[texts + 1])

    def stems(self, phrase: int) -> list[int]:
        stems: list[int] = self._stem_of[self._spots[self._spot_starts[phrase]]].tolist()
        return stems

    def is_negation(self, phrase: int) -> bool:
        word = self._stream[self._spots[self._spot_starts[phrase], 0]]
        return self._words[word] in self._vocabularies[word].negations

    def opening(self, text: int) -> str:
        """A name from the first words of a text, for when it has no keyword."""
        spots = self._text_starts[text] + np.arange(min(self.text_lengths[text], 5))
        words = ("name" if self._is_person[at] else self._words[self._stream[at]] for at in spots.tolist())
        return _hyphenated(word for word, _ in groupby(words))

    def finding(self, texts: Ints) -> str | None:
        """The word for finding something, if enough of these texts, all in one language, ask where it is."""
        asking = texts[self._asks_where[texts]]
        if len(asking) < _ENOUGH_ASK_WHERE * len(texts):
            return None
        return min(self._vocabularies[int(self._stream[self._text_starts[asking[0]]])].finding)

    def _find_people(self) -> Bools:
        """For each position, whether its word is a person's name: a common one, or one that this log addresses."""

        def after(marked: Bools) -> Ints:
            return np.bincount(
                self._stream[1:][marked[:-1] & (np.diff(self._text_of) == 0)], minlength=len(self._words)
            )

        single = self._rated(lambda known, word: word in known.addressing) > 0
        addressed = after(single | np.roll(self._starts_pair(lambda known: known.addressing), 1))
        owned = after(self._rated(lambda known, word: word in known.determiners) > 0)
        by_log = (addressed >= _ADDRESSED * np.bincount(self._stream)) & (owned == 0)
        unusual = self._rated(lambda known, word: word not in ORDINARY and not known.is_predicate(word)) > 0
        listed = self._rated(lambda _, word: word in NAMES) > 0
        return np.asarray((listed | by_log[self._stream] & unusual) & (self._rated(Vocabulary.is_keyword) > 0))

    def _find_values(self) -> Bools:
        """For each position, whether it is what a value is given for: "number" in "my number is 1234"."""

        def ahead(marked: Bools, places: int) -> Bools:
            return np.asarray(np.roll(marked, -places) & (np.roll(self._text_of, -places) == self._text_of))

        value = (self._rated(lambda _, word: is_entity(word)) > 0) | self._is_person
        copula = ahead(self._rated(lambda known, word: word in known.copulas) > 0, 1)
        detail = self._rated(lambda known, word: word in known.details) > 0
        naming = self._starts_pair(lambda known: known.addressing) & copula
        return np.asarray(copula & ahead(value, 2) & self._is_keyword | detail & ahead(value, 1) | naming)

    def _starts_pair(self, pairs: Callable[[Vocabulary], frozenset[str]]) -> Bools:
        """For each position, whether it and the next are one of these pairs, which are written as "close+to"."""
        starts = self._rated(lambda known, word: word in _first_words(pairs(known))) > 0
        for at in np.flatnonzero(starts).tolist():
            words = self._stream[at : at + 2].tolist()
            starts[at] = "+".join(self._words[word] for word in words) in pairs(self._vocabularies[words[0]])
        return starts

    def _rated(self, rate: Callable[[Vocabulary, str], float]) -> NDArray[np.float32]:
        """For each position in the stream, its word's rating."""
        return np.array(list(map(rate, self._vocabularies, self._words)), np.float32)[self._stream]

    def _find_spots(self) -> Ints:
        """Three positions in the stream for each; a shorter phrase repeats its last."""
        keywords = np.flatnonzero(self._is_keyword)
        spots = np.concatenate([keywords[np.arange(len(keywords) - shape[-1])[:, None] + shape] for shape in _SHAPES])
        first, last = spots[:, 0], spots[:, -1]
        stems, distinct = self._stem_of[spots], np.diff(spots) > 0
        repeats = ((np.diff(stems) == 0) & distinct).any(axis=1) | ((stems[:, 0] == stems[:, 2]) & (first < last))
        # "card not working" is no case of "card working", nor "top up card" of "top card".
        essential = np.cumsum(self._rated(Vocabulary.is_essential) > 0)
        skips = (spots[:, 1] == last) & (essential[np.maximum(last - 1, first)] > essential[first])
        close = (self._text_of[first] == self._text_of[last]) & (last - first < _WIDEST)
        return np.compress(close & ~repeats & ~skips, spots, axis=0)

    def _fitness_of_spots(self) -> NDArray[np.float32]:
        as_last = self._rated(Vocabulary.as_last)
        # "cancel automatic" breaks off in the middle of "cancel automatic payments". Only function words show that.
        runs_on = self._is_keyword & (self._rated(lambda known, _: bool(known.function)) > 0)
        as_last[:-1][runs_on[1:] & (np.diff(self._text_of) == 0)] *= _BROKEN_OFF
        # "my account number is 1234" is said beside the request, and is not it.
        as_last[self._before_value & (self._rated(Vocabulary.is_predicate) == 0)] *= _GIVES_A_VALUE
        return self._rated(Vocabulary.as_first)[self._spots[:, 0]] * as_last[self._spots[:, -1]]

    def _commonest_wording(self, phrase: int) -> Wording:
        spots = self._spots[self._spot_starts[phrase] : self._spot_starts[phrase + 1]]
        spots = spots[:: len(spots) // _OCCURRENCES_READ + 1].tolist()
        spans = [tuple(self._stream[first : last + 1].tolist()) for first, _, last in spots]
        counts = Counter(spans)
        for span in counts:  # "reset password" reads better than "resetting password"
            counts[span] *= 3 if self._words[span[0]] in self._vocabularies[span[0]].actions else 1
        best = min(range(len(spans)), key=lambda at: (-counts[spans[at]], len(spans[at])))
        words = {spots[best][0] + offset: self._words[word] for offset, word in enumerate(spans[best])}
        kept, joiners = {*spots[best]}, self._vocabularies[spans[best][0]].joiners
        kept |= {at for at, word in words.items() if word in joiners and {at - 1, at + 1} <= kept}
        return Wording(_hyphenated(words[at] for at in sorted(kept)), as_written(words.values()))


@cache
def _first_words(pairs: frozenset[str]) -> frozenset[str]:
    return frozenset(pair.split("+")[0] for pair in pairs if "+" in pair)


def _hyphenated(words: Iterable[str]) -> str:
    return "-".join(word.strip("<>").replace("'", "") for word in words)


def _stem_numbers(words: Sequence[tuple[str, str]]) -> Ints:
    """For each word and its language, a number that the words with its stem share."""
    stems = {code: stemmer(code) for code in {code for _, code in words}}
    numbers: dict[tuple[str, str], int] = {}
    return np.array([numbers.setdefault((stems[code](word), code), len(numbers)) for word, code in words], np.int64)
