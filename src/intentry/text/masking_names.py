"""Finds people's names, and the e-mail and street addresses that lead to them."""

import re
from collections.abc import Iterator, Sequence

from intentry.text import masking_words as lists
from intentry.text.masking_spans import Kind, Span, Word

_LONGEST_NAME = 4
_LONGEST_MAILBOX = 24  # words, since it may be spelled out
_FILLERS = frozenset(["uh", "um", "er", "erm", "noise", "cough", "actually"])
_COMMON_IN_TITLES = frozenset(["bill", "max", "page", "price"])
_PARTICLES = frozenset(["van", "von", "de", "der", "del", "la", "da", "di", "bin", "al", "st"])

# After these, whatever is not an ordinary word is a name.
_INTRODUCTION = re.compile(
    r"\b(?:(?:sur|user|nick|first|last)?name(?:['’]s|\s+(?:is|was|would be)\b|\s*[:=-])|my names?\b(?!['’]s)|this is\b|"
    r"name on (?:the|my) \w+ is\b|(?:under|by) the name(?: of)?\b|call me\b|(?:mr|mrs|ms|mister)\b\.?|"
    r"me llamo|mi nombre es|je m['’]appelle|mon nom est|ich hei(?:ß|ss)e|mein name ist|mi chiamo|meu nome é|"
    r"mijn naam is|제\s*이름은)".replace(" ", r"\s+"),
    re.I,
)
# These are mostly followed by something else, so the word must also look like a name.
_ADDRESSING = re.compile(
    r"\b(?:i['’]?m|i am|it['’]?s|it is|hi|hello|hey|thanks|thank you|bye|morning|afternoon|dear|named|dr\.?|doctor|"
    r"miss|(?:speak|spoke|talk)\w* (?:to|with)|wife|husband|son|daughter|mother|father|brother|sister|partner)\b",
    re.I,
)
_PASSWORD = re.compile(r"\bpass(?:word|code|phrase)(?:\s+(?:is|was)\s+|\s*[:=]\s*)([^\s]{1,80}?)[.,!?]?(?!\S)", re.I)
_WRITTEN_EMAIL = re.compile(r"(?<![\w.+'-])[\w.+'-]{1,64} ?[@＠] ?[^\W\d][\w-]*(?:(?:\.| dot )[\w-]+)*")
_MAIL_DOMAIN = re.compile(
    rf"\bat\W{{1,2}}(?:(?:[\w-]{{1,40}}(?: dot |\.| )){{0,3}}?[\w-]{{1,40}}(?: dot |\.)(?:com|net|org|edu|gov|co|io)\b"
    rf"(?:(?: dot |\.)\w\w\b)?|(?P<provider>{'|'.join(sorted(lists.MAIL_PROVIDERS))})\b)",
    re.I,
)
_MENTIONS_MAIL = re.compile(rf"mail|address|{'|'.join(sorted(lists.MAIL_PROVIDERS))}", re.I)


