"""Which languages a log is in, and which of them an utterance is in."""

import random
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from functools import cache, lru_cache
from typing import TYPE_CHECKING, TypeAlias

import regex

from intentry.core.errors import InputError

if TYPE_CHECKING:
    from lingua import Language, LanguageDetector

Languages: TypeAlias = str | Sequence[str]
"""The code of each of some texts, or one code for all of them."""

MIXED = "mul"
"""ISO 639-2's code for several languages."""

_CODE = regex.compile(r"([a-z]{2})(?:[-_][a-z0-9]{2,8})*")
_SAMPLE_SIZE = 600
_SAMPLE_LENGTH = 200
_SHORTLIST = 4
_MOST_CANDIDATES = 12
_SHORT = 500
_PRIOR = {"en": 30} | dict.fromkeys(["de", "es", "fr", "hi", "it", "nl", "pt", "ru", "tr"], 5)
_LEAST_SHARE = 0.02  # a few stray rows must not cost an English log its encoder
_LEAST_SHARE_OF_PROJECT, _ALWAYS_ENOUGH_ROWS = 0.01, 20
_SURE = 10  # times as likely as each language that the log is known to have
_MAIN_PRIOR = 2
_TELLTALE_WEIGHT = 3
_WORDS = regex.compile(r"(?<![\w@.])[\p{L}\p{M}']+(?![\w@])|[\p{Han}\p{Hiragana}\p{Katakana}\p{Hangul}\p{Thai}]+")
_OTHER_SCRIPT = regex.compile(r"[^\P{L}\p{Latin}]")
_LONE_LETTER = regex.compile(r"\b[a-zA-Z]\b(?!')")
_LATIN = regex.compile(r"\p{Latin}+")
# English borrows so much that its letters say little. These words are common in it, and rare elsewhere.
_TELLTALE = regex.compile(
    r"\b(?:the|my|you|your|it|this|that|what|when|where|which|why|how|and|with|from|about|can|could|would|should|does|"
    r"did|not|have|been|need|please|thanks?|yes|there|any|get|i'm|i'd|don't)\b"
)


def check_languages(codes: str) -> list[str]:
    """The two-letter forms of one code or several, such as "EN" or "pt-BR, es"."""
    given = regex.findall(r"[^\s,+]+", codes) or [codes]
    for code in given:
        if not short_code(code):
            raise InputError(
                f"{code!r} is not a language code. Give its two letters from ISO 639-1, such as en, de or ko."
            )
    return list(dict.fromkeys(filter(None, map(short_code, given))))


@lru_cache(maxsize=1_000)
def short_code(code: str | None) -> str | None:
    """For example, "pt" for "pt-BR". None for what is no code."""
    return found[1] if code and (found := _CODE.fullmatch(code.strip().lower())) else None


def one_each(languages: Languages, count: int) -> Sequence[str]:
    return [languages] * count if isinstance(languages, str) else languages


def find_languages(
    rows: Iterable[tuple[str, str | None]], known: Sequence[str] = (), earlier_rows: int = 0
) -> list[str]:
    """The languages of a log, the main one first. Each row is a text and the language that its file gives it, if any.

    If the rows join `earlier_rows` others, those are in the `known` languages.
    """
    coded = [(text, short_code(code)) for text, code in rows]
    least = max(_LEAST_SHARE * len(coded), min(_LEAST_SHARE_OF_PROJECT * earlier_rows, _ALWAYS_ENOUGH_ROWS))
    declared = Counter(code for _, code in coded if code)
    found = list(dict.fromkeys([*known, *(code for code, count in declared.most_common() if count >= least)]))
    texts = [text for text, code in coded if not code] or ([] if found else [text for text, _ in coded])
    distinct = sorted(set(texts))
    sample = random.Random(0).sample(distinct, min(len(distinct), _SAMPLE_SIZE))
    detected = _with_further_languages(found, sample, max(2, least * len(sample) / max(len(texts), 1)))
    return detected if found or len(detected) > 1 else [_only_language(sample)]


def language_of(text: str, languages: Sequence[str]) -> str:
    """The likeliest of these languages. Where nothing tells, the first."""
    if len(languages) == 1:
        return languages[0]
    scores = _scores(_letters(text), tuple(languages))
    scores[languages[0]] *= _MAIN_PRIOR
    return max(languages, key=scores.__getitem__)


def describe_mix(shares: Mapping[str, float]) -> str:
    """Such as "English 75%, Dutch 25%"."""
    return ", ".join(f"{_name(code)} {share:.0%}" for code, share in shares.items())


