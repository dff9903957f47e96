"""How far a measured share, or a difference between two, can be trusted.

Rows of one group (a family, or copies of one text) succeed or fail together, so these tools count groups, not rows.
"""

import numpy as np
from scipy.special import bdtr

from intentry.core.arrays import Bools, Doubles, Ints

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
    low, high = wilson_interval(share * worth, worth).tolist()
    return low, high


def wilson_interval(hits: float | Doubles, total: float) -> Doubles:
    """The low and high ends of the 95% interval, for each count of hits among so many independent rows."""
    centre = hits + _Z_95**2 / 2
    reach = _Z_95 * np.sqrt(hits * (total - hits) / (total or 1) + _Z_95**2 / 4)
    return (np.array([centre - reach, centre + reach]) / (total + _Z_95**2)).clip(0, 1)


def sign_test(changes: Ints, groups: Ints) -> float:
    """The chance of so lopsided a count of gains and losses between equally good systems (two-sided).

    Each group votes once, by the sum of its rows' changes. With a row to a group this is McNemar's exact test.
    """
    votes = np.bincount(np.unique(groups, return_inverse=True)[1], weights=changes)
    gains, losses = int((votes > 0).sum()), int((votes < 0).sum())
    return min(1.0, 2 * chance_of_so_few(min(gains, losses), gains + losses))


def chance_of_so_few(votes: int, voters: int) -> float:
    """That one of two equally good systems gets no more than this many of the votes."""
    return float(bdtr(votes, voters, 0.5))
