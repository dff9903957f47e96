"""How far labellers agree."""

import numpy as np

from intentry.core.arrays import Ints


def krippendorff_alpha(yes: Ints, raters: Ints) -> float | None:
    """For yes-or-no judgements: item i got `yes[i]` yeses from `raters[i]` people, who number two or more.
    1 is full agreement and 0 is chance. None where all say the same throughout, since chance would too."""
    total, total_yes = int(raters.sum()), int(yes.sum())
    if total_yes in (0, total):
        return None
    observed = np.sum(yes * (raters - yes) / (raters - 1))
    return float(1 - observed * (total - 1) / (total_yes * (total - total_yes)))
