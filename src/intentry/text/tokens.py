"""Words, numbers, addresses and single marks, in any script."""

import regex

EMAIL = r"(?<![\w.%+'-])[\w.%+'-]++@[\w-]++(?:\.[\w-]++)*+"

_HANGUL = r"\p{Hangul}"
_PARTICLE = "(?:에서|에게|한테|으로|까지|부터|[은는이가을를에로의도와과만])"
# Scripts written without spaces have no words to find without a dictionary; n-grams of their characters serve.
_UNSPACED = r"\p{Han}\p{Hiragana}\p{Thai}\p{Lao}\p{Khmer}\p{Myanmar}"
_ALPHANUMERIC = rf"[[\p{{L}}\p{{M}}\p{{N}}]--[{_UNSPACED}{_HANGUL}\p{{Katakana}}ー]]"

_KINDS_OF_TOKEN = [
    r"[a-z]++(?![^ ])",  # the commonest case first, for speed
    # The look-ahead keeps an address apart from the Korean or Chinese around it.
    r"(?<![a-z0-9._%+'\-])[a-z0-9._%+'\-]++@[a-z0-9\-]++(?:\.[a-z0-9\-]++)*+(?![\p{Latin}])",
    rf"(?<!{_ALPHANUMERIC}|[._%+'\-])(?:{_ALPHANUMERIC}|[._%+'\-])++@{_ALPHANUMERIC}++(?:[.\-]{_ALPHANUMERIC}++)*+",
    rf"{_ALPHANUMERIC}++(?:(?:(?<=\d)[.,:/\-](?=\d)|(?<=\p{{L}})'(?=\p{{L}})){_ALPHANUMERIC}++)*+",
    # A Korean word is parted from its particles, so that "서울에서" and "서울로" share "서울".
    rf"(?<={_HANGUL}){_PARTICLE}",
    rf"{_HANGUL}{{2,}}?(?={_PARTICLE}{{0,3}}(?!{_HANGUL}))",
    r"[\p{Katakana}ー]++",
    r"\S\p{M}*+",
]
TOKEN_PATTERN = rf"(?V1)(?=\S)(?:{'|'.join(_KINDS_OF_TOKEN)})"

_MEANINGFUL = regex.compile(r"[\p{L}\p{N}\p{S}%&]")


def is_word(token: str) -> bool:
    """False for punctuation. Emoji and signs such as + and % count as words."""
    return token.isalnum() or _MEANINGFUL.search(token) is not None
