import numpy as np
import pytest
from scipy import optimize, sparse

from intentry.detect import dual_svm
from intentry.detect.dual_svm import Features, solve
from intentry.detect.weights import BIAS


def problem(seed, rows=120, intents=3):
    random = np.random.default_rng(seed)
    grams = sparse.random_array((rows, 30), density=0.15, format="csr", dtype=np.float32, rng=random)
    dense = random.normal(size=(rows, 6)).astype(np.float32) / 3
    positive = dense[:, :intents] + random.normal(size=(rows, intents)) / 8 > 0.25
    costs = random.choice(np.float32([0, 0.5, 2]), size=(rows, intents))
    return Features(grams, dense), positive, costs


def margins_by_the_primal(features, positive, costs):
    rows, signs = np.hstack([features.grams.toarray(), features.dense]).astype(float), np.where(positive, 1, -1)

    def loss_and_gradient(weights):
        shortfall = np.maximum(1 - signs * (rows @ weights + BIAS), 0)
        return weights @ weights / 2 + costs @ shortfall**2, weights - 2 * rows.T @ (costs * signs * shortfall)

    return rows @ optimize.minimize(loss_and_gradient, np.zeros(rows.shape[1]), jac=True, tol=1e-9).x + BIAS


@pytest.mark.parametrize("seed", range(4))
def test_working_sets_reach_the_optimum_of_the_whole_problem(seed, monkeypatch):
    monkeypatch.setattr(dual_svm, "_FIRST_NEGATIVES", 5)
    monkeypatch.setattr(dual_svm, "_INTENTS_AT_ONCE", 2)
    features, positive, costs = problem(seed)
    found = solve(features, positive, costs, tolerance=0.001)
    for intent in range(3):
        expected = margins_by_the_primal(features, positive[:, intent], costs[:, intent])
        assert found.margins[:, intent] == pytest.approx(expected, abs=0.02)


def test_a_warm_start_keeps_nothing_of_the_rows_now_left_out():
    features, positive, costs = problem(0)
    whole = solve(features, positive, costs)
    costs[:40] = 0
    warm, cold = (solve(features, positive, costs, start, tolerance=0.001) for start in (whole.duals, None))
    assert not warm.duals[:40].any()
    assert warm.margins == pytest.approx(cold.margins, abs=0.02)


def test_the_same_problem_gives_the_same_bits():
    assert np.array_equal(solve(*problem(1)).duals, solve(*problem(1)).duals)
