"""Reading and reshaping the clusters that `discover` found. Nothing here but `ignore` touches a label."""

import builtins
from collections.abc import Collection, Sequence
from dataclasses import dataclass

import numpy as np

from intentry.core.arrays import Ints
from intentry.core.shares import ShareBasis
from intentry.discover.non_requests import NonRequest
from intentry.project.corpus import Corpus
from intentry.project.exploring import cluster_map, ignoring
from intentry.project.exploring.cluster_counts import Cluster, cluster_counts
from intentry.project.exploring.clustering import NO_CLUSTER, Method, current_clustering
from intentry.project.exploring.nearest_clusters import NearestClusters, Neighbour
from intentry.project.exploring.reshaping import Reshaping
from intentry.project.requests import requests_of
from intentry.project.utterances import Family, Page, describe_among, page_of
from intentry.project.workspace import Workspace
from intentry.store.actions import Outcome


@dataclass(frozen=True, kw_only=True)
class Overview:
    clusters: list[Cluster]
    """One page of them, largest first."""
    total: int
    """Clusters on all pages."""
    method: Method
    scope: str
    """What the discovery was limited to, in words, or empty."""
    count: int
    """The granularity, from 1 to `most`. It exceeds `total` when whole clusters have since been ignored."""
    most: int
    chosen: int
    """The granularity that `discover` ended with."""
    threshold: float
    families: int
    utterances: int
    basis: ShareBasis
    purity: float | None
    """Of the labelled utterances, the share that have their cluster's main intent."""
    edited: bool
    """Clusters have been merged or split, which the next `recut` discards."""
    stale: bool
    """Utterances or rules have changed since the discovery."""
    unclustered: int
    """Families that are in no cluster and are not ignored."""


@dataclass(frozen=True, kw_only=True)
class ClusterDetail:
    cluster: Cluster
    typical: list[Family]
    doubtful: list[Family]
    """Most doubtful first."""
    nearest_clusters: list[Neighbour]
    nearest_intents: list[Neighbour]


