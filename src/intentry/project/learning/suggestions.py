"""Labels that the verifiers find missing ("this one is also travel"). They train nothing until a person accepts."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import partial

from intentry.core.wording import counted
from intentry.project.labelling.opinion_edits import OpinionEdits
from intentry.project.learning.label_review import refresh_review, stored_review, undecided_on
from intentry.project.opinions import Opinion, Origin
from intentry.project.workspace import Workspace
from intentry.store.actions import Outcome


@dataclass(frozen=True, kw_only=True)
class Suggestion:
    utterance_id: int
    text: str
    utterances: int
    members: list[int]
    """It and the rest of its family that get the same suggestion. A decision applies to them all."""
    labelled: list[str]
    intent: str
    intent_id: int
    probability: float


class Suggestions:
    """A suggestion is named by the pair of its `utterance_id` and its `intent_id`."""

    def __init__(self, workspace: Workspace) -> None:
        self._workspace = workspace

    @property
    def reviewed(self) -> bool:
        """Whether anything has looked for them yet."""
        return stored_review(self._workspace) is not None

    def refresh(self, encoder: str | None = None) -> None:
        """Look for missing labels, and for label mistakes, again. Training does this too."""
        refresh_review(self._workspace, encoder)

    def accept(self, pairs: Iterable[tuple[int, int]], *, read: bool = True) -> Outcome:
        """Say yes, as one event. Pass `read=False` for suggestions that were taken in bulk, unseen."""
        return self._decide(set(map(tuple, pairs)), yes=True, read=read)

    def refuse(self, pairs: Iterable[tuple[int, int]], *, read: bool = True) -> Outcome:
        """Say no, as one event. A no is a label too: it trains, and the suggestion does not come back."""
        return self._decide(set(map(tuple, pairs)), yes=False, read=read)

    def list(self, intent: int | str | None = None, *, limit: int | None = None) -> Sequence[Suggestion]:
        """The open suggestions, for one intent or for all, likeliest first."""
        review, corpus, state = stored_review(self._workspace), self._workspace.corpus(), self._workspace.state()
        wanted = None if intent is None else state.intent(intent).id
        suggestions: list[Suggestion] = []
        for finding in review.missing if review else ():
            if len(suggestions) == limit:
                break
            if wanted not in (None, finding.proposed):
                continue
            if members := [id_ for id_, label in undecided_on(finding, state) if label.intents and not label.mark]:
                suggestions.append(
                    Suggestion(
                        utterance_id=members[0],
                        text=corpus.texts[corpus.rows(members[:1])[0]],
                        utterances=len(members),
                        members=members,
                        labelled=sorted(state.intents[id_].name for id_ in state.labels.of(members[0]).intents),
                        intent=state.intents[finding.proposed].name,
                        intent_id=finding.proposed,
                        probability=finding.strength,
                    )
                )
        return suggestions

    def _decide(self, pairs: set[tuple[int, ...]], *, yes: bool, read: bool) -> Outcome:
        self.list(limit=0)  # the first look is slow, and must not hold the write lock
        with self._workspace.action("accept suggestions" if yes else "refuse suggestions") as action:
            edits, decided = OpinionEdits(action, self._workspace.state().labels), 0
            first, rest = (Origin.READ, Origin.INHERITED) if read else (Origin.BULK, Origin.BULK)
            for suggestion in self.list():
                if (suggestion.utterance_id, suggestion.intent_id) in pairs:
                    decided += 1
                    for ids, origin in ((suggestion.members[:1], first), (suggestion.members[1:], rest)):
                        vote = partial(Opinion.voting, intents=[suggestion.intent_id], yes=yes, origin=origin)
                        edits.own(ids, vote)
            changed, skipped = edits.write(), len(pairs) - decided
            verb, passed = "Accepted" if yes else "Refused", f" Passed over {skipped:,} not open." if skipped else ""
            summary = f"{verb} {counted(decided, 'suggestion')}, for {counted(changed, 'utterance')}.{passed}"
            return action.done(summary, changed=changed, skipped=skipped)
