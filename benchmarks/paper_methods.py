"""Table 2 of Ryu et al. on stand-in data: English, and Korean as in the paper."""

import random
from collections.abc import Sequence
from typing import Any

import numpy as np

from benchmarks.harness import publish, records, rows, table
from intentry import Detector, Record
from intentry.detect.metrics import Counts

METHODS = (
    *("baseline", "one-class", "pebl", "hcpu-sl", "hcpu-cl", "hcpu-ga"),
    *("spy-em", "roc-svm", "biased-svm", "multiclass", "default"),
)
PAPERS_MACRO_F1 = (0.607, 0.756, 0.693, 0.811, 0.602, 0.601)
MEASURES = {"precision": "precision", "recall": "recall", "F1": "f1"}


def korean_overlap() -> tuple[list[Record], list[Record]]:
    """In each domain, the utterances of one speech act also belong to one or two other domains."""
    train, test, chance = rows("parakqc-ko", "train"), rows("parakqc-ko", "test"), random.Random(0)
    domains, acts = (sorted({row[column] for row in train}) for column in ("domain", "act"))
    also = {
        (domain, act): chance.sample([other for other in domains if other != domain], chance.randint(1, 2))
        for domain, act in zip(domains, acts, strict=True)
    }

    def truth(row: dict[str, str]) -> tuple[str, ...]:
        return row["domain"], *also.get((row["domain"], row["act"]), ())

    return (
        [Record(row["text"], (chance.choice(truth(row)),)) for row in train],
        [Record(row["text"], truth(row)) for row in test],
    )


def words_only(train: Sequence[Record], method: str, **options: Any) -> Detector:
    return Detector.train(train, method=method, encoder="none", options=options)


def counts(detector: Detector, test: Sequence[Record]) -> Counts:
    truth = np.array([[domain in record.intents for domain in detector.intents] for record in test])
    return Counts.of(truth, detector.decide(detector.probabilities(record.text for record in test)))


def macro_f1(detector: Detector, test: Sequence[Record]) -> float:
    return float(counts(detector, test).f1.mean())


def table_2(name: str, train: Sequence[Record], test: Sequence[Record]) -> list[list[object]]:
    """Prints the paper's table, by domain, and gives its averages."""
    results = [counts(words_only(train, method), test) for method in METHODS]
    domains, averages = sorted({domain for record in train for domain in record.intents}), []
    for title, measure in MEASURES.items():
        values = np.array([getattr(result, measure) for result in results]).T
        print(table([title, *METHODS], ([domain, *row] for domain, row in zip(domains, values.tolist(), strict=True))))
        averages.append([f"{name}: {title}", *values.mean(axis=0).tolist()])
    return averages


def kernels(train: Sequence[Record], test: Sequence[Record]) -> str:
    features = len(words_only(train, "baseline").scorer.ngrams.idf)
    variants = {
        "linear (our default)": {},
        "RBF": {"kernel": "rbf"},
        "RBF, LIBSVM's gamma of 1/features": {"kernel": "rbf", "gamma": 1 / features},
    }
    return table(
        ["Macro-F1 from every tenth train row", "baseline", "hcpu-sl"],
        (
            [name, *(macro_f1(words_only(train, method, **options), test) for method in ("baseline", "hcpu-sl"))]
            for name, options in variants.items()
        ),
    )


def main() -> None:
    train, test = records("clinc-overlap", "train"), records("clinc-overlap", "test")
    papers = ["The paper, on its own data: F1", *PAPERS_MACRO_F1, *[""] * (len(METHODS) - len(PAPERS_MACRO_F1))]
    body = [papers, *table_2("`clinc-overlap`", train, test), *table_2("Korean", *korean_overlap())]
    publish(
        __file__,
        "The methods of Ryu et al.",
        "The paper's corpora are not public, so **these data are stand-ins, and their overlap is artificial**. "
        "Each train row is filed under one of its true domains, and test rows list them all. For Korean, the "
        "utterances of one speech act in each domain of `parakqc-ko` also belong to one or two other domains, drawn "
        "with seed 0. Every method runs with `--encoder none` and its default options. The script also prints each "
        "domain's figures.",
        table(["Mean over domains", *METHODS], body),
        kernels(train[::10], test),
    )


if __name__ == "__main__":
    main()
