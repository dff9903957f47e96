"""How well answers match the truth. Matrices have one row per utterance and one column per intent."""

from dataclasses import dataclass
from typing import TypeAlias

import numpy as np
from numpy.typing import NDArray

from intentry.core.arrays import Bools, Floats, Ints

Ratios: TypeAlias = NDArray[np.float64]


@dataclass(frozen=True)
class Counts:
    """Hits and the two kinds of error, per intent. A ratio with nothing below the line is 0."""

    found: Ints
    wrong: Ints
    missed: Ints

    @classmethod
    def of(cls, truth: Bools, answers: Bools) -> "Counts":
        return cls((truth & answers).sum(axis=0), (~truth & answers).sum(axis=0), (truth & ~answers).sum(axis=0))

    def pooled(self) -> "Counts":
        """All intents as one, whose ratios are the micro averages."""
        return Counts(*(part.sum(keepdims=True) for part in (self.found, self.wrong, self.missed)))

    @property
    def occurring(self) -> Bools:
        """The intents that were true or answered at least once. Macro averages leave the others out."""
        return self.found + self.wrong + self.missed > 0

    @property
    def precision(self) -> Ratios:
        return _ratio(self.found, self.found + self.wrong)

    @property
    def recall(self) -> Ratios:
        return _ratio(self.found, self.found + self.missed)

    @property
    def f1(self) -> Ratios:
        return _ratio(2 * self.found, 2 * self.found + self.wrong + self.missed)


def unverified_answers(truth: Bools, answers: Bools, refused: Bools, complete: Bools) -> Bools:
    """Answers that incomplete labels can neither confirm nor refute.

    An intent answered *beside* all the true ones may be a label that nobody has added yet, unless a person refused
    it or called the row `complete`. An intent answered *instead of* a true one is an error.
    """
    open_rows = truth.any(axis=1) & ~(truth & ~answers).any(axis=1) & ~complete
    return answers & ~truth & ~refused & open_rows[:, None]


def slu_scores(truth: Bools, probabilities: Floats) -> Floats:
    """Each row's lowest true probability less its highest other one, or NaN where nothing is true.

    With one true intent this is the workbench paper's rule: the lead over the runner-up if the truth is on top, and
    otherwise the (negative) distance to the top.
    """
    lowest_true = probabilities.min(axis=1, where=truth, initial=1)
    highest_other = probabilities.max(axis=1, where=~truth, initial=0)
    return np.where(truth.any(axis=1), lowest_true - highest_other, np.nan).astype(np.float32)


def calibration_error(probabilities: Floats, happened: Bools, bins: int = 10) -> float:
    """The mean gap between what was promised and how often it came true, over bins of equal width."""
    bin_of = np.minimum((probabilities * bins).astype(np.int64), bins - 1)
    gaps = np.bincount(bin_of, weights=probabilities - happened, minlength=bins)
    return float(np.abs(gaps).sum() / len(probabilities))


def _ratio(above: Ints, below: Ints) -> Ratios:
    return above / np.maximum(below, 1)
