"""A set of ids as short text, such as "1-12,14". Stored projects hold this form."""

from functools import lru_cache


@lru_cache(maxsize=1024)
def as_ranges(ids: frozenset[int]) -> str | None:
    """None for the empty set."""
    firsts, lasts = (sorted(id_ for id_ in ids if id_ + step not in ids) for step in (-1, 1))
    return ",".join(f"{a}-{b}" if a < b else str(a) for a, b in zip(firsts, lasts, strict=True)) or None


@lru_cache(maxsize=1024)
def from_ranges(text: str | None) -> frozenset[int]:
    ends = (part.split("-") for part in text.split(",")) if text else ()
    return frozenset(id_ for pair in ends for id_ in range(int(pair[0]), int(pair[-1]) + 1))
