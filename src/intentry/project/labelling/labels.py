"""Labelling: each method is one event, which `project.history.undo` takes back."""

from collections import defaultdict
from collections.abc import Callable, Collection, Iterable, Sequence
from functools import partial

from intentry.core.errors import InputError
from intentry.core.records import Mark
from intentry.core.wording import counted
from intentry.project.corpus import Corpus
from intentry.project.label_state import LabelState
from intentry.project.labelling.notes import close_notes
from intentry.project.labelling.opinion_edits import OpinionEdits
from intentry.project.opinions import DRAFT, SETTLED, Label, Opinion, Origin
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
            found, edits = _successor(action, state, intent), OpinionEdits(action, state.labels)
            skipped = say_yes(edits, selection.by_origin(corpus, state), found.id)
            return conclude(action, edits, lambda some: f"Labelled {some} as {found.name}.", skipped, found.id)

    def judge(self, intent: int | str, *, yes: Selection | None = None, no: Selection | None = None) -> Outcome:
        """Say yes to some and no to others, as one event. In bulk, a no passes over what already has the intent."""
        corpus = self._workspace.corpus()
        with self._workspace.action("label") as action:
            state = self._workspace.state()
            found, edits = _successor(action, state, intent), OpinionEdits(action, state.labels)
            yes, no = yes or Selection(), no or Selection()
            if set(yes.ids(corpus)) & set(no.ids(corpus)):
                raise InputError("An utterance cannot get both a yes and a no. Take it out of one of the two.")
            skipped = say_yes(edits, yes.by_origin(corpus, state), found.id)
            accepted = edits.relabelled()
            skipped += _apply(
                edits,
                no.by_origin(corpus, state),
                lambda origin, opinion: opinion.voting([found.id], False, origin),
                yields_to=lambda label: found.id in label.intents,
            )
            counts = {"yes": accepted, "no": edits.relabelled() - accepted}
            said = " and ".join(f"{word} to {counted(count, 'utterance')}" for word, count in counts.items() if count)
            summary = f"Said {said or 'nothing new'} for {found.name}."
            return conclude(action, edits, lambda _: summary, skipped, found.id)

    def remove(self, selection: Selection, intent: int | str) -> Outcome:
        """Make them unlabelled for the intent again, whoever labelled them."""
        ids = selection.ids(self._workspace.corpus())
        with self._workspace.action("unlabel") as action:
            state = self._workspace.state()
            found, edits = state.intent(intent), OpinionEdits(action, state.labels)
            edits.everyones(_voted_on(state.labels, ids, found.id), lambda it: it.unsaying(frozenset([found.id])))
            return conclude(action, edits, lambda some: f"Took {found.name} off {some}.", intent=found.id)

    def move(self, selection: Selection, origin: int | str, target: int | str) -> Outcome:
        """Turn each yes for one intent into a no for it and a yes for another."""
        ids = selection.ids(self._workspace.corpus())
        with self._workspace.action("move") as action:
            state = self._workspace.state()
            source, destination = state.intent(origin), _successor(action, state, target)
            edits = OpinionEdits(action, state.labels)
            move_labels(edits, ids, source, destination.id)
            route = f"from {source.name} to {destination.name}"
            return conclude(action, edits, lambda some: f"Moved {some} {route}.", intent=destination.id)

    def mark(self, selection: Selection, mark: Mark | None) -> Outcome:
        """Put out of scope or ignore; None takes either back. In bulk, it passes over what has an intent."""
        if mark == Mark.COMPLETE:
            raise InputError("An utterance is finished by answering it with its intents.")
        corpus = self._workspace.corpus()
        with self._workspace.action("mark") as action:
            state = self._workspace.state()
            edits = OpinionEdits(action, state.labels)
            if mark is None:
                edits.everyones(selection.ids(corpus), lambda it: it.marked(None, "") if it.dismisses else it)
                return conclude(action, edits, lambda some: f"Unmarked {some}.")
            skipped = _apply(
                edits,
                selection.by_origin(corpus, state),
                lambda origin, opinion: opinion.marked(mark, origin),
                yields_to=lambda label: label.decided and label.mark != mark,
            )
            return conclude(action, edits, lambda some: f"Marked {some} as {_MARK_NAMES[mark]}.", skipped)

    def answer(self, selection: Selection, intents: Sequence[int | str] = (), mark: Mark | None = None) -> Outcome:
        """Finish utterances with these intents, or this mark. It replaces only one's own answer.

        In training, one intent says nothing of the others. Several mean no for the rest of those that exist now.
        """
        corpus = self._workspace.corpus()
        with self._workspace.action("answer") as action:
            return give_answer(action, corpus, self._workspace.state(), selection, intents, mark)

    def settle(self, selection: Selection, intents: Sequence[int | str] = (), mark: Mark | None = None) -> Outcome:
        """Rule on a disagreement, a conflict or an item that was passed on. What each person said stays on record."""
        ids = selection.ids(self._workspace.corpus())
        with self._workspace.action("settle") as action:
            state = self._workspace.state()
            chosen, words = _checked_answer(action, state, intents, mark)
            edits, own = OpinionEdits(action, state.labels), {action.actor.author, DRAFT}
            shared = {id_ for id_ in ids if dict(state.labels.opinions.get(id_, ())).keys() - own}
            answering(edits, shared, chosen, mark, Origin.READ, SETTLED)
            answering(edits, set(ids) - shared, chosen, mark, Origin.READ)
            close_notes(action, state, ids)
            changed = edits.write()
            return action.done(f"Settled {counted(changed, 'utterance')} as {words}.", changed=changed)


