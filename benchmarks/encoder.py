"""What the adapter gains and what rounding to 8 bits costs, in clustering and in detection."""

import os
import random
from collections.abc import Callable, Sequence
from functools import partial

import numpy as np
from scipy.optimize import linear_sum_assignment
from sklearn.metrics import adjusted_rand_score, normalized_mutual_info_score
from sklearn.metrics.cluster import contingency_matrix

from benchmarks.clustering import labelled, project_of
from benchmarks.harness import ROOT, publish, records, table
from intentry import Detector, Record
from intentry.core.files import cache_folder
from intentry.text.encoders.loading import ENGLISH_ENCODER, FLOAT, MULTILINGUAL_ENCODER, UNTUNED

VARIANTS = {"Default": "", "Without the adapter": UNTUNED, "In floats": FLOAT}
STORIES = (ROOT / "benchmarks" / "stories.txt").read_text(encoding="utf-8").splitlines()


def accuracy(labels: Sequence[str], clusters: Sequence[int]) -> float:
    """DSTC11's: the share that is right under the best one-to-one matching of clusters to intents."""
    counts = contingency_matrix(labels, clusters)
    return counts[linear_sum_assignment(counts, maximize=True)].sum() / len(labels)


def clustered(name: str, split: str, measures: Sequence[Callable], encoder: str) -> list[float]:
    texts, labels = labelled(name, split)
    with project_of([Record(text) for text in texts]) as project:
        project.discover(encoder=encoder)
        clusters = list(project.clusters.by_utterance().values())
    return [measure(labels, clusters) for measure in measures]


def answers(detector: Detector, test: Sequence[Record]) -> tuple[np.ndarray, np.ndarray]:
    """For each utterance, whether its best intent is right, and whether it is accepted."""
    batch = detector.batch_encoder.encode_all([record.text for record in test], cache_folder())
    probabilities = detector.scorer.probabilities(batch)
    best = [detector.intents[column] for column in probabilities.argmax(axis=1)]
    right = [intent in record.intents for intent, record in zip(best, test, strict=True)]
    return np.array(right), detector.decide(probabilities).any(axis=1)


def top_1(train: Sequence[Record], test: Sequence[Record], encoder: str) -> list[float]:
    detector = Detector.train(train, encoder=encoder, cache=cache_folder())
    return [answers(detector, [record for record in test if record.intents])[0].mean()]


def shortest(examples: Sequence[Record], count: int) -> list[Record]:
    by_intent: dict[tuple[str, ...], list[Record]] = {}
    for record in sorted(examples, key=lambda record: len(record.text)):
        by_intent.setdefault(record.intents, []).append(record)
    return [record for group in by_intent.values() for record in group[:count]]


def routed_in_stories(encoder: str, size: int = 200) -> list[float]:
    detector = Detector.train(records("banking77-10shot", "train"), encoder=encoder, cache=cache_folder())
    requests, shares = random.Random(0).sample(records("banking77", "test"), size), []
    for shape in "{request}", "{request} {story}", "{story} {request}":
        test = [
            Record(shape.format(request=record.text, story=STORIES[row % len(STORIES)]), record.intents)
            for row, record in enumerate(requests)
        ]
        shares.append(np.logical_and(*answers(detector, test)).mean())
    return shares


def measures() -> dict[str, Callable[[str], list[float]]]:
    both, banking = (accuracy, normalized_mutual_info_score), records("banking77", "test")
    calls = shortest(records("dstc11-insurance", "test"), 8), records("dstc11-insurance", "train")
    return {
        "dstc11-insurance train, clusters: accuracy / NMI": partial(clustered, "dstc11-insurance", "train", both),
        "hint3-sofmattress test, in scope, the same": partial(clustered, "hint3-sofmattress", "test", both),
        "banking77 test, the same": partial(clustered, "banking77", "test", both),
        "dstc11-insurance, 8 shortest test utterances of each intent: top-1 on train": partial(top_1, *calls),
        "banking77-10shot: top-1": partial(top_1, records("banking77-10shot", "train"), banking),
        "banking77: top-1": partial(top_1, records("banking77", "train"), banking),
        "banking77-10shot, routed rightly: alone / before a story / after one": routed_in_stories,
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
        "under the best one-to-one matching of clusters to intents. The adapter was trained on none of these sets. "
        "The six stories are model-written and about 140 words long, and each goes with a sixth of 200 test "
        "utterances. The way of reading long texts was chosen on the same stories, with requests from the train split.",
        table(["Measure", *VARIANTS], [*body, ["xsid-mixed, clusters: NMI / ARI", rounded, "It has none", exact]]),
    )


if __name__ == "__main__":
    main()
