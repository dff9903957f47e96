"""What the adapter learns from: the model-written intents, and the train splits of three public sets."""

import random
import tomllib
from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from pathlib import Path

from benchmarks.harness import rows

WRITTEN = Path(__file__).with_name("intents")

_MOST_WORDINGS = 60  # a public intent has a hundred or more, but they are much alike
_FEWEST_WORDINGS = 10
_FEWEST_MULTIDOGO_WORDS = 5  # shorter turns mostly answer the agent, and make no sense alone
_MULTIDOGO_NON_REQUESTS = frozenset(
    ["openinggreeting", "closinggreeting", "thankyou", "confirmation", "rejection", "contentonly", "outofdomain"]
)
_SMALL_TALK = frozenset(["small_talk", "meta", "general"])


@dataclass(frozen=True, eq=False)
class Intent:
    wordings: tuple[str, ...]
    titles: tuple[str, ...] = ()
    """Its name and description, as someone who builds a bot would write them."""
    refusals: tuple[str, ...] = ()
    """Clauses that turn it down."""


@dataclass(frozen=True, eq=False)
class Domain:
    """Intents that one bot would have to tell apart."""

    name: str
    intents: tuple[Intent, ...]
    stories: tuple[str, ...] = ()
    """What its customers say that asks for nothing."""
    small_talk: bool = False
    """If so, "hello" and "thanks" are intents here, and must not be added as noise."""


def written_domains(folder: Path = WRITTEN) -> list[Domain]:
    domains = []
    for path in sorted(folder.glob("*.toml")):
        data = tomllib.loads(path.read_text(encoding="utf-8"))
        intents = (
            Intent(
                tuple(intent["wordings"]), (name.replace("_", " "), intent["description"]), tuple(intent["refusals"])
            )
            for name, intent in data["intents"].items()
        )
        domains.append(Domain(path.stem, tuple(intents), tuple(data["stories"])))
    return domains


def public_domains(stories: tuple[str, ...], rng: random.Random) -> list[Domain]:
    """These sets have no stories of their own, so they are lent some."""
    texts: dict[str, dict[str, list[str]]] = defaultdict(lambda: defaultdict(list))
    for domain, label, text in _public_rows():
        texts[domain][label].append(text)
    return [
        Domain(
            name, tuple(_sampled_intents(by_label.values(), rng)), stories, small_talk=name.split()[-1] in _SMALL_TALK
        )
        for name, by_label in texts.items()
    ]


def _public_rows() -> Iterator[tuple[str, str, str]]:
    """Domain, label and text. The domains of hwu64 and multidogo have a few intents each, so they are pooled."""
    for row in rows("clinc150", "train"):
        if row["labels"]:
            yield f"clinc150 {row['domain']}", row["labels"], row["text"]
    for row in rows("hwu64", "train"):
        if row["labels"] != "general_quirky":  # a bin for whatever fitted nowhere else
            yield "hwu64 general" if row["domain"] == "general" else "hwu64", row["labels"], row["text"]
    for row in rows("multidogo", "train"):
        is_one_request = ";" not in row["labels"] and row["labels"] not in _MULTIDOGO_NON_REQUESTS
        if is_one_request and len(row["text"].split()) >= _FEWEST_MULTIDOGO_WORDS:
            yield "multidogo", row["labels"], row["text"]


def _sampled_intents(texts_by_intent: Iterable[list[str]], rng: random.Random) -> Iterator[Intent]:
    for texts in texts_by_intent:
        distinct = list(dict.fromkeys(texts))
        if len(distinct) >= _FEWEST_WORDINGS:
            yield Intent(tuple(rng.sample(distinct, min(len(distinct), _MOST_WORDINGS))))
