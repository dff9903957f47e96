"""Finding erased utterances in other texts: Draft quotes them in descriptions, and people paste them there."""

import re
from collections.abc import Collection
from functools import cache, cached_property

from intentry.store.erasing import GONE
from intentry.text.masking.rare_names import is_english

_QUOTE = re.compile(r"“([^“”]+?)(…?)”")
_PLACEHOLDER = re.compile(r"\[[a-z -]+\]")
_GAP_IN_A_LIST = re.compile(rf"(?<=”)(?:, | or )“{re.escape(GONE)}”")
_GAP_AT_THE_START = re.compile(rf"“{re.escape(GONE)}”(?:, | or )(?=“)")
_WORD = re.compile(r"[^\W_]{3,}")
_LONG_QUOTE = 100  # characters. Such a one may have been cut with no mark
_SHORTEST_PASTED = 16  # characters. Anything shorter may be in a description by chance


class Quotes:
    """What a surviving utterance says too is left alone."""

    def __init__(self, erased: Collection[str], surviving: Collection[str]) -> None:
        self._surviving = {_one_line(text) for text in surviving}
        self._erased = {_one_line(text) for text in erased} - self._surviving
        self._long = sorted((text for text in self._erased if len(text) >= _SHORTEST_PASTED), key=len, reverse=True)
        self.unquote = cache(self._unquote)

    def _unquote(self, text: str) -> str:
        if _one_line(text) in self._erased and " " in text:
            return GONE
        text = _QUOTE.sub(lambda quote: f"“{GONE}”" if self._is_erased(quote[1], bool(quote[2])) else quote[0], text)
        for pasted in self._long if len(text) >= _SHORTEST_PASTED else ():
            if pasted in text and not any(pasted in other for other in self._surviving):
                text = text.replace(pasted, GONE)
        return _GAP_AT_THE_START.sub("", _GAP_IN_A_LIST.sub("", text))

    def unname(self, text: str) -> str:
        """A cluster's name is put together from its members' words."""
        return _WORD.sub(lambda word: GONE if self._is_theirs(word[0]) else word[0], text)

    def _is_erased(self, quote: str, is_cut: bool) -> bool:
        """A quote may be masked, and cut short, even within a placeholder."""
        is_cut = is_cut or len(quote) >= _LONG_QUOTE
        pieces = _PLACEHOLDER.split(re.sub(r"\[[a-z -]*$", "", quote) if is_cut else quote)
        if not "".join(pieces).strip():
            return False
        pattern = re.compile(".+?".join(map(re.escape, pieces)) + ("" if is_cut else "$"))
        longest = max(pieces, key=len)

        def said(texts: Collection[str]) -> bool:
            return any(longest in text and pattern.match(text) for text in texts)

        return said(self._erased) and not said(self._surviving)

    def _is_theirs(self, word: str) -> bool:
        return word in self._own_words and not word.isdecimal() and not is_english(word)

    @cached_property
    def _own_words(self) -> set[str]:
        erased, surviving = (set(_WORD.findall("\n".join(it).lower())) for it in (self._erased, self._surviving))
        return erased - surviving


def _one_line(text: str) -> str:
    return " ".join(text.split())
