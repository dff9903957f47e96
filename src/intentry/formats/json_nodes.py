"""JSON values that know where they stand, so that a wrong shape gives a message and not a traceback."""

import json
import re
import uuid
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from typing import Any

from intentry.core.errors import InputError

_UNSTORABLE = re.compile("[\0\ud800-\udfff]")


def storable(text: str) -> str:
    """Without what no database takes: NUL padding is dropped, and half of an emoji becomes U+FFFD."""
    return _UNSTORABLE.sub(lambda found: "" if found[0] == "\0" else "\ufffd", text)


def to_json(value: object) -> bytes:
    return (json.dumps(value, ensure_ascii=False, indent=2) + "\n").encode(errors="backslashreplace")


def stable_id(*parts: str) -> str:
    """The same for the same content, so that two exports can be compared."""
    return str(uuid.uuid5(uuid.NAMESPACE_OID, "\n".join(parts)))


def to_json_list(items: Iterable[object]) -> bytes:
    """A JSON list with one member a line, which is smaller and much quicker to write than an indented one."""
    return ("[\n" + ",\n".join(map(json.JSONEncoder(ensure_ascii=False).encode, items)) + "\n]\n").encode()


@dataclass(slots=True)
class Node:
    """A part of a JSON document. What is missing or null reads as empty; what has another type is an error."""

    value: Any
    file: str
    path: str = ""
    line: int = 1

    def __getitem__(self, key: str) -> "Node":
        return Node(self._expect(dict, "an object").get(key), self.file, f"{self.path}.{key}", self.line)

    def __iter__(self) -> Iterator["Node"]:
        for index, item in enumerate(self._expect(list, "a list")):
            yield Node(item, self.file, f"{self.path}[{index}]", self.line)

    def __bool__(self) -> bool:
        return bool(self.value)

    def keys(self) -> list[str]:
        return list(self._expect(dict, "an object"))

    def has(self, *keys: str) -> bool:
        return isinstance(self.value, dict) and all(key in self.value for key in keys)

    def items(self) -> list["Node"]:
        """The members of a list, or else this value alone."""
        return list(self) if isinstance(self.value, list) else [self]

    @property
    def first(self) -> "Node":
        """The first member of a list, or else this value."""
        return next(iter(self), self) if isinstance(self.value, list) else self

    @property
    def text(self) -> str:
        return str(self.value) if type(self.value) in (int, float) else storable(self._expect(str, "text"))

    @property
    def texts(self) -> list[str]:
        return [item.text for item in self]

    @property
    def name(self) -> str:
        """Text that may not be blank."""
        if not (name := self.text.strip()):
            raise self.error("is missing or empty")
        return name

    def error(self, problem: str) -> InputError:
        where = f"{self.file}, line {self.line}" if self.line > 1 else self.file
        what = self.path.lstrip(".") or "the content"
        return InputError(f"{where}: {what} {problem}. Correct the file or export it again.")

    def _expect(self, kind: type, called: str) -> Any:
        if self.value is None:
            return kind()
        if not isinstance(self.value, kind):
            raise self.error(f"should be {called}")
        return self.value
