"""Telling which rows of a file are already in the project.

A row is known by its id, or else by its text, time and conversation. Repeated texts matter, so a text alone proves
nothing: such rows are known only if their file repeats or extends an earlier one, or brings labels for its rows.

Other columns make no difference unless they say when: two files with no `month` in common keep their rows. Times that a
spreadsheet has respelt or cut to the minute still match. Two files that mostly say different things at the same times,
as two queues' logs of one day do, share no row.
"""

import math
import re
from collections import Counter, defaultdict, deque
from collections.abc import Hashable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import PurePosixPath

from intentry.core import times
from intentry.core.errors import InputError
from intentry.core.records import SERVER_LOG, Dataset, Record
from intentry.project.source import Source
from intentry.project.workspace import Workspace

Key = tuple[Hashable, str]
"""Where and when a row was said, and its wording."""
_ALWAYS = (-math.inf, math.inf)
_ID_NAME = re.compile(
    r"(?i)(?:(?:utterance|message|msg|ticket|tweet|case|record|row|event|request)[ _-]?)?(?:(?:uu)?id|no|number|ref)"
)
_PERIOD_NAME = re.compile(r"(?i)month|week|quarter|year|period")
_AFTERWARDS = re.compile(r"(?i)updat|modif|chang|edit|export|extract|sync|load|generat|clos|resol|review|due|last")


@dataclass
class MatchedRows:
    known: dict[int, int] = field(default_factory=dict)
    """Position in the file -> the utterance that it already is."""
    sources: set[int] = field(default_factory=set)
    by_id: set[int] = field(default_factory=set)
    """The positions that are rows of one of this project's own exports."""
    doubt: str | None = None
    """What to tell the user if an earlier file may hold the other rows, though nothing shows that it does."""

    def new_records(self, dataset: Dataset) -> list[Record]:
        return [record for position, record in enumerate(dataset.records) if position not in self.known]


