"""The gate: whether a run may take the place of the one that is released, and a note of what would change."""

from collections import Counter, defaultdict
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass

from intentry.core.errors import ConflictError
from intentry.core.records import Record
from intentry.core.wording import counted
from intentry.model.evaluation.comparison import ChangedAnswer
from intentry.model.evaluation.regressions import (
    BASES,
    Concern,
    Objection,
    PairedAnswers,
    clear_shifts,
    is_routed,
    objections_to,
    under_names,
)
from intentry.model.strictness import strictness_words
from intentry.project.learning.must_pass import MustPass
from intentry.project.learning.unseen_answers import ServedRun, at_level_of, evidence_between

_NAMES_LISTED, _OBJECTIONS_QUOTED = 12, 3
_FEWEST_GIVEN_AWAY = 5
_NO_INTENT = {Concern.ALL: "the model as a whole", Concern.OUT_OF_SCOPE: "rejecting what is out of scope"}


@dataclass(frozen=True, kw_only=True)
class Gate:
    """What releasing a run would change, and what stands against it."""

    run: int
    against: int | None
    """The run that is released now."""
    note: list[str]
    """The release note, a sentence or two to a line. It quotes no utterance."""
    objections: list[Objection]
    """The run passes if there are none."""


class GateError(ConflictError):
    """The gate stopped a release. `gate` says why."""

    def __init__(self, gate: Gate) -> None:
        reasons = " ".join(objection.summary for objection in gate.objections[:_OBJECTIONS_QUOTED])
        super().__init__(f"Run {gate.run} was not released. {reasons}", options=["force"])
        self.gate = gate


def judge(old: ServedRun | None, new: ServedRun) -> tuple[list[str], list[Objection]]:
    """The note and the objections."""
    required = at_level_of(new, [Record(it.text, it.intents, id=it.utterance) for it in MustPass(new.workspace).list()])
    note, objections = list[str](), list[Objection]()
    if old and old.run.level != new.run.level:
        objections = [Objection(f"It answers with {new.run.level}s, and run {old.run.id} with {old.run.level}s.")]
    elif old:
        evidence, added = evidence_between(old, new), new.intents - old.intents
        note = [*changed_names(old, new), *_findings(evidence, old.run.id), *_of_new_intents(new, added)]
        objections = [*objections_to(evidence, gone=old.intents - new.intents, new=added), *_given_away(old, new)]
    if failed := _failures(required, old, new):
        summary = f"It fails {len(failed):,} of {counted(len(required), 'must-pass utterance')}."
        objections.insert(0, Objection(summary, failed))
    elif required:
        note.append(f"It passes {'all ' if len(required) > 1 else ''}{counted(len(required), 'must-pass utterance')}.")
    return note, objections


def changed_names(old: ServedRun, new: ServedRun) -> Iterator[str]:
    """What a program that reads the answers has to know, in the names that the answers have."""
    called = {new.names.get(name, name): name for name in new.detector.intents}
    ids, same = new.run.intent_ids, set(new.detector.intents)
    heirs = {
        name: name if name in same and ids.get(name) == old.run.intent_ids.get(name) else called.get(today)
        for name in old.detector.intents
        for today in under_names([name], old.names)
    }
    parts = Counter(heirs.values())
    moved = {name: heir for name, heir in heirs.items() if heir and heir != name}
    yield from _listed("Added", [name for name in new.detector.intents if name not in parts])
    yield from _listed("Renamed", [f"{name} to {heir}" for name, heir in moved.items() if parts[heir] == 1])
    yield from _listed("Merged", [f"{name} into {heir}" for name, heir in moved.items() if parts[heir] > 1])
    yield from _listed("Removed", [name for name, heir in heirs.items() if not heir])
    before, after = (strictness_words(it.detector.strictness, it.detector.intent_strictness) for it in (old, new))
    if before != after:
        yield f"The strictness goes from {before} to {after}."


def _findings(evidence: Sequence[PairedAnswers], against: int) -> Iterator[str]:
    if not evidence:
        yield (
            f"Its answers could not be compared with run {against}'s: there is no labelled utterance that neither was "
            "trained on. A traffic sample gives the gate that evidence."
        )
    for each in evidence:
        overall = each.overall
        yield (
            f"On {counted(overall.utterances, 'utterance')} {BASES[overall.basis]}, it answers {len(overall.better):,} "
            f"better and {len(overall.worse):,} worse than run {against}."
        )
        if each.newly_in_scope:
            yield f"Not counted: {each.newly_in_scope:,} more are labelled out of scope, and now get a new intent."
    for direction, title in ((1, "Clearly better"), (-1, "Clearly worse")):
        names = (_NO_INTENT.get(shift.concern, shift.intent) for shift in clear_shifts(evidence, direction))
        yield from _listed(title, dict.fromkeys(names))


def _of_new_intents(new: ServedRun, added: set[str]) -> Iterator[str]:
    if records := [Record("", truth, id=id_) for id_, truth in new.truths.items() if added.intersection(truth)]:
        answers = new.unseen_answers(records, traffic=False)
        right = sum(is_routed(record.intents, answers[record.id]) for record in records)
        tested = f"{counted(len(records), 'utterance')} {BASES[new.run.basis]}"
        yield f"Of the new {new.run.level}s' {tested}, it routes {right:,} rightly."


def _given_away(old: ServedRun, new: ServedRun) -> Iterator[Objection]:
    """Today's labels are the truth, so a slip that relabels most of an intent would pass for an improvement."""
    shared = old.intents & new.intents
    moved = [it for it in old.records if shared.issuperset(it.intents) and set(old.truths[it.id]) - set(it.intents)]
    before, after = (run.unseen_answers(moved, traffic=False) for run in (old, new))
    lost, sizes = defaultdict(list), Counter(name for truth in old.truths.values() for name in truth)
    for it in (record for record in moved if record.id in after):
        truth, then, now = old.truths[it.id], before[it.id], after[it.id]
        for name in shared.intersection(truth, then).difference(it.intents, now):
            lost[name].append(ChangedAnswer(id=it.id, row=it.row, text=it.text, truth=truth, before=then, after=now))
    for name, answers in sorted(lost.items()):
        if len(answers) >= _FEWEST_GIVEN_AWAY and 2 * len(answers) > sizes[name]:
            yield Objection(
                f"{name} has lost most of its traffic: {len(answers):,} of the {sizes[name]:,} utterances that run "
                f"{old.run.id} was tested on for it have been relabelled since, and no longer get it.",
                answers,
            )


def _failures(required: Sequence[Record], old: ServedRun | None, new: ServedRun) -> list[ChangedAnswer]:
    """An answer passes if it has every required intent, and leads with one."""
    failed = [
        (record, answer)
        for record, answer in zip(required, new.answers([record.text for record in required]), strict=True)
        if not (is_routed(record.intents, answer) and set(record.intents).issubset(answer))
    ]
    earlier = old.answers([record.text for record, _ in failed]) if old else [()] * len(failed)
    return [
        ChangedAnswer(id=record.id, row=record.row, text=record.text, truth=record.intents, before=before, after=after)
        for (record, after), before in zip(failed, earlier, strict=True)
    ]


def _listed(title: str, names: Collection[str]) -> Iterator[str]:
    if names:
        more = f" and {len(names) - _NAMES_LISTED:,} more" if len(names) > _NAMES_LISTED else ""
        yield f"{title}: {', '.join(list(names)[:_NAMES_LISTED])}{more}."
