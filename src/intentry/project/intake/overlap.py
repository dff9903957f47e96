"""Telling which rows of a file are already in the project.

Repeated texts matter, so a text seen before proves nothing. A row counts as known only by its id, or because an
earlier file, or a long run of one, stands in this one.
"""

from collections import Counter, defaultdict, deque
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field

from intentry.core.errors import InputError
from intentry.core.records import Dataset, Record
from intentry.project.corpus import Corpus
from intentry.project.source import Source

_TELLING_TEXTS = 50  # two unrelated logs do not share this many distinct texts with nothing left over
_TELLING_RUN = 20  # nor this many in the same order
_TELLING_TAIL = 3
_WINDOW = 8


@dataclass
class MatchedRows:
    known: dict[int, int] = field(default_factory=dict)
    """Position in the file -> the utterance that it already is."""
    sources: set[int] = field(default_factory=set)
    by_id: set[int] = field(default_factory=set)
    """The positions that are rows of one of this project's own exports."""


class KnownRows:
    """The rows of a project, and of the files that the running import has staged."""

    def __init__(
        self, corpus: Corpus, sources: Mapping[int, Source], details: Callable[[list[int]], dict[int, Record]]
    ) -> None:
        self.sources = dict(sources)
        self._details, self._records = details, dict[int, Record]()
        self._rows: dict[int, dict[int, str]] = defaultdict(dict)  # source -> utterance -> wording
        self._source_of: dict[int, int] = {}
        self._saying: dict[str, set[int]] = defaultdict(set)  # wording -> sources
        for id_, source_id, text in zip(corpus.ids.tolist(), corpus.source_ids.tolist(), corpus.texts, strict=True):
            self._remember(source_id, id_, text)

    def add(self, source: Source, records: Mapping[int, Record]) -> None:
        self.sources[source.id] = source
        self._records |= records
        for utterance_id, record in records.items():
            self._remember(source.id, utterance_id, record.text)

    def overlap(self, dataset: Dataset) -> MatchedRows:
        overlap, records = MatchedRows(), dataset.records
        self._match_exported(records, overlap)
        self._match_external_ids(dataset, overlap)
        for file in self._earlier_files(dataset):
            rest = [position for position in range(len(records)) if position not in overlap.known]
            taken = set(overlap.known.values())
            earlier = self._load([id_ for source in file for id_ in self._rows[source] if id_ not in taken])
            if earlier and rest:
                pairs = _same_rows(list(earlier.values()), [records[position] for position in rest])
                ids = list(earlier)
                overlap.known |= {rest[position]: ids[at] for position, at in pairs.items()}
        overlap.sources = {self._source_of[id_] for id_ in overlap.known.values()}
        return overlap

    def _remember(self, source_id: int, utterance_id: int, text: str) -> None:
        wording = self._rows[source_id][utterance_id] = _wording(text)
        self._source_of[utterance_id] = source_id
        self._saying[wording].add(source_id)

    def _load(self, ids: list[int]) -> dict[int, Record]:
        self._records |= self._details([id_ for id_ in ids if id_ not in self._records])
        return {id_: self._records[id_] for id_ in ids}

    def _earlier_files(self, dataset: Dataset) -> list[list[int]]:
        """The files that share enough with this one to be worth comparing, as lists of sources, longest first."""
        wordings = {_wording(record.text) for record in dataset.records}
        shared = Counter(source for wording in wordings for source in self._saying.get(wording, ()))
        files = []
        for source, count in shared.items():
            worthwhile = count >= _TELLING_RUN or wordings.issuperset(self._rows[source].values())
            if worthwhile and self.sources[source].kind == dataset.kind:
                parts = sorted({source, *self.sources[source].extends} & self.sources.keys())
                files += [parts, parts[::-1]] if len(parts) > 1 else [parts]  # it grew at its end, or at its start
        return sorted(files, key=lambda parts: (-sum(len(self._rows[source]) for source in parts), parts))

    def _match_exported(self, records: Sequence[Record], overlap: MatchedRows) -> None:
        exported = {position: it.id for position, it in enumerate(records) if it.id and it.id in self._source_of}
        same = {
            position: id_
            for position, id_ in exported.items()
            if _wording(records[position].text) == self._rows[self._source_of[id_]][id_]
        }
        # Another project's export has the same ids, and a few of its short texts may agree by chance.
        if 2 * len(same) > len(exported):
            overlap.known |= same
            overlap.by_id |= same.keys()

    def _match_external_ids(self, dataset: Dataset, overlap: MatchedRows) -> None:
        numbered = {position: it for position, it in enumerate(dataset.records) if it.external_id}
        if not numbered:
            return
        first = next(iter(numbered.values()))
        names = [name for name, value in first.columns.items() if value == first.external_id]
        declared, by_cell = {}, dict[tuple[str | None, str], int]()
        for id_, old in self._load(list(self._source_of)).items():
            declared[old.external_id] = id_
            # An earlier file may have had the same column without its being named as the id.
            by_cell |= {(old.columns.get(name), _wording(old.text)): id_ for name in names}
        for position, record in numbered.items():
            found = declared.get(record.external_id) or by_cell.get((record.external_id, _wording(record.text)))
            if found is None or position in overlap.known:
                continue
            if _wording(self._records[found].text) != _wording(record.text):
                raise InputError(
                    f"{dataset.name}, row {record.row}: the id {record.external_id!r} was imported before with another "
                    "text. If ids start again in each file, import it without --id-column."
                )
            overlap.known[position] = found


