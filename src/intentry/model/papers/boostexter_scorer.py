"""BoosTexter's trained form."""

from collections.abc import Hashable, Iterable, Mapping, Sequence
from dataclasses import asdict, dataclass
from functools import cached_property
from typing import Self, TypeVar

import numpy as np
from scipy import sparse

from intentry.core.arrays import Floats
from intentry.core.hashes import short_hash
from intentry.detect.stumps import Stumps
from intentry.model.encoding import Batch
from intentry.model.methods import Saved
from intentry.model.papers.pu_scorer import OUT_OF_SCOPE_SCALE
from intentry.text.encoders.ngrams import Tokens

_Item = TypeVar("_Item", bound=Hashable)


def phrases_of(tokens: Tokens) -> list[str]:
    """Its runs of one to three words. An entity counts as one word, its `<type>`."""
    return [" ".join(tokens[start : start + size]) for size in (1, 2, 3) for start in range(len(tokens) - size + 1)]


def presence(texts: Sequence[Iterable[_Item]], columns: Mapping[_Item, int]) -> sparse.csr_array:
    """A row per text, true in the columns of the items that it holds."""
    found = [sorted({columns[item] for item in items if item in columns}) for items in texts]
    indices = np.array([column for row in found for column in row], np.int64)
    starts = np.cumsum([0, *map(len, found)])
    return sparse.csr_array((np.ones(len(indices), bool), indices, starts), shape=(len(texts), len(columns)))


@dataclass(frozen=True, eq=False)
class StumpScorer:
    hashes: Sequence[int]
    """Of the phrases that some rule tests."""
    phrases: Sequence[str]
    """Those of them that are common enough to be saved readable."""
    stumps: Stumps
    unvetted: Sequence[str] = ()
    """The phrases of a model of format 1. Nothing says how common they were, so they are shown but not saved again."""

    def probabilities(self, batch: Batch) -> Floats:
        features = presence([map(short_hash, phrases_of(tokens)) for tokens in batch.tokens], self._columns)
        # Where no rule fires, the votes for absence decide alone, and may well say yes.
        scale = np.where(np.diff(features.indptr) > 0, np.float32(1), OUT_OF_SCOPE_SCALE)
        return self.stumps.probabilities(features) * scale[:, None]

    def to_saved(self) -> Saved:
        return Saved({"phrases": self.phrases}, asdict(self.stumps) | {"hashes": np.array(self.hashes, np.int64)})

    @classmethod
    def from_saved(cls, saved: Saved) -> Self:
        phrases, arrays = saved.data["phrases"], dict(saved.arrays)
        if "hashes" not in arrays:
            return cls(list(map(short_hash, phrases)), (), Stumps(**arrays), unvetted=phrases)
        return cls(arrays.pop("hashes").tolist(), phrases, Stumps(**arrays))

    @cached_property
    def readable(self) -> dict[int, str]:
        """A rule's feature -> its phrase, where that is known."""
        known = {short_hash(phrase): phrase for phrase in (*self.phrases, *self.unvetted)}
        return {column: known[hashed] for column, hashed in enumerate(self.hashes) if hashed in known}

    @cached_property
    def _columns(self) -> dict[int, int]:
        return {hashed: column for column, hashed in enumerate(self.hashes)}
