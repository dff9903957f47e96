"""The phrases that tell an intent from all the others."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping

_LONGEST = 3  # words
_STEM = 6  # letters, enough to take "activate" and "activation" for one word
_LEAST_PRECISION = 0.5
_LEAST_COVERAGE = 0.04
_LONGER_IS_CLEARER = 0.35  # "lost my card" tells a reader more than "lost"
_CLAUSE_BREAK = re.compile(r"\[[^\[\]]*\]|[^\w\s'’-]|\S*\d\S*")
_WORD = re.compile(r"\w+(?:['’-]\w+)*")
_LOOSE_ENDS = frozenset(
    "a am an and are as at be been but by can could did do does for from has have i i'd i'm i've if in is it it's "  # noqa: SIM905
    "just me my of on or please so that the there this to uh um was will with would yeah yes you your".split()
)
_PARTICLES = ("up", "out", "off", "back")  # these end a phrase well, but do not begin one


def distinguishing_phrases(texts: Mapping[str, Iterable[str]], count: int) -> dict[str, list[str]]:
    """For each group of texts, phrases that several of them use and other groups seldom do.

    A phrase is words as they were said, side by side. It never spans a bracket, so a mask hides it too.
    """
    found = {name: [_phrases_in(text) for text in group] for name, group in texts.items()}
    uses = {name: Counter(phrase for phrases in group for phrase in phrases) for name, group in found.items()}
    # Rates, not counts, so that a large intent does not claim the phrases that everyone uses.
    rates: dict[str, float] = defaultdict(float)
    for name, group in uses.items():
        for phrase, times in group.items():
            rates[phrase] += times / (len(found[name]) + 5)

    chosen = {}
    for name, group in uses.items():
        scores = {}
        for phrase, times in group.items():
            coverage = times / (len(found[name]) + 5)
            precision = coverage / rates[phrase]
            if times > 1 and coverage >= _LEAST_COVERAGE and precision >= _LEAST_PRECISION:
                scores[phrase] = coverage**0.5 * precision * (1 + _LONGER_IS_CLEARER * phrase.count(" "))
        chosen[name] = _without_overlaps(sorted(scores, key=lambda phrase: (-scores[phrase], phrase)), count)
    return chosen


def _phrases_in(text: str) -> set[str]:
    phrases = set()
    for clause in _CLAUSE_BREAK.split(text.lower().replace("’", "'")):
        words = _WORD.findall(clause)
        for start, first in enumerate(words):
            if first not in _LOOSE_ENDS and first not in _PARTICLES:
                ends = range(start, min(start + _LONGEST, len(words)))
                phrases.update(" ".join(words[start : end + 1]) for end in ends if words[end] not in _LOOSE_ENDS)
    return phrases


def _without_overlaps(ranked: Iterable[str], count: int) -> list[str]:
    """The best `count`, less any whose words are all in a better one, or that holds all of a better one's."""
    kept: dict[str, set[str]] = {}
    for phrase in ranked:
        words = {word[:_STEM] for word in re.split("[ -]", phrase) if word not in _LOOSE_ENDS}
        if len(kept) < count and not any(words <= other or other <= words for other in kept.values()):
            kept[phrase] = words
    return list(kept)
