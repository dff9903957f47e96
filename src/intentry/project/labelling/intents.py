"""Making and reshaping intents: the paper's Call Type Editor."""

from collections import Counter
from dataclasses import dataclass, replace
from functools import partial
from typing import Any

from intentry.core.errors import ConflictError, InputError
from intentry.core.records import LABEL_SEPARATOR, IntentInfo, name_key
from intentry.core.wording import counted
from intentry.project.labelling.labels import conclude, move_labels, say_yes
from intentry.project.labelling.notes import close_notes
from intentry.project.labelling.opinion_edits import OpinionEdits
from intentry.project.memory import remembered
from intentry.project.opinions import Opinion
from intentry.project.requests import Requests, requests_of
from intentry.project.selection import Selection
from intentry.project.state import Intent, State
from intentry.project.workspace import INSTRUCTIONS_SETTING, Workspace
from intentry.store.actions import Action, Outcome, Row

MAX_NAME_LENGTH = 200


@dataclass(frozen=True, kw_only=True)
class CountedIntent(Intent):
    utterances: int
    families: int
    share: float
    """Of the traffic's conversations, or of its utterances if it has none."""


@dataclass(frozen=True)
class Pin:
    utterance: int
    text: str
    example: bool
    """False for a counter-example."""


class Intents:
    """An intent is given by its id or its name."""

    def __init__(self, workspace: Workspace) -> None:
        self._workspace = workspace

    def all(self) -> list[CountedIntent]:
        """By name."""
        return counted_intents(self._workspace)

    def get(self, intent: int | str) -> CountedIntent:
        intent_id = self._workspace.state().intent(intent).id
        return next(found for found in self.all() if found.id == intent_id)

    def drafted(self) -> dict[int, int]:
        """For each intent that has any, by id, how many of its labels are only drafted."""
        counts = Counter[int]()
        for label, ids in self._workspace.state().labels.by_label.items():
            counts.update(dict.fromkeys(label.intents if label.drafted else (), len(ids)))
        return dict(counts)

    def create(
        self,
        name: str,
        selection: Selection | None = None,
        *,
        description: str = "",
        includes: str = "",
        excludes: str = "",
        domain: str | None = None,
    ) -> Outcome:
        """Make an intent and label the selection with it, as one event."""
        corpus = self._workspace.corpus()
        with self._workspace.action("create intent") as action:
            state = self._workspace.state()
            intent_id = create_intent(action, state, IntentInfo(name, description, includes, excludes, domain))
            selection, edits = selection or Selection(), OpinionEdits(action, state.labels.with_intent(intent_id))
            skipped = say_yes(edits, selection.by_origin(corpus, state), intent_id)
            close_notes(action, state, selection.ids(corpus) if selection.read else ())
            return conclude(action, edits, lambda some: f"Created {name.strip()} with {some}.", skipped, intent_id)

    def edit(
        self,
        intent: int | str,
        *,
        name: str | None = None,
        description: str | None = None,
        includes: str | None = None,
        excludes: str | None = None,
        domain: str | None = None,
    ) -> Outcome:
        """Rename, describe or group. None leaves a field as it is, and an empty domain clears it."""
        with self._workspace.action("edit intent") as action:
            state = self._workspace.state()
            found = state.intent(intent)
            texts = {"description": description, "includes": includes, "excludes": excludes}
            values: dict[str, Any] = {field: text.strip() for field, text in texts.items() if text is not None}
            if domain is not None:
                values["domain"] = _domain(state, domain)
            summary = f"Edited {found.name}."
            if name is not None and (name := _free_name(state, name, but=found.id)) != found.name:
                values |= {"name": name, "former_names": _distinct(*found.former_names, found.name)}
                summary = f"Renamed {found.name} to {name}."
            action.update("intents", (found.id,), **values)
            return action.done(summary, intent=found.id)

    def merge(self, intent: int | str, into: int | str) -> Outcome:
        """Give one intent's labels and pins to another, and delete it."""
        with self._workspace.action("merge intents") as action:
            state = self._workspace.state()
            source, target = state.intent(intent), state.intent(into)
            merge_intents(action, state, source, target)
            moved = len(state.labels.having(source.id))
            summary = f"Merged {source.name} ({counted(moved, 'utterance')}) into {target.name}."
            return action.done(summary, changed=moved, intent=target.id)

    def split(self, intent: int | str, selection: Selection, name: str) -> Outcome:
        """Move part of an intent into a new one in the same domain."""
        ids = selection.ids(self._workspace.corpus())
        with self._workspace.action("split intent") as action:
            state = self._workspace.state()
            source = state.intent(intent)
            intent_id = create_intent(action, state, IntentInfo(name, domain=source.domain))
            edits = OpinionEdits(action, state.labels.with_intent(intent_id))
            move_labels(edits, ids, source, intent_id)
            new = name.strip()
            return conclude(action, edits, lambda some: f"Split {some} off {source.name} as {new}.", intent=intent_id)

    def delete(self, intent: int | str) -> Outcome:
        """Hide an intent. Its labels come back with it on undo."""
        with self._workspace.action("delete intent") as action:
            state = self._workspace.state()
            found = state.intent(intent)
            action.update("intents", (found.id,), hidden=True)
            changed = len(state.labels.having(found.id))
            return action.done(f"Deleted {found.name} ({counted(changed, 'utterance')}).", changed=changed)

    def pin(self, intent: int | str, utterance: int, *, example: bool | None = True) -> Outcome:
        """Show an utterance in the guide as an example or, with False, a counter-example. None unpins it."""
        self._workspace.corpus().rows([utterance])
        with self._workspace.action("pin") as action:
            found = self._workspace.state().intent(intent)
            row = None if example is None else {"utterance_id": utterance, "intent_id": found.id, "yes": example}
            action.write("pins", {(utterance, found.id): row})
            what = {True: "Pinned an example", False: "Pinned a counter-example", None: "Removed a pin"}[example]
            return action.done(f"{what} for {found.name}.", changed=1, intent=found.id)

    def pins(self, intent: int | str) -> list[Pin]:
        """A pin shows only while the utterance's label does not contradict it."""
        corpus, state = self._workspace.corpus(), self._workspace.state()
        intent_id = state.intent(intent).id
        return [
            Pin(id_, corpus.texts[corpus.rows([id_])[0]], example)
            for (id_, pinned_to), example in state.pins.items()
            if pinned_to == intent_id and (intent_id in state.labels.of(id_).intents) == example
        ]

    def instructions(self) -> str:
        """What the guide tells labellers before it lists the intents."""
        return str(self._workspace.setting(INSTRUCTIONS_SETTING, ""))

    def set_instructions(self, text: str) -> Outcome:
        with self._workspace.action("instructions") as action:
            action.set(INSTRUCTIONS_SETTING, text.strip())
            return action.done("Edited the instructions for labellers.")


