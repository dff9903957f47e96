"""Relevance feedback: an SVM learns from a few marks which of the other utterances are wanted."""

import math
from dataclasses import dataclass, field
from typing import Self

import numpy as np

from intentry.core.arrays import Bools, Floats, Ints
from intentry.core.errors import NotFittedError, TooFewExamplesError
from intentry.core.neighbours import nearest

_BACKGROUND = 200
_BACKGROUND_WEIGHT = 0.05
_MOST_MARKS = 300  # of each kind; a large cluster as a start says no more than a sample of it
_FEWEST_ACCEPTED = 5
_CONTENDERS = 1000
_NEIGHBOURS = 10
_FEWEST_FOR_NEIGHBOURS = 300  # in a smaller log, ten neighbours reach into other intents
_NEAR, _SAME = 0.5, 0.999  # cosines
_HOPS = 5
_FAINT = 0.05
_OWN_SHARE = 0.2
_REACH = 0.4  # of the way from the log's centre to the accepted rows, so it holds whatever the encoder's cosines
_NEXT_UP = 30
_SMOOTHING = 3
# Log-odds of relevance from a row's score and the accepted rows' typical score; see docs/labelling.md.
_PER_SCORE, _PER_TYPICAL, _BIAS = 5.0, -2.9, 0.95


@dataclass(kw_only=True, eq=False)
class RelevanceRanker:
    """A linear SVM. A little of the log stands in as faint negatives, so one yes and no no are enough."""

    cost: float = 10.0
    seed: int = 0
    direction_: Floats = field(init=False, repr=False)
    accepted_: Floats = field(init=False, repr=False)
    offset_: float = field(init=False, repr=False)

    def fit(self, accepted: Floats, rejected: Floats, log: Floats) -> Self:
        from sklearn.svm import SVC

        if not len(accepted):
            raise TooFewExamplesError(
                "Nothing is marked yes yet. Mark one utterance or type a sentence, then try again."
            )
        accepted = _padded(accepted, rejected, log)
        random = np.random.default_rng(self.seed)
        accepted, rejected = (_sample(rows, _MOST_MARKS, random) for rows in (accepted, rejected))
        background = _sample(log, _BACKGROUND, random)
        # What is marked is no longer background, and the origin is there for a log that holds nothing else.
        background = background[(background @ accepted.T).max(axis=1) < _SAME]
        rows = np.vstack([accepted, rejected, background, np.zeros_like(accepted[:1])])
        weights = np.where(np.arange(len(rows)) < len(accepted) + len(rejected), 1, _BACKGROUND_WEIGHT)
        svm = SVC(kernel="precomputed", C=self.cost)
        svm.fit(rows @ rows.T, np.arange(len(rows)) < len(accepted), sample_weight=weights)
        self.direction_ = (svm.dual_coef_[0] @ rows[svm.support_]).astype(np.float32)
        self.offset_, self.accepted_ = float(svm.intercept_[0]), accepted
        return self

    def relevance(self, log: Floats) -> Floats:
        """For each row, roughly the probability that it is wanted."""
        if not hasattr(self, "direction_"):
            raise NotFittedError("This ranker has seen no feedback. Call fit(accepted, rejected, log) first.")
        scores, typical = (rows @ self.direction_ + self.offset_ for rows in (log, self.accepted_))
        if len(log) > _FEWEST_FOR_NEIGHBOURS:
            # Among the best, draw each score towards those of its neighbours, who mostly share its intent.
            best = np.sort(np.argsort(-scores, kind="stable")[:_CONTENDERS])
            neighbours = nearest(np.vstack([log[best], self.accepted_]), log[best], _NEIGHBOURS + 1).indices
            own = agreed = np.concatenate([scores[best], typical])
            for _ in range(_HOPS):
                agreed = _OWN_SHARE * own + (1 - _OWN_SHARE) * agreed[neighbours].mean(axis=1)
            scores[best], typical = agreed[: len(best)], agreed[len(best) :]
        log_odds = _PER_SCORE * scores + _PER_TYPICAL * float(np.median(typical)) + _BIAS
        relevance: Floats = 1 / (1 + np.exp(-log_odds.clip(-60, 60)))
        return relevance


def _padded(accepted: Floats, rejected: Floats, log: Floats) -> Floats:
    """A lone yes makes all else look irrelevant, so its nearest rows stand in until there are a few."""
    if len(accepted) >= _FEWEST_ACCEPTED:
        return accepted
    closeness = (log @ accepted.T).max(axis=1)
    near = np.argsort(-closeness, kind="stable")[: 2 * _FEWEST_ACCEPTED]
    rival = (log[near] @ rejected.T).max(axis=1, initial=_NEAR)
    near = near[(closeness[near] > rival) & (closeness[near] < _SAME)]
    return np.vstack([accepted, log[near[: _FEWEST_ACCEPTED - len(accepted)]]])


def _sample(rows: Floats, most: int, random: np.random.Generator) -> Floats:
    return rows[np.sort(random.choice(len(rows), min(len(rows), most), replace=False))]


def still_to_find(accepted: Floats, rejected: Floats, log: Floats, relevance: Floats, unmarked: Ints) -> int:
    """About how many wanted utterances remain, where each row of the log stands for so many `unmarked` ones.

    Relevance alone gives too few for a large intent, most of which lies among the ranker's faint negatives. All that
    is within reach of the yeses, and that no no has fenced off, gives too many. The estimate lies between the two.
    """
    if not unmarked.any():
        return 0
    random = np.random.default_rng(0)
    accepted, rejected = (_sample(rows, _MOST_MARKS, random) for rows in (accepted, rejected))

    def nearer_a_yes(rows: Ints) -> Bools:
        no = nearest(log[rows], rejected, 1).similarities[:, 0] if len(rejected) else -1
        nearer: Bools = nearest(log[rows], accepted, 1).similarities[:, 0] > no
        return nearer

    centre = log.mean(axis=0)
    direction = accepted.mean(axis=0) - centre
    along, of_accepted = (rows @ direction - centre @ direction for rows in (log, accepted))
    typical = np.median(of_accepted) if len(accepted) > _FEWEST_ACCEPTED else np.sort(along)[-_NEIGHBOURS:][0]
    open_rows = np.flatnonzero(unmarked)
    within = open_rows[along[open_rows] > _REACH * typical]
    next_up = open_rows[np.argsort(-relevance[open_rows], kind="stable")[:_NEXT_UP]]
    most = unmarked[within[nearer_a_yes(within)]].sum() * nearer_a_yes(next_up).mean() if len(within) else 0
    fewest = expected_relevant(np.repeat(relevance, unmarked))
    return max(fewest, round(math.sqrt((fewest + _SMOOTHING) * (most + _SMOOTHING)) - _SMOOTHING))


def expected_relevant(relevance: Floats) -> int:
    """The long tail of faint scores is left out, or it would grow with the log and swamp the count."""
    return round(float(relevance[relevance > _FAINT].sum()))
