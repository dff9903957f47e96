"""What shares are of, in words that every screen, command and document uses."""

from dataclasses import dataclass
from typing import Self

from intentry.core.wording import counted

CONVERSATION, UTTERANCE = "conversation", "utterance"


@dataclass(frozen=True)
class ShareBasis:
    unit: str
    """Either "conversation" or, in a log that has none or counts all its turns, "utterance"."""
    total: int
    """How many of those the traffic has."""
    left_out: int
    """Turns that do not count, because they were not found to be requests. Ignored ones are not among them."""
    caption: str

    @property
    def whole(self) -> str:
        """The words that follow "12% of"."""
        return "conversations" if self.unit == CONVERSATION else "traffic"

    @classmethod
    def of(cls, unit: str, total: int, left_out: int) -> Self:
        caption = f"Shares are of {counted(total, unit)} from customers."
        if left_out:
            caption += f" {counted(left_out, 'turn that is no request is', 'turns that are no request are')} left out."
        return cls(unit, total, left_out, caption)
