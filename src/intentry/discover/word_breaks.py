"""Words, for scripts that are written without spaces. Their tokens are characters, which would make poor names."""

from collections.abc import Iterable

import regex

from intentry.discover.vocabulary import vocabulary

_UNSPACED = r"[\p{Han}\p{Hiragana}\p{Katakana}ー\p{Thai}\p{Lao}\p{Khmer}\p{Myanmar}]"
_RUN = regex.compile(rf"{_UNSPACED}(?: ?{_UNSPACED}|\p{{M}})*")
_NEEDLESS_SPACE = regex.compile(rf"(?<={_UNSPACED}\p{{M}}*) (?={_UNSPACED})")
_CHARACTER = regex.compile(r"\p{Han}")
_HAN_WORD = regex.compile(r"\p{Han}+")
_KANA = regex.compile(r"\p{Hiragana}+")
_INFLECTS = regex.compile(r"\p{Han}|.*\p{Hiragana}")


def words_in(text: str, language: str) -> list[str]:
    """The words of a text that is its `Processed.tokens` joined by spaces."""

    def spaced(run: regex.Match[str]) -> str:
        from icu4py.breakers import WordBreaker

        function, words = vocabulary(language).function, list[str]()
        for piece in WordBreaker(run[0].replace(" ", ""), language):
            if words and function.isdisjoint([words[-1], piece]) and _continues(words[-1], piece, language):
                words[-1] += piece
            else:
                words.append(piece)
        return " ".join(words)

    return (text if text.isascii() else _RUN.sub(spaced, text)).split()


def as_written(words: Iterable[str]) -> str:
    return _NEEDLESS_SPACE.sub("", " ".join(words))


def _continues(word: str, piece: str, language: str) -> bool:
    """ICU's dictionary leaves a word that it lacks in characters (收|货), and cuts Japanese endings up (届|か|ない)."""
    if _CHARACTER.fullmatch(piece):
        return bool((_HAN_WORD if language == "ja" else _CHARACTER).fullmatch(word))
    return bool(_KANA.fullmatch(piece) and _INFLECTS.fullmatch(word))
