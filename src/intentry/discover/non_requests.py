"""Turns that ask for nothing: greetings, thanks, a bare yes or no, a bare value."""

from collections.abc import Sequence
from enum import StrEnum
from functools import cache

import regex

from intentry.discover.vocabulary import is_entity, vocabulary
from intentry.text.languages import Languages, one_each
from intentry.text.tokens import TOKEN_PATTERN

_MOST_WORDS = 30
_LONGEST_PHRASE = 12


class NonRequest(StrEnum):
    """A turn that is several of these is the first."""

    VALUE = "value"
    THANKS = "thanks"
    GOODBYE = "goodbye"
    GREETING = "greeting"
    YES_OR_NO = "yes_or_no"


def non_requests(texts: Sequence[str], languages: Languages) -> list[NonRequest | None]:
    """What each text is, or None if it may be a request. A text is its `Processed.tokens`, joined by spaces."""
    return [
        _classify(words, _kinds(language)) if len(words := tuple(text.split())) <= _MOST_WORDS else None
        for text, language in zip(texts, one_each(languages, len(texts)), strict=True)
    ]


@cache
def _kinds(language: str) -> dict[tuple[str, ...], str]:
    courtesies = vocabulary(language).courtesies
    return {tuple(regex.findall(TOKEN_PATTERN, phrase)): kind for kind in courtesies for phrase in courtesies[kind]}


def _classify(words: tuple[str, ...], kinds: dict[tuple[str, ...], str]) -> NonRequest | None:
    # found[n] holds the kinds of the phrases that make up the first n words, if any do.
    found: dict[int, set[str]] = {0: set()}
    for start in range(len(words)):
        if start not in found:
            continue
        if is_entity(words[start]):
            found.setdefault(start + 1, found[start] | {NonRequest.VALUE})
        for end in range(start + 1, min(start + _LONGEST_PHRASE, len(words)) + 1):
            if kind := kinds.get(words[start:end]):
                found.setdefault(end, found[start] | {kind})
    whole = found.get(len(words), set())
    if "field" in whole and NonRequest.VALUE not in whole:
        return None  # "hello, my policy number" may be asking for it
    return next((kind for kind in NonRequest if kind in whole), None)
