"""A second opinion on an outside proposer's suggestions, from a detector that learns from the rest of them."""

from collections import Counter
from collections.abc import Collection, Mapping

import numpy as np
from scipy import sparse
from scipy.special import softmax

from intentry.core.arrays import Floats
from intentry.core.progress import step
from intentry.detect.second_opinion import out_of_fold_log_odds
from intentry.model.strictness import DECIMALS
from intentry.project.feature_space import feature_space
from intentry.project.proposers import is_audited, keep, outside_proposers, said_by
from intentry.project.state import State
from intentry.project.workspace import Workspace
from intentry.store.suggestions import NO_INTENT, IntentScores, ProposerKind

_FAMILIES_TO_JUDGE = 3  # with fewer, an intent's suggestions look wrong only because they are few
_PEOPLES_WEIGHT = 5
_CLEAR_LEAD = 0.25  # in log-odds, of the suggested intents over the next
_MOST_UNASKED = 20_000  # suggestions; more take too long to encode while someone waits for the queue


def audit(workspace: Workspace, proposer: str, encoder: str | None = None) -> None:
    """Store the detector's own answer wherever it differs from the proposer's or clearly agrees with it."""
    corpus, said = workspace.corpus(), said_by(workspace, proposer)
    taught = _taught(workspace.state(), said)
    families, places = np.unique(corpus.families(taught), return_inverse=True)
    place_of = dict(zip(taught, places.tolist(), strict=True))
    votes = Counter[tuple[int, int]]()
    members = np.bincount(places).tolist()
    for id_, (answers, weight) in taught.items():  # a family counts once, however often it was said
        votes.update({(place_of[id_], answer): weight / members[place_of[id_]] for answer in answers})
    sizes = Counter(answer for _, answer in votes)
    columns = [answer for answer, size in sorted(sizes.items()) if size >= _FAMILIES_TO_JUDGE]
    opinions: dict[int, Mapping[int, float]] = {}
    if len(columns) > 1:
        vectors = feature_space(workspace, corpus, encoder).family_vectors(families)[families]
        with step("Auditing"):
            log_odds = out_of_fold_log_odds(vectors, _matrix(votes, len(families), columns))
            cases = {id_: (place_of[id_], frozenset(said[id_] or [NO_INTENT])) for id_ in said}
            known = frozenset(columns)
            found = {it: _opinion(log_odds[it[0]], columns, it[1]) for it in set(cases.values()) if it[1] <= known}
        opinions = {id_: opinion for id_, case in cases.items() if (opinion := found.get(case)) is not None}
    keep(workspace, proposer, ProposerKind.SECOND_OPINION, opinions)


def audit_what_is_new(workspace: Workspace) -> None:
    """Of the proposers whose audit is quick."""
    for proposer in outside_proposers(workspace):
        if not is_audited(workspace, proposer) and len(said_by(workspace, proposer)) <= _MOST_UNASKED:
            audit(workspace, proposer)


def verdict(said: IntentScores, second: IntentScores, utterance_id: int) -> bool | None:
    """True where the two agree, False where the audit doubts the suggestion, and None where it cannot say."""
    both = utterance_id in said and utterance_id in second
    return said[utterance_id].keys() == second[utterance_id].keys() if both else None


def _taught(state: State, said: IntentScores) -> dict[int, tuple[Collection[int], float]]:
    """Utterance -> the answers to learn, and their weight. People's come first, but the traffic sample's are kept
    for measuring."""
    taught: dict[int, tuple[Collection[int], float]] = {id_: (it or [NO_INTENT], 1) for id_, it in said.items()}
    for id_, label in state.labels.effective.items():
        if id_ in state.sample or label.disputed:
            continue
        if label.by_people.decided:
            taught[id_] = label.intents or [NO_INTENT], _PEOPLES_WEIGHT
        elif id_ in said:
            taught[id_] = set(taught[id_][0]) - label.refused, 1
        elif label.drafted:
            taught[id_] = label.intents, 1
    return taught


def _matrix(votes: Mapping[tuple[int, int], float], rows: int, columns: list[int]) -> sparse.csr_array:
    column_of = {answer: at for at, answer in enumerate(columns)}
    cells = [(weight, row, column_of[answer]) for (row, answer), weight in votes.items() if answer in column_of]
    weights, *where = zip(*cells, strict=True)
    return sparse.csr_array((weights, tuple(where)), shape=(rows, len(columns)))


def _opinion(log_odds: Floats, columns: list[int], suggested: frozenset[int]) -> dict[int, float] | None:
    """As many intents as were suggested, or None if they are the same ones by too narrow a lead."""
    best, rest = np.split(np.argsort(-log_odds, kind="stable"), [len(suggested)])
    if not len(rest) or not np.isfinite(log_odds[rest[0]]):  # there was nothing else to choose
        return None
    if {columns[at] for at in best} == suggested and log_odds[best[-1]] - log_odds[rest[0]] < _CLEAR_LEAD:
        return None
    chances = softmax(log_odds)
    return {columns[at]: round(float(chances[at]), DECIMALS) for at in best if columns[at] != NO_INTENT}
