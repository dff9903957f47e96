"""Rasa's NLU YAML: one file, or all those of a project's folder."""

import json
import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from intentry.core.errors import InputError
from intentry.core.records import Dataset
from intentry.formats.bots import platforms
from intentry.formats.bots.builder import Bot
from intentry.formats.export_report import ExportReport
from intentry.formats.files import File, Folder, write_bytes
from intentry.formats.json_nodes import storable
from intentry.formats.options import ReadOptions

FALLBACKS = (platforms.OUT_OF_SCOPE, "nlu_fallback")
_NLU_KEY = re.compile(r"""^ *["']?nlu["']? *:[ \t]*(?:#.*|\[.*|&.*)?$""", re.MULTILINE)
_ANNOTATION = re.compile(
    r"\[(?P<text>[^\[\]]+)\](?:\((?P<short>[^:()]+(?::[^()]+)?)\)|(?P<json>\{[^{}]+\})|\[(?P<many>\s*\{[^\[\]]*)\])"
)
_NOT_TRAINING_DATA = re.compile(r"(?:^|/)(?:tests?|train_test_split|results|models)/")


def _clean_name(name: str) -> str:
    # "+" joins several intents and "/" makes a retrieval intent; "@" and "{" end a name in a story.
    return platforms.replacing_all(r"[\s+/@{}]")(name)


PLATFORM = platforms.Platform(
    format="rasa",
    clean_name=_clean_name,
    clean_text=lambda text: re.sub(r"\](?=[({\[])", "] ", platforms.one_line(text)),
    reserved=FALLBACKS,
    several_labels=True,
)


@dataclass(frozen=True)
class NluExample:
    written: str
    """With its annotations."""
    lines: range
    """Counted from 0."""
    has_metadata: bool = False

    @property
    def text(self) -> str:
        return _ANNOTATION.sub(r"\g<text>", self.written)


@dataclass
class NluItem:
    """One entry of the `nlu` list."""

    kind: str
    name: str
    lines: range
    name_span: tuple[int, int]
    """Where the name stands in the file's text."""
    is_block: bool
    """Whether its examples are the usual `|` block."""
    examples: list[NluExample] = field(default_factory=list)
    description: str = ""
    parts: tuple[str, ...] = ()
    """The intents that an `a+b` name stands for, where our own export says so."""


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


def source_of(file: File) -> str:
    return file.text.replace("\r\n", "\n").replace("\r", "\n")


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


def items_of(name: str, source: str) -> list[NluItem]:
    from ruamel.yaml import YAML
    from ruamel.yaml.error import YAMLError

    try:
        # Composing, not loading: every scalar stays text ("yes", "007") and keeps its place in the file.
        documents = list(YAML(typ="base", pure=True).compose_all(source))
    except (YAMLError, ValueError, AssertionError, OverflowError) as error:
        mark = getattr(error, "problem_mark", None)
        line = mark.line if mark else source.count("\n", 0, getattr(error, "position", 0))
        problem = getattr(error, "problem", None) or str(error).partition("\n")[0]
        raise InputError(
            f"{name}, line {line + 1}: this is not valid YAML ({problem}). Check its indentation, quotes and tabs."
        ) from error
    parser = _Parser(name, source.split("\n"))
    lists = [nlu for document in documents for nlu in parser.values(document, "nlu")]
    return [parser.item(node) for nlu in lists for node in parser.members(nlu, "nlu should be a list")]


@dataclass
class _Parser:
    name: str
    lines: list[str]
    _lines_read: int = 0

    def item(self, node: Any) -> NluItem:
        kinds = [
            (kind, value) for kind in ("intent", "synonym", "lookup", "regex") for value in self.values(node, kind)
        ]
        if len(kinds) != 1 or not isinstance(kinds[0][1].value, str) or not kinds[0][1].value.strip():
            raise self.error(node, "an entry should have one intent, synonym, lookup or regex, with a name")
        (kind, name), blocks = kinds[0], self.values(node, "examples")
        if not blocks and any(key.value not in (kind, "metadata") for key, _ in node.value):
            raise self.error(node, "an entry's examples should stand under `examples`")
        span = (name.start_mark.index, name.end_mark.index)
        is_block = len(blocks) == 1 and getattr(blocks[0], "style", None) == "|"
        item = NluItem(kind, storable(name.value).strip(), self.lines_of(node), span, is_block)
        item.examples = [example for block in blocks for example in self.examples(block)]
        for metadata in self.values(node, "metadata"):
            for about in self.values(metadata, "description"):
                item.description = storable(about.value) if isinstance(about.value, str) else ""
            for parts in self.values(metadata, "intents"):
                item.parts = tuple(part.value for part in parts.value) if parts.id == "sequence" else ()
        return item

    def examples(self, block: Any) -> Iterator[NluExample]:
        self._lines_read += len(self.lines_of(block))
        if self._lines_read > 10 * len(self.lines):
            raise self.error(block, "aliases repeat these examples too often")
        if block.id != "scalar":
            for member in self.members(block, "examples should be a block or a list"):
                texts = [member] if member.id == "scalar" else self.values(member, "text")
                if not texts or texts[0].id != "scalar":
                    raise self.error(member, "an example should be text: write `examples: |` above plain examples")
                yield NluExample(storable(texts[0].value).strip(), self.lines_of(member), member.id != "scalar")
            return
        for number, line in enumerate(block.value.split("\n"), start=block.start_mark.line + (block.style == "|")):
            if line.strip().startswith("-") and block.style != ">":
                yield NluExample(storable(line.strip()[1:]).strip(), range(number, number + 1))
            elif line.strip() and not line.strip().startswith("#"):
                raise InputError(
                    f"{self.name}, line {number + 1}: an example should be on a line of its own that starts with "
                    '"- ", below "examples: |". Rasa would not read this one as it is meant. Correct or remove it.'
                )

    def values(self, node: Any, key: str) -> list[Any]:
        return [value for name, value in node.value if name.value == key] if node.id == "mapping" else []

    def members(self, node: Any, otherwise: str) -> list[Any]:
        if node.id != "sequence" and node.value != "":
            raise self.error(node, otherwise)
        return list(node.value)

    def lines_of(self, node: Any) -> range:
        """Without the blank lines and comments that the parser counts to a node's end."""
        first, end = node.start_mark.line, node.end_mark
        stop = end.line + bool(end.line < len(self.lines) and self.lines[end.line][: end.column].strip())
        while stop > first + 1 and self.lines[stop - 1].strip()[:1] in ("", "#"):
            stop -= 1
        return range(first, stop)

    def error(self, node: Any, problem: str) -> InputError:
        return InputError(f"{self.name}, line {node.start_mark.line + 1}: {problem}. Correct the file.")


