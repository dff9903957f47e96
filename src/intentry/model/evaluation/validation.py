"""Testing a way of training on the examples themselves, by keeping some of them from it."""

import math
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from itertools import compress

import numpy as np

from intentry.core.arrays import Bools
from intentry.core.partitions import partitions
from intentry.core.progress import step, without_notes
from intentry.core.records import Record
from intentry.detect.folds import FOLDS, stratified_folds
from intentry.detect.holdout import held_out_rows
from intentry.detect.labels import UNLABELLED, YES
from intentry.model.detector import PARTITION, Detector, fit
from intentry.model.evaluation.answers import Answers
from intentry.model.evaluation.report import Basis
from intentry.model.evaluation.scoring import ScoredTest
from intentry.model.evaluation.testing import TestSet
from intentry.model.examples import Examples, numbered
from intentry.model.methods import make_method, shown_probabilities
from intentry.model.naming import Naming

FAMILIES_TO_HOLD_OUT = 500
"""A fifth of fewer is too few to test on, so they are cross-validated instead."""
PEOPLES_TO_TEST = 50
"""Beside drafted labels, people's are tested on once there are so many, or as many as the drafted ones."""


class Validation:
    """Which of the examples to test on. `sides` are those of an earlier validation, and are kept where they can be.

    The examples whose ids are `drafted` are never tested together with people's.
    """

    def __init__(
        self, examples: Examples, sides: Mapping[int, bool] | None = None, drafted: Collection[int] = ()
    ) -> None:
        self._examples = examples
        self.sides: dict[int, bool] = {}
        """Utterance id -> whether it is held out. Cross-validation has no sides."""
        decided, is_drafted = examples.decided[examples.row_of], np.array([it.id in drafted for it in examples.records])
        on_draft = (decided & ~is_drafted).sum() < min(PEOPLES_TO_TEST, is_drafted.sum())
        self._testable = decided & (is_drafted == on_draft)
        testable = np.flatnonzero(self._testable).tolist()
        ids, rows = [examples.records[at].id for at in testable], examples.row_of[testable]
        labels, families = examples.labels[rows], numbered(examples.families[rows].tolist())
        if families.max() + 1 < FAMILIES_TO_HOLD_OUT:
            folds = stratified_folds(labels, families, FOLDS, examples.seed)
            self.basis, splits = Basis.CROSS_VALIDATION, [folds == fold for fold in np.unique(folds)]
        else:
            earlier = [(sides or {}).get(id_ or 0) for id_ in ids]
            was_training, was_test = (np.array([side is which for side in earlier]) for which in (False, True))
            held_out = held_out_rows(
                labels == YES, families, was_training=was_training, was_test=was_test, seed=examples.seed
            )
            self.basis, splits = Basis.HELD_OUT, [held_out]
            self.sides = {id_: side for id_, side in zip(ids, held_out.tolist(), strict=True) if id_ is not None}
        if on_draft:
            self.basis = Basis.DRAFT
        self._folds: list[Bools] = [np.isin(examples.families, examples.families[rows[split]]) for split in splits]

    def score(self, like: Detector, truths: Iterable[Record] = ()) -> ScoredTest | None:
        """Test detectors that are trained `like` this one, on families that they never saw, not even in their log.

        `truths` are scored against in place of the examples with their ids, where a test knows more than training may.
        The result is None if no intent has enough families to spare one.
        """
        examples, method = self._examples, make_method(like.info.method, like.info.options)
        positive, families = examples.labels == YES, examples.families.tolist()
        with without_notes():
            truth_of = {it.id: it for it in Naming(examples.level, examples.domains, examples.intents).applied(truths)}
        records = [truth_of.get(record.id, record) for record in examples.records]
        tested, answers = [], []
        with step("Training without the test rows", len(self._folds)) as advance:
            for kept_back in self._folds:
                # Failing on an intent that was kept back whole would say nothing of the detector that learns it.
                learnt = positive[~kept_back].any(axis=0)
                testable = self._testable & (kept_back & ~positive[:, ~learnt].any(axis=1))[examples.row_of]
                if testable.any() and learnt.any():
                    with without_notes():  # its notes would repeat, and count examples that are only kept back
                        scorer = method.fit(rest := examples.take(~kept_back))
                    chosen = np.flatnonzero(testable).tolist()
                    rows, place = np.unique(examples.row_of[chosen], return_inverse=True)
                    batches = map(examples.batch.take, partitions(rows, PARTITION))
                    found = np.concatenate([shown_probabilities(scorer, batch) for batch in batches])
                    # A row that was put out of scope before its answer's intent was made cannot say if that is wrong.
                    columns = np.flatnonzero(learnt)[found.argmax(axis=1)]
                    unsaid = ~positive[rows].any(axis=1) & (examples.labels[rows, columns] == UNLABELLED)
                    judged = ~(unsaid & (found.max(axis=1) >= like.strictness))[place]
                    chosen, place = list(compress(chosen, judged)), place[judged]
                    answers.append(
                        Answers.from_probabilities(rest.intents, found[place], like.strictness, like.intent_strictness)
                    )
                    tested += [replace(records[at], family=families[examples.row_of[at]]) for at in chosen]
                advance(1)
        return ScoredTest(Answers.joined(answers), tested, self.basis, complete=False) if tested else None


def score_unseen(test_set: TestSet, detector: Detector, examples: Examples) -> ScoredTest | None:
    """Test on records of which some may be among the detector's own examples, by their ids.

    Those are answered by detectors trained without them, in as few folds as leave each four fifths of the rows. A
    sentence that other records have too stays in training, as it would for new traffic.
    """
    ids = {record.id for record in test_set.records}
    shared = np.bincount(examples.row_of, weights=[record.id not in ids for record in examples.records]) > 0
    alone = np.flatnonzero(~shared)
    folds = math.ceil(FOLDS * len(alone) / len(shared))
    fold_of_row = np.full(len(shared), -1)
    fold_of_row[alone] = np.arange(len(alone)) % max(folds, 1)
    fold_of = dict(zip((it.id for it in examples.records), fold_of_row[examples.row_of].tolist(), strict=True))

    def parts() -> Iterator[tuple[Detector, Sequence[Record]]]:
        for fold in range(-1, folds):
            records = [record for record in test_set.records if fold_of.get(record.id, -1) == fold]
            if fold < 0:
                yield detector, records
            elif records:
                with without_notes():
                    other = fit(examples.take(fold_of_row != fold), detector.info.method, detector.info.options)
                other = replace(other, strictness=detector.strictness, intent_strictness=detector.intent_strictness)
                yield other, records

    has_intent = (examples.labels == YES).any(axis=1)
    can_spare = all(has_intent[fold_of_row != fold].any() for fold in range(folds))
    return test_set.score_in_parts(parts()) if can_spare else None
