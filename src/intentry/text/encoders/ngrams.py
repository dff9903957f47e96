"""Word and character n-grams weighted by TF-IDF. They also stand in for sentence vectors where there is no encoder.

The vocabulary holds hashes, since word pairs that were seen once chain back into the utterance that had them.
"""

from array import array
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property, lru_cache
from itertools import chain, pairwise, repeat
from typing import Any, Self, TypeAlias

import numpy as np
import regex
from numpy.typing import NDArray
from scipy import sparse

from intentry.core.arrays import Floats, Ints
from intentry.core.hashes import short_hash
from intentry.core.partitions import partitions
from intentry.text.tokens import TOKEN_PATTERN, is_word

Tokens: TypeAlias = Sequence[str]

MAX_GRAMS = 100_000
"""Of each kind. The rarest go first."""
_TEXTS_AT_ONCE = 5000
_CHARACTER_LENGTHS = range(2, 6)
_SKETCH_WIDTH = 512
_MOST_FITTED = 20_000
_BYTES_REMEMBERED = 16_000_000
_BYTES_PER_ENTRY = 150  # what a dictionary spends beside its keys' and values' contents
_TOKEN = regex.compile(TOKEN_PATTERN)
_piece_hash = lru_cache(maxsize=30_000)(short_hash)  # new words are mostly made of old pieces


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

    words: Sequence[int]
    """The hash of each column's n-gram. In 64 bits, no two of them meet."""
    characters: Sequence[int]
    idf: Floats

    @classmethod
    def fit(cls, texts: Sequence[Tokens]) -> Self:
        spellings = {token: set(character_grams(token)) for token in set(chain.from_iterable(texts))}
        words = _commonest(set(word_grams(tokens)) for tokens in texts)
        characters = _commonest(set().union(*(spellings[token] for token in tokens)) for tokens in texts)
        frequency = np.array([*words.values(), *characters.values()])
        idf = (np.log((1 + len(texts)) / (1 + frequency)) + 1).astype(np.float32)
        return cls(_hashed(words), _hashed(characters), idf)

    def to_arrays(self) -> dict[str, NDArray[Any]]:
        return {
            "word_hashes": np.array(self.words, np.int64),
            "character_hashes": np.array(self.characters, np.int64),
            "idf": self.idf,
        }

    @classmethod
    def from_saved(cls, data: Mapping[str, Any], arrays: Mapping[str, NDArray[Any]]) -> Self:
        if "words" in data:  # format 1
            return cls(_hashed(data["words"]), _hashed(data["characters"]), arrays["idf"])
        return cls(arrays["word_hashes"].tolist(), arrays["character_hashes"].tolist(), arrays["idf"])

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
        columns_of = self._columns.__getitem__
        found = [b"".join(map(columns_of, word_grams(tokens))) for tokens in texts]
        columns = np.frombuffer(b"".join(found), np.intc)
        sizes = np.fromiter(map(len, found), np.int64) // columns.itemsize
        cells, counts = np.unique(np.repeat(np.arange(len(texts)) * (width + 2), sizes) + columns, return_counts=True)
        return *np.divmod(cells, width + 2), counts

    @cached_property
    def _idf_with_unknown(self) -> Floats:
        return np.pad(self.idf, (0, 2), constant_values=self.idf.max(initial=1))

    @cached_property
    def _columns(self) -> "_GramColumns":
        return _GramColumns(self.words, self.characters)


class _GramColumns(dict[str, bytes]):
    """A word or pair -> its column and, for a word, those of its characters, packed as C integers.

    Texts share most of their words, so each is spelt out and hashed when it is first met, and then remembered.
    """

    def __init__(self, words: Sequence[int], characters: Sequence[int]) -> None:
        self._words = {hashed: column for column, hashed in enumerate(words)}
        self._characters = {hashed: column for column, hashed in enumerate(characters, len(words))}
        self._width, self._bytes = len(words) + len(characters), 0

    def __missing__(self, gram: str) -> bytes:
        columns = array("i", [self._words.get(short_hash(gram), self._width)])
        if " " not in gram:
            columns.extend(map(self._characters.get, map(_piece_hash, character_grams(gram)), repeat(self._width + 1)))
        if self._bytes > _BYTES_REMEMBERED:  # a server meets new words for ever
            self.clear()
            self._bytes = 0
        self[gram] = packed = columns.tobytes()
        self._bytes += _BYTES_PER_ENTRY + len(gram) + len(packed)
        return packed


class NgramEncoder:
    """The n-grams of one log, as an `Encoder`. It needs no model of the language."""

    checksum = None  # it is fitted afresh whenever the log changes

    def __init__(self, texts: Sequence[str]) -> None:
        self._ngrams = Ngrams.fit(_tokenized(texts[:: len(texts) // _MOST_FITTED + 1]))

    def encode(self, texts: Sequence[str]) -> Floats:
        """One unit-length row per text, or zeros for one that shares nothing with the log."""
        return self._ngrams.sketch(self._ngrams.transform(_tokenized(texts)))


def _hashed(grams: Iterable[str]) -> list[int]:
    return list(map(short_hash, grams))


def _tokenized(texts: Sequence[str]) -> list[Tokens]:
    return [list(filter(is_word, _TOKEN.findall(text.lower()))) for text in texts]


def _commonest(grams_by_text: Iterable[set[str]]) -> dict[str, int]:
    """Gram -> how many texts hold it."""
    frequency = Counter(chain.from_iterable(grams_by_text))
    return dict(sorted(frequency.items(), key=lambda item: (-item[1], item[0]))[:MAX_GRAMS])
