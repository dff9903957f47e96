"""Carrying a draft's edits over to settings that have changed since it was begun."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any

from intentry.project.rules.drafts import Draft, Row, digest, key_of, plain_parts


@dataclass(frozen=True)
class Merged:
    draft: Draft
    overwrites: tuple[str, ...]
    """The parts that were changed on both sides. The draft's edit is the one that is kept."""


def merged(mine: Draft, saved: Draft) -> Merged:
    """Each part is as it is `saved`, unless the draft has edited it."""
    overwrites: list[str] = []

    def choose(key: str, edited: Any, now: Any) -> Any:
        if digest(edited) == mine.base.get(key):
            return now
        if now is not None and digest(now) not in (mine.base.get(key), digest(edited)):
            overwrites.append(key)
        return edited

    def rows(edited: Sequence[Row], now: Sequence[Row]) -> tuple[Row, ...]:
        others = {key_of(row): row for row in now}
        chosen = [choose(key_of(row), row, others.pop(key_of(row), None)) for row in edited]
        chosen += [choose(key, None, row) for key, row in others.items()]
        order = _order([key_of(row) for row in edited], [key_of(row) for row in now], mine.base)
        return tuple(sorted(filter(None, chosen), key=lambda row: order.index(key_of(row))))

    now = plain_parts(saved)
    parts = {key: choose(key, edited, now[key]) for key, edited in plain_parts(mine).items()}
    features = replace(saved.features, **{name: parts.pop(name) for name in vars(saved.features)})
    rules, entities = rows(mine.rules, saved.rules), rows(mine.entities, saved.entities)
    return Merged(replace(saved, rules=rules, entities=entities, features=features, **parts), tuple(overwrites))


def _order(edited: list[str], now: list[str], base: Mapping[str, str]) -> list[str]:
    """The draft's order if it has moved rows, else the saved one. Each other row follows the one that it followed."""
    moved = [key for key in edited if key in base] != [key for key in base if key in edited]
    order, others = (list(edited), now) if moved else (list(now), edited)
    at = 0
    for key in others:
        if key not in order:
            order.insert(at, key)
        at = order.index(key) + 1
    return order
