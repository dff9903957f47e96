"""Whether an utterance is two requests joined. Words alone propose the cuts, since they cost little to score."""

from collections.abc import Callable, Iterator, Sequence
from itertools import chain
from typing import NamedTuple

import numpy as np
import regex

from intentry.core.arrays import Floats
from intentry.detect.calibration import Scores
from intentry.model.ngrams import Tokens

_FEWEST_WORDS = 2
_FEWEST_WORDS_UNMARKED = 3
_MOST_WORDS_UNMARKED = 40
_MOST_MARKED_CUTS = 8
_WEAKEST_MARGIN = {True: -1.0, False: -0.75}  # at a marked cut, and at an unmarked one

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


def likely_cuts(texts: Sequence[str], margins_of: Callable[[Sequence[Tokens]], Floats]) -> list[Cut]:
    """For each text, the marked cut and the unmarked one whose weaker half is strongest, if the halves differ."""
    best: dict[tuple[int, bool], tuple[float, Cut]] = {}
    cuts = [cut for row, text in enumerate(texts) for cut in _cuts(row, text)]
    if not cuts:
        return []
    margins = margins_of([_TOKEN.findall(half.casefold()) for half in halves(cuts)])
    weaker, intents = margins.max(axis=1).reshape(-1, 2).min(axis=1), margins.argmax(axis=1).reshape(-1, 2)
    for number in np.flatnonzero(intents[:, 0] != intents[:, 1]):
        cut = cuts[number]
        if weaker[number] > best.get((cut.row, cut.marked), (_WEAKEST_MARGIN[cut.marked],))[0]:
            best[cut.row, cut.marked] = weaker[number], cut
    return [cut for _, cut in best.values()]


def sound_cuts(cuts: Sequence[Cut], whole: Scores, of_halves: Scores, kinship: Floats, needed: float) -> dict[int, int]:
    """Row -> the number of its best cut, for the rows that are two requests. `kinship` compares intents, in pairs."""
    rows = np.array([cut.row for cut in cuts])
    intents = of_halves.rank.argmax(axis=1).reshape(-1, 2)
    weaker = of_halves.confidence.reshape(-1, 2).min(axis=1)
    # A logistic regression's weights, rounded. One request, told in two sentences, has halves of kindred intents.
    evidence = (
        weaker
        - 0.5 * whole.confidence[rows]
        - 1.6 * kinship[intents[:, 0], intents[:, 1]]
        + 0.8 * (intents == whole.rank.argmax(axis=1)[rows, None]).any(axis=1)
        + 0.25 * np.array([cut.marked for cut in cuts])
    )
    sound = np.flatnonzero((intents[:, 0] != intents[:, 1]) & (weaker > 0) & (evidence > needed))
    return {cuts[number].row: int(number) for number in sound[np.argsort(evidence[sound], kind="stable")]}


def halves(cuts: Sequence[Cut]) -> list[str]:
    return list(chain.from_iterable((cut.left, cut.right) for cut in cuts))


def _cuts(row: int, text: str) -> Iterator[Cut]:
    words = _WORD.findall(text)
    joins = [word.casefold().rstrip(",") in _JOINING_WORDS for word in words]
    marked_cuts = 0
    for end in range(_FEWEST_WORDS, len(words) - _FEWEST_WORDS + 1):
        if joins[end - 1]:
            continue
        start = next((place for place in range(end, len(words)) if not joins[place]), len(words))
        shorter = min(end, len(words) - start)
        if start > end or _ENDS_CLAUSE.search(words[end - 1]):
            if shorter >= _FEWEST_WORDS and (marked_cuts := marked_cuts + 1) <= _MOST_MARKED_CUTS:
                yield Cut(row, " ".join(words[:end]), " ".join(words[start:]), marked=True)
        elif shorter >= _FEWEST_WORDS_UNMARKED and len(words) <= _MOST_WORDS_UNMARKED:
            yield Cut(row, " ".join(words[:end]), " ".join(words[start:]), marked=False)
