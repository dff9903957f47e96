import numpy as np
import pytest
from scipy.cluster.hierarchy import fcluster, linkage
from sklearn.metrics import rand_score

from intentry.discover.ward import ward


def points(seed, count=40):
    return np.random.default_rng(seed).normal(size=(count, 5)).astype(np.float32)


@pytest.mark.parametrize("seed", range(5))
def test_ward_gives_scipys_partition_at_every_count(seed):
    tree, reference = ward(points(seed)), linkage(points(seed), "ward")
    for count in range(1, 41):
        assert rand_score(tree.cut(count), fcluster(reference, count, "maxclust")) == 1


def test_ward_passes_through_given_groups_and_heights_are_the_variance_lost():
    rows, groups = points(0), np.arange(40) % 4
    tree = ward(rows, groups)
    assert rand_score(tree.cut(4), groups) == 1
    for count in (1, 2, 4, 17, 40):
        clusters = tree.cut(count)
        lost = sum(rows[clusters == it].var(axis=0).sum() * np.mean(clusters == it) for it in range(count))
        assert tree.threshold_at(count) == pytest.approx(lost / rows.var(axis=0).sum(), abs=1e-4)
        assert tree.count_at(tree.threshold_at(count)) == count


def test_a_nodes_number_means_the_same_leaves_in_every_cut():
    tree, meaning = ward(points(1)), {}
    for count in range(1, 41):
        nodes = tree.nodes(count)
        assert rand_score(nodes[tree.places], tree.cut(count)) == 1
        assert 1 <= nodes.min() <= nodes.max() < 2 * count
        for node in set(nodes):
            leaves = np.flatnonzero(nodes == node).tolist()
            assert meaning.setdefault(node, leaves) == leaves


@pytest.mark.parametrize("items", [[7], [3, 3], [39, 2, 17, 2, 8, 30, 0]])
def test_a_part_of_the_tree_cuts_as_the_whole_does(items):
    tree = ward(points(2))
    part = tree.over(tree.places[items])
    assert part.leaves == len(set(items))
    for threshold in np.linspace(0, 1, 30):
        assert rand_score(part.cut(part.count_at(threshold)), tree.cut(tree.count_at(threshold))[items]) == 1
