"""Weighs the signals into a choice of turns.

Every conversation has an opening request, so the log itself teaches what requests sound like, what the other party says
around them, and how conversations end. Questions of identity before the request are passed over, and each conversation
keeps at least one turn. If later turns are much like the openings, as in a bot's sessions, only bare courtesies and
numbers are left out.
"""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from typing import TYPE_CHECKING, TypeVar

import numpy as np
from scipy.special import expit

from intentry.core.arrays import Bools, Ints
from intentry.core.errors import InputError
from intentry.core.records import Record
from intentry.discover.requests.wording import Said, read_whole, spread_turns

if TYPE_CHECKING:
    from intentry.discover.requests.signals import TurnSignals

SaidT = TypeVar("SaidT", bound=Said)

# Log-odds that a turn after the opening one is a request. `python -m benchmarks.requests --fit` prints these.
WEIGHTS = {
    "always": -2.9,
    "shaped like an opening": 0.6,
    "asks": 1.0,
    "asks for more": 1.5,
    "length": 0.7,
    "has a number": -0.3,
    "last": -3.5,
    "last but one": -0.7,
    "new topic": 2.3,
    "taken up": 0.5,
    "new words": 0.4,
    "prompted": -0.8,
    "answers a question": -1.9,
    "answers the reply to a request": -0.6,
    "goes on after a closing": 1.7,
    "gets a question": 0.4,
    "gets the reply to a request": 0.4,
    "gets a closing": -0.5,
}
_FIRST_GUESS, _LIKE_THOSE = 0.7, 0.4
# The other party's words make real requests stand out, so there a doubtful turn is more likely a follow-up.
_CAUTION, _CAUTION_IF_PROMPTED = 0.3, 1.1
_ENOUGH_CONVERSATIONS = 30


def find_requests(conversations: Sequence[Sequence[Said]], known: Ints | None = None) -> Bools:
    """For every turn, conversation by conversation, whether it is a request. Each conversation has at least one.

    `known` is 1 for a turn that a person took for a request, -1 for one that they ruled out, and otherwise 0.
    The finder learns from those. It is for the caller to let them overrule it.
    """
    found = np.zeros(sum(map(len, conversations)), bool)
    if len(found) == len(conversations):
        return ~found
    rows, signals = signals_of(conversations, known)
    found[rows] = signals.openings | (_later_requests(signals) & ~signals.bare)
    return found


def signals_of(conversations: Sequence[Sequence[Said]], known: Ints | None = None) -> "tuple[Ints, TurnSignals]":
    """The turns that may be requests, and their signals. A sentence that runs over several turns is read as one."""
    from intentry.discover.requests.signals import TurnSignals  # scikit-learn is slow to import

    rows, texts, prompts, conversation_of, start = [], [], [], [], 0
    for number, turns in enumerate(conversations):
        spread = dict(spread_turns(turns))
        parts = {at for its in spread.values() for at in its} - spread.keys()
        for at in sorted(set(range(len(turns))) - parts):
            its = spread.get(at, range(at, at + 1))
            rows.append(start + at)
            texts.append(read_whole(turns, its))
            prompts.append(turns[its.start].prompt or "")
            conversation_of.append(number)
        start += len(turns)
    said = np.zeros(len(rows), np.int64) if known is None else known[rows]
    return np.array(rows), TurnSignals(texts, prompts, np.array(conversation_of), said)


def requests_in(conversations: Sequence[Sequence[Record]]) -> list[list[Record]]:
    """The requests of each conversation, read whole."""
    is_request, found = iter(find_requests(conversations).tolist()), []
    for turns in conversations:
        whole = {at: replace(turns[at], text=read_whole(turns, its)) for at, its in spread_turns(turns)}
        found.append([whole.get(at, turn) for at, turn in enumerate(turns) if next(is_request)])
    return found


def conversations_in(records: Iterable[Record]) -> list[list[Record]]:
    """One file's turns by conversation, each in the order said. A turn that belongs to none stands alone."""
    found: dict[object, list[Record]] = {}
    for at, record in enumerate(records):
        found.setdefault(record.conversation or at, []).append(record)
    return [in_order(turns) for turns in found.values()]


def named_conversations(files: Iterable[Iterable[Record]]) -> list[list[Record]]:
    """The conversations of several files, in each of which the ids may start again."""
    conversations = [turns for records in files for turns in conversations_in(records)]
    if conversations and not any(turns[0].conversation for turns in conversations):
        raise InputError(
            "Nothing says which utterances make a conversation. Choose the column that does.",
            options=["conversation_column"],
        )
    return conversations


def in_order(turns: list[SaidT]) -> list[SaidT]:
    """By their numbers, if each has one of its own."""
    numbers = {turn.turn for turn in turns} - {None}
    return sorted(turns, key=lambda turn: turn.turn or 0) if len(numbers) == len(turns) else turns


def _later_requests(signals: "TurnSignals") -> Bools:
    if _all_alike(signals):
        return ~signals.bare
    table = signals.table()
    guess = WEIGHTS["always"] + sum(WEIGHTS[name] * values for name, values in table.items())
    caution = np.where(table["prompted"], _CAUTION_IF_PROMPTED, _CAUTION)
    # Later requests have wordings of their own, such as "add a soda", which the first guess now teaches.
    like_those = signals.like(signals.openings | (guess > 0))
    return signals.corrected(np.asarray(_FIRST_GUESS * guess + _LIKE_THOSE * like_those - caution)) > 0


def _all_alike(signals: "TurnSignals") -> bool:
    """Whether later turns are much like the openings, as in a bot's sessions or a log that holds only requests."""
    later, chances = ~signals.openings, expit(signals.like_opening)
    if not (later & ~signals.bare).any():
        return True
    likeness = chances[later & ~signals.bare].mean() / chances[signals.openings].mean()
    if signals.bare[later].mean() < 0.05:
        return bool(likeness > 0.4)
    return bool(likeness > 0.7 and signals.openings.sum() >= _ENOUGH_CONVERSATIONS)
