"""The label queue: what each person should read next."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace

import numpy as np

from intentry.core.arrays import Bools, Ints
from intentry.core.errors import InputError
from intentry.core.hashes import short_hash
from intentry.core.records import Mark
from intentry.discover.queue import Neighbourhood, doubt
from intentry.project.corpus import Corpus
from intentry.project.feature_space import FeatureSpace, feature_space
from intentry.project.found_requests import FoundRequests
from intentry.project.label_state import LabelState
from intentry.project.labelling.agreement import finished_opinions
from intentry.project.labelling.hints import Hint, Hints, described_scores, guessed_hints
from intentry.project.labelling.leases import Held, lease
from intentry.project.learning.audit import audit_what_is_new
from intentry.project.memory import remembered
from intentry.project.proposers import DESCRIPTIONS
from intentry.project.requests import requests_of
from intentry.project.state import State
from intentry.project.utterances import Family, Turn, Utterances, describe
from intentry.project.workspace import Workspace
from intentry.store.actions import Outcome

_TWICE_SETTING = "share_labelled_twice"
_MOST_UNLABELLED = 10_000  # the queue works on this much of a larger log at a time
_MOST_LABELLED = 4_000
_TURNS_AROUND = 100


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
        they are to be labelled twice. Those whose suggestion an audit doubts come first. `exclude` holds those already
        in hand or skipped."""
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
        audit_what_is_new(workspace)
        hints, space = Hints(workspace), feature_space(workspace, corpus)
        answered = corpus.per_family(state.labels.decided(corpus) & ~state.labels.drafted(corpus) & outside) > 0
        doubted = (corpus.per_family(corpus.mask(hints.doubted()) & outside) > 0) & ~answered
        decided &= ~doubted  # a drafted label settles no doubt
        pool, neighbourhood = _pool(space, requests.found, state, decided | aside, doubted)
        labelled = np.flatnonzero(decided[pool])
        columns, answers = _answers(corpus, state, pool[labelled])
        guesses = neighbourhood.guesses(labelled, answers)
        sizes = np.sqrt(requests.found.sizes[pool]).astype(np.float32)
        turns = [(doubted[pool], sizes), (~doubted[pool], doubt(guesses, len(labelled)) * sizes)]
        second_opinions = self._awaiting_second_opinion(state, corpus.ids[shown_by[~aside]])

        def choose(others: Held) -> list[int]:
            ids = [id_ for id_, first in second_opinions.items() if not others.get(id_, set()) - {first}][:count]
            closed = (decided | aside)[pool] | np.isin(pool, families_of(list(others)))
            for among, worth in turns:
                if (among & ~closed).any():
                    worth, read = worth * (among & ~decided[pool]), np.flatnonzero(closed)
                    fresh = neighbourhood.choose(count - len(ids), worth=worth, read=read, free=among & ~closed)
                    ids += corpus.ids[shown_by[pool[fresh]]].tolist()
            return ids

        families = corpus.families(lease(workspace, choose))
        sizes_of = dict(zip(columns, answers.sum(axis=0).tolist(), strict=True))
        by_description = described_scores(space, neighbourhood, state.intents, sizes_of)

        def item(position: int, family: Family) -> Item:
            if self._is_read_twice(state, family.id):
                return blind_item(workspace, family)
            row = np.searchsorted(pool, position)
            guessed = [
                *guessed_hints(columns, guesses[row]),
                *guessed_hints(list(state.intents), by_description[row], DESCRIPTIONS),
            ]
            return Item(
                family=family,
                suggestions=hints.of(corpus.ids[corpus.members(position)].tolist(), guessed, family.refused),
                context=Utterances(workspace).context(family.id, around=_TURNS_AROUND),
                blind=False,
            )

        return list(map(item, families, describe(workspace, corpus, families, None, shown_by, ~requests.left_out)))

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


def _pool(
    space: FeatureSpace, found: FoundRequests, state: State, closed: Bools, doubted: Bools
) -> tuple[Ints, Neighbourhood]:
    """Of a large log, a sample that is drawn again as labelling uses it up or brings a new intent."""
    if np.count_nonzero(found.sizes) <= _MOST_UNLABELLED + _MOST_LABELLED:
        return _whole_log(space, found)
    thousands = int(closed.sum()) // 1000, -(-int(doubted.sum()) // 1000)
    return _part_of_log(space, found, _Progress(thousands, tuple(state.intents), state.labels, closed, doubted))


@dataclass(frozen=True)
class _Progress:
    """Equal until labelling has moved on far enough to draw again."""

    thousands: tuple[int, int]
    """Of closed and of doubted families."""
    intents: tuple[int, ...]
    labels: LabelState = field(compare=False)
    closed: Bools = field(compare=False)
    doubted: Bools = field(compare=False)


@remembered
def _whole_log(space: FeatureSpace, found: FoundRequests) -> tuple[Ints, Neighbourhood]:
    pool = np.flatnonzero(found.sizes)
    return pool, Neighbourhood.of(space.family_vectors(pool)[pool])


@remembered
def _part_of_log(space: FeatureSpace, found: FoundRequests, progress: _Progress) -> tuple[Ints, Neighbourhood]:
    corpus, by_label = space.corpus, progress.labels.by_label
    shuffled = np.random.default_rng(0).permutation(corpus.family_count)
    open_ = shuffled[~progress.closed[shuffled]]
    open_ = open_[np.lexsort((-found.sizes[open_], ~progress.doubted[open_]))[:_MOST_UNLABELLED]]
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
