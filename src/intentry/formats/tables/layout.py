"""From a table with named columns to records."""

from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import dataclass

from intentry.core.errors import InputError
from intentry.core.records import Dataset, IntentInfo, Mark, Record, name_key
from intentry.formats.bots.languages import language_tag
from intentry.formats.options import ReadOptions
from intentry.formats.tables import annotations, columns, sheet
from intentry.formats.tables.answers import answer_columns, answered, predicted_column
from intentry.formats.tables.grids import Table
from intentry.formats.tables.label_cells import NO_LABEL, split_labels
from intentry.formats.tables.speaker_column import SpeakerColumn, find_speakers
from intentry.formats.transcripts import speakers


@dataclass(frozen=True)
class Layout:
    """Where each role's column stands."""

    text: int
    label: int | None
    id: int | None
    speaker: SpeakerColumn | None
    conversation: int | None
    turn: int | None
    domain: int | None
    language: int | None
    verdict: int | None
    """Prodigy's accept, reject or ignore, which says whether the row has its label."""
    answers: dict[str, int]
    """The columns of a detector's answers, if the table is what `predict` printed."""
    own: dict[str, int]
    """The columns that we wrote ourselves, if the table is one of our exports."""


def table_rows(table: Table, options: ReadOptions) -> tuple[Dataset, Iterable[Record]]:
    """What the table says of itself, and its records as they are read."""
    if columns.SHEET_COLUMN in table.columns:
        answers = sheet.read_answers(table, options.labeller)
        return answers, answers.records
    dataset = Dataset(name=table.name, format=table.format, records=[], kind=table.kind, skipped=table.skipped)
    dataset.encoding = table.encoding
    if options.text_column is None and (intents := _intents_described(table)):
        dataset.intents = intents
        return dataset, ()
    layout = find_layout(table, options)
    if (time := columns.choose(table.name, table.columns, "time", options.time_column)) is not None:
        dataset.time_column = column_names(table)[time]
    records = _records(table, layout)
    if layout.speaker is None or layout.own:
        return dataset, records
    names = {layout.speaker.speaker_of(cells) for _, cells in table.sample(table.look_ahead)}
    # Many speakers and no conversations is a corpus of many customers, with no other party to leave out.
    is_dialogue = layout.conversation is not None or len(names) <= 5
    is_customer = speakers.customer_test(table.name, names, options, must_know=is_dialogue)
    # Messages that only have a direction may be in any order, so the one before is no prompt.
    in_order = layout.conversation is not None or not layout.speaker.is_direction
    return dataset, speakers.customer_turns(records, is_customer, dataset, with_prompts=in_order)


def find_layout(table: Table, options: ReadOptions) -> Layout:
    names = table.columns
    keys = [name_key(name) for name in names]
    is_own = set(columns.OWN_COLUMNS[:5]) <= set(keys)
    own = {name: keys.index(name) for name in (*columns.OWN_COLUMNS, annotations.COLUMN) if is_own and name in keys}
    answers = answer_columns(names)
    taken = list(answers.values())

    def choose(role: str, wanted: str | None = None) -> int | None:
        found = columns.choose(table.name, names, role, wanted, taken)
        taken.extend([] if found is None else [found])
        return found

    label_column = options.label_column or (predicted_column(names) if options.as_suggestions else None)
    if label_column is not None:
        choose("label", label_column)
    text = 0 if table.format == "text" else choose("text", options.text_column or ("text" if own else None))
    if text is None:
        raise InputError(
            f"{table.name}: no column has a usual name for the text, such as text or utterance. Its columns are "
            f"{columns.listed(names)}. Choose one or, if the file is one utterance a line, choose the format text.",
            options=["text_column", "format"],
        )
    unlabelled = options.no_labels or options.label is not None
    label = None if unlabelled else choose("label", label_column or ("labels" if own else None))
    if label == text:
        raise InputError(
            f"{table.name}: {names[text]!r} cannot be both text and label. Choose another column for one of them.",
            options=["label_column", "text_column"],
        )
    if label in answers.values():
        raise InputError(
            f"{table.name} holds a detector's answers, which are suggestions until a person accepts them. "
            "Import it with no column of labels, or put people's labels in a column of their own.",
            options=["label_column", "no_labels"],
        )
    conversation = choose("conversation", options.conversation_column)
    return Layout(
        text=text,
        label=label,
        speaker=find_speakers(table, options, taken, conversation),
        conversation=conversation,
        turn=choose("turn"),
        id=choose("id", options.id_column),
        domain=columns.choose(table.name, names, "domain", None, [text]),
        language=choose("language"),
        verdict=keys.index("answer") if {"answer", "_task_hash"} <= set(keys) else None,
        answers=answers,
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
        own, labels, verdict = layout.own, split_labels(cell(layout.label) or ""), cell(layout.verdict) or "accept"
        labels = labels if own else tuple(name for name in labels if name_key(name) not in NO_LABEL)
        yield Record(
            cells[layout.text],
            intents=labels if verdict == "accept" else (),
            refused=labels if verdict == "reject" else split_labels(cell(own.get("refused")) or ""),
            mark=_mark(table, number, cell(own.get("mark"))) if own else None,
            domain=cell(layout.domain),
            row=number,
            columns={name: cells[at] for at, name, named in kept if named or cells[at]},
            conversation=conversation,
            turn=turn,
            speaker=(layout.speaker and layout.speaker.speaker_of(cells)) or None,
            language=None if layout.language is None else language_tag(cells[layout.language]),
            suggested=(answered(table, layout.answers, number, cells),) if layout.answers else (),
            external_id=_external_id(cell(layout.id)),
            id=_whole_number(cell(own["id"])) if own else None,
            entities=annotations.from_cell(cell(own.get(annotations.COLUMN)), cells[layout.text]) if own else (),
        )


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
    used = {layout.text, layout.label, *layout.own.values(), *layout.answers.values()}
    return [(at, name, bool(table.columns[at])) for at, name in enumerate(column_names(table)) if at not in used]


def _intents_described(table: Table) -> list[IntentInfo]:
    """The content of a table that has a row for each intent, and no utterances."""
    if (named := columns.describes_intents(table.columns)) is None:
        return []
    head, keys = table.sample(), [columns.key_of(name) for name in table.columns]
    if len({name_key(cells[named]) for _, cells in head}) < len(head):
        return []
    rows = [(cells[named], dict(zip(keys, map(str.strip, cells), strict=True))) for _, cells in table.rows]
    return [
        IntentInfo(
            name, row["description"], row.get("includes", ""), row.get("excludes", ""), row.get("domain") or None
        )
        for name, row in rows
        if name.strip()
    ]


def _whole_number(cell: str | None) -> int | None:
    return int(digits) if cell and columns.is_number(digits := cell.removesuffix(".0")) else None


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
