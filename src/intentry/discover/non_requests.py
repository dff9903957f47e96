"""Turns that ask for nothing: greetings, thanks, a bare yes or no, a bare value."""

from collections.abc import Sequence
from enum import StrEnum

from intentry.discover.vocabulary import is_entity, vocabulary

_MOST_WORDS = 30


class NonRequest(StrEnum):
    """A turn that is several of these is the first."""

    VALUE = "value"
    THANKS = "thanks"
    GOODBYE = "goodbye"
    GREETING = "greeting"
    YES_OR_NO = "yes_or_no"


def non_requests(texts: Sequence[str], language: str) -> list[NonRequest | None]:
    """What each text is, or None if it may be a request. A text is its `Processed.tokens`, joined by spaces."""
    kinds = {
        tuple(phrase.split()): kind for kind, phrases in vocabulary(language).courtesies.items() for phrase in phrases
    }
    longest = max(map(len, kinds), default=1)

    def classify(words: tuple[str, ...]) -> NonRequest | None:
        # found[n] holds the kinds of the phrases that make up the first n words, if any do.
        found: dict[int, set[str]] = {0: set()}
        for start in range(len(words)):
            if start not in found:
                continue
            if is_entity(words[start]):
                found.setdefault(start + 1, found[start] | {NonRequest.VALUE})
            for end in range(start + 1, min(start + longest, len(words)) + 1):
                if kind := kinds.get(words[start:end]):
                    found.setdefault(end, found[start] | {kind})
        whole = found.get(len(words), set())
        if "field" in whole and NonRequest.VALUE not in whole:
            return None  # "hello, my policy number" may be asking for it
        return next((kind for kind in NonRequest if kind in whole), None)

    return [classify(words) if len(words := tuple(text.split())) <= _MOST_WORDS else None for text in texts]
