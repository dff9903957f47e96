"""BoosTexter as a method: trained on words, phrases and entity types."""

import re
from collections import Counter, defaultdict
from dataclasses import dataclass, replace

import numpy as np

from intentry.core.arrays import Ints
from intentry.core.hashes import short_hash
from intentry.detect.boostexter import BoosTexter
from intentry.detect.estimator import check_number
from intentry.model.examples import Examples
from intentry.model.papers.boostexter_scorer import StumpScorer, phrases_of, presence

_FAMILIES_TO_BE_READ = 3


@dataclass(frozen=True)
class BoosTexterMethod:
    rounds: int = 1000
    smoothing: float = 2.0
    min_count: int = 2
    """A longer phrase needs this many examples to be tried. Single words always are."""

    def fit(self, examples: Examples) -> StumpScorer:
        check_number("min_count", self.min_count, above=0, whole=True)
        texts = [set(phrases_of(tokens)) for tokens in examples.batch.tokens]
        counts = Counter(phrase for phrases in texts for phrase in phrases)
        # Of phrases that occur in the same examples the first wins, so let it be the shortest.
        phrases = sorted(
            (phrase for phrase, count in counts.items() if count >= self.min_count or " " not in phrase),
            key=lambda phrase: (phrase.count(" "), phrase),
        )
        features = presence(texts, {phrase: column for column, phrase in enumerate(phrases)})
        estimator = BoosTexter(self.rounds, self.smoothing)
        stumps = estimator.fit(features, examples.labels, examples.counts, intents=examples.intents).model_
        used, renumbered = np.unique(stumps.features, return_inverse=True)
        tested = [phrases[column] for column in used]
        readable = _common(tested, texts, examples.families)
        return StumpScorer(list(map(short_hash, tested)), readable, replace(stumps, features=renumbered))


def _common(phrases: list[str], texts: list[set[str]], families: Ints) -> list[str]:
    """Those that give nobody away: enough families said them, or they are just an entity's type."""
    wanted, users = set(phrases), defaultdict[str, set[int]](set)
    for held, family in zip(texts, families.tolist(), strict=True):
        for phrase in held & wanted:
            users[phrase].add(family)
    return [it for it in phrases if len(users[it]) >= _FAMILIES_TO_BE_READ or re.fullmatch(r"<\S+>", it)]