def _dataset(name: str, items: list[NluItem], *, splits: bool) -> Dataset:
    bot, labels = Bot(name, "rasa"), labels_by_name(items, splits=splits)
    entity_of: dict[str, str] = {}
    for item in items:
        for example in item.examples:
            if item.kind == "intent":
                bot.add([example.text], *labels[item.name], row=example.lines.start + 1)
                for entity, text, value in _annotations(example.written):
                    entity_of |= {text: entity, value: entity}
                    if value != text:
                        bot.add_value(entity, value, [text])
            elif item.kind == "lookup":
                entity_of[example.written] = item.name
                bot.add_value(item.name, example.written)
        if item.kind == "intent" and labels[item.name] == (item.name,):
            bot.describe(item.name, item.description)
    for item in items:
        if item.kind == "synonym":
            # Rasa's synonyms have no type, so take it from a lookup or an annotation that uses one of them.
            synonyms = [example.written for example in item.examples]
            types = (entity_of[each] for each in (item.name, *synonyms) if each in entity_of)
            bot.add_value(next(types, item.name), item.name, synonyms)
    return bot.dataset()


def _annotations(written: str) -> Iterator[tuple[str, str, str]]:
    """Each annotation's entity, text and value."""
    for found in _ANNOTATION.finditer(written):
        if found["short"]:
            entity, _, value = found["short"].partition(":")
            yield entity, found["text"], value or found["text"]
            continue
        try:
            listed = json.loads(f"[{found['json'] or found['many']}]")
        except ValueError:
            continue
        for each in listed:
            if isinstance(each, dict) and isinstance(each.get("entity"), str):
                yield storable(each["entity"]), found["text"], storable(str(each.get("value", found["text"])))


def write(dataset: Dataset, path: Path) -> ExportReport:
    fitted = platforms.fit(dataset, PLATFORM)
    descriptions = {intent.name: intent.description for intent in fitted.intents}
    groups: dict[tuple[str, ...], list[str]] = defaultdict(list)
    for example in fitted.examples:
        groups[tuple(sorted(example.labels))].append(example.text)
    lines = [f"# {platforms.NO_REPLACEMENT}", 'version: "3.1"', "nlu:"]
    for labels, texts in groups.items():
        lines += item_lines("intent", labels, texts, descriptions.get("+".join(labels), ""))
    for entity, values in fitted.value_lists.items():
        lines += item_lines("lookup", [entity], list(values))
        lines += [line for value, others in values.items() if others for line in item_lines("synonym", [value], others)]
    write_bytes(path, "\n".join([*lines, ""]).encode())
    fitted.warnings.append("To update your own bot and keep all of that, give --into ORIGINAL.")
    if any(len(labels) > 1 for labels in groups):
        fitted.warnings.append(MULTI_INTENT_ADVICE)
    if thin := sum(len(texts) < 2 for texts in groups.values()):
        fitted.warnings.append(f"Rasa wants two examples of each intent, and {thin:,} of these have one.")
    return fitted.report(path)


MULTI_INTENT_ADVICE = (
    "Several intents on one example are written as a+b. For Rasa to split them, set "
    'intent_tokenization_flag: true and intent_split_symbol: "+" on the tokenizer in config.yml.'
)


def item_lines(kind: str, names: Sequence[str], texts: Sequence[str], description: str = "") -> list[str]:
    lines = [f"- {kind}: {scalar('+'.join(names))}"]
    if len(names) > 1:
        lines += ["  metadata:", f"    intents: [{', '.join(map(scalar, names))}]"]
    elif description:
        lines += ["  metadata:", f"    description: {scalar(description)}"]
    return [*lines, "  examples: |", *(f"    - {text}" for text in texts)]


def scalar(text: str) -> str:
    """Quoted, unless every YAML reader takes it for text as it stands."""
    is_keyword = text.lower() in ("y", "n", "yes", "no", "on", "off", "true", "false", "null")
    plain = re.fullmatch(r"[A-Za-z][\w.+/-]*", text) and not is_keyword
    return text if plain else json.dumps(text, ensure_ascii=False)
