"""Finds names that something introduces, street addresses and passwords."""

import re
from collections.abc import Iterator, Sequence
from enum import IntEnum
from itertools import dropwhile

from intentry.text.masking import words as lists
from intentry.text.masking.spans import Kind, Span, Word

_LONGEST_NAME = 4
_COMMON_IN_TITLES = frozenset(["bill", "max", "page", "price"])
_SPOKEN_NUMBERS = lists.ONES | lists.TEENS | lists.TENS | lists.SCALES | {"oh"}
_PARTICLES = frozenset(["van", "von", "de", "der", "del", "la", "da", "di", "bin", "al", "st"])

_OPENS_A_SENTENCE = frozenset(["i", "i'm", "i'd", "i've", "i'll", "my", "this", "it's", "we", "and", "can"])
_AFTER_A_NAME = lists.FILLERS | _OPENS_A_SENTENCE | {"yeah", "yes"}
_ASSENT = frozenset(["okay", "ok", "yes", "yeah", "no", "well", "sure", "great", "alright", "sorry", "please"])
_SAID_OF_A_NAME = frozenset(
    ["spelled", "misspelled", "missing", "showing", "listed", "changed", "changing", "printed", "incorrectly", "appear"]
)


class _Cue(IntEnum):
    """How strongly the words so far promise a name."""

    NONE = 0
    MENTION = 1
    GREETING = 2
    PRESENTING = 3
    NAMING = 4


_CUES = {
    cue: re.compile(rf"\b(?:{phrases})(?!\w)".replace(" ", r"\s+"), re.I)
    for cue, phrases in {
        _Cue.MENTION: "i['’]?m|i am|it['’]?s|it is|named|doctor|dr|miss|(?:speak|spoke|talk)\\w* (?:to|with)|"
        "wife|husband|(?:grand|step)?(?:son|daughter|child|mother|father)|mom|mum|dad|brother|sister|partner|spouse|"
        "(?:boy|girl)?friend|fianc[eé]e?|niece|nephew|aunt|uncle|cousin|baby|thanks|thank you|bye",
        _Cue.GREETING: "hi|hello|hey|dear|good (?:morning|afternoon|evening)",
        _Cue.PRESENTING: "this is|call me|(?:under|by) the name(?: of)?|my names?|mr|mrs|ms|mister",
        _Cue.NAMING: "(?:sur|user|nick|first|last)?name(?:['’]s| is| was| would be|(?=\\s*[:=]))|"
        "name on (?:the|my) \\w+ is|"
        "me llamo|mi nombre es|je m['’]appelle|mon nom est|ich hei(?:ß|ss)e|mein name ist|mi chiamo|meu nome é|"
        "mijn naam is|제 이름은",
    }.items()
}
_PASSWORD = re.compile(r"\bpass(?:word|code|phrase)(?:\s+(?:is|was)\s+|\s*[:=]\s*)([^\s]{1,80}?)[.,!?]?(?!\S)", re.I)


def street_addresses(words: Sequence[Word]) -> Iterator[Span]:
    """A house number, up to three words and a word such as "avenue"."""
    for end, word in enumerate(words):
        if word.key not in lists.STREETS:
            continue
        start = end
        while start > max(0, end - 3) and _names_a_street(words[start - 1]):
            start -= 1
        house = start
        while house and _is_number(words[house - 1]):
            house -= 1
        if house < start < end:
            yield Span(Kind.ADDRESS, words[house].start, word.end)


def passwords(text: str) -> Iterator[Span]:
    for match in _PASSWORD.finditer(text):
        key = match[1].lower().replace("’", "'")
        if key not in lists.ORDINARY and not key.endswith(lists.ORDINARY_ENDINGS):
            yield Span(Kind.CODE, *match.span(1))


def names(text: str, words: Sequence[Word]) -> Iterator[Span]:
    if len(words) == 2 and _is_whole_name(*words):
        yield Span(Kind.NAME, words[0].start, words[1].end)
    capitals_tell = not text.isupper() and not text.istitle()
    for index, cue in _cues(text, words):
        if words[index].key not in lists.ORDINARY and _starts_name(words, index, cue, capitals_tell):
            yield Span(Kind.NAME, words[index].start, words[_last_of_name(words, index, cue, capitals_tell)].end)


def _cues(text: str, words: Sequence[Word]) -> Iterator[tuple[int, _Cue]]:
    """Each word's place, and the strongest cue that leads up to it across fillers and titles."""
    ends = {match.end(): cue for cue, pattern in _CUES.items() for match in pattern.finditer(text)}
    cue = _Cue.NONE
    for index, word in enumerate(words):
        if not ends:
            yield index, cue
            continue
        before = words[index - 1] if index else None
        if (
            before
            and before.key not in lists.TITLES
            and any(mark in word.gap for mark in ".?!")
            and ".." not in word.gap
        ):
            cue = _Cue.NONE
        elif before:
            cue = max(cue, *(ends.get(place, _Cue.NONE) for place in range(before.end, word.start + 1)))
        if not (
            word.key in lists.FILLERS
            or word.key in lists.TITLES
            or (cue >= _Cue.PRESENTING and word.key in ("is", "was"))
        ):
            yield index, cue
            cue = _Cue.NONE


