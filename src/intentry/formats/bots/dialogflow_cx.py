"""A Dialogflow CX agent's JSON package, as a zip or a folder."""

import re
from pathlib import Path

from intentry.core.records import Dataset, IntentInfo
from intentry.formats.bots import platforms
from intentry.formats.bots.builder import Bot
from intentry.formats.export_report import ExportReport
from intentry.formats.files import Folder, write_zip
from intentry.formats.json_nodes import Node, stable_id, to_json, to_json_list
from intentry.formats.options import ReadOptions

_WELCOME, _NEGATIVE, _FLOW = "Default Welcome Intent", "Default Negative Intent", "Default Start Flow"
_FIXED_IDS = {_WELCOME: "00000000-0000-0000-0000-000000000000", _NEGATIVE: "00000000-0000-0000-0000-000000000001"}
PLATFORM = platforms.Platform(
    format="dialogflow-cx",
    fallback=_NEGATIVE,
    name_length=100,
    text_length=768,
    description_length=140,
    most_intents=9_998,
    most_per_intent=2_000,
    most_examples=100_000,
)


def recognises(folder: Folder, options: ReadOptions) -> bool:
    phrases = folder.matching(r"intents/[^/]+/trainingPhrases/[^/]+\.json")
    return bool(phrases or ("agent.json" in folder.files and folder.matching(r"(flows|intents)/[^/]+/[^/]+\.json")))


def read(folder: Folder, options: ReadOptions) -> Dataset:
    agent = folder.files.get("agent.json")
    bot = Bot(folder.name, "dialogflow-cx", agent.json["defaultLanguageCode"].text if agent else "")
    about = {match[1]: file.json for match, file in folder.matching(r"((?:intents|entityTypes)/[^/]+)/[^/]+\.json")}
    for path, intent in about.items():
        if path.startswith("intents/") and not _is_fallback(intent):
            bot.describe(intent["displayName"].name, intent["description"].text)
    for match, file in folder.matching(r"(intents/[^/]+)/trainingPhrases/([^/]+)\.json"):
        if match[1] not in about:
            raise file.json.error("belongs to an intent whose own file is missing")
        labels = [] if _is_fallback(about[match[1]]) else [about[match[1]]["displayName"].name]
        texts = ("".join(part["text"].text for part in phrase["parts"]) for phrase in file.json["trainingPhrases"])
        bot.add(texts, *labels, locale=match[2])
    for match, file in folder.matching(r"(entityTypes/[^/]+)/entities/[^/]+\.json"):
        if (entity := about.get(match[1])) and entity["kind"].text != "KIND_REGEXP":
            for entry in file.json["entities"]:
                if "@" not in entry["value"].text:  # a composite entity refers to others
                    bot.add_value(entity["displayName"].name, entry["value"].text, entry["synonyms"].texts)
    return bot.dataset()


def write(dataset: Dataset, path: Path) -> ExportReport:
    fitted = platforms.fit(dataset, PLATFORM)
    language, *others = fitted.languages
    agent = {
        "description": platforms.NO_REPLACEMENT,
        "defaultLanguageCode": language,
        "supportedLanguageCodes": others,
        "timeZone": "Europe/London",
        "startFlow": _FLOW,
    }
    flow = {
        "name": _FIXED_IDS[_WELCOME],
        "displayName": _FLOW,
        "transitionRoutes": [{"intent": _WELCOME, "triggerFulfillment": {}, "name": stable_id("route", _WELCOME)}],
        "nluSettings": {"modelType": "MODEL_TYPE_STANDARD", "classificationThreshold": 0.3},
    }
    files = {"agent.json": to_json(agent), f"flows/{_FLOW}/{_FLOW}.json": to_json(flow)}
    texts = fitted.texts_by_intent()
    intents = {name: IntentInfo(name) for name in _FIXED_IDS} | {intent.name: intent for intent in fitted.intents}
    for name, intent in intents.items():
        about = {"name": _FIXED_IDS.get(name, stable_id("intent", name)), "displayName": name, "priority": 500_000}
        about |= {"isFallback": True} if name == _NEGATIVE else {}
        about |= {"description": intent.description} if intent.description else {}
        stem = _file_name(name)
        files[f"intents/{stem}/{stem}.json"] = to_json(about)
        for code, said in texts[name].items():
            phrases = to_json_list({"parts": [{"text": text}], "repeatCount": 1, "languageCode": code} for text in said)
            files[f"intents/{stem}/trainingPhrases/{code}.json"] = b'{"trainingPhrases": %s}\n' % phrases.rstrip()
    for name, values in fitted.value_lists.items():
        entity = {"name": stable_id("entity", name), "displayName": name, "kind": "KIND_MAP"}
        entries = [
            {"value": each, "synonyms": [each, *more], "languageCode": language} for each, more in values.items()
        ]
        files[f"entityTypes/{name}/{name}.json"] = to_json(entity)
        files[f"entityTypes/{name}/entities/{language}.json"] = to_json({"entities": entries})
    write_zip(path, files)
    return fitted.report(path)


def _is_fallback(intent: Node) -> bool:
    return intent["isFallback"].value is True or intent["name"].text == _FIXED_IDS[_NEGATIVE]


def _file_name(name: str) -> str:
    """Percent-encoded as CX does it, and also where a name would make a hidden file or a special folder."""
    unsafe = r'[%/\\:*?"<>|]|^[.~]|\.$|^_(?=_)'
    return re.sub(unsafe, lambda found: f"%{ord(found[0]):02x}", name)
