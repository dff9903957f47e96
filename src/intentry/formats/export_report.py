"""What an export says of itself."""

from dataclasses import dataclass, field

ONLY_INHERITED = "utterances left out, whose labels were only inherited"
ONLY_DRAFTED = "utterances left out, whose labels were only drafted"
"""The losses that options undo."""


@dataclass(frozen=True, slots=True)
class BotChange:
    """One edit to a copy of the user's bot. `kind` is added, moved, removed or renamed (an intent: no text)."""

    kind: str
    text: str = ""
    before: str | None = None
    after: str | None = None


@dataclass(frozen=True, kw_only=True)
class ExportReport:
    """What was written, and all that the format could not hold."""

    format: str
    paths: tuple[str, ...]
    utterances: int
    intents: int
    losses: dict[str, int] = field(default_factory=dict)
    """What was left out or altered -> how often."""
    renamed: dict[str, str] = field(default_factory=dict)
    """An intent's name in the project -> the name that the platform's rules made of it."""
    warnings: tuple[str, ...] = ()
    changes: tuple[BotChange, ...] = ()
    """How the copy of a bot differs from the original."""
    stale: tuple[str, ...] = ()
    """The places in that copy which still name a renamed or deleted intent."""

    @property
    def path(self) -> str:
        return self.paths[0]
