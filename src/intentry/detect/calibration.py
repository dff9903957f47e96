"""From margins and likeness to probabilities that agree with the answer: an intent is in it from one half up.

The constants are the same for all data. Any that were fitted to the labelled rows would be too strict, since people
label the typical utterances first. docs/benchmarks.md says what they were chosen on.
"""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from intentry.core.arrays import Floats
from intentry.detect.exemplars import Likeness

# The weight of each cosine beside a verifier's margin.
_EXAMPLE = 2.0
_CENTRE = 1.0
_COUNTEREXAMPLE = 4.0

# What spreading adds to an intent's rank; and to the confidence, from the value of an utterance on the edge of scope.
_SPREAD_RANK = 2.0
_SPREAD_CONFIDENCE = 5.0
_SPREAD_AT_EDGE = 0.47

# Log-odds per unit of score.
_RIVALRY_SLOPE = 3.3
_SCOPE_SLOPE = 3.0
_FURTHER_SLOPE = 5.0


class Scores(NamedTuple):
    rank: Floats
    """Per utterance and intent. The highest is the best intent."""
    further: Floats
    """Per utterance and intent. Above 0, the intent is there whether or not it is the best."""
    confidence: Floats
    """Per utterance. Above 0, it is in scope."""

    def take(self, rows: list[int]) -> "Scores":
        return Scores(self.rank[rows], self.further[rows], self.confidence[rows])


@dataclass(frozen=True)
class Calibration:
    scope_threshold: float
    further_threshold: float
    cut_threshold: float
    likeness_weight: float
    """1 for sentence vectors, and less for whatever stands in for them."""
    unknown_intents: float
    """From 0 to 1: how plainly the log holds intents that have no label, and so how far spreading is heeded."""
    unrelated_cosine: float
    """What this encoder gives to texts with nothing in common. Cosines are stretched to make that zero."""
    mark_preference: float = 0
    """How far a cut at punctuation or a joining word is put before another, where both are sound."""

    def scores(self, margins: Floats, likeness: Likeness, centre: Floats) -> Scores:
        example, counterexample, centre = map(self.stretched, (likeness.example, likeness.counterexample, centre))
        margins = margins - _COUNTEREXAMPLE * (counterexample - example.clip(min=0)).clip(min=0)
        fit = margins + self.likeness_weight * (_EXAMPLE * example + _CENTRE * centre)
        rank = fit + self.likeness_weight * _SPREAD_RANK * likeness.spread
        support = self.likeness_weight * self.unknown_intents * _SPREAD_CONFIDENCE * (likeness.spread - _SPREAD_AT_EDGE)
        confidence = (fit + support)[np.arange(len(rank)), rank.argmax(axis=1)] - self.scope_threshold
        further = margins + example - example.max(axis=1, keepdims=True) - self.further_threshold
        return Scores(rank, further, confidence)

    def log_odds(self, scores: Scores) -> Floats:
        return _SCOPE_SLOPE * (scores.rank - self.scope_threshold)

    def stretched(self, cosines: Floats) -> Floats:
        return (cosines - self.unrelated_cosine) / (1 - self.unrelated_cosine)


def probabilities(scores: Scores) -> Floats:
    """The chance of being in scope, times that of being the one intent meant or a further one."""
    odds = np.exp(_RIVALRY_SLOPE * (scores.rank - scores.rank.max(axis=1, keepdims=True)))
    given_scope = np.maximum(odds / odds.sum(axis=1, keepdims=True), _further(scores))
    best = np.arange(len(odds)), scores.rank.argmax(axis=1)
    highest = given_scope.max(axis=1)
    # Doubt between two known intents lowers the best one, but never below one half: that is no reason to reject.
    top = np.minimum(_sigmoid(_SCOPE_SLOPE * scores.confidence), np.maximum(highest, 0.5 + highest / 10))
    found = given_scope * (0.999 * np.minimum(top / highest, 1))[:, None]
    found[best] = top
    return np.asarray(found, np.float32)


def joined(whole: Scores, left: Floats, right: Floats) -> Floats:
    """The probabilities of an utterance that is two requests, given those of its halves."""
    found = np.maximum(np.minimum(probabilities(whole), _further(whole)), np.maximum(left, right))
    # The whole is the better judge of which request is the main one, so its best intent stays first if it stays at all.
    best = np.arange(len(found)), whole.rank.argmax(axis=1)
    found[best] = np.where(found[best] >= 0.5, np.nextafter(found.max(axis=1), 1), found[best])
    return found


def _further(scores: Scores) -> Floats:
    return _sigmoid(_FURTHER_SLOPE * scores.further)


def _sigmoid(log_odds: Floats) -> Floats:
    return np.asarray(np.exp(-np.logaddexp(0, -log_odds)), np.float32)
