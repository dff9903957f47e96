"""Who changed what, and undo."""

from intentry.core.errors import ConflictError, NotAllowedError, NotFoundError
from intentry.core.wording import counted
from intentry.project.corpus import Corpus
from intentry.project.exploring.clustering import CUT_SETTING, is_of_current_discovery
from intentry.project.labelling.intents import refuse_twin_names
from intentry.project.opinion_history import TABLES, OpinionHistory
from intentry.project.opinions import Opinion, Origin
from intentry.project.state import State
from intentry.project.workspace import Workspace
from intentry.store.actions import Action, Key, Outcome, Row, RowChange, key_of
from intentry.store.erasing import ERASE
from intentry.store.events import Event, is_imported_again, is_in_use
from intentry.store.work import read_labels

_UNDO = "undo"
_REMOVALS = ("delete intent", "merge intents")
_OPEN_TO_LABELLERS = ("answer", "note")


class History:
    def __init__(self, workspace: Workspace) -> None:
        self._workspace = workspace

    def events(self, *, limit: int = 50, before: int | None = None, author: str | None = None) -> list[Event]:
        """Newest first. For the next page, pass the last id as `before`."""
        return self._workspace.store.events.page(limit=limit, before=before, author=author)

    def undo(self, event: int | None = None) -> Outcome:
        """Take back a change (by default one's own latest), leaving what later changes have altered or said again.
        Undoing an undo makes the change again. `changed` and `skipped` count utterances."""
        workspace, corpus, log = self._workspace, self._workspace.corpus(), self._workspace.store.events
        with workspace.acting(seen=None).action(_UNDO) as action:
            target, state, chains = self._target(event), workspace.state(), log.undo_chains()
            origin, last = (self._event(id_) for id_ in (chains.origin(target.id), chains.latest(target.id)))
            redoing = chains.is_undo(last.id)
            opinions = OpinionHistory(action, log, chains, origin.id if redoing else last.id)
            self._check_permission(origin, opinions.authors | {(last if redoing else origin).author})
            changes = {table: rows for table, rows in log.changes(last.id).items() if table not in TABLES}
            total = sum(map(len, changes.values()))
            warning = _check_sources(action, corpus, state, changes) + self._on_old_clusters(changes)

            opinions.redo() if redoing else opinions.undo()
            has_effect = opinions.write()
            restored = _restore(action, changes, keep_used_intents=origin.kind not in _REMOVALS)
            if not (has_effect or restored):
                raise ConflictError(f"Change {target.id} has been changed again since. Undo the later ones first.")

            summary, changed = f"{'Redid' if redoing else 'Undid'}: {origin.summary}", origin.changed
            if "sources" not in changes and (opinions.utterance_ids or "intents" in changes):
                changed = _relabelled(action, state, opinions.utterance_ids)
            if changed != origin.changed:
                summary += f" That changes the labels of {counted(changed, 'utterance')}."
            if opinions.kept:
                summary += f" Kept {counted(len(opinions.kept), 'utterance')} as labelled since."
            elif restored < total:
                summary += " Kept what has been changed or used since."
            skipped = len(opinions.kept) or total - restored
            return action.done(summary + warning, changed=changed, skipped=skipped, undoes=last.id)

    def _target(self, event: int | None) -> Event:
        target = self._latest() if event is None else self._event(event)
        if target is None:
            raise NotFoundError("There is nothing to undo.")
        if target.kind == ERASE:
            raise ConflictError("An erasure cannot be undone. To take back an earlier change, give its number.")
        if not self._has_rows(target):
            raise ConflictError(f"Change {target.id} was only about utterances that have since been erased.")
        if target.undone:
            raise ConflictError(f"Change {target.id} is already undone.")
        return target

    def _has_rows(self, event: Event) -> bool:
        return any(self._workspace.store.events.changes(event.id).values())

    def _event(self, event: int) -> Event:
        if (found := self._workspace.store.events.get(event)) is None:
            raise NotFoundError(f"There is no change {event}.")
        return found

    def _check_permission(self, origin: Event, authors: set[str]) -> None:
        """What counts is what they may do now, whatever their role was then."""
        actor = self._workspace.actor
        if actor.editor:
            return
        if others := (authors | {origin.author}) - {actor.author}:
            raise NotAllowedError(f"That change involves {min(others)}'s work. Only an editor can undo it.")
        if origin.kind not in _OPEN_TO_LABELLERS:
            raise NotAllowedError("Only an editor can make such a change, so only an editor can undo or redo it.")

    def _on_old_clusters(self, changes: dict[str, list[RowChange]]) -> str:
        cuts = [
            row["value"] for pair in changes.get("settings", []) for row in pair if row and row["key"] == CUT_SETTING
        ]
        if not cuts or any(is_of_current_discovery(self._workspace, cut) for cut in cuts):
            return ""
        return " The log has been clustered again since, so the clusters stay as they are."

    def _latest(self) -> Event | None:
        before = None
        while page := self.events(before=before, author=self._workspace.actor.author):
            for event in page:
                if not event.undone and event.kind != _UNDO and self._has_rows(event):
                    return event
            before = page[-1].id
        return None


