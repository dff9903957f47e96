"""Word and character n-grams weighted by TF-IDF, from a vocabulary that is plain data."""

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import chain, pairwise
from typing import Self, TypeAlias

import numpy as np
from scipy import sparse

from intentry.core.arrays import Floats

Tokens: TypeAlias = Sequence[str]

MAX_GRAMS = 100_000
"""Of each kind. The rarest go first."""
_CHARACTER_LENGTHS = range(2, 6)


def word_grams(tokens: Tokens) -> list[str]:
    return [*tokens, *map(" ".join, pairwise(tokens))]


def character_grams(token: str) -> list[str]:
    if token.startswith("<") and token.endswith(">"):  # an entity's type has no spelling to learn from
        return [token]
    padded = f" {token} "
    return [padded[start : start + size] for size in _CHARACTER_LENGTHS for start in range(len(padded) - size + 1)]


@dataclass(frozen=True, eq=False)
class Ngrams:
    """Two blocks of columns, each of unit length: words and word pairs, then 2 to 5 characters within a word."""

    words: Sequence[str]
    characters: Sequence[str]
    idf: Floats

    @classmethod
    def fit(cls, texts: Sequence[Tokens]) -> Self:
        spellings = {token: set(character_grams(token)) for token in set(chain.from_iterable(texts))}
        words = _commonest(set(word_grams(tokens)) for tokens in texts)
        characters = _commonest(set().union(*(spellings[token] for token in tokens)) for tokens in texts)
        frequency = np.array([*words.values(), *characters.values()])
        return cls(list(words), list(characters), (np.log((1 + len(texts)) / (1 + frequency)) + 1).astype(np.float32))

    def transform(self, texts: Sequence[Tokens]) -> sparse.csr_array:
        """A row per text."""
        # Texts share most of their words, so each word is spelt out once.
        tokens = {token: column for column, token in enumerate(dict.fromkeys(chain.from_iterable(texts)))}
        spellings = _counts(map(character_grams, tokens), self._character_columns)
        blocks = [
            _weighted(_counts(map(word_grams, texts), self._word_columns), self.idf[: len(self.words)]),
            _weighted(_counts(texts, tokens) @ spellings, self.idf[len(self.words) :]),
        ]
        return sparse.hstack(blocks, format="csr")

    @cached_property
    def _word_columns(self) -> dict[str, int]:
        return {gram: column for column, gram in enumerate(self.words)}

    @cached_property
    def _character_columns(self) -> dict[str, int]:
        return {gram: column for column, gram in enumerate(self.characters)}


def _commonest(grams_by_text: Iterable[set[str]]) -> dict[str, int]:
    """Gram -> how many texts hold it."""
    frequency = Counter(chain.from_iterable(grams_by_text))
    return dict(sorted(frequency.items(), key=lambda item: (-item[1], item[0]))[:MAX_GRAMS])


def _counts(texts: Iterable[Iterable[str]], columns: Mapping[str, int]) -> sparse.csr_array:
    found = [[columns[gram] for gram in grams if gram in columns] for grams in texts]
    starts = np.cumsum([0, *map(len, found)], dtype=np.int32)
    indices = np.fromiter(chain.from_iterable(found), np.int32)
    return sparse.csr_array((np.ones(len(indices), np.float32), indices, starts), shape=(len(found), len(columns)))


def _weighted(counts: sparse.csr_array, idf: Floats) -> sparse.csr_array:
    counts.sum_duplicates()  # sorts each row too, so that its sums do not depend on the rest of the batch
    counts.data = (1 + np.log(counts.data)) * idf[counts.indices]
    lengths = np.sqrt(counts.power(2).sum(axis=1))
    counts.data /= np.repeat(lengths, np.diff(counts.indptr))
    return counts
