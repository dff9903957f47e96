"""Numbers in a table's cells, as people write them: 1,234.5 and 1.234,5, $12, 85%, and durations such as 4:35."""

import math
import re
from collections.abc import Sequence

_DURATION = re.compile(r"(?:(\d+):)?(\d+):([0-5]\d(?:\.\d+)?)")
_NUMBER = re.compile(r"([-−+]?)[$€£¥₩₹]?([-−]?)([\d.,]+(?:[eE][-+]?\d{1,2})?)(?:[%$€£]|s|secs?|seconds)?")
_SPACING = re.compile(r"[\s'’]")
_ONLY_WITH_POINT = re.compile(r"\d*\.(?:\d{1,2}|\d{4,})|0?\.\d+|\d{4,}\.\d+|\d{1,3}(?:,\d{3})+[.,]\d+")
_WITH_POINT = re.compile(r"(?:\d*|\d{1,3}(?:,\d{2,3})*,\d{3})(?:\.\d*)?(?:[eE].+)?")
_SWAPPED = str.maketrans(",.", ".,")


def quantities(cells: Sequence[str]) -> list[float]:
    """The number in each cell of one column, or NaN. A duration is in seconds.

    The whole column settles whether 1,250 has a decimal comma, and it has none unless another cell shows so.
    """
    tight = [_SPACING.sub("", cell) for cell in cells]
    digits = [found[3] for found in map(_NUMBER.fullmatch, tight) if found]
    points = sum(bool(_ONLY_WITH_POINT.fullmatch(it)) for it in digits)
    commas = sum(bool(_ONLY_WITH_POINT.fullmatch(it.translate(_SWAPPED))) for it in digits)
    return [_quantity(cell, decimal_comma=commas > points) for cell in tight]


def _quantity(cell: str, *, decimal_comma: bool) -> float:
    if found := _DURATION.fullmatch(cell):
        return 3600 * float(found[1] or 0) + 60 * float(found[2]) + float(found[3])
    if not (found := _NUMBER.fullmatch(cell)):
        return math.nan
    digits = found[3].translate(_SWAPPED) if decimal_comma else found[3]
    if not _WITH_POINT.fullmatch(digits) or not re.match(r"\.?\d", digits):
        return math.nan
    return float(digits.replace(",", "")) * (-1 if {found[1], found[2]} & {"-", "−"} else 1)
