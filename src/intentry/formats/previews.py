"""A look at a file before it is imported, which works even when its columns are not yet understood."""

from contextlib import suppress
from dataclasses import dataclass, field, replace
from pathlib import Path

from intentry.core.errors import InputError
from intentry.core.records import LABEL_SEPARATOR, Dataset
from intentry.formats.files import explaining
from intentry.formats.options import ReadOptions
from intentry.formats.reading import datasets_of, parts_of
from intentry.formats.tables import columns
from intentry.formats.tables.grids import Table
from intentry.formats.tables.layout import column_names, find_layout

_ROWS = 10


@dataclass(frozen=True, kw_only=True)
class FilePreview:
    """`columns` and `rows` show the first table, or else the first utterances. The counts cover everything."""

    name: str
    format: str = ""
    kind: str = ""
    is_table: bool = False
    """Whether there are columns to choose from."""
    columns: list[str] = field(default_factory=list)
    rows: list[list[str]] = field(default_factory=list)
    guesses: dict[str, str | None] = field(default_factory=dict)
    """An option of `ReadOptions`, such as `text_column` -> the column that would be taken for it."""
    speakers: list[str] = field(default_factory=list)
    utterances: int = 0
    labelled: int = 0
    intents: int = 0
    skipped: dict[str, int] = field(default_factory=dict)
    problem: str | None = None
    """Why the import would be refused with these options."""


def preview(path: Path | str, options: ReadOptions | None = None) -> FilePreview:
    options, shown = options or ReadOptions(), FilePreview(name=Path(path).name)
    try:
        with explaining(str(path)):
            parts = list(parts_of(Path(path), options))
            if isinstance(parts[0], Table) and parts[0].format != "text":
                shown = _of_table(shown, parts[0], options)
            return _with_counts(shown, datasets_of(parts, options))
    except InputError as error:
        return replace(shown, problem=str(error))


def _of_table(shown: FilePreview, table: Table, options: ReadOptions) -> FilePreview:
    names, head = column_names(table), table.sample()
    found: dict[str, int | None] = {}
    for role in ("text", "label", "id", "speaker", "conversation"):
        found[role] = None
        with suppress(InputError):
            found[role] = columns.choose(table.name, table.columns, role, getattr(options, f"{role}_column"))
    with suppress(InputError):
        layout = find_layout(table, options)
        found = {role: getattr(layout, role) for role in found}
    speaker = found["speaker"]
    return replace(
        shown,
        format=table.format,
        is_table=True,
        columns=names,
        rows=[[cell[:500] for cell in cells] for _, cells in head[:_ROWS]],
        guesses={f"{role}_column": None if at is None else names[at] for role, at in found.items()},
        speakers=[] if speaker is None else sorted({cells[speaker].strip() for _, cells in head} - {""})[:50],
    )


def _with_counts(shown: FilePreview, datasets: list[Dataset]) -> FilePreview:
    records = [record for dataset in datasets for record in dataset.records if record.text]
    if not shown.is_table:
        rows = [[record.text[:500], LABEL_SEPARATOR.join(record.intents)] for record in records[:_ROWS]]
        speakers = sorted({record.speaker for record in records if record.speaker})[:50]
        shown = replace(shown, columns=["text", "labels"], rows=rows, speakers=speakers)
    reasons = dict.fromkeys(reason for dataset in datasets for reason in dataset.skipped)
    return replace(
        shown,
        format=datasets[0].format,
        kind=datasets[0].kind.value,
        utterances=len(records),
        labelled=sum(bool(record.intents) for record in records),
        intents=len({name for record in records for name in record.intents}),
        skipped={reason: sum(dataset.skipped[reason] for dataset in datasets) for reason in reasons},
    )
