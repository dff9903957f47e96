"""From an utterance's tokens to its terms, and to the key that the members of its family share."""

import tomllib
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from functools import cache, lru_cache
from importlib.resources import files
from threading import Lock
from typing import Self

import regex
import Stemmer

from intentry.text.features import FeatureSettings, ngrams
from intentry.text.normalisation.folding import folded

_OTHER_SCRIPT = regex.compile(r"[^\P{L}\p{Latin}]")


@cache
def word_lists(language: str) -> dict[str, list[str]]:
    lists = tomllib.loads((files("intentry.text") / "words.toml").read_text(encoding="utf-8"))
    return dict(lists.get(language, {}))


@dataclass(frozen=True)
class TermSettings:
    """Feature settings with the language's word lists filled in. The defaults are those of a model of format 1."""

    stemmer: str | None
    noise: list[str]
    pivots: list[str]
    infinitive: list[str]
    ngrams: int
    counts_repeats: bool
    past: list[str] = field(default_factory=list)
    determiners: list[str] = field(default_factory=list)
    openers: list[str] = field(default_factory=list)
    keeps_endings: bool = False
    """Families go by whole words. Stems would join "cancelar mi vuelo" with "cancelaron mi vuelo"."""

    @classmethod
    def of(cls, features: FeatureSettings, language: str) -> Self:
        words = word_lists(language)
        noise = words.get("noise", []) if features.noise_words is None else features.noise_words
        return cls(
            stemmer=language if features.stemming and _has_stemmer(language) else None,
            noise=sorted({folded(word, language) for words in noise for word in words.replace(",", " ").split()}),
            pivots=words.get("pivots", []),
            infinitive=words.get("infinitive", []),
            ngrams=features.ngrams,
            counts_repeats=features.weighting != "binary",
            past=words.get("past", []),
            determiners=words.get("determiners", []),
            openers=words.get("openers", []),
            keeps_endings="pivots" not in words,
        )


class Reducer:
    def __init__(self, settings: TermSettings) -> None:
        self._settings = settings
        self._noise, self._infinitive = frozenset(settings.noise), frozenset(settings.infinitive)
        # A pivot that a project calls noise is noise. Only "to" is both, by default.
        self._pivots = frozenset(settings.pivots) - (self._noise - {"to"})
        self._stem, self._past = _stemmer(settings.stemmer), tuple(settings.past)
        self._passed_over = (self._noise | set(settings.openers)) - set(settings.determiners)

    def reduce(self, tokens: Sequence[str]) -> tuple[tuple[str, ...], str]:
        """The terms and the family's key, which is empty if there is no term."""
        terms: list[str] = []
        phrases: list[list[str]] = [[""]]  # each is a pivot and the terms after it
        before = ""
        for token in tokens:
            is_pivot = token in self._pivots and not (token == "to" and before in self._infinitive)
            if is_pivot:
                phrases.append([token])
            if token not in self._noise:
                terms.append(term := self._stem(token))
                if not is_pivot:
                    phrases[-1].append(f"{term}+past" if term != token and token.endswith(self._past) else term)
            before = token
        if self._settings.keeps_endings:
            return tuple(terms), " ".join(token for token in tokens if token not in self._noise)
        in_order = " ".join(terms)
        if not terms or not self._pivots or (not in_order.isascii() and _OTHER_SCRIPT.search(in_order)):
            return tuple(terms), in_order
        # "to checking from savings" is "from savings to checking", unless a pivot comes twice and order pairs them.
        if len(phrases) > 2 and len({phrase[0] for phrase in phrases}) == len(phrases):
            phrases.sort()
        key = " ".join(map(self._key, phrases)).strip()
        return tuple(terms), f"[about] {key}" if len(terms) > 1 and self._opens_with_a_thing(tokens) else key

    def _opens_with_a_thing(self, tokens: Sequence[str]) -> bool:
        for token in tokens:
            if token not in self._passed_over:
                return token in self._settings.determiners
        return False

    def _key(self, phrase: list[str]) -> str:
        pivot, *terms = phrase
        features = terms if self._settings.ngrams == 1 else [f"({g})" for g in ngrams(terms, self._settings.ngrams)]
        words = " ".join(sorted(features if self._settings.counts_repeats else set(features)))
        return f"[{pivot}] {words}".strip() if pivot else words


def stemmer(language: str) -> Callable[[str], str]:
    """From a word of the language to its stem."""
    return _stemmer(language if _has_stemmer(language) else None)


def _stemmer(algorithm: str | None) -> Callable[[str], str]:
    if algorithm is None:
        return str
    snowball, lock = Stemmer.Stemmer(algorithm, 0), Lock()

    @lru_cache(maxsize=100_000)
    def stem(token: str) -> str:
        with lock:
            return token if token.startswith("<") else str(snowball.stemWord(token)) or token

    return stem


def _has_stemmer(language: str) -> bool:
    """Not where stemming strips negation, tense or case endings that English says in words of their own."""
    return language in {"en", "ca", "da", "de", "es", "fr", "it", "nl", "no", "pt", "ro", "sv"}
