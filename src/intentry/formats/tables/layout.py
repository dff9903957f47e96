"""From a table with named columns to records."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import lru_cache

from intentry.core.errors import InputError
from intentry.core.records import LABEL_SEPARATOR, Dataset, IntentInfo, Mark, Record, name_key
from intentry.formats.options import ReadOptions
from intentry.formats.tables import annotations, columns, sheet
from intentry.formats.tables.grids import Table
from intentry.formats.transcripts import speakers

_PYTHON_LIST = re.compile(r"""\[\s*(?:(?:'[^']*'|"[^"]*")\s*,?\s*)*+\]""")
_ABOUT_INTENTS = {"description", "domain", "includes", "excludes"}


@dataclass(frozen=True)
class Layout:
    """Where each role's column stands."""

    text: int
    label: int | None
    id: int | None
    speaker: int | None
    conversation: int | None
    turn: int | None
    domain: int | None
    own: dict[str, int]
    """The columns that we wrote ourselves, if the table is one of our exports."""


def table_rows(table: Table, options: ReadOptions) -> tuple[Dataset, Iterable[Record]]:
    """What the table says of itself, and its records as they are read."""
    if columns.SHEET_COLUMN in table.columns:
        answers = sheet.read_answers(table)
        return answers, answers.records
    dataset = Dataset(name=table.name, format=table.format, records=[], kind=table.kind, skipped=table.skipped)
    if options.text_column is None and (intents := _intents_described(table)):
        dataset.intents = intents
        return dataset, ()
    layout = find_layout(table, options)
    if (time := columns.choose(table.name, table.columns, "time", options.time_column)) is not None:
        dataset.time_column = column_names(table)[time]
    records = _records(table, layout)
    if layout.speaker is None or layout.own:
        return dataset, records
    names = {cells[layout.speaker].strip() for _, cells in table.sample(table.look_ahead)}
    # Many speakers and no conversations is a corpus of many customers, with no other party to leave out.
    is_dialogue = layout.conversation is not None or len(names) <= 5
    is_customer = speakers.customer_test(table.name, names, options, must_know=is_dialogue)
    return dataset, speakers.customer_turns(records, is_customer, dataset.skipped)


def find_layout(table: Table, options: ReadOptions) -> Layout:
    names = table.columns
    keys = [name_key(name) for name in names]
    is_own = set(columns.OWN_COLUMNS[:5]) <= set(keys)
    own = {name: keys.index(name) for name in (*columns.OWN_COLUMNS, annotations.COLUMN) if is_own and name in keys}
    taken: list[int] = []

    def choose(role: str, wanted: str | None = None) -> int | None:
        found = columns.choose(table.name, names, role, wanted, taken)
        taken.extend([] if found is None else [found])
        return found

    if options.label_column is not None:
        choose("label", options.label_column)
    text = 0 if table.format == "text" else choose("text", options.text_column or ("text" if own else None))
    if text is None:
        raise InputError(
            f"{table.name}: no column has a usual name for the text, such as text or utterance. Its columns are "
            f"{columns.listed(names)}. Choose one with --text-column. If the file has no header, give numbers, as in "
            "--text-column 1 --label-column 2. If it is one utterance a line, give --from text."
        )
    unlabelled = options.no_labels or options.label is not None
    label = None if unlabelled else choose("label", options.label_column or ("labels" if own else None))
    if label == text:
        raise InputError(f"{table.name}: {names[text]!r} cannot be both text and label. Change --label-column.")
    speaker = choose("speaker", options.speaker_column)
    if speaker is not None and options.speaker_column is None and not _names_speakers(table, speaker, options):
        speaker = None
    return Layout(
        text=text,
        label=label,
        speaker=speaker,
        conversation=choose("conversation", options.conversation_column),
        turn=choose("turn"),
        id=choose("id", options.id_column),
        domain=columns.choose(table.name, names, "domain", None, [text]),
        own=own,
    )


def _records(table: Table, layout: Layout) -> Iterator[Record]:
    """A record for every row, whoever spoke and even if its text is empty."""
    kept = _kept_columns(table, layout)
    turns: Counter[str] = Counter()

    def cell(at: int | None) -> str | None:
        return None if at is None else cells[at].strip() or None

    for number, cells in table.rows:
        conversation, turn = cell(layout.conversation), _whole_number(cell(layout.turn))
        if conversation and turn is None and layout.turn is None:
            turn = turns[conversation]
            turns[conversation] += 1
        own = layout.own
        yield Record(
            cells[layout.text],
            intents=() if layout.label is None else split_labels(cells[layout.label]),
            refused=split_labels(cell(own.get("refused")) or "") if own else (),
            mark=_mark(table, number, cell(own.get("mark"))) if own else None,
            domain=cell(layout.domain),
            row=number,
            columns={name: cells[at] for at, name, named in kept if named or cells[at]},
            conversation=conversation,
            turn=turn,
            speaker=cell(layout.speaker),
            external_id=_external_id(cell(layout.id)),
            id=_whole_number(cell(own["id"])) if own else None,
            entities=annotations.from_cell(cell(own.get(annotations.COLUMN)), cells[layout.text]) if own else (),
        )


@lru_cache(maxsize=4096)
def split_labels(cell: str) -> tuple[str, ...]:
    if _PYTHON_LIST.fullmatch(cell):  # how pandas writes a list into a cell
        cell = LABEL_SEPARATOR.join(name[1:-1] for name in re.findall(r"""'[^']*'|"[^"]*\"""", cell))
    return tuple(filter(None, map(str.strip, cell.split(LABEL_SEPARATOR))))


def column_names(table: Table) -> list[str]:
    """A name for each column, none empty and no two alike."""
    names: dict[str, str] = {}
    for at, name in enumerate(table.columns, start=1):
        name = name or f"column {at}"
        while name_key(name) in names:
            name = f"{name} {at}"
        names[name_key(name)] = name
    return list(names.values())


def _kept_columns(table: Table, layout: Layout) -> list[tuple[int, str, bool]]:
    used = {layout.text, layout.label, *layout.own.values()}
    return [(at, name, bool(table.columns[at])) for at, name in enumerate(column_names(table)) if at not in used]


def _names_speakers(table: Table, at: int, options: ReadOptions) -> bool:
    """A column called `role` or `channel` may be anything, so its values must show that it names speakers."""
    if options.customer is not None or columns.key_of(table.columns[at]) in columns.USUAL_NAMES["speaker"][0]:
        return True
    return {"customer", "agent"} <= {speakers.role_of(cells[at]) for _, cells in table.sample()}


def _intents_described(table: Table) -> list[IntentInfo]:
    """The content of a table that has a row for each intent, and no utterances."""
    keys = [columns.key_of(name) for name in table.columns]
    names = [at for at, key in enumerate(keys) if key in ("intent", "intentname", "label", "name")]
    if len(names) != 1 or "description" not in keys or not set(keys) - {keys[names[0]], ""} <= _ABOUT_INTENTS:
        return []
    head = table.sample()
    if len({name_key(cells[names[0]]) for _, cells in head}) < len(head):
        return []
    rows = [(cells[names[0]], dict(zip(keys, map(str.strip, cells), strict=True))) for _, cells in table.rows]
    return [
        IntentInfo(
            name, row["description"], row.get("includes", ""), row.get("excludes", ""), row.get("domain") or None
        )
        for name, row in rows
        if name.strip()
    ]


def _whole_number(cell: str | None) -> int | None:
    digits = (cell or "").removesuffix(".0")
    return int(digits) if columns.is_number(digits) else None


def _external_id(cell: str | None) -> str | None:
    """pandas writes 12 as 12.0 once a column has a gap, and both are the same row."""
    return cell[:-2] if cell and cell.endswith(".0") and cell[:-2].isdecimal() else cell


def _mark(table: Table, number: int, cell: str | None) -> Mark | None:
    try:
        return Mark("_".join(columns.words_of(cell))) if cell else None
    except ValueError as error:
        raise InputError(
            f"{table.name}, row {number}: {cell!r} is not a mark. Write {', '.join(Mark)} or nothing."
        ) from error
