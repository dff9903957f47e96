"""Finds numbers, codes and dates that could identify someone, whether written, spoken or half recognised."""

import re
from collections.abc import Iterator, Sequence
from functools import lru_cache
from itertools import dropwhile
from typing import NamedTuple

from intentry.text.masking import words as lists
from intentry.text.masking.spans import Kind, Span, Word

_LONG = 5  # digits: a US postcode is the shortest number that identifies without a cue
_SHORT = 3  # digits: a card's security code
_LONGEST_AMOUNT = 6
_MOST_WORDS_SKIPPED = 2
_CUE_REACH = 40  # characters

_JOINS = re.compile(r"[^\w?!%:@$£€¥₹₩]*|_+")
_CLOCK = re.compile(r"(?<![\d:])[012]?\d(?::[0-5]\d){1,2}(?!:?\d)")
_DIGIT_GROUP = re.compile(r"\d{3,}")
_WIDEST_GAP_IN_A_CARD = 20  # characters
_ORDINAL = re.compile(r"(\d\d?)(?:st|nd|rd|th)")
_QUANTITY = re.compile(r"\d{1,6}(\D+)|(\D+)\d{1,6}")
_ROUND_AMOUNT = re.compile(r"\d{1,3}(?:,\d{3})+(?:\.\d\d)?|\d{1,4}\.\d\d|\d{1,3}000")
_WRITTEN_DATE = re.compile(r"\d\d?([-./ ])\d\d?\1(?:19|20)?\d\d|(?:19|20)\d\d([-./])\d\d?\2\d\d?")
_BRITISH_POSTCODE = re.compile(r"[a-z]{1,2}\d[a-z\d]?\d[a-z]{2}")
_SPEECH = (lists.ORDINARY - {"am", "day"}) | lists.MONTHS | lists.STREETS | {"postcode", "code"}
_WRITTEN_POSTCODE = re.compile(r"\b([a-z] ?[a-z]?) ?\d ?[a-z\d]? ?\d ?[a-z] ?[a-z]\b", re.I)
_CURRENCY_SIGNS = tuple("$£€¥₹₩")
_BIRTH = re.compile(r"\b(?:born|birth\w*|d\W?o\W?b|nacimiento|naissance|geboren|geburtsdatum)\b", re.I)
_CUES = {
    Kind.POSTCODE: re.compile(r"\b(?:zip|post(?:al)? ?code)", re.I),
    Kind.PHONE: re.compile(r"\b(?:(?:tele)?phone|mobile|cell|call me|reach me)\b", re.I),
    Kind.NUMBER: re.compile(
        r"(?:\b(?:pin|cv[vc]2?|ssn|social|code|passcode|number|no|id|digits|(?:ending|ends)(?: in| with)?|"
        r"last (?:four|4)\b.*|account|card|policy)|[#*]|xx)(?:\W+(?:is|are|was|it's|uh|um))*\W*$",
        re.I,
    ),
}


class _Symbols(NamedTuple):
    """How much of a code one word spells."""

    digits: int = 0
    letters: int = 0


def numbers(text: str, words: Sequence[Word]) -> Iterator[Span]:
    yield from _dates(text, words)
    # Found by shape first, because a postcode's end may read as a quantity: "MK6 9GB".
    for match in _WRITTEN_POSTCODE.finditer(text):
        if match[1].lower().strip() not in lists.ORDINARY or (match[0].isupper() and match[0].count(" ") < 2):
            yield Span(Kind.POSTCODE, *match.span())
    yield from _garbled_code(words)
    yield from _scattered_cards(text)
    for run in _runs(text, words):
        if kind := _kind_of_run(text, words, run):
            first, last = words[run.start], words[run.stop - 1]
            opens = first.gap[-1:] == "+" or (first.gap[-1:] == "(" and ")" in text[first.end : last.start])
            yield Span(kind, first.start - (opens and text[first.start - 1] in "+("), last.end)


def _scattered_cards(text: str) -> Iterator[Span]:
    """Groups of digits that pass a card's checksum together, whatever has been put between them."""
    groups = list(_DIGIT_GROUP.finditer(text))
    for first, opening in enumerate(groups):
        digits, end = "", opening.start()
        for group in groups[first : first + 6]:
            if group.start() - end > _WIDEST_GAP_IN_A_CARD:
                break
            digits, end = digits + group[0], group.end()
            if 13 <= len(digits) <= 19 and _passes_luhn(digits):
                yield Span(Kind.CARD, opening.start(), end)


def _passes_luhn(digits: str) -> bool:
    return sum(sum(divmod(int(digit) * (1 + place % 2), 10)) for place, digit in enumerate(digits[::-1])) % 10 == 0


