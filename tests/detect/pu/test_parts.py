import numpy as np
import pytest
from scipy import sparse
from sklearn.linear_model import LogisticRegression
from sklearn.naive_bayes import MultinomialNB
from sklearn.preprocessing import normalize
from sklearn.svm import SVC, LinearSVC

from intentry.core.errors import InputError
from intentry.detect.estimator import LabelledFeatures
from intentry.detect.labels import NO
from intentry.detect.pu import methods
from intentry.detect.pu.learners import Svm, bayes_em
from intentry.detect.pu.negatives import OneDnf, Rocchio, Spies
from intentry.detect.pu.trainers import IntentRows, Iterative


def overlapping(rows, seed):
    """Two domains and a topic that belongs to both, but is filed under one of them at a time."""
    random = np.random.default_rng(seed)
    topic = np.arange(rows) % 3
    chances = np.hstack([np.repeat(np.eye(3)[topic], 10, axis=1) * 0.5, np.full((rows, 10), 0.05)])
    filed = np.where(topic == 2, random.integers(2, size=rows), topic)
    return sparse.csr_array(normalize(random.random(chances.shape) < chances)), np.eye(2, dtype=np.int8)[filed], topic


FEATURES, LABELS, TOPIC = overlapping(300, seed=0)
EXAMPLES = LabelledFeatures(FEATURES, LABELS, np.ones(300, np.float32), FEATURES, ["a", "b"])
POSITIVE = LABELS[:, 0] == 1


@pytest.mark.parametrize("method", ["hcpu_sl", "pebl", "spy_em", "biased_svm", "multiclass"])
def test_a_shared_topic_is_found_in_both_domains_where_the_baseline_loses_half(method):
    new, _, topic = overlapping(150, seed=1)
    baseline, other = (getattr(methods, name)().fit(FEATURES, LABELS).predict(new) for name in ("baseline", method))
    assert baseline[topic == 2].mean() < 0.6
    assert other[topic == 2].mean() > 0.8
    assert other[topic == 0, 1].mean() < 0.15


@pytest.mark.parametrize("finder", [OneDnf(), Spies()])
def test_reliable_negatives_are_mostly_true_negatives(finder):
    found = finder.prepare(EXAMPLES, seed=0)(POSITIVE, ~POSITIVE)
    assert not found[POSITIVE].any()
    assert found[TOPIC == 1].mean() > 0.5
    assert (TOPIC[found] == 1).mean() > 0.75  # of all unlabelled rows, two in three are


def test_rocchio_keeps_the_rows_nearer_to_the_unlabelled_prototype():
    rows = FEATURES.toarray()
    toward = 16 * rows[POSITIVE].mean(axis=0) - 4 * rows[~POSITIVE].mean(axis=0)
    away = 16 * rows[~POSITIVE].mean(axis=0) - 4 * rows[POSITIVE].mean(axis=0)
    expected = ~POSITIVE & (rows @ toward / np.linalg.norm(toward) < rows @ away / np.linalg.norm(away))
    assert np.array_equal(Rocchio().prepare(EXAMPLES, seed=0)(POSITIVE, ~POSITIVE), expected)


def test_one_dnf_keeps_the_rows_with_fewest_telling_words_when_all_have_some():
    words = sparse.csr_array(np.array([[1, 1, 0], [1, 1, 1], [1, 0, 1], [0, 1, 1]]))
    positive = np.array([True, False, False, False])
    examples = LabelledFeatures(words, positive[:, None], np.ones(4), words, ["a"])
    assert OneDnf().prepare(examples, seed=0)(positive, ~positive).tolist() == [False, False, True, True]


def test_iterating_equals_algorithm_2_as_printed():
    positives, reliable = np.flatnonzero(POSITIVE).tolist(), np.flatnonzero(TOPIC == 1)[:4].tolist()
    first_negatives = np.isin(np.arange(300), reliable)
    remaining, rounds = set(range(300)) - {*positives, *reliable}, 0
    while True:
        rows, rounds = sorted(positives + reliable), rounds + 1
        omega = LinearSVC(dual=True, tol=0.1, random_state=0).fit(FEATURES[rows], POSITIVE[rows])
        refused = {row for row in remaining if not omega.predict(FEATURES[[row]])[0]}
        if not refused:
            break
        reliable, remaining = [*reliable, *refused], remaining - refused
    verifier = Iterative().train(EXAMPLES, IntentRows(POSITIVE, first_negatives, ~POSITIVE), seed=0)
    assert rounds > 2
    assert verifier.margins(FEATURES)[:, 0] == pytest.approx(omega.decision_function(FEATURES), abs=1e-5)


def test_the_first_svm_is_kept_if_the_last_loses_too_many_positives():
    # Most of the shared topic's unlabelled rows start as negatives, so each SVM refuses many positives.
    negative = ~POSITIVE & (np.arange(300) > 100)
    sides, first = IntentRows(POSITIVE, negative, ~POSITIVE), Svm().separate(EXAMPLES, POSITIVE, negative, seed=0)
    assert np.array_equal(Iterative(max_loss=0.01).train(EXAMPLES, sides, seed=0).weights, first.weights)
    assert not np.array_equal(Iterative().train(EXAMPLES, sides, seed=0).weights, first.weights)


def test_a_refusal_is_a_negative_however_like_the_positives_it_is():
    labels = LABELS.copy()
    row = np.flatnonzero((TOPIC == 2) & ~POSITIVE)[0]
    assert not methods.hcpu_sl().fit(FEATURES, labels).negatives_[row, 0]
    labels[row, 0] = NO
    assert methods.hcpu_sl().fit(FEATURES, labels).negatives_[row, 0]


def test_the_baseline_takes_no_negatives_from_a_log():
    labels = LABELS * (np.arange(300) < 200)[:, None]
    assert not methods.baseline().fit(FEATURES, labels).negatives_[200:].any()


def test_our_arrays_score_as_libsvm_does_and_share_support_vectors():
    model = methods.baseline(kernel="rbf", gamma=0.7).fit(FEATURES, LABELS).model_
    svms = [SVC(gamma=0.7, shrinking=False).fit(FEATURES, column) for column in LABELS.T]
    expected = np.column_stack([svm.decision_function(FEATURES) for svm in svms])
    assert model.margins(FEATURES) == pytest.approx(expected, abs=1e-4)
    assert len(model.weights) <= len({*svms[0].support_, *svms[1].support_})


def test_naive_bayes_equals_scikit_learns():
    ours = next(bayes_em(EXAMPLES, POSITIVE, ~POSITIVE, ~POSITIVE)).probabilities(FEATURES)[:, 0]
    assert ours == pytest.approx(
        MultinomialNB(alpha=0.1).fit(FEATURES, POSITIVE).predict_proba(FEATURES)[:, 1], abs=1e-3
    )


@pytest.mark.parametrize("classes", [LABELS.argmax(axis=1), TOPIC])
def test_multiclass_answers_with_every_share_above_the_threshold(classes):
    shares = LogisticRegression(C=10).fit(FEATURES, classes).predict_proba(FEATURES)
    answers = methods.multiclass(threshold=0.3).fit(FEATURES, np.eye(classes.max() + 1)[classes]).predict(FEATURES)
    clear = abs(shares - 0.3) > 0.01
    assert np.array_equal(answers[clear], shares[clear] > 0.3)


def test_naive_bayes_refuses_negative_features():
    with pytest.raises(InputError, match="never negative"):
        methods.spy_em().fit(-FEATURES, LABELS)
