"""The default method once trained: verifiers and example vectors, by which it weighs an utterance's parts."""

from collections.abc import Sequence
from dataclasses import asdict, dataclass
from functools import cached_property, partial
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray
from scipy import sparse

from intentry.core.arrays import Bools, Floats
from intentry.detect.calibration import Calibration, Scores
from intentry.detect.exemplars import Exemplars
from intentry.detect.weights import Weights
from intentry.model.default.first_format import first_format_probabilities
from intentry.model.default.parts import Judge, Part, barring
from intentry.model.default.phrasing import Phrasing
from intentry.model.default.reading import PartReader
from intentry.model.default.representation import Representation
from intentry.model.default.spelling import Spelling
from intentry.model.encoding import Batch
from intentry.model.methods import Reading, Saved
from intentry.text.encoders.ngrams import Ngrams, Tokens


@dataclass(frozen=True, eq=False)
class DefaultScorer:
    representation: Representation
    weights: Weights
    exemplars: Exemplars
    centres: Floats
    """A column per intent: the direction of its examples' mean."""
    calibration: Calibration
    held_out_accuracy: float | None = None
    """A by-product of training, which the model's description records."""
    phrasing: Phrasing | None = None
    """A model of format 1 has none."""

    def probabilities(self, batch: Batch) -> Floats:
        return self.read(batch).probabilities

    def read(self, batch: Batch, allowed: Bools | None = None) -> Reading:
        if self.phrasing is None:
            return Reading.of_wholes(first_format_probabilities(self, batch), batch)
        encode = partial(self._spelling.encode, batch.batch_encoder)
        judge = Judge(self, encode)
        judge.learn([utterance.text for utterance in batch.processed], self._spelling.corrected(batch))
        wholes = [Part(it.text, 0, len(it.text), self.phrasing.wordings[it.language]) for it in batch.processed]
        return PartReader(judge, allowed).read(wholes)

    def log_odds(self, batch: Batch) -> Floats:
        """Each intent weighed alone and uncut, so that a small change to a text makes a small change here."""
        return self.calibration.log_odds(self.scores(batch))

    def scores(self, batch: Batch) -> Scores:
        grams = self.representation.grams(batch.tokens)
        points = self.representation.points(batch, grams)
        centre = (points.astype(np.float64) @ self.centres).astype(np.float32)
        margins, words = self.weights.margins(grams, batch.vectors), np.fromiter(map(len, batch.tokens), np.int64)
        return self.calibration.scores(margins, self.exemplars.likeness(points), centre, words)

    def less_opposites(self, batch: Batch, scores: Scores) -> Scores:
        assert self.phrasing
        if not (rows := self.phrasing.near_negative_intents(batch, scores)):
            return scores
        barred = np.zeros(scores.rank.shape, bool)
        barred[rows] = self.phrasing.opposites(*self.likeness_to_negated(batch.take(rows)))
        return barring(scores, barred)

    @cached_property
    def kinship(self) -> Floats:
        return self.calibration.stretched(self.centres.T @ self.centres)

    def word_margins(self, texts: Sequence[Tokens]) -> Floats:
        return self.weights.gram_margins(self.representation.grams(texts))

    def likeness_to_negated(self, batch: Batch) -> tuple[Floats, Floats]:
        assert self.phrasing
        points = self.representation.points(batch, self.representation.grams(batch.tokens))
        return self.phrasing.likeness(points, self.centres.shape[1]), self.exemplars.likeness(points).example

    @cached_property
    def _spelling(self) -> Spelling:
        return Spelling(self.representation.ngrams)

    def to_saved(self) -> Saved:
        phrasing = self.phrasing.to_saved() if self.phrasing else Saved()
        data = {"calibration": asdict(self.calibration), **phrasing.data}
        arrays: dict[str, NDArray[Any]] = {
            **self.representation.ngrams.to_arrays(),
            **phrasing.arrays,
            "vector_weights": self.weights.dense,
            "centres": self.centres,
            "codes": self.exemplars.codes,
            "refused": self.exemplars.refused,
            **_sparse_parts("gram_weights", self.weights.grams),
            **_sparse_parts("positive", self.exemplars.positive),
            **_sparse_parts("spread", self.exemplars.spread),
        }
        if self.exemplars.whitening is not None:
            arrays["whitening"] = self.exemplars.whitening
        return Saved(data, arrays)

    @classmethod
    def from_saved(cls, saved: Saved) -> Self:
        data, arrays = saved.data, saved.arrays
        return cls(
            Representation(Ngrams.from_saved(data, arrays)),
            Weights(_sparse("gram_weights", saved), arrays["vector_weights"]),
            Exemplars(
                arrays["codes"],
                _sparse("positive", saved),
                arrays["refused"],
                _sparse("spread", saved),
                arrays.get("whitening"),
            ),
            arrays["centres"],
            Calibration(**data["calibration"]),
            phrasing=Phrasing.from_saved(saved) if "wordings" in data else None,
        )


def _sparse_parts(name: str, matrix: sparse.csr_array) -> dict[str, NDArray[Any]]:
    return {f"{name}.{part}": np.asarray(getattr(matrix, part)) for part in ("data", "indices", "indptr", "shape")}


def _sparse(name: str, saved: Saved) -> sparse.csr_array:
    *entries, shape = (saved.arrays[f"{name}.{part}"] for part in ("data", "indices", "indptr", "shape"))
    matrix = sparse.csr_array(tuple(entries), shape=tuple(shape))
    matrix.check_format()  # SciPy would follow a bad index out of the array
    return matrix
