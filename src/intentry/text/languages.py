"""Which language a log is in."""

from collections.abc import Sequence

import regex

from intentry.core.errors import InputError

_CODE = regex.compile(r"([a-z]{2})(?:[-_][a-z0-9]{2,8})*")
_SAMPLE_SIZE = 300
_SAMPLE_LENGTH = 200
_SHORTLIST = 4
_SHORT = 500
_PRIOR = {"en": 30} | dict.fromkeys(["de", "es", "fr", "hi", "it", "nl", "pt", "ru", "tr"], 5)
_WORDS = regex.compile(r"(?<![\w@.])[\p{L}\p{M}']+(?![\w@])")
_OTHER_SCRIPT = regex.compile(r"[^\P{L}\p{Latin}]")


def detect_language(texts: Sequence[str]) -> str:
    """The ISO 639-1 code of the language that most of the texts are in. Where there is too little to tell, English."""
    from lingua import IsoCode639_1, Language, LanguageDetectorBuilder

    distinct = list(dict.fromkeys(texts))
    sample = [
        " ".join(_WORDS.findall(text[:_SAMPLE_LENGTH])) for text in distinct[:: len(distinct) // _SAMPLE_SIZE + 1]
    ]
    # Product names in Latin letters are common in any language; the reverse is rare. So the script is settled first.
    foreign = [text for text in sample if _OTHER_SCRIPT.search(text)]
    if len(foreign) * 2 >= sum(map(bool, sample)) > 0:
        text = regex.sub(r"\p{Latin}+", " ", " ".join(foreign))
    else:
        text = " ".join(text for text in sample if not _OTHER_SCRIPT.search(text))
    rough = LanguageDetectorBuilder.from_all_languages().with_low_accuracy_mode().build()
    likely = [found.language for found in rough.compute_language_confidence_values(text)[:_SHORTLIST] if found.value]
    if not likely or likely[0] == Language.ENGLISH:
        return "en"
    # The accurate models are large, so only a few are loaded. A few words fit many languages, hence the prior.
    usual = [Language.from_iso_code_639_1(IsoCode639_1.from_str(code)) for code in _PRIOR if len(text) < _SHORT]
    accurate = LanguageDetectorBuilder.from_languages(*{Language.ENGLISH, *likely, *usual}).build()
    scores = {
        c.language.iso_code_639_1.name.lower(): c.value for c in accurate.compute_language_confidence_values(text)
    }
    return max(sorted(scores), key=lambda code: (scores[code] * _PRIOR.get(code, 1), code == "en"))


def check_language(code: str) -> str:
    """The two-letter form of a code such as "en", "EN" or "pt-BR"."""
    if found := _CODE.fullmatch(code.strip().lower()):
        return found[1]
    raise InputError(f"{code!r} is not a language code. Give its two letters from ISO 639-1, such as en, de or ko.")
