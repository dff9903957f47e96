"""Finds names that nothing introduces: words that look like one, and that the log seldom uses."""

import re
from collections import defaultdict
from collections.abc import Collection, Hashable, Iterator, Sequence
from functools import cache, cached_property, lru_cache
from importlib.resources import files

import regex
from rapidfuzz import process
from rapidfuzz.distance import OSA

from intentry.text.masking import words as lists
from intentry.text.masking.names import names
from intentry.text.masking.spans import Kind, Span, Word, key_of, words_of
from intentry.text.terms import stemmer

_LETTERS = re.compile(r"[^\W\d_]{3,}")
_TWO_CAPITALS = regex.compile(r"\p{Lu}\S*[\s-]\p{Lu}")
_PREFIX = re.compile(r"(?:un|re|pre|non|over|under|mis|dis|auto)(\w{4,})")
_stem = stemmer("en")
_TEXTS_READ = 30
_SHORT_ANSWER = 3  # words
_SHORTEST_TYPO = 5  # letters. Any shorter name is one letter away from some word


class LogWords:
    """How a log uses its words."""

    def __init__(self, texts: Sequence[str], speakers: Sequence[Hashable], languages: Collection[str]) -> None:
        """Texts with equal `speakers` count once, since a caller may say a name in many turns."""
        self._texts, self._speakers, self._languages = texts, speakers, languages
        self._introduced, self._mistyped = cache(self._is_introduced), cache(self._is_mistyped)

    def names(self, text: str, words: Sequence[Word]) -> Iterator[Span]:
        # German capitalises every noun, and a title every word.
        capitals_tell = "de" not in self._languages and (len(words) <= _SHORT_ANSWER or not text.istitle())
        in_english = self._reads_as_english(words)
        found = [
            _may_be_name(word) and self._is_name(words, index, capitals_tell, in_english)
            for index, word in enumerate(words)
        ]
        return _joined(words, found)

    def _reads_as_english(self, words: Sequence[Word]) -> bool:
        """A short answer may be nothing but a name, so there only the log can tell."""
        is_short = len(words) <= _SHORT_ANSWER and len(self._languages) == 1
        return "en" in self._languages and (is_short or _reads_as_english(words))

    def _is_name(self, words: Sequence[Word], index: int, capitals_tell: bool, in_english: bool) -> bool:
        word, key = words[index], _bare(words[index])
        capital = _is_capitalised(word)
        if key in lists.WORDLIKE_NAMES:
            stands_out = len(words) == 1 or (capital and capitals_tell and not _opens_sentence(words, index))
            return stands_out and key not in lists.MONTHS and (self._introduced(key) or self._is_rare(key))
        if is_english(key):
            return False
        if self._introduced(key):
            return True
        has_surname = any(_is_capitalised(it) and not it.gap for it in words[index + 1 : index + 2])
        if capital and capitals_tell and (has_surname or not _opens_sentence(words, index)):
            return self._is_rare(key, leeway=3)
        follows_article = index > 0 and not word.gap and words[index - 1].key in lists.BEFORE_A_THING
        wordlike = follows_article or key.endswith(lists.ORDINARY_ENDINGS) or not _has_vowel(key)
        return in_english and not wordlike and self._is_rare(key) and not self._mistyped(key)

    def _is_rare(self, key: str, leeway: int = 1) -> bool:
        """Two speakers may share a name by chance, and more in a larger log."""
        most, seen = leeway * (2 + len(self._texts) // 2000), set[Hashable]()
        for row in self._rows.get(key, ()):
            seen.add(self._speakers[row])
            if len(seen) > most:
                return False
        return True

    def _is_introduced(self, key: str) -> bool:
        """Whether other texts show it to be a name, as "my name is Alexis" does for "ask Alexis"."""
        rows = self._rows.get(key, [])
        texts = [self._texts[row] for row in rows[:: len(rows) // _TEXTS_READ + 1]]
        named = sum(
            any(key in key_of(text[span.start : span.end]) for span in names(text, words_of(text))) for text in texts
        )
        return 3 * named >= len(texts) > 0

    def _is_mistyped(self, key: str) -> bool:
        return len(key) >= _SHORTEST_TYPO and bool(
            process.extractOne(key, self._usual, scorer=OSA.distance, score_cutoff=1)
        )

    @cached_property
    def _rows(self) -> dict[str, list[int]]:
        rows = defaultdict(list)
        for row, text in enumerate(self._texts):
            for key in set(_LETTERS.findall(key_of(text))):
                rows[key].append(row)
        return dict(rows)

    @cached_property
    def _usual(self) -> list[str]:
        return [key for key in self._rows if key not in lists.WORDLIKE_NAMES and is_english(key)]


def full_names(text: str, words: Sequence[Word]) -> Iterator[Span]:
    """What can be told with no log: in English, two capitalised words in a row that are neither of them English."""
    if not _TWO_CAPITALS.search(text):
        return
    unknown = [_is_capitalised(word) and _may_be_name(word) and not is_english(_bare(word)) for word in words]
    for index in range(1, len(words)):
        if unknown[index - 1] and unknown[index] and words[index].gap in ("", "-") and _reads_as_english(words):
            yield Span(Kind.NAME, words[index - 1].start, words[index].end)


def _joined(words: Sequence[Word], found: list[bool]) -> Iterator[Span]:
    """A span for each run of names. A capitalised word after a capitalised name is its surname: "Declan Ball"."""
    start = None
    for index, word in enumerate(words):
        before = words[index - 1]
        adjoins = start is not None and word.gap in ("", "-")
        surname = adjoins and _is_capitalised(before) and _is_capitalised(word) and _may_be_name(word)
        if start is not None and not (adjoins and (found[index] or surname)):
            yield Span(Kind.NAME, start, before.end)
            start = None
        if found[index] and start is None:
            start = word.start
    if start is not None:
        yield Span(Kind.NAME, start, words[-1].end)


def _bare(word: Word) -> str:
    """Without the "'s" of "Dana's", the "'ll" of "we'll" or the "o'" of "O'Hara"."""
    first, _, rest = word.key.partition("'")
    return rest if len(first) == 1 and len(rest) > 2 else first


def _may_be_name(word: Word) -> bool:
    key = _bare(word)
    is_cased = key != key.upper()
    return len(key) > 2 and is_cased and key.isalpha() and key not in lists.ORDINARY and not word.key.endswith("n't")


def _is_capitalised(word: Word) -> bool:
    return word.text[0].isupper() and not word.text.isupper() and word.key[:2] != "i'"


def _opens_sentence(words: Sequence[Word], index: int) -> bool:
    return index == 0 or any(mark in words[index].gap for mark in '.?!:"“¿¡')


def _has_vowel(key: str) -> bool:
    return not key.isascii() or not set("aeiouy").isdisjoint(key)


def _reads_as_english(words: Sequence[Word]) -> bool:
    plain = [word for word in words if word.key.isalpha() and not _is_capitalised(word)]
    return 2 * sum(is_english(word.key) for word in plain) > len(plain) > 0


@lru_cache(maxsize=50_000)
def is_english(key: str) -> bool:
    """Whether it is an everyday word, in any of its forms."""
    known, stems = _dictionary()
    if key in known or (key not in lists.WORDLIKE_NAMES and _stem(key) in stems):
        return True
    prefixed = _PREFIX.fullmatch(key)
    return prefixed is not None and _stem(prefixed[1]) in stems


@cache
def _dictionary() -> tuple[frozenset[str], frozenset[str]]:
    """The words, and their stems."""
    _, listed = (files("intentry.text.masking") / "english.txt").read_text(encoding="utf-8").split("\n", 1)
    numbers = lists.ONES | lists.TEENS | lists.TENS | lists.SCALES | lists.ORDINALS | lists.MONTHS | lists.UNITS
    others = lists.ORDINARY | lists.STREETS | lists.MAIL_PROVIDERS | lists.TITLES | lists.FILLERS
    known = frozenset(listed.split()) | numbers | others
    return known, frozenset(map(_stem, known | lists.WORDLIKE_NAMES))
