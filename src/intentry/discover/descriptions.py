"""Which intent each utterance has, going only by a vector for each intent's name and description."""

import numpy as np
from scipy.special import softmax

from intentry.core.arrays import Floats, Ints
from intentry.discover.geometry import unit_rows

NEIGHBOURS = 10
_ROWS_PER_NEIGHBOUR = 30  # in a small log, ten neighbours reach into other intents
_PRIOR_ROWS = 20  # a log of a few rows has no centre to speak of
_ROUNDS = 4
# The score at which an intent is as likely as none of them, and how gradually one score gives way to another.
_WHILE_LEARNING, _AT_THE_END = (0.4, 0.05), (0.45, 0.08)


def described_probabilities(log: Floats, described: Floats, neighbours: Ints) -> Floats:
    """For each row of the log and each intent. What a row's probabilities leave of 1 is the chance of no such intent.

    `neighbours` are each row's nearest other rows, the nearest first.
    """
    neighbours = neighbours[:, : min(NEIGHBOURS, len(log) // _ROWS_PER_NEIGHBOUR)]
    # What all utterances share, such as the line of business, says nothing about any of them.
    centre = log.sum(axis=0) / (len(log) + _PRIOR_ROWS)
    shared = np.outer(described @ centre, centre) / max(float(np.linalg.norm(log.mean(axis=0))) ** 2, 1e-9)
    log, described = unit_rows(log - centre), unit_rows(described - shared)

    def probabilities(points: Floats, none: float, softness: float) -> Floats:
        scores = log @ points.T
        scores -= scores.mean(axis=0) / 2  # a general name is near everything
        if neighbours.size:
            scores = (scores + sum(scores[column] for column in neighbours.T) / neighbours.shape[1]) / 2
        with_none = np.pad(scores, [(0, 0), (0, 1)], constant_values=none)
        return np.asarray(softmax(with_none / softness, axis=1)[:, :-1], np.float32)

    # Customers do not talk like names, so each intent moves halfway to the utterances that it has drawn.
    points = described
    for _ in range(_ROUNDS):
        drawn = probabilities(points, *_WHILE_LEARNING)
        points = unit_rows(described + drawn.T @ log / (drawn.sum(axis=0)[:, None] + 1))
    return probabilities(points, *_AT_THE_END)
