"""What the readers of bots and labelled data share: gathering intents, examples, annotations and value lists."""

import re
import unicodedata
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field, replace
from typing import NamedTuple, Self

from intentry.core.progress import note
from intentry.core.records import LABEL_SEPARATOR, Dataset, EntityAnnotation, IntentInfo, Mark, Record, SourceKind
from intentry.formats import limits
from intentry.formats.bots.languages import language_tag, root_of
from intentry.formats.bots.platforms import OUT_OF_SCOPE
from intentry.formats.json_nodes import Node

_BUILT_IN_TYPES = ("sys.", "sys-", "AMAZON.", "builtin.")
_WORD = re.compile(r"\w+")
_ORDINARY = 4
"""A word that the examples use this many times as often without its annotation as with it is an ordinary word."""


def plain_name(name: str) -> str:
    """macOS stores an accent apart from its letter, and a web page gives no-break spaces: neither makes a new name."""
    return unicodedata.normalize("NFC", name).replace("\xa0", " ").strip()


def intent_name(name: str) -> str:
    """A platform's name as a project spells it."""
    return plain_name(name).replace(LABEL_SEPARATOR, "；")


def language_code(locale: str) -> str | None:
    """`en` for `en_US`, `en-us` or `en`."""
    root = root_of(language_tag(locale) or "")
    return root if len(root) == 2 else None


def offset(node: Node) -> int:
    """-1 where a file gives no whole number, so that the annotation is skipped and counted."""
    return node.value if type(node.value) is int else -1


def annotation(entity_type: str, text: str, start: int, end: int, role: str = "") -> EntityAnnotation:
    """Of `text[start:end]`, which is its value too."""
    return EntityAnnotation(entity_type, start, end, text[start:end], text[start:end], role)


class AnnotatedText(NamedTuple):
    text: str
    entities: Sequence[EntityAnnotation] = ()

    @classmethod
    def of_parts(cls, parts: Iterable[tuple[str, str, str]]) -> Self:
        """Each part is a text, an entity type or "", and a role or ""."""
        text, entities = "", []
        for said, entity_type, role in parts:
            text += said
            if entity_type:
                start = len(text) - len(said.lstrip())
                entities.append(annotation(entity_type, text, start, start + len(said.strip()), role))
        return cls(text, entities)


@dataclass
class DatasetBuilder:
    name: str
    format: str
    locale: str = ""
    skipped: Counter[str] = field(default_factory=Counter)
    _records: list[Record] = field(default_factory=list)
    _descriptions: dict[str, str] = field(default_factory=dict)
    _value_lists: dict[str, dict[str, list[str]]] = field(default_factory=dict)

    def describe(self, intent: str, description: str = "") -> None:
        name = intent_name(intent)
        self._descriptions[name] = self._descriptions.get(name) or description.strip()

    def add(self, examples: Iterable[AnnotatedText], *intents: str, locale: str = "", row: int = 0) -> None:
        """Examples of the intents, or of out of scope if none is named."""
        names, mark = tuple(map(intent_name, intents)), None if intents else Mark.OUT_OF_SCOPE
        language = language_tag(locale or self.locale)
        for text, entities in examples:
            placed = tuple(it for it in entities if it.type and 0 <= it.start < it.end <= len(text))
            if len(placed) < len(entities):
                self.skipped["annotations that mark no text"] += len(entities) - len(placed)
            for entity in placed:
                if entity.value != entity.text:
                    self.add_value(entity.type, entity.value, [entity.text])
            number = row or len(self._records) + 1
            self._records.append(Record(text, names, mark=mark, row=number, language=language, entities=placed))
        limits.check_count(self.name, len(self._records), limits.MAX_ROWS, "examples")

    def skip_orphans(self, file_name: str, count: int) -> None:
        self.skipped["examples whose intent's file is missing"] += count
        note(f"Passed over {file_name}: its intent's own file is missing.")

    def add_value(self, entity: str, value: str, synonyms: Iterable[str] = ()) -> None:
        # A list of the few dates or numbers that a bot happens to name would be worse than the built-in grammars.
        if entity and not entity.startswith(_BUILT_IN_TYPES) and (value := value.strip()):
            known = self._value_lists.setdefault(entity, {}).setdefault(value, [])
            known[:] = [each for each in dict.fromkeys([*known, *map(str.strip, synonyms)]) if each and each != value]

    def types_by_phrase(self) -> dict[str, str]:
        """The entity type of each text and value that has been annotated or listed so far."""
        annotations = (entity for record in self._records for entity in record.entities)
        annotated = {phrase: entity.type for entity in annotations for phrase in (entity.text, entity.value)}
        return annotated | {value: name for name, values in self._value_lists.items() for value in values}

    def dataset(self) -> Dataset:
        self._list_annotated_values()
        records, tags = self._records, list(dict.fromkeys(record.language for record in self._records))
        if len(tags) > 1:
            records = [replace(record, columns={"language": record.language or ""}) for record in records]
        used = dict.fromkeys(name for record in records for name in record.intents)
        self.skipped["intents without examples"] = len(self._descriptions.keys() - used.keys())
        return Dataset(
            name=self.name,
            format=self.format,
            records=records,
            kind=SourceKind.EXAMPLES,
            intents=[IntentInfo(name, self._descriptions.get(name, "")) for name in used],
            value_lists=self._value_lists,
            language=language_code(self.locale or next(filter(None, tags), "")),
            skipped=+self.skipped,
        )

    def _list_annotated_values(self) -> None:
        annotations = [entity for record in self._records for entity in record.entities if not entity.is_slot]
        listed = {
            (entity_type, phrase.casefold())
            for entity_type, values in self._value_lists.items()
            for value, synonyms in values.items()
            for phrase in (value, *synonyms)
        }
        ordinary = _ordinary_words(self._records) if annotations else set()
        passed_over = []
        for entity in annotations:
            key = (entity.type, entity.text.casefold())
            if key not in listed and not entity.type.startswith(_BUILT_IN_TYPES):
                listed.add(key)
                if key[1] in ordinary:
                    passed_over.append(f"{entity.text} ({entity.type})")
                else:
                    self.add_value(entity.type, entity.text)
        if passed_over:
            words = ", ".join(passed_over)
            note(f"{self.name} seldom annotates these words where it uses them, so they join no value list: {words}.")


def _ordinary_words(records: Sequence[Record]) -> set[str]:
    """Such as "bill" in a bank's bot, which one example annotates as a person."""
    annotated, plain = Counter[str](), Counter[str]()
    for record in records:
        for word in _WORD.finditer(record.text):
            is_annotated = any(entity.start <= word.start() < entity.end for entity in record.entities)
            (annotated if is_annotated else plain)[word[0].casefold()] += 1
    return {word for word, count in annotated.items() if plain[word] >= _ORDINARY * count}


def labelled_record(text: str, labels: Iterable[str], row: int) -> Record:
    """A row of a format that has labels and nothing else, so that out of scope is a label too."""
    names = tuple(intent_name(label) for label in labels if label.strip())
    if names == (OUT_OF_SCOPE,):
        return Record(text, mark=Mark.OUT_OF_SCOPE, row=row)
    return Record(text, names, row=row)
