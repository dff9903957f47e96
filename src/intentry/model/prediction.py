"""What a detector answers."""

from collections.abc import Mapping
from dataclasses import asdict, dataclass, field
from typing import Any

from intentry.core.records import Entity


@dataclass(frozen=True, slots=True)
class IntentSpan:
    """The part of an utterance that asks for an intent. Its `text` is the utterance's `text[start:end]`."""

    start: int
    end: int
    text: str


@dataclass(frozen=True, slots=True)
class Prediction:
    """The answer for one utterance."""

    text: str
    intents: tuple[str, ...]
    """The answer, likeliest first. Empty means out of scope."""
    best: str
    """The likeliest intent, even of an utterance that is out of scope."""
    scores: Mapping[str, float]
    """Independent probabilities, highest first: of every intent in the answer, and of at least the top five."""
    entities: tuple[Entity, ...] = ()
    ambiguous: tuple[str, ...] = ()
    """If the utterance could mean any of several intents, those, likeliest first, so that a bot can ask which."""
    model: str = ""
    """The id of the model that answered."""
    spans: Mapping[str, IntentSpan] = field(default_factory=dict)
    """Where each of `intents` came from."""

    @property
    def confidence(self) -> float:
        """The probability of `best`. The answer is empty when this is below the detector's strictness."""
        return self.scores[self.best]

    def to_dict(self) -> dict[str, Any]:
        return {
            "text": self.text,
            "intents": list(self.intents),
            "best": self.best,
            "scores": dict(self.scores),
            "entities": [asdict(entity) for entity in self.entities],
            "spans": {intent: asdict(span) for intent, span in self.spans.items()},
            "ambiguous": list(self.ambiguous),
            "model": self.model,
        }


@dataclass(frozen=True, slots=True)
class Evidence:
    """A word or entity, and how far it moved an intent's log-odds: up if positive, down if negative."""

    text: str
    start: int
    end: int
    weight: float
    entity: str | None = None
    """The entity's type, or None for a plain word."""


@dataclass(frozen=True, slots=True)
class Explanation:
    """An answer, and what drove it."""

    prediction: Prediction
    evidence: Mapping[str, tuple[Evidence, ...]]
    """For each intent in the answer (for `best`, if it is empty), the words and entities, most in favour first."""
