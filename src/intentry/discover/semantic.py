"""The default clustering: sentence vectors and words, smoothed over their neighbours, then Ward linkage.

1. Each sentence vector, less the log's mean, is joined to a summary of its TF-IDF words. Rows that are then all but
   the same ("pay my bill", "yeah pay my bill") count as one until the last step.
2. Each is moved to the mean of its nearest neighbours, a few times, so that greetings and names average out.
3. Ward linkage makes a draft tree. It is cut a little finer than where the silhouette and the map equation (Rosvall and
   Bergstrom's description length of a walk between neighbours) together score best.
4. Rows move to the cluster that fits them best. Two clusters join if they are much nearer to each other than to the
   crowd around them, which mends a large intent that Ward linkage cut up. A row that fits no cluster stands alone.
5. The final tree is built around those clusters. Its threshold is the share of the variance that is merged away.
"""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np
from scipy.sparse import csr_array

from intentry.core.arrays import Floats, Ints
from intentry.core.neighbours import nearest, neighbour_graph
from intentry.core.progress import step
from intentry.discover.geometry import NEIGHBOURS, commonest_and_sample, links, sample, sums, unit_rows
from intentry.discover.granularity import choose_count
from intentry.discover.tree import MergeTree
from intentry.discover.ward import ward
from intentry.text.features import FeatureSettings, feature_matrix

MOST_LEAVES = 5000
"""Linkage needs all pairs, so in a larger log each other row joins the nearest of a sample of this many."""

_WORD_WEIGHT = 0.6
_WORD_DIMENSIONS = 128
_SAME_WORDING = 0.85  # cosine
_SMOOTHING_STEPS = 4
_OWN_WEIGHT = 0.02  # keeps rows that have the same neighbours apart
_SPARE = 1.15  # the best-scoring cut tends to join small intents, and merging is less work than splitting
_SETTLING_ROUNDS = 6
_NEIGHBOUR_WEIGHT = 0.3
_CROWD = 10  # clusters
_SAME_INTENT = 0.58  # cosine, above that with the crowd
_LEAST_FIT, _LEAST_FIT_IF_WEIGHTY = 0.05, 0.35
_WEIGHTY_SHARE = 0.2  # of a cluster's utterances


def meaning_and_words(vectors: Floats, terms: Sequence[Sequence[str]]) -> Floats:
    """Unit rows that join each sentence vector, less what every caller says, to a summary of its words.

    The words tell `cancel my pet insurance` from `quote me for pet insurance`, which an encoder finds much alike.
    """
    words = _word_vectors(terms)
    points = np.empty((len(vectors), vectors.shape[1] + words.shape[1]), np.float32)
    points[:, : vectors.shape[1]] = unit_rows(vectors - vectors.mean(axis=0))
    points[:, vectors.shape[1] :] = _WORD_WEIGHT * (words - words.mean(axis=0))
    return np.asarray(unit_rows(points), np.float32)


def semantic_tree(points: Floats, counts: Ints | None = None) -> MergeTree:
    """The merge tree of unit rows, each said `counts` times."""
    counts = np.ones(len(points), np.int64) if counts is None else counts
    leaves = commonest_and_sample(counts, MOST_LEAVES)
    with step("Clustering"):
        wording_of = _wordings(points)
        wordings = unit_rows(sums(points, np.arange(len(points)), wording_of, wording_of.max() + 1))
        smoothed = _smooth(wordings)
        chosen, of_leaves = np.unique(wording_of[leaves], return_inverse=True)
        said = np.bincount(wording_of, counts).astype(np.int64)
        clusters, positions = _clusters(wordings[chosen], smoothed[chosen], said[chosen])

        leaf_points = unit_rows(positions[of_leaves] + _OWN_WEIGHT * points[leaves])
        tree = ward(leaf_points, clusters[of_leaves])
        # A row that is no leaf follows a leaf of its own wording, or else the nearest.
        leaf_of_wording = nearest(smoothed, leaf_points, 1).indices[:, 0]
        leaf_of_wording[wording_of[leaves]] = np.arange(len(leaves))
        leaf_of = leaf_of_wording[wording_of]
        leaf_of[leaves] = np.arange(len(leaves))
    return replace(tree, places=tree.places[leaf_of], natural_count=len(np.unique(clusters)))


