"""What a caller turns down: "do not cancel my policy". Wording finds such clauses, and the model says which of them
are requests after all, as "I don't want this plan any more" is."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
import regex

from intentry.core.arrays import Bools
from intentry.model.default.clauses import sound_cuts
from intentry.model.default.parts import Judge, Part
from intentry.model.default.wording import Pattern

_PUNCTUATION = regex.compile(r"[?!;()…—–。？！，；]|[,:](?!\d)|\.(?![\p{Ll}\d])|\s-+\s|\n(?!\p{Ll})")
_WORD = regex.compile(r"\w+(?:['’]\w+)*")
# In characters. Only speech has clauses that nothing ends before this.
_LONGEST_CLAUSE = 100
_LONGEST_WORD = 20

# In units of confidence.
_FAR_FROM_ANY_INTENT = -0.5
_OWED_TO_NO = 0.4
_AS_CLEAR = 0.5
_AS_NEAR = 0.05  # in cosine


class Refusal(NamedTuple):
    clause: Part
    cue: tuple[int, int]
    """Where the words that refuse are."""
    firm: bool
    """Whether it stands even if nothing else is asked for."""


def refusals_in(part: Part) -> list[Refusal]:
    """The clauses that are worded as refusals, in order."""
    wording = part.wording
    if not part.has(wording.negating) and not part.has(wording.hinting):
        return []
    # Padding goes with the commas around it, so that "I don't, uh, really want to" is "I don't want to".
    plain = _blanked(part, wording.padding, around=", ")
    found, taken = list[Refusal](), bytearray(part.end)
    kinds = [(wording.firm, True, False), (wording.firm_after, True, True)]
    for pattern, firm, follows in (*kinds, (wording.soft, False, False), (wording.soft_after, False, True)):
        for cue in plain.find(pattern):
            if not any(taken[cue.start() : cue.end()]):
                start = _clause_start(plain, cue.start()) if follows else _lead_start(plain, cue.start())
                end = _clause_end(plain, cue.end(), is_open=not follows)
                found.append(Refusal(part.between(start, end), cue.span(), firm))
                taken[start:end] = b"\1" * (end - start)
    return sorted(found, key=lambda refusal: refusal.cue)


def turned_down(parts: Sequence[Part], judge: Judge) -> dict[int, list[Refusal]]:
    """The refusals that turn an intent down and are no request themselves, by their part's place."""
    worded = [(row, refusal) for row, part in enumerate(parts) for refusal in refusals_in(part)]
    if not worded:
        return {}
    refusals = _narrowed([refusal for _, refusal in worded], judge)
    by_row: dict[int, list[Refusal]] = {}
    for number in np.flatnonzero(_turn_an_intent_down([refusal.clause for refusal in refusals], judge)):
        by_row.setdefault(worded[number][0], []).append(refusals[number])
    return by_row


def _turn_an_intent_down(clauses: Sequence[Part], judge: Judge) -> Bools:
    """Each clause is weighed as it was said and without its no. It is a request if the no is what makes it one."""
    both = [*clauses, *(_blanked(clause, clause.wording.negating) for clause in clauses)]
    scores = judge.weigh(both)
    of_said = np.arange(len(both)), np.tile(scores.rank[: len(clauses)].argmax(axis=1), 2)
    negated, nearest = judge.model.likeness_to_negated(judge.encoded(both))
    (said, unsaid), (rank, unsaid_rank), (like, unsaid_like), (most_like, _) = (
        each.reshape(2, -1) for each in (scores.confidence, scores.rank[of_said], negated[of_said], nearest[of_said])
    )
    like_own_example = (like > most_like - _AS_NEAR) & (like > unsaid_like)
    owed_to_no = (said > 0) & (rank > unsaid_rank + _OWED_TO_NO) & (said > unsaid - _AS_CLEAR)
    return np.asarray((np.maximum(said, unsaid) > _FAR_FROM_ANY_INTENT) & ~like_own_example & ~owed_to_no)


def _narrowed(refusals: Sequence[Refusal], judge: Judge) -> list[Refusal]:
    """In speech a refusal may run on into the request with no word to show it, but then it is two requests joined."""
    narrowed = list(refusals)
    for row, left, right, _ in sound_cuts([refusal.clause for refusal in refusals], judge):
        clause, (start, end), _ = refusals[row]
        seam = clause.between(left.words()[-1].start(), right.words()[0].end())
        if not seam.has(clause.wording.continuing) and (end < left.end or start >= right.start):
            narrowed[row] = refusals[row]._replace(clause=left if end < left.end else right)
    return narrowed


def _lead_start(part: Part, cue: int) -> int:
    for word in reversed(list(part.between(_word_start(part, cue - 2 * _LONGEST_WORD), cue).find(_WORD))):
        if part.utterance[word.end() : cue].strip() or not part.wording.leading.fullmatch(word[0]):
            break
        cue = word.start()
    return cue


def _clause_start(part: Part, cue: int) -> int:
    """Of the last clause before the cue that names something: "cancel it, no, that is not what I want"."""
    lead = _lead_start(part, cue)
    before = part.between(_word_start(part, lead - _LONGEST_CLAUSE), lead)
    if not (words := [word for word in before.find(_WORD) if not part.wording.leading.fullmatch(word[0])]):
        return before.end
    marks = before.between(before.start, words[-1].start()).find(_PUNCTUATION)
    return max([before.start, *(mark.end() for mark in marks)])


def _clause_end(part: Part, cue: int, *, is_open: bool) -> int:
    """If the cue `is_open`, what it turns down is still to come, perhaps after a pause."""
    rest = part.between(cue, _word_start(part, cue + _LONGEST_CLAUSE))
    end = next((opening.start() for opening in rest.find(part.wording.opening)), rest.end)
    for mark in rest.between(cue, end).find(_PUNCTUATION):
        following = next(part.between(mark.end(), part.end).find(_WORD), None)
        pauses = is_open and mark[0] == "," and not part.utterance[cue : mark.start()].strip()
        if not pauses and not (following and part.wording.continuing.fullmatch(following[0])):
            return mark.end()
    return end


def _word_start(part: Part, near: int) -> int:
    """The nearest one before that place, within the part."""
    if not part.start < near < part.end:
        return part.start if near <= part.start else part.end
    return part.utterance.rfind(" ", max(part.start, near - _LONGEST_WORD), near) + 1 or near


def _blanked(part: Part, pattern: Pattern, around: str = "") -> Part:
    text = part.utterance
    for found in part.find(pattern):
        start, end = len(text[: found.start()].rstrip(around)), len(text) - len(text[found.end() :].lstrip(around))
        text = text[:start] + " " * (end - start) + text[end:]
    return part._replace(utterance=text)
