"""Turns a domain's intents into training examples, different each time."""

import random
from dataclasses import dataclass

from tuning.corpus import Domain, Intent
from tuning.talk import Talker

_MOST_INTENTS = 16
_TITLE_SHARE = 0.1
_REFUSAL_SHARE = 0.08
_TWO_REQUESTS_SHARE = 0.06
_WRAPPED_SHARE = 0.5


@dataclass(frozen=True)
class Example:
    text: str
    intents: tuple[Intent, ...]
    wordings: tuple[str, ...]
    """What the text asks for, without anything that was added: one wording for each of its intents."""


def draw_examples(domain: Domain, rng: random.Random) -> list[Example]:
    """Two examples for each of the domain's intents, or for a sample of them if it has many."""
    intents = rng.sample(domain.intents, min(len(domain.intents), _MOST_INTENTS))
    return [_example(intent, domain, rng) for intent in intents for _ in range(2)]


def _example(intent: Intent, domain: Domain, rng: random.Random) -> Example:
    if intent.titles and rng.random() < _TITLE_SHARE:
        title = rng.choice(intent.titles)
        return Example(title, (intent,), (title,))

    talker, wording = Talker(rng), rng.choice(intent.wordings)
    if domain.small_talk:
        return Example(talker.roughen(wording), (intent,), (wording,))

    other = rng.choice([each for each in domain.intents if each is not intent])
    if rng.random() < _TWO_REQUESTS_SHARE:
        second = rng.choice(other.wordings)
        return Example(talker.roughen(talker.join(wording, second)), (intent, other), (wording, second))

    text = wording
    if other.refusals and rng.random() < _REFUSAL_SHARE:
        text = talker.refuse(text, rng.choice(other.refusals))
    elif rng.random() < _WRAPPED_SHARE:
        text = talker.wrap(text, domain.stories)
    return Example(talker.roughen(text), (intent,), (wording,))
