import itertools

import numpy as np
import pytest

from intentry.discover.drafting import clear_members, domains_of
from intentry.discover.geometry import unit_rows
from intentry.discover.tidying import ClusterLikeness, Grain, Grouping, PairVerdict


def nested(seed=0, shared=0.0):
    """24 centres: 6 broad topics of 2 finer ones, each in 2 pieces. `shared` raises every cosine."""
    random = np.random.default_rng(seed)
    broad, fine, own, common = (unit_rows(random.normal(size=(count, 400))) for count in (6, 12, 24, 1))
    centres = 0.75 * broad.repeat(4, axis=0) + 0.55 * fine.repeat(2, axis=0) + 0.3 * own + shared * common
    return ClusterLikeness(unit_rows(centres), random.integers(20, 40, 24))


def verdict(one, other, same):
    return PairVerdict(np.array([one]), np.array([other]), same)


def partition(labels):
    return {frozenset(np.flatnonzero(labels == label).tolist()) for label in labels}


@pytest.mark.parametrize("shared", [0, 1.5])
@pytest.mark.parametrize(("width", "answers"), [(1, 8), (2, 8), (4, 12)])
def test_a_few_answers_set_the_grain_for_the_pairs_not_asked(width, answers, shared):
    likeness, truth, verdicts = nested(shared=shared), np.arange(24) // width, []
    for _ in range(answers):
        grouping = Grouping(likeness, verdicts)
        pair = next(iter(grouping.pairs()))
        verdicts.append(PairVerdict(*map(grouping.group, (pair.one, pair.other)), truth[pair.one] == truth[pair.other]))
    assert partition(Grouping(likeness, verdicts).leaders) == partition(truth)


def test_a_yes_makes_same_likelier_and_a_no_less_likely():
    chances = [Grain(answers).chance(np.array([0.6]))[0] for answers in ([(0.6, False)], [], [(0.6, True)])]
    assert chances[0] < chances[1] < chances[2]


def test_likeness_of_groups_is_the_weighted_mean_over_their_pairs():
    likeness, one, other = nested(), np.array([0, 1, 7]), np.array([2, 20])
    pairs = list(itertools.product(one, other))
    singly = [likeness.between(*(likeness.means([np.array([it])]) for it in pair))[0, 0] for pair in pairs]
    expected = np.average(singly, weights=[likeness.sizes[a] * likeness.sizes[b] for a, b in pairs])
    assert likeness.between(likeness.means([one]), likeness.means([other]))[0, 0] == pytest.approx(expected, abs=1e-5)


@pytest.mark.parametrize("seed", range(15))
def test_the_latest_answer_always_holds_and_is_not_asked_again(seed):
    random, likeness, verdicts = np.random.default_rng(seed), nested(seed), []
    for _ in range(20):
        (one, other), same = random.choice(8, 2, replace=False), bool(random.integers(2))
        grouping = Grouping(likeness, verdicts := [*verdicts, verdict(one, other, same)])
        leaders = {*grouping.leaders[[one, other]].tolist()}
        assert (len(leaders) == 1) == same
        assert all({pair.one, pair.other} != leaders for pair in grouping.pairs())


def test_of_two_pairs_as_alike_the_one_whose_members_are_neighbours_comes_first():
    centres = unit_rows(np.array([[1, 0.5, 0, 0], [0.5, 1, 0, 0], [0, 0, 1, 0.5], [0, 0, 0.5, 1]]))
    grouping = Grouping(ClusterLikeness(centres, np.full(4, 10)), [])
    for targets, expected in [([1, 1, 2, 3], {0, 1}), ([0, 1, 3, 3], {2, 3})]:
        first = next(iter(grouping.pairs((np.arange(4), np.array(targets)))))
        assert {first.one, first.other} == expected


def test_different_holds_through_later_joins():
    grouping = Grouping(nested(), [verdict(0, 1, False), verdict(1, 2, True)])
    assert grouping.are_apart(0, 2)


def test_a_member_is_doubtful_if_far_out_or_nearer_to_another_group():
    vectors = np.array([[1, 0, 0], [1, 0, 0], [1, 0, 0], [0.6, 0.8, 0], [0.3, 0, 0.95], [0, 1, 0]])
    clusters, centres = np.array([0, 0, 0, 0, 0, 1]), np.eye(3)[:2]
    assert clear_members(vectors, clusters, centres, np.array([0, 1])).tolist() == [1, 1, 1, 0, 0, 1]


def test_domains_keep_broad_topics_whole():
    domains = domains_of(nested().centres)
    assert len(set(domains)) == 5
    assert all(len(set(topic)) == 1 for topic in domains.reshape(6, 4))
