"""Training on a project: test first, then ship a detector that has learnt from everything."""

import time
from collections.abc import Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

from intentry.core.progress import step
from intentry.core.wording import counted
from intentry.detect.folds import FOLDS
from intentry.model.detector import Detector, fit
from intentry.model.evaluation.report import Basis, Report
from intentry.model.evaluation.scoring import ScoredTest
from intentry.model.evaluation.testing import TestSet
from intentry.model.evaluation.validation import Validation
from intentry.model.folder import check_target
from intentry.model.methods import encoder_for, make_method
from intentry.model.naming import Level
from intentry.model.strictness import parse_strictness
from intentry.model.suggestions import review
from intentry.project.labelling.sample import answered_records
from intentry.project.learning.examples import examples_of, intent_ids
from intentry.project.learning.run_comparison import changes_since_last_run
from intentry.project.learning.runs import Headline, Run, Runs
from intentry.project.learning.suggestions import keep_review
from intentry.project.opinions import Origin
from intentry.project.state import State
from intentry.project.workspace import Workspace


def train(
    workspace: Workspace,
    output: str | Path | None = None,
    *,
    method: str = "default",
    options: Mapping[str, Any] | None = None,
    level: str = "intent",
    encoder: str | None = None,
    unlabelled: Sequence[str] = (),
    strictness: float | str | None = None,
    bundle_encoder: bool = False,
    seed: int = 0,
) -> Run:
    """Train a detector on the project's labels, test it, and add the run to `project.runs`.

    The project's unlabelled utterances are the log, with any further `unlabelled` texts. The model is written to the
    folder `output`, if one is given. The other arguments are those of `Detector.train` and `Detector.save`.
    """
    if output is not None:
        check_target(Path(output))
    make_method(method, options or {})
    threshold, state = parse_strictness("normal" if strictness is None else strictness), workspace.state()
    examples = examples_of(workspace, encoder_for(method, encoder), unlabelled, level=level, seed=seed)
    with step("Training on everything"):
        detector = fit(examples, method, options or {}).with_strictness(threshold)
    validation = Validation(examples, workspace.store.sides.read())
    tests = validation.score(detector), _on_traffic(workspace, detector)
    report, traffic = (test.report() if test else None for test in tests)
    reviewed = list(review(examples)) if level == Level.INTENT else None
    if leading := traffic or report:
        detector = detector.with_scores(leading.recorded(detector.strictness))
    change, traffic_change = changes_since_last_run(workspace, level, *tests)
    run = Run(
        id=0,
        at=time.time(),
        method=method,
        level=str(level),
        examples=detector.info.examples,
        unlabelled=detector.info.unlabelled,
        intents=len(detector.intents),
        headline=_headline(leading, state) if leading else None,
        basis=validation.basis,
        report=report,
        traffic=traffic,
        change=change,
        traffic_change=traffic_change,
        intent_ids=intent_ids(state) if level == Level.INTENT else {},
    )

    # Nothing has been written so far, so an interruption leaves the project and any earlier model as they were.
    if output is not None:
        detector.save(output, bundle_encoder=bundle_encoder)
    workspace.store.sides.write(validation.sides)
    if reviewed is not None:
        keep_review(workspace, reviewed, run.intent_ids)
    return Runs(workspace).add(run, detector)


def _on_traffic(workspace: Workspace, detector: Detector) -> ScoredTest | None:
    # Callers were drawn one by one, so two from one family are two pieces of evidence.
    drawn = [replace(record, family=record.id, domain=None) for record in answered_records(workspace)]
    return TestSet(drawn, detector, basis=Basis.TRAFFIC_SAMPLE).score(detector) if drawn else None


def _headline(report: Report, state: State) -> Headline:
    if report.basis is Basis.TRAFFIC_SAMPLE:
        waiting = sum(not answered for answered in state.sample.values())
        explanation = (
            f"Measured on the traffic sample: {counted(report.utterances, 'request')} drawn at random, labelled one "
            f"by one and never trained on.{f' Another {waiting:,} wait to be labelled.' if waiting else ''}"
        )
    else:
        how = "held out" if report.basis is Basis.HELD_OUT else f"cross-validated in {FOLDS} folds"
        in_bulk = sum(_labelled_in_bulk(state, row.id or 0) for row in report.log) / report.utterances
        why = f"{in_bulk:.0%} of them were labelled in bulk, which favours what the encoder already groups, and "
        explanation = (
            f"Measured on {counted(report.utterances, 'labelled utterance')}, {how} by family. Expect less on real "
            f"traffic: {why if in_bulk >= 0.01 else ''}labelled utterances tend to be the clear ones. "
            "A traffic sample gives the real figure."
        )
    return Headline(report.basis, report.utterances, report.routing, explanation)


def _labelled_in_bulk(state: State, utterance_id: int) -> bool:
    opinions = state.labels.opinions.get(utterance_id, ())
    return any(vote.yes and vote.origin == Origin.BULK for _, opinion in opinions for vote in opinion.votes)
