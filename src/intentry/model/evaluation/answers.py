"""Answers to a list of utterances, in one shape whoever gave them: a detector, several folds, or another bot."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

import numpy as np
from numpy.typing import NDArray

from intentry.core.arrays import Bools, Floats, Ints
from intentry.model.evaluation.report import LogRow
from intentry.model.strictness import chosen, needed

NO_INTENT = -1


@dataclass(frozen=True, eq=False, kw_only=True)
class Answers:
    """One row per utterance and one column per intent."""

    intents: tuple[str, ...]
    chosen: Bools
    best: Ints
    """The column of the top intent, even of a rejected utterance, or `NO_INTENT`."""
    probabilities: Floats | None = None
    strictness: float | None = None
    intent_strictness: Mapping[str, float] = field(default_factory=dict)

    @classmethod
    def from_probabilities(
        cls, intents: Sequence[str], probabilities: Floats, strictness: float, own: Mapping[str, float] | None = None
    ) -> "Answers":
        """`own` holds the strictness of the intents that have their own."""
        return cls(
            intents=tuple(intents),
            chosen=chosen(probabilities, needed(intents, strictness, own or {})),
            best=np.where(probabilities.any(axis=1), probabilities.argmax(axis=1), NO_INTENT),
            probabilities=probabilities,
            strictness=strictness,
            intent_strictness=own or {},
        )

    @classmethod
    def from_names(cls, answers: Sequence[Sequence[str]], intents: Iterable[str] = ()) -> "Answers":
        """Bare answers, top intent first, from something that has `intents` and any others that it named."""
        names = tuple(dict.fromkeys([*intents, *(name for answer in answers for name in answer)]))
        column_of = {name: column for column, name in enumerate(names)}
        best = np.array([column_of[answer[0]] if answer else NO_INTENT for answer in answers], np.int64)
        return cls(intents=names, chosen=membership(answers, names), best=best)

    @classmethod
    def from_log(
        cls,
        rows: Sequence[LogRow],
        renamed: Callable[[str], str],
        intents: Iterable[str],
        strictness: float,
        own: Mapping[str, float] | None = None,
    ) -> "Answers":
        """What a test log's probabilities give at this strictness, under the names that their intents have now."""
        scores = [[(renamed(name), score) for name, score in row.scores.items() if score] for row in rows]
        names = tuple(dict.fromkeys([*intents, *(name for row in scores for name, _ in row)]))
        column_of = {name: column for column, name in enumerate(names)}
        probabilities = np.zeros((len(rows), len(names)), np.float32)
        for number, row in enumerate(scores):
            for name, score in reversed(row):  # of two merged intents, the higher stays
                probabilities[number, column_of[name]] = score
        return cls.from_probabilities(names, probabilities, strictness, own)

    def over(self, intents: Sequence[str]) -> "Answers":
        """The same answers with a column for each of `intents`, which must include the present ones."""
        columns = np.array([intents.index(name) for name in self.intents], np.int64)

        def widened(matrix: NDArray[Any]) -> NDArray[Any]:
            wide = np.zeros((len(matrix), len(intents)), matrix.dtype)
            wide[:, columns] = matrix
            return wide

        return Answers(
            intents=tuple(intents),
            chosen=widened(self.chosen),
            best=np.append(columns, NO_INTENT)[self.best],
            probabilities=None if self.probabilities is None else widened(self.probabilities),
            strictness=self.strictness,
            intent_strictness=self.intent_strictness,
        )

    @classmethod
    def joined(cls, parts: Sequence["Answers"]) -> "Answers":
        """One part's rows after another's, over all the intents that any of them has."""
        intents = tuple(dict.fromkeys(name for part in parts for name in part.intents))
        parts = [part.over(intents) for part in parts]
        scored = [part.probabilities for part in parts if part.probabilities is not None]
        return cls(
            intents=intents,
            chosen=np.concatenate([part.chosen for part in parts]),
            best=np.concatenate([part.best for part in parts]),
            probabilities=np.concatenate(scored) if len(scored) == len(parts) else None,
            strictness=parts[0].strictness,
            intent_strictness=parts[0].intent_strictness,
        )


def membership(rows: Sequence[Sequence[str]], intents: Sequence[str]) -> Bools:
    """Which of `intents` each row names. Other names are passed over."""
    column_of = {name: column for column, name in enumerate(intents)}
    matrix = np.zeros((len(rows), len(intents)), bool)
    for row, names in enumerate(rows):
        matrix[row, [column_of[name] for name in names if name in column_of]] = True
    return matrix
