"""Finds e-mail addresses, whether written, spoken or disguised to get past a filter."""

import re
from collections.abc import Iterator, Sequence

from intentry.text.masking import words as lists
from intentry.text.masking.names import is_ordinary
from intentry.text.masking.spans import Kind, Span, Word

_LONGEST_MAILBOX = 24  # words, since it may be spelled out
_WITHIN_A_MAILBOX = lists.FILLERS | lists.ONES | {"oh"}


def _disguised(words: str, sign: str) -> str:
    """Such as " [at] ", "(@)" and "_at_"."""
    return rf" ?[\[({{<] ?(?:{words}|{sign}) ?[\])}}>] ?| ?[-_*/|]{{1,2}}(?:{words})[-_*/|]{{1,2}} ?"


_DOT_WORDS = "dot|d0t|period|point|punto|ponto|punkt|punt|점|닷"
_AT_WORDS = "arroba|arobase|chiocciola|apenstaartje|klammeraffe|골뱅이|at the rate(?: of)?|at (?:sign|symbol)"
_ENDINGS = "com|net|org|edu|gov|co|io"
_COUNTRIES = "au|br|ca|ch|de|es|eu|fr|ie|in|it|jp|kr|mx|nl|nz|pl|pt|se|uk|us|za|info|biz|me"
_DOT = rf"(?:{_disguised(_DOT_WORDS, '[.]')}| (?:{_DOT_WORDS}) |[.．]| \. |(?:\. | \.|, ?)(?=(?:com|net|org|edu)\b))"
_AT = rf"(?:{_disguised(f'at|ät|{_AT_WORDS}', '@')}| (?:{_AT_WORDS}) | ?(?:[@＠﹫]|%40|&#0*64;) ?)"
_PIECE = r"[\w+'\u200b-\u200d\u2060-]"


def _pattern(source: str) -> re.Pattern[str]:
    return re.compile(source.replace(" ?", r"\s{0,3}").replace(" ", r"\s{1,3}"), re.I)


_MAY_HOLD_ONE = _pattern(rf"[@＠﹫]|%40|&#|(?<![a-z])(?:at|ät|{_AT_WORDS})(?![a-z])")
_WRITTEN = _pattern(
    rf"(?<!{_PIECE})(?:{_PIECE}{{1,64}}?{_DOT}){{0,4}}{_PIECE}{{1,64}}?(?P<at>{_AT})"
    rf"\w{_PIECE}{{0,63}}?(?P<rest>(?:{_DOT}\w{_PIECE}{{0,63}}?){{0,5}})(?!{_PIECE})"
)
_SPOKEN_DOMAIN = _pattern(
    rf"\bat\W{{1,2}}(?:(?:[\w-]{{1,40}}(?:{_DOT}| )){{0,3}}?[\w-]{{1,40}}{_DOT}(?:{_ENDINGS})\b(?:{_DOT}\w\w\b)?"
    rf"|(?:[\w-]{{1,40}}{_DOT}){{1,3}}(?:{_COUNTRIES})\b|(?:{'|'.join(sorted(lists.MAIL_PROVIDERS))})\b)"
)
_UNMISTAKABLE = re.compile(r"[@＠﹫]|\s*[\[({<].*", re.S)
_MENTIONS_MAIL = re.compile(rf"mail|address|{'|'.join(sorted(lists.MAIL_PROVIDERS))}", re.I)


def emails(text: str, words: Sequence[Word]) -> Iterator[Span]:
    if not _MAY_HOLD_ONE.search(text):
        return
    for match in _WRITTEN.finditer(text):
        sign, domain = match["at"], text[match.end("at") : match.end()]
        # "Meet @ noon" and "stay-at-home" have no dot, and "2 @ 4.50" has no letter.
        is_whole = match["rest"] or domain.lower() in lists.MAIL_PROVIDERS or _UNMISTAKABLE.fullmatch(sign)
        if is_whole and any(map(str.isalpha, domain)):
            yield Span(Kind.EMAIL, *match.span())
    for spoken in _SPOKEN_DOMAIN.finditer(text):
        before = [word for word in words if word.end <= spoken.start()][-_LONGEST_MAILBOX:]
        mailbox = 0
        for word in reversed(before):
            if is_ordinary(word) and len(word.key) > 1 and word.key not in _WITHIN_A_MAILBOX:
                break
            mailbox += 1
        # "Log in at example dot com" has no mailbox, but in talk of e-mail even an ordinary word is one.
        mailbox = mailbox or bool(before and _MENTIONS_MAIL.search(text))
        if mailbox:
            yield Span(Kind.EMAIL, before[-mailbox].start, spoken.end())
