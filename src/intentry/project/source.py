"""An imported file."""

from dataclasses import dataclass

from intentry.core.records import SourceKind


@dataclass(frozen=True, kw_only=True)
class Source:
    id: int
    name: str
    format: str
    kind: SourceKind
    imported_at: float
    extends: tuple[int, ...]
    """Earlier sources whose rows its file also held."""
