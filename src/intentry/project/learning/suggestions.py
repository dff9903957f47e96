"""Labels that no person has given. They train nothing until they are accepted."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Mapping, Sequence
from functools import partial
from typing import TypeAlias

from intentry.core.errors import InputError, NotFoundError
from intentry.core.records import Mark
from intentry.core.wording import counted
from intentry.model.suggestions import Mistake, Scored, Suggestion, likely_mistakes, review
from intentry.project.labelling.opinion_edits import OpinionEdits
from intentry.project.learning.audit import audit, verdict
from intentry.project.learning.descriptions import suggest_from_descriptions
from intentry.project.learning.examples import examples_of, intent_ids
from intentry.project.learning.open_suggestions import OpenSuggestion, described, open_suggestions, reviewed_records
from intentry.project.learning.proposer_reports import ProposerReport, proposer_reports
from intentry.project.opinions import DRAFT, Opinion, Origin, accepted_from
from intentry.project.proposers import DESCRIPTIONS, DETECTOR, keep, outside_proposers, proposer_kinds, said_by
from intentry.project.workspace import Workspace
from intentry.store.actions import Outcome
from intentry.store.suggestions import ProposerKind

_Pairs: TypeAlias = Iterable[tuple[int, int | None]]
_MOST_READ_AT_ONCE = 25  # a page of the command's list; more in one change is bulk, whatever the caller says


class Suggestions:
    """A suggestion is named by the pair of its `utterance_id` and its `intent_id`.

    With no `proposer`, it is "detector", which finds missing labels, or "descriptions" while nothing has a label.
    """

    def __init__(self, workspace: Workspace) -> None:
        self._workspace = workspace

    @property
    def default_proposer(self) -> str:
        state = self._workspace.state()
        labels = state.labels.by_label.items()
        is_labelled = any(label.intents and not state.sample.keys() >= set(ids.tolist()) for label, ids in labels)
        return DETECTOR if is_labelled else DESCRIPTIONS

    @property
    def reviewed(self) -> bool:
        """Whether anything has looked for the default proposer's yet."""
        return self.default_proposer in self.proposers()

    def proposers(self) -> Sequence[str]:
        """The names of all that have made suggestions."""
        return list(proposer_kinds(self._workspace))

    def reports(self) -> Sequence[ProposerReport]:
        """For each proposer: its counts, and its accuracy and confusions by people's answers to the traffic sample."""
        return proposer_reports(self._workspace)

    def refresh(self, encoder: str | None = None, *, proposer: str | None = None) -> None:
        """Look for missing labels and label mistakes again, as training does. For "descriptions", suggest the best
        intent for each utterance. For an outside proposer, audit it."""
        workspace, proposer = self._workspace, self._named(proposer)
        if proposer == DETECTOR:
            ids = intent_ids(workspace.state())
            keep_review(workspace, review(examples_of(workspace, encoder, with_log=False)), ids)
        elif proposer == DESCRIPTIONS:
            suggest_from_descriptions(workspace, encoder)
        else:
            self.audit(proposer, encoder)

    def audit(self, proposer: str | None = None, encoder: str | None = None) -> Sequence[str]:
        """Get a second opinion on an outside proposer's suggestions, or on those of all. Returns their names."""
        outside = outside_proposers(self._workspace)
        if proposer and self._named(proposer) not in outside:
            raise InputError(
                f"The suggestions of {proposer} are Intentry's own, so its agreeing with them would prove nothing. "
                "Read them, and accept them one by one."
            )
        if not outside:
            raise InputError(
                "There are no outside suggestions to audit, and Intentry does not audit its own. Import the labels "
                "of a language model, an old bot or a vendor as suggestions first."
            )
        for name in (names := [proposer] if proposer else outside):
            audit(self._workspace, name, encoder)
        return names

    def accept(self, pairs: _Pairs, *, read: bool = True, proposer: str | None = None) -> Outcome:
        """Say yes, as one event. Pass `read=False` for suggestions that were taken in bulk, unseen."""
        return self._decide(pairs, self._named(proposer), yes=True, read=read)

    def refuse(self, pairs: _Pairs, *, read: bool = True, proposer: str | None = None) -> Outcome:
        """Say no, as one event. A no is a label too: it trains, and the suggestion does not come back."""
        return self._decide(pairs, self._named(proposer), yes=False, read=read)

    def accept_above(self, score: float, intent: int | str | None = None, *, proposer: str | None = None) -> Outcome:
        """Accept, unread, all that have at least this score. Those of Intentry's own answers are refused."""
        workspace, proposer = self._workspace, self._named(proposer)
        self._check_bulk(proposer)
        if proposer == DETECTOR:  # they add to people's labels, which no drafted label can
            likely = self._matching([DETECTOR], intent, score)
            return self.accept([(it.members[0], it.intent) for it in likely], read=False, proposer=DETECTOR)
        scores = {its for said in said_by(workspace, proposer).values() for its in said.values()}
        if score > 0 and scores == {None}:
            raise InputError(f"The suggestions of {proposer} have no scores. Accept those that an audit agrees with.")
        return self._accept_unread(partial(self._matching, [proposer], intent, score))

    def accept_agreed(
        self, intent: int | str | None = None, *, proposer: str | None = None, encoder: str | None = None
    ) -> Outcome:
        """Audit an outside proposer, or all, and accept what the audit agrees with: unread, as one event.

        The labels are drafted ones: they train, and no score counts them as a person's judgement.
        """
        names = self.audit(proposer, encoder)
        audits = [[said_by(self._workspace, it, second_opinion=which) for which in (False, True)] for it in names]

        def has_one_answer(id_: int) -> bool:
            return len({frozenset(said[id_]) for said, second in audits if verdict(said, second, id_)}) == 1

        def agreed() -> list[OpenSuggestion]:
            found = self._matching(names, intent, agreed=True)
            return [it._replace(members=list(filter(has_one_answer, it.members))) for it in found]

        return self._accept_unread(agreed, audited=True)

    def filtered(
        self,
        intent: int | str | None = None,
        *,
        proposer: str | None = None,
        least: float = 0,
        agreed: bool | None = None,
        limit: int = 100,
    ) -> Sequence[Suggestion]:
        """Like `list`, by score and by the audit's verdict too. Here no `proposer` means all of them."""
        names = [self._named(proposer)] if proposer else self.proposers()
        found = self._matching(names, intent, agreed=agreed, limit=limit)
        # A row keeps its lower-scored members, since a decision on it reaches them.
        return described(self._workspace, [it for it in found if (it.score or 0) >= least])

    def list(
        self, intent: int | str | None = None, *, limit: int | None = None, proposer: str | None = None
    ) -> Sequence[Suggestion]:
        """The open suggestions, for one intent or for all, likeliest first."""
        return described(self._workspace, self._matching([self._named(proposer)], intent, limit=limit))

    def _named(self, proposer: str | None) -> str:
        if proposer and proposer not in (known := dict.fromkeys([*self.proposers(), DETECTOR, DESCRIPTIONS])):
            raise NotFoundError(f"There are no suggestions from {proposer!r}. Choose from {', '.join(known)}.")
        return proposer or self.default_proposer

    def _matching(
        self,
        proposers: Iterable[str],
        intent: int | str | None,
        least: float = 0,
        agreed: bool | None = None,
        limit: int | None = None,
    ) -> Sequence[OpenSuggestion]:
        wanted = None if intent is None else self._workspace.state().intent(intent).id
        each = partial(open_suggestions, self._workspace, intent=wanted, agreed=agreed, least=least, limit=limit)
        return sorted((it for name in proposers for it in each(name)), key=lambda it: -(it.score or 0))[:limit]

    def _check_bulk(self, proposer: str) -> None:
        if proposer_kinds(self._workspace).get(proposer) == ProposerKind.OWN_ANSWERS:
            raise InputError(
                f"The suggestions of {proposer} are a detector's own answers, which are never accepted in bulk: it "
                "would learn its own mistakes, and its score would rise. Read them, and accept them one by one."
            )

    def _decide(self, pairs: _Pairs, proposer: str, *, yes: bool, read: bool) -> Outcome:
        workspace, wanted = self._workspace, {(utterance, intent) for utterance, intent in pairs}
        if yes and (not read or len(wanted) > _MOST_READ_AT_ONCE):
            self._check_bulk(proposer)
        if not yes and any(intent is None for _, intent in wanted):
            raise InputError('The suggestion "no intent" is refused by giving the utterance its intent.')

        def chosen() -> Sequence[OpenSuggestion]:
            found = open_suggestions(workspace, proposer, near=[utterance for utterance, _ in wanted])
            return [it for it in found if (it.members[0], it.intent) in wanted]

        if yes and not read and proposer != DETECTOR:
            return self._accept_unread(chosen)
        chosen()  # the first look is slow, and must not hold the write lock
        with workspace.action("accept suggestions" if yes else "refuse suggestions") as action:
            edits, decided = OpinionEdits(action, workspace.state().labels), chosen()
            first, rest = (Origin.READ, Origin.INHERITED) if read else (Origin.BULK, Origin.BULK)
            for it in decided:
                edits.own(it.members[:1], partial(_deciding, it.intent, yes, first))
                edits.own(it.members[1:], partial(_deciding, it.intent, yes, rest))
            edits.write()
            changed, skipped = edits.relabelled(), len(wanted) - len(decided)
            verb, passed = "Accepted" if yes else "Refused", f" Passed over {skipped:,} not open." if skipped else ""
            what = counted(len(decided), "suggestion") + ("" if proposer == DETECTOR else f" of {proposer}")
            summary = f"{verb} {what}, for {counted(changed, 'utterance')}.{passed}"
            return action.done(summary, changed=changed, skipped=skipped)

    def _accept_unread(self, chosen: Callable[[], Sequence[OpenSuggestion]], *, audited: bool = False) -> Outcome:
        """As drafted labels, which give way to any person's. Only audited ones overrule what was drafted before.
        "No intent" is left for someone to read."""
        workspace, which = self._workspace, " that the audit agrees with" if audited else ""
        revision, found = workspace.revision, chosen()  # a slow look must not hold the write lock
        with workspace.action("accept suggestions") as action:
            labels = workspace.state().labels
            found = found if workspace.revision == revision else chosen()
            said = {name: said_by(workspace, name) for name in {it.proposer for it in found}}
            alike: dict[tuple[str, int, frozenset[int]], list[int]] = defaultdict(list)
            accepted = set()
            for it in found:
                for id_ in it.members:
                    label, answer = labels.of(id_), frozenset(said[it.proposer][id_])
                    if it.intent and not label.by_people.decided and (audited or label.intents <= answer):
                        alike[it.proposer, it.intent, answer].append(id_)
                        accepted.add((it.members[0], it.intent))
            edits = OpinionEdits(action, labels)
            for case, ids in alike.items():
                edits.by(DRAFT, ids, partial(_drafting, *case))
            edits.write()
            changed, names = edits.relabelled(), " and ".join(sorted({name for name, _, _ in alike}))
            summary = f"There was no open suggestion{which} to accept."
            if accepted:
                summary = (
                    f"Accepted {counted(len(accepted), 'suggestion')} of {names}{which}, unread, for "
                    f"{counted(changed, 'utterance')}. The labels count as drafted until someone confirms them."
                )
            return action.done(summary, changed=changed)


def _deciding(intent: int | None, yes: bool, origin: Origin, opinion: Opinion) -> Opinion:
    return opinion.marked(Mark.OUT_OF_SCOPE, origin) if intent is None else opinion.voting([intent], yes, origin)


def _drafting(proposer: str, intent: int, answer: frozenset[int], opinion: Opinion) -> Opinion:
    """It takes the place of earlier drafted labels that the proposer's answer does not have."""
    return opinion.without(opinion.yes - answer).voting([intent], True, accepted_from(proposer))


def open_mistakes(workspace: Workspace) -> list[Mistake]:
    return likely_mistakes(reviewed_records(workspace), intent_ids(workspace.state()))


def keep_review(workspace: Workspace, scored: Iterable[Scored], ids: Mapping[str, int]) -> None:
    """`ids` are those of the intents as they were named when the review began."""
    scores = {
        record.id or 0: {ids[name]: score for name, score in found.items() if name in ids} for record, found in scored
    }
    keep(workspace, DETECTOR, ProposerKind.DETECTOR, scores)
