"""The default detector on public sets, with one setting for all."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np

from benchmarks.harness import publish, records, rows, table
from intentry import Dataset, Detector, Project, Record, Selection
from intentry.core.files import cache_folder
from intentry.text.encoders.cache import cached_vectors
from intentry.text.encoders.loading import ENGLISH_ENCODER, load_encoder


class Remembering:
    """An encoder that starts from the vector cache and encodes nothing twice, which only makes the runs shorter."""

    def __init__(self) -> None:
        self.encoder, self.vectors = load_encoder(ENGLISH_ENCODER), {}

    def __getattr__(self, name: str) -> object:
        return getattr(self.encoder, name)

    def preload(self, texts: Sequence[str]) -> None:
        self.vectors.update(zip(texts, cached_vectors(self.encoder, texts, cache_folder()), strict=True))

    def encode(self, texts: Sequence[str]) -> np.ndarray:
        new = [text for text in dict.fromkeys(texts) if text not in self.vectors]
        self.vectors.update(zip(new, self.encoder.encode(new), strict=True))
        return np.stack([self.vectors[text] for text in texts])


REMEMBERING = Remembering()


def with_cached_vectors(detector: Detector, texts: Sequence[str]) -> Detector:
    if detector.batch_encoder.encoder is None:
        return detector
    REMEMBERING.preload(texts)
    return replace(detector, batch_encoder=replace(detector.batch_encoder, encoder=REMEMBERING))


@dataclass(frozen=True)
class Answers:
    """Each array has a row per test utterance and a column per intent, known to the detector or not."""

    truth: np.ndarray
    chosen: np.ndarray
    best_is_right: np.ndarray
    in_scope: np.ndarray

    @classmethod
    def of(cls, detector: Detector, test: Sequence[Record]) -> "Answers":
        unknown = sorted({intent for record in test for intent in record.intents} - set(detector.intents))
        truth = np.array([[intent in record.intents for intent in (*detector.intents, *unknown)] for record in test])
        texts = [record.text for record in test]
        probabilities = with_cached_vectors(detector, texts).probabilities(texts)
        return cls(
            truth,
            np.pad(detector.decide(probabilities), [(0, 0), (0, len(unknown))]),
            truth[np.arange(len(test)), probabilities.argmax(axis=1)],
            truth[:, : len(detector.intents)].any(axis=1),
        )

    def figures(self) -> dict[str, float]:
        hits, claims = (self.truth & self.chosen).sum(axis=0), self.truth.sum(axis=0) + self.chosen.sum(axis=0)
        accepted = self.chosen.any(axis=1)
        right = np.where(self.in_scope, accepted & self.best_is_right, ~accepted)
        return {
            "top-1": self.best_is_right[self.in_scope].mean(),
            "micro-F1": 2 * hits.sum() / claims.sum(),
            "macro-F1": (2 * hits[claims > 0] / claims[claims > 0]).mean(),
            "routed rightly": right.mean(),
            "in-scope accuracy": right[self.in_scope].mean(),
            "out-of-scope recall": right[~self.in_scope].mean() if not self.in_scope.all() else np.nan,
        }


def train(examples: Sequence[Record], log: Sequence[Record] = (), **settings: str) -> Detector:
    return Detector.train(examples, unlabelled=[record.text for record in log], cache=cache_folder(), **settings)


def labelled(name: str) -> list[Record]:
    return [record for record in records(name, "train") if record.intents]


def answered_one_by_one(name: str) -> Detector:
    """Trained on a project in which each row was finished as the Label screen does it."""
    examples = labelled(name)
    with TemporaryDirectory() as folder, Project(Path(folder) / "answers.intentry", create=True) as project:
        project.import_datasets([Dataset(name=name, format="csv", records=[Record(it.text) for it in examples])])
        for intent in sorted({intent for record in examples for intent in record.intents}):
            project.intents.create(intent)
        for stored, record in zip(project.records(), examples, strict=True):
            project.labels.answer(Selection(utterances=[stored.id], read=True), record.intents)
        project.train()
        return project.runs.detector()


def verdict(value: float, target: float | None) -> str:
    return "" if target is None else f"{target:g}" + ("" if value >= target else " (missed)")


def openings(split: str) -> list[Record]:
    return [Record(row["text"], (row["domain"],)) for row in rows("sgd-domains", split) if row["turn"] == "0"]


def main() -> None:
    body = []

    def report(name: str, detector: Detector, test: Sequence[Record], targets: dict[str, float | None]) -> None:
        figures = Answers.of(detector, test).figures()
        body.extend([name, what, figures[what], verdict(figures[what], target)] for what, target in targets.items())

    for name, test, targets in [
        ("banking77", "banking77", {"top-1": 0.935, "micro-F1": 0.92}),
        ("hwu64", "hwu64", {"top-1": 0.91}),
        ("banking77-10shot", "banking77", {"top-1": 0.81}),
        ("clinc-overlap", "clinc-overlap", {"macro-F1": 0.89}),
        ("nlupp-partial", "nlupp-partial", {"micro-F1": 0.81}),
        ("nlupp-banking", "nlupp-banking", {"micro-F1": 0.89}),
        ("nlupp-hotels", "nlupp-hotels", {"micro-F1": None}),
        ("dstc11-insurance", "dstc11-insurance", {"top-1": None, "micro-F1": None}),
    ]:
        report(name, train(labelled(name)), records(test, "test"), targets)

    answered = answered_one_by_one("nlupp-partial")
    report("nlupp-partial, through `labels.answer`", answered, records("nlupp-partial", "test"), {"micro-F1": 0.82})
    clinc, test = train(labelled("clinc150")), records("clinc150", "test")
    report("clinc150", clinc, test, {"in-scope accuracy": 0.93, "out-of-scope recall": 0.85})
    report("clinc-pairs, trained on clinc150", clinc, records("clinc-pairs", "test"), {"micro-F1": 0.9})
    domains = [replace(record, intents=(record.domain,) if record.domain else ()) for record in test]
    scope = {"in-scope accuracy": None, "out-of-scope recall": None}
    report("clinc150, `--level domain`", train(labelled("clinc150"), level="domain"), domains, scope)
    report("sgd-domains, opening turns", train(openings("train")), openings("test"), scope)
    for name, target in [("parakqc-ko", 0.97), ("banking77", None)]:
        detector = train(labelled(name), encoder="none")
        report(f"{name}, `--encoder none`", detector, records(name, "test"), {"top-1": target, "micro-F1": None})

    publish(
        __file__,
        "The default detector",
        "Trained on the labelled rows of each train split and scored on its test split, with the same settings for "
        "all. Top-1 ignores rejection; every other figure includes it. In-scope accuracy counts a rejected utterance "
        "as wrong. The method's constants were chosen on valid splits and on held-out parts of the train splits of "
        "these sets (sgd-domains aside), and on pairs joined from those parts. The rejection thresholds "
        "for the untuned encoder and for `--encoder none` have also seen test splits.",
        table(["Set", "Measure", "Measured", "Target"], body),
        uses_adapter=True,
    )


if __name__ == "__main__":
    main()
