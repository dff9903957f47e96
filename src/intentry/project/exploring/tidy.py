"""Tidy: asking whether two clusters are one intent, or whether a cluster is one of the project's intents."""

import heapq
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass
from itertools import islice
from typing import NamedTuple

import numpy as np

from intentry.core.arrays import Ints
from intentry.core.errors import InputError, NotFoundError
from intentry.core.wording import counted
from intentry.discover.tidying import usefulness
from intentry.project.exploring.cluster_intents import ClusterIntents, cluster_intents
from intentry.project.exploring.clustering import answered_cut, with_answers
from intentry.project.labelling.intents import merge_intents
from intentry.project.labelling.labels import conclude, say_yes
from intentry.project.labelling.opinion_edits import OpinionEdits
from intentry.project.opinions import Origin
from intentry.project.state import ClusterAnswer
from intentry.project.workspace import Workspace
from intentry.store.actions import Action, Outcome

_EXAMPLES = 7
_SHOWN_FROM = 0.7  # the more typical part of a cluster, over which its examples are spread
_LITTLE = 0.003  # of the utterances, expected to move on any one of the next questions
_LOOKED_AHEAD = 10  # questions
_LEAST_CHANCE_OF_INTENT = 0.15


@dataclass(frozen=True, kw_only=True)
class QuestionSide:
    """A cluster or an intent, as a question shows it."""

    name: str
    utterances: int
    phrases: tuple[str, ...] = ()
    description: str = ""
    examples: list[str]


@dataclass(frozen=True, kw_only=True)
class ClusterQuestion:
    key: str
    """What to pass as `skip`."""
    clusters: list[int]
    """Two, or one beside an `intent`."""
    intent: int | None
    sides: tuple[QuestionSide, QuestionSide]
    chance: float
    """Of the answer "same", going by the answers so far."""
    gain: float
    """The share of the clustered utterances that asking is expected to move."""


@dataclass(frozen=True, kw_only=True)
class Questions:
    questions: list[ClusterQuestion]
    """The most useful first. Each answer changes the rest."""
    little_left: bool
    """No question is expected to change much."""
    clusters: int
    answers: int
    implied: int
    """Joins that nobody was asked about, of clusters as alike as those that were called the same."""


class _Candidate(NamedTuple):
    size: int
    chance: float
    clusters: list[int]
    intent: int | None = None

    @property
    def gain(self) -> float:
        return self.chance * self.size

    @property
    def rank(self) -> float:
        return -float(usefulness(self.chance, self.size))

    @property
    def key(self) -> str:
        return "-".join(map(str, sorted(self.clusters))) + (f":{self.intent}" if self.intent else "")


