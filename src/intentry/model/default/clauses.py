"""Whether a part of an utterance is two requests joined.

Three steps ask, each dearer than the last and each of fewer parts: the scores of the whole, the words of each half, and
the encoded halves. All weigh how clear the second request is, how clear the whole was already, and how alike the two
intents are, since one request told in two sentences has halves of kindred intents. The weights are those of logistic
regressions, rounded.
"""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np
import regex

from intentry.core.arrays import Bools, Floats, Ints
from intentry.detect.calibration import Scores
from intentry.model.default.parts import WORD, Judge, Part

_MOST_WORDS = 200
_MOST_MARKED_CUTS = 8
_MOST_WORDS_UNMARKED = 40
_SHORTEST_HALF = 2
_SHORTEST_HALF_UNMARKED = 3
_CLAUSE_ENDS = tuple(".?!,;。？！，；")
_INNER_MARK = regex.compile(r"[.?!,;]\s+\S|[。？！，；].")


class Cut(NamedTuple):
    row: int
    left: Part
    right: Part
    marked: bool
    """Whether punctuation or a joining word stands there."""


def sound_cuts(parts: Sequence[Part], judge: Judge) -> list[Cut]:
    """The best cut of each part that is two requests."""
    whole, kinship = judge.weigh(parts), judge.model.kinship
    cuts = [cut for row in _suspects(parts, whole, kinship) for cut in _cuts(row, parts[row])]
    if not (cuts := cuts and _promising(cuts, whole, judge)):
        return []
    rows, marked = _columns(cuts)
    of_halves = judge.weigh(halves(cuts))
    left, right = of_halves.rank.argmax(axis=1).reshape(-1, 2).T
    weaker = of_halves.confidence.reshape(-1, 2).min(axis=1)
    best_of_whole = whole.rank.argmax(axis=1)[rows]
    agrees = (left == best_of_whole) | (right == best_of_whole)
    evidence = weaker - 0.5 * whole.confidence[rows] - 1.6 * kinship[left, right] + 0.8 * agrees + 0.25 * marked
    sound = (left != right) & (weaker > 0) & (evidence > judge.model.calibration.cut_threshold)
    # Of three requests, a cut through the middle one has the clearest halves, and loses it.
    return list({cuts[number].row: cuts[number] for number in _rising(evidence + marked, sound)}.values())


def halves(cuts: Sequence[Cut]) -> list[Part]:
    return [half for cut in cuts for half in (cut.left, cut.right)]


def _suspects(parts: Sequence[Part], whole: Scores, kinship: Floats) -> list[int]:
    """A second request lifts its intent's rank in the whole, although that intent is no kin of the best one."""
    rows, best = np.arange(len(parts)), whole.rank.argmax(axis=1)
    others = whole.rank - 4 * kinship[best]
    others[rows, best] = -np.inf
    marked = np.array([part.has(_INNER_MARK) or part.has(part.wording.joining) for part in parts])
    length = np.log([max(len(WORD.findall(part.text)), 1) for part in parts])
    suspicion = others.max(axis=1) - 0.3 * whole.rank[rows, best] + 0.7 * marked + 0.85 * length
    return list(map(int, rows[suspicion > 0.9]))


def _promising(cuts: Sequence[Cut], whole: Scores, judge: Judge) -> list[Cut]:
    """Each part's best marked cut and best unmarked one, if they are worth encoding."""
    margins = judge.glance(halves(cuts))
    rows, marked = _columns(cuts)
    left, right = margins.argmax(axis=1).reshape(-1, 2).T
    weaker = margins.max(axis=1).reshape(-1, 2).min(axis=1)
    promise = weaker - 0.2 * whole.confidence[rows] - 0.7 * judge.model.kinship[left, right] + 0.5 * marked
    best = {(rows[number], marked[number]): number for number in _rising(weaker, (left != right) & (promise > -0.9))}
    return [cuts[number] for number in sorted(best.values())]


def _cuts(row: int, part: Part) -> Iterator[Cut]:
    words = part.words()
    if len(words) > _MOST_WORDS:
        return
    joins = [bool(part.wording.joining.fullmatch(word[0].rstrip(","))) for word in words]
    marked_cuts = 0
    for end in range(_SHORTEST_HALF, len(words)):
        if joins[end - 1]:
            continue
        start = next((place for place in range(end, len(words)) if not joins[place]), len(words))
        shorter = min(end, len(words) - start)
        if marked := start > end or words[end - 1][0].endswith(_CLAUSE_ENDS):
            marked_cuts += 1
            allowed = shorter >= _SHORTEST_HALF and marked_cuts <= _MOST_MARKED_CUTS
        else:
            allowed = shorter >= _SHORTEST_HALF_UNMARKED and len(words) <= _MOST_WORDS_UNMARKED
        if allowed:
            left, right = part.between(part.start, words[end - 1].end()), part.between(words[start].start(), part.end)
            yield Cut(row, left, right, marked)


def _columns(cuts: Sequence[Cut]) -> tuple[Ints, Bools]:
    return np.array([cut.row for cut in cuts]), np.array([cut.marked for cut in cuts])


def _rising(values: Floats, among: Bools) -> list[int]:
    """The places that are `among`, lowest value first, so that in a dictionary the highest overwrites the rest."""
    return [place for place in np.argsort(values, kind="stable").tolist() if among[place]]
