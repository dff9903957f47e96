"""Testing a way of training on the examples themselves, by keeping some of them from it."""

from collections.abc import Mapping
from dataclasses import replace

import numpy as np

from intentry.core.arrays import Bools
from intentry.core.partitions import partitions
from intentry.core.progress import step, without_notes
from intentry.detect.folds import FOLDS, stratified_folds
from intentry.detect.holdout import held_out_rows
from intentry.detect.labels import YES
from intentry.model.detector import PARTITION, Detector
from intentry.model.evaluation.answers import Answers
from intentry.model.evaluation.report import Basis
from intentry.model.evaluation.scoring import ScoredTest
from intentry.model.examples import Examples, numbered
from intentry.model.methods import make_method, shown_probabilities

FAMILIES_TO_HOLD_OUT = 500
"""A fifth of fewer is too few to test on, so they are cross-validated instead."""


class Validation:
    """Which of the examples to test on. `sides` are those of an earlier validation, and are kept where they can be."""

    def __init__(self, examples: Examples, sides: Mapping[int, bool] | None = None) -> None:
        self._examples = examples
        self.sides: dict[int, bool] = {}
        """Utterance id -> whether it is held out. Cross-validation has no sides."""
        testable = np.flatnonzero(examples.decided[examples.row_of]).tolist()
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
        self._folds: list[Bools] = [np.isin(examples.families, examples.families[rows[split]]) for split in splits]

    def score(self, like: Detector) -> ScoredTest | None:
        """Test detectors that are trained `like` this one, on families that they never saw, not even in their log.

        None if no intent has enough families to spare one.
        """
        examples, method = self._examples, make_method(like.info.method, like.info.options)
        positive, families = examples.labels == YES, examples.families.tolist()
        tested, answers = [], []
        with step("Training without the test rows", len(self._folds)) as advance:
            for kept_back in self._folds:
                # Failing on an intent that was kept back whole would say nothing of the detector that learns it.
                learnt = positive[~kept_back].any(axis=0)
                testable = kept_back & examples.decided & ~positive[:, ~learnt].any(axis=1)
                if testable.any() and learnt.any():
                    with without_notes():  # its notes would repeat, and count examples that are only kept back
                        scorer = method.fit(rest := examples.take(~kept_back))
                    chosen = np.flatnonzero(testable[examples.row_of]).tolist()
                    rows, place = np.unique(examples.row_of[chosen], return_inverse=True)
                    batches = map(examples.batch.take, partitions(rows, PARTITION))
                    found = np.concatenate([shown_probabilities(scorer, batch) for batch in batches])
                    answers.append(Answers.from_probabilities(rest.intents, found[place], like.strictness))
                    tested += [replace(examples.records[at], family=families[examples.row_of[at]]) for at in chosen]
                advance(1)
        return ScoredTest(Answers.joined(answers), tested, self.basis, complete=False) if tested else None
