"""The label queue: what each person should read next."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace

import numpy as np

from intentry.core.arrays import Bools, Floats, Ints
from intentry.core.errors import InputError
from intentry.core.hashes import short_hash
from intentry.core.records import Mark
from intentry.discover.queue import Neighbourhood, doubt
from intentry.project.corpus import Corpus
from intentry.project.feature_space import FeatureSpace, feature_space
from intentry.project.found_requests import FoundRequests
from intentry.project.label_state import LabelState
from intentry.project.labelling.agreement import finished_opinions
from intentry.project.labelling.leases import Held, lease
from intentry.project.memory import remembered
from intentry.project.requests import requests_of
from intentry.project.state import State
from intentry.project.utterances import Family, Turn, Utterances, describe
from intentry.project.workspace import Workspace
from intentry.store.actions import Outcome

_TWICE_SETTING = "share_labelled_twice"
_MOST_UNLABELLED = 10_000  # the queue works on this much of a larger log at a time
_MOST_LABELLED = 4_000
_WORTH_SUGGESTING = 0.1
_TURNS_AROUND = 100


@dataclass(frozen=True)
class Hint:
    """An intent or else a mark, guessed from the labels of this moment. It is stored nowhere."""

    intent: int | None
    mark: Mark | None
    score: float


@dataclass(frozen=True, kw_only=True)
class Item:
    family: Family
    suggestions: list[Hint]
    context: list[Turn]
    blind: bool
    """It is shown without suggestions or other people's labels, because it measures something."""


