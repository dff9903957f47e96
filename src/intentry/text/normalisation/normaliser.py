"""Applies an ordered list of rules until the text stops changing."""

import re
from collections.abc import Callable, Iterator, Sequence
from itertools import takewhile
from typing import NamedTuple

import regex

from intentry.core.errors import InputError
from intentry.text.normalisation.edits import Edit, Rewritten
from intentry.text.normalisation.folding import fold, folded
from intentry.text.normalisation.numbers import numbers_as_digits
from intentry.text.normalisation.rule_set import Rule
from intentry.text.patterns import PATTERN_SECONDS, SourceError, compile_pattern
from intentry.text.tokens import EMAIL

FOLDING = "case-and-unicode"
"""The name of the step that always comes first."""

_MAX_ROUNDS = 50
_MAX_GROWTH = 40
_UNSPACED_LANGUAGES = ("zh", "ja", "th", "lo", "km", "my")
_DIGITS = frozenset("123456789")
_LATIN_WORD = re.compile(r"[a-z]+")
_MARK = re.compile(r"[a-z]+|[^ ]")
_PLAIN_PHRASES = re.compile(r"[a-z][a-z' ]*(?:\|[a-z][a-z' ]*)*")
_EMAIL = regex.compile(EMAIL)

Listener = Callable[[str, str], None]
"""Hears the name of each rule that fires, and the text after it."""


class Normalised(NamedTuple):
    draft: Rewritten
    cleaned: str


class Normaliser:
    def __init__(self, rules: Sequence[Rule], language: str) -> None:
        self._language = language
        self._mappings = [_Mapping(rule, language) for rule in rules]
        self._cleaners = [mapping for mapping in self._mappings if mapping.rule.cleans]
        self._always = sum(1 << at for at, mapping in enumerate(self._mappings) if not mapping.needs)
        self._rules_needing: dict[str, int] = {}
        for at, mapping in enumerate(self._mappings):
            for mark in mapping.needs | _DIGITS if "0" in mapping.needs else mapping.needs:
                self._rules_needing[mark] = self._rules_needing.get(mark, 0) | 1 << at

    def normalise(self, text: str, listener: Listener | None = None) -> Normalised:
        """One rule's result may be another's input, so the list is gone round until every rule leaves it alone."""
        draft, needs_cleaning = Rewritten(text), False
        longest = _MAX_GROWTH * (len(text) + 100)
        relevant = satisfied = 0  # sets of rules, a bit for each; those in `satisfied` have nothing to change
        for round_number in range(_MAX_ROUNDS):
            before = draft.text
            fold(draft, self._language)
            if round_number == 0 or draft.text != before:
                relevant, satisfied = self._relevant(draft.text), 0
                if listener and draft.text != before:
                    listener(FOLDING, draft.text)
            fired: list[Rule] = []
            at = 0
            while waiting := (relevant & ~satisfied) >> at:
                at += (waiting & -waiting).bit_length()
                mapping = self._mappings[at - 1]
                if edits := mapping.edits(draft.text, longest):
                    draft.apply(edits)
                    relevant, satisfied = self._relevant(draft.text), 0
                    needs_cleaning |= mapping.rule.cleans
                    fired.append(mapping.rule)
                    if listener:
                        listener(mapping.rule.name, draft.text)
                else:
                    satisfied |= 1 << (at - 1)
            if not fired and (draft.text == before or draft.text.isascii()):
                break
        else:
            if restless := next((rule for rule in fired if not rule.built_in), None):
                raise _endless(restless, text)
        return Normalised(draft, self._clean(text) if needs_cleaning else text)

    def _relevant(self, text: str) -> int:
        """The rules whose `needs` the text meets. Most texts meet a handful, so most rules are never run."""
        relevant = self._always
        for mark in self._rules_needing.keys() & _MARK.findall(text):
            relevant |= self._rules_needing[mark]
        return relevant

    def _clean(self, text: str) -> str:
        """The text as it was written, less what is not speech. If that is all there is, it stays."""
        draft = Rewritten(text)
        for mapping in self._cleaners:
            draft.apply(mapping.edits(draft.text, _MAX_GROWTH * (len(text) + 100)))
        if draft.text == text or not any(map(str.isalnum, draft.text)):
            return text
        return " ".join(draft.text.split())


