"""Azure's Conversational Language Understanding: a project, or a bare list of its utterances."""

import re
from pathlib import Path

from intentry.core.records import Dataset, EntityAnnotation
from intentry.formats.bots.builder import AnnotatedText, DatasetBuilder, annotation, offset
from intentry.formats.bots.conversion import convert
from intentry.formats.bots.languages import LanguageCodes
from intentry.formats.bots.platforms import (
    NO_REPLACEMENT,
    EntityRules,
    Example,
    NameRules,
    Platform,
    cut,
    replacing_all,
    utf16_length,
)
from intentry.formats.export_report import ExportReport
from intentry.formats.files import File
from intentry.formats.json_nodes import Node, to_json
from intentry.formats.options import ReadOptions
from intentry.formats.output import write_bytes

NONE = "None"
_UTTERANCE_KEYS = {"text", "intent", "language", "entities", "dataset"}


def _clean_name(name: str) -> str:
    return replacing_all(r"[:$&%*()+~#/?]")(name).strip()


PLATFORM = Platform(
    format="clu",
    names=NameRules(_clean_name, length=50),
    fallback=NONE,
    text_length=500,
    repeats="once",
    description_length=0,
    entities=EntityRules(
        names=NameRules(_clean_name, length=50, if_empty="entity"),
        annotates_out_of_scope=True,
        most_types=350,
        most_per_type=20_000,
        most_in_all=2_000_000,
    ),
    languages=LanguageCodes(
        """af am ar as az be bg bn br bs ca cs cy da de el en-us en-gb eo es et eu fa fi fr fy ga gd gl gu ha he hi hr
        hu hy id it ja jv ka kk km kn ko ku ky la lo lt lv mg mk ml mn mr ms my nb ne nl or pa pl ps pt-br pt-pt ro ru
        sa sd si sk sl so sq sr su sv sw ta te th tl tr ug uk ur uz vi xh yi zh-hans zh-hant zu"""
    ),
    limits_per_language=False,
    most_intents=499,
    most_examples=50_000,
)


def recognises(file: File, options: ReadOptions) -> bool:
    if not file.is_json:
        return False
    root = file.documents[0]
    if _is_utterance_list(root, options):
        return root.first.has("language") or is_annotated_list(root, options, "category", "offset")
    return root.has("assets") and (root.has("projectFileVersion") or root["assets"].has("utterances"))


def is_annotated_list(root: Node, options: ReadOptions, *keys: str) -> bool:
    """Many a plain table has a text, an intent and entities. The keys of an entity tell which platform wrote it."""
    if not _is_utterance_list(root, options):
        return False
    annotated = (each["entities"] for each in root if each.has("entities") and each["entities"])
    return next((entities.first.has(*keys) for entities in annotated), False)


def _is_utterance_list(root: Node, options: ReadOptions) -> bool:
    if not isinstance(root.value, list) or options.text_column is not None or options.label_column is not None:
        return False
    return root.first.has("text", "intent") and set(root.first.keys()) <= _UTTERANCE_KEYS


def read(file: File, options: ReadOptions) -> Dataset:
    root, builder = file.json, DatasetBuilder(file.name, "clu")
    if not isinstance(root.value, list):
        builder.locale = root["metadata"]["language"].text
        for intent in root["assets"]["intents"]:
            if intent["category"].name != NONE:
                builder.describe(intent["category"].name, intent["description"].text)
        for entity in root["assets"]["entities"]:
            for entry in entity["list"]["sublists"]:
                synonyms = (value for each in entry["synonyms"] for value in each["values"].texts)
                builder.add_value(entity["category"].name, entry["listKey"].text, synonyms)
    for utterance in root if isinstance(root.value, list) else root["assets"]["utterances"]:
        text = utterance["text"].text
        spans = [(it["category"].text, offset(it["offset"]), offset(it["length"])) for it in utterance["entities"]]
        entities = [utf16_annotation(category, text, start, start + length) for category, start, length in spans]
        builder.add([AnnotatedText(text, entities)], *labels_of(utterance), locale=utterance["language"].text)
    return builder.dataset()


def labels_of(utterance: Node) -> list[str]:
    return [] if utterance["intent"].name == NONE else [utterance["intent"].name]


def utf16_annotation(entity_type: str, text: str, start: int, end: int, role: str = "") -> EntityAnnotation:
    """Azure counts most emoji as two characters."""
    if 0 <= start < end <= utf16_length(text):
        start, end = len(cut(text, start)), len(cut(text, end))
    return annotation(entity_type, text, start, end, role)


def write(dataset: Dataset, path: Path) -> ExportReport:
    conversion = convert(dataset, PLATFORM)
    languages = conversion.languages
    project = {
        "projectFileVersion": "2022-10-01-preview",
        "stringIndexType": "Utf16CodeUnit",
        "metadata": {
            "projectKind": "Conversation",
            "projectName": re.sub(r"[^A-Za-z0-9_.-]+", "_", dataset.name).strip("_.-")[:50] or "Project",
            "language": languages[0],
            "multilingual": len(languages) > 1,
            "description": NO_REPLACEMENT,
            "settings": {"confidenceThreshold": 0},
        },
        "assets": {
            "projectKind": "Conversation",
            "intents": [{"category": name} for name in (NONE, *(intent.name for intent in conversion.intents))],
            "entities": [_entity(name, values, languages) for name, values in conversion.value_lists.items()],
            "utterances": list(map(_utterance, conversion.examples)),
        },
    }
    write_bytes(path, to_json(project))
    return conversion.report(path)


def _entity(name: str, values: dict[str, list[str]], languages: list[str]) -> dict[str, object]:
    sublists = [
        {"listKey": value, "synonyms": [{"language": code, "values": [value, *synonyms]} for code in languages]}
        for value, synonyms in values.items()
    ]
    entity: dict[str, object] = {"category": name, "compositionSetting": "combineComponents"}
    return entity | {"list": {"sublists": sublists}} if sublists else entity


def _utterance(example: Example) -> dict[str, object]:
    text, (intent,), language, entities = example
    spans = [
        {"category": it.type, "offset": utf16_length(text[: it.start]), "length": utf16_length(it.text)}
        for it in entities
    ]
    return {"text": text, "intent": intent, "language": language, "dataset": "Train", "entities": spans}
