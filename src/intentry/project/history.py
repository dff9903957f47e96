"""Who changed what, and undo."""

from intentry.core.errors import ConflictError, NotAllowedError, NotFoundError
from intentry.core.wording import counted
from intentry.project.intents import refuse_twin_names
from intentry.project.workspace import Workspace
from intentry.store.actions import Action, Change, Key, Outcome, Row, key_of
from intentry.store.history import Event, is_in_use

_UNDO = "undo"


class History:
    def __init__(self, workspace: Workspace) -> None:
        self._workspace = workspace

    def events(self, *, limit: int = 50, before: int | None = None, author: str | None = None) -> list[Event]:
        """Newest first. For the next page, pass the last id as `before`."""
        return self._workspace.store.events.page(limit=limit, before=before, author=author)

    def undo(self, event: int | None = None) -> Outcome:
        """Append the inverse of an event (by default one's own latest), skipping the rows that have changed since.
        Undoing an undo does it again."""
        log, actor = self._workspace.store.events, self._workspace.actor
        with self._workspace.acting(seen=None).action(_UNDO) as action:
            target = self._latest() if event is None else log.get(event)
            if target is None:
                raise NotFoundError("There is nothing to undo." if event is None else f"There is no change {event}.")
            if not actor.editor and target.author != actor.author:
                raise NotAllowedError(f"That change is {target.author}'s. Only an editor can undo it.")
            if target.undone:
                raise ConflictError(f"Change {target.id} is already undone.")
            changes = log.changes(target.id)
            intents = changes.pop("intents", [])
            skipped = sum(_revert(action, table, rows) for table, rows in changes.items())
            # Hiding a new intent would take with it the labels that it has been given since.
            needed = [it for it in intents if target.kind != _UNDO and _was_shown(it) and is_in_use(action, _id(it))]
            skipped += len(needed) + _revert(action, "intents", [it for it in intents if it not in needed])
            refuse_twin_names(action)
            total = len(intents) + sum(map(len, changes.values()))
            if skipped == total:
                raise ConflictError(
                    f"All of change {target.id} has been changed again since. Undo the later ones first."
                )
            kept = f" Kept {counted(skipped, 'row')} changed or used since." if skipped else ""
            return action.done(f"{_undid(target)}{kept}", changed=total - skipped, skipped=skipped, undoes=target.id)

    def _latest(self) -> Event | None:
        before = None
        while page := self.events(before=before, author=self._workspace.actor.author):
            if standing := [event for event in page if not event.undone and event.kind != _UNDO]:
                return standing[0]
            before = page[-1].id
        return None


def _revert(action: Action, table: str, changes: list[Change]) -> int:
    """Returns how many rows were skipped. Within a row, only the fields that the event changed matter."""
    by_key = {key_of(table, before or after or {}): (before, after) for before, after in changes}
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
    action.write(table, restored)
    return len(changes) - len(restored)


def _was_shown(change: Change) -> bool:
    before, after = change
    return bool(before and after and before["hidden"] and not after["hidden"])


def _id(change: Change) -> int:
    return int((change[0] or {})["id"])


def _undid(event: Event) -> str:
    for said, instead in (("Undid: ", "Redid: "), ("Redid: ", "Undid: ")):
        if event.kind == _UNDO and event.summary.startswith(said):
            return instead + event.summary.removeprefix(said)
    return f"Undid: {event.summary}"
