"""Who changed what, and undo."""

from intentry.core.errors import ConflictError, NotAllowedError, NotFoundError
from intentry.core.records import Mark
from intentry.core.wording import counted
from intentry.project.corpus import Corpus
from intentry.project.labelling.intents import refuse_twin_names
from intentry.project.opinions import Opinion, Origin
from intentry.project.state import State
from intentry.project.workspace import Workspace
from intentry.store.actions import Action, Key, Outcome, Row, RowChange, key_of
from intentry.store.events import Event, is_imported_again, is_in_use

_UNDO = "undo"
_REMOVALS = ("delete intent", "merge intents")


class History:
    def __init__(self, workspace: Workspace) -> None:
        self._workspace = workspace

    def events(self, *, limit: int = 50, before: int | None = None, author: str | None = None) -> list[Event]:
        """Newest first. For the next page, pass the last id as `before`."""
        return self._workspace.store.events.page(limit=limit, before=before, author=author)

    def undo(self, event: int | None = None) -> Outcome:
        """Append the inverse of an event (by default one's own latest), skipping the rows that have changed since.
        Undoing an undo does it again."""
        workspace, corpus = self._workspace, self._workspace.corpus()
        with workspace.acting(seen=None).action(_UNDO) as action:
            target, state = self._target(event), workspace.state()
            changes = workspace.store.events.changes(target.id)
            total = sum(map(len, changes.values()))
            warning = _check_sources(action, corpus, state, changes)
            intents = changes.pop("intents", [])
            restored = {table: _restorable(action, table, rows) for table, rows in changes.items()}
            _keep_opinions_whole(state, changes, restored)
            for table, rows in restored.items():
                action.write(table, rows)
            origin, redoing = self._origin(target)
            if origin.kind not in _REMOVALS:
                # Hiding a new intent would take with it the labels that it has been given since.
                intents = [it for it in intents if not (_hides(it) and is_in_use(action, _row(it)["id"]))]
            action.write("intents", restored.setdefault("intents", _restorable(action, "intents", intents)))
            refuse_twin_names(action)
            if not (changed := sum(map(len, restored.values()))):
                raise ConflictError(f"Change {target.id} has been changed again since. Undo the later ones first.")
            kept = f" Kept {counted(total - changed, 'row')} changed or used since." if changed < total else ""
            summary = f"{'Redid' if redoing else 'Undid'}: {origin.summary}{kept}{warning}"
            return action.done(summary, changed=changed, skipped=total - changed, undoes=target.id)

    def _target(self, event: int | None) -> Event:
        actor = self._workspace.actor
        target = self._latest() if event is None else self._workspace.store.events.get(event)
        if target is None:
            raise NotFoundError("There is nothing to undo." if event is None else f"There is no change {event}.")
        if not actor.editor and target.author != actor.author:
            raise NotAllowedError(f"That change is {target.author}'s. Only an editor can undo it.")
        if target.undone:
            raise ConflictError(f"Change {target.id} is already undone.")
        return target

    def _latest(self) -> Event | None:
        before = None
        while page := self.events(before=before, author=self._workspace.actor.author):
            if standing := [event for event in page if not event.undone and event.kind != _UNDO]:
                return standing[0]
            before = page[-1].id
        return None

    def _origin(self, event: Event) -> tuple[Event, bool]:
        """The change at the bottom of a chain of undos, and whether undoing `event` makes that change again."""
        redoing = False
        while undone := event.undoes and self._workspace.store.events.get(event.undoes):
            event, redoing = undone, not redoing
        return event, redoing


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


def _keep_opinions_whole(
    state: State, changes: dict[str, list[RowChange]], restored: dict[str, dict[Key, Row | None]]
) -> None:
    """Undo all of a person's change to an utterance or none, or they might get a label that they never gave."""
    labels, marks = restored.get("labels", {}), restored.get("marks", {})
    keys = [
        (key_of(table, _row(it)), restored[table]) for table in ("labels", "marks") for it in changes.get(table, [])
    ]
    blocked = {(key[0], key[-1]) for key, rows in keys if key not in rows}

    def now(utterance_id: int, author: str) -> Opinion:
        return dict(state.labels.opinions.get(utterance_id, ())).get(author, Opinion())

    for (id_, _, author), row in labels.items():
        if row and row["yes"] and (id_, author) not in marks and now(id_, author).dismisses:
            blocked.add((id_, author))
    for (id_, author), row in marks.items():
        if row and row["mark"] != Mark.COMPLETE and any((id_, it, author) not in labels for it in now(id_, author).yes):
            blocked.add((id_, author))
    for key, rows in keys:
        if (key[0], key[-1]) in blocked:
            rows.pop(key, None)


def _hides(change: RowChange) -> bool:
    """Whether undoing it hides its row."""
    before, after = change
    return bool(before and after and before["hidden"] and not after["hidden"])


def _row(change: RowChange) -> Row:
    return change[0] or change[1] or {}