def _garbled_code(words: Sequence[Word]) -> Iterator[Span]:
    """An utterance that is mostly spelling is hidden whole, since its other words are misheard letters."""
    spelling = [word for word in words if _symbols(word.key) and word.key not in ("a", "i")]
    if len(spelling) < 2:
        return
    others = [word.key for word in words if _symbols(word.key) is None and word.key not in lists.WITHIN_A_CODE]
    digits, letters = _count(spelling)
    if len(spelling) < len(others) or digits + letters < 3 or not letters:
        return
    speaks = any(key in _SPEECH for key in others)
    if not speaks and not _is_amount(words, slice(0, len(words))) and (digits or len(spelling) >= 3):
        yield Span(Kind.CODE if digits else Kind.SPELLING, words[0].start, words[-1].end)


@lru_cache(maxsize=50_000)
def _symbols(key: str) -> _Symbols | None:
    if key in lists.ONES or key in ("double", "triple"):
        return _Symbols(digits=1 + (key == "triple"))
    if key in lists.TEENS or key in lists.TENS:
        return _Symbols(digits=2)
    if key in lists.SCALES:
        return _Symbols()
    if key in lists.SPELLING_ALPHABET and key not in lists.MONTHS:
        return _Symbols(letters=1)
    if digits := sum(map(str.isdecimal, key)):
        quantity = _QUANTITY.fullmatch(key)
        if _ORDINAL.fullmatch(key) or (quantity and (quantity[1] or quantity[2]) in lists.UNITS and digits < _LONG):
            return None
        return _Symbols(digits, len(key) - digits)
    if not key.isascii() or (len(key) > 1 and (key in lists.ORDINARY or key in lists.UNITS)):
        return None
    # A recogniser runs spelled letters together, into something too short or too bare of vowels to be a word.
    return _Symbols(letters=len(key)) if len(key) <= 2 or re.fullmatch("[^aeiouy']{3}", key) else None


def _runs(text: str, words: Sequence[Word]) -> Iterator[slice]:
    """Stretches of digits and letters, which may be interrupted by a filler or a misheard symbol."""
    start = last = -1
    clocks = [match.span() for match in _CLOCK.finditer(text)] if ":" in text else []
    for index, word in enumerate(words):
        spells = _symbols(word.key) is not None or (word.key == "oh" and _is_zero(words, index))
        if start < 0 and not spells:
            continue
        skippable = word.key in lists.WITHIN_A_CODE or _illustrates(words, index)
        joins = _JOINS.fullmatch(word.gap) or (
            _between_digits(words, index) and not any(first < word.start < end for first, end in clocks)
        )
        if start >= 0 and not (joins and (spells or (skippable and index - last <= _MOST_WORDS_SKIPPED + 1))):
            yield slice(start, last + 1)
            start = -1
        if spells:
            start, last = index if start < 0 else start, index
    if start >= 0:
        yield slice(start, last + 1)


def _between_digits(words: Sequence[Word], index: int) -> bool:
    """Whether a colon, which elsewhere ends a number, only parts two groups of one here."""
    sides = (_symbols(word.key) for word in words[max(0, index - 1) : index + 1])
    return not words[index].gap.strip(": ") and all(side and side.digits for side in sides)


def _is_zero(words: Sequence[Word], index: int) -> bool:
    beside = (*words[max(0, index - 1) : index], *words[index + 1 : index + 2])
    return any(word.key in lists.ONES or word.key in ("oh", "double") or word.key.isdecimal() for word in beside)


def _illustrates(words: Sequence[Word], index: int) -> bool:
    """Whether this is the "sugar" of "s for sugar" or "s as in sugar"."""
    before = [word.key for word in words[max(0, index - 3) : index]]
    initial = words[index].key[0]
    return before[-2:] == [initial, "for"] or before == [initial, "as", "in"]


def _count(run: Sequence[Word]) -> _Symbols:
    digits = letters = 0
    for before, word in zip(["", *(word.key for word in run)], run, strict=False):
        symbols = _Symbols(digits=1) if word.key == "oh" else _symbols(word.key) or _Symbols()
        digits += symbols.digits - (before in lists.TENS and word.key in lists.ONES)
        letters += symbols.letters
    return _Symbols(digits, letters)


