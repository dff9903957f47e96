"""Names and distinguishing phrases for groups of utterances."""

import re
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cache, lru_cache
from itertools import chain, count

import numpy as np
from numpy.typing import NDArray

from intentry.core.arrays import Ints
from intentry.discover.phrases import PhraseIndex
from intentry.text.languages import Languages, one_each
from intentry.text.masking import Kind, personal_data
from intentry.text.masking.spans import words_of

_MOST_READ = 250
_GROUPS_KEPT = 1000
_CANDIDATES = 25
_PHRASES = 5
# A longer phrase is rarer, but says more: "bill" alone is a topic, and "pay bill" a request.
_WORTH_BY_LENGTH = np.array([0, 1, 4.4, 5.9])
_ONE_CALLERS_WORTH = 0.25
_RARE = 0.05
_ENOUGH_TO_NAME = 0.1  # of a group, in one language
_SECOND_CHOICE = 0.2  # of the best score: below it, a taken name gets a number instead
_LEAST_FOR_PREDICATE = 0.2  # of a group
_LEAST_WORTH_OF_PREDICATE = 0.1
_BROADER = 1.3
_WHOLE = 0.5  # the fitness of a phrase that does not break off
_PREDICATE_AS_TOPIC = 0.7
_USES_A_WORD = 0.15  # of a group
_OWN_TOPIC = 0.4  # of a word's uses, in the groups that it names
_ENOUGH_TO_SCATTER, _SHARED, _SHORT = 8, 0.15, 3
_OWN_WORD = 0.7  # of a group: "agent" alone is a request, even if no sentence has it
_SOURCES_READ = 8
_PROPER_NOUN = 0.2
_INNER_CAPITAL = re.compile(r"(?<=[\w,] )[A-Z][a-z]+")
_NO_REQUEST = "names-and-other"


@dataclass(frozen=True)
class Description:
    name: str
    """Such as `pay-bill`. No two groups described together share one."""
    phrases: tuple[str, ...]
    """What sets the group apart, as callers say it: "pay my bill"."""
    example: int
    """The position of a text that shows what the name means."""
    is_request: bool
    """False for a group of greetings, values, people's names and the like."""
    shared: float
    """The share of the group that has its commonest keyword."""


@dataclass(frozen=True)
class _Found:
    """The phrases of a group, or of a sample of it."""

    members: Ints
    holders: Ints
    held: Ints
    """With `holders`, each pair of a member and a phrase that it holds."""
    phrases: Ints
    texts: Ints
    """For each of `phrases`, how many members hold it."""
    coverage: NDArray[np.float64]
    precision: NDArray[np.float64]

    def holding(self, phrase: int) -> Ints:
        return np.compress(self.held == phrase, self.holders)


