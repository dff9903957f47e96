"""Public conversations with dates given by a seed, so that what changed is known."""

import csv
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, replace
from datetime import UTC, datetime

import numpy as np

from benchmarks.harness import DATA
from benchmarks.requests import intents, log_of
from intentry.core.records import Record

YEAR = [datetime(year, 1, 1, tzinfo=UTC).timestamp() for year in (2026, 2027)]
_BOUNDS = [datetime(2026, month, 1, tzinfo=UTC).timestamp() for month in (5, 6, 7, 8)]
NO_DATE = -1


@dataclass(frozen=True)
class Chat:
    turns: list[Record]
    """With the intents that people gave them, if they did so turn by turn."""
    reasons: frozenset[str]


def star() -> list[Chat]:
    with (DATA / "star" / "reasons.tsv").open(encoding="utf-8", newline="") as file:
        tasks = {row["conversation"]: row["labels"] for row in csv.DictReader(file, delimiter="\t")}
    return [Chat(turns, frozenset([tasks[turns[0].conversation]])) for turns in log_of(DATA / "star" / "calls.csv")]


def multidogo(split: str, count: int) -> list[Chat]:
    log = log_of(DATA / "multidogo" / f"{split}.csv")
    chosen = (log[at] for at in np.random.default_rng(0).permutation(len(log))[:count])
    chats = ([replace(it, intents=tuple(sorted(intents(it))), domain=None) for it in turns] for turns in chosen)
    return [Chat(turns, frozenset(name for turn in turns for name in turn.intents)) for turns in chats]


def with_at_least(chats: Sequence[Chat], count: int) -> list[str]:
    """The reasons that so many chats have, the commonest first."""
    counts = Counter(name for chat in chats for name in sorted(chat.reasons))
    return [name for name, has in counts.most_common() if has >= count]


def months_of(
    chats: Sequence[Chat], seed: int, planted: str = "", shares: Sequence[float] = (), first: np.ndarray | None = None
) -> np.ndarray:
    """Each chat's month, or `NO_DATE` if it is left out. Months are of one size, of 700 chats if there are enough.

    A month's count of the `planted` reason is its share of the month, rounded. The chats in `first` come first.
    """
    random, months = np.random.default_rng(seed), np.full(len(chats), NO_DATE)
    has = np.array([planted in chat.reasons for chat in chats])
    shares = np.array(shares or [0.0] * 3)
    size = int(min(700, (~has).sum() / (1 - shares).sum(), has.sum() / shares.sum() if planted else 700))
    counts = (size * shares).round().astype(int)
    for among, wanted in ((has, counts), (~has, size - counts)):
        dealt = np.repeat(np.arange(len(shares)), wanted)[: among.sum()]
        order = random.permutation(np.flatnonzero(among))
        order = order if first is None else order[np.argsort(~first[order], kind="stable")]
        months[order[: len(dealt)]] = dealt
    return months


def times_in(months: np.ndarray, seed: int) -> np.ndarray:
    starts, ends = np.array(_BOUNDS)[months], np.array(_BOUNDS)[months + 1]
    return np.where(
        months == NO_DATE, np.nan, starts + np.random.default_rng(seed).random(len(months)) * (ends - starts)
    )
