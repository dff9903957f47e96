"""The default method once trained: verifiers, example vectors, and the search for several requests in one text."""

from collections.abc import Sequence
from dataclasses import asdict, dataclass
from functools import cached_property
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray
from scipy import sparse

from intentry.core.arrays import Floats
from intentry.detect.calibration import Calibration, Scores, joined, probabilities
from intentry.detect.exemplars import Exemplars
from intentry.detect.weights import Weights
from intentry.model.default.clauses import halves, likely_cuts, sound_cuts
from intentry.model.default.representation import Representation
from intentry.model.encoding import Batch
from intentry.model.methods import Saved
from intentry.text.encoders.ngrams import Ngrams, Tokens
from intentry.text.encoders.windows import windows

_MAX_DEPTH = 2  # halves are cut once more, which makes up to four requests
# In bytes, which follow the number of words across scripts better than characters do.
_LONG_TEXT = 320
_LONGEST_PASSAGE = 160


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
    reads_passages: bool = True
    """False in a model of the first format."""

    def probabilities(self, batch: Batch) -> Floats:
        found = self._with_clauses(batch, self._scores(batch), _MAX_DEPTH)
        return self._with_passages(batch, found) if self.reads_passages else found

    def log_odds(self, batch: Batch) -> Floats:
        """Each intent weighed alone and uncut, so that a small change to a text makes a small change here."""
        return self.calibration.log_odds(self._scores(batch))

    def _scores(self, batch: Batch) -> Scores:
        grams = self.representation.grams(batch.tokens)
        points = self.representation.points(batch, grams)
        centre = (points.astype(np.float64) @ self.centres).astype(np.float32)
        return self.calibration.scores(
            self.weights.margins(grams, batch.vectors), self.exemplars.likeness(points), centre
        )

    def _with_clauses(self, batch: Batch, whole: Scores, depth: int) -> Floats:
        """An utterance whose halves are two requests has the answers of both."""
        found = probabilities(whole)
        texts = [utterance.cleaned for utterance in batch.processed]
        cuts = likely_cuts(texts, whole, self._kinship, self._word_margins) if depth else []
        if not cuts:
            return found
        pieces = batch.batch_encoder.encode(halves(cuts))
        scores = self._scores(pieces)
        if sound := sound_cuts(cuts, whole, self._kinship, scores, self.calibration):
            rows, kept = list(sound), [2 * number + side for number in sound.values() for side in (0, 1)]
            of_halves = self._with_clauses(pieces.take(kept), scores.take(kept), depth - 1)
            found[rows] = joined(whole.take(rows), of_halves[0::2], of_halves[1::2])
        return found

    def _with_passages(self, batch: Batch, found: Floats) -> Floats:
        """A long story dilutes its request, so its passages are scored too. They add no intent to an accepted text."""
        for row, utterance in enumerate(batch.processed):
            if len(_as_bytes(utterance.cleaned)) > _LONG_TEXT:
                passages = [window.text for window in windows(utterance.cleaned, _as_bytes, _LONGEST_PASSAGE)]
                clearest = probabilities(self._scores(batch.batch_encoder.encode(passages))).max(axis=0)
                accepted = found[row] >= 0.5
                np.maximum(found[row], clearest, out=found[row], where=accepted if accepted.any() else True)
        return found

    @cached_property
    def _kinship(self) -> Floats:
        return self.calibration.stretched(self.centres.T @ self.centres)

    def _word_margins(self, texts: Sequence[Tokens]) -> Floats:
        return self.weights.gram_margins(self.representation.grams(texts))

    def to_saved(self) -> Saved:
        ngrams = self.representation.ngrams
        data = {
            "calibration": asdict(self.calibration),
            "words": ngrams.words,
            "characters": ngrams.characters,
            "reads_passages": self.reads_passages,
        }
        arrays: dict[str, NDArray[Any]] = {
            "idf": ngrams.idf,
            "vector_weights": self.weights.dense,
            "centres": self.centres,
            "codes": self.exemplars.codes,
            "refused": self.exemplars.refused,
            **_sparse_parts("gram_weights", self.weights.grams),
            **_sparse_parts("positive", self.exemplars.positive),
            **_sparse_parts("spread", self.exemplars.spread),
        }
        return Saved(data, arrays)

    @classmethod
    def from_saved(cls, saved: Saved) -> Self:
        data, arrays = saved.data, saved.arrays
        return cls(
            Representation(Ngrams(data["words"], data["characters"], arrays["idf"])),
            Weights(_sparse("gram_weights", saved), arrays["vector_weights"]),
            Exemplars(arrays["codes"], _sparse("positive", saved), arrays["refused"], _sparse("spread", saved)),
            arrays["centres"],
            Calibration(**data["calibration"]),
            reads_passages=data.get("reads_passages", False),
        )


def _as_bytes(text: str) -> bytes:
    return text.encode(errors="replace")


def _sparse_parts(name: str, matrix: sparse.csr_array) -> dict[str, NDArray[Any]]:
    return {f"{name}.{part}": np.asarray(getattr(matrix, part)) for part in ("data", "indices", "indptr", "shape")}


def _sparse(name: str, saved: Saved) -> sparse.csr_array:
    *entries, shape = (saved.arrays[f"{name}.{part}"] for part in ("data", "indices", "indptr", "shape"))
    matrix = sparse.csr_array(tuple(entries), shape=tuple(shape))
    matrix.check_format()  # SciPy would follow a bad index out of the array
    return matrix