class Namer:
    """Reads a log once, and then describes any groups of its texts against the rest.

    Each text is its `Processed.tokens` joined by spaces, so no date or number can reach a name. `counts` says how
    often each was said. In a log of several languages, all names are in one of them as far as the groups allow.
    No person's name reaches a name or a phrase; the texts as they were `said` show the rarer ones best.
    """

    def __init__(
        self, texts: Sequence[str], counts: Ints | None = None, languages: Languages = "en", said: Sequence[str] = ()
    ) -> None:
        self._said, self._personal_words = said or texts, cache(self._hidden_in)
        self._alone = lru_cache(_GROUPS_KEPT)(self._describe_alone)  # a merge leaves most groups as they were
        self._capitalised = cache(self._capitalised_in)
        codes = self._codes = one_each(languages, len(texts))
        self._index = PhraseIndex(texts, codes)
        # English comes first, as the language that most readers of a mixed log share. The commonest follow.
        spoken = Counter(codes)
        ranks = {code: rank for rank, code in enumerate(sorted(spoken, key=lambda code: (code != "en", -spoken[code])))}
        self._language_ranks = np.array([ranks[code] for code in codes], np.int64)
        # A wording said a hundred times counts for more than one said once, but must not drown the rest.
        self._weights = np.ones(len(texts)) if counts is None else np.sqrt(counts)
        self._totals = self._index.totals(self._weights)

    def describe(self, groups: Iterable[Ints]) -> Iterator[Description]:
        """One description for each group of positions, lazily. Earlier groups get first pick of the names."""
        taken: set[str] = set()
        for group in groups:
            description = self._alone(group.astype(np.int64).tobytes())
            if description.name in taken:
                description = self._describe(self._found(group), taken)
            taken.add(description.name)
            yield description

    def _describe_alone(self, group: bytes) -> Description:
        return self._describe(self._found(np.frombuffer(group, np.int64)), set())

    def _in_one_language(self, members: Ints) -> Ints:
        ranks = self._language_ranks[members]
        sizes = np.bincount(ranks)
        enough = sizes >= min(max(2, _ENOUGH_TO_NAME * len(members)), sizes.max())
        return members[np.flatnonzero(ranks == enough.argmax())]

    def topics(self, groups: Iterable[Sequence[Ints]]) -> list[str]:
        """A name of its own for each group of groups: the word that most of its parts share, or else its largest's."""
        names: list[str] = []
        for parts in groups:
            names.append(_numbered(self._shared_word(parts) or self._after_largest(parts), set(names)))
        return names

    def _shared_word(self, parts: Sequence[Ints]) -> str | None:
        index, found = self._index, [self._found(part) for part in parts]
        phrases, positions = np.unique(np.concatenate([it.phrases for it in found]), return_inverse=True)
        coverage = np.concatenate([it.coverage for it in found])
        users = np.bincount(positions, coverage >= _USES_A_WORD)
        precision = np.bincount(positions, np.concatenate([it.precision for it in found])).clip(max=1)
        fits = (2 * users > len(parts)) & (precision >= _OWN_TOPIC) & (index.lengths[phrases] == 1)
        fits &= index.fitness[phrases] >= _WHOLE  # not "up" or "get"
        scores = fits * np.bincount(positions, np.sqrt(coverage)) * precision**0.5 * index.fitness[phrases].clip(max=1)
        scores[index.has_predicate[phrases]] *= _PREDICATE_AS_TOPIC
        for phrase in phrases[np.argsort(-scores, kind="stable")[: np.count_nonzero(scores)]].tolist():
            holders, wording = np.concatenate([it.holding(phrase) for it in found]), index.wording(phrase)
            if not self._is_personal(wording.text, holders) and not self._is_proper(phrase, holders):
                return wording.name
        return None

    def _after_largest(self, parts: Sequence[Ints]) -> str:
        largest = sorted(parts, key=lambda part: -(self._weights[part] ** 2).sum())
        names = [it.name for it in self.describe(largest[:2])]
        return "-and-".join(names if len(parts) <= 2 else [names[0], "others"])

    def _found(self, group: Ints) -> _Found:
        members = self._in_one_language(group)
        weight = self._weights[members].sum()
        if len(members) > _MOST_READ:
            members = members[np.linspace(0, len(members) - 1, _MOST_READ).astype(int)]
        holders, held = self._index.phrases_in(members)
        phrases, positions = np.unique(held, return_inverse=True)
        coverage = np.bincount(positions, self._weights[holders]) / self._weights[members].sum()
        precision = np.minimum(coverage * weight / self._totals[phrases], 1)
        return _Found(members, holders, held, phrases, np.bincount(positions), coverage, precision)

    def _describe(self, found: _Found, taken: set[str]) -> Description:
        index, members, phrases = self._index, found.members, found.phrases
        scores = found.coverage**1.15 * found.precision**0.5
        scores *= _WORTH_BY_LENGTH[index.lengths[phrases]] * index.fitness[phrases]
        if len(members) > 1:
            scores[found.texts == 1] *= _ONE_CALLERS_WORTH
        best = np.argsort(-scores, kind="stable")[:_CANDIDATES]
        for at in best.tolist():
            scores[at] *= _PROPER_NOUN if self._is_proper(phrases[at], found.holding(phrases[at])) else 1
        best = best[np.argsort(-scores[best], kind="stable")]
        ranked = phrases[best].tolist()

        def is_fit_to_show(phrase: int) -> bool:
            return not self._is_personal(index.wording(phrase).text, found.holding(phrase))

        bare = members[index.lack_keywords(members)]
        bare_share = self._weights[bare].sum() / self._weights[members].sum()
        is_request, only_details = False, bool(index.gives_detail[members].mean() >= 0.5)
        if bare_share >= 0.5 or found.coverage.max() < min(bare_share, _RARE):  # a group of "yes", "thanks" or numbers
            example = self._ordinary(bare)
            name = index.opening(example) or "no-words"
        elif (only_details and found.coverage[best[0]] < _LEAST_FOR_PREDICATE) or (
            self._are_short(members) and (self._is_scattered(found, best[0]) or not is_fit_to_show(ranked[0]))
        ):
            name, example, ranked = _NO_REQUEST, self._ordinary(members), []
        elif first := next(([it] for it in ranked if is_fit_to_show(it)), None):
            fitting = ranked[: np.count_nonzero(scores[best] >= _SECOND_CHOICE * scores.max())]
            named = ((it, self._as_request(it, found, scores)) for it in chain(filter(is_fit_to_show, fitting), first))
            preferred = next(named)
            chosen, name = next((it for it in chain([preferred], named) if it[1] not in taken), preferred)
            example, is_request = self._ordinary(found.holding(chosen)), not only_details
        else:
            name, example = _NO_REQUEST, self._ordinary(members)
        shared = float(found.coverage.max(initial=0))
        return Description(_numbered(name, taken), self._varied(ranked, is_fit_to_show), example, is_request, shared)

    def _as_request(self, topic: int, found: _Found, scores: NDArray[np.float64]) -> str:
        """A phrase's name, with what the group wants done or says is wrong if the phrase lacks that."""
        index, phrases = self._index, found.phrases
        name = index.wording(topic).name
        if index.has_predicate[topic]:
            return name
        single = index.has_predicate[phrases] & (index.lengths[phrases] == 1) & (found.texts > 1)
        worth = single * (found.coverage >= _LEAST_FOR_PREDICATE) * found.coverage * found.precision**0.5
        verb, predicate = index.finding(found.members), int(worth.argmax())
        if verb:  # "branch", and not "branch close to my house"
            words = np.flatnonzero(index.lengths[phrases] == 1)
            broadest = words[scores[words].argmax()]
            if found.coverage[broadest] >= _BROADER * found.coverage[phrases == topic][0]:
                word = index.wording(phrases[broadest]).name
                name = word if word in name.split("-") else name
        elif worth[predicate] >= _LEAST_WORTH_OF_PREDICATE:
            stem = index.stems(phrases[predicate])[0]
            common = np.flatnonzero((found.coverage >= found.coverage[predicate] / 2) & (index.lengths[phrases] > 1))
            for phrase in phrases[common[np.argsort(-scores[common], kind="stable")]].tolist():
                wording = index.wording(phrase)
                whole = stem in index.stems(phrase) and index.fitness[phrase] >= _WHOLE
                if whole and not self._is_personal(wording.text, found.holding(phrase)):
                    return wording.name
            verb = None if index.is_negation(phrases[predicate]) else index.wording(phrases[predicate]).name
        return name if verb is None or verb in name.split("-") else f"{verb}-{name}"

    def _is_scattered(self, found: _Found, best: int) -> bool:
        """Whether short answers are like people's names: they share next to nothing, or only what is in no sentence."""
        if len(found.members) >= _ENOUGH_TO_SCATTER and found.coverage[found.texts > 1].max(initial=0) < _SHARED:
            return True
        holders = self._index.holders(phrase := found.phrases[best])
        sentences = holders[self._index.text_lengths[holders] > _SHORT]
        if len(sentences):
            return self._is_personal(self._index.wording(phrase).text, sentences)
        is_word = self._index.has_predicate[phrase] or self._index.lengths[phrase] > 1
        return not is_word and found.coverage[best] < _OWN_WORD

    def _is_proper(self, phrase: int, holders: Ints) -> bool:
        """Whether it has a word that English gives a capital, as it does a place: flight-chicago is no intent."""
        some = [it for it in holders[:: len(holders) // _SOURCES_READ + 1].tolist() if self._codes[it] == "en"]
        capitals = Counter(word for text in some for word in self._capitalised(text))
        return bool(capitals) and any(2 * capitals[it] > len(some) for it in self._index.wording(phrase).text.split())

    def _capitalised_in(self, position: int) -> set[str]:
        text = self._said[position]
        return set() if text.istitle() else {word.lower() for word in _INNER_CAPITAL.findall(text)}

    def _are_short(self, texts: Ints) -> bool:
        return bool(np.median(self._index.text_lengths[texts]) <= _SHORT)

    def _is_personal(self, phrase: str, holders: Ints) -> bool:
        """Whether these texts, as they were said, mostly have one of its words as part of a name or an address."""
        some = holders[:: len(holders) // _SOURCES_READ + 1].tolist()
        hidden = Counter(word for text in some for word in self._personal_words(text))
        return any(2 * hidden[word] >= len(some) for word in phrase.split())

    def _hidden_in(self, position: int) -> set[str]:
        text = self._said[position]
        spans = (span for span in personal_data(text) if span.kind in (Kind.NAME, Kind.ADDRESS, Kind.EMAIL))
        return {word.key.removesuffix("'s") for span in spans for word in words_of(text[span.start : span.end])}

    def _ordinary(self, texts: Ints) -> int:
        """The most repeated of these texts, and among equals a rather short one."""
        texts = texts[self._weights[texts] == self._weights[texts].max()]
        return int(texts[np.argsort(self._index.text_lengths[texts], kind="stable")[len(texts) // 3]])

    def _varied(self, ranked: list[int], is_fit_to_show: Callable[[int], bool]) -> tuple[str, ...]:
        """The best phrases, passing over those that add no word to the ones before."""
        chosen: list[str] = []
        seen: set[int] = set()
        for phrase in ranked:
            if not all(stem in seen for stem in self._index.stems(phrase)) and is_fit_to_show(phrase):
                seen.update(self._index.stems(phrase))
                chosen.append(self._index.wording(phrase).text)
                if len(chosen) == _PHRASES:
                    break
        return tuple(dict.fromkeys(chosen))


def _numbered(name: str, taken: set[str]) -> str:
    return name if name not in taken else next(f"{name}-{n}" for n in count(2) if f"{name}-{n}" not in taken)
