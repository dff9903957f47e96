"""How a model of format 1 reads an utterance: whole, or cut in halves. Its answers are promised, so leave it alone."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np
import regex

from intentry.core.arrays import Bools, Floats, Ints
from intentry.detect.calibration import Scores, joined, probabilities
from intentry.model.default.parts import Trained
from intentry.model.encoding import Batch

_MAX_DEPTH = 2
_MOST_WORDS = 200
_MOST_MARKED_CUTS = 8
_MOST_WORDS_UNMARKED = 40
_SHORTEST_HALF = 2
_SHORTEST_HALF_UNMARKED = 3

_JOINING_WORDS = frozenset(["and", "also", "then", "plus", "but", "oh", "additionally"])
_WORD = regex.compile(r"[^\s。？！，；]+[。？！，；]*")
_ENDS_CLAUSE = regex.compile(r"[.?!,;。？！，；]$")
_TOKEN = regex.compile(r"\w+")


class _Cut(NamedTuple):
    row: int
    left: str
    right: str
    marked: bool
    """Whether punctuation or a joining word stands there."""


def first_format_probabilities(model: Trained, batch: Batch) -> Floats:
    return _with_clauses(model, batch, model.scores(batch), _MAX_DEPTH)


def _with_clauses(model: Trained, batch: Batch, whole: Scores, depth: int) -> Floats:
    found = probabilities(whole)
    cuts = _likely_cuts(model, [utterance.cleaned for utterance in batch.processed], whole) if depth else []
    if not cuts:
        return found
    pieces = batch.batch_encoder.encode(_halves(cuts))
    scores = model.scores(pieces)
    if sound := _sound_cuts(model, cuts, whole, scores):
        rows, kept = list(sound), [2 * number + side for number in sound.values() for side in (0, 1)]
        of_halves = _with_clauses(model, pieces.take(kept), scores.take(kept), depth - 1)
        found[rows] = joined(whole.take(rows), of_halves[0::2], of_halves[1::2])
    return found


def _likely_cuts(model: Trained, texts: Sequence[str], whole: Scores) -> list[_Cut]:
    """Each text's best marked cut and best unmarked one, if worth encoding. Words alone choose, as they cost little."""
    cuts = [cut for row, text in enumerate(texts) for cut in _cuts(row, text)]
    if not cuts:
        return []
    margins = model.word_margins([_TOKEN.findall(half.casefold()) for half in _halves(cuts)])
    rows, marked = _columns(cuts)
    left, right = margins.argmax(axis=1).reshape(-1, 2).T
    weaker = margins.max(axis=1).reshape(-1, 2).min(axis=1)
    promise = weaker - 0.2 * whole.confidence[rows] - 0.7 * model.kinship[left, right] + 0.5 * marked
    best = {(rows[number], marked[number]): number for number in _rising(weaker, (left != right) & (promise > -0.9))}
    return [cuts[number] for number in sorted(best.values())]


def _sound_cuts(model: Trained, cuts: Sequence[_Cut], whole: Scores, of_halves: Scores) -> dict[int, int]:
    """Row -> the number of its best cut, for the rows that are two requests."""
    rows, marked = _columns(cuts)
    left, right = of_halves.rank.argmax(axis=1).reshape(-1, 2).T
    weaker = of_halves.confidence.reshape(-1, 2).min(axis=1)
    best_of_whole = whole.rank.argmax(axis=1)[rows]
    agrees = (left == best_of_whole) | (right == best_of_whole)
    evidence = weaker - 0.5 * whole.confidence[rows] - 1.6 * model.kinship[left, right] + 0.8 * agrees + 0.25 * marked
    sound = (left != right) & (weaker > 0) & (evidence > model.calibration.cut_threshold)
    return {cuts[number].row: number for number in _rising(evidence, sound)}


def _halves(cuts: Sequence[_Cut]) -> list[str]:
    return [half for cut in cuts for half in (cut.left, cut.right)]


def _cuts(row: int, text: str) -> Iterator[_Cut]:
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
            yield _Cut(row, " ".join(words[:end]), " ".join(words[start:]), marked)


def _columns(cuts: Sequence[_Cut]) -> tuple[Ints, Bools]:
    return np.array([cut.row for cut in cuts]), np.array([cut.marked for cut in cuts])


def _rising(values: Floats, among: Bools) -> list[int]:
    """The places that are `among`, lowest value first, so that in a dictionary the highest overwrites the rest."""
    return [place for place in np.argsort(values, kind="stable").tolist() if among[place]]
