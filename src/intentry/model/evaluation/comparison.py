"""Two sets of answers to the same utterances: what got better, what got worse, and whether that is more than noise."""

from dataclasses import asdict, dataclass, replace
from enum import StrEnum
from typing import Any

import numpy as np

from intentry.detect.uncertainty import sign_test
from intentry.model.evaluation.report import LogRow, Routing, RoutingResult
from intentry.model.evaluation.scoring import ScoredTest

_SIGNIFICANCE = 0.05


class Verdict(StrEnum):
    BETTER = "better"
    WORSE = "worse"
    NOISE = "noise"
    MIXED = "mixed"  # worse on the old intents, by less than it gains on new ones


@dataclass(frozen=True, slots=True)
class FigureChange:
    """One figure, or one intent's F1, on both sides."""

    name: str
    before: float
    after: float


@dataclass(frozen=True, slots=True, kw_only=True)
class ChangedAnswer:
    id: int | None
    row: int
    text: str
    truth: tuple[str, ...]
    before: tuple[str, ...]
    after: tuple[str, ...]

    @classmethod
    def of(cls, then: LogRow, now: LogRow) -> "ChangedAnswer":
        return cls(id=now.id, row=now.row, text=now.text, truth=now.truth, before=then.intents, after=now.intents)


@dataclass(frozen=True, kw_only=True)
class NewIntents:
    """Intents that only the second detector has, on the utterances of its test that have one."""

    intents: list[str]
    utterances: int
    routing: Routing | None
    """None if none was tested."""
    taken: int
    """Utterances of the old intents whose answer got worse, and now has a new intent."""


@dataclass(frozen=True, kw_only=True)
class AnswerComparison:
    """How the second set of answers differs from the first. Between runs, new intents are only in `new`."""

    utterances: int
    verdict: Verdict
    p_value: float
    """The chance of so uneven a count of better and worse answers if both were equally good."""
    figures: list[FigureChange]
    intents: list[FigureChange]
    """The intents whose F1 moved, from the greatest loss to the greatest gain."""
    better: list[ChangedAnswer]
    worse: list[ChangedAnswer]
    new: NewIntents | None = None

    def to_dict(self) -> dict[str, Any]:
        return asdict(self)


def compare(before: ScoredTest, after: ScoredTest) -> AnswerComparison:
    """Compare two tests of the same records."""
    old, new = before.report(), after.report()
    changes = np.sign([_grade(now) - _grade(then) for then, now in zip(before.rows, after.rows, strict=True)])
    p_value = sign_test(changes, after.groups)
    # The test gives each family one vote, so the direction must come from the same votes.
    lead = np.sign(np.bincount(after.groups, weights=changes)).sum()

    def changed(direction: int) -> list[ChangedAnswer]:
        return [ChangedAnswer.of(before.rows[row], after.rows[row]) for row in np.flatnonzero(changes == direction)]

    old_f1, new_f1 = ({score.intent: score.f1 for score in report.intents if score.support} for report in (old, new))
    intents = [FigureChange(intent, old_f1[intent], f1) for intent, f1 in new_f1.items() if f1 != old_f1[intent]]
    return AnswerComparison(
        utterances=new.utterances,
        verdict=Verdict.NOISE if p_value >= _SIGNIFICANCE else Verdict.BETTER if lead > 0 else Verdict.WORSE,
        p_value=p_value,
        figures=[
            FigureChange(name, then, now)
            for name, now in new.figures().items()
            if now is not None and (then := old.figures()[name]) is not None
        ],
        intents=sorted(intents, key=lambda change: (change.after - change.before, change.name)),
        better=changed(1),
        worse=changed(-1),
    )


def with_new_intents(old: AnswerComparison, intents: set[str], test: ScoredTest | None) -> AnswerComparison:
    """`test` has the second detector's answers to the utterances with one of `intents`, which the first lacked."""
    rows = test.rows if test else []
    new = NewIntents(
        intents=sorted(intents),
        utterances=len(rows),
        routing=test.report().routing if test else None,
        taken=sum(not intents.isdisjoint(answer.after) for answer in old.worse),
    )
    gained = len(old.better) + sum(not row.is_error for row in rows)
    outweighed = old.verdict is Verdict.WORSE and gained > len(old.worse)
    return replace(old, new=new, verdict=Verdict.MIXED if outweighed else old.verdict)


def _grade(row: LogRow) -> int:
    """2 for an answer with no error, 1 for one that still leads with a true intent, and 0 for the rest."""
    if row.outcome is not RoutingResult.RIGHT:
        return 0
    return int(bool(row.intents)) if row.is_error else 2
