"""Writes each intent's entry in the annotation guide from labelled utterances."""

import re
from collections import defaultdict
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from itertools import pairwise

import numpy as np

from intentry.core.arrays import Floats
from intentry.core.neighbours import Vectors
from intentry.core.records import IntentInfo
from intentry.discover.naming import Namer
from intentry.report.examples import affinities, close_groups, contrasting_pair, similarities, typical_and_varied
from intentry.report.guide import Contrast, Entry, GuideExample, Reference
from intentry.report.wording import one_line

_NEAR_MISSES = 4
_COMBINATIONS = 3
_EASY_LENGTH = 100  # characters; a longer example must earn the time that it takes to read
_LONGEST = 400
_MASKED_APPEAL = 1e-9  # so low that a masked example is shown only when the others have run out
_DOUBTFUL_APPEAL = 0.5
_HALTING_APPEAL = 0.7
_REPEAT_APPEAL = 0.6
_HANGUL = re.compile("[가-힣]")
_SQUARE_BRACKETS = str.maketrans("<>", "[]")


@dataclass(frozen=True, slots=True, kw_only=True)
class Candidate:
    """An utterance that may be shown, standing for `count` members of its family that have the same labels."""

    text: str
    tokens: str
    family: int
    language: str = "en"
    count: int = 1
    intents: tuple[str, ...] = ()
    refused: tuple[str, ...] = ()
    pinned: tuple[str, ...] = ()
    out_of_scope: bool = False
    fluent: bool = True
    """Whether it is free of fillers, stutters and markup."""


