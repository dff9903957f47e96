"""Training on a project: test first, then ship a detector that has learnt from everything."""

import time
from collections.abc import Iterable, Mapping
from dataclasses import replace
from pathlib import Path
from typing import Any

from intentry.core.progress import step
from intentry.core.wording import counted
from intentry.model.detector import Detector, fit
from intentry.model.evaluation.log_shares import log_shares
from intentry.model.evaluation.report import Basis, Report
from intentry.model.evaluation.scoring import ScoredTest
from intentry.model.evaluation.testing import TestSet
from intentry.model.evaluation.validation import Validation, score_unseen
from intentry.model.examples import Examples
from intentry.model.folder import check_target
from intentry.model.methods import encoder_for, make_method
from intentry.model.naming import Level
from intentry.model.strictness import parse_strictness
from intentry.model.suggestions import review
from intentry.project.labelling.sample import Sample, answered_records
from intentry.project.learning.examples import examples_of, finished_records, intent_ids
from intentry.project.learning.run_comparison import changes_since_last_run
from intentry.project.learning.runs import Headline, Run, Runs
from intentry.project.learning.strictness_kept import ChosenStrictness
from intentry.project.learning.suggestions import keep_review
from intentry.project.opinions import Origin
from intentry.project.state import State
from intentry.project.workspace import Workspace
from intentry.store.database import erased_meanwhile

SAMPLE_TO_LEAD = 50
"""A smaller traffic sample leaves a score uncertain by more than 14 points, so it gives no headline."""


def train(
    workspace: Workspace,
    output: str | Path | None = None,
    *,
    method: str = "default",
    options: Mapping[str, Any] | None = None,
    level: str = "intent",
    encoder: str | None = None,
    unlabelled: Iterable[str] = (),
    strictness: float | str | None = None,
    bundle_encoder: bool = False,
    seed: int = 0,
) -> Run:
    """Train a detector on the project's labels, test it, and add the run to `project.runs`.

    The project's unlabelled utterances are the log, with any further `unlabelled` texts. The model is written to the
    folder `output`, if one is given. Without a `strictness` it keeps the one that was last chosen: for a run, for a
    release, or for the model in `output`. Intents keep their own too. The other arguments are those of
    `Detector.train` and `Detector.save`.
    """
    if output is not None:
        check_target(Path(output))
    make_method(method, options or {})
    workspace.store.database.check_writable()
    chosen = ChosenStrictness.latest(workspace, None if output is None else Path(output))
    if strictness is not None:
        chosen = replace(chosen, level=parse_strictness(strictness))
    state, erasure = workspace.state(), workspace.store.database.last_erasure()
    examples = examples_of(workspace, encoder_for(method, encoder), unlabelled, level=level, seed=seed)
    with step("Training on everything"):
        detector = chosen.given_to(fit(examples, method, options or {}), state, intent_ids(state))
    drafted = {it.id or 0 for it in examples.records if state.labels.of(it.id or 0).drafted}
    validation = Validation(examples, workspace.store.sides.read(), drafted)
    tests = (
        validation.score(detector, finished_records(workspace, examples)),
        _on_traffic(workspace, detector, examples),
    )
    report, traffic = (_with_remarks(test.report(), workspace, len(drafted)) if test else None for test in tests)
    reviewed = list(review(examples)) if level == Level.INTENT else None
    by_people = None if validation.basis is Basis.DRAFT else report
    if leading := traffic if traffic and traffic.utterances >= SAMPLE_TO_LEAD else by_people:
        detector = detector.with_scores(leading.recorded(detector.strictness))
    change, traffic_change = changes_since_last_run(workspace, detector, *tests)
    run = Run(
        id=0,
        model=detector.id,
        at=time.time(),
        method=method,
        level=str(level),
        strictness=detector.strictness,
        intent_strictness=dict(detector.intent_strictness),
        learnt=detector.intents,
        examples=detector.info.examples,
        unlabelled=detector.info.unlabelled,
        log_shares=log_shares(detector, examples),
        drafted=len(drafted),
        intents=len(detector.intents),
        headline=Headline(leading.basis, leading.utterances, leading.routing, leading.caption) if leading else None,
        basis=validation.basis,
        report=report,
        traffic=traffic,
        change=change if by_people else None,
        traffic_change=traffic_change,
        intent_ids=intent_ids(state) if level == Level.INTENT else {},
    )

    if workspace.store.database.last_erasure() != erasure:
        raise erased_meanwhile()
    # Nothing has been written so far, so an interruption leaves the project and any earlier model as they were.
    if output is not None:
        detector.save(output, bundle_encoder=bundle_encoder)
    workspace.store.sides.write(validation.sides)
    if reviewed is not None:
        keep_review(workspace, reviewed, run.intent_ids)
    return Runs(workspace).add(run, detector)


def _on_traffic(workspace: Workspace, detector: Detector, examples: Examples) -> ScoredTest | None:
    if drawn := answered_records(workspace):
        return score_unseen(TestSet(drawn, detector, basis=Basis.TRAFFIC_SAMPLE, complete=False), detector, examples)
    return None


def _with_remarks(report: Report, workspace: Workspace, drafted: int) -> Report:
    """Its caption goes on to say how far to trust it."""
    state, sample = workspace.state(), Sample(workspace).status()
    if report.basis is Basis.TRAFFIC_SAMPLE:
        waiting = sample.size - sample.answered
        remarks = f" Another {waiting:,} wait to be labelled." if waiting else ""
        if report.utterances < SAMPLE_TO_LEAD:
            remarks += f" That is too few to quote: the sample gives the headline from {SAMPLE_TO_LEAD} requests."
    elif report.basis is Basis.DRAFT:
        remarks = f" For a score to quote, label a traffic sample of {SAMPLE_TO_LEAD} requests or more."
    else:
        in_bulk = sum(_labelled_in_bulk(state, row.id or 0) for row in report.log) / report.utterances
        why = f"{in_bulk:.0%} of them were labelled in bulk, which favours what the encoder already groups, and "
        remarks = (
            f" Expect less on real traffic: {why if in_bulk >= 0.01 else ''}labelled utterances tend to be the clear "
            f"ones. A traffic sample of {SAMPLE_TO_LEAD} requests or more gives the real figure."
        )
        if drafted:
            remarks = f" It also learnt from {counted(drafted, 'drafted label')}, which no score counts.{remarks}"
    return replace(report, caption=report.caption + remarks)


def _labelled_in_bulk(state: State, utterance_id: int) -> bool:
    opinions = state.labels.opinions.get(utterance_id, ())
    return any(vote.yes and vote.origin == Origin.BULK for _, opinion in opinions for vote in opinion.votes)
