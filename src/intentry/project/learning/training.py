"""Training on a project: test first, then ship a detector that has learnt from everything."""

import time
from collections.abc import Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

from intentry.core.progress import step
from intentry.core.records import Record
from intentry.core.wording import counted
from intentry.model.detector import Detector
from intentry.model.evaluation.report import Report
from intentry.model.evaluation.scoring import ScoredTest
from intentry.model.evaluation.testing import answers_of
from intentry.model.evaluation.validation import FOLDS, Basis, Validation, recorded_scores, validate
from intentry.model.folder import check_target
from intentry.model.methods import make_method, method_entry
from intentry.model.strictness import parse_strictness
from intentry.model.training_set import Level
from intentry.project.feature_space import encoder_name
from intentry.project.learning.label_review import publish_review, review_labels
from intentry.project.learning.run_comparison import changes_since_last_run
from intentry.project.learning.runs import Headline, Run, Runs
from intentry.project.learning.training_data import TrainingData
from intentry.project.opinions import Origin
from intentry.project.state import State
from intentry.project.workspace import Workspace
from intentry.text.encoders.loading import NO_ENCODER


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
    threshold = None if strictness is None else parse_strictness(strictness)
    data, state = TrainingData.of(workspace, level), workspace.state()
    chosen_encoder = (encoder or encoder_name(workspace)) if method_entry(method).uses_encoder else NO_ENCODER
    text_settings = workspace.text_settings()

    def trained_on(records: Sequence[Record]) -> Detector:
        detector = Detector.train(
            records,
            unlabelled=unlabelled,
            method=method,
            options=options,
            level=level,
            encoder=chosen_encoder,
            text_settings=text_settings,
            cache=workspace.cache,
            seed=seed,
        )
        return detector if threshold is None else detector.with_strictness(threshold)

    with step("Training on everything"):
        detector = trained_on([*data.labelled, *data.undecided])
    # At the domain level the records name only domains, and a test file may name only intents.
    domains = {intent.name: intent.domain for intent in state.intents.values() if intent.domain}
    detector = replace(detector, info=replace(detector.info, domains=domains))
    validation = validate(data.labelled, data.undecided, trained_on, sides=workspace.store.sides.read(), seed=seed)
    traffic = _traffic_report(detector, data.traffic)
    review = review_labels(workspace, data.labelled, chosen_encoder) if level == Level.INTENT else None
    headline = _headline(validation, traffic, state)
    if headline and (report := traffic or validation.report):
        detector = detector.with_scores(recorded_scores(headline.basis, report, detector.strictness))
    change, traffic_change = changes_since_last_run(workspace, data, level, validation.report, traffic)
    run = Run(
        id=0,
        at=time.time(),
        method=method,
        level=str(level),
        examples=detector.info.examples,
        unlabelled=detector.info.unlabelled,
        intents=len(detector.intents),
        headline=headline,
        basis=validation.basis,
        report=validation.report,
        traffic=traffic,
        change=change,
        traffic_change=traffic_change,
        intent_ids={intent.name: intent.id for intent in state.intents.values()} if level == Level.INTENT else {},
    )

    # Nothing has been written so far, so an interruption leaves the project and any earlier model as they were.
    if output is not None:
        detector.save(output, bundle_encoder=bundle_encoder)
    workspace.store.sides.write(validation.sides)
    if review:
        publish_review(workspace, review)
    return Runs(workspace).add(run, detector)


def _traffic_report(detector: Detector, sample: Sequence[Record]) -> Report | None:
    if not sample:
        return None
    # Callers were drawn one by one, so two from one family are two pieces of evidence.
    drawn = [replace(record, family=record.id) for record in sample]
    return ScoredTest(answers_of(detector, [record.text for record in drawn]), drawn).report()


def _headline(validation: Validation, traffic: Report | None, state: State) -> Headline | None:
    if traffic:
        waiting = sum(not answered for answered in state.sample.values())
        explanation = (
            f"Measured on the traffic sample: {counted(traffic.utterances, 'request')} drawn at random, labelled one "
            f"by one and never trained on.{f' Another {waiting:,} wait to be labelled.' if waiting else ''}"
        )
        return Headline(Basis.TRAFFIC_SAMPLE, traffic.utterances, traffic.routing, explanation)
    if (report := validation.report) is None:
        return None
    how = "held out" if validation.basis is Basis.HELD_OUT else f"cross-validated in {FOLDS} folds"
    in_bulk = sum(_labelled_in_bulk(state, row.id or 0) for row in report.log) / report.utterances
    why = f"{in_bulk:.0%} of them were labelled in bulk, which favours what the encoder already groups, and "
    explanation = (
        f"Measured on {counted(report.utterances, 'labelled utterance')}, {how} by family. Expect less on real "
        f"traffic: {why if in_bulk >= 0.01 else ''}labelled utterances tend to be the clear ones. "
        "A traffic sample gives the real figure."
    )
    return Headline(validation.basis, report.utterances, report.routing, explanation)


def _labelled_in_bulk(state: State, utterance_id: int) -> bool:
    opinions = state.labels.opinions.get(utterance_id, ())
    return any(vote.yes and vote.origin == Origin.BULK for _, opinion in opinions for vote in opinion.votes)
