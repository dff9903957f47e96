import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from intentry.detect.holdout import held_out_rows


def one_hot(labels):
    return np.eye(max(labels) + 1, dtype=bool)[labels]


def fresh_split(truth, groups, seed=0):
    unplaced = np.zeros(len(groups), bool)
    return held_out_rows(truth, groups, was_training=unplaced, was_test=unplaced, seed=seed)


def test_a_fifth_of_each_intent_is_held_out():
    labels = np.repeat([0, 1, 2, 3], [500, 50, 5, 1])
    held_out = fresh_split(one_hot(labels), np.arange(len(labels)))
    assert np.bincount(labels, weights=held_out).tolist() == [100, 10, 1, 0]


@given(st.lists(st.integers(0, 24), min_size=1, max_size=120), st.integers(0, 9))
def test_no_family_is_split_and_every_intent_still_trains(families, seed):
    groups = np.array(families)
    truth = one_hot(groups % 4)
    held_out = fresh_split(truth, groups, seed)
    assert not set(groups[held_out]) & set(groups[~held_out])
    assert set(groups[~held_out] % 4) == set(groups % 4)


@pytest.mark.parametrize("seed", range(3))
def test_earlier_sides_stay_as_the_data_grows(seed):
    labels, groups = np.arange(400) % 4, np.arange(400)
    before = np.r_[fresh_split(one_hot(labels[:200]), groups[:200]), np.zeros(200, bool)]
    after = held_out_rows(one_hot(labels), groups, was_training=~before & (groups < 200), was_test=before, seed=seed)
    assert (after[:200] == before[:200]).all()
    assert after.sum() == 80


def test_a_newcomer_takes_its_familys_side_and_a_family_on_both_sides_trains():
    groups = np.array([0, 0, 1, 1, 2, 2])
    was_test, was_training = np.array([1, 0, 0, 0, 1, 0], bool), np.array([0, 0, 1, 0, 0, 1], bool)
    held_out = held_out_rows(np.ones((6, 1), bool), groups, was_training=was_training, was_test=was_test)
    assert held_out.tolist() == [True, True, False, False, False, False]
