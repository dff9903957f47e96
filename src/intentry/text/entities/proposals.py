"""Proposes entity types from a log, where many families differ in one slot only."""

from collections import Counter, defaultdict
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass
from itertools import chain

import numpy as np

from intentry.text.settings import as_name
from intentry.text.terms import word_lists

_MIN_VALUES = 3
_MAX_VALUE_WORDS = 3
_ENOUGH_CONFIRMED = 20
"""With this many values seen in several contexts, those seen in one only are left out."""
_SHARED_VALUES = 0.4
_MAX_WORDS = 14
_CONTEXTS_SHOWN = 5
_BLANK = "___"

_Words = tuple[str, ...]
_Context = tuple[_Words, _Words]


@dataclass(frozen=True)
class Proposal:
    name: str
    values: tuple[str, ...]
    """Best attested first."""
    contexts: tuple[str, ...]
    """Sentences in which the values were found, such as "fly to ___"."""
    families: int
    """How many families hold one of the values in one of the contexts."""


def propose_entities(
    tokens: Sequence[_Words], language: str, labels: Sequence[Collection[object]] | None = None, *, limit: int = 20
) -> list[Proposal]:
    """`tokens` has a row for each family. A slot whose filling changes the label holds an intent, not an entity."""
    lists = word_lists(language)
    slots = _slots(tokens, lists, labels or [()] * len(tokens))
    common = {*chain(*lists.values())}
    proposals: list[Proposal] = []
    claimed: set[str] = set()
    for contexts in sorted(_types(slots), key=lambda group: -sum(len(slots[context]) for context in group)):
        support = Counter(value for context in contexts for value in slots[context])
        # What remains of "san ___" once there is a list of cities is no new type.
        if 2 * sum(map(claimed.issuperset, support)) >= len(support):
            continue
        claimed.update(*support)
        confirmed = [value for value, count in support.items() if count > 1]
        chosen = sorted(confirmed if len(confirmed) >= _ENOUGH_CONFIRMED else support, key=lambda v: (-support[v], v))
        proposals.append(
            Proposal(
                name=_name(contexts[0], common, {proposal.name for proposal in proposals}),
                values=tuple(map(" ".join, chosen)),
                contexts=tuple(" ".join((*before, _BLANK, *after)) for before, after in contexts[:_CONTEXTS_SHOWN]),
                families=sum(support[value] for value in chosen),
            )
        )
        if len(proposals) >= limit:
            break
    return sorted(proposals, key=lambda proposal: -proposal.families)[:limit]


def _types(slots: dict[_Context, set[_Words]]) -> list[list[_Context]]:
    """Group the contexts, fullest first: each joins the group that has most of its values, if that has enough."""
    groups: list[list[_Context]] = []
    groups_of: dict[_Words, set[int]] = defaultdict(set)
    for context in sorted(slots, key=lambda context: (-len(slots[context]), context)):
        shared = Counter(group for value in slots[context] for group in groups_of[value])
        group = max(sorted(shared), key=shared.__getitem__, default=0)
        if shared[group] < max(2, _SHARED_VALUES * len(slots[context])):
            group = len(groups)
            groups.append([])
        groups[group].append(context)
        for value in slots[context]:
            groups_of[value].add(group)
    return groups


def _slots(
    tokens: Sequence[_Words], lists: dict[str, list[str]], labels: Sequence[Collection[object]]
) -> dict[_Context, set[_Words]]:
    """Each context that is filled in several ways, with its fillings."""
    never = {*chain(*lists.values())}
    before_requests = {*lists.get("subjects", ()), *(f"{word} to" for word in lists.get("infinitive", ()))}
    # Contexts are counted by their hashes first, since most occur once and keeping them all would take gigabytes.
    hashes = np.fromiter((hash(c) for row in tokens for c, _ in _fillings(row, never, before_requests)), np.int64)
    distinct, counts = np.unique(hashes, return_counts=True)
    frequent = set(distinct[counts >= _MIN_VALUES].tolist())
    values: dict[_Context, set[_Words]] = defaultdict(set)
    labelled: dict[_Context, Counter[frozenset[object]]] = defaultdict(Counter)
    for row, intents in zip(tokens, labels, strict=True):
        for context, value in _fillings(row, never, before_requests):
            if hash(context) in frequent:
                values[context].add(value)
                if intents:
                    labelled[context][frozenset(intents)] += 1
    slots = {context: _shortest(found) for context, found in values.items() if _agree(labelled[context])}
    return {context: found for context, found in slots.items() if len(found) >= _MIN_VALUES}


def _fillings(row: _Words, never: set[str], before_requests: set[str]) -> Iterator[tuple[_Context, _Words]]:
    if len(row) > _MAX_WORDS:
        return
    for first in range(len(row)):
        # After "how do I" or "I want to" comes the request itself.
        if first and (row[first - 1] in before_requests or " ".join(row[first - 2 : first]) in before_requests):
            continue
        for end in range(first + 1, min(first + _MAX_VALUE_WORDS, len(row)) + 1):
            if row[end - 1] in never or row[end - 1].startswith("<") or len(row) - (end - first) < 2:
                break
            context = row[:first], row[end:]
            # "What is ___" asks anything at all. A context needs a word of its own.
            if not never.issuperset(context[0] + context[1]):
                yield context, row[first:end]


def _shortest(values: set[_Words]) -> set[_Words]:
    """Leave out "boston airport" where "boston" is a value too."""
    return {v for v in values if not any(v[:cut] in values or v[cut:] in values for cut in range(1, len(v)))}


def _agree(labels: Counter[frozenset[object]]) -> bool:
    return max(labels.values(), default=0) >= 0.9 * labels.total()


def _name(context: _Context, common: set[str], used: set[str]) -> str:
    """After the nearest telling word, as in the paper's "extension_value"."""
    beside = next((word for word in (*context[0][::-1], *context[1]) if word.isalpha() and word not in common), "slot")
    stem = as_name(f"{beside[:60]}_value")
    return next(name for name in chain([stem], (f"{stem}_{n}" for n in range(2, len(used) + 3))) if name not in used)
