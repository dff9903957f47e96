"""Which words drove an answer, found by leaving each out in turn. That suits every method, and the encoder too."""

from collections.abc import Sequence
from typing import Protocol, runtime_checkable

import numpy as np
import regex

from intentry.core.arrays import Floats
from intentry.model.encoding import Batch, BatchEncoder
from intentry.model.methods import Scorer
from intentry.model.prediction import Evidence, Explanation, Prediction

_MAX_SPANS = 100  # each costs a prediction
_SURE = 1e-6
# Scripts that are written without spaces are weighed a character at a time.
_WORD = regex.compile(r"[\p{Han}\p{Hiragana}\p{Katakana}]|\w+(?:['’]\w+)*")


@runtime_checkable
class _HasLogOdds(Protocol):
    """A scorer that has a smoother measure of each intent than its probabilities."""

    def log_odds(self, batch: Batch) -> Floats: ...


def explain(prediction: Prediction, intents: Sequence[str], batch_encoder: BatchEncoder, scorer: Scorer) -> Explanation:
    text, spans = prediction.text, _spans(prediction)
    shortened = [f"{text[:start].rstrip()} {text[end:].lstrip()}".strip() for start, end, _ in spans]
    log_odds = _log_odds(scorer, batch_encoder.encode([text, *shortened]))
    weights = log_odds[0] - log_odds[1:]

    def evidence_for(intent: str) -> tuple[Evidence, ...]:
        found = (
            Evidence(text[start:end], start, end, round(float(weight), 3), entity)
            for (start, end, entity), weight in zip(spans, weights[:, intents.index(intent)], strict=True)
        )
        return tuple(sorted(found, key=lambda evidence: -evidence.weight))

    return Explanation(prediction, {intent: evidence_for(intent) for intent in prediction.intents or [prediction.best]})


def _log_odds(scorer: Scorer, batch: Batch) -> Floats:
    if isinstance(scorer, _HasLogOdds):
        return scorer.log_odds(batch)
    chances = scorer.probabilities(batch).clip(_SURE, 1 - _SURE)
    return np.asarray(np.log(chances / (1 - chances)), np.float32)


def _spans(prediction: Prediction) -> list[tuple[int, int, str | None]]:
    """Each entity whole, and each word outside them."""
    spans: list[tuple[int, int, str | None]] = [(each.start, each.end, each.type) for each in prediction.entities]
    spans += [
        (word.start(), word.end(), None)
        for word in _WORD.finditer(prediction.text)
        if not any(entity.start < word.end() and word.start() < entity.end for entity in prediction.entities)
    ]
    return sorted(spans, key=lambda span: span[:2])[:_MAX_SPANS]