class Tidy:
    """Answers undo, and apply to every later discovery. Joined clusters take the id of the largest, and the others'
    ids still find them."""

    def __init__(self, workspace: Workspace) -> None:
        self._workspace = workspace

    def questions(
        self, count: int = 1, *, skip: Collection[str] = (), pairs: bool = True, intents: bool = True
    ) -> Questions:
        """The next questions, about `pairs` of clusters and about `intents`, less those whose keys are in `skip`."""
        found = cluster_intents(self._workspace)
        kinds = [_pairs(found) if pairs else [], _against_intents(found) if intents else []]
        ranked = (it for it in heapq.merge(*kinds, key=lambda it: it.rank) if it.key not in skip)
        total = max(int(found.cut.clustered.sizes.sum()), 1)
        best = list(islice(ranked, max(count, _LOOKED_AHEAD)))
        return Questions(
            questions=[_question(found, it, total) for it in best[:count]],
            little_left=all(it.gain < _LITTLE * total for it in best[:_LOOKED_AHEAD]),
            clusters=len(found.ids),
            answers=len(found.state.cluster_answers),
            implied=found.cut.grouping.implied,
        )

    def answer(self, one: int, other: int, *, same: bool) -> Outcome:
        """Say whether two clusters are one intent. A yes joins them, and their intents too if one is only drafted."""
        if one == other:
            raise InputError(f"That is cluster {one} twice. Give two different clusters.")
        cluster_intents(self._workspace)  # slow the first time, so not under the lock
        with self._workspace.action("tidy") as action:
            found = cluster_intents(self._workspace)
            (first, ours), (second, theirs) = _holder(found, one), _holder(found, other)
            if first == second:
                if same:
                    return action.done(f"Clusters {one} and {other} are joined already.")
                return self._part(action, found, ours, theirs)
            answer = _record(action, found, found.counts.members(first), found.counts.members(second), None, same)
            names = " and ".join(found.counts.cluster(it).name for it in (first, second))
            size = len(found.rows[first]) + len(found.rows[second]) if same else 0
            summary = f"Joined {names} ({counted(size, 'utterance')})." if same else f"Kept {names} apart."
            if same:
                summary += _merge_drafted(action, found, first, second)
            return action.done(summary + self._implications(found, answer, -same), changed=size)

    def answer_intent(self, cluster: int, intent: int | str, *, same: bool) -> Outcome:
        """Say whether a cluster is this intent. A yes labels its clear members in bulk; a no labels nothing."""
        cluster_intents(self._workspace)
        with self._workspace.action("tidy") as action:
            found = cluster_intents(self._workspace)
            (cluster, _), target = _holder(found, cluster), found.state.intent(intent)
            _record(action, found, found.counts.members(cluster), np.empty(0, np.int64), target.id, same)
            name = found.counts.cluster(cluster).name
            if not same:
                return action.done(f"Said that the cluster {name} is not {target.name}.")
            labels, edits = found.state.labels, OpinionEdits(action, found.state.labels)
            clear = found.corpus.ids[found.clear_rows(cluster)].tolist()
            say_yes(edits, {Origin.BULK: [id_ for id_ in clear if not labels.of(id_).by_people.decided]}, target.id)
            given = f"of the cluster {name} as {target.name}"
            return conclude(action, edits, lambda some: f"Labelled {some} {given}.", intent=target.id)

    def answer_question(self, question: ClusterQuestion, *, same: bool) -> Outcome:
        first, *rest = question.clusters
        if question.intent is None:
            return self.answer(first, rest[0], same=same)
        return self.answer_intent(first, question.intent, same=same)

    def _part(self, action: Action, found: ClusterIntents, one: int, other: int) -> Outcome:
        """Two pieces of one cluster."""
        sides = (found.cut.clustered.families[found.cut.piece_of == piece] for piece in (one, other))
        answer = _record(action, found, next(sides), next(sides), None, same=False)
        summary = "Parted clusters {} and {} again.".format(*found.cut.piece_ids[[one, other]])
        return action.done(summary + self._implications(found, answer, 1))

    def _implications(self, found: ClusterIntents, answer: ClusterAnswer, expected: int) -> str:
        """A sentence on what the answer changes, beyond the `expected` change in the number of clusters."""
        before = found.counts.clustering
        after = with_answers(self._workspace, before.before_answers or before, (*before.answers, answer))
        cuts = answered_cut(self._workspace, after), found.cut
        now, earlier = (len(np.unique(cut.grouping.leaders)) for cut in cuts)
        if (more := earlier + expected - now) > 0:
            return f" Going by your answers, {counted(more, 'more pair was', 'more pairs were')} joined unasked."
        return f" That takes back {counted(-more, 'join')} made unasked." if more else ""


def _holder(found: ClusterIntents, cluster: int) -> tuple[int, int]:
    """The cluster that has this id or has taken it in, and the position of the piece that has it."""
    cut = found.cut
    if (piece := cut.piece(cluster)) is None or (
        holder := cut.piece_ids[cut.grouping.leaders[piece]]
    ) not in found.rows:
        raise NotFoundError(f"There is no cluster {cluster}. The clusters may have changed since; list them again.")
    return int(holder), piece


