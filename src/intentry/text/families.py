"""Which member stands for a family."""

import zlib
from collections.abc import Sequence

import numpy as np
from rapidfuzz.distance import Levenshtein
from rapidfuzz.process import cdist

from intentry.core.errors import InputError

_MAX_COMPARED = 1_000
_MAX_CHARACTERS = 500


def representative(texts: Sequence[str], counts: Sequence[int], method: str = "central") -> int:
    """The index of the text that stands for a family, given its distinct texts and how often each occurs.

    "central" takes the least total edit distance to all members. "random" is the paper's choice, here seeded by the
    texts themselves. Neither depends on the order of the texts.
    """
    if method not in ("central", "random"):
        raise InputError(f"There is no kind of representative {method!r}. Choose central or random.")
    if len(texts) == 1:
        return 0
    shuffled = {at: zlib.crc32(text.encode(errors="replace")) for at, text in enumerate(texts)}
    if method == "random":
        return min(shuffled, key=lambda at: (shuffled[at], texts[at]))
    # A huge family (every "<number>") is judged by its commonest members and a fair sample of the rest.
    members = sorted(shuffled, key=lambda at: (-counts[at], shuffled[at], texts[at]))[:_MAX_COMPARED]
    compared = [texts[at][:_MAX_CHARACTERS] for at in members]
    totals = cdist(compared, compared, scorer=Levenshtein.distance) @ np.array([counts[at] for at in members], np.int64)
    return members[int(totals.argmin())]
