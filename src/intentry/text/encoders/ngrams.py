"""Dense vectors from character n-grams, for when there is no sentence encoder."""

from collections.abc import Sequence

import numpy as np

from intentry.core.arrays import Floats
from intentry.core.partitions import partitions

_WIDTH = 256
_MOST_FITTED = 20_000
_MOST_NGRAMS = 50_000


class NgramEncoder:
    """Latent semantic analysis of one log. It needs no word boundaries and no model of the language."""

    checksum = None  # it is fitted afresh whenever the log changes

    def __init__(self, texts: Sequence[str]) -> None:
        from sklearn.feature_extraction.text import TfidfVectorizer
        from sklearn.utils.extmath import randomized_svd

        self._ngrams = TfidfVectorizer(
            analyzer="char_wb", ngram_range=(2, 4), sublinear_tf=True, max_features=_MOST_NGRAMS, dtype=np.float32
        )
        # One more text, so that a log of nothing but blanks still has a vocabulary.
        counts = self._ngrams.fit_transform([*texts[:: len(texts) // _MOST_FITTED + 1], "?"])
        _, _, axes = randomized_svd(counts, min(_WIDTH, *counts.shape), n_iter=3, random_state=0)
        self._axes = np.ascontiguousarray(axes.T)

    def encode(self, texts: Sequence[str]) -> Floats:
        """One unit-length row per text, or zeros for one that shares nothing with the log."""
        blocks = [self._ngrams.transform(block) @ self._axes for block in partitions(texts, 10_000)]
        vectors: Floats = np.vstack([self._axes[:0], *blocks])
        vectors /= np.maximum(np.linalg.norm(vectors, axis=1, keepdims=True), 1e-6)
        return vectors