class KnownRows:
    """The rows of a project, and of the files that the running import has staged."""

    def __init__(self, workspace: Workspace) -> None:
        self.sources, corpus = dict(workspace.state().sources), workspace.corpus()
        self._stored, self._records = workspace.store.utterances, dict[int, Record]()
        self._periods = self._stored.periods()
        self._rows: dict[int, dict[int, str]] = defaultdict(dict)  # source -> utterance -> wording
        self._source_of: dict[int, int] = {}
        self._saying: dict[str, set[int]] = defaultdict(set)  # wording -> sources
        for row, (id_, source_id) in enumerate(zip(corpus.ids.tolist(), corpus.source_ids.tolist(), strict=True)):
            self._remember(source_id, id_, corpus.own_text(row))

    def add(self, source_id: int, dataset: Dataset, matched: MatchedRows, records: Mapping[int, Record]) -> None:
        self.sources[source_id] = Source(
            id=source_id,
            name=dataset.name,
            format=dataset.format,
            kind=dataset.kind,
            imported_at=0,
            extends=tuple(sorted(matched.sources)),
        )
        self._records |= records
        for utterance_id, record in records.items():
            self._remember(source_id, utterance_id, record.text)

    def match(self, dataset: Dataset) -> MatchedRows:
        if dataset.format == SERVER_LOG:
            return self._match_served(dataset)
        matched, alike = MatchedRows(), []
        if dataset.sheet_of:
            self._match_sheet(dataset, matched)
        else:
            self._match_exported(dataset.records, matched)
            self._match_external_ids(dataset, matched)
        for file in self._earlier_files(dataset):
            taken = set(matched.known.values())
            rest = [position for position in range(len(dataset.records)) if position not in matched.known]
            ids = [id_ for source in file for id_ in self._rows[source] if id_ not in taken] if rest else []
            if ids:
                pairs = _same_rows(self._load(ids), [dataset.records[position] for position in rest], dataset.name)
                matched.known |= {rest[position]: ids[at] for position, at in (pairs or {}).items()}
                alike += [max(file)] if pairs is None else []
        matched.sources = {self._source_of[id_] for id_ in matched.known.values()}
        if alike and not matched.known:
            matched.doubt = (
                f"{dataset.name} shares most of its texts with {self.sources[alike[0]].name}. No ids or times show "
                "that they are the same rows, so they count as new."
            )
        return matched

    def newly_timed(self, dataset: Dataset, matched: MatchedRows) -> dict[int, float]:
        """The times that a file gives to rows that were imported without one."""
        said = {id_: at for position, id_ in matched.known.items() if (at := dataset.records[position].said_at)}
        return {id_: said[id_] for id_, old in zip(said, self._load(list(said)), strict=True) if old.said_at is None}

    def _remember(self, source_id: int, utterance_id: int, text: str) -> None:
        wording = self._rows[source_id][utterance_id] = _wording(text)
        self._source_of[utterance_id] = source_id
        self._saying[wording].add(source_id)

    def _load(self, ids: list[int]) -> list[Record]:
        self._records |= self._stored.details([id_ for id_ in ids if id_ not in self._records])
        return [self._records[id_] for id_ in ids]

    def _earlier_files(self, dataset: Dataset) -> list[list[int]]:
        """The files that share a text and a period with this one, as lists of sources, longest first."""
        wordings = {_wording(record.text) for record in dataset.records}
        said = [record.said_at or math.nan for record in dataset.records]
        start, end = (min(said), max(said)) if said and not any(map(math.isnan, said)) else _ALWAYS
        files, sharing = [], {source for wording in wordings for source in self._saying.get(wording, ())}
        for source in sharing:
            first, last = self._periods.get(source, _ALWAYS)
            is_alike = self.sources[source].kind == dataset.kind and self.sources[source].format != SERVER_LOG
            if is_alike and first - times.DAY < end and start < last + times.DAY:
                parts = sorted({source, *self.sources[source].extends} & self.sources.keys())
                files += [parts, parts[::-1]] if len(parts) > 1 else [parts]  # it grew at its end, or at its start
        files.sort(key=lambda parts: (-sum(len(self._rows[source]) for source in parts), parts))
        # A proposer may have been given rows from all over the project.
        is_answer = any(record.suggested for record in dataset.records) and wordings <= self._saying.keys()
        everywhere = sorted(sharing)
        return [*files, everywhere] if is_answer and everywhere and everywhere not in files else files

    def _match_served(self, dataset: Dataset) -> MatchedRows:
        """By the server's keys alone: what callers say again, or said in some file, is still a new request."""
        ids = [id_ for source, rows in self._rows.items() if self.sources[source].format == SERVER_LOG for id_ in rows]
        by_key = {old.external_id: id_ for id_, old in zip(ids, self._load(ids), strict=True)}
        known = {at: by_key[it.external_id] for at, it in enumerate(dataset.records) if it.external_id in by_key}
        return MatchedRows(known, {self._source_of[id_] for id_ in known.values()})

    def _match_sheet(self, dataset: Dataset, matched: MatchedRows) -> None:
        """A sheet's texts are masked, so its ids alone say which utterances it labels."""
        for position, record in enumerate(dataset.records):
            if record.id is None or record.id not in self._source_of:
                raise InputError(
                    f"{dataset.name}, row {record.row}: there is no utterance {record.id}. Remove the row."
                )
            matched.known[position] = record.id
            matched.by_id.add(position)

    def _match_exported(self, records: Sequence[Record], matched: MatchedRows) -> None:
        exported = {position: it.id for position, it in enumerate(records) if it.id and it.id in self._source_of}
        same = {
            position: id_
            for position, id_ in exported.items()
            if _wording(records[position].text) == self._rows[self._source_of[id_]][id_]
        }
        # Another project's export has the same ids, and a few of its short texts may agree by chance.
        if 2 * len(same) > len(exported):
            matched.known |= same
            matched.by_id |= same.keys()

    def _match_external_ids(self, dataset: Dataset, matched: MatchedRows) -> None:
        numbered = {position: it for position, it in enumerate(dataset.records) if it.external_id}
        if not numbered:
            return
        names = _id_columns(next(iter(numbered.values())))
        declared, by_cell = {}, dict[tuple[str | None, str], int]()
        for id_, old in zip(self._source_of, self._load(list(self._source_of)), strict=True):
            declared[old.external_id] = id_
            # An earlier file may have had the same column without its being named as the id.
            by_cell |= {(old.columns.get(name), _wording(old.text)): id_ for name in names}
        for position, record in numbered.items():
            found = declared.get(record.external_id) or by_cell.get((record.external_id, _wording(record.text)))
            if found is None or position in matched.known:
                continue
            if _wording(self._records[found].text) != _wording(record.text):
                raise InputError(
                    f"{dataset.name}, row {record.row}: the id {record.external_id!r} was imported before with another "
                    "text. If ids start again in each file, import it with no id column.",
                    options=["id_column"],
                )
            matched.known[position] = found


def _same_rows(earlier: Sequence[Record], records: Sequence[Record], name: str) -> dict[int, int] | None:
    """Position in `records` -> position in `earlier`, for the rows that two files share. None if that is in doubt."""
    if records[0].external_id and (earlier[0].external_id or earlier[0].columns.keys() & _id_columns(records[0])):
        return {}  # their ids have said it
    old, new = ([_wording(row.text) for row in rows] for rows in (earlier, records))
    # A file with no ids for its conversations names them after itself, and a copy has another name.
    stem, call = PurePosixPath(name).stem, records[0].conversation or ""
    is_made_up = call not in records[0].columns.values() and (
        call.startswith(f"{stem}:") or (call == stem and old == new)
    )
    if readings := list(_places(earlier, records, with_calls=not is_made_up)):
        keyed = [(list(zip(was, old, strict=True)), list(zip(now, new, strict=True))) for was, now in readings]
        return max((_pair_up(earlier, records, *keys) for keys in keyed if _places_agree(*keys)), key=len, default={})
    has_labels = any(row.intents or row.refused or row.mark or row.suggested for row in records)
    # A column that only looks like ids may number each file's rows afresh, so the texts must bear it out.
    if column := next((it for it in records[0].columns if it in earlier[0].columns and _ID_NAME.fullmatch(it)), None):
        old_ids, new_ids = ([row.columns.get(column) for row in rows] for rows in (earlier, records))
        keys = list(zip(old_ids, old, strict=True)), list(zip(new_ids, new, strict=True))
        if _places_agree(*keys):
            return _pair_up(earlier, records, *keys)
        if set(old_ids).isdisjoint(new_ids) and not has_labels:
            return {}
    shared = (Counter(old) & Counter(new)).total()
    in_doubt: dict[int, int] | None = None if 2 * shared > min(len(old), len(new)) > 2 else {}
    if not has_labels and _of_other_periods(earlier, records):
        return in_doubt
    if new[: len(old)] == old:
        return {at: at for at in range(len(old))}
    if new[-len(old) :] == old and len(old) > 2:  # a log that lists its newest first
        return {len(new) - len(old) + at: at for at in range(len(old))}
    if shared == len(new) and (shared == len(old) or has_labels):
        return _pair_up(earlier, records, old, new)
    return in_doubt


