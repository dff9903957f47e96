"""Must-pass utterances: a run that answers one of them wrongly is not released."""

import hashlib
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from os import PathLike
from pathlib import Path

from intentry.core.errors import InputError, NotFoundError
from intentry.core.records import Mark
from intentry.core.wording import counted
from intentry.formats import ReadOptions
from intentry.project.learning.intent_names import names_today
from intentry.project.learning.labelled_files import records_to_test_on
from intentry.project.records import records_even_hidden
from intentry.project.state import Intent
from intentry.project.workspace import Workspace
from intentry.store.actions import Outcome, Row
from intentry.store.releases import ReleaseTable

MAX_MUST_PASS = 10_000

_TABLE = "must_pass"


@dataclass(frozen=True, kw_only=True)
class RequiredAnswer:
    key: str
    utterance: int | None
    """Its id, if it was pinned."""
    text: str
    intents: tuple[str, ...]
    """None of them means out of scope."""


class MustPass:
    """Each keeps the answer that it was given here, whatever happens to labels later. None is added to training."""

    def __init__(self, workspace: Workspace) -> None:
        self._workspace = workspace

    def pin(self, utterance: int) -> Outcome:
        """Require this utterance's present label of every release."""
        self._workspace.corpus().rows([utterance])
        with self._workspace.action("must pass") as action:
            state = self._workspace.state()
            label = state.labels.of(utterance)
            if label.disputed or not (label.intents or label.mark is Mark.OUT_OF_SCOPE):
                raise InputError("Give this utterance an intent, or mark it out of scope. Then it can be must-pass.")
            intents = [state.intents[id_] for id_ in label.intents]
            action.put(_TABLE, [_row(f"pinned-{utterance}", intents, utterance_id=utterance)])
            return action.done(f"Pinned an utterance as must-pass, with the answer {_words(intents)}.", changed=1)

    def import_file(self, path: str | PathLike[str], options: ReadOptions | None = None) -> Outcome:
        """Add a labelled file's utterances. An empty label means out of scope, and a known text gets its new label."""
        records = records_to_test_on(Path(path), options or ReadOptions())
        with self._workspace.action("must pass") as action:
            state, rows = self._workspace.state(), dict[str, Row]()
            for record in (record for record in records if record.mark is not Mark.IGNORED):
                where = f"Row {record.row:,} of {Path(path).name}"
                if unknown := [name for name in record.intents if not state.find_intent(name)]:
                    raise NotFoundError(
                        f"{where} names {unknown[0]!r}, which is no intent here. Make it, or mend the row."
                    )
                key = hashlib.sha256(record.text.encode(errors="replace")).hexdigest()[:12]
                row = _row(key, map(state.intent, record.intents), text=record.text)
                if rows.setdefault(key, row) != row:
                    raise InputError(f"{where} repeats an earlier one with another label. No model could pass both.")
            known = {row["key"]: row for row in action.rows(_TABLE)}
            if len(known | rows) > MAX_MUST_PASS:
                raise InputError(f"A project holds at most {MAX_MUST_PASS:,} must-pass utterances. Import fewer.")
            action.put(_TABLE, changed := [row for key, row in rows.items() if known.get(key) != row])
            summary = f"Imported {counted(len(changed), 'must-pass utterance')} from {Path(path).name}."
            if skipped := len(rows) - len(changed):
                summary += f" It already had {skipped:,}."
            return action.done(summary, changed=len(changed), skipped=skipped)

    def remove(self, keys: Sequence[str]) -> Outcome:
        """No longer require the utterances with these keys."""
        with self._workspace.action("must pass") as action:
            if unknown := set(keys) - {row["key"] for row in action.rows(_TABLE)}:
                raise NotFoundError(f"No must-pass utterance has the key {min(unknown)!r}. See their list.")
            action.write(_TABLE, rows := dict.fromkeys((key,) for key in keys))
            return action.done(f"Removed {counted(len(rows), 'must-pass utterance')}.", changed=len(rows))

    def list(self) -> Sequence[RequiredAnswer]:
        """By intent, under today's names."""
        workspace, rows = self._workspace, ReleaseTable(self._workspace.store.database).must_pass()
        state, pinned = workspace.state(), {row["utterance_id"] for row in rows} - {None}
        texts = {record.id: record.text for record in records_even_hidden(workspace, pinned)}
        found = [
            RequiredAnswer(
                key=row["key"],
                utterance=row["utterance_id"],
                text=texts.get(row["utterance_id"]) or row["text"],
                intents=tuple(sorted(set(names_today(state, row["intents"]).values()))),
            )
            for row in rows
        ]
        return sorted(found, key=lambda it: (it.intents, it.text))


def _row(key: str, intents: Iterable[Intent], *, utterance_id: int | None = None, text: str | None = None) -> Row:
    return {"key": key, "utterance_id": utterance_id, "text": text, "intents": {it.name: it.id for it in intents}}


def _words(intents: Iterable[Intent]) -> str:
    return " + ".join(sorted(intent.name for intent in intents)) or "out of scope"
