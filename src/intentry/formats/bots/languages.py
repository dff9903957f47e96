"""Which language each example is in, and what a platform calls it."""

import re
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import lru_cache

from intentry.core.records import Record, name_key

_TAG = re.compile(r"(?:[a-z]{2}|fil|yue|ceb|hmn)(?:-[a-z0-9]{2,8})*")
_SAME_LANGUAGE = {"iw": "he", "in": "id", "nb": "no", "nn": "no", "fil": "tl"}
_CHINESE = {"hk": "zh-hk", "mo": "zh-hk", "hans": "zh-cn", "hant": "zh-tw", "tw": "zh-tw"}


@dataclass(frozen=True)
class LanguageCodes:
    listed: str
    """The vendor's codes, parted by spaces. The first of a language stands for its regions that are not listed."""
    closed: bool = True
    """Whether a language that is not listed cannot be written. Otherwise it goes under its two letters."""

    def __contains__(self, code: str) -> bool:
        return code in self.listed.split()

    def for_tags(self, tags: Iterable[str]) -> dict[str, str | None]:
        codes: dict[str, str | None] = {}
        # A bare `en` joins the `en-gb` that is there, and does not open an `en_US` beside it.
        for tag in sorted(tags, key=lambda tag: "-" not in tag):
            in_use = [] if "-" in tag else filter(None, codes.values())
            code = nearest(tag, [*in_use, *self.listed.split()])
            codes[tag] = code or (None if self.closed else root_of(tag))
        return codes


@lru_cache(maxsize=1024)
def language_tag(code: str) -> str | None:
    """`pt-br` for `pt_BR`, and None for what is no language code."""
    tag = code.strip().lower().replace("_", "-")
    return tag if _TAG.fullmatch(tag) else None


def root_of(tag: str) -> str:
    return _standard(tag).partition("-")[0]


def nearest(tag: str, codes: Sequence[str]) -> str | None:
    """The code that says the same as the tag; else a neighbouring region's; else the first of its language."""
    wanted, related = _standard(tag), [code for code in codes if root_of(code) == root_of(tag)]
    is_american = wanted.startswith("es-") and wanted != "es-es"
    neighbour = "es-419" if is_american else "zh-tw" if wanted == "zh-hk" else None
    found = (code for each in (wanted, neighbour) for code in related if _standard(code) == each)
    return next(found, related[0] if related else None)


def own_tag(record: Record) -> str | None:
    """A `language` column counts too: projects of the first release have only that."""
    given = (value for name, value in record.columns.items() if name_key(name) == "language")
    return next(filter(None, map(language_tag, [*given, record.language or ""])), None)


def tags_of(records: Sequence[Record], default: str) -> list[str]:
    """A record that names no language is in the default one, in the region that most of the others name."""
    tags = list(map(own_tag, records))
    named = (tag for tag, _ in Counter(tags).most_common() if tag and root_of(tag) == root_of(default))
    usual = next(named, default)
    chinese = [record.text for record, tag in zip(records, tags, strict=True) if (tag or usual) == "zh"]
    script = {"zh": "zh-tw" if _is_traditional("".join(chinese[:1000])) else "zh"}
    return [script.get(tag or usual, tag or usual) for tag in tags]


def _is_traditional(text: str) -> bool:
    # Each of these character sets has one of the two scripts.
    return text.encode("big5", "replace").count(b"?") < text.encode("gb2312", "replace").count(b"?")


@lru_cache(maxsize=1024)
def _standard(code: str) -> str:
    language, *others = code.lower().replace("_", "-").split("-")
    if language == "yue":
        return "zh-hk"
    if language == "zh" and others:
        return next((tag for part, tag in _CHINESE.items() if part in others), "zh-cn")
    return "-".join([_SAME_LANGUAGE.get(language, language), *others[-1:]])
