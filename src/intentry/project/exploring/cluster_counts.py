"""How large each cluster is, what it is called, and how far it is labelled."""

import threading
from dataclasses import dataclass

import numpy as np
from scipy.sparse import coo_array

from intentry.core.arrays import Bools, Ints
from intentry.core.errors import NotFoundError
from intentry.discover.naming import Description, Namer
from intentry.project.corpus import Corpus
from intentry.project.exploring.clustering import NO_CLUSTER, Clustering, current_clustering
from intentry.project.found_requests import FoundRequests, found_requests
from intentry.project.label_state import LabelState
from intentry.project.memory import remembered
from intentry.project.requests import Requests, Shares, requests_of
from intentry.project.workspace import Workspace

_NAMED_TOGETHER = 300  # so many of the largest clusters have names that differ


@dataclass(frozen=True, kw_only=True)
class Cluster:
    id: int
    name: str
    phrases: tuple[str, ...]
    example: str
    families: int
    utterances: int
    share: float
    """Of the traffic's conversations (or utterances), within any source or column value that `discover` had."""
    labelled: int
    """Utterances that have an intent or are out of scope."""
    intent: int | None
    """The id of the intent that most of them have."""
    purity: float | None
    """Of those with any intent, the share that have that one."""


class _Names:
    """Clusters are named only as far as anyone looks, and labelling does not change a name."""

    def __init__(self, workspace: Workspace, clustering: Clustering) -> None:
        corpus = clustering.corpus
        self._namer = namer(workspace, corpus)
        clusters = clustering.of_families
        self._order, self._ends = np.argsort(clusters, kind="stable"), np.cumsum(np.bincount(clusters))
        sizes = np.bincount(clusters, corpus.sizes).astype(np.int64)
        self._largest = dict.fromkeys(_largest_first(sizes)[:_NAMED_TOGETHER].tolist())
        self._pending = zip(self._largest, self._namer.describe(map(self._members, self._largest)), strict=True)
        self._known: dict[int, Description] = {}
        self._lock = threading.Lock()

    def of(self, cluster: int) -> Description:
        if cluster not in self._largest:
            return next(self._namer.describe([self._members(cluster)]))
        with self._lock:
            while cluster not in self._known:
                self._known.update([next(self._pending)])
            return self._known[cluster]

    def _members(self, cluster: int) -> Ints:
        return self._order[self._ends[cluster - 1] : self._ends[cluster]]


class ClusterCounts:
    """One cut under one state of the labels. Only the rows that count are in a cluster."""

    def __init__(self, workspace: Workspace, clustering: Clustering, labels: LabelState, requests: Requests) -> None:
        self._workspace, self.clustering, self.labels = workspace, clustering, labels
        corpus = clustering.corpus
        self.counted: Bools = clustering.population & requests.rows
        self.sizes = corpus.per_family(rows := self.counted)
        shown = self.sizes > 0
        self.of_families: Ints = np.where(shown, clustering.of_families, NO_CLUSTER)
        self.unclustered = int(np.count_nonzero(shown & (self.of_families == NO_CLUSTER)))
        of_rows = self.of_rows = np.where(rows, self.of_families[corpus.family_of], NO_CLUSTER)
        slots = int(clustering.leaf_clusters.max()) + 1

        def tally(counted: Bools) -> Ints:
            return np.bincount(of_rows[counted], minlength=slots)

        self._utterances, self._labelled = tally(rows), tally(labels.decided(corpus))
        self._families = np.bincount(self.of_families, minlength=slots)
        traffic = Shares(requests, clustering.population & corpus.traffic)
        self.basis, self._shares = traffic.basis, traffic.of_groups(of_rows, slots)
        self.ids = _largest_first(self._utterances)
        self.utterances = int(self._utterances[self.ids].sum())

        self.labelled_rows, self.their_intents = _intent_pairs(clustering, labels)
        shape = slots, int(self.their_intents.max(initial=0)) + 1
        pairs = of_rows[self.labelled_rows], self.their_intents
        self._votes = coo_array((np.ones(len(self.labelled_rows), np.int64), pairs), shape).tocsr()
        self._with_intent = np.bincount(of_rows[np.unique(self.labelled_rows)], minlength=slots)
        judged = self._with_intent[self.ids].sum()
        self.purity = float(self._votes.max(axis=1).toarray()[self.ids].sum() / judged) if judged else None

    def members(self, cluster: int) -> Ints:
        """A cluster's families."""
        self._check(cluster)
        return np.flatnonzero(self.of_families == cluster)

    def rows(self, cluster: int) -> Bools:
        """The rows that its size counts: its families' requests, in the source that was clustered."""
        self._check(cluster)
        rows: Bools = self.of_rows == cluster
        return rows

    def description(self, cluster: int) -> Description:
        return _names(self._workspace, self.clustering).of(cluster)

    def cluster(self, cluster: int) -> Cluster:
        self._check(cluster)
        corpus = self.clustering.corpus
        described, entries = self.description(cluster), slice(*self._votes.indptr[cluster : cluster + 2])
        intents, votes = self._votes.indices[entries], self._votes.data[entries]
        return Cluster(
            id=cluster,
            name=described.name,
            phrases=described.phrases,
            example=corpus.texts[corpus.representatives[described.example]],
            families=int(self._families[cluster]),
            utterances=int(self._utterances[cluster]),
            share=float(self._shares[cluster]),
            labelled=int(self._labelled[cluster]),
            intent=int(intents[votes.argmax()]) if len(votes) else None,
            purity=float(votes.max() / self._with_intent[cluster]) if len(votes) else None,
        )

    def _check(self, cluster: int) -> None:
        if not (NO_CLUSTER < cluster < len(self._families) and self._families[cluster]):
            raise NotFoundError(
                f"There is no cluster {cluster}. It may have been cut, merged or split since; list the clusters again."
            )


def cluster_counts(workspace: Workspace) -> ClusterCounts:
    """Of the current cut, under the current labels."""
    if (clustering := current_clustering(workspace)) is None:
        raise NotFoundError("The project has no clusters yet. Run discover first.")
    labels = workspace.state().labels
    return _counts(workspace, clustering, labels, requests_of(workspace, clustering.corpus, labels))


_counts, _names = remembered(ClusterCounts), remembered(_Names)


def namer(workspace: Workspace, corpus: Corpus) -> Namer:
    return _namer(workspace, found_requests(workspace, corpus))


@remembered
def _namer(_: Workspace, found: FoundRequests) -> Namer:
    corpus, rows = found.corpus, found.corpus.representatives
    tokens, texts = ([said[row] for row in rows] for said in (corpus.tokens, corpus.texts))
    return Namer(tokens, found.sizes.clip(min=1), corpus.languages_of(rows), texts)


def _largest_first(sizes: Ints) -> Ints:
    ids = np.flatnonzero(sizes[1:]) + 1
    return ids[np.argsort(-sizes[ids], kind="stable")]


def _intent_pairs(clustering: Clustering, labels: LabelState) -> tuple[Ints, Ints]:
    """Each yes, as a row and an intent's id."""
    rows, intents = [np.empty(0, np.int64)], [np.empty(0, np.int64)]
    for label, ids in labels.by_label.items():
        for intent in label.intents:
            rows.append(clustering.corpus.rows_present(ids))
            intents.append(np.full(len(rows[-1]), intent))
    return np.concatenate(rows), np.concatenate(intents)
