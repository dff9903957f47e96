"""A BoosTexter model as rules that a person can read."""

from collections.abc import Mapping
from dataclasses import dataclass

from intentry.core.errors import InputError, NotFoundError
from intentry.core.records import name_key
from intentry.model.detector import Detector
from intentry.model.papers.boostexter_scorer import StumpScorer


@dataclass(frozen=True, slots=True)
class BoostedRule:
    """One round of boosting. An intent's score is the sum of all rules' votes for it, and from 0 up means yes."""

    round: int
    phrase: str
    """One to three words. An entity counts as one, written as its `<type>`."""
    if_present: Mapping[str, float]
    if_absent: Mapping[str, float]

    @property
    def effects(self) -> dict[str, float]:
        """How far the phrase moves each intent's score, most in favour first."""
        effects = ((intent, vote - self.if_absent[intent]) for intent, vote in self.if_present.items())
        return dict(sorted(effects, key=lambda effect: -effect[1]))


def boosted_rules(detector: Detector, intent: str | None = None) -> list[BoostedRule]:
    """The rules in the order learnt, or with `intent`, from the most in its favour to the most against it.

    A rule on a phrase that fewer than three families used is left out: the model has only that phrase's hash.
    """
    scorer = _scorer(detector)
    stumps = scorer.stumps
    rules = [
        BoostedRule(
            number + 1,
            scorer.readable[feature],
            dict(zip(detector.intents, stumps.if_present[number].tolist(), strict=True)),
            dict(zip(detector.intents, stumps.if_absent[number].tolist(), strict=True)),
        )
        for number, feature in enumerate(stumps.features.tolist())
        if feature in scorer.readable
    ]
    if intent is None:
        return rules
    name = next((name for name in detector.intents if name_key(name) == name_key(intent)), None)
    if name is None:
        raise NotFoundError(f"The model has no intent {intent!r}. It has: {', '.join(detector.intents)}.")
    return sorted(rules, key=lambda rule: -rule.effects[name])


def unreadable_rules(detector: Detector) -> int:
    """How many rules `boosted_rules` leaves out."""
    scorer = _scorer(detector)
    return sum(feature not in scorer.readable for feature in scorer.stumps.features.tolist())


def _scorer(detector: Detector) -> StumpScorer:
    if not isinstance(detector.scorer, StumpScorer):
        raise InputError(
            f"A model trained with the method {detector.info.method!r} has no rules. Only boostexter makes them."
        )
    return detector.scorer