def emails(text: str, words: Sequence[Word]) -> Iterator[Span]:
    for match in _WRITTEN_EMAIL.finditer(text):
        if " " not in match[0] or re.search(r"(?:\.| dot )\w+$", match[0]):
            yield Span(Kind.EMAIL, *match.span())
    for domain in _MAIL_DOMAIN.finditer(text):
        before = [word for word in words if word.end <= domain.start()][-_LONGEST_MAILBOX:]
        mailbox = 0
        for word in reversed(before):
            if _is_ordinary(word) and len(word.key) > 1 and word.key not in _FILLERS | lists.ONES | {"oh"}:
                break
            mailbox += 1
        # "Log in at example dot com" has no mailbox, but in talk of e-mail even an ordinary word is one.
        mailbox = mailbox or bool(before and _MENTIONS_MAIL.search(text))
        if mailbox:
            yield Span(Kind.EMAIL, before[-mailbox].start, domain.end())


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
    introduced = {match.end() for match in _INTRODUCTION.finditer(text)}
    addressed = {match.end() for match in _ADDRESSING.finditer(text)}
    capitals_tell = not text.isupper() and not text.istitle()
    if len(words) == 2 and words[0].text.istitle() and words[1].key in lists.NAMES and not _is_ordinary(words[0]):
        yield Span(Kind.NAME, words[0].start, words[1].end)
    announced = hailed = False
    for index, word in enumerate(words):
        after = range(words[index - 1].end if index else 0, word.start + 1)
        if re.search(r"[.?!]", word.gap) and not (index and words[index - 1].key in lists.TITLES):
            announced = hailed = False
        else:
            announced |= not introduced.isdisjoint(after)
            hailed |= not addressed.isdisjoint(after)
        if word.key in _FILLERS or word.key in lists.TITLES or (announced and word.key in ("is", "was")):
            continue
        capital = capitals_tell and word.text.istitle() and not _is_ordinary(word)
        following = words[index + 1] if index + 1 < len(words) and not words[index + 1].gap else None
        wordlike = word.key in lists.WORDLIKE_NAMES and word.key not in lists.ORDINARY
        in_a_place_name = index > 0 and words[index - 1].key in ("san", "santa", "saint")
        if (
            (_stem(word) in lists.NAMES and not in_a_place_name)
            or (announced and _may_be_name(word, first=True))
            or (hailed and not _is_number(word) and (capital or (wordlike and not following)))
            or (wordlike and following and _completes_name(word, following, whole=len(words) == 2))
        ):
            yield Span(Kind.NAME, word.start, words[_last_of_name(words, index, announced)].end)
        announced = hailed = False


def _completes_name(word: Word, following: Word, *, whole: bool) -> bool:
    """Whether a name that is also a word, such as "Mark", is shown to be a name by the next word."""
    if following.key in ("here", "speaking"):
        return word.start == 0 or word.text.istitle()
    if following.key in lists.NAMES:
        return whole or word.text.istitle()
    titled = word.text.istitle() and following.text.istitle()
    return titled and (following.key in lists.WORDLIKE_NAMES or (whole and word.key not in _COMMON_IN_TITLES))


def _last_of_name(words: Sequence[Word], first: int, announced: bool) -> int:
    last = first
    for index in range(first + 1, min(first + _LONGEST_NAME, len(words))):
        word, before = words[index], words[index - 1]
        if word.gap not in ("", "-") and not (word.gap == "." and len(before.key) == 1):
            break
        if word.key in _FILLERS or word.key in _PARTICLES:
            continue
        # The word after a given name is a surname unless it cannot be one; later words must look the part.
        expected = (last == first and (announced or len(words) == 2)) or word.gap == "-" or len(before.key) == 1
        known = _stem(word) in lists.NAMES or (word.key in lists.WORDLIKE_NAMES and word.key not in lists.ORDINARY)
        capital = word.text.istitle() and not _is_ordinary(word)
        if not (known or capital or ((expected or announced) and _may_be_name(word, first=False))):
            break
        last = index
    return last


def _may_be_name(word: Word, *, first: bool) -> bool:
    if word.key in lists.WORDLIKE_NAMES:
        return not first or word.key not in lists.ORDINARY
    if word.text.istitle() and word.key not in lists.ORDINARY:  # "Sterling" and "Jared" only look like verbs
        return not _is_number(word)
    return not _is_ordinary(word) and not _is_number(word)


def _stem(word: Word) -> str:
    return word.key.removesuffix("'s")


def _is_ordinary(word: Word) -> bool:
    if word.key in lists.NAMES:
        return False
    return word.key in lists.ORDINARY or (len(word.key) > 4 and word.key.endswith(lists.ORDINARY_ENDINGS))


def _is_number(word: Word) -> bool:
    spoken = (lists.ONES, lists.TEENS, lists.TENS, lists.SCALES)
    return word.key[0].isdecimal() or word.key == "oh" or any(word.key in kind for kind in spoken)


def _names_a_street(word: Word) -> bool:
    if word.key in lists.ORDINALS or re.fullmatch(r"\d+(?:st|nd|rd|th)", word.key):
        return True
    plain = word.key in lists.ORDINARY and word.key not in ("high", "new", "old", "long", "bank")
    return not (plain or _is_number(word) or word.key in lists.UNITS)
