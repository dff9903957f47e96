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
MEASURES = {"Precision": "precision", "Recall": "recall", "F1": "f1"}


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


def table_2(train: Sequence[Record], test: Sequence[Record]) -> tuple[dict[str, float], list[str]]:
    """Each method's macro-F1, and a table for each measure."""
    results = {method: counts(words_only(train, method), test) for method in METHODS}
    domains, tables = sorted({domain for record in train for domain in record.intents}), []
    for title, measure in MEASURES.items():
        values = np.array([getattr(result, measure) for result in results.values()]).T
        body = [[domain, *row] for domain, row in zip(domains, values.tolist(), strict=True)]
        tables.append(table([title, *METHODS], [*body, ["**average**", *values.mean(axis=0).tolist()]]))
    return {method: float(result.f1.mean()) for method, result in results.items()}, tables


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
    english, english_tables = table_2(train, test)
    korean, korean_tables = table_2(*korean_overlap())
    publish(
        __file__,
        "The methods of Ryu et al.",
        "The paper's corpora are not public, so **these data are stand-ins, and their overlap is artificial**. "
        "Each train row is filed under one of its true domains, and test rows list them all. Every method runs with "
        "`--encoder none` and its default options. Those were checked on the valid split of `clinc-overlap`; nothing "
        "was tuned on a test split or on Korean.",
        table(
            ["On `clinc-overlap`", "Target", "Measured"],
            [
                ["`hcpu-sl` macro-F1", "0.811", english["hcpu-sl"]],
                ["Its gain over `baseline`", "0.12", english["hcpu-sl"] - english["baseline"]],
            ],
        ),
        table(
            ["Macro-F1", *METHODS],
            [
                ["The paper, on its own data", *PAPERS_MACRO_F1, *[""] * (len(METHODS) - len(PAPERS_MACRO_F1))],
                ["`clinc-overlap`", *english.values()],
                ["Korean", *korean.values()],
            ],
        ),
        "### Table 2 on `clinc-overlap`\n\nSeven domains; 15,000 train and 4,500 test rows.",
        *english_tables,
        kernels(train[::10], test),
        "### Table 2 in Korean\n\n`parakqc-ko` has four domains, four speech acts, and no overlap; 8,000 train and "
        "2,000 test rows. We pair domains with acts in alphabetical order, and let each such pair's utterances also "
        "belong to one or two other domains, drawn with seed 0. A train row keeps one of its domains, at random.",
        *korean_tables,
    )


if __name__ == "__main__":
    main()
