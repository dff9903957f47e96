"""What the finders of personal data share: words that know their place, and the spans they report."""

import unicodedata
from enum import StrEnum
from typing import NamedTuple

import regex

# Other scripts are words of their own, since Korean and Japanese write a number hard against the next word.
_WORD = regex.compile(r"[\p{Latin}\p{M}\d]+(?:['’]\p{Latin}+)?|[^\W\d_\p{Latin}]+")


class Kind(StrEnum):
    """What was hidden. The value is what the reader sees, in square brackets."""

    EMAIL = "e-mail address"
    ADDRESS = "address"
    NAME = "name"
    DATE = "date"
    CARD = "card number"
    PHONE = "phone number"
    POSTCODE = "postcode"
    NUMBER = "number"
    CODE = "identifier"
    SPELLING = "spelled word"


class Span(NamedTuple):
    kind: Kind
    start: int
    end: int


class Word(NamedTuple):
    text: str
    key: str
    """In lower case, with full-width letters and curly apostrophes made plain."""
    gap: str
    """The punctuation between it and the word before."""
    start: int
    end: int


def key_of(text: str) -> str:
    return text.lower() if text.isascii() else unicodedata.normalize("NFKC", text).lower().replace("’", "'")


def words_of(text: str) -> list[Word]:
    words, end = [], 0
    for match in _WORD.finditer(text):
        words.append(
            Word(match[0], key_of(match[0]), text[end : match.start()].strip(), match.start(), end := match.end())
        )
    return words
