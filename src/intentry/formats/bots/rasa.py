"""A Rasa bot's training data: one NLU file, or all those of a project's folder."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path

from intentry.core.records import Dataset
from intentry.formats.bots import rasa_markup
from intentry.formats.bots.builder import DatasetBuilder
from intentry.formats.bots.conversion import convert
from intentry.formats.bots.platforms import (
    NO_REPLACEMENT,
    OUT_OF_SCOPE,
    EntityRules,
    NameRules,
    Platform,
    replacing_all,
)
from intentry.formats.bots.rasa_yaml import NluItem, item_lines, items_of, loadable, source_of
from intentry.formats.export_report import ExportReport
from intentry.formats.files import File, Folder
from intentry.formats.options import ReadOptions
from intentry.formats.output import write_bytes

FALLBACKS = (OUT_OF_SCOPE, "nlu_fallback")
MULTI_INTENT_ADVICE = (
    "Several intents on one example are written as a+b. For Rasa to split them, set "
    'intent_tokenization_flag: true and intent_split_symbol: "+" on the tokenizer in config.yml.'
)
_NLU_KEY = re.compile(r"""^ *["']?nlu["']? *:[ \t]*(?:#.*|\[.*|&.*)?$""", re.MULTILINE)
_NOT_TRAINING_DATA = re.compile(r"(?:^|/)(?:tests?|train_test_split|results|models)/")


def _clean_name(name: str) -> str:
    # "+" joins several intents, and "@" and "{" end a name in a story. One "/" makes a retrieval intent.
    intent, *key = list(filter(None, map(replacing_all(r"[\s+@{}]"), name.split("/")))) or [""]
    return f"{intent}/{'_'.join(key)}" if key else intent


PLATFORM = Platform(
    format="rasa",
    names=NameRules(_clean_name, reserved=FALLBACKS),
    clean_text=rasa_markup.clean_text,
    can_join=lambda name: "/" not in name,
    entities=EntityRules(
        can_annotate=rasa_markup.can_annotate,
        annotates_out_of_scope=True,
        several_on_a_span=True,
        roles=True,
        groups=True,
        ignores_case=False,
    ),
)


def recognises(file: File, options: ReadOptions) -> bool:
    if file.suffix in (".yml", ".yaml"):
        return bool(_NLU_KEY.search(source_of(file)))
    return bool(_NLU_KEY.search(file.head)) and "examples" in file.head


def recognises_folder(folder: Folder, options: ReadOptions) -> bool:
    is_project = bool(folder.matching(r"(domain|config)\.ya?ml"))
    return (is_project or len(folder.matching(r".*\.ya?ml")) == len(folder.files)) and bool(nlu_files(folder))


def nlu_files(folder: Folder) -> dict[str, File]:
    yaml = {match[0]: file for match, file in folder.matching(r".*\.ya?ml") if not _NOT_TRAINING_DATA.search(match[0])}
    return {path: file for path, file in yaml.items() if recognises(file, ReadOptions())}


def read(file: File, options: ReadOptions) -> Dataset:
    return _dataset(file.name, items_of(file.name, source_of(file)), splits=False)


def read_folder(folder: Folder, options: ReadOptions) -> Dataset:
    items = [item for file in nlu_files(folder).values() for item in items_of(file.name, source_of(file))]
    return _dataset(folder.name, items, splits=splits_on_plus(folder))


def splits_on_plus(folder: Folder) -> bool:
    setting = re.compile(r"""^[ \t-]*intent_split_symbol: *["']?\+""", re.MULTILINE)
    return any(setting.search(source_of(file)) for _, file in folder.matching(r"config\.ya?ml"))


def labels_by_name(items: Sequence[NluItem], *, splits: bool) -> dict[str, tuple[str, ...]]:
    """The intents that each name stands for: none for a fallback.

    To Rasa `a+b` is one name unless the bot's settings split it, so it is here, unless `a` and `b` are intents too.
    """
    names = {item.name for item in items if item.kind == "intent"}
    told = {item.name for item in items if item.parts == tuple(item.name.split("+"))}
    labels = {}
    for name in names:
        parts = tuple(filter(None, map(str.strip, name.split("+"))))
        split = parts and (splits or name in told or names.issuperset(parts))
        labels[name] = () if name in FALLBACKS else parts if split else (name,)
    return labels


def _dataset(name: str, items: list[NluItem], *, splits: bool) -> Dataset:
    builder, labels = DatasetBuilder(name, "rasa"), labels_by_name(items, splits=splits)
    for item in items:
        for example in item.examples:
            if item.kind == "intent":
                builder.add([rasa_markup.parse(example.written)], *labels[item.name], row=example.lines.start + 1)
            elif item.kind == "lookup":
                builder.add_value(item.name, example.written)
        if item.kind == "intent" and labels[item.name] == (item.name,):
            builder.describe(item.name, item.description)
    synonyms = [(item.name, [each.written for each in item.examples]) for item in items if item.kind == "synonym"]
    add_synonyms(builder, synonyms)
    return builder.dataset()


def add_synonyms(builder: DatasetBuilder, synonyms_by_value: Iterable[tuple[str, list[str]]]) -> None:
    """Rasa's synonyms have no type, so each set takes that of a lookup or an annotation that uses one of them."""
    type_of = builder.types_by_phrase()
    for value, synonyms in synonyms_by_value:
        types = (type_of[each] for each in (value, *synonyms) if each in type_of)
        builder.add_value(next(types, value), value, synonyms)


def write(dataset: Dataset, path: Path) -> ExportReport:
    conversion = convert(dataset, PLATFORM)
    descriptions = {intent.name: intent.description for intent in conversion.intents}
    groups: dict[tuple[str, ...], list[str]] = defaultdict(list)
    for example in conversion.examples:
        groups[tuple(sorted(example.labels))].append(rasa_markup.marked_up(example))
    lines = [f"# {NO_REPLACEMENT}", 'version: "3.1"', "nlu:"]
    for labels, texts in groups.items():
        lines += item_lines("intent", labels, texts, descriptions.get("+".join(labels), ""))
    for entity, values in conversion.value_lists.items():
        lines += item_lines("lookup", [entity], list(values)) if values else []
        lines += [line for value, others in values.items() if others for line in item_lines("synonym", [value], others)]
    write_bytes(path, loadable("\n".join([*lines, ""])).encode())
    conversion.warnings += retrieval_advice(descriptions)
    if any(len(labels) > 1 for labels in groups):
        conversion.warnings.append(MULTI_INTENT_ADVICE)
    if thin := sum(len(texts) < 2 for texts in groups.values()):
        conversion.warnings.append(f"Rasa wants two examples of each intent, and {thin:,} of these have one.")
    return conversion.report(path)


def retrieval_advice(names: Iterable[str]) -> Iterator[str]:
    if responses := [f"utter_{name}" for name in names if "/" in name]:
        yield f"To Rasa a name with a slash is a retrieval intent, which needs its response: {', '.join(responses)}."