def _kind_of_run(text: str, words: Sequence[Word], place: slice) -> Kind | None:
    run = words[place]
    if len(run) == 1 and run[0].key.isalpha():
        return None
    digits, letters = _count(run)
    written = text[run[0].start : run[-1].end]
    before = text[max(0, run[0].start - _CUE_REACH) : run[0].start]
    cue = next((kind for kind, pattern in _CUES.items() if pattern.search(before)), None)
    if not digits:
        pieces = [word.key for word in run if _symbols(word.key)]
        return Kind.SPELLING if len(pieces) >= 4 and len(set(pieces) - {"a", "i"}) >= 2 else None
    if _WRITTEN_DATE.fullmatch(written):
        return Kind.DATE
    if digits <= _LONGEST_AMOUNT and letters <= 2 and _is_amount(words, place):
        return None
    if _ROUND_AMOUNT.fullmatch(written) and digits <= _LONGEST_AMOUNT + 2 and not cue:
        return None

    # An utterance that is nothing but a code answers a question such as "What is your postcode?".
    alone = all(word.key in lists.WITHIN_A_CODE for word in (*words[: place.start], *words[place.stop :]))
    spelled = letters - sum(word.key in ("a", "i") for word in run)
    if spelled and _is_code(run, digits, spelled, alone or cue is not None):
        british = _BRITISH_POSTCODE.fullmatch("".join(map(_as_written, run)))
        return Kind.POSTCODE if british or cue is Kind.POSTCODE else Kind.CODE
    if 13 <= digits <= 19:
        return Kind.CARD
    if digits >= _LONG:
        if digits in (10, 11):
            return Kind.NUMBER if re.search("account|policy|order|reference", before, re.I) else Kind.PHONE
        return cue or Kind.NUMBER
    read_aloud = sum(_symbols(word.key) == (1, 0) for word in run) >= 4
    return Kind.NUMBER if digits >= _SHORT and (alone or read_aloud or _CUES[Kind.NUMBER].search(before)) else None


def _as_written(word: Word) -> str:
    """The word's shape on paper: some digit for a spoken one, and its initial for "bravo"."""
    return "0" if word.key in lists.ONES else word.key[0] if word.key in lists.SPELLING_ALPHABET else word.key


def _is_code(run: Sequence[Word], digits: int, letters: int, expected: bool) -> bool:
    if len(run) == 1 and _QUANTITY.fullmatch(run[0].key):  # "iphone12" and "covid19" are words
        return digits >= 4 or (expected and digits + letters >= 4)
    return digits + letters >= (3 if expected else 5)


def _is_amount(words: Sequence[Word], place: slice) -> bool:
    following = [word.key for word in words[place.stop : place.stop + 1]]
    ending = "".join(word.key for word in words[place][-2:])
    return (
        any(word.gap.endswith(_CURRENCY_SIGNS) for word in words[place.start : place.stop + 1])
        or any(key in lists.UNITS for key in following)
        or (ending in ("am", "pm") and _count(words[place]).letters == 2)
    )


def _dates(text: str, words: Sequence[Word]) -> Iterator[Span]:
    """Dates with a year, any date after a word such as "born", and a date that is the whole utterance."""
    content = len(list(dropwhile(lambda word: word.key in ("the", "of", "it's", "uh", "um"), words)))
    for stretch in _date_stretches(words):
        keys = [word.key for word in stretch]
        months = sum(key in lists.MONTHS for key in keys)
        ordinals = sum(key in lists.ORDINALS or bool(_ORDINAL.fullmatch(key)) for key in keys)
        digits = _count(stretch).digits
        # A day and a month, as in "the third of May eighty four", leave a closing number nothing to be but a year.
        closes_with_number = digits >= 2 and _symbols(keys[-1]) is not None and keys[-1] not in lists.MONTHS
        has_year = digits >= 4 or "thousand" in keys or (closes_with_number and months + ordinals >= 2)
        whole = len(stretch) >= content
        born = _BIRTH.search(text, max(0, stretch[0].start - _CUE_REACH), stretch[-1].end + _CUE_REACH // 2)
        parts = months + ordinals + (digits > 0)
        if (parts >= 2 and (has_year or whole or born)) or (born and digits >= 4):
            yield Span(Kind.DATE, stretch[0].start, stretch[-1].end)


@lru_cache(maxsize=50_000)
def _is_date_part(key: str) -> bool:
    spoken = (lists.MONTHS, lists.ORDINALS, lists.ONES, lists.TEENS, lists.TENS, lists.SCALES)
    return key.isdecimal() or any(key in kind for kind in spoken) or bool(_ORDINAL.fullmatch(key))


def _date_stretches(words: Sequence[Word]) -> Iterator[Sequence[Word]]:
    start = last = -1
    for index, word in enumerate(words):
        part = _is_date_part(word.key)
        if start < 0 and not part:
            continue
        links = word.key in ("of", "the", "and", "in", "oh", "o", "uh", "um", "de") and index - last <= 2
        if start >= 0 and not ((part or links) and _JOINS.fullmatch(word.gap.strip("'’"))):
            yield words[start : last + 1]
            start = -1
        if part:
            start, last = index if start < 0 else start, index
    if start >= 0:
        yield words[start : last + 1]
