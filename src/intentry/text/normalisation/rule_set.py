"""Normalisation rules as data, and the built-in set."""

import tomllib
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cache
from importlib.resources import files
from typing import Any, Literal, Self

import regex

from intentry.text.normalisation.folding import folded

_APOSTROPHES = "'’‘ʼ`"
_LITERAL = regex.compile(r"\\.|\[\^?\]?(?:\\.|\[:\w+:\]|[^\]])*\]|\(\?P?<\w+>|(['`]|[^\x00-\x7f])", regex.DOTALL)
_VERBOSE = regex.compile(r"\(\?[a-z]*x")


@dataclass(frozen=True, slots=True)
class Rule:
    r"""A mapping from what `pattern` matches to `replacement`, in which \1 is the first group. Case is ignored."""

    name: str
    pattern: str
    replacement: str = ""
    description: str = ""
    whole_words: bool = True
    cleans: bool = False
    """It removes what is not speech, so the sentence encoder does not see it either."""
    action: Literal["replace", "join", "numbers"] = "replace"
    """Instead of a replacement, "join" closes the spaces in a match and "numbers" writes its numbers in digits."""
    languages: tuple[str, ...] = ()
    """The languages for which it is on unless switched off. Empty means all."""
    needs: str = ""
    """A short cut: words and characters, one of which a text must hold for the pattern to match. 0 is any digit."""
    built_in: bool = False

    @classmethod
    def from_data(cls, data: Mapping[str, Any]) -> Self:
        fields: dict[str, Any] = {**data, "languages": tuple(data.get("languages", ()))}
        return cls(**fields)


@cache
def built_in_rules() -> tuple[Rule, ...]:
    data = tomllib.loads((files("intentry.text.normalisation") / "rules.toml").read_text(encoding="utf-8"))

    def expanded(text: str) -> str:
        return regex.sub(r"%([A-Z_]+)%", lambda name: f"(?:{expanded(data['parts'][name[1]])})", text)

    return tuple(
        Rule.from_data(
            {"languages": ["en"], **rule, "name": name, "pattern": expanded(rule["pattern"]), "built_in": True}
        )
        for name, rule in data["rules"].items()
    )


def as_folded(rule: Rule, language: str) -> Rule:
    """A person's rule, so that it matches what they meant: either apostrophe, "Straße" once it has become "strasse",
    and each line of the pattern as an alternative, since no text has a line break by then."""

    def spellings(found: regex.Match[str]) -> str:
        if (typed := found[1]) is None:
            return found[0]
        if typed in _APOSTROPHES:
            return f"[{_APOSTROPHES}]"
        new = folded(f"|{typed}|", language)[1:-1]
        return typed if new == typed.lower() else f"(?:{typed}|{regex.escape(new)})"

    lines = [line.strip() for line in rule.pattern.split("\n") if line.strip()]
    pattern = "|".join(lines) if "\n" in rule.pattern and not _VERBOSE.search(rule.pattern) else rule.pattern
    return replace(rule, pattern=_LITERAL.sub(spellings, pattern))


def synonym_rule(word: str, synonyms: Sequence[str]) -> Rule:
    """The many-to-one mapping that reads each of `synonyms` as `word`."""
    longest_first = sorted({" ".join(phrase.split()) for phrase in synonyms} - {""}, key=lambda s: (-len(s), s))
    return Rule(
        name="synonyms-of-" + "-".join(word.lower().split()),
        pattern="|".join(regex.escape(phrase, literal_spaces=True) for phrase in longest_first),
        replacement=word.strip().replace("\\", r"\\"),
        description=f"Synonyms of {word.strip()}",
    )
