"""The imported columns and the times, as arrays beside the corpus. Each is read when it is first asked for."""

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass
from datetime import UTC, date, datetime
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from intentry.core.arrays import Bools, Ints
from intentry.core.errors import NotFoundError
from intentry.core.quantities import quantities
from intentry.core.records import name_key
from intentry.core.times import parse_times
from intentry.project.corpus import Corpus
from intentry.project.memory import remembered
from intentry.project.workspace import Workspace
from intentry.store.utterances import UtteranceTable

NO_VALUE = -1


class Column:
    """Cells that differ only in case or outer spaces are one value, spelt as it first was."""

    def __init__(self, name: str, corpus: Corpus, cells: Iterable[tuple[int, str]]) -> None:
        self.name = name
        self.values: list[str] = []
        self._code_of: dict[str, int] = {}
        by_id = {id_: self._code(cell) for id_, cell in cells}
        self.codes: Ints = np.array([by_id.get(id_, NO_VALUE) for id_ in corpus.ids.tolist()], np.int64)
        """For each row of the corpus, its place in `values`, or `NO_VALUE` if its cell is empty or missing."""

    def _code(self, cell: str) -> int:
        if not (key := name_key(cell)):
            return NO_VALUE
        if key not in self._code_of:
            self._code_of[key] = len(self.values)
            self.values.append(cell.strip())
        return self._code_of[key]

    def having(self, value: str) -> Bools:
        """The rows with this value. The empty one finds the rows that have none."""
        key = name_key(value)
        rows: Bools = self.codes == (self._code_of.get(key, len(self.values)) if key else NO_VALUE)
        return rows

    def _by_row(self, of_values: Iterable[float]) -> NDArray[np.float64]:
        """A number for each of `values`, spread over the rows. NaN where a row has no value."""
        return np.array([*of_values, np.nan])[self.codes]

    @cached_property
    def numbers(self) -> NDArray[np.float64]:
        """Each row's cell as a number, or NaN. A duration such as 4:35 is in seconds."""
        return self._by_row(quantities(self.values))

    @cached_property
    def times(self) -> NDArray[np.float64]:
        """Each row's cell as seconds since 1970, or NaN."""
        return self._by_row(at or np.nan for at in parse_times(self.values))

    @cached_property
    def is_numeric(self) -> bool:
        """Whether most of its cells are numbers. The rest may be "n/a" or the like."""
        return bool(2 * np.count_nonzero(~np.isnan(self.numbers)) > np.count_nonzero(self.codes != NO_VALUE))


class Columns:
    """By name, whatever its case. A row's conversation, turn and speaker are among them."""

    def __init__(self, table: UtteranceTable, corpus: Corpus) -> None:
        self._table, self._corpus = table, corpus
        self._source_ids = np.unique(corpus.source_ids).tolist()
        self._spellings: dict[str, list[str]] = defaultdict(list)
        for name in table.column_names(self._source_ids):
            self._spellings[name_key(name)].append(name)
        self.names = [spellings[0] for spellings in self._spellings.values()]
        self._read: dict[str, Column] = {}

    def __contains__(self, name: str) -> bool:
        return name_key(name) in self._spellings

    def __getitem__(self, name: str) -> Column:
        if name not in self:
            known = ", ".join(sorted(self.names, key=name_key)) or "none"
            raise NotFoundError(f"There is no column {name.strip()!r}. The project's columns are: {known}.")
        if (key := name_key(name)) not in self._read:
            spellings = self._spellings[key]
            self._read[key] = Column(spellings[0], self._corpus, self._table.cells(self._source_ids, spellings))
        return self._read[key]


@dataclass(frozen=True)
class ColumnValues:
    """What a filter on one column can choose from."""

    bounds: tuple[float, float] | None
    """Its least and greatest number, if it is numeric."""
    counts: list[tuple[str, int]]
    """Values, and how many rows have each. The commonest come first."""
    more: int
    """How many further values match."""


@dataclass(frozen=True)
class FilterChoices:
    columns: list[str]
    days: tuple[date, ...] | None
    """The first and last on which anything was said."""


def filter_choices(workspace: Workspace) -> FilterChoices:
    corpus = workspace.corpus()
    times = times_of(workspace, corpus)
    ends = [] if np.isnan(times).all() else [np.nanmin(times), np.nanmax(times)]
    days = [datetime.fromtimestamp(end, UTC).date() for end in ends]
    return FilterChoices(columns_of(workspace, corpus).names, (days[0], days[1]) if days else None)


def column_values(workspace: Workspace, name: str, containing: str = "", most: int = 50) -> ColumnValues:
    column, wanted = columns_of(workspace, workspace.corpus())[name], name_key(containing)
    counts = np.bincount(column.codes[column.codes != NO_VALUE], minlength=len(column.values))
    codes = [code for code in np.argsort(-counts, kind="stable").tolist() if wanted in name_key(column.values[code])]
    bounds = (float(np.nanmin(column.numbers)), float(np.nanmax(column.numbers))) if column.is_numeric else None
    return ColumnValues(bounds, [(column.values[code], int(counts[code])) for code in codes[:most]], len(codes[most:]))


@remembered
def columns_of(workspace: Workspace, corpus: Corpus) -> Columns:
    return Columns(workspace.store.utterances, corpus)


def times_of(workspace: Workspace, corpus: Corpus) -> NDArray[np.float64]:
    """When each row was said, in seconds since 1970, or NaN. It is the same array until a time changes."""
    # Importing a file again can give times to rows that had none, and leave the corpus as it was.
    return _times(workspace, corpus, workspace.store.utterances.count_timed())


@remembered
def _times(workspace: Workspace, corpus: Corpus, _timed: int) -> NDArray[np.float64]:
    said = workspace.store.utterances.times()
    return np.array([said.get(id_, np.nan) for id_ in corpus.ids.tolist()], np.float64)
