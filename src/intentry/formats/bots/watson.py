"""IBM Watson Assistant: a dialog or action skill's JSON, and the CSV of examples (which delimited.py reads)."""

import re
from collections import Counter
from dataclasses import replace
from pathlib import Path

from intentry.core.cells import write_csv
from intentry.core.records import Dataset, name_key
from intentry.formats.bots import platforms
from intentry.formats.bots.builder import Bot
from intentry.formats.export_report import ExportReport
from intentry.formats.files import File, write_bytes
from intentry.formats.json_nodes import Node, to_json
from intentry.formats.options import ReadOptions

_COUNTEREXAMPLES = "(counterexamples)"


def _clean_name(name: str) -> str:
    name = re.sub(r"(?i)^sys-", "sys_", platforms.replacing_all(r"[^\w.-]")(name))
    return name if name.strip(".") else ""


PLATFORM = platforms.Platform(
    format="watson",
    clean_name=_clean_name,
    clean_text=platforms.one_line,
    fallback=_COUNTEREXAMPLES,
    name_length=128,
    text_length=1_024,
    description_length=128,
    repeats="once per intent in any case",
    most_intents=2_000,
    most_examples=25_000,
)
CSV_PLATFORM = replace(
    PLATFORM,
    format="watson-csv",
    fallback=None,
    is_bot=False,
    descriptions=False,
    value_lists=False,
    text_length=1_023,  # leaves room for the apostrophe that guards a formula
    most_size=10_000_000,
    size_of=lambda example: len(f"{example.text}{example.labels[0]}".encode()) + example.text.count('"') + 7,
)


def recognises(file: File, options: ReadOptions) -> bool:
    if not file.is_json:
        return False
    root = file.documents[0]
    skill = root["workspace"] if root.has("workspace") else root
    if not skill.has("intents") or not isinstance(skill["intents"].value, list):
        return False
    first = skill["intents"].first
    has_objects = first.has("intent", "examples") and first["examples"].first.has("text")
    return has_objects or any(map(skill.has, ("dialog_nodes", "counterexamples", "actions")))


def read(file: File, options: ReadOptions) -> Dataset:
    skill = file.json["workspace"] or file.json
    bot = Bot(file.name, "watson", file.json["language"].text)
    titles = _titles(skill)
    for intent in skill["intents"]:
        name = titles.get(intent["intent"].name, intent["intent"].name)
        bot.describe(name, intent["description"].text)
        bot.add((example["text"].text for example in intent["examples"]), name)
    bot.add(example["text"].text for example in skill["counterexamples"])
    for entity in skill["entities"]:
        for value in entity["values"]:
            if value["type"].text != "patterns":
                bot.add_value(entity["entity"].name, value["value"].text, value["synonyms"].texts)
    return bot.dataset()


def _titles(skill: Node) -> dict[str, str]:
    """An action skill generates its intents' names. Its actions have the readable ones, which may be alike."""
    titles = {action["condition"]["intent"].text: action["title"].text.strip() for action in skill["actions"]}
    uses = Counter(map(name_key, titles.values()))
    return {
        name: title if uses[name_key(title)] == 1 else f"{title} ({name})" for name, title in titles.items() if title
    }


def write(dataset: Dataset, path: Path) -> ExportReport:
    if path.suffix.lower() == ".csv":
        return write_examples(dataset, path)
    fitted = platforms.fit(dataset, PLATFORM)
    texts = fitted.texts_by_intent()

    def examples(name: str) -> list[dict[str, str]]:
        return [{"text": text} for said in texts[name].values() for text in said]

    skill = {
        "name": platforms.one_line(dataset.name)[:64],
        "description": f"{platforms.EXAMPLES_ONLY} It does not replace a skill with a dialog.",
        "language": fitted.languages[0],
        "intents": [
            {"intent": intent.name, "description": intent.description, "examples": examples(intent.name)}
            for intent in fitted.intents
        ],
        "counterexamples": examples(_COUNTEREXAMPLES),
        "entities": [
            {
                "entity": name,
                "values": [{"type": "synonyms", "value": each, "synonyms": values[each]} for each in values],
            }
            for name, values in fitted.value_lists.items()
        ],
        "dialog_nodes": [],
        "metadata": {"api_version": {"major_version": "v1", "minor_version": "2018-09-20"}},
        "learning_opt_out": True,
    }
    write_bytes(path, to_json(skill))
    return _report(fitted, path)


def write_examples(dataset: Dataset, path: Path) -> ExportReport:
    fitted = platforms.fit(dataset, CSV_PLATFORM)
    texts = {name: [text for said in each.values() for text in said] for name, each in fitted.texts_by_intent().items()}
    # The largest intent first: that its name recurs is what shows a reader that the first row is no header.
    write_csv(
        path, ((text, name) for name in sorted(texts, key=lambda name: -len(texts[name])) for text in texts[name])
    )
    return _report(fitted, path)


def _report(fitted: platforms.Fitted, path: Path) -> ExportReport:
    if len(fitted.intents) > 100:
        fitted.warnings.append(
            f"Watson's Lite and Trial plans take 100 intents, and these are {len(fitted.intents):,}."
        )
    return fitted.report(path)
