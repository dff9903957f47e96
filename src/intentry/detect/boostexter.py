"""BoosTexter, the classifier of the workbench paper."""

from dataclasses import dataclass

import numpy as np

from intentry.core.errors import TooFewExamplesError
from intentry.core.progress import step
from intentry.detect.boosting_rounds import Booster
from intentry.detect.estimator import Estimator, LabelledFeatures, check_number
from intentry.detect.labels import NO, YES
from intentry.detect.stumps import Stumps

MAX_ROUNDS = 100_000


@dataclass(eq=False, repr=False)
class BoosTexter(Estimator[Stumps]):
    """Real-valued AdaBoost.MH over stumps that test whether a feature is non-zero.

    As in the original, an example counts against every intent that it lacks. Rows with no label at all are left out.
    `smoothing` tempers the votes of rare features; it is in units of one example's first weight for one intent.
    """

    rounds: int = 1000
    smoothing: float = 2.0

    def _learn(self, examples: LabelledFeatures) -> Stumps:
        check_number("rounds", self.rounds, above=0, at_most=MAX_ROUNDS, whole=True)
        check_number("smoothing", self.smoothing, above=0)
        rows = np.flatnonzero(np.isin(examples.labels, (YES, NO)).any(axis=1))
        truth = examples.labels[rows] == YES
        if truth.all():
            raise TooFewExamplesError(
                f"BoosTexter needs utterances that are not {examples.intents[0]!r}. "
                "Add another intent or some out-of-scope examples, or use the default method."
            )
        booster, stumps = Booster(examples.features[rows], truth, examples.weights[rows], self.smoothing), []
        with step("Boosting", self.rounds) as advance:
            for _ in range(self.rounds):
                stumps.append(booster.next_stump())
                advance(1)
        features, if_present, if_absent = zip(*stumps, strict=True)
        return Stumps(np.array(features, np.int64), np.array(if_present, np.float32), np.array(if_absent, np.float32))
