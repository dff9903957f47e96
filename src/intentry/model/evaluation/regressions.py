"""Whether a new model is clearly worse than an old one: as a whole, or at any one intent.

Each question is a sign test on the answers that changed. Tarone's correction keeps the chance of any false alarm under
5%, however many intents there are, and spends none of it on intents with too few changes to tell.
"""

from collections import Counter, defaultdict
from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from enum import Enum, auto

import numpy as np

from intentry.core.records import Record
from intentry.core.wording import counted
from intentry.detect.uncertainty import chance_of_so_few
from intentry.model.evaluation.answers import Answers
from intentry.model.evaluation.comparison import ChangedAnswer
from intentry.model.evaluation.report import Basis, LogRow
from intentry.model.evaluation.scoring import ScoredTest

FALSE_ALARMS = 0.05
# On a large test, a change can be certain and yet too small to matter. These are shares of the utterances concerned.
LEAST_CHANGE, LEAST_OVERALL_CHANGE = 0.05, 0.01

BASES = {
    Basis.TRAFFIC_SAMPLE: "in the traffic sample",
    Basis.HELD_OUT: "held out",
    Basis.CROSS_VALIDATION: "cross-validated",
    Basis.TEST_SET: "in the test file",
    Basis.DRAFT: "with drafted labels",
}


@dataclass(frozen=True)
class Objection:
    """One reason not to put a model in another's place, with the answers that show it."""

    summary: str
    answers: list[ChangedAnswer] = field(default_factory=list)


class Concern(Enum):
    ALL = auto()
    OUT_OF_SCOPE = auto()
    FINDING = auto()  # an intent's own utterances
    GIVING = auto()  # those, and the others that get it wrongly


@dataclass(kw_only=True, eq=False)
class AnswerShift:
    """How the answers that one question concerns have changed."""

    concern: Concern
    intent: str
    basis: Basis
    utterances: int
    better: list[ChangedAnswer] = field(default_factory=list)
    worse: list[ChangedAnswer] = field(default_factory=list)
    votes: Counter[int] = field(default_factory=Counter)
    """By family, since its members succeed or fail together."""

    @property
    def voters(self) -> int:
        return sum(map(bool, self.votes.values()))

    def chance(self, direction: int) -> float:
        """Of so many votes one way, between equally good models."""
        return chance_of_so_few(sum(vote * direction < 0 for vote in self.votes.values()), self.voters)

    def matters(self, direction: int) -> bool:
        least = LEAST_OVERALL_CHANGE if self.concern is Concern.ALL else LEAST_CHANGE
        return (len(self.better) - len(self.worse)) * direction >= least * self.utterances


@dataclass(frozen=True)
class PairedAnswers:
    """Two models' answers to the same labelled utterances, under the same names."""

    overall: AnswerShift
    shifts: list[AnswerShift]
    newly_in_scope: int
    """Utterances labelled out of scope that now get a new intent, which their label may be older than."""

    @classmethod
    def of(
        cls,
        records: Sequence[Record],
        before: Sequence[Sequence[str]],
        after: Sequence[Sequence[str]],
        *,
        shared: set[str],
        new: set[str],
        basis: Basis,
        complete: bool,
    ) -> "PairedAnswers":
        """Only the `shared` intents are judged. A `new` one counts only where it takes an utterance from them."""
        rows = [row for row in zip(records, before, after, strict=True) if shared.issuperset(row[0].intents)]
        judged = [(record, then, now) for record, then, now in rows if record.intents or new.isdisjoint(now[:1])]
        overall = AnswerShift(concern=Concern.ALL, intent="", basis=basis, utterances=len(judged))
        if not judged:
            return cls(overall, [], len(rows))
        kept, *sides = zip(*judged, strict=True)
        old, young = (
            ScoredTest(Answers.from_names(it, sorted(shared)), kept, basis, complete=complete) for it in sides
        )
        support = Counter(name for record in kept for name in record.intents or [""])
        shifts = {(Concern.ALL, ""): overall}
        for then, now, family in zip(old.rows, young.rows, young.groups.tolist(), strict=True):
            for (concern, intent), change in _changes(then, now, shared):
                blank = AnswerShift(concern=concern, intent=intent, basis=basis, utterances=support[intent])
                shift = shifts.setdefault((concern, intent), blank)
                shift.votes[family] += change
                (shift.better if change > 0 else shift.worse).append(ChangedAnswer.of(then, now))
        # Where an intent's wrong answers have not changed, asking of them would ask the same question twice.
        distinct = {
            (it.intent, len(it.better), len(it.worse)) for it in shifts.values() if it.concern is Concern.FINDING
        }
        asked = [
            it
            for it in shifts.values()
            if it.concern is not Concern.GIVING or (it.intent, len(it.better), len(it.worse)) not in distinct
        ]
        return cls(overall, asked, len(rows) - len(judged))


