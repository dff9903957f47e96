import numpy as np
import pytest
from scipy.sparse import csr_array

from intentry.core import neighbours
from intentry.core.neighbours import approximately_nearest, nearest, neighbour_graph


def blobs(count, seed=0):
    random = np.random.default_rng(seed)
    points = random.normal(size=(40, 24))[random.integers(40, size=count)] + 0.6 * random.normal(size=(count, 24))
    return (points / np.linalg.norm(points, axis=1, keepdims=True)).astype(np.float32)


@pytest.mark.parametrize("form", [np.asarray, csr_array])
@pytest.mark.parametrize("k", [0, 1, 4, 100])
def test_blocked_search_equals_sorting_every_pair_even_with_ties(form, k, monkeypatch):
    monkeypatch.setattr(neighbours, "_BLOCK_CELLS", 1)
    queries, vectors = np.random.default_rng(k).integers(3, size=(2, 50, 4)).astype(np.float32)
    everything = queries @ vectors.T
    indices, similarities = nearest(form(queries), form(vectors), k)
    assert np.array_equal(indices, np.argsort(-everything, axis=1, kind="stable")[:, :k])
    assert np.array_equal(similarities, -np.sort(-everything, axis=1)[:, :k])


def test_nothing_to_search_gives_no_neighbours():
    assert nearest(blobs(3), blobs(0), 5).indices.shape == (3, 0)
    assert nearest(blobs(0), blobs(3), 2).indices.shape == (0, 2)
    assert neighbour_graph(blobs(1), 5).indices.shape == (1, 0)


def test_a_row_is_never_its_own_neighbour_even_among_copies():
    indices, _ = neighbour_graph(np.ones((6, 1), np.float32), 2)
    assert indices.tolist() == [[1, 2], [0, 2], [0, 1], [0, 1], [0, 1], [0, 1]]


def test_approximate_search_finds_nearly_all_and_the_same_twice():
    vectors = blobs(8000)
    found = approximately_nearest(vectors[:300], vectors, 10).indices
    exact = nearest(vectors[:300], vectors, 10).indices
    assert (found[:, :, None] == exact[:, None, :]).any(axis=2).mean() > 0.97
    assert np.array_equal(found, approximately_nearest(vectors[:300], vectors, 10).indices)


def test_approximate_search_fills_every_place_when_its_lists_run_short():
    vectors = blobs(5000)
    assert approximately_nearest(vectors[:2], vectors, 4900).indices.min() == 0
