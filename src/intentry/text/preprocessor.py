"""The one path from an utterance to its words, entities and family, for discovery, training and serving alike."""

import hashlib
import json
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property, lru_cache
from typing import Any, Self

import regex

from intentry.core.partitions import map_distinct
from intentry.core.records import Entity
from intentry.text.entities.finder import EntityFinder, Match, TokenisedText, without_personal_data
from intentry.text.language_settings import LanguageSettings
from intentry.text.languages import language_of, short_code
from intentry.text.normalisation.normaliser import Listener, Normaliser
from intentry.text.settings import TextSettings
from intentry.text.terms import Reducer
from intentry.text.tokens import is_word

PARTITION_SIZE = 2_000


@dataclass(frozen=True, slots=True)
class Processed:
    """A text after each stage."""

    text: str
    cleaned: str
    """For the sentence encoder: the text less markup, fillers and stutters, and otherwise unchanged."""
    normalised: str
    tokens: tuple[str, ...]
    """The normalised words, with each entity as `<type>`: after its words if its list keeps values apart, else in their
    place. No address, card or phone number is among them."""
    terms: tuple[str, ...]
    """The paper's loose features: stems, less noise words."""
    family: str
    """Equal for the members of one family."""
    entities: tuple[Entity, ...]
    language: str
    """The one that it was read in."""


@dataclass(frozen=True, slots=True)
class FiredRule:
    name: str
    text: str
    """The text after it."""


@dataclass(frozen=True, slots=True)
class Trace:
    rules: tuple[FiredRule, ...]
    result: Processed


class Preprocessor:
    """Normalises, finds entities and reduces to features. It can be shared by threads and sent to workers."""

    def __init__(self, each_language: Sequence[LanguageSettings]) -> None:
        """The settings of each language, the main one first."""
        self._pipelines = {settings.language: _Pipeline(settings) for settings in each_language}
        self.languages = tuple(self._pipelines)
        self.language = self.languages[0]
        """The main one."""

    @classmethod
    def from_settings(cls, settings: TextSettings) -> Self:
        """Raises `SourceError`, with line and column, for a mistake in a rule or grammar."""
        return cls([LanguageSettings.from_settings(settings, language) for language in settings.languages])

    @classmethod
    def from_data(cls, data: Mapping[str, Any]) -> Self:
        return cls([LanguageSettings.from_data(settings) for settings in (data, *data.get("other_languages", ()))])

    def to_data(self) -> dict[str, Any]:
        """Self-contained JSON: later changes to the built-in rules and grammars do not affect it."""
        main, *others = (pipeline.settings.to_data() for pipeline in self._pipelines.values())
        return main | {"other_languages": others}

    def __reduce__(self) -> tuple[Any, ...]:
        return _received, (self._json,)

    @cached_property
    def fingerprint(self) -> str:
        """Equal for preprocessors that read every text alike."""
        return hashlib.sha256(self._json.encode()).hexdigest()[:16]

    @cached_property
    def _json(self) -> str:
        return json.dumps(self.to_data(), sort_keys=True)

    def process(self, text: str, language: str | None = None) -> Processed:
        """Read a text in its `language` if that is one of `languages`, and otherwise in the likeliest of them."""
        return self._pipeline(text, language).process(text)

    def process_all(self, texts: Iterable[str]) -> list[Processed]:
        return map_distinct(self.process, texts, PARTITION_SIZE, "Preprocessing")

    def explain(self, text: str) -> Trace:
        fired: list[FiredRule] = []
        result = self._pipeline(text).process(text, lambda name, after: fired.append(FiredRule(name, after)))
        return Trace(tuple(fired), result)

    def _pipeline(self, text: str, language: str | None = None) -> "_Pipeline":
        return self._pipelines.get(short_code(language) or "") or self._pipelines[language_of(text, self.languages)]


class _Pipeline:
    """The stages for one language."""

    def __init__(self, settings: LanguageSettings) -> None:
        self.settings = settings
        self._tokeniser = regex.compile(settings.token_pattern)
        self._normaliser = Normaliser(settings.rules, settings.language)
        self._finder = EntityFinder(
            settings.lists, settings.grammars, settings.library, self._tokeniser, settings.language
        )
        self._reducer = Reducer(settings.terms)

    def process(self, text: str, listener: Listener | None = None) -> Processed:
        draft, cleaned = self._normaliser.normalise(text, listener)
        tokenised = TokenisedText(draft, self._tokeniser)
        matches, entities = self._finder.find(text, tokenised), []
        for match in matches:
            start, stop = tokenised.original_span(match.first, match.end)
            entities.append(Entity(match.type, start, stop, text[start:stop], match.value or ""))
        words = _words(tokenised.tokens, matches)
        terms, family = self._reducer.reduce(words)
        if listed := [match for match in matches if match.type in self.settings.lists]:
            apart = [it for it in listed if it.type in self.settings.lists_apart and _has_letters(it.value or "")]
            family += _telling_values(listed, apart, alone=len(terms) == 1)
            if apart:  # the family goes by the value, whichever synonym was said; names and detectors need the words
                words = _words(tokenised.tokens, matches, kept=apart)
                terms, _ = self._reducer.reduce(words)
        # "uh" and "[noise]" both reduce to nothing, but that does not make them the same.
        family = family or json.dumps(" ".join(words) or " ".join(text.lower().split()))
        return Processed(
            text, cleaned, tokenised.text, tuple(words), terms, family, tuple(entities), self.settings.language
        )


@lru_cache(maxsize=2)
def _received(data: str) -> Preprocessor:
    """A worker gets the preprocessor with every partition. It builds it once, and keeps what its grammars learn."""
    return Preprocessor.from_data(json.loads(data))


def _words(tokens: Sequence[str], matches: Sequence[Match], kept: Sequence[Match] = ()) -> list[str]:
    """The words, with each match's type in its place, or after it if it is `kept`."""
    if not matches and "".join(tokens).isalpha():  # most texts
        return list(tokens)
    words, done = list[str](), 0
    for match in matches:
        words += filter(is_word, tokens[done : match.end if match in kept else match.first])
        words.append(f"<{'_'.join(match.type.split())}>")
        done = match.end
    words += filter(is_word, tokens[done:])
    return words if "".join(words).isalpha() else without_personal_data(words)


def _has_letters(value: str) -> bool:
    return any(map(str.isalpha, value))


def _telling_values(listed: Sequence[Match], apart: Sequence[Match], *, alone: bool) -> str:
    """Values that are part of the request: those kept `apart`; two of one list, which give a direction ("from savings
    to checking"); and one with no other word, which is all that was said."""
    types = Counter(entity_type for entity_type, _ in {(match.type, match.value) for match in listed})
    return "".join(f" ={match.value}" for match in listed if alone or types[match.type] > 1 or match in apart)