class EntryWriter:
    """`vectors` has a unit-length row per candidate, and `hide` is applied to every text that is shown."""

    def __init__(
        self,
        intents: Iterable[IntentInfo],
        candidates: Sequence[Candidate],
        vectors: Vectors,
        hide: Callable[[str], str],
    ) -> None:
        self._intents = sorted(intents, key=lambda i: (not i.domain, (i.domain or "").casefold(), i.name.casefold()))
        self._references = dict(zip((i.name for i in self._intents), _numbered(self._intents), strict=True))
        self._candidates, self._vectors, self._hide = candidates, vectors, hide
        self._with: dict[str, list[int]] = defaultdict(list)
        self._without: dict[str, list[int]] = defaultdict(list)
        for row, candidate in enumerate(candidates):
            for name in candidate.intents:
                self._with[name].append(row)
            for name in candidate.refused:
                self._without[name].append(row)
        self._members = [self._purest(self._with[intent.name]) for intent in self._intents]
        self._affinity = affinities(vectors, self._members)

    def entries(self, examples: int, labelled: Mapping[str, int], shares: Mapping[str, float]) -> tuple[Entry, ...]:
        phrases = self._phrases()
        has_domains = any(intent.domain for intent in self._intents)
        close = close_groups(self._affinity, self._members)
        entries = []
        for group, intent in enumerate(self._intents):
            rows = self._examples(group, examples)
            near_misses = self._near_misses(group, rows)
            combinations = self._combinations(intent.name, rows + near_misses)
            entries.append(
                Entry(
                    number=self._references[intent.name].number,
                    name=intent.name,
                    domain=intent.domain or ("Other intents" if has_domains else "Intents"),
                    description=intent.description,
                    includes=intent.includes,
                    excludes=intent.excludes,
                    labelled=labelled.get(intent.name, 0),
                    share=shares.get(intent.name),
                    phrases=phrases.get(group, ()),
                    examples=self._listed(rows, intent.name),
                    near_misses=self._listed(near_misses, intent.name),
                    contrasts=self._contrasts(group, close[group], rows + near_misses + combinations),
                    combinations=self._listed(combinations, intent.name),
                )
            )
        return tuple(entries)

    def out_of_scope(self, count: int) -> tuple[str, ...]:
        rows = [row for row, candidate in enumerate(self._candidates) if candidate.out_of_scope]
        return tuple(map(self._shown, self._choose(self._distinct(rows), count)))

    def _phrases(self) -> dict[int, tuple[str, ...]]:
        """Drawn only from utterances that need no mask, since a few words out of context cannot be masked."""
        plain = [row for row, it in enumerate(self._candidates) if self._hide(it.text) == it.text]
        groups = {group: np.flatnonzero(np.isin(plain, rows)) for group, rows in enumerate(self._members)}
        groups = {group: places for group, places in groups.items() if len(places) > 1}
        if not groups:
            return {}
        texts = [self._candidates[row] for row in plain]
        namer = Namer([it.tokens for it in texts], np.array([it.count for it in texts]), [it.language for it in texts])

        return {
            group: _readable(found.phrases, [texts[place] for place in places])
            for (group, places), found in zip(groups.items(), namer.describe(groups.values()), strict=True)
        }

    def _purest(self, rows: list[int]) -> list[int]:
        """Those that ask for one thing only, unless the intent never comes alone."""
        return [row for row in rows if len(self._candidates[row].intents) == 1] or rows

    def _examples(self, group: int, count: int) -> list[int]:
        name = self._intents[group].name
        pinned = self._distinct(row for row in self._with[name] if name in self._candidates[row].pinned)
        rows = self._distinct([*pinned, *self._members[group]])
        # An utterance that lies nearer another intent is more often a slip than a lesson.
        doubtful = self._affinity[rows].argmax(axis=1) != group
        return self._choose(rows, count, len(pinned), np.where(doubtful, _DOUBTFUL_APPEAL, 1).astype(np.float32))

    def _near_misses(self, group: int, shown: list[int]) -> list[int]:
        """Pinned counter-examples, then a varied few of the refused utterances that lie nearest."""
        name = self._intents[group].name
        nearest = sorted(self._without[name], key=lambda row: -self._affinity[row, group])
        pinned = self._distinct((row for row in nearest if name in self._candidates[row].pinned), apart_from=shown)
        rows = self._distinct(nearest, apart_from=shown + pinned)[: 3 * _NEAR_MISSES]
        return self._choose(pinned + rows, _NEAR_MISSES, len(pinned))

    def _combinations(self, name: str, shown: list[int]) -> list[int]:
        """One example for each of the commonest sets of intents that it comes in."""
        by_set = defaultdict(list)
        for row in self._distinct((r for r in self._with[name] if len(self._candidates[r].intents) > 1), shown):
            by_set[frozenset(self._candidates[row].intents)].append(row)
        commonest = sorted(by_set.values(), key=lambda rows: -sum(self._candidates[row].count for row in rows))
        return [self._choose(rows, 1)[0] for rows in commonest[:_COMBINATIONS]]

    def _contrasts(self, group: int, others: list[int], shown: list[int]) -> tuple[Contrast, ...]:
        contrasts = []
        for other in others:
            ours, theirs = self._side(group, other, shown), self._side(other, group, shown)
            if not ours or not theirs:
                continue
            lead = self._affinity[:, group] - self._affinity[:, other]
            row, column = contrasting_pair(
                similarities(self._vectors[ours], self._vectors[theirs]),
                (lead[ours], -lead[theirs]),
                (self._appeal(ours, shown), self._appeal(theirs, shown)),
            )
            shown = [*shown, ours[row], theirs[column]]
            reference = self._references[self._intents[other].name]
            contrasts.append(Contrast(reference, self._shown(ours[row]), self._shown(theirs[column])))
        return tuple(contrasts)

    def _side(self, group: int, other: int, shown: list[int]) -> list[int]:
        """Members of `group` that lack `other`. A family that the entry shows already keeps the same face."""
        rival = self._intents[other].name
        disputed = {self._candidates[row].family for row in self._with[rival]}
        rows = [row for row in self._members[group] if self._candidates[row].family not in disputed]
        return self._distinct(rows, apart_from=shown) + [row for row in rows if row in shown]

    def _choose(self, rows: list[int], count: int, given: int = 0, trust: Floats | float = 1) -> list[int]:
        if not rows:
            return []
        vectors = self._vectors[rows]
        weights = np.sqrt([self._candidates[row].count for row in rows], dtype=np.float32)
        chosen = typical_and_varied(similarities(vectors, vectors), weights, self._appeal(rows) * trust, count, given)
        return [rows[index] for index in chosen]

    def _appeal(self, rows: list[int], shown: Sequence[int] = ()) -> Floats:
        def appeal(candidate: Candidate) -> float:
            brevity = min(1, _EASY_LENGTH / (len(candidate.text) + 1))
            plain = self._hide(candidate.text) == candidate.text
            return brevity * (1 if plain else _MASKED_APPEAL) * (1 if candidate.fluent else _HALTING_APPEAL)

        return np.array(
            [appeal(self._candidates[row]) * (_REPEAT_APPEAL if row in shown else 1) for row in rows], np.float32
        )

    def _distinct(self, rows: Iterable[int], apart_from: Sequence[int] = ()) -> list[int]:
        """The first of each family. Two that read the same once masked are as good as one family."""
        seen: set[int | str] = set()
        kept = []
        for place, row in enumerate([*apart_from, *rows]):
            keys: set[int | str] = {self._candidates[row].family, self._hide(self._candidates[row].text)}
            if place >= len(apart_from) and seen.isdisjoint(keys):
                kept.append(row)
            seen |= keys
        return kept

    def _listed(self, rows: list[int], name: str) -> tuple[GuideExample, ...]:
        return tuple(
            GuideExample(
                self._shown(row),
                pinned=name in self._candidates[row].pinned,
                others=tuple(self._references[other] for other in self._candidates[row].intents if other != name),
            )
            for row in rows
        )

    def _shown(self, row: int) -> str:
        text = one_line(self._hide(self._candidates[row].text))  # masked first: a cut could hide a cue
        return text if len(text) <= _LONGEST else text[:_LONGEST].rsplit(" ", 1)[0] + " …"


