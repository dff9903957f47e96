"""Finds every stretch of an utterance that a context-free grammar accepts.

This is Earley's algorithm, so left recursion, ambiguity and empty rules all work. One change makes it fast: an item
points to the *state* in which it began, not to a position. A state then says nothing of where it stands in a text, so
equal states are shared and each step is remembered. After a few utterances, reading a word is one dictionary look-up.
"""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from math import inf
from time import monotonic
from typing import NamedTuple

import regex

from intentry.core.errors import InputError
from intentry.text.entities.grammars.compiled import CompiledGrammar, Start, Symbol, is_pattern, rules_that_can_end
from intentry.text.patterns import PATTERN_SECONDS, compile_pattern

# Bounding a match keeps the time linear in the length of the utterance.
MAX_MATCH_TOKENS = 40
MAX_MATCH_CHARACTERS = 200

_SECONDS_PER_UTTERANCE = 5.0
_MAX_REMEMBERED = 1_000_000
_FEW = 15
"""A grammar with more single letters than this holds an alphabet."""

_Item = tuple[int, "_State"]
"""A place in a production, and the state in which that production began."""


class Found(NamedTuple):
    first: int
    end: int
    start: Start


class _Predictions(NamedTuple):
    """The productions that may begin in a state: for each first symbol, the places just after it."""

    after: dict[Symbol, list[int]]
    patterns: list[str]


class _State:
    __slots__ = ("accepts", "after", "is_first", "patterns", "predicted", "steps")

    def __init__(self, after: dict[Symbol, list[_Item]], predicted: _Predictions, accepts: Sequence[Start]) -> None:
        self.after, self.predicted, self.accepts = after, predicted.after, accepts
        self.patterns = {*predicted.patterns, *(str(symbol) for symbol in after if is_pattern(symbol))}
        self.steps: dict[str, _State | None] = {}
        self.is_first = False

    def advanced(self, symbol: Symbol) -> list[_Item]:
        return [*self.after.get(symbol, ()), *((place, self) for place in self.predicted.get(symbol, ()))]


