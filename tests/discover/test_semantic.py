import numpy as np
import pytest
from scipy.sparse import coo_array, csr_array
from sklearn.metrics import adjusted_rand_score, silhouette_score

from intentry.discover import semantic
from intentry.discover.geometry import unit_rows
from intentry.discover.granularity import NO_LABEL, choose_count, code_length, purity, silhouette
from intentry.discover.semantic import meaning_and_words, semantic_tree


def around(centres, sizes, spread):
    truth = np.repeat(np.arange(len(sizes)), sizes)
    noise = np.random.default_rng(0).normal(size=(len(truth), centres.shape[1]))
    return unit_rows(centres[truth] + spread * noise).astype(np.float32), truth


def unequal_intents():
    return around(np.eye(32), [200, 90, 40, 20, 12, 8], 0.1)


@pytest.mark.parametrize("most_leaves", [5000, 250])
def test_unequal_intents_are_found_without_a_count_and_the_same_twice(most_leaves, monkeypatch):
    monkeypatch.setattr(semantic, "MOST_LEAVES", most_leaves)
    points, truth = unequal_intents()
    tree = semantic_tree(points)
    assert tree.leaves == min(most_leaves, len(points))
    assert adjusted_rand_score(truth, tree.cut(choose_count(tree, points))) > 0.98
    assert np.array_equal(tree.places, semantic_tree(points).places)


def test_labels_on_some_intents_set_the_granularity_for_the_rest():
    twins = np.repeat(np.eye(12, 48), 2, axis=0) + 0.9 * np.eye(24, 48, k=24)
    points, fine = around(twins, [20] * 24, 0.1)
    tree = semantic_tree(points)
    assert choose_count(tree, points) == 24
    assert choose_count(tree, points, np.where(fine < 20, fine // 2, NO_LABEL)) in range(12, 17)
    assert choose_count(tree, points, np.where(fine < 2, 0, NO_LABEL)) == 24


def test_the_pieces_of_a_large_intent_are_one_cluster():
    pieces = np.eye(1, 48) + 0.6 * np.eye(4, 48, k=20)
    points, piece = around(np.vstack([pieces, np.eye(14, 48, k=1)]), [30] * 18, 0.05)
    tree = semantic_tree(points)
    assert adjusted_rand_score(np.maximum(piece, 3), tree.cut(choose_count(tree, points))) == 1


def test_a_crowd_of_intents_that_lie_just_as_close_stays_apart():
    crowd = np.eye(1, 48) + 0.6 * np.eye(14, 48, k=20)
    points, truth = around(np.vstack([crowd, np.eye(4, 48, k=1)]), [30] * 18, 0.05)
    tree = semantic_tree(points)
    assert adjusted_rand_score(truth, tree.cut(choose_count(tree, points))) > 0.9


def test_many_variants_of_each_wording_do_not_make_it_a_cluster():
    wordings, truth = around(np.eye(32), [30] * 4, 0.12)
    points, wording_of = around(wordings, [12] * 120, 0.02)
    tree = semantic_tree(points)
    assert adjusted_rand_score(truth[wording_of], tree.cut(choose_count(tree, points))) == 1


def test_words_part_what_the_encoder_finds_alike():
    vectors, _ = around(np.eye(8), [40], 0)
    terms = [("cancel", "pet") if row % 2 else ("quote", "pet") for row in range(40)]
    assert adjusted_rand_score(np.arange(40) % 2, semantic_tree(meaning_and_words(vectors, terms)).cut(2)) == 1


@pytest.mark.parametrize("count", [1, 2, 3, 30])
def test_rows_with_nothing_to_tell_them_apart_still_get_a_cluster_each(count):
    points = meaning_and_words(np.zeros((count, 4), np.float32), [()] * count)
    tree = semantic_tree(points)
    assert len(tree.cut(choose_count(tree, points))) == count
    assert np.isfinite(tree.heights).all()


@pytest.mark.parametrize("form", [np.asarray, csr_array])
def test_silhouette_equals_scikit_learns(form):
    points, _ = unequal_intents()
    clusters = np.append(np.arange(len(points) - 1) // 50, 8)
    assert silhouette(form(points), clusters) == pytest.approx(
        silhouette_score(points, clusters, metric="cosine"), abs=1e-4
    )


def test_naming_one_of_two_separate_groups_saves_a_bit_a_step():
    graph = coo_array(np.kron(np.eye(2), 1 - np.eye(3)))
    assert code_length(graph, np.zeros(6, int)) - code_length(graph, np.arange(6) // 3) == pytest.approx(1)


def test_purity_is_the_share_with_their_clusters_commonest_label():
    assert purity(np.array([0, 0, 0, 1, 1]), np.array([4, 4, 2, 2, 2])) == 0.8
