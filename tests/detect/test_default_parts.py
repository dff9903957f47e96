"""The array-level parts of the default method, on clouds of points whose truth is known."""

import numpy as np
import pytest
from scipy import sparse

from intentry.detect.calibration import Scores, joined, probabilities
from intentry.detect.dual_svm import Features
from intentry.detect.exemplars import Exemplars, quantised
from intentry.detect.folds import stratified_folds
from intentry.detect.labels import NO
from intentry.detect.overlap import Overlap, find_overlap
from intentry.detect.spreading import spread_labels
from intentry.detect.verifiers import fit_verifiers


def clouds(count, size, seed=0):
    """Unit vectors around `count` centres, some tightly and some loosely, and the centre of each."""
    random = np.random.default_rng(seed)
    cloud = np.repeat(np.arange(count), size)
    noise = random.normal(size=(len(cloud), 32)) * random.uniform(0.02, 0.15, (len(cloud), 1))
    vectors = np.eye(32)[cloud] + noise
    return (vectors / np.linalg.norm(vectors, axis=1, keepdims=True)).astype(np.float32), cloud


def filed_under_one(cloud):
    """Clouds 0 to 2 are an intent each. Cloud 3 belongs to both 0 and 1, but each row names just one of them."""
    return np.eye(3, dtype=bool)[np.where(cloud == 3, np.arange(len(cloud)) % 2, cloud)]


def test_overlap_is_found_though_no_row_has_two_labels():
    vectors, cloud = clouds(4, 150)
    assert find_overlap(vectors, filed_under_one(cloud), seed=0) == Overlap(degree=1, stated=0)
    assert find_overlap(vectors, np.eye(4, dtype=bool)[cloud], seed=0).degree == 0


def verifier_margins(vectors, labels):
    features = Features(sparse.csr_array((len(vectors), 0), dtype=np.float32), vectors)
    folds = stratified_folds(labels, np.arange(len(labels)), 5, seed=0)
    weights = fit_verifiers(features, labels, np.ones(len(labels), np.float32), folds, Overlap(1, 0)).weights()
    return weights.margins(features.grams, vectors)


def test_unlabelled_rows_that_look_like_examples_are_not_negatives():
    vectors, cloud = clouds(4, 60)
    margins = verifier_margins(vectors, filed_under_one(cloud).astype(np.int8))
    assert (margins[cloud == 3, :2] > 0).mean() > 0.95
    assert (margins[cloud == 2, :2] < 0).all()


def test_a_persons_no_is_a_negative_whatever_it_looks_like():
    vectors, cloud = clouds(4, 60)
    labels = filed_under_one(cloud).astype(np.int8)
    unrefused = verifier_margins(vectors, labels)
    labels[(cloud == 3) & (labels[:, 0] == 0), 0] = NO
    assert verifier_margins(vectors, labels)[cloud == 3, 0].mean() < unrefused[cloud == 3, 0].mean() - 0.3


def test_folds_keep_families_whole_and_share_out_each_intent():
    labels = np.eye(2, dtype=np.int8)[[0] * 90 + [1] * 10]
    folds = stratified_folds(labels, np.arange(100) // 2, 5, seed=0)
    assert np.array_equal(folds[0::2], folds[1::2])
    assert sorted(folds[90::2]) == [0, 1, 2, 3, 4]


def test_verifiers_that_see_only_their_rivals_answer_as_those_that_see_everything(monkeypatch):
    vectors, cloud = clouds(20, 12)
    labels = np.eye(20, dtype=np.int8)[cloud]
    whole = verifier_margins(vectors, labels)
    monkeypatch.setattr("intentry.detect.verifiers._MOST_CELLS", 0)
    monkeypatch.setattr("intentry.detect.verifiers._RIVALS_PER_EXAMPLE", 1)
    among_rivals = verifier_margins(vectors, labels)
    assert np.array_equal(among_rivals > 0, whole > 0)
    assert 0 < np.abs(among_rivals - whole).mean() < 0.1


def spread_from(examples, intents, log, cloud):
    """Two intents, for which the examples alone accept half of the log's rows in clouds 0 and 1."""
    accepted = np.eye(4, 2)[cloud] * (np.arange(len(cloud)) % 2)[:, None]
    codes, positive = quantised(np.vstack([examples, log])), np.eye(2, dtype=bool)[intents]
    return spread_labels(codes, positive, positive.any(axis=1), np.float32(2 * accepted - 0.5))


def test_labels_spread_through_their_own_clouds_and_no_further():
    (log, cloud), (examples, intents) = clouds(4, 50), clouds(2, 10, seed=1)
    spread = spread_from(examples, intents, log, cloud)
    assert np.array_equal(spread.values.toarray()[20:120].argmax(axis=1), cloud[:100])
    assert spread.unknown == pytest.approx(0.5, abs=0.03)


def test_labels_reach_a_log_that_lies_apart_from_the_examples():
    (log, cloud), (examples, intents) = clouds(2, 50), clouds(2, 15, seed=1)
    spread = spread_from(np.roll(examples, 8, axis=1), intents, log, cloud)
    assert np.array_equal(spread.values.toarray()[30:].argmax(axis=1), cloud)
    assert spread.unknown == 0


def test_likeness_equals_plain_cosines():
    vectors, cloud = clouds(4, 20)
    queries, _ = clouds(4, 3, seed=1)
    values = np.random.default_rng(0).random((80, 2), np.float32)
    refused = np.tile([True, False], (20, 1))
    positive = sparse.csr_array(np.eye(2, dtype=bool)[cloud[:40]].T)
    found = Exemplars(quantised(vectors), positive, refused, sparse.csr_array(values)).likeness(queries)
    cosines = queries @ vectors.T
    assert found.example == pytest.approx(cosines[:, :40].reshape(12, 2, 20).max(axis=2), abs=0.01)
    assert found.counterexample == pytest.approx(cosines[:, 40:60].max(axis=1, keepdims=True) * [1, 0], abs=0.01)
    nearest = np.argsort(-cosines, axis=1)[:, :10]
    assert np.median(np.abs(found.spread - values[nearest].mean(axis=1))) < 1e-6


def random_scores(seed):
    random = np.random.default_rng(seed)
    rank = random.normal(size=(500, 6)).astype(np.float32)
    further = rank - random.uniform(0, 2, (500, 6)).astype(np.float32)
    return Scores(rank, further, rank.max(axis=1) - 1, np.ones(500, np.float32))


def test_probabilities_agree_with_the_scores_they_come_from():
    scores = random_scores(0)
    found = probabilities(scores)
    assert ((found >= 0) & (found <= 1)).all()
    assert np.array_equal(found.argmax(axis=1), scores.rank.argmax(axis=1))
    assert np.array_equal(found.max(axis=1) >= 0.5, scores.confidence >= 0)
    runners_up = found < found.max(axis=1, keepdims=True)
    assert not (runners_up & (found >= 0.5) & (scores.further < 0)).any()


def test_a_vague_utterance_keeps_its_best_intent_but_not_its_lead():
    rank = np.tile(np.float32([2, 1, 1, 1, 1, -3]), (3, 1))
    clear, short, vague = probabilities(Scores(rank, rank - 9, np.full(3, 9), np.float32([1, 0.6, 0.1])))
    assert clear[0] > 0.85 > short[0] > 0.5 > vague[0] > vague[1] > 0.15 > vague[5]


def test_joined_requests_have_the_intents_of_both_halves():
    left, right = probabilities(random_scores(1)), probabilities(random_scores(2))
    assert (joined(random_scores(0), left, right) >= np.maximum(left, right)).all()
