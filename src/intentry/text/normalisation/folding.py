"""One spelling for text that differs only in case, Unicode form or spacing."""

import unicodedata

import regex

from intentry.text.normalisation.edits import Edit, Rewritten

_TURKIC = ("tr", "az")
_INVISIBLE = regex.compile(r"[\p{Cf}\p{Variation_Selector}]")
_FOREIGN_DIGIT = regex.compile(r"[^\P{Nd}0-9]")
_GRAPHEME = regex.compile(r"\X")
_BLANK = r"[\s\p{Cc}\p{Cs}]"
_ODD_SPACING = regex.compile(rf"^{_BLANK}+|{_BLANK}{{2,}}|(?! ){_BLANK}| \Z")


def fold(draft: Rewritten, language: str) -> None:
    """Apply NFKC and case folding, write digits as 0-9, drop invisible characters and leave single spaces."""
    text = draft.text
    if text.isascii() and language not in _TURKIC:
        draft.text = text.lower()  # every character keeps its place
    elif _fold_characters(text, language) != text:
        folded = ((found, _fold_characters(found[0], language)) for found in _GRAPHEME.finditer(text))
        draft.apply([(*found.span(), new) for found, new in folded if new != found[0]])
    text = draft.text
    if "  " in text or text != text.strip() or not text.isprintable():
        spacing: list[Edit] = [
            (*found.span(), " " if found.start() > 0 and found.end() < len(text) else "")
            for found in _ODD_SPACING.finditer(text)
        ]
        draft.apply(spacing)


def folded(text: str, language: str) -> str:
    draft = Rewritten(text)
    fold(draft, language)
    return draft.text


def _fold_characters(text: str, language: str) -> str:
    # People type an acute accent for an apostrophe, and NFKC would make a space of it.
    text = unicodedata.normalize("NFKC", _INVISIBLE.sub("", text).replace("´", "'")).replace("İ", "i")
    if language in _TURKIC:
        text = text.replace("I", "ı")
    text = _FOREIGN_DIGIT.sub(lambda digit: str(unicodedata.decimal(digit[0], digit[0])), text)
    return unicodedata.normalize("NFKC", text.casefold())
