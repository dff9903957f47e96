"""BoosTexter as a method: trained on words, phrases and entity types."""

from collections import Counter
from dataclasses import dataclass, replace

import numpy as np

from intentry.detect.boostexter import BoosTexter
from intentry.detect.estimator import check_number
from intentry.model.examples import Examples
from intentry.model.papers.boostexter_scorer import StumpScorer, phrases_of, presence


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
        return StumpScorer([phrases[column] for column in used], replace(stumps, features=renumbered))
