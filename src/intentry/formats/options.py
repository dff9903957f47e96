"""What a user may say about a file, where its content does not say it."""

from dataclasses import dataclass

from intentry.core.records import SourceKind


@dataclass(frozen=True, kw_only=True)
class ReadOptions:
    """Every option may be left out. A column is given by its name, in any case, or by its number counted from 1."""

    format: str | None = None
    encoding: str | None = None
    text_column: str | None = None
    label_column: str | None = None
    id_column: str | None = None
    speaker_column: str | None = None
    customer: str | None = None
    """The speaker whose turns are taken; several are joined by ";", and "all" takes everyone's."""
    label: str | None = None
    """The one intent or domain of the whole file."""
    no_labels: bool = False
    kind: SourceKind | None = None
    opening_only: bool = False
    """Keep only each conversation's first request, passing over a bare greeting."""
    sheet: str | None = None
    """The one sheet of a workbook to read."""
