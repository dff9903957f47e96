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

    def transform(self, texts: Sequence[Tokens], *, diluted: bool = False) -> sparse.csr_array:
        """A row per text. If `diluted`, unknown n-grams take their share of its length, which weakens the known."""
        # Texts share most of their words, so each word is spelt out once.
        tokens = {token: column for column, token in enumerate(dict.fromkeys(chain.from_iterable(texts)))}
        in_texts = _counts(texts, tokens)[:, :-1]
        words = _counts(map(word_grams, texts), self._word_columns)
        characters = in_texts @ _counts(map(character_grams, tokens), self._character_columns)
        idfs = np.split(self.idf, [len(self.words)])
        blocks = [_weighted(*block, diluted) for block in zip((words, characters), idfs, strict=True)]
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
    """One further column, the last, counts whatever `columns` lacks."""
    unknown = len(columns)
    found = [[columns.get(gram, unknown) for gram in grams] for grams in texts]
    starts = np.cumsum([0, *map(len, found)], dtype=np.int32)
    indices = np.fromiter(chain.from_iterable(found), np.int32)
    return sparse.csr_array((np.ones(len(indices), np.float32), indices, starts), shape=(len(found), unknown + 1))


def _weighted(counts: sparse.csr_array, idf: Floats, diluted: bool) -> sparse.csr_array:
    counts.sum_duplicates()  # sorts each row too, so that its sums do not depend on the rest of the batch
    known, unknown = counts[:, :-1], counts[:, -1:].sum(axis=1)
    known.data = (1 + np.log(known.data)) * idf[known.indices]
    squares = known.power(2).sum(axis=1) + (unknown * idf.max(initial=1) ** 2 if diluted else 0)
    known.data /= np.repeat(np.sqrt(squares), np.diff(known.indptr))
    return known
