"""A part of an utterance, and the judge that weighs parts as if each were an utterance."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import NamedTuple, Protocol

import numpy as np
import regex

from intentry.core.arrays import Bools, Floats
from intentry.detect.calibration import Calibration, Scores
from intentry.model.default.wording import LanguageWording
from intentry.model.encoding import Batch
from intentry.text.encoders.ngrams import Tokens

NOWHERE = -100
"""A score at which a probability is zero."""
WORD = regex.compile(r"[^\s。？！，；]+[。？！，；]*")
_TOKEN = regex.compile(r"\w+")


class Part(NamedTuple):
    utterance: str
    """With line ends in place of whatever was set aside, so that all else is where it was."""
    start: int
    end: int
    wording: LanguageWording
    refused: tuple[int, ...] = ()
    """Intents that the utterance names only to turn them down, in a clause that asks for another."""

    @property
    def text(self) -> str:
        return self.utterance[self.start : self.end]

    def words(self) -> list[regex.Match[str]]:
        return list(self.find(WORD))

    def find(self, pattern: regex.Pattern[str]) -> Iterator[regex.Match[str]]:
        return iter(pattern.finditer(self.utterance, self.start, self.end))

    def has(self, pattern: regex.Pattern[str]) -> bool:
        return pattern.search(self.utterance, self.start, self.end) is not None

    def between(self, start: int, end: int) -> "Part":
        return Part(self.utterance, start, end, self.wording, self.refused)

    def overlaps(self, other: "Part") -> bool:
        return self.start < other.end and other.start < self.end

    def overwritten(self, others: Iterable["Part"]) -> "Part":
        """With the text of each of `others` in its place."""
        text = self.utterance
        for other in others:
            text = text[: other.start] + other.text + text[other.end :]
        return self._replace(utterance=text)

    def without(self, others: Sequence["Part"]) -> "Part":
        blank = "\n" * len(self.utterance)
        return self.overwritten(other._replace(utterance=blank) for other in others) if others else self


class Trained(Protocol):
    """What reading needs of a model."""

    @property
    def calibration(self) -> Calibration: ...

    @property
    def kinship(self) -> Floats:
        """How alike each pair of intents is."""

    def scores(self, batch: Batch) -> Scores: ...

    def less_opposites(self, batch: Batch, scores: Scores) -> Scores:
        """Less the intents whose examples say the same with a no."""

    def word_margins(self, texts: Sequence[Tokens]) -> Floats:
        """From the n-grams alone, which cost little."""

    def likeness_to_negated(self, batch: Batch) -> tuple[Floats, Floats]:
        """For each text and intent, the cosine to its nearest example that is a refusal, and to its nearest of all."""


def barring(scores: Scores, barred: Bools) -> Scores:
    """As if those intents did not exist. Where the best one goes, the next is as much less sure as it was behind."""
    rank, further = (np.where(barred, np.float32(NOWHERE), each) for each in (scores.rank, scores.further))
    behind = scores.rank.max(axis=1) - rank.max(axis=1)
    return scores._replace(rank=rank, further=further, confidence=scores.confidence - behind)


class Judge:
    """Lives for one batch, and encodes and scores no text twice."""

    def __init__(self, model: Trained, encode: Callable[[Sequence[str]], Batch]) -> None:
        self.model, self._encode = model, encode
        self._known: dict[str, tuple[Batch, Scores, int]] = {}

    def learn(self, texts: Sequence[str], batch: Batch) -> None:
        """`batch` is what `encode` gives for them."""
        scores = self.model.less_opposites(batch, self.model.scores(batch))
        scores.confidence[[not tokens for tokens in batch.tokens]] = NOWHERE
        self._known |= {text: (batch, scores, row) for row, text in enumerate(texts)}

    def weigh(self, parts: Sequence[Part]) -> Scores:
        rows = ([column[row] for column in scores] for _, scores, row in self._look_up(parts))
        return Scores(*map(np.array, zip(*rows, strict=True)))

    def glance(self, parts: Sequence[Part]) -> Floats:
        """Each intent's margin by words alone."""
        return self.model.word_margins([_TOKEN.findall(part.text.casefold()) for part in parts])

    def encoded(self, parts: Sequence[Part]) -> Batch:
        found = self._look_up(parts)
        vectors = np.array([batch.vectors[row] for batch, _, row in found])
        return Batch([batch.processed[row] for batch, _, row in found], vectors, found[0][0].batch_encoder)

    def _look_up(self, parts: Sequence[Part]) -> list[tuple[Batch, Scores, int]]:
        texts = [part.text for part in parts]
        if new := [text for text in dict.fromkeys(texts) if text not in self._known]:
            self.learn(new, self._encode(new))
        return [self._known[text] for text in texts]
