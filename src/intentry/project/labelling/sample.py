"""The traffic sample: drawn at random, labelled one by one without suggestions, and kept for testing."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace

import numpy as np

from intentry.core.errors import InputError, NotFoundError, TooFewExamplesError
from intentry.core.records import Mark, Record
from intentry.core.wording import counted
from intentry.project.labelling.labels import give_answer
from intentry.project.labelling.leases import lease
from intentry.project.labelling.queue import Item, blind_item
from intentry.project.opinions import SETTLED, Label, Origin
from intentry.project.records import whole_records
from intentry.project.selection import Selection
from intentry.project.state import Intent, State
from intentry.project.utterances import Utterances
from intentry.project.workspace import Workspace
from intentry.store.actions import Outcome

_LABELLED_BEFORE = "sample_labelled_before"  # a setting: the utterances that had a label when they were drawn


@dataclass(frozen=True)
class SampleStatus:
    size: int
    answered: int


class Sample:
    def __init__(self, workspace: Workspace) -> None:
        self._workspace = workspace

    def status(self) -> SampleStatus:
        state = self._workspace.state()
        return SampleStatus(len(state.sample), len(state.sample) - len(_waiting(state)))

    def draw(self, size: int = 200, *, seed: int = 0) -> Outcome:
        """Add this many traffic utterances to the sample. Every one is as likely, so repeats weigh what they should.

        One that has a label already goes on training. The others never train.
        """
        if size < 1:
            raise InputError("A sample needs at least one utterance; 200 give a score within about seven points.")
        corpus = self._workspace.corpus()
        with self._workspace.action("draw sample") as action:
            state = self._workspace.state()
            drawn = state.sample
            candidates = np.setdiff1d(corpus.ids[corpus.traffic], list(drawn))
            if not len(candidates):
                raise TooFewExamplesError("There is no traffic left to draw from. Import a log of what customers said.")
            chosen = np.random.default_rng([seed, len(drawn)]).permutation(candidates)[:size].tolist()
            numbered = enumerate(chosen, len(drawn))
            action.put("sample", [{"utterance_id": id_, "position": at, "answered": False} for at, id_ in numbered])
            labelled = [id_ for id_ in chosen if state.labels.of(id_).by_people.decided]
            action.set(_LABELLED_BEFORE, sorted(drawn.keys() - withheld(state) | set(labelled)))
            return action.done(f"Drew {counted(len(chosen), 'utterance')} for the traffic sample.", changed=len(chosen))

    def next(self, count: int = 10, *, exclude: Sequence[int] = ()) -> list[Item]:
        """Unanswered utterances, in the order drawn. Each stands alone. One that was passed on waits for an editor."""
        workspace = self._workspace
        state = workspace.state()
        aside = {*exclude, *(note["utterance_id"] for note in state.notes)}
        waiting = [id_ for id_ in _waiting(state) if id_ not in aside]
        ids = lease(workspace, lambda held: [id_ for id_ in waiting if id_ not in held][:count])
        return [blind_item(workspace, replace(family, size=1)) for family in Utterances(workspace).families(ids)]

    def answer(self, utterance: int, intents: Sequence[int | str] = (), mark: Mark | None = None) -> Outcome:
        """Finish one utterance of the sample: these intents and no others, or this mark."""
        corpus = self._workspace.corpus()
        with self._workspace.action("answer") as action:
            state = self._workspace.state()
            if utterance not in state.sample:
                raise NotFoundError(f"Utterance {utterance} is not in the traffic sample. Label it from the queue.")
            action.update("sample", (utterance,), answered=True)
            return give_answer(action, corpus, state, Selection(utterances=[utterance], read=True), intents, mark)


def withheld(state: State) -> set[int]:
    """The utterances that the sample keeps from training."""
    return state.sample.keys() - set(state.settings.get(_LABELLED_BEFORE, ()))


def answered_records(workspace: Workspace) -> list[Record]:
    """The truth to score against, as far as labelling has come.

    What was read on other screens is no random choice, so it counts only once the sample has been worked up to it.
    """
    state = workspace.state()
    drawn, waiting = list(state.sample), set(_waiting(state))
    while waiting and drawn and not state.sample[drawn[-1]]:
        drawn.pop()
    truths = []
    for record in whole_records(workspace, drawn):
        label = _as_read(state, record.id or 0)
        if label.decided and not label.disputed and label.mark != Mark.IGNORED:
            names = tuple(sorted(state.intents[intent].name for intent in label.intents))
            mark = label.mark if label.dismissed else None
            # Callers were drawn one by one, so two from one family are two pieces of evidence.
            truth = replace(record, intents=names, refused=(), mark=mark, family=record.id, domain=None)
            truths.append(also_refused(truth, label.among | label.refused, state.intents))
    return truths


def also_refused(record: Record, ids: Iterable[int], intents: Mapping[int, Intent]) -> Record:
    """With a no for each of these intents that it does not have."""
    names = {intents[id_].name for id_ in ids if id_ in intents}.difference(record.intents)
    return replace(record, refused=tuple(sorted(names.union(record.refused)))) if names else record


def _waiting(state: State) -> list[int]:
    """A ruling answers an utterance too, as does finishing it on another screen."""
    unanswered = ((id_, _as_read(state, id_)) for id_, answered in state.sample.items() if not answered)
    return [id_ for id_, label in unanswered if not label.decided]


def _as_read(state: State, utterance_id: int) -> Label:
    """Only what people finished after reading it counts: a bulk label may have reached the utterance too."""
    said = tuple(
        (author, opinion.without(vote.intent for vote in opinion.votes if vote.origin != Origin.READ))
        for author, opinion in state.labels.opinions.get(utterance_id, ())
        if opinion.mark_origin == Origin.READ or author == SETTLED
    )
    return state.labels.label_from(said)
