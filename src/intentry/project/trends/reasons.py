"""What each request counts as: its label if it has one, else the latest run's answer, else its cluster."""

from collections.abc import Iterable
from functools import cached_property
from typing import NamedTuple

import numpy as np

from intentry.core.arrays import Bools, Doubles, Ints
from intentry.core.errors import ConflictError
from intentry.core.neighbours import nearest
from intentry.core.records import name_key
from intentry.discover.geometry import sums, unit_rows
from intentry.model.naming import Level
from intentry.project.corpus import Corpus
from intentry.project.exploring.cluster_counts import ClusterCounts, cluster_counts
from intentry.project.exploring.clustering import NO_CLUSTER, Clustering, current_clustering
from intentry.project.feature_space import FeatureSpace, feature_space
from intentry.project.found_requests import FoundRequests
from intentry.project.memory import remembered
from intentry.project.requests import Requests, requests_of
from intentry.project.state import State
from intentry.project.trends.predictions import Predictions, latest_predictions
from intentry.project.workspace import Workspace

NO_DOMAIN = "(no domain)"

_MOST_CLUSTERS = 200
_SPEAKS_FOR_CLUSTER = 0.25  # the share of a cluster that must have an intent, for the rest to count as that intent
_NEARLY_ALL = 0.9


class Named(NamedTuple):
    name: str
    intent: int | None = None
    cluster: int | None = None


class Pairs(NamedTuple):
    """Row `rows[i]` has the reason `reasons[i]`, and counts for `weights[i]`."""

    rows: Ints
    reasons: Ints
    weights: Doubles

    def where(self, kept: Bools) -> "Pairs":
        return Pairs(self.rows[kept], self.reasons[kept], self.weights[kept])


def _joined(parts: Iterable[Pairs]) -> Pairs:
    nothing = Pairs(np.empty(0, np.int64), np.empty(0, np.int64), np.empty(0))
    return Pairs(*map(np.concatenate, zip(nothing, *parts, strict=True)))


class Reasons:
    """A reason is given by its position in `named`."""

    def __init__(
        self,
        workspace: Workspace,
        requests: Requests,
        state: State,
        level: str,
        machine: Predictions | ClusterCounts | None,
    ) -> None:
        self.requests, self.corpus, self.state, self.level = requests, requests.corpus, state, level
        self.run = machine.run if isinstance(machine, Predictions) else None
        self._names_today = machine.names_today(state) if isinstance(machine, Predictions) else {}
        self._intents = {intent.name: intent.id for intent in state.intents.values()}
        self._domains = {intent.domain for intent in state.intents.values()}
        self._numbers: dict[Named, int] = {}
        self.labelled: Bools = requests.rows & _settled(requests, state)
        self.drafted: Bools = self.labelled & state.labels.drafted(self.corpus)
        self._labels = _joined(
            self._pairs(self.corpus.rows_present(ids), map(self._of_intent, label.intents))
            for label, ids in state.labels.by_label.items()
            if not label.disputed
        )
        self.by_machine: Bools = np.zeros(len(self.corpus), bool)
        self._machine = _joined([])
        if isinstance(machine, Predictions):
            self.by_machine = requests.rows & ~self.labelled
            self._machine = self._of_run(machine)
        elif machine:
            self.by_machine = requests.rows & ~self.labelled & machine.clustering.population
            self._machine = self._of_clusters(workspace, machine)
        self._guesses = self._unrefused(self._machine.where(self.by_machine[self._machine.rows]))
        self.pairs = _joined([self._labels, self._guesses])
        self.named = list(self._numbers)

    @cached_property
    def alike(self) -> Pairs:
        """About what the pairs would be, had the machine answered the labelled requests too.

        It misses some that people find, so a labelled month would otherwise seem to differ from the next one.
        """
        if not self.by_machine.any() or self.labelled.sum() >= _NEARLY_ALL * self.requests.rows.sum():
            return self.pairs
        if not self.run:
            return self._machine
        yields = np.ones(len(self.named))
        for score in self.run.report.intents if self.run.report else ():
            if (named := self._of_answer(score.intent)) in self._numbers and self.run.level == self.level:
                answered = score.support * score.recall / (score.precision or 1)
                yields[self._numbers[named]] = (answered + 1) / (score.support + 1)
        rows, reasons, _ = self._labels
        weights = np.where(self.alone[rows], yields[reasons], 1) * self.requests.found.rows[rows]
        return _joined([Pairs(rows, reasons, weights), self._guesses])

    @cached_property
    def alone(self) -> Bools:
        """The labelled rows that a run would not have known from others of their family."""
        alone: Bools = self.labelled & (self.corpus.sizes[self.corpus.family_of] == 1)
        return alone

    def having(self, reason: int | None) -> Bools:
        """The rows with this reason, or with any."""
        rows = np.zeros(len(self.corpus), bool)
        rows[self.pairs.rows if reason is None else self.pairs.rows[self.pairs.reasons == reason]] = True
        return rows

    def _pairs(self, rows: Ints, reasons: Iterable[Named | None]) -> Pairs:
        rows = rows[self.requests.rows[rows]]
        numbers = [self._numbers.setdefault(it, len(self._numbers)) for it in dict.fromkeys(reasons) if it]
        return Pairs(
            np.tile(rows, len(numbers)),
            np.array(numbers, np.int64).repeat(len(rows)),
            np.ones(len(rows) * len(numbers)),
        )

    def _of_intent(self, intent_id: int) -> Named:
        intent = self.state.intents[intent_id]
        return Named(intent.name, intent.id) if self.level == Level.INTENT else Named(intent.domain or NO_DOMAIN)

    def _of_answer(self, name: str) -> Named | None:
        """None for a deleted intent. A run of domains answers with an intent's own name if it has no domain."""
        assert self.run
        name = self._names_today.get(name, name)
        if self.run.level == Level.DOMAIN and (name in self._domains or name not in self._intents):
            return Named(name)
        return self._of_intent(self._intents[name]) if name in self._intents else None

    def _of_run(self, predictions: Predictions) -> Pairs:
        answers, rows = list(predictions.answers), np.flatnonzero(self.by_machine)
        named = {name: self._of_answer(name) for name in set[str]().union(*answers)}
        return _joined(
            self._pairs(its, map(named.get, answers[answer])) for answer, its in _split(rows, predictions.answer_of)
        )

    def _of_clusters(self, workspace: Workspace, counts: ClusterCounts) -> Pairs:
        clustering = counts.clustering
        of_families = _nearest_clusters(feature_space(workspace, self.corpus), clustering, self.requests.found)
        shown = set(counts.ids[:_MOST_CLUSTERS].tolist())
        return _joined(
            self._pairs(rows, [self._of_cluster(counts, cluster)])
            for cluster, rows in _split(np.flatnonzero(clustering.population), of_families[self.corpus.family_of])
            if cluster in shown
        )

    def _of_cluster(self, counts: ClusterCounts, cluster_id: int) -> Named | None:
        cluster = counts.cluster(cluster_id)
        purity = cluster.purity or 0
        speaks = purity > 0.5 and purity * cluster.labelled >= _SPEAKS_FOR_CLUSTER * cluster.utterances
        if speaks and cluster.intent and cluster.intent in self.state.intents:
            return self._of_intent(cluster.intent)
        if not counts.description(cluster_id).is_request:
            return None
        if self.level == Level.DOMAIN:
            return Named(NO_DOMAIN)
        taken = any(name_key(it.name) == name_key(cluster.name) for it in self.state.intents.values())
        return Named(f"{cluster.name} (cluster)" if taken else cluster.name, cluster=cluster_id)

    def _unrefused(self, pairs: Pairs) -> Pairs:
        """Less those that someone has said no to. A no for an intent says nothing of its domain."""
        refused = _joined(
            self._pairs(self.corpus.rows_present(ids), map(self._of_intent, label.refused))
            for label, ids in self.state.labels.by_label.items()
            if self.level == Level.INTENT and label.refused and (label.disputed or not label.decided)
        )
        keys = (it.reasons * len(self.corpus) + it.rows for it in (pairs, refused))
        return pairs.where(np.isin(next(keys), next(keys), invert=True))


