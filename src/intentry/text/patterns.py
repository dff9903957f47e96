"""Regular expressions that people wrote: compiled with a clear error, and never allowed to hang."""

from math import prod

import regex

from intentry.core.errors import InputError

PATTERN_SECONDS = 2.0
"""How long one pattern may work on one utterance."""
MAX_PATTERN_LENGTH = 20_000

_MAX_UNROLLED = 100_000
_COUNTED_REPEAT = regex.compile(r"\{\s*([0-9]{1,12})")
_GROUP_REPEAT = regex.compile(r"\)\s*+(?:\{\s*([0-9]{1,12})|\+)")


class SourceError(InputError):
    """A mistake at a known place in a pattern, grammar or value list. Lines and columns count from 1."""

    def __init__(self, source: str, line: int, column: int, cause: str) -> None:
        super().__init__(source, line, column, cause)
        self.source, self.line, self.column, self.cause = source, line, column, cause

    def __str__(self) -> str:
        return f"{self.source}, line {self.line}, column {self.column}: {self.cause}"


def compile_pattern(pattern: str, source: str, flags: int = 0) -> regex.Pattern[str]:
    if len(pattern) > MAX_PATTERN_LENGTH:
        raise SourceError(source, 1, 1, f"the pattern has over {MAX_PATTERN_LENGTH:,} characters. Split it up.")
    if _unrolled_size(pattern) > _MAX_UNROLLED:
        raise SourceError(source, 1, 1, "the pattern's repeats multiply to too much. Use smaller counts.")
    try:
        return regex.compile(pattern, flags)
    except regex.error as error:
        details = vars(error)
        line, column = details.get("lineno", 1), details.get("colno", 1)
        cause = f"{details['msg']}. To match one of ( ) [ ] * + ? . itself, put a backslash before it."
        raise SourceError(source, line, column, cause) from error
    except Exception as error:  # odd flags and deep nesting surface as assorted built-in errors
        raise SourceError(source, 1, 1, f"the pattern cannot be compiled ({error}). Simplify it.") from error


def _unrolled_size(pattern: str) -> int:
    """An upper bound on the copies that compiling makes, which no timeout covers."""
    largest = max(map(int, _COUNTED_REPEAT.findall(pattern)), default=1)
    return max(1, largest) * prod(int(count or 1) + 1 for count in _GROUP_REPEAT.findall(pattern))
