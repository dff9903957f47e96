"""The default clustering: sentence vectors and words, smoothed over their neighbours, then Ward linkage."""

from collections.abc import Sequence

import numpy as np
from scipy.sparse import csr_array
from sklearn.preprocessing import normalize
from sklearn.utils.extmath import randomized_svd

from intentry.core.arrays import Floats, Ints
from intentry.core.neighbours import nearest
from intentry.core.progress import step
from intentry.discover.geometry import links, sample, unit_rows
from intentry.discover.granularity import choose_count
from intentry.discover.tree import MergeTree
from intentry.discover.ward import ward
from intentry.text.features import FeatureSettings, feature_matrix

MOST_LEAVES = 5000
"""Linkage needs all pairs, so in a larger log each other row joins the nearest of a sample of this many."""

_WORD_WEIGHT = 0.6
_WORD_DIMENSIONS = 128
_SMOOTHING_STEPS = 4
_OWN_WEIGHT = 0.02  # keeps rows that have the same neighbours apart
_SETTLING_ROUNDS = 6
_NEIGHBOUR_WEIGHT = 0.3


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
    leaves = sample(len(points), MOST_LEAVES)
    with step("Clustering"):
        smoothed = _smooth(points)
        leaf_of = nearest(smoothed, smoothed[leaves], 1).indices[:, 0]
        leaf_of[leaves] = np.arange(len(leaves))
        points, smoothed = points[leaves], smoothed[leaves]
        draft = ward(smoothed)
        # Linkage never takes back an early mistake, so mend the draft's best cut and build the tree around that.
        tree = ward(smoothed, _settle(points, draft.cut(choose_count(draft, points))))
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
    walk, smoothed = _walk(points), points
    for _ in range(_SMOOTHING_STEPS):
        smoothed = walk @ smoothed
    smoothed += _OWN_WEIGHT * points
    return np.asarray(unit_rows(smoothed), np.float32)


def _settle(points: Floats, clusters: Ints) -> Ints:
    """Move each row to the cluster whose centre it is near and in which its neighbours are."""
    walk, rows = _walk(points), np.arange(len(points))
    for _ in range(_SETTLING_ROUNDS):
        membership = np.eye(clusters.max() + 1, dtype=np.float32)[clusters]
        totals = membership.T @ points
        fit = points @ unit_rows(totals.copy()).T
        # A row must not vouch for its own cluster, unless it is all that the cluster has.
        shared = rows[np.bincount(clusters)[clusters] > 1]
        others = unit_rows(totals[clusters[shared]] - points[shared])
        fit[shared, clusters[shared]] = np.einsum("ij,ij->i", points[shared], others)
        clusters = np.unique((fit + _NEIGHBOUR_WEIGHT * (walk @ membership)).argmax(axis=1), return_inverse=True)[1]
    return clusters


def _walk(points: Floats) -> csr_array:
    return csr_array(normalize(links(points), "l1"), dtype=np.float32)