def reasons_of(workspace: Workspace, corpus: Corpus, level: str = Level.INTENT, *, clusters: bool = True) -> Reasons:
    """This predicts whatever the latest run has yet to answer. With no run, it goes by the `clusters` if it may."""
    state = workspace.state()
    requests, predictions = requests_of(workspace, corpus, state.labels), latest_predictions(workspace, corpus, level)
    if predictions and predictions.complete(requests.rows & ~_settled(requests, state)):
        return _reasons(workspace, requests, state, level, predictions)
    counts = cluster_counts(workspace) if clusters and current_clustering(workspace) else None
    if counts and counts.clustering.corpus is not corpus:
        raise ConflictError("The log changed while it was being counted. Ask again.")
    return _reasons(workspace, requests, state, level, counts)


def unpredicted(workspace: Workspace) -> int:
    requests = requests_of(workspace, workspace.corpus())
    predictions = latest_predictions(workspace, requests.corpus, Level.INTENT)
    return len(predictions.missing(requests.rows & ~_settled(requests, workspace.state()))) if predictions else 0


_reasons = remembered(Reasons)


def _settled(requests: Requests, state: State) -> Bools:
    return state.labels.decided(requests.corpus) & ~requests.corpus.mask(state.labels.disputed())


def _split(rows: Ints, key_of: Ints) -> Iterable[tuple[int, Ints]]:
    """These rows, by their keys."""
    rows = rows[np.argsort(key_of[rows], kind="stable")]
    keys, starts = np.unique(key_of[rows], return_index=True)
    return zip(keys.tolist(), np.split(rows, starts)[1:], strict=True)


@remembered
def _nearest_clusters(space: FeatureSpace, clustering: Clustering, found: FoundRequests) -> Ints:
    """Each family's cluster. One that came after the discovery goes with the nearest, or its month would be empty."""
    clusters = clustering.of_families.copy()
    wanted = np.flatnonzero(clustering.corpus.per_family(found.rows & clustering.population))
    members, newer = wanted[clusters[wanted] != NO_CLUSTER], wanted[clusters[wanted] == NO_CLUSTER]
    if len(members) and len(newer):
        vectors = space.family_vectors(wanted)
        ids, groups = np.unique(clusters[members], return_inverse=True)
        centres = unit_rows(sums(vectors, members, groups, len(ids)))
        clusters[newer] = ids[nearest(vectors[newer], centres, 1).indices[:, 0]]
    return clusters
