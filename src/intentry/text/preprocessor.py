"""The one path from an utterance to its words, entities and family, for discovery, training and serving alike."""

import hashlib
import json
from collections import Counter
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from functools import cached_property, lru_cache
from typing import Any, Self

import regex

from intentry.core.partitions import map_distinct
from intentry.core.records import Entity
from intentry.text.entities.finder import EntityFinder, TokenisedText, without_personal_data
from intentry.text.normalisation.normaliser import Normaliser
from intentry.text.recipe import Recipe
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
    """The normalised words, with each entity as `<type>`. No address, card or phone number is among them."""
    terms: tuple[str, ...]
    """The paper's loose features: stems, less noise words."""
    family: str
    """Equal for the members of one family."""
    entities: tuple[Entity, ...]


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

    def __init__(self, recipe: Recipe) -> None:
        self._recipe = recipe
        self.language = recipe.language
        self._tokeniser = regex.compile(recipe.token_pattern)
        self._normaliser = Normaliser(recipe.rules, recipe.language)
        self._finder = EntityFinder(recipe.lists, recipe.grammars, recipe.library, self._tokeniser, recipe.language)
        self._reducer = Reducer(recipe.terms)

    @classmethod
    def from_settings(cls, settings: TextSettings) -> Self:
        """Raises `SourceError`, with line and column, for a mistake in a rule or grammar."""
        return cls(Recipe.from_settings(settings))

    @classmethod
    def from_data(cls, data: Mapping[str, Any]) -> Self:
        return cls(Recipe.from_data(data))

    def to_data(self) -> dict[str, Any]:
        """Self-contained JSON: later changes to the built-in rules and grammars do not affect it."""
        return self._recipe.to_data()

    def __reduce__(self) -> tuple[Any, ...]:
        return _received, (self._json,)

    @cached_property
    def fingerprint(self) -> str:
        """Equal for preprocessors that read every text alike."""
        return hashlib.sha256(self._json.encode()).hexdigest()[:16]

    @cached_property
    def _json(self) -> str:
        return json.dumps(self.to_data(), sort_keys=True)

    def process(self, text: str) -> Processed:
        draft, cleaned = self._normaliser.normalise(text)
        tokenised = TokenisedText(draft, self._tokeniser)
        words, entities, done = [], [], 0
        for first, end, entity_type, value in self._finder.find(text, tokenised):
            start, stop = tokenised.original_span(first, end)
            entities.append(Entity(entity_type, start, stop, text[start:stop], value or ""))
            words += [*filter(is_word, tokenised.tokens[done:first]), f"<{'_'.join(entity_type.split())}>"]
            done = end
        words += filter(is_word, tokenised.tokens[done:])
        if not "".join(words).isalpha():
            words = without_personal_data(words)
        terms, family = self._reducer.reduce(words)
        if listed := [entity for entity in entities if entity.type in self._recipe.lists]:
            family += _telling_values(listed, alone=len(terms) == 1)
        # "uh" and "[noise]" both reduce to nothing, but that does not make them the same.
        family = family or json.dumps(" ".join(words) or " ".join(text.lower().split()))
        return Processed(text, cleaned, tokenised.text, tuple(words), terms, family, tuple(entities))

    def process_all(self, texts: Iterable[str]) -> list[Processed]:
        return map_distinct(self.process, texts, PARTITION_SIZE, "Preprocessing")

    def explain(self, text: str) -> Trace:
        fired: list[FiredRule] = []
        self._normaliser.normalise(text, lambda name, after: fired.append(FiredRule(name, after)))
        return Trace(tuple(fired), self.process(text))


@lru_cache(maxsize=2)
def _received(data: str) -> Preprocessor:
    """A worker gets the preprocessor with every partition. It builds it once, and keeps what its grammars learn."""
    return Preprocessor.from_data(json.loads(data))


def _telling_values(listed: list[Entity], *, alone: bool) -> str:
    """Values that are part of the request: two of one list give a direction ("from savings to checking"), and one
    with no other word is all that was said ("yes" or "no", from a bot's list of replies)."""
    types = Counter(entity_type for entity_type, _ in {(entity.type, entity.value) for entity in listed})
    return "".join(f" ={entity.value}" for entity in listed if alone or types[entity.type] > 1)