class _Mapping:
    """A rule, compiled."""

    def __init__(self, rule: Rule, language: str) -> None:
        self.rule, self._language = rule, language
        self.needs = frozenset(rule.needs.split()) or _first_words(rule, language)
        source = f"Rule {rule.name!r}"
        # Folded text has no capitals, so the slower flag is only for patterns that meet or hold some.
        flags = regex.IGNORECASE if rule.cleans or not rule.built_in else 0
        if not rule.built_in:  # on its own first, for a mistake to get its true column
            _check_replacement(compile_pattern(rule.pattern, source, flags), rule)
        bounded = rule.whole_words and language not in _UNSPACED_LANGUAGES
        pattern = rf"(?<![\w'])(?:{rule.pattern})(?!'?\w)" if bounded else rule.pattern
        self._pattern = compile_pattern(pattern, source, flags)

    def edits(self, text: str, longest: int) -> list[Edit]:
        # Watching the clock costs more than a search, and the built-in patterns take linear time.
        timeout = None if self.rule.built_in else PATTERN_SECONDS
        try:
            if self._pattern.search(text, timeout=timeout) is None:
                return []
            matches = list(self._pattern.finditer(text, timeout=timeout))
        except (TimeoutError, MemoryError) as error:
            raise InputError(
                f"Rule {self.rule.name!r} takes too long on a text of {len(text):,} characters. "
                "Remove repeats within repeats, such as (a+)+, from its pattern, or switch it off."
            ) from error
        # What looks like a word or a number inside an e-mail address is neither.
        addresses = {at for found in _EMAIL.finditer(text) for at in range(*found.span())} if "@" in text else ()
        edits: list[Edit] = []
        length = len(text)
        for match in sorted(matches, key=regex.Match.span):
            if match.start() in addresses and match.end() - 1 in addresses:
                continue
            for start, end, new in self._edits_of(match, text):
                start = max(start, edits[-1][1]) if edits else start
                if start <= end and text[start:end] != new:
                    edits.append((start, end, new))
                    length += len(new) - (end - start)
            if length > longest:
                raise _endless(self.rule, text)
        return edits

    def _edits_of(self, match: regex.Match[str], text: str) -> Iterator[Edit]:
        rule, (start, end) = self.rule, match.span()
        if rule.action == "numbers":
            language = self._language if self._language in rule.languages else rule.languages[0]
            yield from numbers_as_digits(text, start, end, language)
        elif rule.action == "join":
            yield from ((at, at + 1, "") for at in range(start, end) if text[at] == " ")
        else:
            new = match.expand(rule.replacement) if "\\" in rule.replacement else rule.replacement
            if not new.strip():
                yield _removal(text, start, end, new)
                return
            if not rule.built_in and not rule.cleans:
                new = folded(f"|{new}|", self._language)[1:-1]
            # With "card" -> "credit card", the card in "credit card" is already as it should be.
            offset = new.find(match[0])
            if not (0 <= offset <= start and text.startswith(new, start - offset)):
                yield _narrowed(text, start, end, new)


def _removal(text: str, start: int, end: int, blank: str) -> Edit:
    """Take a stretch out without leaving two spaces, or one at either end."""
    space_before, space_after = start == 0 or text[start - 1] == " ", text[end : end + 1] == " "
    if space_before and space_after:
        return start, end + 1, ""
    if end == len(text):
        return start - (start > 0 and space_before), end, ""
    return start, end, "" if space_before or space_after else blank


def _narrowed(text: str, start: int, end: int, new: str) -> Edit:
    """Leave out the words that a replacement repeats at either end, so that entities in them keep exact spans."""
    old_words, new_words = text[start:end].split(" "), new.split(" ")
    head = _common_start(old_words[:-1], new_words[:-1])
    tail = _common_start(old_words[: len(head) : -1], new_words[: len(head) : -1])
    kept_before, kept_after = (sum(len(word) + 1 for word in words) for words in (head, tail))
    return start + kept_before, end - kept_after, new[kept_before : len(new) - kept_after]


def _common_start(these: list[str], those: list[str]) -> list[str]:
    return [word for word, _ in takewhile(lambda pair: pair[0] == pair[1], zip(these, those, strict=False))]


def _first_words(rule: Rule, language: str) -> frozenset[str]:
    """The `needs` of a pattern that only lists phrases."""
    if rule.whole_words and language not in _UNSPACED_LANGUAGES and _PLAIN_PHRASES.fullmatch(rule.pattern):
        return frozenset(_LATIN_WORD.findall(phrase)[0] for phrase in rule.pattern.split("|"))
    return frozenset()


def _check_replacement(pattern: regex.Pattern[str], rule: Rule) -> None:
    if not rule.pattern.strip():
        raise SourceError(f"Rule {rule.name!r}", 1, 1, "the pattern is empty. Give the words to replace.")
    groups = {*map(str, range(pattern.groups + 1)), *pattern.groupindex}
    for escape in re.finditer(r"\\(?:g<([^>]*)>|([1-9][0-9]*)|(\\)|)", rule.replacement):
        if not escape[3] and (escape[1] or escape[2]) not in groups:
            cause = rf"{escape[0]} names no group of the pattern. Write \1 for the first (…), and \\ for a backslash."
            raise SourceError(f"The replacement of rule {rule.name!r}", 1, escape.start() + 1, cause)


def _endless(rule: Rule, text: str) -> InputError:
    return InputError(
        f"Rule {rule.name!r} never finishes with a text of {len(text):,} characters, because it matches its own "
        "result or undoes another rule. Narrow its pattern, or switch it off."
    )
