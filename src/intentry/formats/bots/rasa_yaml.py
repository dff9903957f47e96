"""Rasa's NLU YAML as entries that know their lines, and the lines of new ones."""

import json
import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from typing import Any

from intentry.core.errors import InputError
from intentry.formats.files import File
from intentry.formats.json_nodes import storable

_ESCAPE = re.compile(r"\\[uU]")
_NOT_ASCII = "# Keep this “comment”: in a file that is all ASCII, Rasa takes some backslashes for escapes."


@dataclass(frozen=True)
class NluExample:
    written: str
    """With its annotations."""
    lines: range
    """Counted from 0."""
    has_metadata: bool = False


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


def source_of(file: File) -> str:
    """The text as Rasa parses it: in a file that is all ASCII, it first reads `\\u00e9` as é, wherever that stands."""
    text = file.text.replace("\r\n", "\n").replace("\r", "\n")
    if text.isascii() and _ESCAPE.search(text):
        with suppress(UnicodeError):
            decoded = text.encode().decode("raw_unicode_escape").encode("utf-16", "surrogatepass").decode("utf-16")
            if "".join(decoded.split()).isprintable():  # or else the escapes are YAML's own, within quotes
                return decoded
    return text


def loadable(source: str) -> str:
    """A text that Rasa will parse as it stands, even with `C:\\Users` in it."""
    return f"{source.rstrip()}\n{_NOT_ASCII}\n" if source.isascii() and _ESCAPE.search(source) else source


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
