"""From raw text to what a method sees. Training and prediction both come this way."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from intentry.core.arrays import Floats
from intentry.text.encoders.cache import cached_vectors
from intentry.text.encoders.loading import SentenceEncoder
from intentry.text.preprocessor import Preprocessor, Processed


@dataclass(frozen=True, eq=False)
class Batch:
    """Preprocessed utterances and their sentence vectors, which have no columns where there is no encoder."""

    processed: Sequence[Processed]
    vectors: Floats
    batch_encoder: "BatchEncoder"
    """For a method that wants to encode more text, such as the clauses of these utterances."""

    def __len__(self) -> int:
        return len(self.processed)

    @property
    def tokens(self) -> list[tuple[str, ...]]:
        return [utterance.tokens for utterance in self.processed]

    def take(self, rows: Iterable[int]) -> "Batch":
        chosen = list(rows)
        return Batch([self.processed[row] for row in chosen], self.vectors[chosen], self.batch_encoder)


@dataclass(frozen=True, eq=False)
class BatchEncoder:
    preprocessor: Preprocessor
    encoder: SentenceEncoder | None

    def encode(self, texts: Sequence[str]) -> Batch:
        return self.with_vectors([self.preprocessor.process(text) for text in texts])

    def with_vectors(self, processed: Sequence[Processed]) -> Batch:
        if self.encoder is None:
            return self._without_vectors(processed)
        return Batch(processed, self.encoder.encode([utterance.cleaned for utterance in processed]), self)

    def encode_all(self, texts: Sequence[str], cache: Path | None) -> Batch:
        """The same for many texts: in partitions, with progress, and through the cache of vectors."""
        processed = self.preprocessor.process_all(texts)
        if self.encoder is None:
            return self._without_vectors(processed)
        return Batch(processed, cached_vectors(self.encoder, [each.cleaned for each in processed], cache), self)

    def _without_vectors(self, processed: Sequence[Processed]) -> Batch:
        return Batch(processed, np.zeros((len(processed), 0), np.float32), self)
