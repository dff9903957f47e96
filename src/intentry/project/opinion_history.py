"""What an undo or a redo does to people's labels and marks.

Changes overlap, and may be undone in any order. An undo leaves a row that a later change has written or confirmed, for
as long as that change stands. Once it is undone too, the row goes back to what it was before both.
"""

from collections import defaultdict
from collections.abc import Callable, Mapping
from typing import TypeAlias

from intentry.core.records import Mark
from intentry.store.actions import Action, Row, RowChange, rows_where_in
from intentry.store.events import EventLog, UndoChains
from intentry.store.schema import labels, marks

TABLES = (labels.name, marks.name)

Whose: TypeAlias = tuple[int, str]
"""An utterance and an author: one opinion."""
Slot: TypeAlias = int | None
"""Which of an opinion's rows: an intent's label, or None for the mark."""
Edits: TypeAlias = dict[Whose, dict[Slot, RowChange]]


class OpinionHistory:
    """The opinions that one event touched. `undo` or `redo` works out their new rows, and `write` stores them."""

    def __init__(self, action: Action, log: EventLog, chains: UndoChains, event: int) -> None:
        self._action, self._log, self._chains, self._event = action, log, chains, event
        self._edits = _by_opinion(log.changes(event))
        self.utterance_ids = {utterance_id for utterance_id, _ in self._edits}
        self.authors = {author for _, author in self._edits}
        self._stored: dict[Whose, dict[Slot, Row]] = defaultdict(dict)
        for table in (labels, marks):
            for row in rows_where_in(action.connection, table, "utterance_id", self.utterance_ids):
                self._stored[row["utterance_id"], row["author"]][row.get("intent_id")] = row
        self._rows = {whose: self._stored[whose] for whose in self._edits}
        self.kept: set[int] = set()
        """The utterances that stay as later changes have them."""

    def undo(self) -> None:
        origin = self._chains.origin(self._event)
        withdrawn = [it for it in self._chains.withdrawn(origin) if it < self._event]
        # Most undos are of a label that nothing came before, and need not read what else has ever been undone.
        builds_on_others = any(before for edit in self._edits.values() for before, _ in edit.values())
        may_hold_others = builds_on_others or any(self._chains.latest(it) > origin for it in withdrawn)
        earlier = self._overlapping(withdrawn) if may_hold_others else {}
        writers = self._last_writers(min(earlier, default=self._event), origin, lambda event: event)
        for event, edits in sorted((earlier | {self._event: self._edits}).items(), reverse=True):
            for whose, edit in edits.items():
                held = {slot for slot in edit if writers.get((whose, slot), 0) > event}
                changed_since = self._differing(whose, {slot: after for slot, (_, after) in edit.items()})
                before = {slot: edit[slot][0] for slot in edit.keys() - held}
                # All of a person's change to an utterance or none, or they might get a label that they never gave.
                is_whole = not changed_since & (held | self._differing(whose, before))
                is_done = is_whole and self._put(whose, before)
                if event == self._event and not (is_done and all(edit[slot][0] == edit[slot][1] for slot in held)):
                    self.kept.add(whose[0])

    def redo(self) -> None:
        writers = self._last_writers(self._event, self._event, self._chains.origin)
        for whose, edit in self._edits.items():
            held = {slot for slot in edit if writers.get((whose, slot), 0) > self._event}
            after = {slot: row for slot, (_, row) in edit.items()}
            is_whole = not held & self._differing(whose, after)
            if not (is_whole and self._put(whose, {slot: after[slot] for slot in after.keys() - held})):
                self.kept.add(whose[0])

    def write(self) -> bool:
        """Returns whether the step means anything: that a row changed, or stays because it was said again."""
        written: dict[str, dict[tuple[object, ...], Row | None]] = {table: {} for table in TABLES}
        confirmed: dict[str, list[Row]] = {table: [] for table in TABLES}
        for (utterance_id, author), edit in self._edits.items():
            before, after = self._stored[utterance_id, author], self._rows[utterance_id, author]
            for slot in before.keys() | after.keys():
                table = marks.name if slot is None else labels.name
                if before.get(slot) != after.get(slot):
                    key = (utterance_id, author) if slot is None else (utterance_id, slot, author)
                    written[table][key] = after.get(slot)
                elif slot in edit and _says(edit[slot][1]) == _says(after[slot]):
                    confirmed[table].append(after[slot])
        for table in TABLES:
            self._action.write(table, written[table])
            self._action.confirm(table, confirmed[table])
        return any([*written.values(), *confirmed.values()])

    def _differing(self, whose: Whose, rows: Mapping[Slot, Row | None]) -> set[Slot]:
        return {slot for slot, row in rows.items() if _says(row) != _says(self._rows[whose].get(slot))}

    def _put(self, whose: Whose, rows: Mapping[Slot, Row | None]) -> bool:
        """Refuses an opinion that would both give an intent and say that there is none."""
        opinion = {slot: row for slot, row in {**self._rows[whose], **rows}.items() if row}
        if None in opinion and opinion[None]["mark"] != Mark.COMPLETE and any(it.get("yes") for it in opinion.values()):
            return False
        self._rows[whose] = opinion
        return True

    def _overlapping(self, events: list[int]) -> dict[int, Edits]:
        """What these events did to the same opinions."""
        found = {event: self._shared(changes) for event, changes in self._log.changes_in(TABLES, among=events)}
        return {event: edits for event, edits in found.items() if edits}

    def _last_writers(self, since: int, but: int, rank: Callable[[int], int]) -> dict[tuple[Whose, Slot], int]:
        """For each row, the highest `rank` among the later events that wrote it and whose changes stand."""
        writers: dict[tuple[Whose, Slot], int] = {}
        for event, changes in self._log.changes_in(TABLES, since=since):
            if self._chains.stands(event) and self._chains.origin(event) != but:
                for whose, edit in self._shared(changes).items():
                    writers |= {(whose, slot): max(rank(event), writers.get((whose, slot), 0)) for slot in edit}
        return writers

    def _shared(self, changes: Mapping[str, list[RowChange]]) -> Edits:
        return {whose: edit for whose, edit in _by_opinion(changes).items() if whose in self._edits}


def _says(row: Row | None) -> object:
    """Yes, no, a mark or nothing, however it came to be said."""
    return row and row.get("yes", row.get("mark"))


def _by_opinion(changes: Mapping[str, list[RowChange]]) -> Edits:
    edits: Edits = defaultdict(dict)
    for table in TABLES:
        for before, after in changes.get(table, ()):
            if row := before or after:
                edits[row["utterance_id"], row["author"]][row.get("intent_id")] = before, after
    return dict(edits)
