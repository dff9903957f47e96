"""Telling which rows of a file are already in the project.

Repeated texts matter, so a text seen before proves nothing. A row counts as known only by its id, or because an
earlier file as a whole stands in this one.
"""

from collections import Counter, defaultdict, deque
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

from intentry.core.errors import InputError
from intentry.core.records import Dataset, Record
from intentry.project.state import Source

_TELLING_TEXTS = 50  # two unrelated logs do not share this many distinct texts with nothing left over
_TELLING_TAIL = 3


@dataclass
class Overlap:
    known: dict[int, int] = field(default_factory=dict)
    """Position in the file -> the utterance that it already is."""
    sources: set[int] = field(default_factory=set)
    by_id: set[int] = field(default_factory=set)
    """The positions that are rows of one of this project's own exports."""


def find_overlap(dataset: Dataset, sources: Mapping[int, Source], stored: Mapping[int, Sequence[Record]]) -> Overlap:
    """`stored` has each source's utterances in import order."""
    overlap, records = Overlap(), dataset.records
    _match_ids(dataset, stored, overlap)
    files = [
        [id_ for id_ in sorted({*source.extends, source.id}) if id_ in sources]
        for source in sources.values()
        if source.kind == dataset.kind
    ]
    for file in sorted(files, key=lambda ids: -sum(len(stored[id_]) for id_ in ids)):
        earlier = [record for id_ in file if id_ not in overlap.sources for record in stored[id_]]
        rest = [position for position in range(len(records)) if position not in overlap.known]
        if earlier and rest and (pairs := _same_rows(earlier, [records[position] for position in rest])):
            overlap.known |= {rest[position]: int(old.id or 0) for position, old in pairs.items()}
            overlap.sources |= set(file)
    return overlap


def _match_ids(dataset: Dataset, stored: Mapping[int, Sequence[Record]], overlap: Overlap) -> None:
    everything = [(source_id, record) for source_id, records in stored.items() for record in records]
    ours = {record.id: (source_id, record) for source_id, record in everything}
    theirs = {record.external_id: (source_id, record) for source_id, record in everything if record.external_id}
    exported = [
        (position, record, ours[record.id]) for position, record in enumerate(dataset.records) if record.id in ours
    ]
    same = [(position, found) for position, record, found in exported if _wording(record) == _wording(found[1])]
    # Another project's export has the same ids, and a few of its short texts may agree by chance.
    if 2 * len(same) > len(exported):
        for position, (source_id, old) in same:
            overlap.known[position] = int(old.id or 0)
            overlap.by_id.add(position)
            overlap.sources.add(source_id)
    for position, record in enumerate(dataset.records):
        if record.external_id in theirs and position not in overlap.known:
            source_id, old = theirs[record.external_id]
            if _wording(old) != _wording(record):
                raise InputError(
                    f"{dataset.name}, row {record.row}: the id {record.external_id!r} was imported before with another "
                    "text. If ids start again in each file, import it without --id-column."
                )
            overlap.known[position] = int(old.id or 0)
            overlap.sources.add(source_id)


def _same_rows(earlier: Sequence[Record], records: Sequence[Record]) -> dict[int, Record]:
    """Pairs positions in `records` with earlier rows if one file holds the other, and is empty otherwise."""
    old, new = [_wording(record) for record in earlier], [_wording(record) for record in records]
    if new[: len(old)] == old:
        pairs = dict(enumerate(earlier))
    elif new[-len(old) :] == old and len(old) >= _TELLING_TAIL:  # a log that lists its newest first
        pairs = dict(enumerate(earlier, len(new) - len(old)))
    else:  # sorted again, or filtered
        fewer, more = sorted([Counter(old), Counter(new)], key=Counter.total)
        if fewer != more and not (len(fewer) >= _TELLING_TEXTS and fewer <= more):
            return {}
        pairs = _pair_up(earlier, records)
    return {} if _told_apart([(records[position], old) for position, old in pairs.items()]) else pairs


def _pair_up(earlier: Sequence[Record], records: Sequence[Record]) -> dict[int, Record]:
    """Among equal texts, rows that agree in their other columns pair first."""
    pairs: dict[int, Record] = {}
    for key in (_wording_and_place, _wording):
        taken = {record.id for record in pairs.values()}
        waiting: dict[object, deque[Record]] = defaultdict(deque)
        for record in earlier:
            if record.id not in taken:
                waiting[key(record)].append(record)
        for position, record in enumerate(records):
            if position not in pairs and waiting[key(record)]:
                pairs[position] = waiting[key(record)].popleft()
    return pairs


def _told_apart(pairs: Sequence[tuple[Record, Record]]) -> bool:
    """Whether a column differs in every row, as a date or a call id does between two logs that say the same."""
    differing: set[str] | None = None
    for new, old in pairs:
        ours, theirs = _place(new), _place(old)
        here = {name for name, value in ours.items() if value and theirs.get(name) not in (None, "", value)}
        differing = here if differing is None else differing & here
        if not differing:
            return False
    # In a long file, a spreadsheet that respelt the dates is far likelier than so many texts coming again.
    return differing is not None and (" id" in differing or len({_wording(old) for _, old in pairs}) < _TELLING_TEXTS)


def _wording(record: Record) -> str:
    return " ".join(record.text.split())


def _place(record: Record) -> dict[str, str | None]:
    return {**record.columns, " conversation": record.conversation, " id": record.external_id}


def _wording_and_place(record: Record) -> object:
    return _wording(record), record.conversation, record.turn, tuple(record.columns.items())