class Recogniser:
    """Safe to share between threads: at worst, two of them work out the same state."""

    def __init__(self, grammar: CompiledGrammar, *, timed: bool = True) -> None:
        """Only a grammar that is known to be quick should go untimed."""
        self._seconds = _SECONDS_PER_UTTERANCE if timed else inf
        self._pattern_seconds = PATTERN_SECONDS if timed else None
        self._grammar = grammar
        self.rank = {start: rank for rank, start in enumerate(grammar.starts)}
        self._symbols: list[Symbol | None] = []  # all productions end to end, each closed by None
        self._rule_ending_at: dict[int, int] = {}
        self._beginnings: dict[int, list[int]] = defaultdict(list)
        for rule, body in grammar.productions:
            self._beginnings[rule].append(len(self._symbols))
            self._symbols += [*body, None]
            self._rule_ending_at[len(self._symbols) - 1] = rule
        self._nullable = rules_that_can_end(grammar.productions, with_terminals=False)
        terminals = {symbol for symbol in self._symbols if isinstance(symbol, str)}
        self._patterns = {
            t: compile_pattern(t[1:-1], grammar.name, regex.IGNORECASE) for t in terminals if is_pattern(t)
        }
        self._literals = terminals - self._patterns.keys()
        self._longest_literal = max(map(len, self._literals), default=0)
        self._spells_words = not grammar.spaces and sum(len(t) == 1 and t.islower() for t in self._literals) > _FEW
        self._forget()

    def find(self, tokens: Sequence[str]) -> list[Found]:
        if self._remembered > _MAX_REMEMBERED:
            self._forget()
        found: list[Found] = []
        first_state, seconds_left = self._first, self._seconds
        for first, token in enumerate(tokens):
            if first_state.steps.get(token, first_state) is None:
                continue
            state, length = first_state, 0
            for at in range(first, min(len(tokens), first + MAX_MATCH_TOKENS)):
                token = tokens[at]
                length += len(token)
                if length > MAX_MATCH_CHARACTERS or (self._spells_words and at > first and self._parts(tokens, at)):
                    break
                if token not in state.steps:
                    deadline = monotonic() + seconds_left
                    state.steps[token] = self._read(state, token, deadline)
                    seconds_left = deadline - monotonic()
                if (following := state.steps[token]) is None:
                    break
                state = following
                for start in state.accepts:
                    found.append(Found(first, at + 1, start))
        return found

    def _forget(self) -> None:
        self._remembered = 0
        self._states: dict[tuple[frozenset[_Item], frozenset[int]], _State] = {}
        self._completions: dict[frozenset[_Item], _State] = {}
        self._predictions: dict[frozenset[int], _Predictions] = {}
        first = _State({}, self._predict(frozenset(start.rule for start in self._grammar.starts)), ())
        first.is_first = True
        self._first = first

    def _parts(self, tokens: Sequence[str], at: int) -> bool:
        """A word that was read letter by letter ends a spelling, or <letter>+ would swallow the whole sentence."""
        before, token = tokens[at - 1], tokens[at]
        spelled = len(before) > 1 and before.isalpha() and before not in self._literals
        return spelled and token[0].isalpha() and (len(token) == 1 or token not in self._literals)

    def _read(self, state: _State, token: str, deadline: float) -> _State | None:
        """Read a token whole or in pieces: "ac12" may be the terminals "ac", "1" and "2"."""
        self._remembered += 1
        arrivals: dict[int, list[_Item]] = defaultdict(list)
        try:
            for pattern in state.patterns:
                if self._patterns[pattern].fullmatch(token, timeout=self._pattern_seconds):
                    arrivals[len(token)] += state.advanced(pattern)
                    self._check(deadline)
        except (TimeoutError, MemoryError) as error:
            raise self._too_slow() from error
        for offset in range(len(token)):
            if offset:
                if not arrivals.get(offset):
                    continue
                state = self._complete(arrivals[offset], deadline)
            for end in range(offset + 1, min(len(token), offset + self._longest_literal) + 1):
                if token[offset:end] in self._literals and self._may_stand_alone(token, offset, end):
                    arrivals[end] += state.advanced(token[offset:end])
        self._check(deadline)
        return self._complete(arrivals[len(token)], deadline) if arrivals[len(token)] else None

    def _may_stand_alone(self, token: str, start: int, end: int) -> bool:
        inside_word = token[start - 1 : start].isalpha() or token[end : end + 1].isalpha()
        return self._grammar.glues or end - start == 1 or not inside_word

    def _complete(self, scanned: Iterable[_Item], deadline: float) -> _State:
        key = frozenset(scanned)
        if known := self._completions.get(key):
            return known
        seen, pending, accepted = set(key), list(key), set()
        while pending:
            place, origin = pending.pop()
            if (symbol := self._symbols[place]) is None:
                rule = self._rule_ending_at[place]
                following = origin.advanced(rule)
                if origin.is_first:
                    accepted.add(rule)
                self._check(deadline)
            else:
                following = [(place + 1, origin)] if symbol in self._nullable else []
            for item in following:
                if item not in seen:
                    seen.add(item)
                    pending.append(item)
        # Finished items are left out, so that "3" and "7", each read as a <digit>, lead to one state.
        unfinished = frozenset(item for item in seen if self._symbols[item[0]] is not None)
        accepts = [start for start in self._grammar.starts if start.rule in accepted]
        identity = unfinished, frozenset(start.rule for start in accepts)
        state = self._states.get(identity) or self._states.setdefault(identity, self._state(unfinished, accepts))
        self._completions[key] = state
        self._remembered += len(key)
        return state

    def _state(self, items: frozenset[_Item], accepts: list[Start]) -> _State:
        after: dict[Symbol, list[_Item]] = {}
        for place, origin in items:
            if (symbol := self._symbols[place]) is not None:
                after.setdefault(symbol, []).append((place + 1, origin))
        self._remembered += len(items)
        return _State(after, self._predict(frozenset(symbol for symbol in after if isinstance(symbol, int))), accepts)

    def _predict(self, rules: frozenset[int]) -> _Predictions:
        if known := self._predictions.get(rules):
            return known
        after: dict[Symbol, list[int]] = {}
        seen, pending = set(rules), list(rules)
        while pending:
            for place in self._beginnings.get(pending.pop(), ()):
                while (symbol := self._symbols[place]) is not None:
                    place += 1
                    after.setdefault(symbol, []).append(place)
                    if isinstance(symbol, int) and symbol not in seen:
                        seen.add(symbol)
                        pending.append(symbol)
                    if symbol not in self._nullable:
                        break
        self._remembered += len(after)
        predictions = _Predictions(after, [str(symbol) for symbol in after if is_pattern(symbol)])
        return self._predictions.setdefault(rules, predictions)

    def _check(self, deadline: float) -> None:
        if monotonic() > deadline:
            raise self._too_slow()

    def _too_slow(self) -> InputError:
        return InputError(
            f"The grammar {self._grammar.name!r} takes too long on one utterance, because it can read the same words "
            "in very many ways. Remove repeats within repeats, or switch it off."
        )
