"""What each row would be given by a classifier that learnt from the other rows' labels, many of which may be wrong.

It is linear discriminant analysis. A class is only the mean of its rows, so a stray label cannot be memorised, and the
fit is one pass over any number of them.
"""

import numpy as np
from scipy import sparse

from intentry.core.arrays import Floats, Ints

_FOLDS = 10
_SHRINKAGE = 0.5
_TEMPERATURE = 5  # sentence vectors are far from Gaussian, so the raw odds are much too sure
_PRIOR_ROWS = 0.5  # draws the mean of a class with few rows towards that of all


def out_of_fold_log_odds(vectors: Floats, weights: sparse.csr_array) -> Floats:
    """For each row and class, up to a constant for the row. `weights` say how far each row counts for each class.

    A class that only the row's own fold has gets minus infinity.
    """
    folds = np.random.default_rng(0).permutation(len(vectors)) % _FOLDS
    centred = vectors - vectors.mean(axis=0)
    rows_of = [np.flatnonzero(folds == fold) for fold in np.unique(folds)]
    parts = [_moments(centred, weights, rows) for rows in rows_of]
    totals = [sum(each) for each in zip(*parts, strict=True)]
    log_odds = np.empty(weights.shape, np.float32)
    for rows, own in zip(rows_of, parts, strict=True):
        sizes, sums, scatter = (total - part for total, part in zip(totals, own, strict=True))
        means = sums / (sizes[:, None] + _PRIOR_ROWS)
        within = (scatter - means.T @ sums) / max(sizes.sum(), 1)
        spherical = max(np.trace(within) / len(within), 1e-9) * np.eye(len(within))
        directions = np.linalg.solve((1 - _SHRINKAGE) * within + _SHRINKAGE * spherical, means.T)
        scores = centred[rows] @ directions - (means * directions.T).sum(axis=1) / 2
        log_odds[rows] = np.where(sizes > 1e-6, scores / _TEMPERATURE, -np.inf)
    return log_odds


def _moments(vectors: Floats, weights: sparse.csr_array, rows: Ints) -> tuple[Floats, Floats, Floats]:
    points, its = vectors[rows].astype(float), weights[rows].astype(float)
    return its.sum(axis=0), its.T @ points, (points.T * its.sum(axis=1)) @ points
