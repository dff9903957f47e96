"""Where a cluster lies: which members are near its centre, and which clusters and intents are near it."""

from dataclasses import dataclass

import numpy as np

from intentry.core.arrays import Ints
from intentry.core.neighbours import Vectors, nearest
from intentry.discover.geometry import dense, sums, unit_rows
from intentry.project.exploring.cluster_counts import ClusterCounts
from intentry.project.exploring.clustering import Method
from intentry.project.feature_space import FeatureSpace, feature_space
from intentry.project.memory import remembered
from intentry.project.workspace import Workspace


@dataclass(frozen=True)
class Neighbour:
    id: int
    name: str
    distance: float
    """The cosine distance between the two centres."""


class NearestClusters:
    """Measured on words after a lexical discovery, which so never needs an encoder, and otherwise on meaning."""

    def __init__(self, workspace: Workspace, counts: ClusterCounts) -> None:
        self._workspace, self._counts, self._corpus = workspace, counts, counts.clustering.corpus
        self._space = feature_space(workspace, self._corpus)
        self._vectors = _vectors(self._space, counts)

    def typical_first(self, cluster: int) -> Ints:
        members = self._counts.members(cluster)
        closeness = dense(self._vectors[members] @ self._centre(cluster).T)[:, 0]
        return members[np.lexsort((-self._counts.sizes[members], -closeness.round(5)))]

    def nearest_clusters(self, cluster: int, count: int) -> list[Neighbour]:
        found = self._nearest(cluster, *_cluster_centres(self._space, self._counts), count + 1)
        others = [(id_, distance) for id_, distance in found if id_ != cluster][:count]
        return [Neighbour(id_, self._counts.cluster(id_).name, distance) for id_, distance in others]

    def nearest_intents(self, cluster: int, count: int) -> list[Neighbour]:
        intents = self._workspace.state().intents
        found = self._nearest(cluster, *_intent_centres(self._space, self._counts), count)
        return [Neighbour(id_, intents[id_].name, distance) for id_, distance in found if id_ in intents]

    def _centre(self, cluster: int) -> Vectors:
        """A wording pulls the centre by the root of how often it is said."""
        members = self._counts.members(cluster)
        weighted = np.repeat(members, np.sqrt(self._counts.sizes[members]).round().astype(int))
        return unit_rows(sums(self._vectors, weighted, np.zeros_like(weighted), 1))

    def _nearest(self, cluster: int, ids: Ints, centres: Vectors, count: int) -> list[tuple[int, float]]:
        members = self._counts.members(cluster)
        (positions,), (similarities,) = nearest(
            _centres(self._vectors, members, np.zeros_like(members))[1], centres, count
        )
        return [(int(id_), max(1 - float(it), 0.0)) for id_, it in zip(ids[positions], similarities, strict=True)]


def _vectors(space: FeatureSpace, counts: ClusterCounts) -> Vectors:
    if counts.clustering.discovery.method == Method.LEXICAL:
        return space.word_features()
    return space.family_vectors(np.append(np.flatnonzero(counts.sizes), space.corpus.family_of[counts.labelled_rows]))


@remembered
def _cluster_centres(space: FeatureSpace, counts: ClusterCounts) -> tuple[Ints, Vectors]:
    families = np.flatnonzero(counts.of_families)
    return _centres(_vectors(space, counts), families, counts.of_families[families])


@remembered
def _intent_centres(space: FeatureSpace, counts: ClusterCounts) -> tuple[Ints, Vectors]:
    return _centres(_vectors(space, counts), space.corpus.family_of[counts.labelled_rows], counts.their_intents)


def _centres(vectors: Vectors, families: Ints, groups: Ints) -> tuple[Ints, Vectors]:
    ids, positions = np.unique(groups, return_inverse=True)
    return ids, unit_rows(sums(vectors, families, positions, len(ids)))
