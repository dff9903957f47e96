"""The default detector on public sets, with one setting for all."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from benchmarks.harness import publish, records, table
from intentry import Detector, Record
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


def train(examples: Sequence[Record], log: Sequence[Record] = (), **settings: str | None) -> Detector:
    return Detector.train(examples, unlabelled=[record.text for record in log], cache=cache_folder(), **settings)


def labelled(name: str) -> list[Record]:
    return [record for record in records(name, "train") if record.intents]


def figure_rows(name: str, detector: Detector, test: Sequence[Record], *measures: str) -> list[list[object]]:
    figures = Answers.of(detector, test).figures()
    return [[name, measure, figures[measure]] for measure in measures]


def main() -> None:
    body = []
    for name, test, encoder in [
        ("banking77", "banking77", None),
        ("banking77-10shot", "banking77", None),
        ("hwu64", "hwu64", None),
        ("dstc11-insurance", "dstc11-insurance", None),
        ("banking77", "banking77", "none"),
        ("parakqc-ko", "parakqc-ko", "none"),
    ]:
        title = f"{name}, `--encoder none`" if encoder else name
        body += figure_rows(title, train(labelled(name), encoder=encoder), records(test, "test"), "top-1", "micro-F1")
    publish(
        __file__,
        "The default detector",
        "Trained on each train split and scored on its test split. Top-1 ignores rejection, and micro-F1 includes it.",
        table(["Set", "Measure", "Measured"], body),
        uses_adapter=True,
    )


if __name__ == "__main__":
    main()
