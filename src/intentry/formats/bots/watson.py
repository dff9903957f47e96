"""IBM Watson Assistant: a dialog or action skill's JSON, and the CSV of examples (which delimited.py reads)."""

import re
from collections import Counter
from dataclasses import replace
from pathlib import Path

from intentry.core.cells import write_csv
from intentry.core.errors import ConflictError
from intentry.core.records import Dataset, name_key
from intentry.formats.bots.builder import AnnotatedText, DatasetBuilder, annotation, offset
from intentry.formats.bots.conversion import Conversion, convert
from intentry.formats.bots.languages import LanguageCodes
from intentry.formats.bots.platforms import (
    EXAMPLES_ONLY,
    EntityRules,
    Example,
    NameRules,
    Platform,
    cut,
    one_line,
    replacing_all,
)
from intentry.formats.export_report import ExportReport
from intentry.formats.files import File
from intentry.formats.json_nodes import Node, to_json
from intentry.formats.options import ReadOptions
from intentry.formats.output import write_bytes

_COUNTEREXAMPLES = "(counterexamples)"
_LANGUAGES = LanguageCodes("ar cs de en es fr it ja ko nl pt-br zh-cn zh-tw", closed=False)
_UNIVERSAL = "xx"


def _clean_name(name: str) -> str:
    name = re.sub(r"(?i)^sys-", "sys_", replacing_all(r"[^\w.-]")(name))
    return name if name.strip(".") else ""


PLATFORM = Platform(
    format="watson",
    names=NameRules(_clean_name, length=128),
    clean_text=one_line,
    text_length=1_024,
    fallback=_COUNTEREXAMPLES,
    repeats="once per intent in any case",
    description_length=128,
    entities=EntityRules(
        names=NameRules(lambda name: _clean_name(name.replace(".", " ")), length=64, if_empty="entity"),
        needs_values=True,
        value_length=64,
        most_types=1_000,
        most_in_all=100_000,
    ),
    languages=_LANGUAGES,
    most_intents=2_000,
    most_examples=25_000,
)
CSV_PLATFORM = replace(
    PLATFORM,
    format="watson-csv",
    fallback=None,
    is_bot=False,
    description_length=0,
    entities=None,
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
    language = file.json["language"].text
    builder = DatasetBuilder(file.name, "watson", "" if language == _UNIVERSAL else language)
    titles = _titles(skill)
    for intent in skill["intents"]:
        name = titles.get(intent["intent"].name, intent["intent"].name)
        builder.describe(name, intent["description"].text)
        builder.add(map(_read_example, intent["examples"]), name)
    builder.add(map(_read_example, skill["counterexamples"]))
    for entity in skill["entities"]:
        for value in entity["values"]:
            if value["type"].text != "patterns":
                builder.add_value(entity["entity"].name, value["value"].text, value["synonyms"].texts)
    return builder.dataset()


def _read_example(example: Node) -> AnnotatedText:
    text, entities = example["text"].text, []
    for mention in example["mentions"]:
        start, end, *_ = (*map(offset, mention["location"]), -1, -1)
        entities.append(annotation(mention["entity"].text, text, start, end))
    return AnnotatedText(text, entities)


def _titles(skill: Node) -> dict[str, str]:
    """An action skill generates its intents' names. Its actions have the readable ones, which may be alike."""
    titles = {action["condition"]["intent"].text: action["title"].text.strip() for action in skill["actions"]}
    uses = Counter(map(name_key, titles.values()))
    return {
        name: title if uses[name_key(title)] == 1 else f"{title} ({name})" for name, title in titles.items() if title
    }


def write(dataset: Dataset, path: Path) -> ExportReport:
    """A skill has one language. The commonest goes to `path`, and each other one beside it, as in `skill.es.json`."""
    if path.suffix.lower() == ".csv":
        return write_examples(dataset, path)
    conversion = convert(dataset, PLATFORM)
    main, *others = conversion.languages
    beside = {language: path.with_name(f"{path.stem}.{language}{path.suffix}") for language in others}
    for other in beside.values():
        if other.is_file() and EXAMPLES_ONLY.encode() not in other.read_bytes():
            raise ConflictError(f"{other} is in the way of one language's skill. Move it, or write to another name.")
    paths = {main: path} | beside
    for language, target in paths.items():
        write_bytes(target, to_json(_skill(dataset.name, conversion, language)))
    return _report(conversion, *paths.values())


def _skill(name: str, conversion: Conversion, language: str) -> dict[str, object]:
    examples = {intent: by_language[language] for intent, by_language in conversion.by_intent().items()}
    return {
        "name": cut(one_line(name), 64),
        "description": f"{EXAMPLES_ONLY} It does not replace a skill with a dialog.",
        "language": language if language in _LANGUAGES else _UNIVERSAL,
        "intents": [
            {"intent": it.name, "description": it.description, "examples": list(map(_example, examples[it.name]))}
            for it in conversion.intents
            if examples[it.name]
        ],
        "counterexamples": list(map(_example, examples.get(_COUNTEREXAMPLES, []))),
        "entities": [
            {
                "entity": entity,
                "values": [{"type": "synonyms", "value": each, "synonyms": values[each]} for each in values],
            }
            for entity, values in conversion.value_lists.items()
        ],
        "dialog_nodes": [],
        "metadata": {"api_version": {"major_version": "v1", "minor_version": "2018-09-20"}},
        "learning_opt_out": True,
    }


def _example(example: Example) -> dict[str, object]:
    mentions = [{"entity": entity.type, "location": [entity.start, entity.end]} for entity in example.entities]
    return {"text": example.text, "mentions": mentions} if mentions else {"text": example.text}


def write_examples(dataset: Dataset, path: Path) -> ExportReport:
    conversion = convert(dataset, CSV_PLATFORM)
    main, everything = conversion.languages[0], conversion.examples
    conversion.examples = [example for example in everything if example.language == main]
    others = len(everything) - len(conversion.examples)
    conversion.losses[f"utterances left out, since a skill has one language ({main})"] += others
    sizes = Counter(example.labels[0] for example in conversion.examples)
    conversion.intents = [intent for intent in conversion.intents if intent.name in sizes]
    # The largest intent first: that its name recurs is what shows a reader that the first row is no header.
    ranks = {name: rank for rank, (name, _) in enumerate(sizes.most_common())}
    write_csv(path, sorted(((it.text, it.labels[0]) for it in conversion.examples), key=lambda row: ranks[row[1]]))
    return _report(conversion, path)


def _report(conversion: Conversion, *paths: Path) -> ExportReport:
    annotated = [entity.type for example in conversion.examples for entity in example.entities]
    for what, count, most in (
        ("intents", len(conversion.intents), 100),
        ("entities", len(conversion.value_lists), 100),
        ("annotated entities", len(set(annotated)), 10),
        ("annotations", len(annotated), 1_000),
    ):
        if count > most:
            conversion.warnings.append(f"Watson's Lite and Trial plans take {most:,} {what}, and these are {count:,}.")
    return conversion.report(*paths)
