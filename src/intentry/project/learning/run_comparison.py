"""A run against the one before it, on the test rows that they share."""

from collections.abc import Callable, Mapping, Sequence

from intentry.core.records import Record
from intentry.model.detector import Detector
from intentry.model.evaluation.answers import Answers
from intentry.model.evaluation.comparison import AnswerComparison, compare, with_new_intents
from intentry.model.evaluation.report import LogRow
from intentry.model.evaluation.scoring import ScoredTest
from intentry.project.learning.intent_names import names_today
from intentry.project.learning.runs import Runs
from intentry.project.workspace import Workspace


def changes_since_last_run(
    workspace: Workspace, detector: Detector, labelled: ScoredTest | None, traffic: ScoredTest | None
) -> tuple[AnswerComparison | None, AnswerComparison | None]:
    """On the labelled test rows, and on the traffic sample.

    Both runs' answers are scored against today's labels, under today's names and at today's strictness, so that no
    change in those passes for a change in the detector. Intents that the last run lacked are reported apart.
    """
    runs, state = Runs(workspace), workspace.state()
    last = runs.latest()
    if last is None or last.level != detector.info.level:
        return None, None
    names, levels = names_today(state, last.intent_ids), (detector.strictness, detector.intent_strictness)

    def renamed(name: str) -> str:
        return names.get(name, name)

    logs = runs.log(last.id).rows, runs.log(last.id, traffic=True).rows
    had = {renamed(name) for log in logs for row in log for name, probability in row.scores.items() if probability}
    new = set(detector.intents) - set(map(renamed, last.learnt or had))

    def compared(earlier: Sequence[LogRow], test: ScoredTest | None) -> AnswerComparison | None:
        if test is None:
            return None
        then, now = {row.id: row for row in earlier}, {row.id: row for row in test.rows}
        records = sorted(test.records, key=lambda record: record.id or 0)

        def scored(log: Mapping[int | None, LogRow], chosen: list[Record], name: Callable[[str], str]) -> ScoredTest:
            # What today's detector has is in scope for both, so that the two are held to the same truth.
            answers = Answers.from_log([log[it.id] for it in chosen], name, detector.intents, *levels)
            return ScoredTest(answers, chosen, test.basis, complete=False)

        if not (old := [record for record in records if record.id in then and new.isdisjoint(record.intents)]):
            return None
        change = compare(scored(then, old, renamed), scored(now, old, str))
        of_new = [record for record in records if not new.isdisjoint(record.intents)]
        return with_new_intents(change, new, scored(now, of_new, str) if of_new else None) if new else change

    return compared(logs[0], labelled), compared(logs[1], traffic)