def _record(
    action: Action, found: ClusterIntents, one: Ints, other: Ints, intent: int | None, same: bool
) -> ClusterAnswer:
    """`one` and `other` are families."""
    ids = found.corpus.family_ids
    row = {"utterance_ids": ids[one].tolist(), "other_ids": ids[other].tolist(), "intent_id": intent, "same": same}
    id_ = action.create_hidden("cluster_answers", row := row | {"author": action.actor.author})
    action.update("cluster_answers", (id_,), hidden=False)
    return ClusterAnswer.of(row | {"id": id_})


def _merge_drafted(action: Action, found: ClusterIntents, *clusters: int) -> str:
    """Returns a sentence on it, if there was anything to merge."""
    state, intents = found.state, {found.intent_of[it] for it in clusters if it in found.intent_of}
    if len(intents) < 2:
        return ""
    ranked = sorted(intents, key=lambda it: (it not in found.drafted_intents, len(state.labels.having(it)), -it))
    source, target = (state.intents[it] for it in ranked)
    if source.id not in found.drafted_intents:
        return f" The intents {target.name} and {source.name} stay as they are."
    merge_intents(action, state, source, target)
    return f" Merged the drafted intent {source.name} into {target.name}."


def _pairs(found: ClusterIntents) -> Iterator[_Candidate]:
    """A cluster that people have made an intent is asked about as that intent instead."""
    intent_of, ids = found.intent_of, found.cut.piece_ids.tolist()
    open_ = {it for it in found.ids if it not in intent_of or intent_of[it] in found.drafted_intents}
    for pair in found.cut.pairs():
        one, other = ids[pair.one], ids[pair.other]
        if one in open_ and other in open_ and (one not in intent_of or intent_of[one] != intent_of.get(other)):
            yield _Candidate(pair.size, pair.chance, [one, other])


def _against_intents(found: ClusterIntents) -> list[_Candidate]:
    """For each cluster that is no intent yet, the likeliest of those that people have made."""
    if not (intents := [it for it in found.state.intents if it not in found.drafted_intents]):
        return []
    undecided = ~found.state.labels.decided(found.corpus)
    sizes = {it: int(undecided[rows].sum()) for it, rows in found.rows.items() if it not in found.intent_of}
    clusters = [it for it, size in sizes.items() if size]
    likeliest = (
        _Candidate(sizes[cluster], float(chances.max()), [cluster], intents[chances.argmax()])
        for cluster, chances in zip(clusters, found.chances(clusters, intents), strict=True)
    )
    return sorted((it for it in likeliest if it.chance >= _LEAST_CHANCE_OF_INTENT), key=lambda it: it.rank)


def _question(found: ClusterIntents, candidate: _Candidate, total: int) -> ClusterQuestion:
    first, *rest = (_cluster_side(found, cluster) for cluster in candidate.clusters)
    return ClusterQuestion(
        key=candidate.key,
        clusters=candidate.clusters,
        intent=candidate.intent,
        sides=(first, rest[0] if candidate.intent is None else _intent_side(found, candidate.intent)),
        chance=candidate.chance,
        gain=candidate.gain / total,
    )


def typical_examples(found: ClusterIntents, cluster: int) -> list[str]:
    ranked = found.typical_first(cluster)
    return _spread(found, ranked[: max(_EXAMPLES, int(_SHOWN_FROM * len(ranked)))].tolist())


def _cluster_side(found: ClusterIntents, id_: int) -> QuestionSide:
    cluster, examples = found.counts.cluster(id_), typical_examples(found, id_)
    return QuestionSide(name=cluster.name, utterances=cluster.utterances, phrases=cluster.phrases, examples=examples)


def _intent_side(found: ClusterIntents, id_: int) -> QuestionSide:
    intent, rows = found.state.intents[id_], found.corpus.rows_present(found.state.labels.having(id_))
    examples = _spread(found, np.unique(found.corpus.family_of[rows]).tolist())
    return QuestionSide(name=intent.name, utterances=len(rows), description=intent.description, examples=examples)


def _spread(found: ClusterIntents, families: Sequence[int]) -> list[str]:
    places = np.linspace(0, len(families) - 1, min(_EXAMPLES, len(families))).round().astype(int)
    return [found.corpus.texts[found.corpus.representatives[families[place]]] for place in places]
