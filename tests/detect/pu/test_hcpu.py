from fractions import Fraction
from itertools import combinations

import numpy as np
import pytest
from scipy import sparse

from intentry.core.errors import InputError
from intentry.detect.pu import hcpu
from intentry.detect.pu.hcpu import Hcpu, Linkage

CRITERIA = {"single": min, "complete": max, "average": lambda gaps: sum(gaps) / len(gaps)}


def algorithm_1(sets, positives, unlabelled, linkage, t_d, t_k):
    """The paper's pseudo-code line by line, in exact fractions. Clusters are visited by their earliest row."""
    d_j = [[1 - Fraction(len(x & y), len(x | y) or 1) for y in sets] for x in sets]
    fixed = list(positives)
    clusters = [fixed, *([row] for row in unlabelled)]
    while len(clusters) > t_k:
        best, min_dist = None, 1
        for a, b in combinations(clusters, 2):
            if (distance := CRITERIA[linkage]([d_j[x][y] for x in a for y in b])) < min_dist:
                best, min_dist = (a, b), distance
        if not min_dist < Fraction(str(t_d)):
            break
        a, b = best
        clusters.remove(b)
        if a is not fixed:
            a.extend(b)
    return sorted(row for cluster in clusters[1:] for row in cluster)


def as_matrix(sets):
    words = sorted(set().union(*sets))
    return sparse.csr_array(np.array([[word in members for word in words] for members in sets]))


def fast(search, size, positives, unlabelled):
    rows = np.arange(size)
    return np.flatnonzero(search.reliable_negatives(np.isin(rows, positives), np.isin(rows, unlabelled))).tolist()


def negatives(positives, unlabelled, linkage="single", max_distance=0.8, min_clusters=2):
    texts = [*positives, *unlabelled]
    search = Hcpu(as_matrix([set(text) for text in texts]), linkage, max_distance, min_clusters)
    rows = fast(search, len(texts), range(len(positives)), range(len(positives), len(texts)))
    return [texts[row] for row in rows]


@pytest.mark.parametrize("linkage", list(Linkage))
def test_it_equals_the_pseudo_code_on_random_sets_full_of_ties(linkage):
    with_removals = stopped_by_count = 0
    for seed in range(120):
        random = np.random.default_rng(seed)
        size, vocabulary = random.integers(4, 17), random.integers(4, 10)
        sets = [set(random.integers(vocabulary, size=random.integers(0, 6)).tolist()) for _ in range(size)]
        t_d, t_k = float(random.choice([0.5, 0.6, 0.75, 0.8, 1.0])), int(random.choice([2, 2, 3, 5, 8]))
        search = Hcpu(as_matrix(sets), linkage, t_d, t_k)
        for _ in range(2):  # the second intent reuses the first one's distances
            rows, count = random.permutation(size).tolist(), random.integers(1, 4)
            positives, unlabelled = rows[:count], sorted(rows[count:-1])  # one row is neither
            expected = algorithm_1(sets, positives, unlabelled, linkage, t_d, t_k)
            assert fast(search, size, positives, unlabelled) == expected, seed
            with_removals += expected != unlabelled
            stopped_by_count += t_k > 2 and expected != fast(
                Hcpu(as_matrix(sets), linkage, t_d), size, positives, unlabelled
            )
    assert with_removals > 60
    assert stopped_by_count > 10


def test_a_removed_cluster_takes_its_links_with_it():
    # "abcde" goes first, at 1/5. Its link to "cdexy" (4/7) would have chained that row to the positives.
    assert negatives(["abcd"], ["abcde", "cdexy", "z"], max_distance=0.6) == ["cdexy", "z"]


def test_a_row_is_removed_with_the_cluster_that_it_joined_first():
    assert negatives(["abcd"], ["abcwx", "bcwx", "z"], max_distance=0.6) == ["z"]


def test_a_tie_removes_before_it_merges():
    # Both steps are at 1/2. Merging first would have removed "bcd" too.
    assert negatives(["abx"], ["abc", "bcd", "z"], max_distance=0.6) == ["bcd", "z"]


def test_a_pair_at_exactly_the_limit_stays_apart():
    assert negatives(["abc"], ["axy", "z"], max_distance=0.8) == ["axy", "z"]


@pytest.mark.parametrize("linkage", list(Linkage))
def test_the_last_cluster_is_always_kept(linkage):
    assert negatives(["abc"], ["abc", "abd"], linkage) == ["abd"]


def test_the_answer_is_the_same_when_distances_do_not_fit_in_memory(monkeypatch):
    words = sparse.csr_array(np.random.default_rng(0).random((200, 30)) < 0.15)
    expected = fast(Hcpu(words, "single", 0.6), 200, range(10), range(10, 200))
    monkeypatch.setattr(hcpu, "_MOST_PAIRS_KEPT", 50)
    assert fast(Hcpu(words, "single", 0.6), 200, range(10), range(10, 200)) == expected
    assert 0 < len(expected) < 190


@pytest.mark.parametrize(
    ("settings", "cause"),
    [(("ward", 0.8, 2), "single, complete"), (("single", 0, 2), "above 0"), (("single", 0.8, 1), "above 1")],
)
def test_settings_outside_the_papers_ranges_are_refused(settings, cause):
    with pytest.raises(InputError, match=cause):
        Hcpu(np.eye(3), *settings)
