"""Which member stands for a family."""

from collections.abc import Sequence

import numpy as np
from rapidfuzz.distance import Levenshtein
from rapidfuzz.process import cdist


def representative(texts: Sequence[str], counts: Sequence[int], method: str = "central") -> int:
    if len(texts) == 1:
        return 0
    return int((cdist(texts[:200], texts, scorer=Levenshtein.distance) @ np.asarray(counts)).argmin())