def _wordings(points: Floats) -> Ints:
    """One number for rows that are all but the same, as are "pay my bill" and "yeah pay my bill".

    Left apart, they would be each other's only neighbours, and every common wording would be a cluster.
    """
    indices, similarities = neighbour_graph(points, NEIGHBOURS)
    leaders = np.arange(len(points))
    for row, rank in np.argwhere((similarities > _SAME_WORDING) & (indices < leaders[:, None])).tolist():
        other = indices[row, rank]
        if leaders[row] == row and leaders[other] == other:
            leaders[row] = other
    return np.unique(leaders, return_inverse=True)[1]


def _clusters(points: Floats, smoothed: Floats, counts: Ints) -> tuple[Ints, Floats]:
    """Each row's cluster, and where the final tree should take the row to be."""
    draft = ward(smoothed)
    # Linkage never takes back an early mistake, so its best cut is mended.
    count = min(int(_SPARE * choose_count(draft, points)), draft.leaves)
    clusters = _rejoin(points, _settle(points, draft.cut(count)))
    loners = _loners(points, clusters, counts)
    clusters[loners], smoothed[loners] = -1 - loners, points[loners]
    return clusters, smoothed


def _word_vectors(terms: Sequence[Sequence[str]]) -> Floats:
    from sklearn.utils.extmath import randomized_svd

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
    return np.asarray(unit_rows(smoothed), np.float32)


def _settle(points: Floats, clusters: Ints) -> Ints:
    """Move each row to the cluster whose centre it is near and in which its neighbours are."""
    walk = _walk(points)
    for _ in range(_SETTLING_ROUNDS):
        votes = walk @ np.eye(clusters.max() + 1, dtype=np.float32)[clusters]
        best = (_fit(points, clusters) + _NEIGHBOUR_WEIGHT * votes).argmax(axis=1)
        clusters = np.unique(best, return_inverse=True)[1]
    return clusters


def _rejoin(points: Floats, clusters: Ints) -> Ints:
    """Join clusters whose centres are much nearer each other than the crowd around them.

    Ward linkage favours clusters of one size, so it cuts a large intent into pieces. No fixed cosine finds those:
    where a log has many fine intents on one subject, they lie just as close.
    """
    for count in range(clusters.max() + 1, 1, -1):
        centres = unit_rows(sums(points, np.arange(len(points)), clusters, count))
        cosines = centres @ centres.T
        np.fill_diagonal(cosines, -np.inf)
        crowd = np.sort(cosines, axis=1)[:, -min(_CROWD, count - 1)].clip(min=0)
        margins = cosines - (crowd[:, None] + crowd) / 2
        kept, gone = np.unravel_index(margins.argmax(), margins.shape)
        if margins[kept, gone] < _SAME_INTENT:
            break
        clusters = np.unique(np.where(clusters == gone, kept, clusters), return_inverse=True)[1]
    return clusters


def _loners(points: Floats, clusters: Ints, counts: Ints) -> Ints:
    """Rows that smoothing has forced on a cluster: "agent", said 500 times in just that way, has no true neighbour."""
    weighty = (counts > 2) & (counts >= _WEIGHTY_SHARE * np.bincount(clusters, counts)[clusters])
    fit = _fit(points, clusters)[np.arange(len(points)), clusters]
    unlike = fit < np.where(weighty, _LEAST_FIT_IF_WEIGHTY, _LEAST_FIT)
    return np.flatnonzero(unlike & points.any(axis=1))


def _fit(points: Floats, clusters: Ints) -> Floats:
    """The cosine of each row with each centre. A row is left out of its own cluster's, unless it is alone there."""
    rows = np.arange(len(points))
    totals = sums(points, rows, clusters, clusters.max() + 1)
    shared = rows[np.bincount(clusters)[clusters] > 1]
    others = unit_rows(totals[clusters[shared]] - points[shared])
    fit: Floats = points @ unit_rows(totals).T
    fit[shared, clusters[shared]] = np.einsum("ij,ij->i", points[shared], others)
    return fit


def _walk(points: Floats) -> csr_array:
    graph = links(points)
    return csr_array(graph / np.maximum(graph.sum(axis=1), 1e-6)[:, None], dtype=np.float32)
