"""Azure's Conversational Language Understanding: a project, or a bare list of its utterances."""

import re
from pathlib import Path

from intentry.core.records import Dataset
from intentry.formats.bots import platforms
from intentry.formats.bots.builder import Bot
from intentry.formats.export_report import ExportReport
from intentry.formats.files import File, write_bytes
from intentry.formats.json_nodes import to_json
from intentry.formats.options import ReadOptions

_NONE = "None"
_UTTERANCE_KEYS = {"text", "intent", "language", "entities", "dataset"}
PLATFORM = platforms.Platform(
    format="clu",
    clean_name=lambda name: platforms.replacing_all(r"[:$&%*()+~#/?]")(name).strip(),
    fallback=_NONE,
    name_length=50,
    text_length=500,
    repeats="once",
    descriptions=False,
    most_intents=499,
    most_examples=25_000,
)


def recognises(file: File, options: ReadOptions) -> bool:
    if not file.is_json:
        return False
    root = file.documents[0]
    if isinstance(root.value, list) and options.text_column is None and options.label_column is None:
        return root.first.has("text", "intent", "language") and set(root.first.keys()) <= _UTTERANCE_KEYS
    return root.has("assets") and (root.has("projectFileVersion") or root["assets"].has("utterances"))


def read(file: File, options: ReadOptions) -> Dataset:
    root, bot = file.json, Bot(file.name, "clu")
    if not isinstance(root.value, list):
        bot.locale = root["metadata"]["language"].text
        for intent in root["assets"]["intents"]:
            if intent["category"].name != _NONE:
                bot.describe(intent["category"].name, intent["description"].text)
        for entity in root["assets"]["entities"]:
            for entry in entity["list"]["sublists"]:
                synonyms = (value for each in entry["synonyms"] for value in each["values"].texts)
                bot.add_value(entity["category"].name, entry["listKey"].text, synonyms)
    for utterance in root if isinstance(root.value, list) else root["assets"]["utterances"]:
        labels = [] if utterance["intent"].name == _NONE else [utterance["intent"].name]
        bot.add([utterance["text"].text], *labels, locale=utterance["language"].text)
    return bot.dataset()


def write(dataset: Dataset, path: Path) -> ExportReport:
    fitted = platforms.fit(dataset, PLATFORM)
    language = _locale(fitted.languages[0])
    entities = [
        {
            "category": name,
            "compositionSetting": "combineComponents",
            "list": {
                "sublists": [
                    {"listKey": value, "synonyms": [{"language": language, "values": [value, *synonyms]}]}
                    for value, synonyms in values.items()
                ]
            },
        }
        for name, values in fitted.value_lists.items()
    ]
    project = {
        "projectFileVersion": "2022-10-01-preview",
        "stringIndexType": "Utf16CodeUnit",
        "metadata": {
            "projectKind": "Conversation",
            "projectName": re.sub(r"[^A-Za-z0-9_.-]+", "_", dataset.name).strip("_.-")[:50] or "Project",
            "language": language,
            "multilingual": len(fitted.languages) > 1,
            "description": platforms.NO_REPLACEMENT,
            "settings": {"confidenceThreshold": 0},
        },
        "assets": {
            "projectKind": "Conversation",
            "intents": [{"category": name} for name in (_NONE, *(intent.name for intent in fitted.intents))],
            "entities": entities,
            "utterances": [
                {"text": text, "intent": labels[0], "language": _locale(code), "dataset": "Train", "entities": []}
                for text, labels, code in fitted.examples
            ],
        },
    }
    write_bytes(path, to_json(project))
    return fitted.report(path)


def _locale(code: str) -> str:
    return {"en": "en-us", "pt": "pt-br", "zh": "zh-hans"}.get(code, code)