def merge_intents(action: Action, state: State, source: Intent, target: Intent) -> None:
    if source.id == target.id:
        raise InputError(f"{source.name} cannot be merged into itself. Choose another intent.")
    edits = OpinionEdits(action, state.labels)
    edits.everyones(state.labels.opinions, partial(_merged, source.id, target.id))
    edits.write()
    # An import that is undone for now must come back with its labels.
    out_of_sight = action.rows("labels", intent_id=source.id, yes=True)
    action.put("labels", [row | {"intent_id": target.id} for row in out_of_sight])
    examples = [id_ for (id_, pinned_to), example in state.pins.items() if pinned_to == source.id and example]
    action.put("pins", [{"utterance_id": id_, "intent_id": target.id, "yes": True} for id_ in examples])
    action.update("intents", (source.id,), hidden=True)
    action.update(
        "intents",
        (target.id,),
        former_names=_distinct(*target.former_names, *source.former_names, source.name),
        **{field: _joined(target, source, field) for field in ("description", "includes", "excludes")},
    )


def counted_intents(workspace: Workspace) -> list[CountedIntent]:
    state = workspace.state()
    return _counted_intents(workspace, requests_of(workspace, workspace.corpus(), state.labels), state)


@remembered
def _counted_intents(_: Workspace, requests: Requests, state: State) -> list[CountedIntent]:
    corpus, counts = requests.corpus, []
    for intent in sorted(state.intents.values(), key=lambda intent: name_key(intent.name)):
        rows = corpus.rows_present(state.labels.having(intent.id))
        families = len(set(corpus.family_of[rows].tolist()))
        share = requests.traffic.of(rows)
        counts.append(CountedIntent(**vars(intent), utterances=len(rows), families=families, share=share))
    return counts


def intent_row(info: IntentInfo) -> Row:
    return {
        "name": check_name(info.name),
        "description": info.description.strip(),
        "includes": info.includes.strip(),
        "excludes": info.excludes.strip(),
        "domain": (info.domain or "").strip() or None,
        "former_names": [],
    }


def check_name(name: str) -> str:
    name = name.strip()
    if not name:
        raise InputError("An intent needs a name.")
    if len(name) > MAX_NAME_LENGTH:
        raise InputError(f"The name {name[:40]!r}… is over {MAX_NAME_LENGTH} characters. Shorten it.")
    if LABEL_SEPARATOR in name or len(name.splitlines()) > 1:
        raise InputError(
            f"The name {name!r} holds a line break, or the {LABEL_SEPARATOR!r} that parts labels. Leave it out."
        )
    return name


def refuse_twin_names(action: Action) -> None:
    names = Counter(name_key(row["name"]) for row in action.rows("intents", hidden=False))
    if twins := [name for name, count in names.items() if count > 1]:
        raise ConflictError(f"Another intent is now called {twins[0]!r}. Rename that one first.")


def _merged(source: int, target: int, opinion: Opinion) -> Opinion:
    """A yes for either part is a yes. A no for one part says nothing of the whole, unless the other has one too."""
    both = {source, target}
    votes = sorted((vote for vote in opinion.votes if vote.intent in both), key=lambda vote: vote.intent != target)
    standing = [vote._replace(intent=target) for vote in votes if vote.yes or both <= opinion.no]
    rest = opinion.without(both) if standing or both <= opinion.among else opinion.unsaying(frozenset(both))
    return replace(rest, votes=rest.votes.union(standing[:1]))


def create_intent(action: Action, state: State, info: IntentInfo) -> int:
    names = {"name": _free_name(state, info.name), "domain": _domain(state, info.domain or "")}
    intent_id = action.create_hidden("intents", intent_row(info) | names)
    action.update("intents", (intent_id,), hidden=False)
    return intent_id


def _free_name(state: State, name: str, but: int | None = None) -> str:
    name = check_name(name)
    for intent in state.intents.values():
        if intent.id != but and name_key(intent.name) == name_key(name):
            raise ConflictError(f"There is already an intent called {intent.name}. Add to it, or choose another name.")
    return name


def _domain(state: State, domain: str) -> str | None:
    """Spelt as the project already spells it."""
    known = {name_key(intent.domain): intent.domain for intent in state.intents.values() if intent.domain}
    return known.get(name_key(domain), domain.strip() or None)


def _distinct(*names: str) -> list[str]:
    return list(dict.fromkeys(names))


def _joined(first: Intent, second: Intent, field: str) -> str:
    return "\n".join(filter(None, _distinct(getattr(first, field), getattr(second, field))))
