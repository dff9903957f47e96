"""Giving each record the time that its columns state."""

from intentry.core import times
from intentry.core.errors import InputError
from intentry.core.progress import note
from intentry.core.records import Dataset
from intentry.core.wording import counted
from intentry.formats.options import ReadOptions
from intentry.formats.tables import columns


def with_times(dataset: Dataset, options: ReadOptions) -> Dataset:
    """An ambiguous column stops the import only if the user asked for it. Otherwise the rows come without times."""
    rows = [record.columns for record in dataset.records]
    names = times.time_columns(rows, dataset.time_column or options.time_column)
    if not names:
        if options.time_column is not None and rows:
            raise InputError(
                f"{dataset.name} has no dates in a column {options.time_column!r}. Choose one that holds dates such as "
                "2026-03-31 14:05.",
                options=["time_column"],
            )
        return dataset
    dataset.time_column, cells = names[0], times.time_cells(rows, names)
    if (order := options.date_order or times.date_order(cells)) is None:
        at = next(at for at, cell in enumerate(cells) if times.date_order([cell]) != times.DateOrder.DAY_FIRST)
        problem = (
            f"{dataset.name}, row {dataset.records[at].row}: the column {names[0]!r} does not show whether "
            f"{columns.listed([cells[at]])} has its day or its month first"
        )
        if options.time_column is not None:
            raise InputError(f"{problem}. Say which.", options=["date_order"])
        note(f"{problem}, so no times were read. To have them, say which.", options=["date_order"])
        return dataset
    said = times.parse_times(cells, order)
    if unread := [at for at, cell in enumerate(cells) if cell and said[at] is None]:
        note(
            f"{dataset.name}: {counted(len(unread), 'row')} got no time, as the column {names[0]!r} holds no date "
            f"there. The first is row {dataset.records[unread[0]].row}: {columns.listed([cells[unread[0]]])}."
        )
    for record, time in zip(dataset.records, said, strict=True):
        # Nobody else holds these records yet, and copying each of them took a third of the whole reading.
        object.__setattr__(record, "said_at", time)
    return dataset
