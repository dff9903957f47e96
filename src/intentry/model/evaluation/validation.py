"""Scoring a way of training on the labelled records themselves, by keeping some of them from it."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from enum import StrEnum
from itertools import compress
from typing import Any, TypeAlias

import numpy as np

from intentry.core.arrays import Bools
from intentry.core.progress import step, without_notes
from intentry.core.records import Record
from intentry.detect.folds import stratified_folds
from intentry.detect.holdout import held_out_rows
from intentry.detect.labels import YES
from intentry.model.detector import Detector
from intentry.model.evaluation.answers import Answers, membership
from intentry.model.evaluation.report import Report
from intentry.model.evaluation.scoring import ScoredTest, family_numbers
from intentry.model.evaluation.testing import answers_of

Trainer: TypeAlias = Callable[[Sequence[Record]], Detector]

FOLDS = 5
FAMILIES_TO_HOLD_OUT = 500
"""A fifth of fewer is too few to test on, so they are cross-validated instead."""


class Basis(StrEnum):
    """What a score was measured on."""

    TRAFFIC_SAMPLE = "traffic_sample"
    HELD_OUT = "held_out"
    CROSS_VALIDATION = "cross_validation"


@dataclass(frozen=True)
class Validation:
    basis: Basis
    report: Report | None
    """None if no intent has enough families to spare one."""
    sides: dict[int, bool]
    """Utterance id -> whether it was held out. Cross-validation has no sides."""


def validate(
    labelled: Sequence[Record],
    undecided: Sequence[Record],
    train: Trainer,
    *,
    sides: Mapping[int, bool] | None = None,
    seed: int = 0,
) -> Validation:
    """Test `train` on labelled records whose families it never saw, not even in the log of `undecided` ones.

    Every record needs its `family`. `sides` are those of an earlier validation, and are kept where they can be.
    """
    labels = [record.intents for record in labelled]
    truth, families = membership(labels, sorted(set().union(*labels))), family_numbers(labelled)
    if families.max() + 1 < FAMILIES_TO_HOLD_OUT:
        folds = stratified_folds(truth.astype(np.int8) * YES, families, FOLDS, seed)
        splits = [folds == fold for fold in np.unique(folds)]
        return Validation(Basis.CROSS_VALIDATION, _report(labelled, undecided, truth, splits, train), {})
    earlier = [(sides or {}).get(record.id or 0) for record in labelled]
    held_out = held_out_rows(
        truth,
        families,
        was_training=np.array([side is False for side in earlier]),
        was_test=np.array([side is True for side in earlier]),
        seed=seed,
    )
    chosen = {record.id: bool(side) for record, side in zip(labelled, held_out, strict=True) if record.id is not None}
    return Validation(Basis.HELD_OUT, _report(labelled, undecided, truth, [held_out], train), chosen)


def recorded_scores(basis: Basis, report: Report, strictness: float) -> dict[str, Any]:
    """What a model's folder keeps of a report: figures, and no utterance."""
    return {"basis": basis.value, "utterances": report.utterances, "strictness": strictness, **report.figures()}


def _report(
    labelled: Sequence[Record], undecided: Sequence[Record], truth: Bools, splits: Sequence[Bools], train: Trainer
) -> Report | None:
    tested: list[Record] = []
    answers = []
    with step("Training without the test rows", len(splits)) as advance:
        for kept_back in splits:
            # Failing on an intent that was kept back whole would say nothing of the detector that learns it.
            learnt = truth[~kept_back].any(axis=0)
            testable = list(compress(labelled, kept_back & ~truth[:, ~learnt].any(axis=1)))
            if testable and learnt.any():
                unseen = {record.family for record in compress(labelled, kept_back)}
                with without_notes():  # its notes would repeat, and count examples that are only kept back
                    detector = train([record for record in (*labelled, *undecided) if record.family not in unseen])
                answers.append(answers_of(detector, [record.text for record in testable]))
                tested += testable
            advance(1)
    return ScoredTest(Answers.joined(answers), tested, complete=False).report() if tested else None
