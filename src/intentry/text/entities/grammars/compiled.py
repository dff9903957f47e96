"""A grammar as plain productions: the form in which it is matched, and in which a model carries it."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any, Literal, NamedTuple, Self

Symbol = int | str
"""A number names a rule. A string is a run of letters, one other character, or a /pattern/ for a whole word."""

Role = Literal["match", "except", "cue", "cued"]


class Start(NamedTuple):
    rule: int
    type: str
    role: Role


@dataclass(frozen=True)
class CompiledGrammar:
    name: str
    productions: list[tuple[int, list[Symbol]]]
    starts: list[Start]
    glues: bool
    """Terminals may run together within a word, as in BNF. In speech grammars only single characters may."""
    spaces: bool
    """It has a terminal for the space, so a spelling may run across words."""

    @classmethod
    def from_data(cls, data: Mapping[str, Any]) -> Self:
        productions = [(rule, body) for rule, body in data["productions"]]
        return cls(
            data["name"], productions, [Start(*start) for start in data["starts"]], data["glues"], data["spaces"]
        )


def is_pattern(symbol: Symbol) -> bool:
    return isinstance(symbol, str) and len(symbol) > 2 and symbol[0] == "/"


def rules_that_can_end(productions: list[tuple[int, list[Symbol]]], *, with_terminals: bool) -> set[int]:
    """The rules that derive some sentence or, without terminals, the empty one. Takes linear time."""
    usable = [(rule, body) for rule, body in productions if with_terminals or all(isinstance(s, int) for s in body)]
    missing = [{symbol for symbol in body if isinstance(symbol, int)} for _, body in usable]
    users: dict[int, list[int]] = {}
    for index, needed in enumerate(missing):
        for rule in needed:
            users.setdefault(rule, []).append(index)
    found: set[int] = set()
    ready = [rule for (rule, _), needed in zip(usable, missing, strict=True) if not needed]
    while ready:
        if (rule := ready.pop()) in found:
            continue
        found.add(rule)
        for index in users.get(rule, ()):
            missing[index].discard(rule)
            if not missing[index]:
                ready.append(usable[index][0])
    return found
