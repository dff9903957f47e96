"""Keyword search: every word, stemmed; "a phrase" in quotes; -a word or -"a phrase" to exclude."""

from collections.abc import Sequence
from functools import cache

import numpy as np
import regex

from intentry.core.arrays import Bools
from intentry.core.errors import InputError
from intentry.text.features import FeatureSettings
from intentry.text.normalisation.folding import folded
from intentry.text.terms import Reducer, TermSettings

_CLAUSE = regex.compile(r'(-?)(?:["“„]([^"“”]*)["“”]?|(\S+))')
_WORD = regex.compile(r"[\p{L}\p{M}\p{N}]+(?:'\p{L}+)?|\p{So}")
# These scripts join words, or a word and its particles, so a keyword may start or end inside a run of letters.
_JOINED = regex.compile(r"[\p{Han}\p{Hiragana}\p{Katakana}\p{Hangul}\p{Thai}\p{Lao}\p{Khmer}\p{Myanmar}]")
_CHANGE_OF_SCRIPT = regex.compile(rf"(?<={_JOINED.pattern})(?=[a-z0-9])|(?<=[a-z0-9])(?={_JOINED.pattern})")


class KeywordIndex:
    """It reads texts as they were typed, so that a number, a date or a noise word can be found too."""

    def __init__(self, texts: Sequence[str], language: str) -> None:
        self._language = language
        reducer = Reducer(TermSettings.of(FeatureSettings(noise_words=()), language))
        self._stem = cache(lambda word: reducer.reduce([word])[0][0])
        self._lines = [f" {self._stems(text)} " for text in texts]

    def matches(self, query: str) -> Bools:
        clauses = [(not minus, self._stems(phrase or word)) for minus, phrase, word in _CLAUSE.findall(query)]
        if not (clauses := [(wanted, stems) for wanted, stems in clauses if stems]):
            raise InputError('There is no word to search for. Try something like: refund "credit card" -online')
        rows: Sequence[int] = range(len(self._lines))
        for wanted, stems in clauses:
            needle = _boundary(stems[0]) + stems + _boundary(stems[-1])
            rows = [row for row in rows if (needle in self._lines[row]) == wanted]
        found = np.zeros(len(self._lines), bool)
        found[rows] = True
        return found

    def _stems(self, text: str) -> str:
        words = _WORD.findall(folded(text, self._language).replace("’", "'"))
        stems = " ".join(map(self._stem, words))
        return stems if stems.isascii() else _CHANGE_OF_SCRIPT.sub(" ", stems)


def _boundary(edge: str) -> str:
    return "" if _JOINED.match(edge) else " "
