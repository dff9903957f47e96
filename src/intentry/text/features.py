"""The paper's loose features: stems less noise words, as weighted n-grams."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, Literal, get_args

import numpy as np

from intentry.core.errors import InputError

if TYPE_CHECKING:
    from scipy.sparse import csr_matrix

Weighting = Literal["binary", "tf", "tfidf"]


@dataclass(frozen=True, kw_only=True)
class FeatureSettings:
    """The defaults are the paper's: single stemmed words, less noise words, each counted once."""

    ngrams: int = 1
    """The longest run of words that is a feature, from 1 to 3."""
    weighting: Weighting = "binary"
    stemming: bool = True
    noise_words: tuple[str, ...] | None = None
    """None means the language's built-in list."""

    def __post_init__(self) -> None:
        if self.ngrams not in (1, 2, 3):
            raise InputError(f"N-grams of {self.ngrams} words are not offered. Choose 1, 2 or 3.")
        if self.weighting not in get_args(Weighting):
            raise InputError(f"There is no weighting {self.weighting!r}. Choose binary, tf or tfidf.")


def ngrams(terms: Sequence[str], longest: int) -> list[str]:
    return [" ".join(terms[at : at + size]) for size in range(1, longest + 1) for at in range(len(terms) - size + 1)]


def feature_matrix(terms: Sequence[Sequence[str]], settings: FeatureSettings | None = None) -> "csr_matrix":
    """A row for each list of terms and a column for each n-gram, in alphabetical order. Rows are not normalised."""
    from scipy.sparse import csr_matrix
    from sklearn.feature_extraction.text import CountVectorizer, TfidfTransformer

    chosen = settings or FeatureSettings()
    if not any(terms):
        return csr_matrix((len(terms), 1), dtype=np.float32)
    counts = CountVectorizer(
        analyzer=lambda row: ngrams(row, chosen.ngrams), binary=chosen.weighting == "binary", dtype=np.float32
    ).fit_transform(terms)
    return csr_matrix(TfidfTransformer(norm=None).fit_transform(counts) if chosen.weighting == "tfidf" else counts)
