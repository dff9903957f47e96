"""What a model knows of how things are put: its languages' wording, and which of its examples turn something down."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Self

import numpy as np

from intentry.core.arrays import Bools, Floats, Ints
from intentry.detect.exemplars import Codes, quantised
from intentry.model.default.parts import Part
from intentry.model.default.refusals import refusals_in
from intentry.model.default.wording import Wording, built_in_wording
from intentry.model.encoding import Batch
from intentry.model.methods import Saved

_MOST_NEGATED = 5000
_LEAST_SHARE = 0.35  # of an example's length. A smaller refusal is an aside, and not what the intent is about


@dataclass(frozen=True, eq=False)
class Phrasing:
    wordings: Mapping[str, Wording]
    """By language."""
    negated: Codes
    """The points of the examples that hold a refusal, such as "do not cancel it" for `keep_policy`."""
    negated_intents: Ints
    """The column of each one's intent."""

    @classmethod
    def english(cls) -> Self:
        return cls({}, np.zeros((0, 1), np.int8), np.zeros(0, np.int64))

    @classmethod
    def fit(cls, examples: Batch, points: Floats, positive: Bools) -> Self:
        wordings = {language: built_in_wording(language) for language in examples.batch_encoder.preprocessor.languages}
        wholes = [Part(each.text, 0, len(each.text), wordings[each.language]) for each in examples.processed]
        refusing = [sum(len(each.clause.text) for each in refusals_in(whole)) for whole in wholes]
        shares = np.array(refusing) / [max(whole.end, 1) for whole in wholes]
        rows, intents = np.nonzero(positive & (shares >= _LEAST_SHARE)[:, None])
        shortest = np.argsort([wholes[row].end for row in rows], kind="stable")[:_MOST_NEGATED]
        return cls(wordings, quantised(points[rows[shortest]]), intents[shortest])

    def likeness(self, points: Floats, intents: int) -> Floats:
        """For each point and intent, the cosine to the nearest negated example."""
        nearest = np.full((len(points), intents), -1.0)
        if len(self.negated):
            negated = self.negated.astype(np.float64)
            cosines = negated @ points.T / np.linalg.norm(negated, axis=1, keepdims=True).clip(min=1)
            np.maximum.at(nearest.T, self.negated_intents, cosines)
        return np.asarray(nearest, np.float32)

    def to_saved(self) -> Saved:
        wordings = {language: wording.to_data() for language, wording in self.wordings.items()}
        return Saved({"wordings": wordings}, {"negated": self.negated, "negated_intents": self.negated_intents})

    @classmethod
    def from_saved(cls, saved: Saved) -> Self:
        wordings = {language: Wording.from_data(data) for language, data in saved.data["wordings"].items()}
        return cls(wordings, saved.arrays["negated"], saved.arrays["negated_intents"])
