"""Whether a part of an utterance is two requests joined.

Each step is dearer than the last and sees fewer parts: the scores of the whole, the words of each half, the less
likely half encoded, and then both. All weigh how clear the second request is, how clear the whole was already, and
how alike the two intents are, since one request told in two sentences has halves of kindred intents. The weights are
those of logistic regressions, rounded.
"""

from collections.abc import Iterator, Mapping, Sequence
from itertools import compress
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
_IF_EXPECTED = 0.5
_LEAST_PROMISE = 3.2
_CLAUSE_ENDS = tuple(".?!,;。？！，；")
_INNER_MARK = regex.compile(r"[.?!,;]\s+\S|[。？！，；].")


class Cut(NamedTuple):
    row: int
    left: Part
    right: Part
    marked: bool
    """Whether punctuation or a joining word stands there."""


def sound_cuts(parts: Sequence[Part], judge: Judge, *, expected: bool = False) -> list[Cut]:
    """The best cut of each part that is two requests. Where two are `expected`, less evidence will do."""
    whole, kinship = judge.weigh(parts), judge.model.kinship
    needed = judge.model.calibration.cut_threshold - _IF_EXPECTED * expected
    suspects = range(len(parts)) if expected else _suspects(parts, whole, kinship)
    cuts = [cut for row in suspects for cut in _cuts(row, parts[row])]
    doubtful = _promising(cuts, whole, judge, -np.inf if expected else _LEAST_PROMISE) if cuts else {}
    if not (cuts := _with_a_second_request(doubtful, whole, judge, needed)):
        return []
    rows, marked = _columns(cuts)
    of_halves = judge.weigh(halves(cuts))
    left, right = of_halves.rank.argmax(axis=1).reshape(-1, 2).T
    weaker = of_halves.confidence.reshape(-1, 2).min(axis=1)
    best_of_whole = whole.rank.argmax(axis=1)[rows]
    agrees = (left == best_of_whole) | (right == best_of_whole)
    evidence = _evidence(weaker, whole.confidence[rows], kinship[left, right], agrees, marked)
    sound = (left != right) & (weaker > 0) & (evidence > needed)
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
    return list(map(int, rows[suspicion > 1.05]))


def _promising(cuts: Sequence[Cut], whole: Scores, judge: Judge, least: float) -> dict[Cut, Part]:
    """Each part's best marked cut and best unmarked one, if they are worth encoding, each with its less likely half."""
    sides = halves(cuts)
    margins = judge.glance(sides)
    rows, marked = _columns(cuts)
    intents, weaker = margins.argmax(axis=1).reshape(-1, 2), margins.max(axis=1).reshape(-1, 2).min(axis=1)
    kin, ranks = judge.model.kinship[*intents.T], whole.rank[rows[:, None], intents]
    best = {(rows[at], marked[at]): at for at in _rising(weaker, intents[:, 0] != intents[:, 1])}
    words = np.array([len(half.text.split()) for half in sides]).reshape(-1, 2).sum(axis=1)
    promise = weaker + 1.2 * ranks.min(axis=1) - 0.45 * whole.rank.max(axis=1)[rows] - 7.8 * kin + 2.5 * marked
    promising = promise + 2.5 * np.log(words) > least
    return {cuts[at]: sides[2 * at + ranks[at].argmin()] for at in sorted(best.values()) if promising[at]}


def _with_a_second_request(doubtful: Mapping[Cut, Part], whole: Scores, judge: Judge, needed: float) -> list[Cut]:
    """Most cuts fail on their less likely half, and then the other need not be encoded."""
    if not (cuts := list(doubtful)):
        return []
    rows, marked = _columns(cuts)
    half = judge.weigh(list(doubtful.values()))
    intent, best_of_whole = half.rank.argmax(axis=1), whole.rank.argmax(axis=1)[rows]
    kin = np.where(intent == best_of_whole, 0, judge.model.kinship[intent, best_of_whole])
    at_best = _evidence(half.confidence, whole.confidence[rows], kin, np.ones_like(marked), marked)
    return list(compress(cuts, (half.confidence > 0) & (at_best > needed - 0.1)))


def _evidence(weaker: Floats, whole: Floats, kin: Floats, agrees: Bools, marked: Bools) -> Floats:
    """From the confidence of the weaker half and of the whole, and whether a half `agrees` with the whole's intent."""
    return np.asarray(weaker - 0.5 * whole - 1.6 * kin + 0.8 * agrees + 0.25 * marked + 0.15, np.float32)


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
