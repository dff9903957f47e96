"""A run against the one before it, on the test rows that they share."""

from collections.abc import Callable, Sequence
from functools import cache

from intentry.core.records import Record
from intentry.model.evaluation.answers import Answers
from intentry.model.evaluation.comparison import AnswerComparison, compare
from intentry.model.evaluation.report import LogRow, Report
from intentry.model.evaluation.scoring import ScoredTest
from intentry.project.learning.runs import Runs
from intentry.project.learning.training_data import TrainingData
from intentry.project.workspace import Workspace


def changes_since_last_run(
    workspace: Workspace, data: TrainingData, level: str, report: Report | None, traffic: Report | None
) -> tuple[AnswerComparison | None, AnswerComparison | None]:
    """On the labelled test rows, and on the traffic sample.

    Both runs' answers are marked against today's labels and under today's names, so that neither a corrected label
    nor a renamed or merged intent passes for a change in the detector.
    """
    runs, state = Runs(workspace), workspace.state()
    last = runs.latest()
    if last is None or last.level != level:
        return None, None
    intent_ids = last.intent_ids

    @cache
    def renamed(name: str) -> str:
        if name not in intent_ids:
            return name
        found = state.intents.get(intent_ids[name]) or state.find_intent(name)
        return found.name if found else name

    return (
        _compared(runs.log(last.id).rows, report, data.labelled, renamed),
        _compared(runs.log(last.id, traffic=True).rows, traffic, data.traffic, renamed),
    )


def _compared(
    earlier: Sequence[LogRow], report: Report | None, records: Sequence[Record], renamed: Callable[[str], str]
) -> AnswerComparison | None:
    if report is None:
        return None
    then, now = {row.id: row for row in earlier}, {row.id: row for row in report.log}
    shared = [record for record in records if record.id in then and record.id in now]
    if not shared:
        return None
    # What today's detector has is in scope for both, or rejecting an intent that is new would count as right.
    intents = [score.intent for score in report.intents if score.intent not in report.unknown_intents]
    before = Answers.from_log([then[record.id] for record in shared], renamed, intents)
    after = Answers.from_log([now[record.id] for record in shared], str, intents)
    return compare(ScoredTest(before, shared, complete=False), ScoredTest(after, shared, complete=False))
