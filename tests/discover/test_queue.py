import numpy as np
import pytest

from intentry.discover.feedback import RelevanceRanker, expected_relevant
from intentry.discover.queue import Neighbourhood, doubt


def blobs(seed, groups=5, each=80):
    random = np.random.default_rng(seed)
    truth = np.repeat(np.arange(groups), each)
    vectors = (random.normal(size=(groups, 32))[truth] + 0.5 * random.normal(size=(len(truth), 32))).astype(np.float32)
    return vectors / np.linalg.norm(vectors, axis=1, keepdims=True), truth


def choose_by_hand(covers, count, worth, read, free):
    chosen = []
    for _ in range(count):
        left = [row for row in np.flatnonzero(free) if row not in chosen]
        chosen.append(max(left, key=lambda row: covers[[*read, *chosen, row]].max(axis=0) @ worth))
    return chosen


@pytest.mark.parametrize("seed", range(5))
def test_the_lazy_choice_equals_trying_every_row(seed):
    vectors, _ = blobs(seed, each=30)
    random, neighbourhood = np.random.default_rng(seed), Neighbourhood.of(vectors)
    worth, read, free = random.random(150).astype(np.float32), np.arange(3), np.arange(150) > 10
    expected = choose_by_hand(neighbourhood.covers.toarray().astype(float), 8, worth, read, free)
    assert neighbourhood.choose(8, worth=worth, read=read, free=free) == expected


def test_doubt_is_highest_where_no_label_has_reached():
    vectors, truth = blobs(0)
    labelled = np.flatnonzero(truth < 4)[::8]
    guesses = Neighbourhood.of(vectors).guesses(labelled, np.eye(4, dtype=bool)[truth[labelled]])
    assert (guesses.argmax(axis=1) == truth)[truth < 4].all()
    assert (truth[np.argsort(-doubt(guesses, len(labelled)))[:40]] == 4).all()


def test_one_yes_ranks_its_group_first_and_the_estimate_falls_as_it_is_found():
    vectors, truth = blobs(0)
    relevance = RelevanceRanker().fit(vectors[:1], vectors[:0], vectors).relevance(vectors)
    assert (truth[np.argsort(-relevance)[:80]] == 0).all()
    relevance = RelevanceRanker().fit(vectors[:78], vectors[80::40], vectors).relevance(vectors)
    assert expected_relevant(relevance[78:]) < 10 < expected_relevant(relevance[40:])
