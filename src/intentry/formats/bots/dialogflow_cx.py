"""A Dialogflow CX agent's JSON package, as a zip or a folder."""

import re
from dataclasses import replace
from itertools import chain
from pathlib import Path

from intentry.core.records import Dataset, IntentInfo
from intentry.formats.bots import dialogflow
from intentry.formats.bots.builder import AnnotatedText, DatasetBuilder
from intentry.formats.bots.conversion import convert
from intentry.formats.bots.languages import LanguageCodes
from intentry.formats.bots.platforms import NO_REPLACEMENT, Example
from intentry.formats.export_report import ExportReport
from intentry.formats.files import Folder
from intentry.formats.json_nodes import Node, stable_id, to_json, to_json_list
from intentry.formats.options import ReadOptions
from intentry.formats.output import write_zip

_WELCOME, _NEGATIVE, _FLOW = "Default Welcome Intent", "Default Negative Intent", "Default Start Flow"
_FIXED_IDS = {_WELCOME: "00000000-0000-0000-0000-000000000000", _NEGATIVE: "00000000-0000-0000-0000-000000000001"}
PLATFORM = replace(
    dialogflow.PLATFORM,
    format="dialogflow-cx",
    fallback=_NEGATIVE,
    description_length=140,
    languages=LanguageCodes(f"{dialogflow.CODES} ar he-IL", closed=False),
    most_intents=9_998,
)


def recognises(folder: Folder, options: ReadOptions) -> bool:
    phrases = folder.matching(r"intents/[^/]+/trainingPhrases/[^/]+\.json")
    return bool(phrases or ("agent.json" in folder.files and folder.matching(r"(flows|intents)/[^/]+/[^/]+\.json")))


def read(folder: Folder, options: ReadOptions) -> Dataset:
    agent = folder.files.get("agent.json")
    builder = DatasetBuilder(folder.name, "dialogflow-cx", agent.json["defaultLanguageCode"].text if agent else "")
    about = {match[1]: file.json for match, file in folder.matching(r"((?:intents|entityTypes)/[^/]+)/[^/]+\.json")}
    for path, intent in about.items():
        if path.startswith("intents/") and not _is_fallback(intent):
            builder.describe(intent["displayName"].name, intent["description"].text)
    for match, file in folder.matching(r"(intents/[^/]+)/trainingPhrases/([^/]+)\.json"):
        if match[1] not in about:
            builder.skip_orphans(file.name, len(list(file.json["trainingPhrases"])))
            continue
        intent = about[match[1]]
        labels = [] if _is_fallback(intent) else [intent["displayName"].name]
        types = {each["id"].text: each["entityType"].text.removeprefix("@") for each in intent["parameters"]}
        builder.add((_example(phrase, types) for phrase in file.json["trainingPhrases"]), *labels, locale=match[2])
    for match, file in folder.matching(r"(entityTypes/[^/]+)/entities/[^/]+\.json"):
        if (entity := about.get(match[1])) and entity["kind"].text != "KIND_REGEXP":
            for entry in file.json["entities"]:
                if "@" not in entry["value"].text:  # a composite entity refers to others
                    builder.add_value(entity["displayName"].name, entry["value"].text, entry["synonyms"].texts)
    return builder.dataset()


def write(dataset: Dataset, path: Path) -> ExportReport:
    conversion = convert(dataset, PLATFORM)
    language, *others = conversion.languages
    agent = {
        "description": NO_REPLACEMENT,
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
    examples = conversion.by_intent()
    intents = {name: IntentInfo(name) for name in _FIXED_IDS} | {intent.name: intent for intent in conversion.intents}
    for name, intent in intents.items():
        parameters = dialogflow.parameters_of(chain(*examples[name].values()), conversion.losses)
        declared = [{"id": each, "entityType": f"@{entity_type}"} for (entity_type, _), each in parameters.items()]
        about = {"name": _FIXED_IDS.get(name, stable_id("intent", name)), "displayName": name, "priority": 500_000}
        optional = {"parameters": declared, "isFallback": name == _NEGATIVE, "description": intent.description}
        stem = _file_name(name)
        files[f"intents/{stem}/{stem}.json"] = to_json(about | {key: it for key, it in optional.items() if it})
        for code, said in examples[name].items():
            phrases = to_json_list(_phrase(example, parameters) for example in said)
            files[f"intents/{stem}/trainingPhrases/{code}.json"] = b'{"trainingPhrases": %s}\n' % phrases.rstrip()
    for name, values in conversion.value_lists.items():
        entity = {"name": stable_id("entity", name), "displayName": name, "kind": "KIND_MAP"}
        files[f"entityTypes/{name}/{name}.json"] = to_json(entity)
        for code in (language, *others):
            entries = [{"value": it, "synonyms": [it, *more], "languageCode": code} for it, more in values.items()]
            files[f"entityTypes/{name}/entities/{code}.json"] = to_json({"entities": entries})
    write_zip(path, files)
    conversion.warnings += dialogflow.unlisted_languages(PLATFORM, [language, *others])
    return conversion.report(path)


def _example(phrase: Node, types: dict[str, str]) -> AnnotatedText:
    """`types` are those of the intent's parameters."""
    parts = [(part["text"].text, part["parameterId"].text) for part in phrase["parts"]]
    typed = [(text, types.get(parameter, parameter), parameter) for text, parameter in parts]
    return AnnotatedText.of_parts((text, kind, dialogflow.role_of(parameter, kind)) for text, kind, parameter in typed)


def _phrase(example: Example, parameters: dialogflow.Parameters) -> dict[str, object]:
    parts = [
        {"text": text, "parameterId": parameter} if parameter else {"text": text}
        for text, _, parameter in dialogflow.parts_of(example, parameters)
    ]
    return {"parts": parts, "repeatCount": 1, "languageCode": example.language}


def _is_fallback(intent: Node) -> bool:
    return intent["isFallback"].value is True or intent["name"].text == _FIXED_IDS[_NEGATIVE]


def _file_name(name: str) -> str:
    """Percent-encoded as CX does it, and also where a name would make a hidden file or a special folder."""
    unsafe = r'[%/\\:*?"<>|]|^[.~]|\.$|^_(?=_)'
    return re.sub(unsafe, lambda found: f"%{ord(found[0]):02x}", name)