def _restore(action: Action, changes: dict[str, list[RowChange]], *, keep_used_intents: bool) -> int:
    """Put back the earlier rows of these tables. Returns how many."""
    restored = 0
    # Intents come last, so that the labels of an import that is being undone no longer count as a use.
    for table, rows in sorted(changes.items(), key=lambda item: item[0] == "intents"):
        if table == "intents" and keep_used_intents:
            # Hiding a new intent would take with it the labels that it has been given since.
            rows = [it for it in rows if not (_hides(it) and is_in_use(action, _row(it)["id"]))]
        action.write(table, earlier := _restorable(action, table, rows))
        restored += len(earlier)
    refuse_twin_names(action)
    return restored


def _relabelled(action: Action, state: State, utterance_ids: set[int]) -> int:
    """How many utterances have another label after what the action has written."""
    before = state.labels
    shown = frozenset(row["id"] for row in action.rows("intents", hidden=False))
    after = before.after(read_labels(action.connection, utterance_ids), shown)
    touched = utterance_ids if after.shown == before.shown else before.effective.keys() | utterance_ids
    return sum(before.of(id_).shown != after.of(id_).shown for id_ in touched)


def _check_sources(action: Action, corpus: Corpus, state: State, changes: dict[str, list[RowChange]]) -> str:
    """Refuse what would leave a file half there, or there twice. Returns a sentence on labels that go out of sight."""
    leaving = {_row(change)["id"] for change in changes.get("sources", []) if _hides(change)}
    for change in changes.get("sources", []):
        if not _hides(change) and is_imported_again(action, _row(change)["id"]):
            raise ConflictError(f"{_row(change)['name']} has been imported again since. Undo that import first.")
    if not leaving:
        return ""
    if staying := [source for source in state.sources.values() if source.id not in leaving]:
        # The first import settles the language for the later ones too.
        changes["settings"] = [(before, after) for before, after in changes.get("settings", []) if before]
    for source in staying:
        if leaving & set(source.extends):
            raise ConflictError(f"{source.name} was imported later and holds these rows too. Undo that import first.")
    worked_on = sum(
        any(_is_own_work(opinion) for _, opinion in state.labels.opinions.get(id_, ()))
        for id_, source_id in zip(corpus.ids.tolist(), corpus.source_ids.tolist(), strict=True)
        if source_id in leaving
    )
    return f" The labels given to {worked_on:,} of them go too; undo this to get them back." if worked_on else ""


def _is_own_work(opinion: Opinion) -> bool:
    return not {opinion.mark_origin, *(vote.origin for vote in opinion.votes)}.isdisjoint([Origin.READ, Origin.BULK])


def _restorable(action: Action, table: str, changes: list[RowChange]) -> dict[Key, Row | None]:
    """The earlier rows, for those that have not changed since. Only the fields that the event changed matter."""
    by_key = {key_of(table, _row(change)): change for change in changes}
    current = action.current(table, list(by_key))
    restored: dict[Key, Row | None] = {}
    for key, (before, after) in by_key.items():
        now = current.get(key)
        if before and after and now:
            earlier = {field: value for field, value in before.items() if value != after[field]}
            if all(now[field] == after[field] for field in earlier):
                restored[key] = now | earlier
        elif now == after:
            restored[key] = before
    return restored


def _hides(change: RowChange) -> bool:
    """Whether undoing it hides its row."""
    before, after = change
    return bool(before and after and before["hidden"] and not after["hidden"])


def _row(change: RowChange) -> Row:
    return change[0] or change[1] or {}