def _of_other_periods(earlier: Sequence[Record], records: Sequence[Record]) -> bool:
    """Whether a column that is not read as the time still says when, and has nothing in common in the two files."""

    def periods(rows: Sequence[Record], name: str) -> set[object]:
        cells = {row.columns.get(name, "").strip() for row in rows} - {""}
        said = (times.parse_time(cell, order) for cell in cells for order in times.DateOrder)
        if days := {at // times.DAY for at in said if at}:  # whole days, however a spreadsheet has respelt them
            return set(days)
        return set(cells) if _PERIOD_NAME.fullmatch(name) else set()

    def says_when(name: str) -> bool:
        first = next(filter(None, (row.columns.get(name) for row in records)), "")
        return bool(_PERIOD_NAME.fullmatch(name) or (times.parse_time(first) and not first.isdecimal()))

    names = [name for name in records[0].columns if not _AFTERWARDS.search(name) and says_when(name)]
    found = ((periods(earlier, name), periods(records, name)) for name in names)
    return any(old and new and old.isdisjoint(new) for old, new in found)


def _places(
    earlier: Sequence[Record], records: Sequence[Record], *, with_calls: bool
) -> Iterator[list[list[Hashable]]]:
    """Each file's times and conversations, as far as both have them: once, or twice if 03/04 could be either date."""
    files = (earlier, records)
    by_call = with_calls and all(any(row.conversation for row in rows) for rows in files)
    (old_readings, old_unit), (new_readings, new_unit) = map(_times, files)
    unit = max(old_unit, new_unit)
    if not (old_readings and new_readings):
        if not by_call:
            return
        old_readings, new_readings = [[None] * len(earlier)], [[None] * len(records)]
    for order in range(max(len(old_readings), len(new_readings))):
        said = [readings[order % len(readings)] for readings in (old_readings, new_readings)]
        yield [
            [(at and at // unit, by_call and row.conversation) for row, at in zip(rows, each, strict=True)]
            for rows, each in zip(files, said, strict=True)
        ]


def _times(rows: Sequence[Record]) -> tuple[list[list[float | None]], int]:
    """Each way to read a file's times, and the seconds to which they are given: a spreadsheet may have cut them."""
    columns = [row.columns for row in rows]
    cells = times.time_cells(columns, times.time_columns(columns))
    if any(row.said_at for row in rows):
        readings = [[row.said_at for row in rows]]
    else:
        readings = [[times.parse_time(cell, order) for cell in cells] for order in times.DateOrder if any(cells)]
    colons = max(cell.count(":") for cell in cells)
    units = [times.DAY, 60][colons:]
    return readings, next((unit for unit in units if not any((at or 0) % unit for each in readings for at in each)), 1)


def _places_agree(old: Sequence[Key], new: Sequence[Key]) -> bool:
    """Whether most of the times and conversations that both files have hold the same, or more of the same. They do not
    in two queues' logs of one day, or where call numbers start again each month."""
    sizes = [Counter(place for place, _ in keys) for keys in (old, new)]
    shared = Counter(place for place, _ in (Counter(old) & Counter(new)).elements())
    agree = [shared[place] == size for place, size in (sizes[0] & sizes[1]).items()]
    return 2 * sum(agree) > len(agree)


def _pair_up(
    earlier: Sequence[Record], records: Sequence[Record], old: Sequence[Hashable], new: Sequence[Hashable]
) -> dict[int, int]:
    """Pair rows with equal keys, first those that agree in their other columns too."""
    pairs: dict[int, int] = {}
    for strictly in (True, False):
        taken, waiting = set(pairs.values()), defaultdict[Hashable, deque[int]](deque)
        for at, (key, row) in enumerate(zip(old, earlier, strict=True)):
            if at not in taken:
                waiting[key, strictly and tuple(row.columns.values())].append(at)
        for position, (key, row) in enumerate(zip(new, records, strict=True)):
            if position not in pairs and (same := waiting.get((key, strictly and tuple(row.columns.values())))):
                pairs[position] = same.popleft()
    return pairs


def _id_columns(record: Record) -> set[str]:
    return {name for name, value in record.columns.items() if value == record.external_id}


def _wording(text: str) -> str:
    return " ".join(text.split())
