"""The intents that the queue offers beside an item: from the labels so far, the descriptions and the proposers."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace

import numpy as np

from intentry.core.arrays import Floats, Ints
from intentry.core.records import Mark
from intentry.discover.descriptions import described_probabilities
from intentry.discover.queue import Neighbourhood
from intentry.project.feature_space import FeatureSpace
from intentry.project.learning.audit import verdict
from intentry.project.learning.descriptions import intent_vectors
from intentry.project.memory import remembered
from intentry.project.proposers import DESCRIPTIONS, DETECTOR, proposer_kinds, said_by
from intentry.project.state import Intent
from intentry.project.workspace import Workspace

_MOST = 5
_WORTH_SUGGESTING = 0.1
_LABELS_TO_HALVE = 3  # an intent's description counts half once so many families have the intent
_SECOND_OPINION = "second opinion"


@dataclass(frozen=True)
class Hint:
    """An intent or else a mark that the item may have."""

    intent: int | None
    mark: Mark | None
    score: float | None
    """None where a proposer gave none, or where the audit doubts it and so a person must choose."""
    proposer: str | None = None
    """None for a guess from the labels of this moment."""


class Hints:
    def __init__(self, workspace: Workspace) -> None:
        self._answers = {
            name: (said_by(workspace, name), said_by(workspace, name, second_opinion=True))
            for name in proposer_kinds(workspace)
            if name not in (DETECTOR, DESCRIPTIONS)
        }

    def doubted(self) -> Ints:
        """The ids of the utterances whose suggestion an audit doubts."""
        audits = self._answers.values()
        return np.array([id_ for said, its in audits for id_ in its if verdict(said, its, id_) is False], np.int64)

    def of(self, members: Sequence[int], guessed: Sequence[Hint], refused: Sequence[int]) -> list[Hint]:
        """Proposers' answers for a family come first, and then the likeliest guesses."""
        likely = sorted((it for it in guessed if (it.score or 0) >= _WORTH_SUGGESTING), key=lambda it: -(it.score or 0))
        hints: dict[object, Hint] = {}
        for hint in (*self._proposed(members), *likely):
            if hint.intent not in refused:
                hints.setdefault(hint.intent or hint.mark, hint)
        return list(hints.values())[:_MOST]

    def _proposed(self, members: Sequence[int]) -> list[Hint]:
        hints, is_doubted = list[Hint](), False
        for name, (said, second) in self._answers.items():
            if answered := [id_ for id_ in members if id_ in said]:
                doubted = next((id_ for id_ in answered if verdict(said, second, id_) is False), None)
                hints += _as_hints(said[doubted or answered[0]], name)
                hints += _as_hints(second[doubted], _SECOND_OPINION) if doubted else ()
                is_doubted |= bool(doubted)
        return [replace(hint, score=None) for hint in hints] if is_doubted else hints


def guessed_hints(answers: Sequence[int | Mark], scores: Floats, proposer: str | None = None) -> Iterator[Hint]:
    for at in np.argsort(-scores, kind="stable")[:_MOST]:
        answer, score = answers[at], min(1.0, float(scores[at]))
        yield Hint(None, answer, score, proposer) if isinstance(answer, Mark) else Hint(answer, None, score, proposer)


def described_scores(
    space: FeatureSpace, pool: Neighbourhood, intents: Mapping[int, Intent], labelled: Mapping[int | Mark, int]
) -> Floats:
    """For each row of the pool and each intent. `labelled` counts each intent's families, which take over in time."""
    weights = [_LABELS_TO_HALVE / (_LABELS_TO_HALVE + labelled.get(id_, 0)) for id_ in intents]
    return np.asarray(_described(space, pool, intents) * np.array(weights, np.float32))


@remembered
def _described(space: FeatureSpace, pool: Neighbourhood, intents: Mapping[int, Intent]) -> Floats:
    if not intents or not len(pool.vectors):
        return np.zeros((len(pool.vectors), len(intents)), np.float32)
    return described_probabilities(pool.vectors, intent_vectors(space, intents.values()), pool.nearest)


def _as_hints(said: Mapping[int, float | None], proposer: str) -> list[Hint]:
    hints = [Hint(intent, None, score, proposer) for intent, score in said.items()]
    return sorted(hints, key=lambda it: -(it.score or 0)) or [Hint(None, Mark.OUT_OF_SCOPE, None, proposer)]
