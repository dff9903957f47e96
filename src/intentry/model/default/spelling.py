"""Mends slips of the keyboard, which break a word into pieces that mean nothing to the encoder."""

from collections.abc import Iterator, Sequence
from string import ascii_lowercase

import regex

from intentry.core.hashes import short_hash
from intentry.model.encoding import Batch, BatchEncoder
from intentry.text.encoders.loading import SentenceEncoder
from intentry.text.encoders.ngrams import Ngrams
from intentry.text.preprocessor import Processed

_WORD = regex.compile(r"\w+")
_LENGTHS = range(4, 21)
_MOST_REMEMBERED = 50_000


class Spelling:
    """A word that neither the examples nor the encoder has becomes the examples' commonest word that is one slip away.

    The model has only hashes of its words, so each slip is undone in turn and looked up.
    """

    def __init__(self, ngrams: Ngrams) -> None:
        self._rarity = dict(zip(ngrams.words, ngrams.idf.tolist(), strict=False))
        self._meant: dict[str, str] = {}

    def encode(self, batch_encoder: BatchEncoder, texts: Sequence[str]) -> Batch:
        processed = map(batch_encoder.preprocessor.process, texts)
        return batch_encoder.with_vectors([self._mended(utterance, batch_encoder) for utterance in processed])

    def corrected(self, batch: Batch) -> Batch:
        """What `encode` would have given for the batch's texts."""
        mended = [self._mended(utterance, batch.batch_encoder) for utterance in batch.processed]
        if not (rows := [row for row, utterance in enumerate(batch.processed) if utterance is not mended[row]]):
            return batch
        vectors = batch.vectors.copy()
        vectors[rows] = batch.batch_encoder.with_vectors([mended[row] for row in rows]).vectors
        return Batch(mended, vectors, batch.batch_encoder)

    def _mended(self, utterance: Processed, batch_encoder: BatchEncoder) -> Processed:
        """It goes by tokens, so that what a rule or an entity accounts for, such as "cant", is no slip."""
        if (encoder := batch_encoder.encoder) is None:  # nothing would tell a slip from a word that is merely new
            return utterance
        slips = {word: meant for word in utterance.tokens if (meant := self._remembered(word, encoder)) != word}
        if not slips:
            return utterance
        text = _WORD.sub(lambda word: slips.get(word[0].lower(), word[0]), utterance.text)
        return batch_encoder.preprocessor.process(text, utterance.language)

    def _remembered(self, word: str, encoder: SentenceEncoder) -> str:
        if len(word) not in _LENGTHS or not word.isalpha():
            return word
        if (meant := self._meant.get(word)) is None:
            if len(self._meant) > _MOST_REMEMBERED:
                self._meant.clear()
            self._meant[word] = meant = self._likeliest(word, encoder)
        return meant

    def _likeliest(self, word: str, encoder: SentenceEncoder) -> str:
        if short_hash(word) in self._rarity or encoder.knows(word):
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
