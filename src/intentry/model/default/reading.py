"""Reads an utterance as parts. What it turns down is set aside, the passages that ask are found in the rest, and each
is cut where two requests join. The parts that remain give the answer, and its spans."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import chain

import numpy as np
import regex

from intentry.core.arrays import Bools, Ints
from intentry.detect.calibration import Scores, joined, probabilities
from intentry.model.default.clauses import halves, sound_cuts
from intentry.model.default.parts import Judge, Part, barring
from intentry.model.default.passages import passages
from intentry.model.default.refusals import less_refusals
from intentry.model.methods import Reading
from intentry.model.strictness import YES_FROM

_MOST_CUTS_DEEP = 2  # halves are cut once more, which makes up to four requests
_CLEAR_LEAD = 0.7
_STRETCH = regex.compile(r"(?s)[^\s.,;:!?)>-](?:(?!\n{3}).)*(?<![\s,;:(-])")


@dataclass(frozen=True, eq=False)
class PartReader:
    judge: Judge
    allowed: Bools | None
    """It has no say in what the parts are, only in what each of them asks for."""

    def read(self, utterances: Sequence[Part]) -> Reading:
        return self._first_with_a_request(less_refusals(utterances, self.judge))

    def _first_with_a_request(self, attempts: Sequence[Sequence[Part]]) -> Reading:
        reading, asks = self._in_passages([first for first, *_ in attempts])
        if again := [row for row, parts in enumerate(attempts) if len(parts) > 1 and not asks[row]]:
            later = self._first_with_a_request([attempts[row][1:] for row in again])
            reading.probabilities[again], reading.spans[again] = later
        return reading

    def _in_passages(self, parts: Sequence[Part]) -> tuple[Reading, Bools]:
        """Also whether each holds a request, allowed or not."""
        by_part = passages(parts, self.judge)
        every = list(chain.from_iterable(by_part))
        found, spans = self._in_halves(every, _MOST_CUTS_DEEP)
        firsts = np.cumsum([0, *map(len, by_part[:-1])])
        asks = self.judge.weigh([first for first, *_ in by_part]).confidence > 0
        for row in np.flatnonzero([len(each) > 1 for each in by_part]):
            first = firsts[row]
            for other in range(first + 1, first + len(by_part[row])):
                clearer = found[other] > found[first]
                found[first, clearer], spans[first, clearer] = found[other, clearer], spans[other, clearer]
        return Reading(found[firsts], spans[firsts]), asks

    def _in_halves(self, parts: Sequence[Part], depth: int) -> Reading:
        whole = self.judge.weigh(parts)
        if any(part.refused for part in parts):
            whole = barring(whole, np.array([np.isin(range(whole.rank.shape[1]), part.refused) for part in parts]))
        whole = self._among_allowed(whole)
        found = probabilities(whole)
        spans = np.repeat(self._spans(parts, whole.rank.argmax(axis=1))[:, None], found.shape[1], axis=1)
        if depth and (cuts := sound_cuts(parts, self.judge)):
            rows, (of_halves, places) = [cut.row for cut in cuts], self._in_halves(halves(cuts), depth - 1)
            left, right = of_halves[0::2], of_halves[1::2]
            found[rows] = joined(whole.take(rows), left, right)
            in_a_half = np.maximum(left, right) >= np.minimum(found[rows], YES_FROM)
            of_clearer = np.where((left >= right)[..., None], places[0::2], places[1::2])
            spans[rows] = np.where(in_a_half[..., None], of_clearer, spans[rows])
        return Reading(found, spans)

    def _among_allowed(self, scores: Scores) -> Scores:
        """The others no longer compete, but one that leads the allowed ones clearly puts the part out of scope."""
        if self.allowed is None:
            return scores
        among, rows = barring(scores, ~self.allowed), np.arange(len(scores.rank))
        lead = scores.clarity * (scores.confidence - among.confidence)
        confidence = np.minimum(scores.confidence - lead, 2 * (_CLEAR_LEAD - lead))
        stands = (lead == 0) | (among.further[rows, among.rank.argmax(axis=1)] > 0)
        return among._replace(confidence=np.where(stands, scores.confidence, confidence))

    def _spans(self, parts: Sequence[Part], best: Ints) -> Ints:
        """Less loose punctuation and a joining word. Of a part with a gap, the side that speaks most for its intent."""
        spans = []
        for part, intent in zip(parts, best, strict=True):
            sides = [part.between(*found.span()) for found in part.find(_STRETCH)] or [part]
            side = sides[self.judge.glance(sides)[:, intent].argmax() if len(sides) > 1 else 0]
            joining = part.wording.joining.match(part.utterance, side.start, side.end)
            rest = joining and _STRETCH.search(part.utterance, joining.end(), side.end)
            spans.append(rest.span() if rest else (side.start, side.end))
        return np.array(spans, np.int32)
