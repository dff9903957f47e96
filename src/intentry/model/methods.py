"""The ways to train a detector, and the two small protocols that each obeys.

A method is a dataclass whose fields are its options. Its `fit` gives a scorer: plain arrays that turn utterances into
probabilities. Both are named here by import path, so that loading a model imports its own scorer and nothing that
only training needs.
"""

from collections.abc import Mapping
from dataclasses import dataclass, field
from inspect import signature
from pkgutil import resolve_name
from typing import Any, NamedTuple, Protocol, Self

import numpy as np
from numpy.typing import NDArray

from intentry.core.arrays import Bools, Floats, Ints
from intentry.core.errors import InputError
from intentry.model.encoding import Batch
from intentry.model.examples import Examples
from intentry.model.strictness import rounded
from intentry.text.encoders.loading import NO_ENCODER


@dataclass(frozen=True, eq=False)
class Saved:
    """A scorer as its folder holds it."""

    data: Mapping[str, Any] = field(default_factory=dict)
    """Whatever JSON can hold."""
    arrays: Mapping[str, NDArray[Any]] = field(default_factory=dict)


class Scorer(Protocol):
    """It never changes once made, so that threads can share it.

    One that knows where each intent is, and how intents compete, also has `read(batch, allowed) -> Reading`.
    """

    def probabilities(self, batch: Batch) -> Floats:
        """A row per utterance, whatever else is in the batch, and a column per intent. From 0.5 up means yes."""

    def to_saved(self) -> Saved: ...

    @classmethod
    def from_saved(cls, saved: Saved) -> Self: ...


class Reading(NamedTuple):
    """A row per utterance and a column per intent."""

    probabilities: Floats
    spans: Ints
    """The start and end of the text that gave each probability."""

    @classmethod
    def of_wholes(cls, probabilities: Floats, batch: Batch) -> Self:
        spans = [(len(each.text) - len(each.text.lstrip()), len(each.text.rstrip())) for each in batch.processed]
        return cls(probabilities, np.broadcast_to(np.array(spans)[:, None], (*probabilities.shape, 2)))


class TrainingMethod(Protocol):
    def fit(self, examples: Examples) -> Scorer: ...


@dataclass(frozen=True)
class MethodEntry:
    summary: str
    method: str
    """`module:name` of a callable that takes the options as keywords and gives a `TrainingMethod`."""
    uses_encoder: bool = True


METHODS: dict[str, MethodEntry] = {
    "default": MethodEntry(
        "Linear verifiers on reliable negatives, with rejection and several requests an utterance",
        "intentry.model.default.method:DefaultMethod",
    ),
    "hcpu-sl": MethodEntry(
        "Ryu et al.: negatives from single-linkage clustering, then iterated SVMs",
        "intentry.model.papers.pu_methods:hcpu_sl",
    ),
    "hcpu-cl": MethodEntry("The same with complete linkage", "intentry.model.papers.pu_methods:hcpu_cl"),
    "hcpu-ga": MethodEntry("The same with group-average linkage", "intentry.model.papers.pu_methods:hcpu_ga"),
    "baseline": MethodEntry(
        "An SVM per intent, with all other intents' examples as negatives", "intentry.model.papers.pu_methods:baseline"
    ),
    "one-class": MethodEntry(
        "A one-class SVM per intent, from its own examples alone", "intentry.model.papers.pu_methods:one_class"
    ),
    "pebl": MethodEntry(
        "Negatives that hold none of the intent's typical words, then iterated SVMs",
        "intentry.model.papers.pu_methods:pebl",
    ),
    "spy-em": MethodEntry(
        "Negatives found with hidden positives, then naive Bayes with EM",
        "intentry.model.papers.pu_methods:spy_em",
        uses_encoder=False,
    ),
    "roc-svm": MethodEntry(
        "Negatives from Rocchio prototypes, then iterated SVMs", "intentry.model.papers.pu_methods:roc_svm"
    ),
    "biased-svm": MethodEntry(
        "An SVM that takes everything unlabelled as negative, at a low cost",
        "intentry.model.papers.pu_methods:biased_svm",
    ),
    "multiclass": MethodEntry(
        "One multi-class model, answering with every intent above a threshold",
        "intentry.model.papers.pu_methods:multiclass",
    ),
    "boostexter": MethodEntry(
        "Boosted rules on words, phrases and entity types, which can be printed and read",
        "intentry.model.papers.boostexter_method:BoosTexterMethod",
        uses_encoder=False,
    ),
}

SCORERS: dict[str, str] = {
    "default": "intentry.model.default.scorer:DefaultScorer",
    "verifiers": "intentry.model.papers.pu_scorer:VerifierScorer",
    "stumps": "intentry.model.papers.boostexter_scorer:StumpScorer",
}
"""The name under which a folder knows each scorer. A folder never names code itself."""


def method_entry(name: str) -> MethodEntry:
    if name not in METHODS:
        raise InputError(f"There is no method {name!r}. Choose one of: {', '.join(METHODS)}.")
    return METHODS[name]


def make_method(name: str, options: Mapping[str, Any]) -> TrainingMethod:
    make = resolve_name(method_entry(name).method)
    known = signature(make).parameters
    if unknown := [option for option in options if option not in known]:
        remedy = f"Its options are: {', '.join(known)}." if known else "It takes none."
        raise InputError(f"The method {name!r} has no option {unknown[0]!r}. {remedy}")
    method: TrainingMethod = make(**options)
    return method


def encoder_for(method: str, encoder: str | None) -> str | None:
    return encoder if method_entry(method).uses_encoder else NO_ENCODER


def shown_reading(scorer: Scorer, batch: Batch, allowed: Bools | None = None) -> Reading:
    """Rounded as answers show it. A text with no words scores 0 throughout, as does an intent that is not allowed."""
    if hasattr(scorer, "read"):
        reading = scorer.read(batch, allowed)
    else:
        reading = Reading.of_wholes(scorer.probabilities(batch), batch)
    shown = np.array([[bool(tokens)] for tokens in batch.tokens]) & (True if allowed is None else allowed)
    return Reading(rounded(reading.probabilities) * shown, reading.spans)


def shown_probabilities(scorer: Scorer, batch: Batch) -> Floats:
    return shown_reading(scorer, batch).probabilities


def scorer_name(scorer: Scorer) -> str:
    path = f"{type(scorer).__module__}:{type(scorer).__qualname__}"
    return {known: name for name, known in SCORERS.items()}[path]


def restore_scorer(name: str, saved: Saved) -> Scorer:
    scorer: Scorer = resolve_name(SCORERS[name]).from_saved(saved)
    return scorer
