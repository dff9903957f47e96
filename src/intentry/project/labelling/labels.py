"""Labelling: each method is one event, which `project.history.undo` takes back."""

from collections import defaultdict
from collections.abc import Callable, Collection, Iterable, Sequence
from functools import partial

from intentry.core.errors import InputError
from intentry.core.records import Mark
from intentry.core.wording import counted
from intentry.project.corpus import Corpus
from intentry.project.label_state import LabelState
from intentry.project.labelling.opinion_edits import OpinionEdits
from intentry.project.opinions import SETTLED, Label, Opinion, Origin
from intentry.project.selection import Selection
from intentry.project.state import Intent, State
from intentry.project.workspace import Workspace
from intentry.store.actions import Action, Outcome

_MARK_NAMES = {Mark.OUT_OF_SCOPE: "out of scope", Mark.IGNORED: "ignored"}


class Labels:
    """An intent is given by its id or its name."""

    def __init__(self, workspace: Workspace) -> None:
        self._workspace = workspace

    def add(self, selection: Selection, intent: int | str) -> Outcome:
        """Say yes, keeping other intents. In bulk, it passes over what was refused, ignored or put out of scope."""
        corpus = self._workspace.corpus()
        with self._workspace.action("label") as action:
            state = self._workspace.state()
            found = state.intent(intent)
            changed, skipped = add_intent(action, corpus, state, selection, found.id)
            summary = f"Labelled {counted(changed, 'utterance')} as {found.name}.{left_alone(skipped)}"
            return action.done(summary, changed=changed, skipped=skipped, intent=found.id)

    def judge(self, intent: int | str, *, yes: Selection | None = None, no: Selection | None = None) -> Outcome:
        """Say yes to some and no to others, as one event. In bulk, a no passes over what already has the intent."""
        corpus = self._workspace.corpus()
        with self._workspace.action("label") as action:
            state = self._workspace.state()
            found = state.intent(intent)
            yes, no = yes or Selection(), no or Selection()
            if set(yes.ids(corpus)) & set(no.ids(corpus)):
                raise InputError("An utterance cannot get both a yes and a no. Take it out of one of the two.")
            accepted, kept_out = add_intent(action, corpus, state, yes, found.id)
            refused, kept_in = _apply(
                action,
                state.labels,
                no.by_origin(corpus, state),
                lambda origin, opinion: opinion.voting([found.id], False, origin),
                yields_to=lambda label: found.id in label.intents,
            )
            said = [
                f"{word} to {counted(count, 'utterance')}"
                for word, count in [("yes", accepted), ("no", refused)]
                if count
            ]
            summary = f"Said {' and '.join(said) or 'nothing new'} for {found.name}.{left_alone(kept_out + kept_in)}"
            return action.done(summary, changed=accepted + refused, skipped=kept_out + kept_in, intent=found.id)

    def remove(self, selection: Selection, intent: int | str) -> Outcome:
        """Make them unlabelled for the intent again, whoever labelled them."""
        ids = selection.ids(self._workspace.corpus())
        with self._workspace.action("unlabel") as action:
            state = self._workspace.state()
            found, edits = state.intent(intent), OpinionEdits(action, state.labels)
            edits.everyones(ids, lambda opinion: opinion.without([found.id]))
            changed = edits.write()
            summary = f"Took {found.name} off {counted(changed, 'utterance')}.{_including(edits)}"
            return action.done(summary, changed=changed, intent=found.id)

    def move(self, selection: Selection, origin: int | str, target: int | str) -> Outcome:
        """Turn each yes for one intent into a no for it and a yes for another."""
        ids = selection.ids(self._workspace.corpus())
        with self._workspace.action("move") as action:
            state = self._workspace.state()
            source, destination = state.intent(origin), state.intent(target)
            changed, whose = move_labels(action, state.labels, ids, source, destination.id)
            summary = f"Moved {counted(changed, 'utterance')} from {source.name} to {destination.name}.{whose}"
            return action.done(summary, changed=changed, intent=destination.id)

    def mark(self, selection: Selection, mark: Mark | None) -> Outcome:
        """Put out of scope or ignore; None takes either back. In bulk, it passes over what has an intent."""
        if mark == Mark.COMPLETE:
            raise InputError("An utterance is finished by answering it with its intents.")
        corpus = self._workspace.corpus()
        with self._workspace.action("mark") as action:
            state = self._workspace.state()
            if mark is None:
                edits = OpinionEdits(action, state.labels)
                edits.everyones(selection.ids(corpus), lambda it: it.marked(None, "") if it.dismisses else it)
                changed = edits.write()
                return action.done(f"Unmarked {counted(changed, 'utterance')}.{_including(edits)}", changed=changed)
            changed, skipped = _apply(
                action,
                state.labels,
                selection.by_origin(corpus, state),
                lambda origin, opinion: opinion.marked(mark, origin),
                yields_to=lambda label: label.decided and label.mark != mark,
            )
            summary = f"Marked {counted(changed, 'utterance')} as {_MARK_NAMES[mark]}.{left_alone(skipped)}"
            return action.done(summary, changed=changed, skipped=skipped)

    def answer(self, selection: Selection, intents: Sequence[int | str] = (), mark: Mark | None = None) -> Outcome:
        """Finish utterances: they have these intents and no others, or this mark. It replaces only one's own answer."""
        corpus = self._workspace.corpus()
        with self._workspace.action("answer") as action:
            return give_answer(action, corpus, self._workspace.state(), selection, intents, mark)

    def settle(self, selection: Selection, intents: Sequence[int | str] = (), mark: Mark | None = None) -> Outcome:
        """Rule on a disagreement or a conflicting family. What each person said stays on record."""
        ids = selection.ids(self._workspace.corpus())
        with self._workspace.action("settle") as action:
            state = self._workspace.state()
            chosen, words = _checked_answer(state, intents, mark)
            edits, me = OpinionEdits(action, state.labels), action.actor.author
            shared = {id_ for id_ in ids if any(author != me for author, _ in state.labels.opinions.get(id_, ()))}
            answering(edits, shared, chosen, mark, Origin.READ, SETTLED)
            answering(edits, set(ids) - shared, chosen, mark, Origin.READ)
            changed = edits.write()
            return action.done(f"Settled {counted(changed, 'utterance')} as {words}.", changed=changed)


