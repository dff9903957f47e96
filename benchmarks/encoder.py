"""What the adapter gains and what rounding to 8 bits costs, in clustering and in detection."""

import os
from collections.abc import Callable, Sequence
from functools import partial

import numpy as np
from sklearn.metrics import adjusted_rand_score, normalized_mutual_info_score

from benchmarks.clustering import labelled, project_of
from benchmarks.harness import publish, records, table
from benchmarks.tidy import matched_accuracy
from intentry import Detector, Record
from intentry.core.files import cache_folder
from intentry.text.encoders.loading import ENGLISH_ENCODER, FLOAT, MULTILINGUAL_ENCODER, UNTUNED

VARIANTS = {"Default": "", "Without the adapter": UNTUNED, "In floats": FLOAT}


def clustered(name: str, split: str, measures: Sequence[Callable], encoder: str) -> list[float]:
    texts, labels = labelled(name, split)
    with project_of([Record(text) for text in texts]) as project:
        project.discover(encoder=encoder)
        clusters = list(project.clusters.by_utterance().values())
    return [measure(labels, clusters) for measure in measures]


def top_1(train: Sequence[Record], test: Sequence[Record], encoder: str) -> list[float]:
    detector, test = Detector.train(train, encoder=encoder, cache=cache_folder()), [it for it in test if it.intents]
    answers = detector.predict(record.text for record in test)
    return [np.mean([answer.best in record.intents for answer, record in zip(answers, test, strict=True)])]


def shortest(examples: Sequence[Record], count: int) -> list[Record]:
    by_intent: dict[tuple[str, ...], list[Record]] = {}
    for record in sorted(examples, key=lambda record: len(record.text)):
        by_intent.setdefault(record.intents, []).append(record)
    return [record for group in by_intent.values() for record in group[:count]]


def measures() -> dict[str, Callable[[str], list[float]]]:
    both, banking = (matched_accuracy, normalized_mutual_info_score), records("banking77", "test")
    calls = shortest(records("dstc11-insurance", "test"), 8), records("dstc11-insurance", "train")
    return {
        "dstc11-insurance train, clusters: accuracy / NMI": partial(clustered, "dstc11-insurance", "train", both),
        "hint3-sofmattress test, in scope, the same": partial(clustered, "hint3-sofmattress", "test", both),
        "banking77 test, the same": partial(clustered, "banking77", "test", both),
        "dstc11-insurance, 8 shortest test utterances of each intent: top-1 on train": partial(top_1, *calls),
        "banking77-10shot: top-1": partial(top_1, records("banking77-10shot", "train"), banking),
    }


def cell(figures: Sequence[float]) -> str:
    return " / ".join(f"{figure:.3f}" for figure in figures)


def main() -> None:
    os.environ["INTENTRY_CACHE"] = str(cache_folder())  # so that the throwaway projects share their vectors too
    body = [
        [name, *(cell(measure(ENGLISH_ENCODER + ending)) for ending in VARIANTS.values())]
        for name, measure in measures().items()
    ]
    mixed = partial(clustered, "xsid-mixed", "test", (normalized_mutual_info_score, adjusted_rand_score))
    rounded, exact = (cell(mixed(MULTILINGUAL_ENCODER + ending)) for ending in ("", FLOAT))
    publish(
        __file__,
        "The encoder",
        "Clusters come from `discover` with no count given. Their accuracy is the share of utterances that are right "
        "under the best one-to-one matching of clusters to intents. The adapter was trained on none of these sets.",
        table(["Measure", *VARIANTS], [*body, ["xsid-mixed, clusters: NMI / ARI", rounded, "It has none", exact]]),
    )


if __name__ == "__main__":
    main()
