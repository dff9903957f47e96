"""The words by which a language joins requests, asks for things and turns them down. They are in wording.toml."""

import tomllib
from collections.abc import Mapping
from dataclasses import dataclass, fields
from functools import cache
from importlib.resources import files
from typing import Any, Self, TypeAlias

import regex

Pattern: TypeAlias = regex.Pattern[str]

_NEVER = "(?!)"


@dataclass(frozen=True)
class LanguageWording:
    """A language that has none of these is read by its punctuation alone."""

    joining: Pattern
    """Stands between two requests."""
    padding: Pattern
    """May stand anywhere within another pattern."""
    negating: Pattern
    """Without these words, a refusal says the opposite."""
    hinting: Pattern
    """A text with none of these and no negating word holds no refusal, which saves looking for one."""
    leading: Pattern
    """Belongs to a refusal that it stands before."""
    continuing: Pattern
    """Carries a refusal on: "do not cancel or change it"."""
    opening: Pattern
    """Starts a new clause, where there is no punctuation to show it."""
    asking: Pattern
    firm: Pattern
    """Turns something down, even if nothing else is asked for."""
    firm_after: Pattern
    soft: Pattern
    """Turns something down if something else is asked for, and may otherwise be the request."""
    soft_after: Pattern
    other: Pattern
    """Any other no, but one that tells of a trouble. It is soft, unless it makes its clause a clearer request."""
    quoting: Pattern
    """Starts the foot of an e-mail: its signature, and the earlier messages that it quotes."""
    stopping: Pattern
    keep: str
    """Not `stopping` something is, in a word, this."""

    @classmethod
    def from_data(cls, data: Mapping[str, str]) -> Self:
        try:
            patterns = {name: regex.compile(data[name], regex.IGNORECASE) for name in _patterns()}
        except regex.error as error:
            raise ValueError(error) from error
        return cls(**patterns, keep=data["keep"])

    def to_data(self) -> dict[str, str]:
        return {name: getattr(self, name).pattern for name in _patterns()} | {"keep": self.keep}


@cache
def built_in_wording(language: str) -> LanguageWording:
    languages = tomllib.loads((files("intentry.model.default") / "wording.toml").read_text(encoding="utf-8"))
    entries = languages.get(language, {})
    patterns = {name: _expanded(entries, name) for name in _patterns()}
    return LanguageWording.from_data(patterns | {"keep": entries.get("keep", "")})


def _patterns() -> list[str]:
    return [field.name for field in fields(LanguageWording) if field.type is not str]


def _expanded(entries: Mapping[str, Any], name: str) -> str:
    if name not in entries:
        return _NEVER
    pattern = regex.sub(r"%(\w+)%", lambda part: f"(?:{entries['parts'][part[1]]})", "|".join(entries[name]))
    pattern = pattern.replace(" ?", r"\s*").replace(" ", r"\s+").replace("'", "['’]")
    return rf"(?:\b|(?=-))(?:{pattern})(?:(?<!\w)|(?!['’]?\w))"
