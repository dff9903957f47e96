"""The two kinds of estimator behind the methods: a verifier per intent, or one multi-class model."""

import warnings
from dataclasses import dataclass

import numpy as np
from sklearn.exceptions import ConvergenceWarning
from sklearn.linear_model import LogisticRegression

from intentry.core.errors import TooFewExamplesError
from intentry.core.progress import step
from intentry.detect.estimator import Estimator, LabelledFeatures, check_number
from intentry.detect.labels import NO, UNLABELLED, YES
from intentry.detect.pu.negatives import NegativeFinder
from intentry.detect.pu.trainers import IntentRows, Trainer
from intentry.detect.pu.verifiers import PuVerifiers

_IMPOSSIBLE = -1e4  # the bias of a class with no example


@dataclass(eq=False, repr=False)
class TwoStep(Estimator[PuVerifiers]):
    """For each intent, find reliable negatives among its unlabelled rows, then train its verifier.

    A row labelled no is always a negative. After `fit`, `negatives_` marks those that each verifier started from.
    """

    finder: NegativeFinder
    trainer: Trainer
    seed: int = 0

    def _learn(self, examples: LabelledFeatures) -> PuVerifiers:
        search, verifiers = self.finder.prepare(examples, self.seed), []
        negatives = examples.labels == NO
        with step("Training verifiers", len(examples.intents)) as advance:
            for intent, labels, negative in zip(examples.intents, examples.labels.T, negatives.T, strict=True):
                positive, unlabelled = labels == YES, labels == UNLABELLED
                if unlabelled.any():
                    negative |= search(positive, unlabelled)
                if self.trainer.needs_negatives and not negative.any():
                    raise _nothing_else(intent)
                verifiers.append(self.trainer.train(examples, IntentRows(positive, negative, unlabelled), self.seed))
                advance(1)
        self.negatives_ = negatives
        return PuVerifiers.side_by_side(verifiers)


@dataclass(eq=False, repr=False)
class Multiclass(Estimator[PuVerifiers]):
    """One logistic regression over all intents, which answers with each whose share reaches `threshold`.

    A row is an example of each of its intents, or of a further class if it is labelled no throughout.
    """

    threshold: float = 0.2
    cost: float = 10.0

    def _learn(self, examples: LabelledFeatures) -> PuVerifiers:
        check_number("threshold", self.threshold, above=0, at_most=0.99)
        check_number("cost", self.cost, above=0)
        members = np.column_stack([examples.labels == YES, (examples.labels == NO).all(axis=1)])
        rows, classes = np.nonzero(members)
        if len(set(classes)) < 2:
            raise _nothing_else(examples.intents[0])
        with step("Training"), warnings.catch_warnings(action="ignore", category=ConvergenceWarning):
            model = LogisticRegression(C=self.cost).fit(
                examples.features[rows].astype(np.float32), classes, examples.weights[rows]
            )
        weights = np.zeros((examples.features.shape[1], members.shape[1]), np.float32)
        bias = np.where(members.any(axis=0), 0, _IMPOSSIBLE).astype(np.float32)
        # Of two classes, scikit-learn scores only the second, against 0 for the first.
        scored = model.classes_[-len(model.coef_) :]
        weights[:, scored], bias[scored] = model.coef_.T, model.intercept_
        return PuVerifiers(weights, bias, class_threshold=self.threshold)


def _nothing_else(intent: str) -> TooFewExamplesError:
    return TooFewExamplesError(
        f"This method needs utterances that are not {intent!r}, and has none. "
        "Add another intent or some out-of-scope examples, or use the default method."
    )
