"""How far a measured share, or a difference between two, can be trusted.

Rows of one group (a family, or copies of one text) succeed or fail together, so both tools count groups, not rows.
"""

import math

import numpy as np

from intentry.core.arrays import Bools, Ints

_Z_95 = 1.959964


def share_interval(hits: Bools, groups: Ints) -> tuple[float, float]:
    """Wilson's 95% interval for the share of hits, at the number of independent rows that the groups are worth."""
    _, group_of, sizes = np.unique(groups, return_inverse=True, return_counts=True)
    share = float(hits.mean())
    worth = float(sizes.sum() ** 2 / (sizes**2).sum())  # Kish's effective sample size
    if 0 < share < 1:
        # The observed variance is the better guide, unless the groups happen to cancel out.
        variance = float((np.bincount(group_of, weights=hits - share) ** 2).sum()) / len(hits) ** 2
        worth = min(share * (1 - share) / variance, len(sizes)) if variance else worth
    pull = _Z_95**2 / worth
    centre = (share + pull / 2) / (1 + pull)
    reach = math.sqrt(pull * share * (1 - share) + pull**2 / 4) / (1 + pull)
    return max(0.0, centre - reach), min(1.0, centre + reach)


def sign_test(changes: Ints, groups: Ints) -> float:
    """The chance of so lopsided a count of gains and losses between equally good systems (two-sided).

    Each group votes once, by the sum of its rows' changes. With a row to a group this is McNemar's exact test.
    """
    from scipy.stats import binom

    votes = np.bincount(np.unique(groups, return_inverse=True)[1], weights=changes)
    gains, losses = int((votes > 0).sum()), int((votes < 0).sum())
    return min(1.0, 2 * float(binom.cdf(min(gains, losses), gains + losses, 0.5)))
