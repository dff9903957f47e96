"""From margins and likeness to probabilities that agree with the answer: an intent is in it from one half up.

The constants are the same for all data. Any that were fitted to the labelled rows would be too strict, since people
label the typical utterances first. docs/benchmarks.md says what they were chosen on.
"""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from intentry.core.arrays import Floats, Ints
from intentry.detect.exemplars import Likeness

# The weight of each cosine beside a verifier's margin.
_EXAMPLE = 2.0
_CENTRE = 1.0
_COUNTEREXAMPLE = 4.0

# What spreading adds to an intent's rank; and to the confidence, by how far the labels reach here, as a share of how
# far they reach at a usual request.
SPREAD_RANK = 2.0
_REACH_CONFIDENCE = 6.0
_REACH_AT_EDGE = 0.66
MOST_SUPPORT = 0.65
_FADING = 0.05  # the cosines over which the log's say fades, past its outermost rows

_HALF_CLEAR = 3  # words
_LIKE_AN_EXAMPLE = (0.85, 1.0)  # over these cosines, a short text becomes as clear as the example that it repeats
_FURTHER_VAGUENESS = 1.5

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
    clarity: Floats
    """Per utterance, from 0 to 1: how much of the best intent's lead to believe. A word or two may fit one intent's
    examples best, and still be what a caller with another intent would say."""

    def take(self, rows: list[int]) -> "Scores":
        return Scores(*(column[rows] for column in self))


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
    usual_reach: float | None = None
    """The labels' `reach` at a request of the log. A model of format 1 has none, and keeps that format's rules."""
    least_nearness: float = 0
    """The log says nothing of an utterance that is no nearer to its neighbours than this."""
    leniency: float = 0
    """What an utterance gains by lying among a log that is nearly all in scope."""
    overlap: float = 0
    """From 0, where utterances have one intent, to 1, where several are common."""

    def scores(self, margins: Floats, likeness: Likeness, centre: Floats, words: Ints | None = None) -> Scores:
        """Without the number of `words` in each utterance, none is taken as vague."""
        example, counterexample, centre = map(self.stretched, (likeness.example, likeness.counterexample, centre))
        margins = margins - _COUNTEREXAMPLE * (counterexample - example.clip(min=0)).clip(min=0)
        fit = margins + self.likeness_weight * (_EXAMPLE * example + _CENTRE * centre)
        # Where intents overlap, neighbours share the commonest ones, whatever else they ask.
        rank = fit + self.likeness_weight * SPREAD_RANK * (1 - 0.7 * self.overlap) * likeness.spread
        best = np.arange(len(rank)), rank.argmax(axis=1)
        confidence = fit[best] + self._support(likeness, rank) - self.scope_threshold
        further = margins + example - example.max(axis=1, keepdims=True) - self.further_threshold
        clarity = np.ones(len(rank), np.float32)
        if words is not None and self.usual_reach is not None:
            clarity -= _HALF_CLEAR / (words + _HALF_CLEAR) * np.interp(example[best], _LIKE_AN_EXAMPLE, [1, 0])
            # Where one intent is the rule, two that both fit a few words are rivals, not two requests.
            further -= _FURTHER_VAGUENESS * (1 - self.overlap) * (1 - clarity[:, None])
        return Scores(rank, further, confidence, clarity)

    def _support(self, likeness: Likeness, rank: Floats) -> Floats:
        """What the log adds to each utterance's confidence."""
        if self.usual_reach is None:
            spread = likeness.spread[np.arange(len(rank)), rank.argmax(axis=1)]
            return np.asarray(self.likeness_weight * self.unknown_intents * 5.0 * (spread - 0.47))
        reached = reach(likeness.spread, rank) / self.usual_reach
        support = self.unknown_intents * (_REACH_CONFIDENCE * (reached - _REACH_AT_EDGE)).clip(max=MOST_SUPPORT)
        say = ((likeness.nearness - self.least_nearness) / _FADING).clip(0, 1)
        # Words alone are a poor guide to both likeness and neighbours.
        return np.asarray(self.likeness_weight**2 * say * (support + self.leniency), np.float32)

    def log_odds(self, scores: Scores) -> Floats:
        return _SCOPE_SLOPE * (scores.rank - self.scope_threshold)

    def stretched(self, cosines: Floats) -> Floats:
        return (cosines - self.unrelated_cosine) / (1 - self.unrelated_cosine)


def reach(spread: Floats, rank: Floats) -> Floats:
    """How much of the best intent's label has spread to each row. The others count half: they too show it in scope."""
    return np.asarray((spread[np.arange(len(rank)), rank.argmax(axis=1)] + spread.sum(axis=1).clip(max=1)) / 2)


def probabilities(scores: Scores) -> Floats:
    """The chance of being in scope, times that of being the one intent meant or a further one."""
    best = np.arange(len(scores.rank)), scores.rank.argmax(axis=1)
    behind = scores.rank - scores.rank[best][:, None]
    if behind.shape[1] > 1:
        lead = -np.partition(behind, -2, axis=1)[:, -2]
        behind += (lead * (1 - scores.clarity))[:, None]
        behind[best] = 0
    odds = np.exp(_RIVALRY_SLOPE * behind)
    given_scope = np.maximum(odds / odds.sum(axis=1, keepdims=True), _further(scores))
    highest = given_scope.max(axis=1)
    # Doubt between known intents is no reason to reject, so it stops at one half, unless too little was said to choose.
    worth_routing = highest >= (1 - scores.clarity) / 2
    lifted = np.maximum(highest, worth_routing * (0.5 + highest / 10))
    top = np.minimum(_sigmoid(_SCOPE_SLOPE * scores.confidence), lifted)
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
