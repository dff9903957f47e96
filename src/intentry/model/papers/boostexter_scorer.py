"""BoosTexter's trained form."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import asdict, dataclass
from functools import cached_property
from typing import Self

import numpy as np
from scipy import sparse

from intentry.core.arrays import Floats
from intentry.detect.stumps import Stumps
from intentry.model.encoding import Batch
from intentry.model.methods import Saved
from intentry.model.papers.pu_scorer import OUT_OF_SCOPE_SCALE
from intentry.text.encoders.ngrams import Tokens


def phrases_of(tokens: Tokens) -> list[str]:
    """Its runs of one to three words. An entity counts as one word, its `<type>`."""
    return [" ".join(tokens[start : start + size]) for size in (1, 2, 3) for start in range(len(tokens) - size + 1)]


def presence(texts: Sequence[Iterable[str]], columns: Mapping[str, int]) -> sparse.csr_array:
    """A row per text, true in the columns of the items that it holds."""
    found = [sorted({columns[item] for item in items if item in columns}) for items in texts]
    indices = np.array([column for row in found for column in row], np.int64)
    starts = np.cumsum([0, *map(len, found)])
    return sparse.csr_array((np.ones(len(indices), bool), indices, starts), shape=(len(texts), len(columns)))


@dataclass(frozen=True, eq=False)
class StumpScorer:
    phrases: Sequence[str]
    """Only those that some rule tests."""
    stumps: Stumps

    def probabilities(self, batch: Batch) -> Floats:
        features = presence([phrases_of(tokens) for tokens in batch.tokens], self._columns)
        # Where no rule fires, the votes for absence decide alone, and may well say yes.
        scale = np.where(np.diff(features.indptr) > 0, np.float32(1), OUT_OF_SCOPE_SCALE)
        return self.stumps.probabilities(features) * scale[:, None]

    def to_saved(self) -> Saved:
        return Saved({"phrases": self.phrases}, asdict(self.stumps))

    @classmethod
    def from_saved(cls, saved: Saved) -> Self:
        return cls(saved.data["phrases"], Stumps(**saved.arrays))

    @cached_property
    def _columns(self) -> dict[str, int]:
        return {phrase: column for column, phrase in enumerate(self.phrases)}