def conclude(
    action: Action, edits: OpinionEdits, worded: Callable[[str], str], skipped: int = 0, intent: int | None = None
) -> Outcome:
    """Write the edits. `worded` makes the summary from a count such as "3 utterances"."""
    edits.write()
    summary = worded(counted(changed := edits.relabelled(), "utterance"))
    if others := edits.others_affected():
        summary += f" That includes labels by {', '.join(others)}."
    if skipped:
        summary += f" Left {skipped:,} alone that had been decided otherwise."
    return action.done(summary, changed=changed, skipped=skipped, intent=intent)


def say_yes(edits: OpinionEdits, by_origin: dict[Origin, list[int]], intent: int) -> int:
    """Returns how many utterances were passed over."""
    return _apply(
        edits,
        by_origin,
        lambda origin, opinion: opinion.voting([intent], True, origin),
        yields_to=lambda label: bars_bulk_yes(label, intent),
    )


def bars_bulk_yes(label: Label, intent: int) -> bool:
    """Whether a bulk action that gives this intent passes over an utterance with this label."""
    return intent in label.refused or label.dismissed or label.disputed


def move_labels(edits: OpinionEdits, ids: Iterable[int], source: Intent, target: int) -> None:
    if source.id == target:
        raise InputError(f"These utterances are already in {source.name}. Choose another intent to move them to.")

    def move(opinion: Opinion) -> Opinion:
        for vote in opinion.votes:
            if vote.intent == source.id and vote.yes:
                among = vote.among and vote.among | {target}
                return opinion.voting([source.id], False, vote.origin).listing(frozenset([target]), vote.origin, among)
        return opinion

    def agree(opinion: Opinion) -> Opinion:
        return move(opinion).voting([source.id], False, Origin.BULK).voting([target], True, Origin.BULK)

    having = [id_ for id_ in ids if source.id in _in_question(edits.labels, id_)]
    drafted = {id_ for id_ in having if edits.labels.of(id_).drafted}
    edits.own(sorted(drafted), agree)  # where they go is the person's choice, and no longer the draft's
    having = [id_ for id_ in having if id_ not in drafted]
    edits.everyones(having, move)
    edits.prevail(having, agree)


def give_answer(
    action: Action, corpus: Corpus, state: State, selection: Selection, intents: Sequence[int | str], mark: Mark | None
) -> Outcome:
    (chosen, words), edits = _checked_answer(action, state, intents, mark), OpinionEdits(action, state.labels)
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
    """Finish utterances. Any other intent that one has gets a no, so that the answer corrects one's own label and is
    seen to disagree with someone else's. Another person's finished answer needs none, since those are compared."""

    def answer(corrected: frozenset[int], opinion: Opinion) -> Opinion:
        corrected |= opinion.yes & edits.labels.shown - intents
        opinion = opinion.without(opinion.yes - intents).voting(corrected, False, origin)
        return opinion.listing(intents, origin, edits.labels.shown).marked(mark or Mark.COMPLETE, origin)

    alike = defaultdict(list)
    for id_ in ids:
        answered = (opinion.answered for _, opinion in edits.labels.opinions.get(id_, ()))
        alike[(edits.labels.of(id_).by_people.intents - intents).difference(*answered)].append(id_)
    for corrected, these in alike.items():
        if author:
            edits.by(author, these, partial(answer, corrected))
        else:
            edits.own(these, partial(answer, corrected))


def _apply(
    edits: OpinionEdits,
    by_origin: dict[Origin, list[int]],
    edit: Callable[[Origin, Opinion], Opinion],
    *,
    yields_to: Callable[[Label], bool],
) -> int:
    """A bulk action gives way to earlier decisions, and returns how often. What an editor has read prevails."""
    skipped = 0
    for origin, ids in by_origin.items():
        labels = (edits.labels.of(id_).by_people for id_ in ids)
        open_ids = [
            id_
            for id_, label in zip(ids, labels, strict=True)
            if origin != Origin.BULK or not (label.disputed or yields_to(label))
        ]
        skipped += len(ids) - len(open_ids)
        edits.own(open_ids, partial(edit, origin))
        edits.prevail(open_ids, partial(edit, origin))
    return skipped


def _voted_on(labels: LabelState, ids: Iterable[int], intent: int) -> list[int]:
    return [id_ for id_ in ids if any(intent in it.yes | it.no for _, it in labels.opinions.get(id_, ()))]


def _in_question(labels: LabelState, utterance_id: int) -> frozenset[int]:
    """The intents that an utterance has or, while people disagree on it, that any of them gave it."""
    label = labels.of(utterance_id)
    return (
        label.intents.union(*(it.yes for _, it in labels.opinions[utterance_id])) if label.disputed else label.intents
    )


def _successor(action: Action, state: State, intent: int | str) -> Intent:
    """The intent, or the one that it has been merged into since the person's screen was drawn."""
    if isinstance(intent, int) and intent not in state.intents and 0 < intent < 2**31:
        for row in action.rows("intents", id=intent):
            if heir := state.heir(row["name"]):
                return heir
    return state.intent(intent)


def _checked_answer(
    action: Action, state: State, intents: Collection[int | str], mark: Mark | None
) -> tuple[frozenset[int], str]:
    """The intents' ids, and the answer in words."""
    chosen = {found.id: found.name for found in (_successor(action, state, intent) for intent in intents)}
    if bool(chosen) == (mark in _MARK_NAMES):
        raise InputError("An answer is either one or more intents, or out of scope, or ignored. Choose one of these.")
    return frozenset(chosen), " and ".join(chosen.values()) or _MARK_NAMES[mark or Mark.IGNORED]
