"""What a user may say about a file, where its content does not say it."""

import io
from dataclasses import dataclass

from intentry.core.errors import InputError
from intentry.core.records import SourceKind
from intentry.core.times import DateOrder


@dataclass(frozen=True, kw_only=True)
class ReadOptions:
    """Every option may be left out. A column is given by its name, in any case, or by its number counted from 1."""

    format: str | None = None
    encoding: str | None = None
    header: bool | None = None
    """Whether a table has a row that names its columns."""
    text_column: str | None = None
    label_column: str | None = None
    id_column: str | None = None
    speaker_column: str | None = None
    conversation_column: str | None = None
    time_column: str | None = None
    date_order: DateOrder | None = None
    """Whether 03/04/2026 has its day or its month first, where no other date of the column shows it."""
    customer: str | None = None
    """The speaker whose turns are taken; several are joined by ";", and "all" takes everyone's."""
    label: str | None = None
    """The one intent or domain of the whole file."""
    no_labels: bool = False
    kind: SourceKind | None = None
    opening_only: bool = False
    """Keep only each conversation's first request."""
    sheet: str | None = None
    """The one sheet of a workbook, or the one list of a JSON file, to read."""
    labeller: str | None = None
    """Who filled in a labeller's sheet, where copies of one sheet went to several people."""
    as_suggestions: str | None = None
    """A proposer's name. An import then takes the file's labels as its suggestions."""
    score_column: str | None = None
    """The scores of those suggestions."""

    def __post_init__(self) -> None:
        chosen = [self.label is not None, self.label_column is not None, self.no_labels]
        if sum(chosen) > 1:
            raise InputError(
                "One label for every row, a column of labels and no labels contradict each other. Choose one.",
                options=["label", "label_column", "no_labels"],
            )
        if self.as_suggestions is not None and self.no_labels:
            raise InputError(
                "With no labels, there is nothing to take as suggestions. Choose one of the two.",
                options=["as_suggestions", "no_labels"],
            )
        if self.score_column is not None and self.as_suggestions is None:
            raise InputError("Only suggestions have scores. Name their proposer.", options=["as_suggestions"])
        if self.label is not None and not self.label.strip("; \t"):
            raise InputError("The label for every row is empty. Give an intent's name.", options=["label"])
        try:
            io.TextIOWrapper(io.BytesIO(), self.encoding or "utf-8")
        except (LookupError, ValueError) as error:
            raise InputError(
                f"There is no encoding {self.encoding!r}. Try utf-8, utf-16, cp1252, cp1251, cp949 or shift_jis.",
                options=["encoding"],
            ) from error
