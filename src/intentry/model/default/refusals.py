"""What a caller turns down: "do not cancel my policy". Wording finds such clauses, and the model says which of them
are requests after all, as "I don't want this plan any more" is."""

from collections import defaultdict
from collections.abc import Sequence
from enum import Enum, auto
from typing import NamedTuple

import numpy as np
import regex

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
_TROUBLE = 0.05
_AS_CLEAR = 0.5

# Cosines.
_AS_NEAR = 0.05
_SAME_SUBJECT = 0.25
_OPPOSITE = 0.6  # the kinship of two intents whose examples differ in little but a no
_PARAPHRASE = 0.75


class RefusalKind(Enum):
    """As in `Wording`."""

    FIRM = auto()
    SOFT = auto()
    OTHER = auto()


class Refusal(NamedTuple):
    clause: Part
    cue: tuple[int, int]
    """Where the words that refuse are."""
    kind: RefusalKind


def refusals_in(part: Part) -> list[Refusal]:
    """The clauses that are worded as refusals, in order."""
    wording = part.wording
    if not part.has(wording.negating) and not part.has(wording.hinting):
        return []
    # Padding goes with the commas around it, so that "I don't, uh, really want to" is "I don't want to".
    plain = _blanked(part, wording.padding, around=", ")
    found, taken = list[Refusal](), bytearray(part.end)
    for pattern, kind, follows in (
        (wording.firm, RefusalKind.FIRM, False),
        (wording.firm_after, RefusalKind.FIRM, True),
        (wording.soft, RefusalKind.SOFT, False),
        (wording.soft_after, RefusalKind.SOFT, True),
        (wording.other, RefusalKind.OTHER, False),
    ):
        for cue in plain.find(pattern):
            if not any(taken[cue.start() : cue.end()]):
                end = _clause_end(plain, cue.end())
                # What "but I don't" turns down has gone before, though it may as well be the reason for a request.
                dangles = not follows and not plain.between(cue.end(), end).has(_WORD)
                if follows or dangles:
                    start = _clause_start(plain, cue.start())
                else:
                    start = (_subject_start if kind is RefusalKind.OTHER else _lead_start)(plain, cue.start())
                found.append(
                    Refusal(
                        part.between(start, end),
                        cue.span(),
                        RefusalKind.SOFT if dangles and kind is RefusalKind.FIRM else kind,
                    )
                )
                taken[start:end] = b"\1" * (end - start)
    return sorted(found, key=lambda refusal: refusal.cue)


def less_refusals(utterances: Sequence[Part], judge: Judge) -> list[list[Part]]:
    """For each utterance, the ways to read it, with less and less set aside. The first that asks for something counts.

    Firm refusals are set aside in all of them.
    """
    worded = [(row, refusal) for row, utterance in enumerate(utterances) for refusal in _that_matter(utterance)]
    refusals = _narrowed([refusal for _, refusal in worded], judge) if worded else []
    meanings = _meanings(refusals, judge) if worded else []
    wholes = list(utterances)
    firm, soft = defaultdict[int, list[Part]](list), defaultdict[int, list[Part]](list)
    for (row, _), refusal, meaning in zip(worded, refusals, meanings, strict=True):
        if meaning is None:
            (firm if refusal.kind is RefusalKind.FIRM else soft)[row].append(refusal.clause)
        else:
            wholes[row] = wholes[row].overwritten([meaning])._replace(refused=wholes[row].refused + meaning.refused)
    readings = []
    for row, whole in enumerate(wholes):
        quote = next(whole.find(whole.wording.quoting), None) if "\n" in whole.utterance else None
        quoted = [whole.between(quote.start(), whole.end)] if quote else []
        set_aside = firm[row] + soft[row] + quoted, firm[row] + quoted, firm[row]
        readings.append(list(dict.fromkeys(map(whole.without, set_aside))))
    return readings


def _that_matter(utterance: Part) -> list[Refusal]:
    """A no that is all there is to the utterance, and is not worded as a refusal, needs no weighing."""
    return [
        refusal
        for refusal in refusals_in(utterance)
        if refusal.kind is not RefusalKind.OTHER or len(utterance.without([refusal.clause]).words()) > 1
    ]


