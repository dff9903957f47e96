import numpy as np
import pytest
from scipy.stats import binomtest
from sklearn.metrics import precision_recall_fscore_support

from intentry.detect.metrics import Counts, calibration_error, slu_scores, unverified_answers
from intentry.detect.uncertainty import share_interval, sign_test


def bools(*rows):
    return np.array(rows, bool)


@pytest.mark.parametrize("seed", range(5))
def test_counts_agree_with_scikit_learn(seed):
    truth, answers = np.random.default_rng(seed).random((2, 30, 6)) < 0.1
    counts = Counts.of(truth, answers)
    for ours, average in ((counts, None), (counts.pooled(), "micro")):
        expected = precision_recall_fscore_support(truth, answers, average=average, zero_division=0)[:3]
        assert np.allclose(np.ravel([ours.precision, ours.recall, ours.f1]), np.ravel(expected))


def slu_as_in_the_paper(truth, probabilities):
    highest, next_highest = sorted(probabilities, reverse=True)[:2]
    return probabilities[truth] - (next_highest if probabilities[truth] == highest else highest)


def test_slu_score_is_the_papers_with_one_true_intent():
    rng = np.random.default_rng(0)
    probabilities, truth = rng.random((200, 5)), rng.integers(5, size=200)
    expected = [slu_as_in_the_paper(*row) for row in zip(truth, probabilities, strict=True)]
    assert np.allclose(slu_scores(np.eye(5, dtype=bool)[truth], probabilities), expected, atol=1e-6)


def test_slu_score_with_several_true_intents_all_of_them_or_none():
    scores = slu_scores(bools([1, 1, 0], [1, 1, 1], [0, 0, 0]), np.tile([0.9, 0.6, 0.2], (3, 1)))
    assert np.allclose(scores, [0.4, 0.2, np.nan], equal_nan=True)


@pytest.mark.parametrize(
    ("truth", "answer", "refused", "complete", "unverified"),
    [
        ([1, 0], [1, 1], [0, 0], False, [0, 1]),
        ([1, 0], [1, 1], [0, 1], False, [0, 0]),
        ([1, 0], [1, 1], [0, 0], True, [0, 0]),
        ([1, 0], [0, 1], [0, 0], False, [0, 0]),
        ([0, 0], [0, 1], [0, 0], False, [0, 0]),
    ],
    ids=["further", "refused", "complete", "instead", "out of scope"],
)
def test_only_a_further_intent_that_nobody_refused_is_unverified(truth, answer, refused, complete, unverified):
    found = unverified_answers(bools(truth), bools(answer), bools(refused), np.array([complete]))
    assert found.tolist() == bools(unverified).tolist()


def test_calibration_error_is_the_gap_between_promise_and_outcome():
    promised = np.repeat([0.25, 1.0], 4)
    assert calibration_error(promised, np.array([1, 0, 0, 0, 1, 1, 1, 1], bool)) == 0
    assert calibration_error(promised, np.array([1, 1, 0, 0, 1, 1, 1, 0], bool)) == pytest.approx(0.25)


@pytest.mark.parametrize(("hits", "rows"), [(0, 10), (1, 1), (7, 10), (930, 1000), (50, 50)])
def test_interval_of_independent_rows_is_wilsons(hits, rows):
    expected = binomtest(hits, rows).proportion_ci(method="wilson")
    assert share_interval(np.arange(rows) < hits, np.arange(rows)) == pytest.approx(tuple(expected), abs=1e-6)


@pytest.mark.parametrize("hits", [15, 20])
def test_copies_of_a_row_do_not_narrow_the_interval(hits):
    right, groups = np.arange(20) < hits, np.arange(20)
    assert share_interval(right.repeat(30), groups.repeat(30)) == pytest.approx(share_interval(right, groups))


def test_sign_test_is_mcnemars_and_counts_a_group_once():
    changes = np.repeat([1, -1, 0], [12, 3, 40])
    assert sign_test(changes, np.arange(55)) == pytest.approx(binomtest(3, 15).pvalue)
    assert sign_test(np.ones(50, int), np.zeros(50, int)) == 1
    assert sign_test(np.zeros(5, int), np.arange(5)) == 1