class Clusters:
    """A cluster's id means the same members at every granularity, until the next `discover`.

    `recut`, `merge` and `split` are changes that undo. Through `project.clusters.reshaping` they return an `Outcome`.
    """

    def __init__(self, workspace: Workspace) -> None:
        self._workspace = workspace
        self.reshaping = Reshaping(workspace)

    def exist(self) -> bool:
        """Whether `discover` has run."""
        return current_clustering(self._workspace) is not None

    def list(self, *, offset: int = 0, limit: int | None = 100) -> Overview:
        found = cluster_counts(self._workspace)
        clustering, discovery = found.clustering, found.clustering.discovery
        count = len(np.unique(clustering.leaf_clusters))
        return Overview(
            clusters=[found.cluster(id_) for id_ in found.ids[offset:][:limit].tolist()],
            total=len(found.ids),
            method=discovery.method,
            scope=discovery.scope,
            count=count,
            most=discovery.tree.leaves,
            chosen=discovery.chosen_count,
            threshold=discovery.tree.threshold_at(count),
            families=int(np.count_nonzero(found.of_families)),
            utterances=found.utterances,
            basis=found.basis,
            purity=found.purity,
            edited=clustering.edited,
            stale=discovery.corpus_key != clustering.corpus.key,
            unclustered=found.unclustered,
        )

    def get(self, cluster: int, *, members: int = 8, neighbours: int = 5) -> ClusterDetail:
        found = cluster_counts(self._workspace)
        around, corpus = NearestClusters(self._workspace, found), found.clustering.corpus
        ranked = around.typical_first(cluster)
        typical, rest = np.split(ranked, [min(members, (len(ranked) + 1) // 2)])
        rows = found.rows(cluster)
        return ClusterDetail(
            cluster=found.cluster(cluster),
            typical=describe_among(self._workspace, corpus, typical, rows),
            doubtful=describe_among(self._workspace, corpus, rest[::-1][:members], rows),
            nearest_clusters=around.nearest_clusters(cluster, neighbours),
            nearest_intents=around.nearest_intents(cluster, neighbours),
        )

    def members(self, cluster: int, *, doubtful_first: bool = False, offset: int = 0, limit: int | None = 50) -> Page:
        """A cluster's families, the most typical first."""
        found = cluster_counts(self._workspace)
        ranked = NearestClusters(self._workspace, found).typical_first(cluster)[:: -1 if doubtful_first else 1]
        return page_of(
            self._workspace, found.clustering.corpus, ranked, found.rows(cluster), offset=offset, limit=limit
        )

    def family_ids(self, cluster: int) -> builtins.list[int]:
        """All of a cluster's families, in import order, as a `Selection` takes them."""
        found = cluster_counts(self._workspace)
        corpus = found.clustering.corpus
        ids: builtins.list[int] = corpus.ids[corpus.representatives[found.members(cluster)]].tolist()
        return ids

    def of_families(self, corpus: Corpus) -> Ints:
        """The cluster id of each of the corpus's families; 0 where it has none, as before any discovery."""
        if not self.exist():
            return np.full(corpus.family_count, NO_CLUSTER)
        counts = cluster_counts(self._workspace)
        clustered, clusters = counts.clustering.corpus, counts.of_families
        if clustered is corpus:
            return clusters
        # An import or a change of rules has come between the caller's reading and ours.
        of_families, present = np.full(corpus.family_count, NO_CLUSTER), np.isin(corpus.family_ids, clustered.ids)
        of_families[present] = clusters[clustered.family_of[clustered.rows_present(corpus.family_ids)]]
        return of_families

    def by_utterance(self) -> dict[int, int]:
        """Each clustered utterance's id, and its cluster's."""
        corpus = self._workspace.corpus()
        clusters = self.of_families(corpus)[corpus.family_of] * ~requests_of(self._workspace, corpus).left_out
        rows = np.flatnonzero(clusters)
        return dict(zip(corpus.ids[rows].tolist(), clusters[rows].tolist(), strict=True))

    def recut(self, count: int | None = None, *, threshold: float | None = None, limit: int | None = 100) -> Overview:
        """Change the granularity, discarding merges and splits. With neither argument, go back to `discover`'s."""
        self.reshaping.recut(count, threshold=threshold)
        return self.list(limit=limit)

    def merge(self, clusters: Collection[int]) -> Cluster:
        return self.reshaping.merge(clusters).clusters[0]

    def split(self, cluster: int, parts: int = 2) -> builtins.list[Cluster]:
        """Part a cluster where the merge tree joined it last. Returns the parts, largest first."""
        return self.reshaping.split(cluster, parts).clusters

    def non_requests(self) -> builtins.list[ignoring.IgnoreProposal]:
        """Undecided turns that ask for nothing, by kind. It needs no discovery."""
        return ignoring.proposals(self._workspace)

    def ignore(self, kinds: Collection[str] | None = None, *, keep: Sequence[int] = ()) -> Outcome:
        """Accept the proposals of these kinds (by default all) as one event, less the families in `keep`."""
        return ignoring.accept(self._workspace, list(NonRequest) if kinds is None else kinds, keep)

    def draw_map(self) -> None:
        """Lay the families out in two dimensions, unless that is done. It takes a while, so start it as a job."""
        cluster_map.draw(self._workspace)

    def map(self) -> cluster_map.Map | None:
        """None until `draw_map` has run for the current families."""
        corpus = self._workspace.corpus()
        return cluster_map.read(self._workspace, corpus, self.of_families(corpus))

    def lasso(self, polygon: Sequence[tuple[float, float]]) -> builtins.list[int]:
        """The ids of all the families inside an outline on the map, whether or not they are among its points."""
        return cluster_map.lasso(self._workspace, polygon)
