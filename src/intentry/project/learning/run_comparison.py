"""A run against the one before it, on the test rows that they share."""

from collections.abc import Callable, Sequence
from functools import cache

from intentry.model.evaluation.answers import Answers
from intentry.model.evaluation.comparison import AnswerComparison, compare
from intentry.model.evaluation.report import LogRow
from intentry.model.evaluation.scoring import ScoredTest
from intentry.project.learning.runs import Runs
from intentry.project.workspace import Workspace


def changes_since_last_run(
    workspace: Workspace, level: str, labelled: ScoredTest | None, traffic: ScoredTest | None
) -> tuple[AnswerComparison | None, AnswerComparison | None]:
    """On the labelled test rows, and on the traffic sample.

    Both runs' answers are scored against today's labels and under today's names, so that neither a corrected label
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
        _compared(runs.log(last.id).rows, labelled, renamed),
        _compared(runs.log(last.id, traffic=True).rows, traffic, renamed),
    )


def _compared(
    earlier: Sequence[LogRow], test: ScoredTest | None, renamed: Callable[[str], str]
) -> AnswerComparison | None:
    if test is None:
        return None
    then, now = {row.id: row for row in earlier}, {row.id: row for row in test.rows}
    shared = sorted((record for record in test.records if record.id in then), key=lambda record: record.id or 0)
    if not shared:
        return None
    # What today's detector has is in scope for both, or rejecting an intent that is new would count as right.
    before = Answers.from_log([then[record.id] for record in shared], renamed, test.intents[: test.known])
    after = Answers.from_log([now[record.id] for record in shared], str, test.intents[: test.known])
    return compare(*(ScoredTest(answers, shared, test.basis, complete=False) for answers in (before, after)))
