import numpy as np
import pytest
from scipy.sparse import csr_matrix

from intentry.report.examples import affinities, close_groups, contrasting_pair, typical_and_varied


def unit(rows):
    rows = np.asarray(rows, np.float32)
    return rows / np.linalg.norm(rows, axis=-1, keepdims=True)


@pytest.mark.parametrize("given", [0, 2])
@pytest.mark.parametrize("seed", range(5))
def test_each_choice_is_the_one_that_covers_most(seed, given):
    random = np.random.default_rng(seed)
    vectors, weights = unit(random.random((20, 6))), random.random(20)
    similarity = vectors @ vectors.T

    expected = list(range(given))
    while len(expected) < 5:
        others = (row for row in range(20) if row not in expected)
        expected.append(max(others, key=lambda row: similarity[[*expected, row]].max(axis=0) @ weights))
    assert typical_and_varied(similarity, weights, np.ones(20), 5, given) == expected


@pytest.mark.parametrize("form", [np.asarray, csr_matrix])
def test_a_member_is_compared_with_the_centre_of_the_others(form):
    vectors, members = unit(np.random.default_rng(0).random((9, 4))), [[0, 1, 2, 3], [3, 4, 5]]
    expected = [
        [vectors[row] @ unit(vectors[[other for other in group if other != row]].sum(axis=0)) for group in members]
        for row in range(9)
    ]
    np.testing.assert_allclose(affinities(form(vectors), members), expected, atol=1e-5)


def test_only_groups_that_overlap_are_close():
    random = np.random.default_rng(0)
    centres = np.repeat([[1, 0, 0], [1, 0.2, 0], [0, 0, 1]], 20, axis=0)
    members = [list(range(start, start + 20)) for start in (0, 20, 40)] + [[]]
    affinity = affinities(unit(centres + 0.1 * random.standard_normal((60, 3))), members)
    assert close_groups(affinity, members) == [[1], [0], [], []]


def test_a_contrast_passes_over_one_request_labelled_both_ways():
    similarity = np.array([[0.99, 0.5], [0.5, 0.8]])
    margins = np.array([0.0, 0.1]), np.array([0.0, 0.1])
    assert contrasting_pair(similarity, margins, (np.ones(2), np.ones(2))) == (1, 1)
