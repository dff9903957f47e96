"""Applies an update to a Dialogflow ES agent. A file that it does not concern is copied byte for byte."""

import json
from collections import defaultdict
from collections.abc import Iterator
from typing import Any

from intentry.formats.bots import dialogflow
from intentry.formats.bots import dialogflow_es as es
from intentry.formats.bots.entities import ANNOTATIONS_LEFT_OUT
from intentry.formats.bots.platforms import Example
from intentry.formats.bots.updates import BotUpdate, Labels, ProjectLabels, UpdatedFiles, plan_update
from intentry.formats.files import Folder
from intentry.formats.json_nodes import Node, to_json

_EMBEDDED = ""  # stands for the language of phrases that a very old export keeps in the intent's own file


def edit(folder: Folder, project_labels: ProjectLabels) -> UpdatedFiles:
    (intents, _), default = es.intents_of(folder), es.default_language(folder).lower() or "en"
    lists = [
        (intent, language, list(phrases))
        for intent in intents
        for language, phrases in [(_EMBEDDED, intent.content["userSays"]), *intent.phrases.items()]
    ]
    placed = [(intent, language, phrase) for intent, language, phrases in lists for phrase in phrases]
    examples = [
        Example(es.example_of(phrase).text, () if intent.is_fallback else (intent.name,), language.lower() or default)
        for intent, language, phrase in placed
    ]
    used = list(dict.fromkeys(example.language for example in examples))
    supported = folder.files["agent.json"].json["supportedLanguages"].texts if "agent.json" in folder.files else []
    update = plan_update(
        examples,
        [intent.name for intent in intents if not intent.is_fallback],
        [*(used if len(used) == 1 else []), default, *used, *map(str.lower, filter(None, supported))],
        project_labels,
        es.PLATFORM,
        reserved=[intent.name for intent in intents if intent.is_fallback],
    )

    agent = _Agent(intents, update, default)
    for at, target in update.moves.items():
        intent, language, phrase = placed[at]
        agent.remove(intent, language, phrase.value)
        if target is not None:
            agent.add(target, examples[at].language, phrase.value)
    types = {file.json["name"].text for _, file in folder.matching(r"entities/[^/]+\.json") if file.json.has("name")}
    for example in update.additions:
        known = tuple(it for it in example.entities if it.type in types or it.type.startswith(dialogflow.SYSTEM))
        update.losses[ANNOTATIONS_LEFT_OUT] += len(example.entities) - len(known)
        annotated = example._replace(entities=known)
        parameters = dialogflow.parameters_of([annotated], update.losses)
        agent.add(example.labels, example.language, es.new_phrase(annotated, parameters))
    return UpdatedFiles(update, agent.changed_files(), list(_stale(intents, update)), list(agent.warnings()))


class _Agent:
    """The agent's intents, and the contents of those files that have changed."""

    def __init__(self, intents: list[es.AgentIntent], update: BotUpdate, default_language: str) -> None:
        self._update, self._default_language = update, default_language
        self._stems = [intent.path.partition("/")[2].removesuffix(".json") for intent in intents]
        self._by_labels: dict[Labels, es.AgentIntent] = {}
        self._contents: dict[str, Any] = {}
        self._removed: set[int] = set()
        self._undeclared: dict[str, set[str]] = defaultdict(set)
        # Of several fallback intents, the one with no context answers everywhere.
        for intent in sorted(intents, key=lambda intent: bool(intent.content["contexts"])):
            name = update.renames.get(intent.name, intent.name)
            self._by_labels.setdefault(() if intent.is_fallback else (name,), intent)
            if name != intent.name:
                self._own_content(intent)["name"] = name

    def remove(self, intent: es.AgentIntent, language: str, phrase: Any) -> None:
        self._phrases(intent, language)
        self._removed.add(id(phrase))

    def add(self, labels: Labels, language: str, phrase: Any) -> None:
        intent = self._by_labels.get(labels) or self._new_intent(labels)
        embeds = intent.content.has("userSays") and language == self._default_language
        spelt = next((each for each in intent.phrases if each.lower() == language), language)
        self._phrases(intent, _EMBEDDED if embeds else spelt).append(dict(phrase))
        declared = {each["name"].text for response in intent.content["responses"] for each in response["parameters"]}
        if missing := {part["alias"].text for part in Node(phrase, intent.path)["data"]} - declared - {""}:
            self._undeclared["+".join(labels) or intent.name] |= missing

    def changed_files(self) -> dict[str, bytes]:
        for content in self._contents.values():
            phrases = content if isinstance(content, list) else content.get("userSays") or []
            phrases[:] = [phrase for phrase in phrases if id(phrase) not in self._removed]
        return {path: to_json(content) for path, content in self._contents.items()}

    def warnings(self) -> Iterator[str]:
        for name, parameters in self._undeclared.items():
            yield f"Phrases now in {name} need parameters that it lacks. Add: {', '.join(sorted(parameters))}."
        if self._update.new_intents:
            yield f"These new intents have no response yet: {', '.join(self._update.new_intents)}."
        if self._update.retired:
            yield f"Check whether your webhook's code names {', '.join(self._update.retired)}."

    def _own_content(self, intent: es.AgentIntent) -> Any:
        return self._contents.setdefault(intent.path, dict(intent.content.value))

    def _phrases(self, intent: es.AgentIntent, language: str) -> Any:
        if language == _EMBEDDED:
            content = self._own_content(intent)
            content["userSays"] = content.get("userSays") or []
            return content["userSays"]
        existing = intent.phrases[language].value if language in intent.phrases else []
        return self._contents.setdefault(intent.phrases_path(language), existing)

    def _new_intent(self, labels: Labels) -> es.AgentIntent:
        name = labels[0] if labels else es.FALLBACK
        self._stems.append(es.FILE_STEMS.spellings([name], self._stems)[name])
        path = f"intents/{self._stems[-1]}.json"
        intent = self._by_labels[labels] = es.AgentIntent(path, Node(es.new_intent(name, {}), path))
        self._own_content(intent)
        return intent


def _stale(intents: list[es.AgentIntent], update: BotUpdate) -> Iterator[str]:
    """Intents that were emptied but keep their responses, and contexts and follow-ups that go by an old name."""
    for retired in (intent for intent in intents if intent.name in update.retired):
        name, fate = retired.name, update.retired[retired.name]
        if name not in update.renames:
            yield f"{retired.path}: still defines {name}, which was {fate}, with its responses"
        context = f"{name.replace(' ', '')}-followup".lower()
        for intent in intents:
            follows = intent.content["parentId"] and intent.content["parentId"].text == retired.content["id"].text
            if follows or context in json.dumps(intent.content.value, ensure_ascii=False).lower():
                what = "follows up" if follows else "has a context named after"
                yield f"{intent.path}: {what} {name}, which was {fate}"
