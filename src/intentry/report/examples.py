"""Chooses the examples that teach an intent, and finds the intents that it could be taken for."""

from collections.abc import Sequence

import numpy as np

from intentry.core.arrays import Floats
from intentry.core.neighbours import Vectors

_TEMPTING = 0.85  # another intent tempts an utterance that is at least this near to it, relative to its own
_OFTEN = 0.14  # two intents are close if this share of their utterances is tempted across
_SOMETIMES = 0.03  # which is enough for two that are each other's closest
_CLEAR = 0.03  # the margin by which an utterance is plainly on its own side
_FAR_ENOUGH = 0.3  # past this, two margins together are no reason to take a pair that is less alike
_MOST_CLOSE_INTENTS = 3


def similarities(rows: Vectors, columns: Vectors) -> Floats:
    product = rows @ columns.T
    return np.asarray(product if isinstance(product, np.ndarray) else product.toarray(), np.float32)


def typical_and_varied(similarity: Floats, weights: Floats, appeal: Floats, count: int, given: int = 0) -> list[int]:
    """Rows that together stand nearest to all the others: the most typical first, then whichever covers the most anew.

    This is the greedy solution to facility location. The first `given` rows are chosen already, `weights` says how
    much each row matters, and `appeal` scales what a row gains by being chosen.
    """
    chosen = list(range(given))
    covered = similarity[:given].max(axis=0, initial=0)
    while len(chosen) < min(count, len(similarity)):
        gain = (np.maximum(similarity - covered, 0) @ weights + 1e-6) * appeal
        gain[chosen] = -1
        chosen.append(int(gain.argmax()))
        covered = np.maximum(covered, similarity[chosen[-1]])
    return chosen


def affinities(vectors: Vectors, members: Sequence[Sequence[int]]) -> Floats:
    """The cosine of each row with each group's centre. A member is left out of its own group's centre."""
    sums = np.zeros((len(members), vectors.shape[1]), np.float32)
    for group, rows in enumerate(members):
        sums[group] = np.asarray(vectors[list(rows)].sum(axis=0)).ravel()
    dots = similarities(vectors, sums)
    squares = np.tile(np.square(sums).sum(axis=1), (len(dots), 1))
    for group, rows in enumerate(members):
        if len(rows) > 1:
            squares[rows, group] += 1 - 2 * dots[rows, group]
            dots[rows, group] -= 1
    return np.asarray(dots / np.sqrt(np.maximum(squares, 1e-6)), np.float32)


def close_groups(affinity: Floats, members: Sequence[Sequence[int]]) -> list[list[int]]:
    """For each group, the few others that its members are most often nearly as near to, or theirs to it."""
    tempted = np.zeros((len(members), len(members)))
    for group, rows in enumerate(members):
        if rows:
            own = affinity[rows, group][:, None]
            # One more than there are, so that a single odd utterance in a small intent counts for less.
            tempted[group] = (affinity[rows] > np.maximum(_TEMPTING * own, 0.1)).sum(axis=0) / (len(rows) + 1)
    closeness = (tempted + tempted.T) / 2
    np.fill_diagonal(closeness, 0)
    ranked = np.argsort(-closeness, axis=1, kind="stable")[:, :_MOST_CLOSE_INTENTS]

    def are_close(group: int, other: int) -> bool:
        mutual = ranked[group, 0] == other and ranked[other, 0] == group
        return bool(closeness[group, other] >= (_SOMETIMES if mutual else _OFTEN))

    return [[other for other in row if are_close(group, other)] for group, row in enumerate(ranked.tolist())]


def contrasting_pair(
    similarity: Floats, margins: tuple[Floats, Floats], appeal: tuple[Floats, Floats]
) -> tuple[int, int]:
    """The row and column that are most alike while each lies plainly on its own side.

    The pair that is simply most alike tends to be one request labelled both ways, which teaches the wrong thing.
    """
    ours, theirs = (side * np.where(margin > _CLEAR, 1, 0.1) for margin, side in zip(margins, appeal, strict=True))
    apart = np.minimum(margins[0][:, None] + margins[1], _FAR_ENOUGH)
    score = np.maximum(similarity + apart, 1e-3) * np.outer(ours, theirs)
    row, column = np.unravel_index(score.argmax(), score.shape)
    return int(row), int(column)
