"""The one path from an utterance to its words, entities and family."""

import hashlib
import json
import unicodedata
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from typing import Any, Self

import regex

from intentry.core.records import Entity
from intentry.text.settings import TextSettings

_WORD = regex.compile(r"[\p{L}\p{M}\p{N}]+")
_NOISE = frozenset(["a", "an", "the", "please", "uh", "um"])


@dataclass(frozen=True, slots=True)
class Processed:
    text: str
    cleaned: str
    normalised: str
    tokens: tuple[str, ...]
    terms: tuple[str, ...]
    family: str
    entities: tuple[Entity, ...]


class Preprocessor:
    def __init__(self, language: str) -> None:
        self.language = language
        self.fingerprint = hashlib.sha256(json.dumps(self.to_data()).encode()).hexdigest()[:16]

    @classmethod
    def from_settings(cls, settings: TextSettings) -> Self:
        return cls(settings.language)

    @classmethod
    def from_data(cls, data: Mapping[str, Any]) -> Self:
        return cls(data["language"])

    def to_data(self) -> dict[str, Any]:
        return {"language": self.language}

    def process(self, text: str) -> Processed:
        words = _WORD.findall(unicodedata.normalize("NFKC", text).casefold())
        tokens = tuple("<number>" if word.isdecimal() else word for word in words)
        terms = tuple(token for token in tokens if token not in _NOISE)
        return Processed(text, text, " ".join(words), tokens, terms, " ".join(terms) or ascii(text), ())

    def process_all(self, texts: Iterable[str]) -> list[Processed]:
        return [self.process(text) for text in texts]
