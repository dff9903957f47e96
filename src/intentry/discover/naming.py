"""Names and distinguishing phrases for groups of utterances."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import count

import numpy as np

from intentry.core.arrays import Ints
from intentry.discover.phrases import PhraseIndex
from intentry.text.languages import Languages, one_each

_MOST_READ = 250
_CANDIDATES = 25
_PHRASES = 5
# A longer phrase is rarer, but says more: "bill" alone is a topic, and "pay bill" a request.
_WORTH_BY_LENGTH = np.array([0, 1, 4.4, 5.9])
_ONE_CALLERS_WORTH = 0.25
_RARE = 0.05
_ENOUGH_TO_NAME = 0.1  # of a group, in one language
_SECOND_CHOICE = 0.2  # of the best score: below it, a taken name gets a number instead


@dataclass(frozen=True)
class Description:
    name: str
    """Such as `pay-bill`. No two groups described together share one."""
    phrases: tuple[str, ...]
    """What sets the group apart, as callers say it: "pay my bill"."""
    example: int
    """The position of a text that shows what the name means."""


class Namer:
    """Reads a log once, and then describes any groups of its texts against the rest.

    Each text is its `Processed.tokens` joined by spaces, so no date or number can reach a name. `counts` says how
    often each was said. In a log of several languages, all names are in one of them as far as the groups allow.
    """

    def __init__(self, texts: Sequence[str], counts: Ints | None = None, languages: Languages = "en") -> None:
        codes = one_each(languages, len(texts))
        self._index = PhraseIndex(texts, codes)
        # English comes first, as the language that most readers of a mixed log share. The commonest follow.
        said = Counter(codes)
        ranks = {code: rank for rank, code in enumerate(sorted(said, key=lambda code: (code != "en", -said[code])))}
        self._language_ranks = np.array([ranks[code] for code in codes], np.int64)
        # A wording said a hundred times counts for more than one said once, but must not drown the rest.
        self._weights = np.ones(len(texts)) if counts is None else np.sqrt(counts)
        self._totals = self._index.totals(self._weights)

    def describe(self, groups: Iterable[Ints]) -> Iterator[Description]:
        """One description for each group of positions, lazily. Earlier groups get first pick of the names."""
        taken: set[str] = set()
        for group in groups:
            read = members = self._in_one_language(group)
            if len(members) > _MOST_READ:
                read = members[np.linspace(0, len(members) - 1, _MOST_READ).astype(int)]
            yield self._describe(read, self._weights[members].sum(), taken)

    def _in_one_language(self, members: Ints) -> Ints:
        ranks = self._language_ranks[members]
        sizes = np.bincount(ranks)
        enough = sizes >= min(max(2, _ENOUGH_TO_NAME * len(members)), sizes.max())
        return members[np.flatnonzero(ranks == enough.argmax())]

    def _describe(self, members: Ints, weight: float, taken: set[str]) -> Description:
        """`members` may be a sample of a group whose whole `weight` is given."""
        index = self._index
        holders, held = index.phrases_in(members)
        phrases, positions = np.unique(held, return_inverse=True)
        coverage = np.bincount(positions, self._weights[holders]) / self._weights[members].sum()
        precision = np.minimum(coverage * weight / self._totals[phrases], 1)
        scores = coverage**1.15 * precision**0.5 * _WORTH_BY_LENGTH[index.lengths[phrases]] * index.fitness[phrases]
        if len(members) > 1:
            scores[np.bincount(positions) == 1] *= _ONE_CALLERS_WORTH
        best = np.argsort(-scores, kind="stable")[:_CANDIDATES]
        ranked = phrases[best].tolist()

        bare = members[index.lack_keywords(members)]
        bare_share = self._weights[bare].sum() / self._weights[members].sum()
        if bare_share >= 0.5 or coverage.max() < min(bare_share, _RARE):  # a group of "yes", "thanks" or numbers
            example = self._ordinary(bare)
            name = index.opening(example) or "no-words"
        else:
            fitting = ranked[: np.count_nonzero(scores[best] >= _SECOND_CHOICE * scores.max())]
            chosen = next((phrase for phrase in fitting if index.wording(phrase).name not in taken), ranked[0])
            name, example = index.wording(chosen).name, self._ordinary(holders[held == chosen])
        taken.add(name := _numbered(name, taken))
        return Description(name, self._varied(ranked), example)

    def _ordinary(self, texts: Ints) -> int:
        """The most repeated of these texts, and among equals a rather short one."""
        texts = texts[self._weights[texts] == self._weights[texts].max()]
        return int(texts[np.argsort(self._index.text_lengths[texts], kind="stable")[len(texts) // 3]])

    def _varied(self, ranked: list[int]) -> tuple[str, ...]:
        """The best phrases, passing over those that add no word to the ones before."""
        chosen: list[str] = []
        seen: set[int] = set()
        for phrase in ranked:
            if not all(stem in seen for stem in self._index.stems(phrase)):
                seen.update(self._index.stems(phrase))
                chosen.append(self._index.wording(phrase).text)
                if len(chosen) == _PHRASES:
                    break
        return tuple(dict.fromkeys(chosen))


def _numbered(name: str, taken: set[str]) -> str:
    return name if name not in taken else next(f"{name}-{n}" for n in count(2) if f"{name}-{n}" not in taken)