def _same_rows(earlier: Sequence[Record], records: Sequence[Record]) -> dict[int, int]:
    """Position in `records` -> position in `earlier`, for the rows that the two files share."""
    old, new = [_wording(record.text) for record in earlier], [_wording(record.text) for record in records]
    fewer, more = sorted([Counter(old), Counter(new)], key=Counter.total)
    if new[: len(old)] == old:
        pairs = {at: at for at in range(len(old))}
    elif new[-len(old) :] == old and len(old) >= _TELLING_TAIL:  # a log that lists its newest first
        pairs = {len(new) - len(old) + at: at for at in range(len(old))}
    elif fewer == more or (len(fewer) >= _TELLING_TEXTS and fewer <= more):  # sorted again, or filtered
        pairs = _pair_up(earlier, records)
    else:  # a few rows corrected or deleted, or a window that has moved on
        pairs = _common_runs(old, new)
    return {} if _told_apart([(records[position], earlier[at]) for position, at in pairs.items()]) else pairs


def _pair_up(earlier: Sequence[Record], records: Sequence[Record]) -> dict[int, int]:
    """Among equal texts, rows that agree in their other columns pair first."""
    pairs: dict[int, int] = {}
    for key in (lambda it: (_wording(it.text), tuple(it.columns.items())), lambda it: _wording(it.text)):
        taken, waiting = set(pairs.values()), defaultdict[object, deque[int]](deque)
        for at, record in enumerate(earlier):
            if at not in taken:
                waiting[key(record)].append(at)
        for position, record in enumerate(records):
            if position not in pairs and waiting[key(record)]:
                pairs[position] = waiting[key(record)].popleft()
    return pairs


def _common_runs(old: Sequence[str], new: Sequence[str]) -> dict[int, int]:
    windows = {tuple(old[at : at + _WINDOW]): at for at in range(len(old) - _WINDOW + 1)}
    pairs: dict[int, int] = {}
    taken: set[int] = set()
    for position in range(len(new)):
        window = tuple(new[position : position + _WINDOW])
        if position in pairs or window not in windows or 2 * len(set(window)) <= _WINDOW:
            continue
        for here, there, stride in ((position, windows[window], 1), (position - 1, windows[window] - 1, -1)):
            while 0 <= here < len(new) and 0 <= there < len(old) and new[here] == old[there]:
                if here in pairs or there in taken:
                    break
                pairs[here] = there
                taken.add(there)
                here, there = here + stride, there + stride
    return pairs if len({new[position] for position in pairs}) >= _TELLING_RUN else {}


def _told_apart(pairs: Sequence[tuple[Record, Record]]) -> bool:
    """Whether a column differs in every row, as a date or a call id does between two logs that say the same."""
    if not pairs:
        return False
    if all(new.external_id and old.external_id not in (None, new.external_id) for new, old in pairs):
        return True
    first = pairs[0][0]
    # In a long file, a spreadsheet that respelt the dates is far likelier than so many texts coming again.
    long = len({_wording(old.text) for _, old in pairs}) >= _TELLING_TEXTS
    return any(
        all(new.columns.get(name) and old.columns.get(name) not in (None, "", new.columns[name]) for new, old in pairs)
        for name, value in first.columns.items()
        if not long or value == first.conversation
    )


def _wording(text: str) -> str:
    return " ".join(text.split())