def _starts_name(words: Sequence[Word], index: int, cue: _Cue, capitals_tell: bool) -> bool:
    word = words[index]
    if _stem(word) in lists.NAMES:
        return not (index and words[index - 1].key in ("san", "santa", "saint"))
    if _is_number(word):
        return False
    following = words[index + 1] if index + 1 < len(words) else None
    capital, wordlike = capitals_tell and word.text.istitle(), word.key in lists.WORDLIKE_NAMES
    stands_apart = not following or bool(following.gap) or following.key in _AFTER_A_NAME
    match cue:
        case _Cue.NAMING:
            return word.key not in _SAID_OF_A_NAME
        case _Cue.PRESENTING:
            return capital or wordlike or not is_ordinary(word)
        case _Cue.GREETING if capital or (stands_apart and following and not is_ordinary(word)):
            return True
        case _Cue.MENTION | _Cue.GREETING if (capital and not is_ordinary(word)) or (wordlike and stands_apart):
            return True
    if capital and not is_ordinary(word) and _is_set_off(words, index):
        return True
    # A name that is also a word, such as "Mark", needs the next word to show that it is one.
    if not wordlike or not following or following.gap:
        return False
    if following.key in ("here", "speaking"):
        return capital or index == 0
    return capital and (following.key in lists.NAMES or (following.text.istitle() and not is_ordinary(following)))


def _is_set_off(words: Sequence[Word], index: int) -> bool:
    """Whether the word stands where only a name would: "Okay, Crystal, ..." or "Marian Hope here, ..."."""
    word, after = words[index], words[index + 1 : index + 4]
    if word.gap == "," and (not after or after[0].gap in (",", ".", "?", "!")):
        return words[index - 1].key in _ASSENT
    rest = list(dropwhile(lambda other: other.text.istitle() and not other.gap, after))
    opens = index == 0 or bool(word.gap)
    return (
        opens
        and bool(rest)
        and not rest[0].gap
        and rest[0].key in ("here", "speaking")
        and all(it.gap for it in rest[1:2])
    )


def _last_of_name(words: Sequence[Word], first: int, cue: _Cue, capitals_tell: bool) -> int:
    expects_surname = cue >= _Cue.PRESENTING or (cue is _Cue.MENTION and _stem(words[first]) in lists.NAMES)
    last = first
    for index in range(first + 1, min(first + _LONGEST_NAME, len(words))):
        word, before = words[index], words[index - 1]
        if word.gap not in ("", "-") and not (word.gap == "." and len(before.key) == 1):
            break
        if word.key in lists.FILLERS or word.key in _PARTICLES:
            continue
        known = _stem(word) in lists.NAMES or (word.key in lists.WORDLIKE_NAMES and word.key not in lists.ORDINARY)
        capital = capitals_tell and word.text.istitle() and word.key not in _AFTER_A_NAME
        surname = word.key in lists.WORDLIKE_NAMES or not (is_ordinary(word) or _is_number(word))
        if not (known or capital or (surname and (expects_surname or word.gap == "-"))):
            break
        last = index
    return last


def _is_whole_name(given: Word, family: Word) -> bool:
    """Whether two words that make a whole utterance answer the question "What is your name?"."""
    if any(is_ordinary(word) and word.key not in lists.WORDLIKE_NAMES for word in (given, family)):
        return False
    titled = given.text.istitle() and family.text.istitle()
    known = given.key in lists.NAMES or (family.key in lists.NAMES and given.text.istitle())
    return known or (titled and any(word.key in lists.WORDLIKE_NAMES - _COMMON_IN_TITLES for word in (given, family)))


def _stem(word: Word) -> str:
    return word.key.removesuffix("'s")


def is_ordinary(word: Word) -> bool:
    if word.key in lists.NAMES:
        return False
    return word.key in lists.ORDINARY or (len(word.key) > 4 and word.key.endswith(lists.ORDINARY_ENDINGS))


def _is_number(word: Word) -> bool:
    return word.key[0].isdecimal() or word.key in _SPOKEN_NUMBERS


def _names_a_street(word: Word) -> bool:
    if word.key in lists.ORDINALS or re.fullmatch(r"\d+(?:st|nd|rd|th)", word.key):
        return True
    plain = word.key in lists.ORDINARY and word.key not in ("high", "new", "old", "long", "bank")
    return not (plain or _is_number(word) or word.key in lists.UNITS)