def _with_further_languages(known: Sequence[str], sample: Sequence[str], least: float) -> list[str]:
    """Add each language that `least` texts are surely in, beside those found so far.

    One by one, many texts look like a neighbour of their language, Indonesian like Malay. Few look much more like it.
    """
    sentences = [letters for letters in map(_letters, sample) if _is_sentence(letters)]
    if len(sentences) < least:
        return list(known)
    rough = _rough_detector()
    votes = Counter(
        "en" if _TELLTALE.search(text.lower()) else _code(rough.detect_language_of(text)) for text in sentences
    )
    voted = [code for code, count in votes.most_common(_MOST_CANDIDATES) if code and count >= least / 2]
    if len(candidates := tuple(dict.fromkeys([*known, *voted]))) < 2:
        return list(candidates)
    scored = [_scores(text, candidates) for text in sentences]
    winners = [max(candidates, key=scores.__getitem__) for scores in scored]
    found = list(known)
    for code, _ in Counter(winners).most_common():
        won = (scores for scores, winner in zip(scored, winners, strict=True) if winner == code)
        if not found or sum(all(scores[code] > _SURE * scores[other] for other in found) for scores in won) >= least:
            found.append(code)
    return found


def _only_language(sample: Sequence[str]) -> str:
    """Of texts that share one, and are read as one text. Where there is too little to tell, English."""
    texts = [text for text in (_LONE_LETTER.sub("", _letters(text)).strip() for text in sample) if text]
    foreign = [text for text in texts if _OTHER_SCRIPT.search(text)]
    text = " ".join(foreign if len(foreign) * 2 >= len(texts) else (it for it in texts if not _OTHER_SCRIPT.search(it)))
    rough = _rough_detector().compute_language_confidence_values(text)
    likely = [_code(found.language) for found in rough[:_SHORTLIST] if found.value]
    if not likely or likely[0] == "en":
        return "en"
    # The accurate models are large, so only a few are loaded. A few words fit many languages, hence the prior.
    scores = _confidences(text, tuple(sorted({"en", *likely, *(_PRIOR if len(text) < _SHORT else ())})))
    return max(scores, key=lambda code: (scores[code] * _PRIOR.get(code, 1), code == "en"))


def _letters(text: str) -> str:
    """The words that show a text's language: not names or titles, nor Latin product names within another script."""
    words = _WORDS.findall(text[:_SAMPLE_LENGTH].replace("’", "'"))
    plain = words[:1] + [word for word in words[1:] if not word[0].isupper() or word.isupper()]
    letters = " ".join(plain if len(plain) > 1 else words)
    if letters.isascii() or not _OTHER_SCRIPT.search(letters) or len(set(_TELLTALE.findall(letters.lower()))) > 1:
        return _OTHER_SCRIPT.sub("", letters)
    return _LATIN.sub(" ", letters)


def _is_sentence(letters: str) -> bool:
    """Names, spellings and short replies look like any language."""
    words = [word for word in letters.split() if len(word) > 1]
    return (len(words) >= 4 or len(_OTHER_SCRIPT.findall(letters)) >= 6) and not letters.istitle()


def _scores(letters: str, languages: tuple[str, ...]) -> dict[str, float]:
    scores = _confidences(letters, languages)
    if "en" in scores:
        scores["en"] *= _TELLTALE_WEIGHT ** len(set(_TELLTALE.findall(letters.lower())))
    return scores


def _confidences(text: str, languages: tuple[str, ...]) -> dict[str, float]:
    detector, codes = _detector(languages), dict.fromkeys(languages, 0.0)
    if detector:
        values = {found.language: found.value for found in detector.compute_language_confidence_values(text)}
        # Lingua adds in no fixed order, so its last digits differ from run to run.
        codes |= {code: round(values[known], 8) for code in languages if (known := _known().get(code))}
    return codes


@cache
def _detector(languages: tuple[str, ...]) -> "LanguageDetector | None":
    from lingua import LanguageDetectorBuilder

    known = {_known()[code] for code in languages if code in _known()}
    return LanguageDetectorBuilder.from_languages(*known).build() if len(known) > 1 else None


@cache
def _rough_detector() -> "LanguageDetector":
    from lingua import Language, LanguageDetectorBuilder

    builder = LanguageDetectorBuilder.from_all_languages_without(Language.LATIN, Language.ESPERANTO)
    return builder.with_low_accuracy_mode().build()


@cache
def _known() -> dict[str, "Language"]:
    from lingua import Language

    return {_code(language): language for language in Language.all()} | {"no": Language.BOKMAL}


def _code(language: "Language | None") -> str:
    return language.iso_code_639_1.name.lower() if language else ""


def _name(code: str) -> str:
    return _known()[code].name.title() if code in _known() else code
