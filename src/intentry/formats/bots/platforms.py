"""What a platform allows in names, texts and entities, and how much of each, as data."""

import re
import unicodedata
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from typing import Literal, NamedTuple

from intentry.core.records import EntityAnnotation, name_key
from intentry.formats.bots.languages import LanguageCodes

OUT_OF_SCOPE = "out_of_scope"
"""The label that stands for the mark in formats which have only labels."""
EXAMPLES_ONLY = "This file holds intents and their examples only."
NO_REPLACEMENT = (
    f"{EXAMPLES_ONLY} It does not replace your bot: restoring it over one would lose its responses, slots and dialogue."
)
_UNLIMITED = 10**12
_BREAKS = re.compile(r"[\s\x00-\x1f\x7f-\x9f\ufeff\ufffe\uffff]+")


class Example(NamedTuple):
    text: str
    labels: tuple[str, ...]
    """In the platform's spelling. Out of scope is its `fallback` name."""
    language: str
    """The platform's code, if it has any."""
    entities: tuple[EntityAnnotation, ...] = ()


def one_line(text: str) -> str:
    return (text if text.isprintable() and "  " not in text else _BREAKS.sub(" ", text)).strip()


def ascii_letters(name: str) -> str:
    return unicodedata.normalize("NFKD", name.replace("ß", "ss")).encode("ascii", "ignore").decode()


def replacing_all(pattern: str) -> Callable[[str], str]:
    """A name cleaner that puts an underscore for each run of what `pattern` matches, except at the ends."""
    return lambda name: "_".join(filter(None, re.split(f"(?:{pattern})+", one_line(name))))


def utf16_length(text: str) -> int:
    """The strictest of the ways in which vendors count characters. Every length here is counted so."""
    return len(text) if text.isascii() else len(text.encode("utf-16-le", "surrogatepass")) // 2


def cut(text: str, length: int) -> str:
    text = text[:length]
    while utf16_length(text) > length:
        text = text[:-1]
    return text


@dataclass(frozen=True)
class NameRules:
    clean: Callable[[str], str] = one_line
    length: int = _UNLIMITED
    reserved: tuple[str, ...] = ()
    if_empty: str = "intent"

    def spellings(self, names: Iterable[str], taken: Iterable[str] = ()) -> dict[str, str]:
        """A legal name for each, no two alike in any case. A name that is legal already keeps its spelling."""
        used = set(map(name_key, (*taken, *self.reserved)))
        wishes = {name: self._cut(self.clean(name), self.length) for name in dict.fromkeys(names)}
        spelt = {}
        for name in sorted(wishes, key=lambda name: wishes[name] != name):
            written, number = wishes[name], 1
            while name_key(written) in used:
                number += 1
                written = f"{self._cut(wishes[name], self.length - len(str(number)) - 1).rstrip('_-')}_{number}"
            used.add(name_key(written))
            spelt[name] = written
        return {name: spelt[name] for name in wishes}

    def _cut(self, name: str, length: int) -> str:
        return self.clean(cut(name, length)) or self.if_empty


@dataclass(frozen=True, kw_only=True)
class EntityRules:
    names: NameRules = NameRules(if_empty="entity")
    built_in: tuple[str, ...] = ()
    """How the names of the platform's own types begin."""
    can_annotate: Callable[[str, EntityAnnotation], bool] = lambda text, entity: not entity.is_slot
    annotates_out_of_scope: bool = False
    several_on_a_span: bool = False
    roles: bool = False
    groups: bool = False
    needs_values: bool = False
    """Whether a type exists only as a list of values."""
    ignores_case: bool = True
    value_length: int = _UNLIMITED
    most_types: int = _UNLIMITED
    most_values: int = _UNLIMITED
    most_synonyms: int = _UNLIMITED
    """Of one value."""
    most_per_type: int = _UNLIMITED
    """Values and synonyms together, as is `most_in_all`."""
    most_in_all: int = _UNLIMITED


@dataclass(frozen=True, kw_only=True)
class Platform:
    format: str
    names: NameRules = NameRules()
    clean_text: Callable[[str], str] = str
    text_length: int = _UNLIMITED
    fallback: str | None = OUT_OF_SCOPE
    """The name for out-of-scope examples, or None if it takes none."""
    can_join: Callable[[str], bool] = lambda name: False
    """Whether an intent may share an example with others."""
    unlabelled: bool = False
    repeats: Literal["kept", "once per intent", "once per intent in any case", "once"] = "once per intent"
    is_bot: bool = True
    description_length: int = _UNLIMITED
    """0 if it has no descriptions."""
    entities: EntityRules | None = None
    languages: LanguageCodes | None = None
    limits_per_language: bool = True
    most_intents: int = _UNLIMITED
    most_per_intent: int = _UNLIMITED
    most_examples: int = _UNLIMITED
    most_size: int = _UNLIMITED
    size_of: Callable[[Example], int] = lambda example: utf16_length(example.text)

    def spellings(self, intents: Iterable[str], taken: Iterable[str] = ()) -> dict[str, str]:
        return self.names.spellings(intents, [*taken, self.fallback or ""])

    def holdable(self, labels: tuple[str, ...]) -> tuple[str, ...]:
        """As many of an example's labels as it can have, which is at least the first."""
        if len(labels) > 1 and self.can_join(labels[0]):
            return tuple(filter(self.can_join, labels))
        return labels[:1]


LABELLED_DATA = Platform(format="", can_join=lambda name: True, repeats="kept", is_bot=False, description_length=0)
"""What the formats that have labels and nothing else have in common."""
