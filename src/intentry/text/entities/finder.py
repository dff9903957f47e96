"""Chooses among the matches of grammars and value lists, longest first."""

from bisect import bisect_left, bisect_right
from collections.abc import Iterator, Mapping, Sequence
from functools import cached_property
from typing import NamedTuple

import regex

from intentry.text.entities.grammars.compiled import CompiledGrammar
from intentry.text.entities.grammars.recogniser import Recogniser
from intentry.text.entities.values import value_of
from intentry.text.normalisation.edits import Rewritten
from intentry.text.normalisation.folding import fold

PhraseLists = Mapping[str, Mapping[str, str]]
"""Entity type -> normalised phrase, its tokens joined by spaces -> the value that it stands for."""

_PRIVATE_DIGITS = 7


class TokenisedText:
    """A rewritten text, cut into tokens."""

    def __init__(self, draft: Rewritten, tokeniser: regex.Pattern[str]) -> None:
        self._draft, self._tokeniser = draft, tokeniser
        self.text = draft.text
        self.tokens: list[str] = tokeniser.findall(draft.text)

    @cached_property
    def _spans(self) -> list[tuple[int, int]]:
        return [found.span() for found in self._tokeniser.finditer(self.text)]

    @cached_property
    def _original_spans(self) -> list[tuple[int, int]]:
        return [self._draft.original_span(*span) for span in self._spans]

    def text_of(self, first: int, end: int) -> str:
        return self.text[self._spans[first][0] : self._spans[end - 1][1]]

    def original_span(self, first: int, end: int) -> tuple[int, int]:
        return self._draft.original_span(self._spans[first][0], self._spans[end - 1][1])

    def tokens_from(self, start: int, end: int) -> tuple[int, int]:
        """The first token that came from a span of the original, and the one after the last."""
        spans = self._original_spans
        return bisect_right(spans, start, key=lambda s: s[1]), bisect_left(spans, end, key=lambda s: s[0])


class Match(NamedTuple):
    first: int
    end: int
    type: str
    value: str | None
    """None for a built-in type, whose value is worked out only if the match is chosen."""


class EntityFinder:
    def __init__(
        self,
        lists: PhraseLists,
        own: Sequence[CompiledGrammar],
        library: CompiledGrammar | None,
        tokeniser: regex.Pattern[str],
        language: str,
    ) -> None:
        self._tokeniser, self._language = tokeniser, language
        self._own = [Recogniser(grammar) for grammar in own]
        self._library = Recogniser(library, timed=False) if library else None
        self._phrases: dict[str, tuple[str, str] | None] = {}  # None marks the beginning of a longer phrase
        for entity_type, phrases in lists.items():
            for phrase, value in phrases.items():
                for space in regex.finditer(" ", phrase):
                    self._phrases.setdefault(phrase[: space.start()], None)
                self._phrases[phrase] = self._phrases.get(phrase) or (entity_type, value)

    def find(self, original: str, tokenised: TokenisedText) -> list[Match]:
        """Matches that do not overlap, in order. At equal length a project's own come before the built-in ones."""
        candidates = [*self._listed(tokenised.tokens)] if self._phrases else []
        if self._own:
            candidates += self._of_own_grammars(original, tokenised)
        if self._library:
            candidates += _matches(self._library, tokenised.tokens)
        chosen, taken = [], set[int]()
        for match in sorted(candidates, key=lambda match: match.first - match.end):
            if taken.isdisjoint(places := range(match.first, match.end)):
                taken.update(places)
                value = match.value or value_of(match.type, tokenised.tokens[match.first : match.end])
                chosen.append(match._replace(value=value))
        return sorted(chosen)

    def _listed(self, tokens: Sequence[str]) -> Iterator[Match]:
        for first, phrase in enumerate(tokens):
            end = first + 1
            while phrase in self._phrases:
                if listed := self._phrases[phrase]:
                    yield Match(first, end, *listed)
                if end == len(tokens):
                    break
                phrase, end = f"{phrase} {tokens[end]}", end + 1

    def _of_own_grammars(self, original: str, tokenised: TokenisedText) -> Iterator[Match]:
        """A grammar for "twenty" then "one" cannot match "21", so the text is also read as it was said."""
        draft = Rewritten(original)
        fold(draft, self._language)
        said = TokenisedText(draft, self._tokeniser) if draft.text != tokenised.text else None
        for recogniser in self._own:
            matches = _matches(recogniser, tokenised.tokens)
            for match in _matches(recogniser, said.tokens) if said else ():
                start, stop = said.original_span(match.first, match.end) if said else (0, 0)
                first, end = tokenised.tokens_from(start, stop)
                # "twenty" alone is no match if it is part of the number twenty-one.
                if first < end and start <= (span := tokenised.original_span(first, end))[0] and span[1] <= stop:
                    matches.append(Match(first, end, match.type, None))
            yield from (match._replace(value=tokenised.text_of(match.first, match.end)) for match in matches)


def _matches(recogniser: Recogniser, tokens: Sequence[str]) -> list[Match]:
    """Apply the special rules: nothing may overlap an <except>, and a <cued> must follow a <cue>."""
    if not (found := recogniser.find(tokens)):
        return []
    barred = {(f.start.type, at) for f in found if f.start.role == "except" for at in range(f.first, f.end)}
    cues = {(f.start.type, f.end) for f in found if f.start.role == "cue"}
    return [
        Match(first, end, start.type, None)
        for first, end, start in sorted(found, key=lambda f: recogniser.rank[f.start])
        if start.role == "match" or (start.role == "cued" and (start.type, first) in cues)
        if not barred or all((start.type, at) not in barred for at in range(first, end))
    ]


def without_personal_data(words: list[str]) -> list[str]:
    """Hide addresses and long numbers that no grammar took, whichever grammars are switched off."""
    hidden: list[str] = []
    run: list[str] = []
    for word in [*words, ""]:
        if not word.isalpha() and not word.startswith("<") and any(map(str.isdigit, word)) and "@" not in word:
            run.append(word)
            continue
        if run:
            hidden += ["<number>"] if sum(map(str.isdigit, "".join(run))) >= _PRIVATE_DIGITS else run
            run = []
        hidden.append("<email>" if "@" in word and not word.startswith("<") else word)
    return hidden[:-1]
