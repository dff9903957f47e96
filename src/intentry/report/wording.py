"""Figures and dates as every document writes them."""

import re
from datetime import date

# XML, and so Word, cannot hold these; a browser shows them as boxes.
_UNPRINTABLE = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\x7f-\x9f\ud800-\udfff\ufffe\uffff]")


def percent(share: float) -> str:
    return "<0.1%" if 0 < share < 0.0005 else f"{share:.1%}"


def points(change: float) -> str:
    """A difference between two shares, in percentage points."""
    return "0.0" if abs(change) < 0.0005 else f"{100 * change:+.1f}".replace("-", "−")


def amount(value: float) -> str:
    """A mean or a total: three digits if it is small, and otherwise whole."""
    return f"{value:#.3g}".rstrip(".") if abs(value) < 100 else f"{value:,.0f}"


def long_date(day: date) -> str:
    return f"{day.day} {day:%B %Y}"


def printable(text: str) -> str:
    return _UNPRINTABLE.sub(" ", text)


def one_line(text: str) -> str:
    return " ".join(printable(text).split())


def paragraphs(text: str) -> list[tuple[bool, list[str]]]:
    """Typed text as (is it a list?, its lines). A blank line ends a paragraph, and "- " or "* " starts an item."""
    blocks: list[tuple[bool, list[str]]] = []
    fresh = True
    for line in map(one_line, text.splitlines()):
        item = line.startswith(("- ", "* ", "• "))
        if line:
            if fresh or item != blocks[-1][0]:
                blocks.append((item, []))
            blocks[-1][1].append(line[2:] if item else line)
        fresh = not line
    return blocks
