"""What a model knows of how things are put: its languages' wording, and which of its examples turn something down."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Self

import numpy as np

from intentry.core.arrays import Bools, Floats, Ints
from intentry.detect.calibration import Scores
from intentry.detect.exemplars import Codes, quantised
from intentry.model.default.parts import Part
from intentry.model.default.refusals import RefusalKind, refusals_in
from intentry.model.default.wording import LanguageWording, built_in_wording
from intentry.model.encoding import Batch
from intentry.model.methods import Saved

_ARRAYS = "negated", "negated_intents", "negative_intents"
_MOST_NEGATED = 5000
_NEGATIVE = 0.2  # of an intent's examples
_IN_THE_RUNNING = 1.5  # in rank
_AS_NEAR = 0.05  # in cosine
_LEAST_SHARE = 0.35  # of an example's length. A smaller refusal is an aside, and not what the intent is about


@dataclass(frozen=True, eq=False)
class Phrasing:
    wordings: Mapping[str, LanguageWording]
    """By language."""
    negated: Codes
    """The points of the examples that hold a refusal, such as "do not cancel it" for `keep_policy`."""
    negated_intents: Ints
    """The column of each one's intent."""
    negative_intents: Ints
    """Those of which a good share of the examples are negated."""

    @classmethod
    def fit(cls, examples: Batch, points: Floats, positive: Bools) -> Self:
        wordings = {language: built_in_wording(language) for language in examples.batch_encoder.preprocessor.languages}
        wholes = [Part(each.text, 0, len(each.text), wordings[each.language]) for each in examples.processed]
        refusing = [
            sum(len(each.clause.text) for each in refusals_in(whole) if each.kind is not RefusalKind.OTHER)
            for whole in wholes
        ]
        shares = np.array(refusing) / [max(whole.end, 1) for whole in wholes]
        rows, intents = np.nonzero(positive & (shares >= _LEAST_SHARE)[:, None])
        shortest = np.argsort([wholes[row].end for row in rows], kind="stable")[:_MOST_NEGATED]
        negative = np.flatnonzero(np.bincount(intents, minlength=positive.shape[1]) >= _NEGATIVE * positive.sum(axis=0))
        return cls(wordings, quantised(points[rows[shortest]]), intents[shortest], negative)

    def likeness(self, points: Floats, intents: int) -> Floats:
        """For each point and intent, the cosine to the nearest negated example."""
        nearest = np.full((len(points), intents), -1.0)
        if len(self.negated):
            negated = self.negated.astype(np.float64)
            cosines = negated @ points.T / np.linalg.norm(negated, axis=1, keepdims=True).clip(min=1)
            np.maximum.at(nearest.T, self.negated_intents, cosines)
        return np.asarray(nearest, np.float32)

    def near_negative_intents(self, batch: Batch, scores: Scores) -> list[int]:
        """The rows that say no to nothing, and yet have a negative intent among their likely ones."""
        if not len(self.negative_intents):
            return []
        behind = scores.rank.max(axis=1) - scores.rank[:, self.negative_intents].max(axis=1)
        likely = (behind < _IN_THE_RUNNING) | (scores.further[:, self.negative_intents] > 0).any(axis=1)
        utterances = {row: batch.processed[row] for row in map(int, np.flatnonzero(likely))}
        return [row for row, it in utterances.items() if not self.wordings[it.language].negating.search(it.text)]

    def opposites(self, negated: Floats, nearest: Floats) -> Bools:
        """The intents that each of those resembles only by leaving out their no, as "close it" does "do not close it".

        The cosines are to each intent's nearest negated example, and to its nearest of all.
        """
        is_negative = np.isin(range(nearest.shape[1]), self.negative_intents)
        has_rival = nearest[:, ~is_negative].max(axis=1, keepdims=True, initial=-1) > nearest - _AS_NEAR
        return np.asarray(is_negative & has_rival & (negated > nearest - _AS_NEAR / 2))

    def to_saved(self) -> Saved:
        wordings = {language: wording.to_data() for language, wording in self.wordings.items()}
        return Saved({"wordings": wordings}, {name: getattr(self, name) for name in _ARRAYS})

    @classmethod
    def from_saved(cls, saved: Saved) -> Self:
        wordings = {language: LanguageWording.from_data(data) for language, data in saved.data["wordings"].items()}
        return cls(wordings, *(saved.arrays[name] for name in _ARRAYS))
