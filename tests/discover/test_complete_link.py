from fractions import Fraction
from itertools import combinations

import numpy as np
import pytest
from scipy.cluster.hierarchy import fcluster, linkage
from scipy.sparse import csr_array
from scipy.spatial.distance import pdist

from intentry.discover import complete_link as module
from intentry.discover.complete_link import complete_link


def partition(clusters):
    return sorted(np.flatnonzero(clusters == cluster).tolist() for cluster in set(clusters))


def merging_by_hand(rows):
    """Every partition on the way, in exact arithmetic: closest pair first, then earliest, or smallest at distance 1."""

    def squared_cosine(a, b):
        return Fraction(int(a @ b) ** 2, int(a @ a) * int(b @ b) or 1)

    def priority(pair):
        similarity = min(squared_cosine(rows[a], rows[b]) for a in pair[0] for b in pair[1])
        return -similarity, sorted((0 if similarity else len(cluster), cluster[0]) for cluster in pair)

    clusters = [[row] for row in range(len(rows))]
    while len(clusters) > 1:
        a, b = min(combinations(clusters, 2), key=priority)
        clusters = sorted([*(cluster for cluster in clusters if cluster not in (a, b)), sorted(a + b)])
        yield clusters


@pytest.mark.parametrize("seed", range(8))
def test_without_ties_it_equals_scipy_at_every_threshold(seed, monkeypatch):
    monkeypatch.setattr(module, "_CLOSED_PER_ROUND", 17)
    random = np.random.default_rng(seed)
    rows = random.random((150, 14)) * (random.random((150, 14)).argsort(axis=1) < 4)
    tree, reference = complete_link(csr_array(rows)), linkage(pdist(rows, "cosine"), "complete")
    assert tree.heights == pytest.approx(reference[:, 2])
    for threshold in (0.05, 0.3, 0.6, 0.9, 0.999):
        assert partition(tree.cut(tree.count_at(threshold))) == partition(fcluster(reference, threshold, "distance"))


@pytest.mark.parametrize("seed", range(12))
def test_ties_follow_the_stated_rule(seed):
    rows = (np.random.default_rng(seed).random((18, 6)) < 0.35).astype(int)
    tree = complete_link(csr_array(rows))
    for expected in merging_by_hand(rows):
        assert partition(tree.cut(len(expected))) == expected


def test_a_distance_equal_to_the_threshold_merges():
    tree = complete_link(csr_array([[1, 1, 1, 1, 1, 0], [1, 1, 1, 1, 0, 1]]))
    assert (tree.count_at(0.2), tree.count_at(0.199)) == (1, 2)


@pytest.mark.parametrize("shape", [(1, 0), (1, 3), (4, 0)])
def test_rows_without_features_stay_apart(shape):
    assert complete_link(csr_array(shape)).count_at(0.99) == shape[0]
