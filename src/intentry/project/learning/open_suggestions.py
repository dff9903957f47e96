"""The suggestions that still wait for a decision: the stored ones, seen beside today's labels."""

import math
from collections import Counter, defaultdict
from collections.abc import Collection, Iterable
from typing import NamedTuple

import numpy as np

from intentry.core.arrays import Bools, Ints
from intentry.model.examples import numbered
from intentry.model.suggestions import Scored, Suggestion, missing_labels
from intentry.project.corpus import Corpus
from intentry.project.learning.audit import verdict
from intentry.project.learning.examples import intent_ids, trainable
from intentry.project.memory import remembered
from intentry.project.opinions import UNLABELLED, Label
from intentry.project.proposers import DETECTOR, said_by
from intentry.project.state import State
from intentry.project.workspace import Workspace
from intentry.store.suggestions import NO_INTENT, IntentScores

_VERDICTS = (False, True, None)


class OpenSuggestion(NamedTuple):
    """One intent, or None for "no intent", that a proposer suggests for some members of a family."""

    proposer: str
    intent: int | None
    score: float | None
    """The first member's, which is the highest."""
    agreed: bool | None
    members: list[int]


def open_suggestions(
    workspace: Workspace,
    proposer: str,
    *,
    intent: int | None = None,
    agreed: bool | None = None,
    least: float = 0,
    near: Iterable[int] | None = None,
    limit: int | None = None,
) -> list[OpenSuggestion]:
    """Likeliest first. `least` keeps to members with so high a score, and `near` to these utterances' families."""
    corpus, state = workspace.corpus(), workspace.state()
    if proposer == DETECTOR:
        missing = missing_labels(reviewed_records(workspace), intent_ids(state)) if agreed is None else []
        found = (OpenSuggestion(DETECTOR, it.intent_id, it.probability, None, it.members) for it in missing)
        return [it for it in found if intent in (None, it.intent) and (it.score or 0) >= least][:limit]
    ranked = _ranked(workspace, proposer)
    wanted = ranked.still_open(corpus, state) & (np.nan_to_num(ranked.scores) >= least)
    if intent is not None:
        wanted &= ranked.intents == intent
    if agreed is not None:
        wanted &= ranked.verdicts == _VERDICTS.index(agreed)
    if near is not None:
        families = corpus.families(said_by(workspace, proposer).keys() & near)
        wanted &= np.isin(corpus.family_of[ranked.rows], families)
    entries = np.flatnonzero(wanted)
    firsts = entries[np.sort(np.unique(ranked.groups[entries], return_index=True)[1])[:limit]]
    entries = entries[np.isin(ranked.groups[entries], ranked.groups[firsts])]
    members = defaultdict(list)
    for group, id_ in zip(ranked.groups[entries].tolist(), corpus.ids[ranked.rows[entries]].tolist(), strict=True):
        members[group].append(id_)
    parts = (each[firsts].tolist() for each in (ranked.intents, ranked.scores, ranked.verdicts, ranked.groups))
    return [
        OpenSuggestion(proposer, its or None, None if math.isnan(score) else score, _VERDICTS[said], members[group])
        for its, score, said, group in zip(*parts, strict=True)
    ]


def open_counts(workspace: Workspace, proposer: str) -> Counter[bool | None]:
    """How many utterances have an open suggestion, by the audit's verdict."""
    if proposer == DETECTOR:
        return Counter({None: len({id_ for it in open_suggestions(workspace, DETECTOR) for id_ in it.members})})
    ranked = _ranked(workspace, proposer)
    is_open = ranked.still_open(workspace.corpus(), workspace.state())
    rows = (ranked.rows[is_open & (ranked.verdicts == at)] for at in range(len(_VERDICTS)))
    return Counter({said: int(np.count_nonzero(np.bincount(its))) for said, its in zip(_VERDICTS, rows, strict=True)})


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


class _Ranked:
    """An entry for each utterance and intent that a proposer suggests, likeliest first. No label changes it, so a
    decision costs little however large the log."""

    def __init__(self, corpus: Corpus, said: IntentScores, second: IntentScores) -> None:
        self.said, self.second = said, second
        entries = [(id_, *its) for id_, scores in said.items() for its in (scores or {NO_INTENT: None}).items()]
        entries.sort(key=lambda entry: (-(entry[2] or 0), entry[0]))
        self.rows = corpus.rows(id_ for id_, _, _ in entries)
        self.intents: Ints = np.array([intent for _, intent, _ in entries], np.int64)
        self.scores = np.array([score for _, _, score in entries], float)
        """NaN where there is none."""
        self.verdicts: Ints = np.array([_VERDICTS.index(verdict(said, second, it[0])) for it in entries], np.int64)
        alike = (each.tolist() for each in (corpus.family_of[self.rows], self.intents, self.verdicts))
        self.groups = numbered(zip(*alike, strict=True))
        cases = [(intent, frozenset(said[id_])) for id_, intent, _ in entries]
        self._cases, self._case_of = list(dict.fromkeys(cases)), numbered(cases)

    def still_open(self, corpus: Corpus, state: State) -> Bools:
        labels, label_of = [UNLABELLED, *state.labels.by_label], np.zeros(len(corpus), np.int64)
        for number, ids in enumerate(state.labels.by_label.values(), start=1):
            label_of[corpus.rows_present(ids)] = number
        pairs, pair_of = np.unique(self._case_of * len(labels) + label_of[self.rows], return_inverse=True)
        is_open = [_is_open(labels[pair % len(labels)], *self._cases[pair // len(labels)]) for pair in pairs.tolist()]
        blind = corpus.mask(np.fromiter(state.sample, np.int64))
        return np.asarray(np.array(is_open, bool)[pair_of] & ~blind[self.rows])


def _is_open(label: Label, intent: int, answer: frozenset[int]) -> bool:
    """Once a person has decided, only the rest of an answer that they agree with so far is open."""
    is_finished = label.mark is not None or label.disputed
    if label.by_people.decided and (is_finished or not label.intents <= answer):
        return False
    return intent not in label.intents | label.refused


def _ranked(workspace: Workspace, proposer: str) -> _Ranked:
    corpus = workspace.corpus()
    said, second = said_by(workspace, proposer), said_by(workspace, proposer, second_opinion=True)
    known = _rankings(workspace, corpus)
    if proposer not in known or known[proposer].said is not said or known[proposer].second is not second:
        known[proposer] = _Ranked(corpus, said, second)
    return known[proposer]


@remembered
def _rankings(_workspace: Workspace, _corpus: Corpus) -> dict[str, _Ranked]:
    return {}