def clear_shifts(evidence: Sequence[PairedAnswers], direction: int) -> list[AnswerShift]:
    """What is clearly better (1) or worse (-1), the clearest first, and each intent once for each basis."""
    shifts = [shift for each in evidence for shift in each.shifts]
    least = np.array([0.5**shift.voters for shift in shifts])
    questions = next(count for count in range(1, len(shifts) + 2) if (least <= FALSE_ALARMS / count).sum() <= count)
    clear = [it for it in shifts if it.matters(direction) and it.chance(direction) <= FALSE_ALARMS / questions]
    found = {(it.intent, it.basis) for it in clear if it.concern is Concern.FINDING}
    once = [it for it in clear if it.concern is not Concern.GIVING or (it.intent, it.basis) not in found]
    return sorted(once, key=lambda shift: (shift.concern is Concern.ALL, shift.chance(direction), shift.intent))


def objections_to(evidence: Sequence[PairedAnswers], *, gone: Collection[str], new: Collection[str]) -> list[Objection]:
    missing = [Objection(f"{name} is gone, and was not merged into another intent.") for name in sorted(gone)]
    worse = clear_shifts(evidence, -1)
    named = {answer for shift in worse if shift.concern is not Concern.ALL for answer in shift.worse}
    telling = (shift for shift in worse if shift.concern is not Concern.ALL or not named.issuperset(shift.worse))
    return missing + [Objection(_worsening(shift, new), shift.worse) for shift in telling]


def objections_between(before: ScoredTest, after: ScoredTest) -> list[Objection]:
    """For two models with no project to say what became of an intent.

    One that only the old model has counts as renamed or merged if the labels have stopped using it, and most of what
    it was given to now has one other label.
    """
    had, has = (test.intents[: test.known] for test in (before, after))
    labels: dict[str, Counter[tuple[str, ...]]] = defaultdict(Counter)
    for row in before.rows:
        for name in row.intents[:1]:
            labels[name][row.truth] += 1
    in_use, renamed = {name for record in before.records for name in record.intents}, dict[str, str]()
    for name in labels.keys() - in_use - set(has):
        [(truth, count)] = labels[name].most_common(1)
        if len(truth) == 1 and truth[0] in has and 2 * count > labels[name].total():
            renamed[name] = truth[0]
    old = set(under_names(had, renamed))
    evidence = PairedAnswers.of(
        after.records,
        [under_names(row.intents, renamed) for row in before.rows],
        [row.intents for row in after.rows],
        shared=old.intersection(has),
        new=set(has) - old,
        basis=after.basis,
        complete=True,
    )
    return objections_to([evidence], gone=old.difference(has), new=set(has) - old)


def under_names(intents: Collection[str], names: Mapping[str, str]) -> tuple[str, ...]:
    return tuple(dict.fromkeys(names.get(intent, intent) for intent in intents))


def is_routed(truth: Sequence[str], answer: Sequence[str]) -> bool:
    """Whether an answer leads with a true intent, or is empty when it should be."""
    return answer[0] in truth if answer else not truth


def _changes(then: LogRow, now: LogRow, shared: set[str]) -> Iterator[tuple[tuple[Concern, str], int]]:
    """For each question that this utterance bears on, 1 if its answer got better and -1 if worse."""
    if then.intents == now.intents:
        return
    before, after = _marks(then, shared), _marks(now, shared)
    for question in sorted(before.keys() | after.keys(), key=lambda it: (it[0].value, it[1])):
        if change := after.get(question, 0) - before.get(question, 0):
            yield question, 1 if change > 0 else -1


def _marks(row: LogRow, shared: set[str]) -> dict[tuple[Concern, str], int]:
    routed, wrong = is_routed(row.truth, row.intents), shared.intersection(row.wrong)
    marks = {(Concern.ALL, ""): routed + (routed and not row.missed and not wrong)}
    if not row.truth:
        marks[Concern.OUT_OF_SCOPE, ""] = routed
    for intent in row.truth:
        marks[Concern.FINDING, intent] = marks[Concern.GIVING, intent] = routed and intent in row.intents
    return marks | {(Concern.GIVING, intent): -1 for intent in wrong}


def _worsening(shift: AnswerShift, new: Collection[str]) -> str:
    tested = f"{counted(shift.utterances, 'utterance')} {BASES[shift.basis]}"
    opening = {
        Concern.ALL: f"It is worse as a whole: of {tested},",
        Concern.OUT_OF_SCOPE: f"It rejects less of what is out of scope: of {tested},",
        Concern.FINDING: f"{shift.intent} got worse: of its {tested},",
        Concern.GIVING: f"{shift.intent} is given wrongly more often: among utterances {BASES[shift.basis]},",
    }[shift.concern]
    summary = f"{opening} {len(shift.worse):,} are answered worse and {len(shift.better):,} better."
    for taker, count in Counter(it.after[0] for it in shift.worse if it.after and it.after[0] in new).most_common(1):
        summary += f" The new intent {taker} takes {count:,}; if it should, change their labels."
    return summary