def add_intent(action: Action, corpus: Corpus, state: State, selection: Selection, intent: int) -> tuple[int, int]:
    """Returns how many utterances changed, and how many were passed over."""
    return _apply(
        action,
        state.labels,
        selection.by_origin(corpus, state),
        lambda origin, opinion: opinion.voting([intent], True, origin),
        yields_to=lambda label: intent in label.refused or label.dismissed,
    )


def move_labels(action: Action, labels: LabelState, ids: Iterable[int], source: Intent, target: int) -> tuple[int, str]:
    """Returns how many utterances moved, and a sentence on whose labels went with them."""
    if source.id == target:
        raise InputError(f"These utterances are already in {source.name}. Choose another intent to move them to.")

    def move(opinion: Opinion) -> Opinion:
        for vote in opinion.votes:
            if vote.intent == source.id and vote.yes:
                return opinion.voting([source.id], False, vote.origin).voting([target], True, vote.origin)
        return opinion

    edits = OpinionEdits(action, labels)
    edits.everyones(ids, move)
    return edits.write(), _including(edits)


def give_answer(
    action: Action, corpus: Corpus, state: State, selection: Selection, intents: Sequence[int | str], mark: Mark | None
) -> Outcome:
    (chosen, words), edits = _checked_answer(state, intents, mark), OpinionEdits(action, state.labels)
    for origin, ids in selection.by_origin(corpus, state).items():
        answering(edits, ids, chosen, mark, origin)
    changed = edits.write()
    return action.done(f"Labelled {counted(changed, 'utterance')} as {words}.", changed=changed)


def answering(
    edits: OpinionEdits,
    ids: Iterable[int],
    intents: frozenset[int],
    mark: Mark | None,
    origin: Origin,
    author: str | None = None,
) -> None:
    """These intents and no others. Any other that an utterance has gets a no, so that where it is someone else's
    label, the two are seen to disagree."""

    def answer(others: frozenset[int], opinion: Opinion) -> Opinion:
        opinion = opinion.without(opinion.yes - intents).voting(others, False, origin)
        return opinion.listing(intents, origin, edits.labels.shown).marked(mark or Mark.COMPLETE, origin)

    by_others = defaultdict(list)
    for utterance_id in ids:
        by_others[edits.labels.of(utterance_id).intents - intents].append(utterance_id)
    for others, alike in by_others.items():
        if author:
            edits.by(author, alike, partial(answer, others))
        else:
            edits.own(alike, partial(answer, others))


def left_alone(skipped: int) -> str:
    return f" Left {skipped:,} alone that had been decided otherwise." if skipped else ""


def _apply(
    action: Action,
    labels: LabelState,
    by_origin: dict[Origin, list[int]],
    edit: Callable[[Origin, Opinion], Opinion],
    *,
    yields_to: Callable[[Label], bool],
) -> tuple[int, int]:
    edits, skipped = OpinionEdits(action, labels), 0
    for origin, ids in by_origin.items():
        open_ids = [id_ for id_ in ids if origin != Origin.BULK or not yields_to(labels.of(id_))]
        skipped += len(ids) - len(open_ids)
        edits.own(open_ids, partial(edit, origin))
    return edits.write(), skipped


def _checked_answer(state: State, intents: Collection[int | str], mark: Mark | None) -> tuple[frozenset[int], str]:
    """The intents' ids, and the answer in words."""
    chosen = {found.id: found.name for found in map(state.intent, intents)}
    if bool(chosen) == (mark in _MARK_NAMES):
        raise InputError("An answer is either one or more intents, or out of scope, or ignored. Choose one of these.")
    return frozenset(chosen), " and ".join(chosen.values()) or _MARK_NAMES[mark or Mark.IGNORED]


def _including(edits: OpinionEdits) -> str:
    return f" That includes labels by {', '.join(others)}." if (others := edits.others_touched()) else ""