def _readable(phrases: Iterable[str], members: Sequence[Candidate]) -> tuple[str, ...]:
    """Those that more than one member says, as people write them."""
    written = "\n".join(member.text for member in members).lower()
    # Without spaces, since a Chinese phrase has none and its tokens are characters.
    said = [(member.tokens.replace(" ", ""), member.count) for member in members]
    shared = (it for it in phrases if sum(count for tokens, count in said if it.replace(" ", "") in tokens) > 1)
    spaced = (_as_spaced(phrase, written) for phrase in shared)
    return tuple(phrase.translate(_SQUARE_BRACKETS) for phrase in spaced if not _starts_mid_word(phrase, written))


def _starts_mid_word(phrase: str, written: str) -> bool:
    """A Korean particle is a token of its own, but means nothing without the word before it."""
    first = re.escape(phrase.split()[0])
    before = re.findall(rf"(\w?){first}", written) if _HANGUL.match(phrase) else []
    return before.count("") < len(before) / 2


def _as_spaced(phrase: str, written: str) -> str:
    """Rejoin the tokens that people mostly write as one word: "메일 을" is "메일을"."""
    tokens = phrase.split()
    spaced = tokens[0]
    for left, right in pairwise(tokens):
        end = r"\S" if left.startswith("<") else re.escape(left)  # an entity stands for any value
        gaps = [] if (left + right).isascii() else re.findall(f"{end}( ?){re.escape(right)}", written)
        spaced += right if gaps.count("") > gaps.count(" ") else f" {right}"
    return spaced


def _numbered(intents: Sequence[IntentInfo]) -> list[Reference]:
    """1, 2, 3, or 1.1, 1.2, 2.1 where there are domains."""
    domains = list(dict.fromkeys(intent.domain or None for intent in intents))
    places = dict.fromkeys(domains, 0)
    references = []
    for intent in intents:
        places[domain := intent.domain or None] += 1
        prefix = f"{domains.index(domain) + 1}." if len(domains) > 1 else ""
        references.append(Reference(f"{prefix}{places[domain]}", intent.name))
    return references
