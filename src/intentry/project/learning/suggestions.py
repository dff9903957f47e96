"""Labels that the verifiers find missing, or that a file of answers brought. They train nothing until accepted."""

from collections.abc import Iterable, Mapping, Sequence
from functools import partial

from intentry.core.errors import NotFoundError
from intentry.core.wording import counted
from intentry.model.suggestions import (
    Mistake,
    Scored,
    Suggestion,
    likely_mistakes,
    missing_labels,
    open_answers,
    review,
)
from intentry.project.labelling.opinion_edits import OpinionEdits
from intentry.project.learning.examples import examples_of, intent_ids, trainable
from intentry.project.opinions import Opinion, Origin
from intentry.project.proposers import DETECTOR, keep, proposer_kinds, said_by
from intentry.project.workspace import Workspace
from intentry.store.actions import Outcome
from intentry.store.suggestions import ProposerKind


class Suggestions:
    """A suggestion is named by the pair of its `utterance_id` and its `intent_id`. With no `proposer`, it is the
    detector's."""

    def __init__(self, workspace: Workspace) -> None:
        self._workspace = workspace

    @property
    def reviewed(self) -> bool:
        """Whether anything has looked for them yet."""
        return DETECTOR in proposer_kinds(self._workspace)

    def proposers(self) -> Sequence[str]:
        """The names of the imported files of answers."""
        return [name for name in proposer_kinds(self._workspace) if name != DETECTOR]

    def refresh(self, encoder: str | None = None) -> None:
        """Look for missing labels, and for label mistakes, again. Training does this too."""
        ids = intent_ids(self._workspace.state())
        keep_review(self._workspace, review(examples_of(self._workspace, encoder, with_log=False)), ids)

    def accept(self, pairs: Iterable[tuple[int, int]], *, read: bool = True, proposer: str | None = None) -> Outcome:
        """Say yes, as one event. Pass `read=False` for suggestions that were taken in bulk, unseen."""
        return self._decide(set(map(tuple, pairs)), proposer, yes=True, read=read)

    def refuse(self, pairs: Iterable[tuple[int, int]], *, read: bool = True, proposer: str | None = None) -> Outcome:
        """Say no, as one event. A no is a label too: it trains, and the suggestion does not come back."""
        return self._decide(set(map(tuple, pairs)), proposer, yes=False, read=read)

    def list(
        self, intent: int | str | None = None, *, limit: int | None = None, proposer: str | None = None
    ) -> Sequence[Suggestion]:
        """The open suggestions, for one intent or for all, likeliest first."""
        state = self._workspace.state()
        wanted = None if intent is None else state.intent(intent).id
        view = open_answers if proposer else missing_labels
        found = view(_scored(self._workspace, proposer), intent_ids(state))
        return [suggestion for suggestion in found if wanted in (None, suggestion.intent_id)][:limit]

    def _decide(self, pairs: set[tuple[int, ...]], proposer: str | None, *, yes: bool, read: bool) -> Outcome:
        self.list(limit=0, proposer=proposer)  # the first look is slow, and must not hold the write lock
        with self._workspace.action("accept suggestions" if yes else "refuse suggestions") as action:
            edits, decided = OpinionEdits(action, self._workspace.state().labels), 0
            first, rest = (Origin.READ, Origin.INHERITED) if read else (Origin.BULK, Origin.BULK)
            for suggestion in self.list(proposer=proposer):
                if (suggestion.utterance_id, suggestion.intent_id) in pairs:
                    decided += 1
                    for ids, origin in ((suggestion.members[:1], first), (suggestion.members[1:], rest)):
                        vote = partial(Opinion.voting, intents=[suggestion.intent_id], yes=yes, origin=origin)
                        edits.own(ids, vote)
            edits.write()
            changed, skipped = edits.relabelled(), len(pairs) - decided
            verb, passed = "Accepted" if yes else "Refused", f" Passed over {skipped:,} not open." if skipped else ""
            summary = f"{verb} {counted(decided, 'suggestion')}, for {counted(changed, 'utterance')}.{passed}"
            return action.done(summary, changed=changed, skipped=skipped)


def open_mistakes(workspace: Workspace) -> list[Mistake]:
    return likely_mistakes(_scored(workspace), intent_ids(workspace.state()))


def keep_review(workspace: Workspace, scored: Iterable[Scored], ids: Mapping[str, int]) -> None:
    """`ids` are those of the intents as they were named when the review began."""
    scores = {
        record.id or 0: {ids[name]: score for name, score in found.items() if name in ids} for record, found in scored
    }
    keep(workspace, DETECTOR, ProposerKind.DETECTOR, scores)


def _scored(workspace: Workspace, proposer: str | None = None) -> list[Scored]:
    """The stored scores, beside today's labels and under today's names."""
    if proposer and proposer not in (known := Suggestions(workspace).proposers()):
        remedy = f"Choose from {', '.join(known)}" if known else "Import a file of a detector's answers first"
        raise NotFoundError(f"There are no suggestions from {proposer!r}. {remedy}.")
    scores, intents = said_by(workspace, proposer or DETECTOR), workspace.state().intents
    return [
        (record, {intents[id_].name: score or 0 for id_, score in scores[record.id or 0].items()})
        for record in trainable(workspace, sorted(scores))
    ]
