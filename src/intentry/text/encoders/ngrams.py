"""Word and character n-grams weighted by TF-IDF, from a vocabulary that is plain data. They also stand in for
sentence vectors where there is no encoder."""

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import chain, pairwise
from typing import Self, TypeAlias

import numpy as np
import regex
from scipy import sparse

from intentry.core.arrays import Floats, Ints
from intentry.core.partitions import partitions
from intentry.text.tokens import TOKEN_PATTERN, is_word

Tokens: TypeAlias = Sequence[str]

MAX_GRAMS = 100_000
"""Of each kind. The rarest go first."""
_TEXTS_AT_ONCE = 5000
_CHARACTER_LENGTHS = range(2, 6)
_SKETCH_WIDTH = 512
_MOST_FITTED = 20_000
_TOKEN = regex.compile(TOKEN_PATTERN)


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
        if len(texts) > _TEXTS_AT_ONCE:
            parts = [self.transform(part, diluted=diluted) for part in partitions(texts, _TEXTS_AT_ONCE)]
            return sparse.vstack(parts, format="csr")
        # In NumPy alone, since building SciPy's matrices step by step would take most of a single prediction's time.
        rows, columns, counts = self._occurrences(texts)
        width, known = len(self.idf), columns < len(self.idf)
        weights = (1 + np.log(counts)) * self._idf_with_unknown[columns]
        squares = np.where(known, weights**2, diluted * counts * self._idf_with_unknown[-1] ** 2)
        blocks = 2 * rows + ((columns >= len(self.words)) & (columns != width))
        values = weights[known] / np.sqrt(np.bincount(blocks, squares))[blocks[known]]
        starts = np.searchsorted(rows[known], np.arange(len(texts) + 1))
        entries = values.astype(np.float32), columns[known].astype(np.int32), starts.astype(np.int32)
        return sparse.csr_array(entries, shape=(len(texts), width))

    def sketch(self, grams: sparse.csr_array) -> Floats:
        """A dense unit row for each row of `transform`, by a random projection that keeps their cosines."""
        sketch = (grams @ self._projection).toarray()
        return np.asarray(sketch / np.linalg.norm(sketch, axis=1, keepdims=True).clip(min=1e-9), np.float32)

    @cached_property
    def _projection(self) -> sparse.csr_array:
        """Each n-gram's column and sign. NumPy keeps a bit generator's raw stream the same in every version."""
        count = len(self.idf)
        columns, signs = np.divmod(np.random.PCG64(0).random_raw(count) % (2 * _SKETCH_WIDTH), 2)
        entries = 2 * signs.astype(np.float32) - 1, columns.astype(np.int32), np.arange(count + 1, dtype=np.int32)
        return sparse.csr_array(entries, shape=(count, _SKETCH_WIDTH))

    def _occurrences(self, texts: Sequence[Tokens]) -> tuple[Ints, Ints, Ints]:
        """Row, column and count, sorted. Two columns past the last count the unknown n-grams of each kind."""
        width = len(self.idf)
        # Texts share most of their words, so each word is spelt out once.
        spellings = {
            token: [self._character_columns.get(gram, width + 1) for gram in character_grams(token)]
            for token in set(chain.from_iterable(texts))
        }
        found = [[self._word_columns.get(gram, width) for gram in word_grams(tokens)] for tokens in texts]
        for columns, tokens in zip(found, texts, strict=True):
            for token in tokens:
                columns += spellings[token]
        offsets = np.repeat(np.arange(len(texts)) * (width + 2), np.fromiter(map(len, found), np.int64))
        cells, counts = np.unique(offsets + np.fromiter(chain.from_iterable(found), np.int64), return_counts=True)
        return *np.divmod(cells, width + 2), counts

    @cached_property
    def _idf_with_unknown(self) -> Floats:
        return np.pad(self.idf, (0, 2), constant_values=self.idf.max(initial=1))

    @cached_property
    def _word_columns(self) -> dict[str, int]:
        return {gram: column for column, gram in enumerate(self.words)}

    @cached_property
    def _character_columns(self) -> dict[str, int]:
        return {gram: column for column, gram in enumerate(self.characters, len(self.words))}


class NgramEncoder:
    """The n-grams of one log, as an `Encoder`. It needs no model of the language."""

    checksum = None  # it is fitted afresh whenever the log changes

    def __init__(self, texts: Sequence[str]) -> None:
        self._ngrams = Ngrams.fit(_tokenized(texts[:: len(texts) // _MOST_FITTED + 1]))

    def encode(self, texts: Sequence[str]) -> Floats:
        """One unit-length row per text, or zeros for one that shares nothing with the log."""
        return self._ngrams.sketch(self._ngrams.transform(_tokenized(texts)))


def _tokenized(texts: Sequence[str]) -> list[Tokens]:
    return [list(filter(is_word, _TOKEN.findall(text.lower()))) for text in texts]


def _commonest(grams_by_text: Iterable[set[str]]) -> dict[str, int]:
    """Gram -> how many texts hold it."""
    frequency = Counter(chain.from_iterable(grams_by_text))
    return dict(sorted(frequency.items(), key=lambda item: (-item[1], item[0]))[:MAX_GRAMS])
