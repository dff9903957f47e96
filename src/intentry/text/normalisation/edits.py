"""Text that remembers how it was rewritten, so that a span of it can be traced to the original."""

from bisect import bisect_left, bisect_right
from collections.abc import Sequence
from typing import NamedTuple

Edit = tuple[int, int, str]
"""Start, end, and what stands there instead."""


class _Move(NamedTuple):
    new_start: int
    new_end: int
    old_start: int
    old_end: int


class Rewritten:
    __slots__ = ("_rounds", "text")

    def __init__(self, original: str) -> None:
        self.text = original
        self._rounds: list[list[_Move]] = []

    def apply(self, edits: Sequence[Edit]) -> None:
        """Make edits that are in order and do not overlap."""
        pieces: list[str] = []
        moves, copied, shift = [], 0, 0
        for start, end, new in edits:
            pieces += self.text[copied:start], new
            moves.append(_Move(start + shift, start + shift + len(new), start, end))
            copied, shift = end, shift + len(new) - (end - start)
        self.text = "".join(pieces) + self.text[copied:]
        self._rounds.append(moves)

    def original_span(self, start: int, end: int) -> tuple[int, int]:
        """The stretch of the original from which `text[start:end]` came."""
        for moves in reversed(self._rounds):
            if before := bisect_right(moves, start, key=_new_start):
                move = moves[before - 1]
                start = move.old_start if start < move.new_end else start - move.new_end + move.old_end
            if before := bisect_left(moves, end, key=_new_start):
                move = moves[before - 1]
                end = move.old_end + max(0, end - move.new_end)
        return start, end


def _new_start(move: _Move) -> int:
    return move.new_start