class Queue:
    def __init__(self, workspace: Workspace) -> None:
        self._workspace = workspace

    def next(self, count: int = 10, *, exclude: Sequence[int] = ()) -> list[Item]:
        """Families to answer with `project.labels.answer`. For a quarter of an hour nobody else is given them, unless
        they are to be labelled twice. `exclude` holds those already in hand or skipped."""
        workspace = self._workspace
        corpus, state = workspace.corpus(), workspace.state()
        if not len(corpus):
            return []

        def families_of(ids: Sequence[int]) -> Ints:
            return corpus.family_of[corpus.rows_present(np.array([id_ for id_ in ids if 0 < id_ < 2**31], np.int64))]

        # What the traffic sample holds trains nothing, so the rest of its families are still to be labelled.
        outside, requests = ~corpus.mask(np.array(list(state.sample), np.int64)), requests_of(workspace, corpus)
        outside &= ~requests.left_out
        decided, shown_by = corpus.per_family(state.labels.decided(corpus) & outside) > 0, corpus.shown_among(outside)
        aside = corpus.per_family(outside) == 0
        aside[families_of([*exclude, *(note["utterance_id"] for note in state.notes)])] = True
        pool, neighbourhood = self._pool(requests.found, state, decided | aside)
        labelled = np.flatnonzero(decided[pool])
        columns, answers = _answers(corpus, state, pool[labelled])
        guesses = neighbourhood.guesses(labelled, answers)
        worth = doubt(guesses, len(labelled)) * np.sqrt(requests.found.sizes[pool]).astype(np.float32) * ~decided[pool]
        second_opinions = self._awaiting_second_opinion(state, corpus.ids[shown_by[~aside]])

        def choose(others: Held) -> list[int]:
            again = [id_ for id_, first in second_opinions.items() if not others.get(id_, set()) - {first}][:count]
            closed = (decided | aside)[pool] | np.isin(pool, families_of(list(others)))
            fresh = neighbourhood.choose(count - len(again), worth=worth, read=np.flatnonzero(closed), free=~closed)
            return [*again, *corpus.ids[shown_by[pool[fresh]]].tolist()]

        families = corpus.families(lease(workspace, choose))
        described = describe(workspace, corpus, families, None, shown_by, ~requests.left_out)
        return [
            blind_item(workspace, family)
            if self._is_read_twice(state, family.id)
            else Item(
                family=family,
                suggestions=[it for it in _hints(columns, guesses[row]) if it.intent not in family.refused],
                context=Utterances(workspace).context(family.id, around=_TURNS_AROUND),
                blind=False,
            )
            for row, family in zip(np.searchsorted(pool, families), described, strict=True)
        ]

    def share_twice(self) -> float:
        """The share of items that two people label, so that their agreement can be measured."""
        return float(self._workspace.setting(_TWICE_SETTING, 0.0))

    def set_share_twice(self, share: float) -> Outcome:
        if not 0 <= share <= 1:
            raise InputError(f"A share is from 0 to 1, not {share}. For one item in ten, give 0.1.")
        with self._workspace.action("queue") as action:
            action.set(_TWICE_SETTING, share)
            return action.done(f"Set the share of items labelled twice to {share:.0%}.")

    def _is_read_twice(self, state: State, utterance_id: int) -> bool:
        return bool(short_hash(str(utterance_id)) % 1000 < 1000 * state.settings.get(_TWICE_SETTING, 0))

    def _awaiting_second_opinion(self, state: State, candidates: Ints) -> dict[int, str]:
        """Utterance -> the one other person who has finished it."""
        if not state.settings.get(_TWICE_SETTING):
            return {}
        representatives = set(candidates.tolist())
        return {
            id_: next(iter(finished))
            for id_, finished in finished_opinions(state.labels).items()
            if len(finished) == 1
            and self._workspace.actor.author not in finished
            and id_ in representatives
            and self._is_read_twice(state, id_)
        }

    def _pool(self, found: FoundRequests, state: State, closed: Bools) -> tuple[Ints, Neighbourhood]:
        """Of a large log, a sample that is drawn again as labelling uses it up or brings a new intent."""
        space = feature_space(self._workspace, found.corpus)
        if np.count_nonzero(found.sizes) <= _MOST_UNLABELLED + _MOST_LABELLED:
            return _whole_log(space, found)
        progress = _Progress(int(closed.sum()) // 1000, tuple(state.intents), state.labels, closed)
        return _part_of_log(space, found, progress)


@dataclass(frozen=True)
class _Progress:
    """Equal until labelling has moved on far enough to draw again."""

    thousands_closed: int
    intents: tuple[int, ...]
    labels: LabelState = field(compare=False)
    closed: Bools = field(compare=False)


@remembered
def _whole_log(space: FeatureSpace, found: FoundRequests) -> tuple[Ints, Neighbourhood]:
    pool = np.flatnonzero(found.sizes)
    return pool, Neighbourhood.of(space.family_vectors(pool)[pool])


@remembered
def _part_of_log(space: FeatureSpace, found: FoundRequests, progress: _Progress) -> tuple[Ints, Neighbourhood]:
    corpus, by_label = space.corpus, progress.labels.by_label
    shuffled = np.random.default_rng(0).permutation(corpus.family_count)
    open_ = shuffled[~progress.closed[shuffled]]
    open_ = open_[np.argsort(-found.sizes[open_], kind="stable")[:_MOST_UNLABELLED]]
    each = _MOST_LABELLED // (len(by_label) + 1) + 1
    examples = [corpus.family_of[corpus.rows_present(ids[:: len(ids) // each + 1])] for ids in by_label.values()]
    pool = np.unique(np.concatenate([open_, *examples]))
    return pool, Neighbourhood.of(space.family_vectors(pool)[pool])


def blind_item(workspace: Workspace, family: Family) -> Item:
    bare = replace(family, intents=[], refused=[], mark=None, disputed=False, drafted=False, labelled=0, conflict=False)
    return Item(
        family=bare, suggestions=[], context=Utterances(workspace).context(family.id, around=_TURNS_AROUND), blind=True
    )


def _answers(corpus: Corpus, state: State, families: Ints) -> tuple[list[int | Mark], Bools]:
    """The intents and marks in use, and which of them each of these families has."""
    columns: list[int | Mark] = [*state.intents, Mark.OUT_OF_SCOPE, Mark.IGNORED]
    position = np.full(corpus.family_count, len(families))  # other families share a spare last row
    position[families] = np.arange(len(families))
    answers = np.zeros((len(families) + 1, len(columns)), bool)
    for label, ids in state.labels.by_label.items():
        rows = position[corpus.family_of[corpus.rows_present(ids)]]
        for answer in [label.mark] if label.mark and label.dismissed else label.intents:
            answers[rows, columns.index(answer)] = True
    used = np.flatnonzero(answers[:-1].any(axis=0))
    return [columns[at] for at in used], answers[:-1, used]


def _hints(columns: list[int | Mark], guesses: Floats) -> list[Hint]:
    best = [(columns[at], min(1.0, float(guesses[at]))) for at in np.argsort(-guesses, kind="stable")[:5]]
    return [
        Hint(None, answer, score) if isinstance(answer, Mark) else Hint(answer, None, score)
        for answer, score in best
        if score >= _WORTH_SUGGESTING
    ]
