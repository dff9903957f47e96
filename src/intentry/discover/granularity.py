"""Where to cut a merge tree when nobody has given a count."""

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import coo_array
from scipy.special import entr

from intentry.core.arrays import Ints
from intentry.core.neighbours import Vectors
from intentry.core.progress import step
from intentry.discover.geometry import NEIGHBOURS, dense, links, sample, sums
from intentry.discover.tree import MergeTree

NO_LABEL = -1

_MOST_JUDGED = 5000
_MOST_CLUSTERS = 1000
_FEW = 20  # so few points may each be a cluster
_CUTS_TRIED = 80
_POINTS_PER_NEIGHBOUR = 220
_BITS_PER_SILHOUETTE = 10
_MOST_COARSENING = 2
_ALIKE = 0.03  # in bits


def choose_count(tree: MergeTree, points: Vectors, labels: Ints | None = None) -> int:
    """The number of clusters that fits the points best, among those that fit any labels about as well as any.

    `labels` numbers each point's intent, or is `NO_LABEL`. Of cuts that score alike the finest wins, since merging
    two clusters is less work than splitting one.
    """
    judged = sample(points.shape[0], _MOST_JUDGED)
    most = min(tree.leaves, _MOST_CLUSTERS, max(len(judged) // 2, _FEW))
    counts = np.unique(np.geomspace(min(2, most), most, _CUTS_TRIED).round().astype(int))
    if tree.natural_count:
        # A few broad intents would otherwise sweep all that is unlabelled into a handful of clusters.
        counts = np.union1d(counts[counts >= tree.natural_count / _MOST_COARSENING], [tree.natural_count])
    if labels is not None:
        counts = _agreeing(tree, counts, labels)
    if tree.natural_count:
        # Labels move it no further than they must.
        return int(counts[np.abs(np.log(counts / tree.natural_count)).argmin()])
    if len(judged) < 4 or len(counts) == 1:
        return int(counts[-1])
    points, scores = points[judged], []
    # More points give each intent more inner structure, which a wider graph looks past.
    graph = links(points, max(NEIGHBOURS, len(judged) // _POINTS_PER_NEIGHBOUR)).tocoo()
    with step("Choosing the number of clusters", len(counts)) as advance:
        for count in counts:
            clusters = np.unique(tree.cut(count)[judged], return_inverse=True)[1]
            scores.append(_BITS_PER_SILHOUETTE * silhouette(points, clusters) - code_length(graph, clusters))
            advance(1)
    return int(counts[np.array(scores) >= max(scores) - _ALIKE][-1])


def code_length(graph: coo_array, clusters: Ints) -> float:
    """Rosvall and Bergstrom's map equation, less a constant: the bits per step that describe a walk on the graph.

    It is short when a walk stays long inside small clusters.
    """
    flow = graph.data / graph.data.sum(dtype=np.float64)
    origin, target = clusters[graph.row], clusters[graph.col]
    visits, exits = np.bincount(origin, flow), np.bincount(origin, flow * (origin != target))
    return _bits(2 * entr(exits) - entr(exits + visits)) - _bits(entr([exits.sum()]))


def silhouette(points: Vectors, clusters: Ints) -> float:
    """The mean silhouette of unit rows under cosine distance, from cluster sums instead of all pairs."""
    sizes, rows = np.bincount(clusters), np.arange(len(clusters))
    if len(sizes) == 1:
        return 0.0
    distances = sizes.astype(np.float32) - dense(points @ sums(points, rows, clusters, len(sizes)).T)
    inside = distances[rows, clusters] / np.maximum(sizes[clusters] - 1, 1)
    distances[rows, clusters] = np.inf
    outside = (distances / sizes.astype(np.float32)).min(axis=1)
    widths = (outside - inside) / np.maximum(np.maximum(inside, outside), 1e-6)
    return float(np.mean(widths * (sizes[clusters] > 1)))


def purity(clusters: Ints, labels: Ints) -> float:
    """The share of items that have their cluster's commonest label."""
    counts = coo_array((np.ones(len(labels)), (clusters, labels))).tocsr()
    return float(counts.max(axis=1).sum() / len(labels))


def _agreeing(tree: MergeTree, counts: Ints, labels: Ints) -> Ints:
    """The counts that the labels do not speak against. The fewer intents there are, the less they can say."""
    from sklearn.metrics import adjusted_rand_score

    labelled = np.flatnonzero(labels != NO_LABEL)
    labelled = labelled[sample(len(labelled), _MOST_JUDGED)]
    intents = np.count_nonzero(np.bincount(labels[labelled]) > 1)
    if intents < 2:
        return counts
    agreement = np.array([adjusted_rand_score(labels[labelled], tree.cut(count)[labelled]) for count in counts])
    return np.compress(agreement >= agreement.max() - 0.5 / intents, counts)


def _bits(nats: NDArray[np.float64]) -> float:
    return float(nats.sum() / np.log(2))
