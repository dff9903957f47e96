"""A look at a file before it is imported, which works even when its columns are not yet understood."""

from contextlib import suppress
from dataclasses import dataclass, field
from itertools import islice
from pathlib import Path

from intentry.core.errors import InputError
from intentry.core.records import LABEL_SEPARATOR, Dataset
from intentry.formats.files import explaining
from intentry.formats.options import ReadOptions
from intentry.formats.reading import datasets_of, parts_of
from intentry.formats.tables import columns
from intentry.formats.tables.grids import Table
from intentry.formats.tables.layout import column_names, find_layout

_ROWS, _MOST_SPEAKERS, _LONGEST_CELL = 10, 50, 300
_ROLES = ("text", "label", "id", "speaker", "conversation", "time")


@dataclass(kw_only=True)
class FilePreview:
    """The first rows of the first table, or else the first utterances, and the choices that decide how it is read."""

    name: str
    format: str = ""
    kind: str = ""
    encoding: str | None = None
    """The one that was detected, unless that is Unicode."""
    has_header: bool | None = None
    """None where there could be none, as in JSON."""
    is_table: bool = False
    """Whether `columns` are the file's own."""
    columns: list[str] = field(default_factory=list)
    rows: list[list[str]] = field(default_factory=list)
    choices: dict[str, list[str]] = field(default_factory=dict)
    """An option of `ReadOptions`, such as `sheet` or `text_column` -> the values that this file offers for it."""
    guesses: dict[str, str | None] = field(default_factory=dict)
    """An option -> the column that is taken for it."""
    has_conversations: bool = False
    speakers: list[str] = field(default_factory=list)
    utterances: int = 0
    labelled: int = 0
    intents: int = 0
    problem: str | None = None
    """Why the import would be refused with these options."""
    options: list[str] = field(default_factory=list)
    """Those that would mend the problem."""

    def refuse(self, error: InputError) -> None:
        self.problem, self.options = str(error), list(error.options)
        if error.choices:
            self.choices.setdefault(error.options[0], list(error.choices))


def preview(path: Path | str, options: ReadOptions | None = None) -> FilePreview:
    return preview_and_read(Path(path), options or ReadOptions())[0]


def preview_and_read(path: Path, options: ReadOptions) -> tuple[FilePreview, list[Dataset]]:
    """With a problem, there are no datasets."""
    shown = FilePreview(name=path.name)
    try:
        with explaining(path.name):
            parts = list(parts_of(path, options))
            shown.format, shown.kind, shown.encoding = parts[0].format, parts[0].kind, parts[0].encoding
            if isinstance(parts[0], Table) and parts[0].format != "text":
                _show_table(shown, parts[0], options)
            datasets = datasets_of(parts, options)
    except InputError as error:
        shown.refuse(error)
        return shown, []
    _show_datasets(shown, datasets)
    return shown, datasets


def _show_table(shown: FilePreview, table: Table, options: ReadOptions) -> None:
    names, head = column_names(table), table.sample()
    found: dict[str, int | None] = dict.fromkeys(_ROLES)
    for role in _ROLES:
        with suppress(InputError):
            found[role] = columns.choose(table.name, table.columns, role, getattr(options, f"{role}_column"))
    with suppress(InputError):
        layout = find_layout(table, options)
        found |= {"text": layout.text, "label": layout.label, "speaker": layout.speaker.at if layout.speaker else None}
    shown.is_table, shown.has_header, shown.columns = True, table.has_header, names
    shown.rows = [[columns.shortened(cell, _LONGEST_CELL) for cell in cells] for _, cells in head[:_ROWS]]
    shown.guesses = {f"{role}_column": None if at is None else names[at] for role, at in found.items()}
    shown.choices = dict.fromkeys(shown.guesses, names) | {"sheet": table.sheets}
    if (speaker := found["speaker"]) is not None:
        shown.choices["customer"] = shown.speakers = sorted({cells[speaker].strip() for _, cells in head} - {""})[
            :_MOST_SPEAKERS
        ]


def _show_datasets(shown: FilePreview, datasets: list[Dataset]) -> None:
    records = [record for dataset in datasets for record in dataset.records]
    shown.utterances = sum(bool(record.text) for record in records)
    shown.labelled = sum(bool(record.text and record.intents) for record in records)
    shown.intents = len({name for record in records if record.text for name in record.intents})
    shown.format, shown.kind = datasets[0].format, datasets[0].kind
    shown.has_conversations = any(record.conversation or record.turn is not None for record in records)
    if shown.is_table:
        shown.guesses["time_column"] = datasets[0].time_column
        return
    shown.columns = ["text", "labels"]
    shown.rows = [
        [columns.shortened(record.text, _LONGEST_CELL), LABEL_SEPARATOR.join(record.intents)]
        for record in islice((record for record in records if record.text), _ROWS)
    ]
    shown.choices["customer"] = shown.speakers = sorted({name for dataset in datasets for name in dataset.speakers})[
        :_MOST_SPEAKERS
    ]
