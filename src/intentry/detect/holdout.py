"""Which rows to keep from training in order to test on them.

Rows go by whole groups (families): "uh, pay my bill" in training and "pay my bill" in the test set would reward
memory. Groups are stratified by their rarest intent, and no stratum is left without a group to train on.
"""

from collections.abc import Iterator

import numpy as np

from intentry.core.arrays import Bools, Ints


def held_out_rows(
    truth: Bools, groups: Ints, *, was_training: Bools, was_test: Bools, share: float = 0.2, seed: int = 0
) -> Bools:
    """The rows to test on: about `share` of each stratum, keeping earlier choices wherever that is honest.

    A newcomer takes its group's side, and a group with rows on both sides goes to training, since a model has
    learnt from it. Only wholly new groups are free to even out the shares.
    """
    _, group_of, sizes = np.unique(groups, return_inverse=True, return_counts=True)
    training = np.bincount(group_of, weights=was_training) > 0
    test = (np.bincount(group_of, weights=was_test) > 0) & ~training
    for members in _shuffled_strata(truth, group_of, seed):
        lacking = share * sizes[members].sum() - sizes[members[test[members]]].sum()
        for group in members[~training[members] & ~test[members]]:
            if sizes[group] < 2 * lacking:  # taking it comes closer to the share than leaving it
                test[group] = True
                lacking -= sizes[group]
        if test[members].all():
            test[members[0]] = False
    side: Bools = test[group_of]
    return side


def _shuffled_strata(truth: Bools, group_of: Ints, seed: int) -> Iterator[Ints]:
    """The groups of each stratum in random order. Groups with no intent at all form one more."""
    carries = np.zeros((group_of.max() + 1, truth.shape[1]), bool)
    rows, intents = np.nonzero(truth)
    carries[group_of[rows], intents] = True
    by_rarity = np.argsort(carries.sum(axis=0), kind="stable")
    strata = np.where(carries.any(axis=1), carries[:, by_rarity].argmax(axis=1), -1)
    order = np.random.default_rng(seed).permutation(len(strata))
    for stratum in np.unique(strata):
        yield order[strata[order] == stratum]
