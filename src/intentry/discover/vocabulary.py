"""What discovery knows of a language's words. For a language that is not listed, only the log itself speaks."""

import tomllib
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cache
from importlib.resources import files

import regex

from intentry.text.features import FeatureSettings
from intentry.text.languages import Languages, one_each
from intentry.text.terms import Reducer, TermSettings

# Japanese writes its grammar in hiragana, in too many forms to list. Those that deny something are kept.
_GRAMMAR = regex.compile(r"(?!.*(?:ない|なく|なかっ|ません))\p{Hiragana}+")


@dataclass(frozen=True)
class Vocabulary:
    """The lists of `words.toml`, which says what each is for."""

    function: frozenset[str] = frozenset()
    weak: frozenset[str] = frozenset()
    actions: frozenset[str] = frozenset()
    troubles: frozenset[str] = frozenset()
    whereabouts: frozenset[str] = frozenset()
    finding: frozenset[str] = frozenset()
    copulas: frozenset[str] = frozenset()
    details: frozenset[str] = frozenset()
    addressing: frozenset[str] = frozenset()
    determiners: frozenset[str] = frozenset()
    asking: frozenset[str] = frozenset()
    idioms: frozenset[str] = frozenset()
    particles: frozenset[str] = frozenset()
    modifiers: frozenset[str] = frozenset()
    negations: frozenset[str] = frozenset()
    joiners: frozenset[str] = frozenset()
    courtesies: Mapping[str, list[str]] = field(default_factory=dict)

    def is_keyword(self, word: str) -> bool:
        return word not in self.function and not is_entity(word) and not _GRAMMAR.fullmatch(word)

    def is_predicate(self, word: str) -> bool:
        """Whether a name with this word says what is wanted or wrong, and not only what about."""
        return word in self.actions or word in self.troubles or word in self.negations

    def is_essential(self, word: str) -> bool:
        """Whether a phrase that passed over it would say something else."""
        return word in self.negations or word in self.particles

    def as_first(self, word: str) -> float:
        """How well a name starts with this word; 1 is neutral."""
        if word in self.particles:
            return 0.05
        return 1.5 if word in self.actions else 0.6 if word in self.weak else 1.0

    def as_last(self, word: str) -> float:
        if word in self.modifiers or word in self.negations:
            return 0.15
        return 0.6 if word in self.weak or word in self.particles else 1.0


def is_entity(token: str) -> bool:
    return token.startswith("<") and token.endswith(">")


def content_terms(
    tokens: Iterable[Sequence[str]], settings: FeatureSettings, languages: Languages
) -> list[Sequence[str]]:
    """The terms of each list of tokens, less function words, unless it has no others or the project lists its own.

    Families keep these words, since "can you call me" is not "can I call you". Clusters would gather round them.
    """
    rows = list(tokens)
    codes = one_each(languages, len(rows))
    reducers = {code: Reducer(TermSettings.of(settings, code)) for code in set(codes)}

    def terms(row: Sequence[str], language: str) -> Sequence[str]:
        dropped = vocabulary(language).function if settings.noise_words is None else frozenset()
        reduce = reducers[language].reduce
        return reduce([token for token in row if token not in dropped])[0] or reduce(row)[0]

    return list(map(terms, rows, codes))


@cache
def vocabulary(language: str) -> Vocabulary:
    lists = tomllib.loads((files("intentry.discover") / "words.toml").read_text(encoding="utf-8")).get(language, {})
    courtesies = {kind: [it.strip() for it in text.split(",")] for kind, text in lists.pop("courtesies", {}).items()}
    return Vocabulary(**{name: frozenset(text.split()) for name, text in lists.items()}, courtesies=courtesies)
