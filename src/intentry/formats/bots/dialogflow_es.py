"""A Dialogflow ES agent, as a zip or a folder."""

import re
from dataclasses import dataclass, field, replace
from itertools import chain
from pathlib import Path
from typing import Any

from intentry.core.records import Dataset
from intentry.formats.bots import dialogflow
from intentry.formats.bots.builder import AnnotatedText, DatasetBuilder
from intentry.formats.bots.conversion import convert
from intentry.formats.bots.languages import own_tag
from intentry.formats.bots.platforms import NO_REPLACEMENT, Example, NameRules
from intentry.formats.export_report import ExportReport
from intentry.formats.files import Folder
from intentry.formats.json_nodes import Node, stable_id, to_json, to_json_list
from intentry.formats.options import ReadOptions
from intentry.formats.output import write_zip

FALLBACK = "Default Fallback Intent"
PLATFORM = replace(
    dialogflow.PLATFORM,
    format="dialogflow-es",
    fallback=FALLBACK,
    description_length=0,
    most_intents=1_999,
    size_of=lambda example: len(example.text.encode()) + 160 * (1 + len(example.entities)),
)
FILE_STEMS = NameRules(
    lambda name: re.sub(r"(?i)_(?=usersays|entries)", "-", re.sub(r"[^\w -]", "_", name)).strip(), length=60
)
_MOST_BYTES = 48_000_000
_NO_ENTITY = "sys.ignore"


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


def intents_of(folder: Folder) -> tuple[list[AgentIntent], list[Node]]:
    """The intents, and the files of phrases whose intent's own file is missing."""
    files = {match[0]: file.json for match, file in folder.matching(r"intents/[^/]+\.json")}
    intents = {
        path: AgentIntent(path, content) for path, content in files.items() if not isinstance(content.value, list)
    }
    orphans = []
    for path, content in files.items():
        if path not in intents:
            stem, _, language = path.removesuffix(".json").rpartition("_usersays_")
            if intent := intents.get(f"{stem}.json"):
                intent.phrases[language] = content
            else:
                orphans.append(content)
    return list(intents.values()), orphans


def example_of(phrase: Node) -> AnnotatedText:
    parts = []
    for part in phrase["data"]:
        entity_type = part["meta"].text.removeprefix("@")
        role = dialogflow.role_of(part["alias"].text, entity_type)
        parts.append((part["text"].text, "" if entity_type == _NO_ENTITY else entity_type, role))
    return AnnotatedText.of_parts(parts)


def read(folder: Folder, options: ReadOptions) -> Dataset:
    builder = DatasetBuilder(folder.name, "dialogflow-es", default_language(folder))
    intents, orphans = intents_of(folder)
    for intent in intents:
        labels = [] if intent.is_fallback else [intent.name]
        if labels:
            builder.describe(intent.name, intent.content["description"].text)
        for language, phrases in [("", intent.content["userSays"]), *intent.phrases.items()]:
            builder.add(map(example_of, phrases), *labels, locale=language)
    for phrases in orphans:
        builder.skip_orphans(phrases.file, len(phrases.value))
    for match, file in folder.matching(r"(entities/[^/]+)_entries_[\w-]+\.json"):
        if (about := folder.files.get(f"{match[1]}.json")) and not about.json["isRegexp"]:
            for entry in file.json:
                if "@" not in entry["value"].text:  # a composite entity refers to others
                    builder.add_value(about.json["name"].name, entry["value"].text, entry["synonyms"].texts)
    return builder.dataset()


def write(dataset: Dataset, path: Path) -> ExportReport:
    # The limit on size, unlike the others, is for all languages together.
    share = _MOST_BYTES // max(1, len(set(map(own_tag, dataset.records))))
    conversion = convert(dataset, replace(PLATFORM, most_size=share))
    language, *others = conversion.languages
    agent = {
        "description": NO_REPLACEMENT,
        "language": language,
        "supportedLanguages": others,
        "defaultTimezone": "Europe/London",
        "isPrivate": True,
        "mlMinConfidence": 0.3,
    }
    files = {"package.json": to_json({"version": "1.0.0"}), "agent.json": to_json(agent)}
    examples = conversion.by_intent()
    for name, stem in FILE_STEMS.spellings([FALLBACK, *examples]).items():
        parameters = dialogflow.parameters_of(chain(*examples[name].values()), conversion.losses)
        files[f"intents/{stem}.json"] = to_json(new_intent(name, parameters))
        for code, said in examples[name].items():
            files[f"intents/{stem}_usersays_{code}.json"] = to_json_list(new_phrase(it, parameters) for it in said)
    for name, stem in FILE_STEMS.spellings(conversion.value_lists).items():
        entity = {"id": stable_id("entity", name), "name": name, "isOverridable": True, "isEnum": False}
        entries = [{"value": value, "synonyms": [value, *more]} for value, more in conversion.value_lists[name].items()]
        files[f"entities/{stem}.json"] = to_json(entity)
        files |= {f"entities/{stem}_entries_{code}.json": to_json(entries) for code in (language, *others)}
    write_zip(path, files)
    conversion.warnings += dialogflow.unlisted_languages(PLATFORM, [language, *others])
    return conversion.report(path)


def new_intent(name: str, parameters: dialogflow.Parameters) -> dict[str, Any]:
    declared = [
        {"id": stable_id(name, it), "name": it, "dataType": f"@{entity_type}", "value": f"${it}", "isList": False}
        for (entity_type, _), it in parameters.items()
    ]
    return {
        "id": stable_id("intent", name),
        "name": name,
        "auto": True,
        "contexts": [],
        "responses": [{"resetContexts": False, "affectedContexts": [], "parameters": declared, "messages": []}],
        "priority": 500_000,
        "webhookUsed": False,
        "fallbackIntent": name == FALLBACK,
        "events": [],
    }


def new_phrase(example: Example, parameters: dialogflow.Parameters) -> dict[str, Any]:
    data = [
        {"text": text, "meta": f"@{entity_type}", "alias": parameter, "userDefined": True}
        if parameter
        else {"text": text, "userDefined": False}
        for text, entity_type, parameter in dialogflow.parts_of(example, parameters)
    ]
    id_ = stable_id(*example.labels, example.language, example.text)
    return {"id": id_, "data": data, "isTemplate": False, "count": 0, "updated": 0}
