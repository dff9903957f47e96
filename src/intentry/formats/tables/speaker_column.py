"""Which column of a table says who spoke: by a name, by a role, or by the direction of a message."""

from collections.abc import Callable, Collection, Sequence
from dataclasses import dataclass

from intentry.core.records import LABEL_SEPARATOR, name_key
from intentry.formats.options import ReadOptions
from intentry.formats.tables import columns
from intentry.formats.tables.grids import Table
from intentry.formats.transcripts.speakers import roles_of

_YES, _NO = ("true", "yes", "y", "t", "1", "1.0"), ("false", "no", "n", "f", "0", "0.0")
_INWARD = ("in", "inbound", "incoming", "received", "receive")
_OUTWARD = ("out", "outbound", "outgoing", "sent", "send", "outbound-api", "outbound-reply")
# For the names of a column, the values that mean the customer and those that mean the other party.
_DIRECTIONS = {
    name: dict.fromkeys(customer, "customer") | dict.fromkeys(agent, "agent")
    for names, customer, agent in [
        ("inbound isinbound incoming isincoming iscustomer fromcustomer isfromcustomer isuser fromuser", _YES, _NO),
        ("outbound isoutbound outgoing isoutgoing isagent fromagent isbot frombot fromme isfromme", _NO, _YES),
        ("direction messagedirection msgdirection messagetype inout inboundoutbound", _INWARD, _OUTWARD),
    ]
    for name in names.split()
}


@dataclass(frozen=True)
class SpeakerColumn:
    at: int
    speaker_of: Callable[[list[str]], str]
    is_direction: bool = False


def find_speakers(
    table: Table, options: ReadOptions, taken: Collection[int], conversation: int | None
) -> SpeakerColumn | None:
    """A column called `role` or `direction` may be anything, so its values must show that it tells speakers apart."""
    keys = {at: columns.key_of(name) for at, name in enumerate(table.columns) if at not in taken}
    named = [at for rank in columns.USUAL_NAMES["speaker"] for at, key in keys.items() if key in rank]
    candidates = named + [at for at, key in keys.items() if key in _DIRECTIONS]
    if (chosen := columns.choose(table.name, table.columns, "speaker", options.speaker_column, taken)) is not None:
        candidates = candidates if options.speaker_column is None else [chosen]
    if not candidates:
        return None
    rows = [cells for _, cells in table.sample(table.look_ahead)]
    values = {at: {cells[at].strip() for cells in rows} for at in candidates}
    if options.customer is not None:
        wanted = set(map(name_key, options.customer.split(LABEL_SEPARATOR)))
        return _as_written(next((at for at in candidates if wanted & set(map(name_key, values[at]))), candidates[0]))
    for at in candidates:
        if direction := _DIRECTIONS.get(columns.key_of(table.columns[at])):
            if found := _by_direction(at, direction, rows, conversation):
                return found
        elif {"customer", "agent"} <= set(roles_of(values[at]).values()):
            return _by_role(at, next((other for other in named if other != at), at), rows)
    is_sure = options.speaker_column is not None or keys[candidates[0]] in columns.USUAL_NAMES["speaker"][0]
    return _as_written(candidates[0]) if is_sure else None


def _as_written(at: int) -> SpeakerColumn:
    return SpeakerColumn(at, lambda cells: cells[at].strip())


def _by_role(at: int, name: int, rows: Sequence[list[str]]) -> SpeakerColumn:
    """A role that is written beside a name once holds for that name's other rows."""
    given = {cells[name]: cells[at].strip() for cells in reversed(rows) if cells[at].strip() and cells[name].strip()}
    return SpeakerColumn(at, lambda cells: cells[at].strip() or given.get(cells[name], ""))


def _by_direction(
    at: int, roles: dict[str, str], rows: Sequence[list[str]], conversation: int | None
) -> SpeakerColumn | None:
    def speaker_of(cells: list[str]) -> str:
        return roles.get(name_key(cells[at]), cells[at].strip())

    calls = {(None if conversation is None else cells[conversation], speaker_of(cells)) for cells in rows}
    # A direction that never changes within a conversation only says who placed the call.
    has_both = any((call, "agent") in calls for call, speaker in calls if speaker == "customer")
    return SpeakerColumn(at, speaker_of, is_direction=True) if has_both else None
