"""Whether an utterance is two requests joined.

Both steps weigh the same things: how clear the weaker half is, how clear the whole was already, and how alike the
halves' intents are, since one request told in two sentences has halves of kindred intents. `kinship` holds that
likeness for each pair of intents.
"""

from collections.abc import Callable, Iterator, Sequence
from typing import NamedTuple

import numpy as np
import regex

from intentry.core.arrays import Bools, Floats, Ints
from intentry.detect.calibration import Calibration, Scores
from intentry.text.encoders.ngrams import Tokens

_MOST_WORDS = 200
_MOST_MARKED_CUTS = 8
_MOST_WORDS_UNMARKED = 40
_SHORTEST_HALF = 2
_SHORTEST_HALF_UNMARKED = 3

# Punctuation marks a cut in any language. Where the joining words are others, the unmarked cuts find them.
_JOINING_WORDS = frozenset(["and", "also", "then", "plus", "but", "oh", "additionally"])
_WORD = regex.compile(r"[^\s。？！，；]+[。？！，；]*")
_ENDS_CLAUSE = regex.compile(r"[.?!,;。？！，；]$")
_TOKEN = regex.compile(r"\w+")


class Cut(NamedTuple):
    row: int
    left: str
    right: str
    marked: bool
    """Whether punctuation or a joining word stands there."""


def likely_cuts(
    texts: Sequence[str], whole: Scores, kinship: Floats, margins_of: Callable[[Sequence[Tokens]], Floats]
) -> list[Cut]:
    """Each text's best marked cut and best unmarked one, if worth encoding. Words alone choose, as they cost little."""
    cuts = [cut for row, text in enumerate(texts) for cut in _cuts(row, text)]
    if not cuts:
        return []
    margins = margins_of([_TOKEN.findall(half.casefold()) for half in halves(cuts)])
    rows, marked = _columns(cuts)
    left, right = margins.argmax(axis=1).reshape(-1, 2).T
    weaker = margins.max(axis=1).reshape(-1, 2).min(axis=1)
    promise = weaker - 0.2 * whole.confidence[rows] - 0.7 * kinship[left, right] + 0.5 * marked
    best = {(rows[number], marked[number]): number for number in _rising(weaker, (left != right) & (promise > -0.9))}
    return [cuts[number] for number in sorted(best.values())]


def sound_cuts(
    cuts: Sequence[Cut], whole: Scores, kinship: Floats, of_halves: Scores, calibration: Calibration
) -> dict[int, int]:
    """Row -> the number of its best cut, for the rows that are two requests."""
    rows, marked = _columns(cuts)
    left, right = of_halves.rank.argmax(axis=1).reshape(-1, 2).T
    weaker = of_halves.confidence.reshape(-1, 2).min(axis=1)
    best_of_whole = whole.rank.argmax(axis=1)[rows]
    agrees = (left == best_of_whole) | (right == best_of_whole)
    # The weights are those of a logistic regression, rounded.
    evidence = weaker - 0.5 * whole.confidence[rows] - 1.6 * kinship[left, right] + 0.8 * agrees + 0.25 * marked
    sound = (left != right) & (weaker > 0) & (evidence > calibration.cut_threshold)
    # Of three requests, a cut through the middle one has the clearest halves, and loses it.
    return {cuts[number].row: number for number in _rising(evidence + calibration.mark_preference * marked, sound)}


def halves(cuts: Sequence[Cut]) -> list[str]:
    return [half for cut in cuts for half in (cut.left, cut.right)]


def _cuts(row: int, text: str) -> Iterator[Cut]:
    words = _WORD.findall(text)
    if len(words) > _MOST_WORDS:
        return
    joins = [word.casefold().rstrip(",") in _JOINING_WORDS for word in words]
    marked_cuts = 0
    for end in range(_SHORTEST_HALF, len(words)):
        if joins[end - 1]:
            continue
        start = next((place for place in range(end, len(words)) if not joins[place]), len(words))
        shorter = min(end, len(words) - start)
        if marked := start > end or bool(_ENDS_CLAUSE.search(words[end - 1])):
            marked_cuts += 1
            allowed = shorter >= _SHORTEST_HALF and marked_cuts <= _MOST_MARKED_CUTS
        else:
            allowed = shorter >= _SHORTEST_HALF_UNMARKED and len(words) <= _MOST_WORDS_UNMARKED
        if allowed:
            yield Cut(row, " ".join(words[:end]), " ".join(words[start:]), marked)


def _columns(cuts: Sequence[Cut]) -> tuple[Ints, Bools]:
    return np.array([cut.row for cut in cuts]), np.array([cut.marked for cut in cuts])


def _rising(values: Floats, among: Bools) -> list[int]:
    """The places that are `among`, lowest value first, so that in a dictionary the highest overwrites the rest."""
    return [place for place in np.argsort(values, kind="stable").tolist() if among[place]]
