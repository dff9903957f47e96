"""What a log says of each of its turns. Every conversation has an opening request, so the log can teach itself what
requests look like, what the other party says around them, and how conversations end."""

from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from itertools import pairwise

import numpy as np
from scipy.sparse import csr_array
from scipy.special import expit
from sklearn.feature_extraction import FeatureHasher
from sklearn.linear_model import LogisticRegression, Ridge
from sklearn.preprocessing import normalize

from intentry.core.arrays import Bools, Floats, Ints
from intentry.discover.requests.wording import NUMBER, asks, courtesies, invites, is_vague, substance, words_in
from intentry.discover.vocabulary import vocabulary

_FOLDS = 4
_MOST_TAUGHT = 16_000  # turns
_MOST_WORDS = 80  # of a turn
_COMMON_WORDS = 60
_STEM = 5  # letters
_EARLY_TURNS, _ECHO_TURNS = 4, 3
_FULL_LENGTH = 6  # words
_AGREEMENT = 0.75
_FEW_CONVERSATIONS = 10
_PERSON_ODDS = 2
_MORE = frozenset({"also", "another", "too"})

Words = Sequence[str]


class TurnSignals:
    """Turns come in the order said, conversation by conversation. `known` is 1 where a person has said that a turn is
    a request, -1 where they have said that it is none, and otherwise 0."""

    def __init__(self, texts: Sequence[str], prompts: Sequence[str], conversation_of: Ints, known: Ints) -> None:
        self.known = known
        self._is_first: Bools = np.diff(conversation_of, prepend=-1) != 0
        self._starts, self._conversation_of = np.flatnonzero(self._is_first), np.cumsum(self._is_first) - 1
        self._left = np.append(self._starts[1:], len(texts))[self._conversation_of] - np.arange(len(texts)) - 1
        self._texts, self._prompts = _Texts(texts), _Texts(prompts)
        self._grams = self._texts.matrix(_grams)
        self._lengths = self._texts.each(lambda text: 0 if is_vague(text) else len(substance(text)))
        self._asks = self._texts.of_words(asks)
        self.bare: Bools = self._lengths == 0
        fullness = np.minimum(self._lengths, _FULL_LENGTH) * (1 + 2 * self._asks)
        self.openings = self._likely_openings(fullness)
        # The fewer conversations there are to learn from, the more a turn's length decides.
        prior = fullness ** (_FEW_CONVERSATIONS / (_FEW_CONVERSATIONS + len(self._starts)))
        for _ in range(2):
            self.like_opening = self.like(self.openings)
            self.openings = self._first_near_best(expit(self.like_opening) * prior)

    def like(self, chosen: Bools) -> Floats:
        """The log-odds that each turn's words are those of a chosen turn, or of one that a person took."""
        return self._learnt(self._grams, np.where(self.known == 0, chosen, self.known > 0), strength=3)

    def corrected(self, odds: Floats) -> Floats:
        """Where people have overruled these log-odds, turns with like words move the same way."""
        decided = np.flatnonzero(self.known)
        errors = np.where(odds * self.known < 0, _PERSON_ODDS * self.known - odds, 0)[decided]
        if not errors.any() or not self._grams.shape[1]:
            return odds
        correction = Ridge(fit_intercept=False, solver="sparse_cg").fit(self._grams[decided], errors)
        return np.asarray(odds + correction.predict(self._grams))

    def table(self) -> dict[str, Floats]:
        """Each signal by name, for every turn."""
        texts = self._texts
        counts = Counter(word for words in texts.by_turn() for word in sorted(words))
        common = {word for word, _ in counts.most_common(_COMMON_WORDS)} | vocabulary("en").function
        shapes = texts.matrix(lambda words: _runs(["^", *(it if it in common else "_" for it in words)], 3))
        signals = {
            "shaped like an opening": self._learnt(shapes, self.openings),
            "asks": self._asks,
            "asks for more": texts.of_words(lambda words: not _MORE.isdisjoint(words)),
            "length": np.log1p(self._lengths),
            "has a number": texts.of_words(lambda words: NUMBER in words),
            "last": (self._left == 0) & (self._asks == 0),
            "last but one": self._left == 1,
        }
        signals |= self._news() | self._other_party()
        return {name: np.asarray(values, np.float32) for name, values in signals.items()}

    def _likely_openings(self, fullness: Floats) -> Bools:
        """Before anything is learnt: an early turn that says much. If that is often not the first turn that asks or
        is invited, then callers first have to say who they are, and those turns are taken instead."""
        spoken = np.cumsum(~self.bare)
        early = spoken - (spoken - ~self.bare)[self._starts][self._conversation_of] <= _EARLY_TURNS
        cued = np.maximum(self._asks, self._prompts.of_words(invites)) * ~self.bare
        first_cued = self._first_near_best(cued) & (cued > 0)
        long = self._first_near_best(np.minimum(self._lengths, _FULL_LENGTH) * early)
        disagree = first_cued.sum() >= len(self._starts) / 3 and long[first_cued].mean() < _AGREEMENT
        return np.asarray(first_cued if disagree else self._first_near_best(fullness * early))

    def _first_near_best(self, scores: Floats) -> Bools:
        """Each conversation's first turn that scores half its best."""
        scores = np.where(self.known == 0, scores, np.where(self.known > 0, scores.max(), -1))
        best = np.maximum.reduceat(scores, self._starts)[self._conversation_of]
        near = np.flatnonzero(scores >= np.minimum(best / 2, best))
        first = np.zeros(len(scores), bool)
        first[near[np.unique(self._conversation_of[near], return_index=True)[1]]] = True
        return first

    def _other_party(self) -> dict[str, Floats]:
        prompts = self._prompts
        grams, prompted = prompts.matrix(_grams), prompts.of_words(bool) > 0
        replies = self._learnt(grams, np.roll(self.openings, 1) & ~self._is_first, prompted) * prompted
        closes = self._learnt(grams, self._left == 0, prompted) * prompted
        questions = prompts.of_words(lambda words: "?" in words) * (closes <= 0)

        def following(values: Floats) -> Floats:
            return np.asarray(np.roll(values, -1) * (self._left > 0))

        return {
            "prompted": prompted.astype(np.float32),
            "answers a question": questions,
            "answers the reply to a request": replies,
            "goes on after a closing": np.maximum(closes, 0) * (self._left > 1),
            "gets a question": following(questions),
            "gets the reply to a request": following(replies),
            "gets a closing": following(closes),
        }

    def _news(self) -> dict[str, Floats]:
        """A later request brings words that are new to its conversation, that open others, and that are taken up."""
        plain = vocabulary("en").function | courtesies()
        said = self._texts.by_turn(lambda words: {word[:_STEM] for word in words if word not in plain})
        heard = self._prompts.by_turn(lambda words: {word[:_STEM] for word in words if word not in plain})
        anywhere = Counter(stem for stems in said for stem in stems)
        opening = Counter(stem for at in np.flatnonzero(self.openings).tolist() for stem in said[at])
        seen, rows = set[str](), []
        places = zip(self._is_first.tolist(), self.openings.tolist(), self._left.tolist(), strict=True)
        for at, (is_first, opens, left) in enumerate(places):
            seen = set() if is_first else seen
            seen |= heard[at]
            new, soon = said[at] - seen, slice(at + 1, at + 1 + min(left, _ECHO_TURNS))
            topical = max(((opening[stem] - opens) / (anywhere[stem] + 1) for stem in new), default=0)
            echoes = sum(any(stem in stems for stems in (*said[soon], *heard[soon])) for stem in new)
            rows.append((topical**0.5, min(echoes, 2), len(new) / max(len(said[at]), 1)))
            seen |= new
        return dict(zip(("new topic", "taken up", "new words"), np.array(rows, np.float32).T, strict=True))

    def _learnt(
        self, features: csr_array, targets: Bools, among: Bools | bool = True, *, strength: float = 1
    ) -> Floats:
        """Log-odds from a model that has not seen the turn's conversation; 0 where there is nothing to learn from."""
        rounds, fold_of = np.divmod(self._conversation_of, _FOLDS)
        sampled = rounds % (len(targets) // _MOST_TAUGHT + 1) == 0
        odds = np.zeros(len(targets), np.float32)
        for fold in range(_FOLDS):
            taught, asked = np.flatnonzero(sampled & among & (fold_of != fold)), np.flatnonzero(fold_of == fold)
            if len(asked) and features.shape[1] and len(np.unique(targets[taught])) == 2:
                model = LogisticRegression(
                    C=strength, class_weight="balanced", solver="liblinear", dual=True, tol=0.1, random_state=0
                )
                model.fit(features[taught], targets[taught])
                odds[asked] = model.decision_function(features[asked])
        return odds


class _Texts:
    """Logs repeat themselves, so each distinct text is read once."""

    def __init__(self, texts: Sequence[str]) -> None:
        places: dict[str, int] = {}
        self._place_of = np.array([places.setdefault(text, len(places)) for text in texts], np.int64)
        self._distinct, self._words = list(places), [words_in(text)[:_MOST_WORDS] for text in places]

    def each(self, measure: Callable[[str], float]) -> Floats:
        return np.array(list(map(measure, self._distinct)), np.float32)[self._place_of]

    def of_words(self, measure: Callable[[Words], float]) -> Floats:
        return np.array(list(map(measure, self._words)), np.float32)[self._place_of]

    def by_turn(self, pick: Callable[[Words], set[str]] = set) -> list[set[str]]:
        picked = list(map(pick, self._words))
        return [picked[place] for place in self._place_of.tolist()]

    def matrix(self, terms: Callable[[Words], Iterable[str]]) -> csr_array:
        """TF-IDF of the terms that two or more turns have."""
        hasher = FeatureHasher(input_type="string", alternate_sign=False, dtype=np.float32)
        present = csr_array(hasher.transform(map(terms, self._words)))[self._place_of].sign()
        turns = np.bincount(present.indices, minlength=present.shape[1])
        kept = np.flatnonzero(turns > 1)
        weighted = csr_array(present[:, kept] * (1 + np.log(len(self._place_of) / turns[kept])).astype(np.float32))
        return normalize(weighted) if len(kept) else weighted


def _grams(words: Words) -> list[str]:
    """Words, pairs of them, and their beginnings, which stand in for stems in any language."""
    return [*words, *map(" ".join, pairwise(["^", *words, "$"])), *(f"{word[:4]}-" for word in words if len(word) > 3)]


def _runs(words: Words, longest: int) -> list[str]:
    return [" ".join(words[at : at + size]) for size in range(1, longest + 1) for at in range(len(words) - size + 1)]
