"""One contract, kept by every estimator from the two papers."""

import numpy as np
import pytest
from scipy import sparse
from sklearn.base import clone
from sklearn.model_selection import KFold, cross_val_score
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import Normalizer, normalize

from intentry.core.errors import InputError, NotFittedError, TooFewExamplesError
from intentry.detect.boostexter import BoosTexter
from intentry.detect.labels import NO, YES
from intentry.detect.pu import methods

ROWS = 240
ESTIMATORS = {
    "hcpu-sl": methods.hcpu_sl(),
    "hcpu-cl": methods.hcpu_cl(),
    "hcpu-ga": methods.hcpu_ga(),
    "hcpu-sl rbf": methods.hcpu_sl(kernel="rbf"),
    "baseline": methods.baseline(),
    "one-class": methods.one_class(),
    "one-class rbf": methods.one_class(kernel="rbf"),
    "pebl": methods.pebl(),
    "spy-em": methods.spy_em(),
    "roc-svm": methods.roc_svm(),
    "biased-svm": methods.biased_svm(),
    "multiclass": methods.multiclass(),
    "boostexter": BoosTexter(rounds=40),
}


def topics(rows, seed):
    """Three intents, each with eight words of its own, and six words that anyone may use."""
    random = np.random.default_rng(seed)
    labels = np.eye(3, dtype=np.int8)[np.arange(rows) % 3]
    chances = np.hstack([np.repeat(labels, 8, axis=1) * 0.6, np.full((rows, 6), 0.1)])
    return sparse.csr_array(normalize(random.random(chances.shape) < chances)), labels


FEATURES, LABELS = topics(ROWS, seed=0)
NEW_FEATURES, NEW_LABELS = topics(30, seed=1)


@pytest.fixture(params=ESTIMATORS)
def estimator(request):
    return clone(ESTIMATORS[request.param])


def test_it_learns_plain_topics(estimator):
    probabilities = estimator.fit(FEATURES, LABELS).predict_proba(NEW_FEATURES)
    assert (probabilities.argmax(axis=1) == NEW_LABELS.argmax(axis=1)).all()
    assert (estimator.predict(NEW_FEATURES) == NEW_LABELS).mean() > 0.88
    assert probabilities.min() >= 0
    assert probabilities.max() <= 1


def test_fitting_changes_neither_settings_nor_input_and_forgets_the_last_fit(estimator):
    settings, features, labels = repr(estimator), FEATURES.copy(), LABELS.copy()
    first = estimator.fit(features, labels).predict_proba(NEW_FEATURES)
    estimator.fit(NEW_FEATURES[:, :20], NEW_LABELS[:, :2])
    assert np.array_equal(estimator.fit(features, labels).predict_proba(NEW_FEATURES), first)
    assert repr(estimator) == settings
    assert (features != FEATURES).nnz == 0
    assert np.array_equal(labels, LABELS)


def test_a_row_scores_alone_as_it_does_in_a_batch(estimator):
    together = estimator.fit(FEATURES, LABELS).predict_proba(NEW_FEATURES)
    assert np.array_equal(np.vstack([estimator.predict_proba(NEW_FEATURES[[row]]) for row in range(9)]), together[:9])
    assert estimator.predict_proba(NEW_FEATURES[:0]).shape == (0, 3)


def test_dense_input_gives_what_sparse_input_does(estimator):
    from_sparse = estimator.fit(FEATURES, LABELS).predict_proba(NEW_FEATURES)
    from_dense = estimator.fit(FEATURES.toarray(), LABELS.tolist()).predict_proba(NEW_FEATURES.toarray())
    assert np.array_equal(from_dense, from_sparse)


def test_it_works_in_a_pipeline_under_cross_validation(estimator):
    pipeline = make_pipeline(Normalizer(), estimator)
    assert cross_val_score(pipeline, FEATURES, LABELS, scoring="f1_micro", cv=KFold(2), error_score="raise").min() > 0.6


def test_an_intent_with_one_example_ranks_that_example_first(estimator):
    labels = np.column_stack([LABELS[:, :2], np.arange(ROWS) == 2])
    rows = [row for row in range(ROWS) if labels[row].any()]
    assert estimator.fit(FEATURES[rows], labels[rows]).predict_proba(FEATURES[rows])[:, 2].argmax() == 2


def test_one_intent_trains_against_refusals(estimator):
    labels = np.where(LABELS[:, :1], YES, NO)
    assert (estimator.fit(FEATURES, labels).predict(NEW_FEATURES) == NEW_LABELS[:, :1]).mean() > 0.88


@pytest.mark.parametrize("name", [name for name in ESTIMATORS if "one-class" not in name])
def test_one_intent_and_nothing_else_says_what_to_add(name):
    with pytest.raises(TooFewExamplesError, match=r"not 'pay'.*Add another intent"):
        clone(ESTIMATORS[name]).fit(FEATURES, np.ones((ROWS, 1)), intents=["pay"])


def test_misuse_is_named(estimator):
    with pytest.raises(NotFittedError):
        estimator.predict(FEATURES)
    with pytest.raises(InputError, match="column per intent"):
        estimator.fit(FEATURES, LABELS.argmax(axis=1))
    with pytest.raises(InputError, match="differ in length"):
        estimator.fit(FEATURES, LABELS[:-1])
    with pytest.raises(InputError, match="finite"):
        estimator.fit(FEATURES * np.nan, LABELS)
    with pytest.raises(TooFewExamplesError, match="'column 2' has no example"):
        estimator.fit(FEATURES, LABELS * [1, 1, 0])
    with pytest.raises(InputError, match="fitted on 30 features, not 29"):
        estimator.fit(FEATURES, LABELS).predict(FEATURES[:, 1:])
