"""Mends slips of the keyboard, which break a word into pieces that mean nothing to the encoder."""

from collections.abc import Iterator, Sequence
from string import ascii_lowercase

import regex

from intentry.core.hashes import short_hash
from intentry.model.encoding import Batch, BatchEncoder
from intentry.text.encoders.loading import SentenceEncoder
from intentry.text.encoders.ngrams import Ngrams

# Not within an address or a code.
_WORD = regex.compile(r"(?<![\w@/]|\w['’])[\p{Ll}\p{Lu}]{4,20}(?![\w@/]|['’]\w)")
_MOST_REMEMBERED = 50_000


class Spelling:
    """A word that neither the examples nor the encoder has becomes the examples' commonest word that is one slip away.

    The model has only hashes of its words, so each slip is undone in turn and looked up.
    """

    def __init__(self, ngrams: Ngrams) -> None:
        self._rarity = dict(zip(ngrams.words, ngrams.idf.tolist(), strict=False))
        self._meant: dict[str, str] = {}

    def encode(self, batch_encoder: BatchEncoder, texts: Sequence[str]) -> Batch:
        return batch_encoder.encode([self._mended(text, batch_encoder.encoder) for text in texts])

    def corrected(self, batch: Batch) -> Batch:
        """What `encode` would have given for the batch's texts."""
        mended = [self._mended(each.text, batch.batch_encoder.encoder) for each in batch.processed]
        if not (rows := [row for row, each in enumerate(batch.processed) if each.text != mended[row]]):
            return batch
        again = batch.batch_encoder.encode([mended[row] for row in rows])
        processed, vectors = list(batch.processed), batch.vectors.copy()
        vectors[rows] = again.vectors
        for row, utterance in zip(rows, again.processed, strict=True):
            processed[row] = utterance
        return Batch(processed, vectors, batch.batch_encoder)

    def _mended(self, text: str, encoder: SentenceEncoder | None) -> str:
        def mend(found: regex.Match[str]) -> str:
            word = found[0].lower()
            if (meant := self._meant.get(word)) is None:
                if len(self._meant) > _MOST_REMEMBERED:
                    self._meant.clear()
                self._meant[word] = meant = self._likeliest(word, encoder)
            return found[0] if meant == word else meant

        return _WORD.sub(mend, text)

    def _likeliest(self, word: str, encoder: SentenceEncoder | None) -> str:
        if short_hash(word) in self._rarity or (encoder and encoder.knows(word)):
            return word
        known = [(rarity, other) for other in _one_slip_from(word) if (rarity := self._rarity.get(short_hash(other)))]
        return min(known)[1] if known else word


def _one_slip_from(word: str) -> Iterator[str]:
    letters = {*ascii_lowercase, *word}
    for at in range(len(word) + 1):
        head, tail = word[:at], word[at:]
        yield from (head + letter + rest for letter in letters for rest in (tail, tail[1:]))
        if len(word) > 4:  # a word of three letters is one slip from too many
            yield head + tail[1:]
        yield head + tail[1:2] + tail[:1] + tail[2:]
