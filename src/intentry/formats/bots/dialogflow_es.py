"""A Dialogflow ES agent, as a zip or a folder."""

import re
from collections.abc import Iterable
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from intentry.core.records import Dataset
from intentry.formats.bots import platforms
from intentry.formats.bots.builder import Bot
from intentry.formats.export_report import ExportReport
from intentry.formats.files import Folder, write_zip
from intentry.formats.json_nodes import Node, stable_id, to_json, to_json_list
from intentry.formats.options import ReadOptions

FALLBACK = "Default Fallback Intent"
PLATFORM = platforms.Platform(
    format="dialogflow-es",
    fallback=FALLBACK,
    name_length=100,
    text_length=768,
    descriptions=False,
    most_intents=1_999,
    most_per_intent=2_000,
    most_examples=100_000,
    most_size=48_000_000,
    size_of=lambda example: len(example.text.encode()) + 160,
)
_FILE_NAMES = platforms.Platform(
    format="",
    fallback=None,
    name_length=60,
    clean_name=lambda name: re.sub(r"(?i)_(?=usersays|entries)", "-", re.sub(r"[^\w -]", "_", name)).strip(),
)


@dataclass
class AgentIntent:
    path: str
    content: Node
    phrases: dict[str, Node] = field(default_factory=dict)
    """Language -> the content of its usersays file."""

    @property
    def name(self) -> str:
        return self.content["name"].name

    @property
    def is_fallback(self) -> bool:
        return self.content["fallbackIntent"].value is True

    def phrases_path(self, language: str) -> str:
        return f"{self.path.removesuffix('.json')}_usersays_{language}.json"


def recognises(folder: Folder, options: ReadOptions) -> bool:
    if not folder.matching(r"intents/[^/]+\.json"):
        return "package.json" in folder.files and "agent.json" in folder.files
    return "agent.json" in folder.files or bool(folder.matching(r"intents/[^/]+_usersays_[\w-]+\.json"))


def default_language(folder: Folder) -> str:
    return folder.files["agent.json"].json["language"].text if "agent.json" in folder.files else ""


def intents_of(folder: Folder) -> list[AgentIntent]:
    files = {match[0]: file.json for match, file in folder.matching(r"intents/[^/]+\.json")}
    intents = {
        path: AgentIntent(path, content) for path, content in files.items() if not isinstance(content.value, list)
    }
    for path, content in files.items():
        if path not in intents:
            stem, _, language = path.removesuffix(".json").rpartition("_usersays_")
            if f"{stem}.json" not in intents:
                raise content.error("belongs to an intent whose own file is missing")
            intents[f"{stem}.json"].phrases[language] = content
    return list(intents.values())


def text_of(phrase: Node) -> str:
    return "".join(part["text"].text for part in phrase["data"])


def read(folder: Folder, options: ReadOptions) -> Dataset:
    bot = Bot(folder.name, "dialogflow-es", default_language(folder))
    for intent in intents_of(folder):
        labels = [] if intent.is_fallback else [intent.name]
        if labels:
            bot.describe(intent.name, intent.content["description"].text)
        for language, phrases in [("", intent.content["userSays"]), *intent.phrases.items()]:
            bot.add(map(text_of, phrases), *labels, locale=language)
    for match, file in folder.matching(r"(entities/[^/]+)_entries_[\w-]+\.json"):
        if (about := folder.files.get(f"{match[1]}.json")) and not about.json["isRegexp"]:
            for entry in file.json:
                if "@" not in entry["value"].text:  # a composite entity refers to others
                    bot.add_value(about.json["name"].name, entry["value"].text, entry["synonyms"].texts)
    return bot.dataset()


def write(dataset: Dataset, path: Path) -> ExportReport:
    fitted = platforms.fit(dataset, PLATFORM)
    language, *others = fitted.languages
    agent = {
        "description": platforms.NO_REPLACEMENT,
        "language": language,
        "supportedLanguages": others,
        "defaultTimezone": "Europe/London",
        "isPrivate": True,
        "mlMinConfidence": 0.3,
    }
    files = {"package.json": to_json({"version": "1.0.0"}), "agent.json": to_json(agent)}
    texts = fitted.texts_by_intent()
    for name, stem in file_stems([FALLBACK, *texts]).items():
        files[f"intents/{stem}.json"] = to_json(new_intent(name))
        for code, phrases in texts[name].items():
            files[f"intents/{stem}_usersays_{code}.json"] = to_json_list(new_phrase(name, each) for each in phrases)
    for name, values in fitted.value_lists.items():
        entity = {"id": stable_id("entity", name), "name": name, "isOverridable": True, "isEnum": False}
        entries = [{"value": value, "synonyms": [value, *synonyms]} for value, synonyms in values.items()]
        stem = _FILE_NAMES.clean_name(name)
        files |= {
            f"entities/{stem}.json": to_json(entity),
            f"entities/{stem}_entries_{language}.json": to_json(entries),
        }
    write_zip(path, files)
    fitted.warnings.append("To update your own bot and keep all of that, give --into ORIGINAL.")
    return fitted.report(path)


def file_stems(names: Iterable[str], taken: Iterable[str] = ()) -> dict[str, str]:
    return platforms.fit_names(names, _FILE_NAMES, taken)


def new_intent(name: str) -> dict[str, Any]:
    return {
        "id": stable_id("intent", name),
        "name": name,
        "auto": True,
        "contexts": [],
        "responses": [{"resetContexts": False, "affectedContexts": [], "parameters": [], "messages": []}],
        "priority": 500_000,
        "webhookUsed": False,
        "fallbackIntent": name == FALLBACK,
        "events": [],
    }


def new_phrase(intent: str, text: str) -> dict[str, Any]:
    data = [{"text": text, "userDefined": False}]
    return {"id": stable_id(intent, text), "data": data, "isTemplate": False, "count": 0, "updated": 0}
