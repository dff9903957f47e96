"""The suggestions that still wait for a decision: the stored ones, seen beside today's labels."""

from collections.abc import Collection, Iterable, Iterator, Mapping
from typing import NamedTuple

from intentry.core.records import Mark
from intentry.model.suggestions import Scored, Suggestion, missing_labels
from intentry.project.learning.audit import verdict
from intentry.project.learning.examples import intent_ids, trainable
from intentry.project.opinions import UNLABELLED, Label
from intentry.project.proposers import DETECTOR, said_by
from intentry.project.workspace import Workspace


class OpenSuggestion(NamedTuple):
    """One intent, or None for "no intent", that a proposer suggests for some members of a family."""

    proposer: str
    intent: int | None
    score: float | None
    """The first member's, which is the highest."""
    agreed: bool | None
    members: list[int]


def open_suggestions(
    workspace: Workspace, proposer: str, *, near: Iterable[int] | None = None, least: float = 0
) -> list[OpenSuggestion]:
    """Likeliest first. `near` keeps to these utterances' families, and `least` to members with so high a score."""
    corpus, state = workspace.corpus(), workspace.state()
    if proposer == DETECTOR:
        missing = missing_labels(reviewed_records(workspace), intent_ids(state))
        found = (OpenSuggestion(DETECTOR, it.intent_id, it.probability, None, it.members) for it in missing)
        return [it for it in found if (it.score or 0) >= least]
    said, second = said_by(workspace, proposer), said_by(workspace, proposer, second_opinion=True)
    ids = said.keys() - state.sample.keys()  # those are labelled blind
    if near is not None:
        ids &= set(corpus.ids[corpus.rows_in(corpus.families(said.keys() & near))].tolist())
    ordered, labels = sorted(ids), state.labels.effective
    cases = [
        (score, id_, family, intent)
        for id_, family in zip(ordered, corpus.families(ordered).tolist(), strict=True)
        for intent, score in _left_open(labels.get(id_, UNLABELLED), said[id_])
        if (score or 0) >= least
    ]
    alike: dict[object, OpenSuggestion] = {}
    for score, id_, family, intent in sorted(cases, key=lambda case: -(case[0] or 0)):
        if (key := (family, intent, agreed := verdict(said, second, id_))) not in alike:
            alike[key] = OpenSuggestion(proposer, intent, score, agreed, [])
        alike[key].members.append(id_)
    return list(alike.values())


def described(workspace: Workspace, found: Collection[OpenSuggestion]) -> list[Suggestion]:
    corpus, state = workspace.corpus(), workspace.state()
    second = {name: said_by(workspace, name, second_opinion=True) for name in {it.proposer for it in found}}

    def names(ids: Iterable[int]) -> list[str]:
        return sorted(state.intents[id_].name for id_ in ids)

    return [
        Suggestion(
            utterance_id=it.members[0],
            text=corpus.texts[row],
            members=it.members,
            utterances=len(it.members),
            labelled=names(state.labels.of(it.members[0]).intents),
            intent=None if it.intent is None else state.intents[it.intent].name,
            intent_id=it.intent,
            probability=it.score,
            proposer=it.proposer,
            agreed=it.agreed,
            second_opinion=None if it.agreed is None else names(second[it.proposer][it.members[0]]),
        )
        for it, row in zip(found, corpus.rows(it.members[0] for it in found).tolist(), strict=True)
    ]


def reviewed_records(workspace: Workspace) -> list[Scored]:
    """The detector's stored scores, beside today's labels and under today's names."""
    scores, intents = said_by(workspace, DETECTOR), workspace.state().intents
    return [
        (record, {intents[id_].name: score or 0 for id_, score in scores[record.id or 0].items()})
        for record in trainable(workspace, sorted(scores))
    ]


def _left_open(label: Label, said: Mapping[int, float | None]) -> Iterator[tuple[int | None, float | None]]:
    """Once a person has decided, only the rest of an answer that they agree with so far is open."""
    if label is not UNLABELLED and label.by_people.decided:
        is_finished = label.mark == Mark.COMPLETE or label.dismissed or label.disputed
        if is_finished or not label.intents <= said.keys():
            return
    if not said:
        yield None, None
    yield from (it for it in said.items() if it[0] not in label.intents and it[0] not in label.refused)
