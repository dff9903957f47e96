"""The traffic sample: drawn at random, labelled one by one without suggestions, and never trained on."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from intentry.core.errors import InputError, NotFoundError, TooFewExamplesError
from intentry.core.records import Mark, Record
from intentry.core.wording import counted
from intentry.project.labelling.labels import give_answer
from intentry.project.labelling.leases import lease
from intentry.project.labelling.queue import Item, blind_item
from intentry.project.opinions import SETTLED, Origin, effective_label
from intentry.project.records import records_of
from intentry.project.selection import Selection
from intentry.project.utterances import Utterances
from intentry.project.workspace import Workspace
from intentry.store.actions import Outcome


@dataclass(frozen=True)
class SampleStatus:
    size: int
    answered: int


class Sample:
    def __init__(self, workspace: Workspace) -> None:
        self._workspace = workspace

    def status(self) -> SampleStatus:
        sample = self._workspace.state().sample
        return SampleStatus(len(sample), sum(sample.values()))

    def draw(self, size: int = 200, *, seed: int = 0) -> Outcome:
        """Add this many traffic utterances to the sample. Every one is as likely, so repeats weigh what they should."""
        if size < 1:
            raise InputError("A sample needs at least one utterance; 200 give a score within about seven points.")
        corpus = self._workspace.corpus()
        with self._workspace.action("draw sample") as action:
            drawn = self._workspace.state().sample
            candidates = np.setdiff1d(corpus.ids[corpus.traffic], list(drawn))
            if not len(candidates):
                raise TooFewExamplesError("There is no traffic left to draw from. Import a log of what customers said.")
            chosen = np.random.default_rng([seed, len(drawn)]).permutation(candidates)[:size].tolist()
            numbered = enumerate(chosen, len(drawn))
            action.put("sample", [{"utterance_id": id_, "position": at, "answered": False} for at, id_ in numbered])
            return action.done(f"Drew {counted(len(chosen), 'utterance')} for the traffic sample.", changed=len(chosen))

    def next(self, count: int = 10, *, exclude: Sequence[int] = ()) -> list[Item]:
        """Unanswered utterances, in the order drawn. Each stands alone, without its family."""
        workspace = self._workspace
        in_hand = set(exclude)
        waiting = [id_ for id_, answered in workspace.state().sample.items() if not answered and id_ not in in_hand]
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


def answered_records(workspace: Workspace) -> list[Record]:
    """The truth to score against. Only what was read counts: a bulk label may have reached these utterances too."""
    state, truths = workspace.state(), []
    for record in records_of(workspace, [id_ for id_, answered in state.sample.items() if answered]):
        said = tuple(
            (author, opinion.without(vote.intent for vote in opinion.votes if vote.origin != Origin.READ))
            for author, opinion in state.labels.opinions.get(record.id or 0, ())
            if opinion.mark_origin == Origin.READ or author == SETTLED
        )
        deleted = frozenset(vote.intent for _, opinion in said for vote in opinion.votes) - set(state.intents)
        label = effective_label(said, deleted)
        if label.decided and not label.disputed and label.mark != Mark.IGNORED:
            names = tuple(sorted(state.intents[intent].name for intent in label.intents))
            truths.append(replace(record, intents=names, refused=(), mark=label.mark))
    return truths
