"""Whether one utterance can have several intents, read from labels that may name only one of them."""

from typing import NamedTuple

import numpy as np

from intentry.core.arrays import Bools, Floats
from intentry.core.neighbours import nearest

_SAMPLE = 3000
_FEWEST_ROWS = 20
_COMMON = 0.08
"""The share of utterances with several intents from which overlap is taken as the rule."""


class Overlap(NamedTuple):
    degree: float
    """From 0, where every utterance has one intent, to 1, where several are common."""
    stated: float
    """The part of the overlap that the labels spell out, by naming several intents for one utterance."""


def find_overlap(vectors: Floats, positive: Bools, seed: int) -> Overlap:
    stated = float((positive.sum(axis=1) > 1).mean())
    share = max(stated, _disagreement_of_twins(vectors, positive, seed))
    return Overlap(min(share / _COMMON, 1), stated / share if share else 0)


def _disagreement_of_twins(vectors: Floats, positive: Bools, seed: int) -> float:
    """How often two utterances that mean the same carry more than one label between them.

    Neighbours disagree either because they differ or because both labels fit, and the first cause fades as they draw
    together. So fit a line to disagreement against distance, and read it at a distance of nothing.
    """
    rows = np.random.default_rng(seed).permutation(len(vectors))[:_SAMPLE]
    if len(rows) < _FEWEST_ROWS:
        return 0
    indices, similarities = nearest(vectors[rows], vectors, 2)
    other = np.arange(len(rows)), (indices[:, 0] == rows).astype(int)
    disagree = (positive[rows] | positive[indices[other]]).sum(axis=1) > 1
    design = np.stack([np.ones(len(rows)), 1 - similarities[other]], axis=1)
    least_squares = np.linalg.pinv(design)
    intercept, slope = least_squares @ disagree
    # One standard error lower, so that a small sample does not find overlap by chance.
    return float(intercept - np.linalg.norm(least_squares[0] * (disagree - design @ [intercept, slope])))
