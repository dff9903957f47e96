import math

import numpy as np
import pytest

from intentry.detect.boostexter import BoosTexter


def adaboost_mh(present, truth, rounds):
    """Schapire and Singer's real AdaBoost.MH, a pair at a time. Yields each round's feature and votes."""
    rows, intents = range(len(truth)), range(len(truth[0]))
    sign = [[1 if true else -1 for true in row] for row in truth]
    weight = {(row, intent): 1 / (len(rows) * len(intents)) for row in rows for intent in intents}
    epsilon = 2 / len(weight)

    def w(feature, side, intent, b):
        return sum(weight[row, intent] for row in rows if present[row][feature] == side and sign[row][intent] == b)

    def z(feature):
        return 2 * sum(math.sqrt(w(feature, j, k, 1) * w(feature, j, k, -1)) for j in (0, 1) for k in intents)

    for _ in range(rounds):
        best = min(range(len(present[0])), key=z)
        votes = [
            [math.log((w(best, side, k, 1) + epsilon) / (w(best, side, k, -1) + epsilon)) / 2 for k in intents]
            for side in (0, 1)
        ]
        for row, intent in weight:
            weight[row, intent] *= math.exp(-sign[row][intent] * votes[present[row][best]][intent])
        total = sum(weight.values())
        weight = {pair: value / total for pair, value in weight.items()}
        yield best, votes


def sample(seed):
    random = np.random.default_rng(seed)
    present = (random.random((40, 25)) < random.uniform(0.03, 0.5, 25)).astype(int)
    truth = (present[:, :4] == 1) ^ (random.random((40, 4)) < 0.2)  # several intents a row, and noisy
    truth[~truth.any(axis=1), 0] = True
    return present, truth


@pytest.mark.parametrize("seed", range(6))
def test_it_equals_the_literal_algorithm(seed):
    present, truth = sample(seed)
    features, votes = map(np.array, zip(*adaboost_mh(present.tolist(), truth.tolist(), 25), strict=True))
    estimator = BoosTexter(rounds=25).fit(present, truth)
    assert estimator.model_.features.tolist() == features.tolist()
    assert estimator.model_.if_absent == pytest.approx(votes[:, 0], abs=1e-5)
    assert estimator.model_.if_present == pytest.approx(votes[:, 1], abs=1e-5)
    scores = sum(votes[turn, present[:, feature]] for turn, feature in enumerate(features))
    assert estimator.predict_proba(present) == pytest.approx(1 / (1 + np.exp(-2 * scores)), abs=1e-5)


def test_a_weight_counts_as_that_many_copies():
    present, truth = sample(0)
    copies = np.arange(40) % 3 + 1
    weighted = BoosTexter(rounds=20).fit(present, truth, copies)
    copied = BoosTexter(rounds=20).fit(present.repeat(copies, axis=0), truth.repeat(copies, axis=0))
    assert weighted.predict_proba(present) == pytest.approx(copied.predict_proba(present), abs=1e-5)


def test_unlabelled_rows_are_not_taken_as_negatives():
    present, truth = sample(1)
    with_log = BoosTexter(rounds=20).fit(np.vstack([present, present]), np.vstack([truth, np.zeros_like(truth)]))
    without = BoosTexter(rounds=20).fit(present, truth)
    assert np.array_equal(with_log.predict_proba(present), without.predict_proba(present))


def test_it_stays_finite_long_after_the_data_is_separated():
    probabilities = BoosTexter(rounds=3000).fit(np.eye(3), np.eye(3)).predict_proba(np.eye(3))
    assert probabilities == pytest.approx(np.eye(3), abs=1e-4)
