"""Keyword search: every word, stemmed; "a phrase" in quotes; -a word or -"a phrase" to exclude."""

from collections.abc import Sequence

import numpy as np
import regex

from intentry.core.arrays import Bools
from intentry.core.errors import InputError
from intentry.text.languages import Languages, one_each
from intentry.text.normalisation.folding import folded
from intentry.text.terms import stemmer

_CLAUSE = regex.compile(r'(-?)(?:["“„]([^"“”]*)["“”]?|(\S+))')
_WORD = regex.compile(r"[\p{L}\p{M}\p{N}]+(?:'\p{L}+)?|\p{So}")
# These scripts join words, or a word and its particles, so a keyword may start or end inside a run of letters.
_JOINED = regex.compile(r"[\p{Han}\p{Hiragana}\p{Katakana}\p{Hangul}\p{Thai}\p{Lao}\p{Khmer}\p{Myanmar}]")
_CHANGE_OF_SCRIPT = regex.compile(rf"(?<={_JOINED.pattern})(?=[a-z0-9])|(?<=[a-z0-9])(?={_JOINED.pattern})")


class KeywordIndex:
    """It reads texts as they were typed, so that a number, a date or a noise word can be found too.

    A query has no language of its own: against each text, it is read in that text's.
    """

    def __init__(self, texts: Sequence[str], languages: Languages) -> None:
        codes = one_each(languages, len(texts))
        self._stemmers = {code: stemmer(code) for code in set(codes)}
        self._lines = [f" {self._stems(text, code)} " for text, code in zip(texts, codes, strict=True)]
        self._rows = {code: [row for row, it in enumerate(codes) if it == code] for code in self._stemmers}

    def matches(self, query: str) -> Bools:
        clauses = [(not minus, phrase or word) for minus, phrase, word in _CLAUSE.findall(query)]
        if not (clauses := [(wanted, words) for wanted, words in clauses if _WORD.search(folded(words, "en"))]):
            raise InputError('There is no word to search for. Try something like: refund "credit card" -online')
        found = np.zeros(len(self._lines), bool)
        for language, rows in self._rows.items():
            for wanted, words in clauses:
                stems = self._stems(words, language)
                needle = _boundary(stems[0]) + stems + _boundary(stems[-1])
                rows = [row for row in rows if (needle in self._lines[row]) == wanted]
            found[rows] = True
        return found

    def _stems(self, text: str, language: str) -> str:
        words = _WORD.findall(folded(text, language).replace("’", "'"))
        stems = " ".join(map(self._stemmers[language], words))
        return stems if stems.isascii() else _CHANGE_OF_SCRIPT.sub(" ", stems)


def _boundary(edge: str) -> str:
    return "" if _JOINED.match(edge) else " "
