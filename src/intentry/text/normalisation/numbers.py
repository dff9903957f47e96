"""Numbers that are written in words."""

import regex
from text_to_num import Token, alpha2digit, find_numbers  # type: ignore[import-untyped]

from intentry.text.normalisation.edits import Edit

_PIECE = regex.compile(r"[\p{L}\p{M}]+(?:-[\p{L}\p{M}]+)*|\S")


class _Word(Token):  # type: ignore[misc]
    def __init__(self, found: regex.Match[str]) -> None:
        self.found = found

    def text(self) -> str:
        return self.found[0]


def numbers_as_digits(text: str, start: int, end: int, language: str) -> list[Edit]:
    """An edit for each number in a stretch of text, so that each keeps a span of its own."""
    # The English rule picks its stretches with care. Elsewhere a lone "un" or "ein" is an article, and must stay.
    threshold = 0 if language == "en" else 2
    if alpha2digit(text[start:end], language, threshold) == text[start:end]:
        return []
    words = [_Word(found) for found in _PIECE.finditer(text, start, end)]
    return [
        (words[number.start].found.start(), words[number.end - 1].found.end(), number.text)
        for number in find_numbers(words, language, threshold)
    ]
