"""The default clustering: sentence vectors and words, smoothed over their neighbours, then Ward linkage."""

from collections.abc import Sequence

import numpy as np
from scipy.cluster.hierarchy import ward
from scipy.sparse import csr_array
from scipy.spatial.distance import squareform
from sklearn.utils.extmath import randomized_svd

from intentry.core.arrays import Floats, Ints
from intentry.core.neighbours import nearest
from intentry.core.progress import step
from intentry.discover.geometry import links, sample, unit_rows
from intentry.discover.tree import MergeTree
from intentry.text.features import FeatureSettings, feature_matrix

MOST_LEAVES = 5000
"""Linkage needs all pairs, so in a larger log each other row joins the nearest of a sample of this many."""

_WORD_WEIGHT = 0.5
_WORD_DIMENSIONS = 128
_SMOOTHING_STEPS = 4


def meaning_and_words(vectors: Floats, terms: Sequence[Sequence[str]]) -> Floats:
    """Unit rows that join each sentence vector, less what every caller says, to a summary of its words.

    The words tell `cancel my pet insurance` from `quote me for pet insurance`, which an encoder finds much alike.
    """
    words = _word_vectors(terms)
    points = np.empty((len(vectors), vectors.shape[1] + words.shape[1]), np.float32)
    points[:, : vectors.shape[1]] = unit_rows(vectors - vectors.mean(axis=0))
    points[:, vectors.shape[1] :] = _WORD_WEIGHT * (words - words.mean(axis=0))
    return unit_rows(points)


def semantic_tree(points: Floats) -> MergeTree:
    """The merge tree of unit rows. A merge's height is the share of all variance that has been merged away."""
    smoothed = _smooth(points)
    leaves = sample(len(points), MOST_LEAVES)
    with step("Clustering"):
        tree = _ward(smoothed[leaves])
        leaf_of = nearest(smoothed, smoothed[leaves], 1).indices[:, 0]
    return tree.over(tree.places[leaf_of])


def _word_vectors(terms: Sequence[Sequence[str]]) -> Floats:
    counts = feature_matrix(terms, FeatureSettings(weighting="tfidf"))
    shared = counts[:, counts.getnnz(axis=0) > 1]
    if not shared.nnz:
        return np.empty((len(terms), 0), np.float32)
    weights = unit_rows(shared)
    fitted = weights[sample(len(terms), 4 * MOST_LEAVES)]
    _, _, axes = randomized_svd(fitted, min(_WORD_DIMENSIONS, *fitted.shape), n_iter=3, random_state=0)
    return np.asarray(weights @ axes.T, np.float32)


def _smooth(points: Floats) -> Floats:
    """Move each row to the mean of its neighbours, a few times: what only one caller said averages out."""
    if len(points) < 3:
        return points
    graph = links(points)
    walk = csr_array(graph / graph.sum(axis=1)[:, None], dtype=np.float32)
    for _ in range(_SMOOTHING_STEPS):
        points = walk @ points
    return unit_rows(points)


def _ward(points: Floats) -> MergeTree:
    if len(points) == 1:
        return MergeTree.from_merges(np.empty((0, 2), np.int64), np.empty(0))
    merges = ward(np.sqrt(np.maximum(2 - 2 * squareform(points @ points.T, checks=False), 0)))
    lost = np.cumsum(merges[:, 2] ** 2)
    return MergeTree.from_merges(_leaf_pairs(merges[:, :2].astype(np.int64)), lost / (lost[-1] or 1))


def _leaf_pairs(children: Ints) -> Ints:
    """SciPy numbers the cluster that each merge makes; name it by one of its leaves instead."""
    leaf_of = list(range(len(children) + 1))
    for left in children[:, 0].tolist():
        leaf_of.append(leaf_of[left])
    return np.array(leaf_of)[children]
