"""Which turns of whole conversations are taken for requests. With `--fit`, it prints the finder's weights instead."""

import codecs
import csv
import sys
from dataclasses import replace
from pathlib import Path

import numpy as np
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import normalized_mutual_info_score

from benchmarks.clustering import NO_REQUEST, project_of
from benchmarks.harness import DATA, publish, table
from intentry.core.records import Record
from intentry.discover.requests.finder import conversations_in, find_requests, signals_of
from intentry.formats import read

Log = list[list[Record]]

UNLISTED = "outofdomain"


def log_of(path: Path) -> Log:
    return conversations_in(record for record in read(path)[0].records if record.text)


def multidogo(split: str) -> dict[str, Log]:
    log = log_of(DATA / "multidogo" / f"{split}.csv")
    return {domain: [it for it in log if it[0].domain == domain] for domain in sorted({it[0].domain for it in log})}


def intents(turn: Record) -> set[str]:
    return set(turn.intents) - NO_REQUEST - {UNLISTED}


def one_sided(log: Log) -> Log:
    return [[replace(turn, prompt=None) for turn in turns] for turns in log]


def enciphered(log: Log) -> Log:
    """A stand-in for a language of which the finder knows no word."""

    def rotated(text: str | None) -> str | None:
        return text and codecs.encode(text, "rot13")

    return [[replace(it, text=rotated(it.text), prompt=rotated(it.prompt)) for it in turns] for turns in log]


def scores(log: Log) -> list[float]:
    """Precision, strict precision, and the share of (conversation, intent) pairs found. The finder reads no label."""
    turns = [(number, turn) for number, turns in enumerate(log) for turn in turns]
    chosen = [turns[at] for at in np.flatnonzero(find_requests(log))]
    pairs, found = ({(number, name) for number, turn in some for name in intents(turn)} for some in (turns, chosen))
    return [
        float(np.mean([bool(set(turn.intents) - NO_REQUEST) for _, turn in chosen])),
        float(np.mean([bool(intents(turn)) for _, turn in chosen])),
        len(found) / len(pairs),
    ]


def star() -> list[tuple[object, ...]]:
    with (DATA / "star" / "reasons.tsv").open(encoding="utf-8", newline="") as file:
        tasks = {row["conversation"]: row["labels"] for row in csv.DictReader(file, delimiter="\t")}
    with project_of(read(DATA / "star" / "calls.csv")[0].records) as project:
        overview, chat_of = project.discover(), {it.id: it.conversation for it in project.records(details=True)}
        chats, clusters = zip(*((chat_of[id_], it) for id_, it in project.clusters.by_utterance().items()), strict=True)
    nmi = normalized_mutual_info_score([tasks[chat] for chat in chats], clusters)
    return [(f"{len(chats):,} of {len(chat_of):,}", len(set(chats)) / len(tasks), overview.total, nmi)]


def fit() -> None:
    """A request counts double if it brings its conversation a new intent."""
    chats, calls = multidogo("valid"), log_of(DATA / "sgd-calls" / "calls.csv")[::2]
    features, truth, weights = [], [], []
    for log in [*chats.values(), calls, one_sided(calls), enciphered(calls), enciphered(chats["finance"])]:
        rows, signals = signals_of(log)
        turns = [(turn, turns[:at]) for turns in log for at, turn in enumerate(turns)]
        named, later = signals.table(), ~signals.openings & ~signals.bare
        features.append(np.column_stack(list(named.values()))[later])
        for turn, earlier in (turns[row] for row in rows[later]):
            truth.append(bool(intents(turn)))
            weights.append(1 + bool(intents(turn).difference(*map(intents, earlier))))
    model = LogisticRegression(max_iter=300).fit(np.vstack(features), truth, weights)
    for name, weight in zip(["always", *named], [*model.intercept_, *model.coef_[0]], strict=True):
        print(f'    "{name}": {weight:.1f},')


def main() -> None:
    chats, calls = multidogo("test"), log_of(DATA / "sgd-calls" / "calls.csv")
    by_domain = {domain: scores(log) for domain, log in chats.items()}
    body = [
        ("multidogo test, mean of six domains", *np.mean(list(by_domain.values()), axis=0)),
        *((f"… {domain}", *found) for domain, found in by_domain.items()),
        ("… mean, enciphered", *np.mean([scores(enciphered(log)) for log in chats.values()], axis=0)),
        ("sgd-calls, whole", *scores(calls)),
        ("… the half that the weights have not seen", *scores(calls[1::2])),
        ("… that half without the agent's turns", *scores(one_sided(calls[1::2]))),
        ("… that half, enciphered", *scores(enciphered(calls[1::2]))),
    ]
    publish(
        __file__,
        "Finding the requests in conversations",
        """
Each log is given alone and without labels, under one setting. *Precision* is the share of the turns taken that people
labelled as more than a greeting, a yes or no, thanks or a bare value. *Strict* also counts MultiDoGO's `outofdomain` as
wrong, although that label covers unlisted requests as well as small talk. *Pairs* is the share of the (conversation,
intent) pairs, `outofdomain` aside, for which a turn was taken. *Enciphered* text is in ROT13, so no word list helps.
""",
        table(["Log", "Precision", "Strict", "Pairs"], body),
        "On `star`, the clusters that `Project.discover` makes of the requests are scored against their chat's task.",
        table(["Turns clustered", "Chats covered", "Clusters", "NMI"], star()),
    )


if __name__ == "__main__":
    fit() if "--fit" in sys.argv else main()
