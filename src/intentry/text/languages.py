"""Which language a log is in."""

from collections.abc import Sequence

from intentry.core.errors import InputError


def detect_language(texts: Sequence[str]) -> str:
    from lingua import LanguageDetectorBuilder

    detector = LanguageDetectorBuilder.from_all_languages().with_low_accuracy_mode().build()
    found = detector.detect_language_of(" ".join(texts[:: max(1, len(texts) // 200)]).encode(errors="replace").decode())
    return found.iso_code_639_1.name.lower() if found else "en"


def check_language(code: str) -> str:
    short = code.strip().lower().replace("_", "-").split("-")[0]
    if len(short) != 2 or not short.isalpha():
        raise InputError(f"{code!r} is not a language code. Give two letters, such as en or ko.")
    return short