def _meanings(refusals: Sequence[Refusal], judge: Judge) -> list[Part | None]:
    """How each clause is to be read, or None if all it does is turn an intent down.

    It is weighed as it was said and without its no, and is a request if the no is what makes it one.
    """
    clauses = [refusal.clause for refusal in refusals]
    both = [*clauses, *map(_affirmed, clauses)]
    scores = judge.weigh(both)
    (rank, affirmed_rank), (said, affirmed) = np.split(scores.rank, 2), np.split(scores.confidence, 2)
    negated, nearest = judge.model.likeness_to_negated(judge.encoded(both))
    (like, affirmed_like), (nearest, affirmed_nearest) = np.split(negated, 2), np.split(nearest, 2)
    # These intents' examples are refusals themselves, and the clause is like them in more than its no.
    least = np.maximum(nearest.max(axis=1) - 2 * _AS_NEAR, affirmed_nearest.max(axis=1) - _SAME_SUBJECT)
    own = (like > affirmed_like) & (like > nearest - _AS_NEAR) & (like > least[:, None])
    meanings: list[Part | None] = []
    for row, clause in enumerate(clauses):
        best, refused = rank[row].argmax(), int(affirmed_rank[row].argmax())
        owed_to_no = rank[row, best] > affirmed_rank[row, best] + _OWED_TO_NO
        tells_a_trouble = refusals[row].kind is RefusalKind.OTHER and said[row] > affirmed[row] + _TROUBLE
        if max(said[row], affirmed[row]) < _FAR_FROM_ANY_INTENT or own[row, refused] or tells_a_trouble:
            meanings.append(clause)
        elif own[row].any():
            is_opposite = affirmed[row] > 0 and judge.model.kinship[refused, own[row]].max() > _OPPOSITE
            meanings.append(clause._replace(refused=(refused,) if is_opposite else ()))
        elif owed_to_no and said[row] > max(affirmed[row] - _AS_CLEAR, 0) and not clause.has(clause.wording.continuing):
            meanings.append(clause)
        else:
            meanings.append(_as_keeping(clause, refused, judge))
    return meanings


def _as_keeping(clause: Part, refused: int, judge: Judge) -> Part | None:
    """Not to cancel something is to keep it, if the project has an intent whose examples say so."""
    keep, verb = clause.wording.keep, next(clause.find(clause.wording.stopping), None)
    start = clause.end - len(clause.text.lstrip())
    if not verb or verb.end() - start < len(keep):
        return None
    keeping = clause._replace(
        utterance=clause.utterance[:start] + keep.ljust(verb.end() - start) + clause.utterance[verb.end() :]
    )
    intent = judge.glance([keeping.between(start, verb.end())]).argmax()
    if intent == refused or judge.weigh([keeping]).rank.argmax() != intent:
        return None
    _, nearest = judge.model.likeness_to_negated(judge.encoded([keeping]))
    return keeping._replace(refused=(refused,)) if nearest[0, intent] > _PARAPHRASE else None


def _narrowed(refusals: Sequence[Refusal], judge: Judge) -> list[Refusal]:
    """In speech a refusal may run on into the request with no word to show it, but then it is two requests joined."""
    narrowed = list(refusals)
    for row, left, right, _ in sound_cuts([_affirmed(refusal.clause) for refusal in refusals], judge, expected=True):
        clause, (start, end), _ = refusals[row]
        seam = clause.between(left.words()[-1].start(), right.words()[0].end())
        if not seam.has(clause.wording.continuing) and (end < left.end or start >= right.start):
            half = left if end < left.end else right
            narrowed[row] = refusals[row]._replace(clause=clause.between(half.start, half.end))
    return narrowed


def _affirmed(clause: Part) -> Part:
    return _blanked(clause, clause.wording.negating)


def _subject_start(part: Part, cue: int) -> int:
    lead = _lead_start(part, cue)
    start = _after_last_mark(part.between(_word_start(part, lead - _LONGEST_CLAUSE), lead))
    return start if lead - start < 2 * _LONGEST_WORD else lead


def _after_last_mark(part: Part) -> int:
    return max([part.start, *(mark.end() for mark in part.find(_PUNCTUATION))])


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
    return _after_last_mark(before.between(before.start, words[-1].start()))


def _clause_end(part: Part, cue: int) -> int:
    rest = part.between(cue, _word_start(part, cue + _LONGEST_CLAUSE))
    end = next((opening.start() for opening in rest.find(part.wording.opening)), rest.end)
    for mark in rest.between(cue, end).find(_PUNCTUATION):
        following = next(part.between(mark.end(), part.end).find(_WORD), None)
        if not (following and part.wording.continuing.fullmatch(following[0])):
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
