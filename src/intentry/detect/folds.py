"""Folds for cross-validation."""

import numpy as np

from intentry.core.arrays import Ints
from intentry.detect.labels import YES, Labels

FOLDS = 5


def stratified_folds(labels: Labels, families: Ints, count: int, seed: int) -> Ints:
    """A fold number per row. Each family stays together, and each intent's families are dealt out in turn."""
    _, first, family_of_row = np.unique(families, return_index=True, return_inverse=True)
    positive = labels[first] == YES
    rarest_first = np.argsort(positive.sum(axis=0), kind="stable")
    rarest_intent = rarest_first[positive.take(rarest_first, axis=1).argmax(axis=1)]
    strata = np.where(positive.any(axis=1), rarest_intent, -1)
    order = np.lexsort((np.random.default_rng(seed).random(len(first)), strata))
    folds = np.empty(len(first), np.int64)
    folds[order] = np.arange(len(first)) % count
    return folds[family_of_row]
