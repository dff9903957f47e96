"""Where a cluster lies: which members are near its centre, and which clusters and intents are near it."""

from dataclasses import dataclass

import numpy as np

from intentry.core.arrays import Ints
from intentry.core.neighbours import Vectors, nearest
from intentry.discover.geometry import dense, sums, unit_rows
from intentry.project.exploring.cluster_counts import ClusterCounts
from intentry.project.exploring.clustering import Method
from intentry.project.exploring.vectors import word_features
from intentry.project.workspace import Workspace


@dataclass(frozen=True)
class Neighbour:
    id: int
    name: str
    distance: float
    """The cosine distance between the two centres."""


class NearestClusters:
    """Measured on words after a lexical discovery, which so never needs an encoder, and otherwise on meaning."""

    def __init__(self, workspace: Workspace, census: ClusterCounts) -> None:
        self._workspace, self._census, self._corpus = workspace, census, census.clustering.corpus
        lexical = census.clustering.discovery.method == Method.LEXICAL
        self._vectors = word_features(workspace, self._corpus) if lexical else workspace.family_vectors(self._corpus)

    def typical_first(self, cluster: int) -> Ints:
        members = self._census.members(cluster)
        closeness = dense(self._vectors[members] @ self._centre(cluster).T)[:, 0]
        return members[np.lexsort((-self._corpus.sizes[members], -closeness.round(5)))]

    def nearest_clusters(self, cluster: int, count: int) -> list[Neighbour]:
        census = self._census

        def compute() -> tuple[Ints, Vectors]:
            families = np.flatnonzero(census.of_families)
            return self._centres(families, census.of_families[families])

        ids, centres = self._workspace.remember("cluster centres", (census, id(self._vectors)), compute)
        found = self._nearest(cluster, ids, centres, count + 1)
        return [Neighbour(id_, census.cluster(id_).name, distance) for id_, distance in found if id_ != cluster][:count]

    def nearest_intents(self, cluster: int, count: int) -> list[Neighbour]:
        census, intents = self._census, self._workspace.state().intents
        ids, centres = self._workspace.remember(
            "intent centres",
            (census.labels, self._corpus.key, id(self._vectors)),
            lambda: self._centres(self._corpus.family_of[census.labelled_rows], census.their_intents),
        )
        found = self._nearest(cluster, ids, centres, count)
        return [Neighbour(id_, intents[id_].name, distance) for id_, distance in found if id_ in intents]

    def _centre(self, cluster: int) -> Vectors:
        """A wording pulls the centre by the root of how often it is said."""
        members = self._census.members(cluster)
        weighted = np.repeat(members, np.sqrt(self._corpus.sizes[members]).round().astype(int))
        return unit_rows(sums(self._vectors, weighted, np.zeros_like(weighted), 1))

    def _centres(self, families: Ints, groups: Ints) -> tuple[Ints, Vectors]:
        ids, positions = np.unique(groups, return_inverse=True)
        return ids, unit_rows(sums(self._vectors, families, positions, len(ids)))

    def _nearest(self, cluster: int, ids: Ints, centres: Vectors, count: int) -> list[tuple[int, float]]:
        members = self._census.members(cluster)
        (positions,), (similarities,) = nearest(self._centres(members, np.zeros_like(members))[1], centres, count)
        return [(int(id_), max(1 - float(it), 0.0)) for id_, it in zip(ids[positions], similarities, strict=True)]
