"""Strictness: the probability that the best intent needs for an utterance to be routed at all."""

from collections.abc import Mapping, Sequence

import numpy as np

from intentry.core.arrays import Bools, Floats
from intentry.core.errors import InputError

LEVELS = {"lenient": 0.25, "normal": 0.5, "strict": 0.75, "strictest": 0.9}
YES_FROM = 0.5
DECIMALS = 4
_RIVAL_SHARE = 0.25
_LEAST_RIVAL = 0.1


def parse_strictness(level: float | str) -> float:
    """A level's name or a number from 0 to 1, as a number."""
    try:
        value = float(LEVELS.get(str(level).strip().casefold(), level))
    except ValueError:
        value = -1
    if not 0 <= value <= 1:
        raise InputError(f"The strictness {level!r} is neither a number from 0 to 1 nor one of: {', '.join(LEVELS)}.")
    return value


def strictness_words(value: float, own: Mapping[str, float] | None = None) -> str:
    """With those of the intents that have their `own`."""
    words = next((f"{value:g} ({name})" for name, level in LEVELS.items() if level == value), f"{value:g}")
    return words + (f", with {', '.join(f'{own[name]:g} for {name}' for name in sorted(own))}" if own else "")


def rounded(probabilities: Floats) -> Floats:
    """As they are shown. Deciding on these makes an answer agree with the figures beside it."""
    steps = np.rint(probabilities * 10**DECIMALS).clip(min=1)
    # Rounding must not hand the first place to an intent that merely comes earlier.
    best = probabilities.argmax(axis=1, keepdims=True)
    steps -= (steps == np.take_along_axis(steps, best, axis=1)) & (np.arange(steps.shape[1]) < best)
    return np.asarray(steps / 10**DECIMALS, np.float32)


def needed(intents: Sequence[str], strictness: float, own: Mapping[str, float]) -> Floats:
    """Each intent's strictness: its own, or else the model's."""
    return np.array([own.get(intent, strictness) for intent in intents], np.float32)


def chosen(probabilities: Floats, strictness: float | Floats) -> Bools:
    """Which intents each answer holds. None, unless the best one passes. Leniency invites no further ones."""
    is_best = np.arange(probabilities.shape[1]) == probabilities.argmax(axis=1, keepdims=True)
    passes = (probabilities >= strictness) & (is_best | (probabilities >= YES_FROM)) & (probabilities > 0)
    return np.asarray(passes & (passes & is_best).any(axis=1, keepdims=True))


def rivals(probabilities: Floats) -> Bools:
    """The intents between which each utterance is ambiguous: the best, and those close to it that are no further
    request. A row has none, or at least two."""
    highest = probabilities.max(axis=1, keepdims=True)
    close = (probabilities >= np.maximum(highest * _RIVAL_SHARE, _LEAST_RIVAL)) & (probabilities < YES_FROM)
    close[np.arange(len(close)), probabilities.argmax(axis=1)] = True
    return np.asarray(close & (close.sum(axis=1, keepdims=True) > 1))


def strictness_for(max_misroutes: float, confidence: Floats, wrong: Bools) -> float:
    """The lowest strictness, in hundredths, at which no more than this share of utterances is routed wrongly."""
    if not 0 <= max_misroutes < 1:
        raise InputError(f"The most misroutes is a share from 0 to 1, such as 0.02 for 2%, not {max_misroutes:g}.")
    doubts = confidence[wrong & (confidence > 0)]
    levels = (hundredths / 100 for hundredths in range(101))
    return next((level for level in levels if (doubts >= level).sum() <= max_misroutes * len(confidence)), 1.0)
