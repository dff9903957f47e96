"""Changing the granularity, and merging and splitting clusters. Each is a change that undoes."""

from collections.abc import Collection, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field

import numpy as np

from intentry.core.arrays import Ints
from intentry.core.errors import InputError
from intentry.core.wording import counted
from intentry.project.exploring.cluster_counts import Cluster, ClusterCounts, cluster_counts
from intentry.project.exploring.clustering import CUT_SETTING, Clustering, edited_cut, plain_cut
from intentry.project.workspace import Workspace
from intentry.store.actions import Action, Outcome


@dataclass(frozen=True, kw_only=True)
class Reshaped(Outcome):
    clusters: list[Cluster] = field(default_factory=list)
    """What the merge or split made, largest first."""


def check_granularity(count: int | None, threshold: float | None) -> None:
    if count is not None and threshold is not None:
        raise InputError("A number of clusters and a threshold both set the granularity. Give only one of them.")
    if count is not None and count < 1:
        raise InputError(f"There cannot be {count} clusters. Ask for 1 or more.")
    if threshold is not None and not 0 <= threshold <= 1:
        raise InputError(f"A threshold is a distance from 0 to 1, not {threshold}. A lower one gives more clusters.")


class Reshaping:
    def __init__(self, workspace: Workspace) -> None:
        self._workspace = workspace

    def recut(self, count: int | None = None, *, threshold: float | None = None) -> Outcome:
        check_granularity(count, threshold)
        with self._action("recut clusters") as (action, found):
            clustering, tree = found.clustering, found.clustering.discovery.tree
            count = count or (clustering.discovery.chosen_count if threshold is None else tree.count_at(threshold))
            count = min(count, tree.leaves)
            if not np.array_equal(tree.nodes(count), clustering.leaf_clusters):
                action.set(CUT_SETTING, plain_cut(clustering, count))
            discarded = ", and discarded the merges and splits" * clustering.edited
            tidied = "apply to them" if count == clustering.discovery.chosen_count else "wait for the next discovery"
            answers = f" The answers given in Tidy {tidied}." * bool(clustering.answers)
            return action.done(f"Set the granularity to {counted(count, 'cluster')}{discarded}.{answers}")

    def merge(self, clusters: Collection[int]) -> Reshaped:
        with self._action("merge clusters") as (action, found):
            merged = [found.cluster(cluster) for cluster in dict.fromkeys(clusters)]
            if len(merged) < 2:
                raise InputError("A merge needs two or more different clusters.")
            leaves = np.flatnonzero(np.isin(found.clustering.leaf_clusters, [*clusters]))
            first = _regroup(action, found.clustering, leaves, np.zeros(len(leaves), np.int64))
            names, size = [cluster.name for cluster in merged], sum(cluster.utterances for cluster in merged)
            summary = f"Merged the clusters {', '.join(names[:-1])} and {names[-1]} ({counted(size, 'utterance')})."
            outcome = action.done(summary, changed=size)
        return self._with_clusters(outcome, first)

    def split(self, cluster: int, parts: int = 2) -> Reshaped:
        if parts < 2:
            raise InputError(f"A cluster splits into 2 or more parts, not {parts}.")
        with self._action("split cluster") as (action, found):
            whole, clustering = found.cluster(cluster), found.clustering
            branch = clustering.discovery.tree.over(places := clustering.leaf_of[found.members(cluster)])
            if (parts := min(parts, branch.leaves)) == 1:
                raise InputError(
                    f"Cluster {cluster} cannot be split: its members are one family, or too alike to tell apart. "
                    "Label the ones that differ on their own."
                )
            # Leaves that hold only ignored families go with the part beside them.
            leaves = np.flatnonzero(clustering.leaf_clusters == cluster)
            order = np.argsort(places, kind="stable")
            beside = order[np.searchsorted(places[order], leaves).clip(max=len(places) - 1)]
            first = _regroup(action, clustering, leaves, branch.cut(parts)[beside])
            summary = f"Split the cluster {whole.name} ({counted(whole.utterances, 'utterance')}) into {parts}."
            outcome = action.done(summary, changed=whole.utterances)
        return self._with_clusters(outcome, first)

    @contextmanager
    def _action(self, kind: str) -> Iterator[tuple[Action, ClusterCounts]]:
        cluster_counts(self._workspace)  # slow the first time, so not under the lock
        with self._workspace.action(kind) as action:
            yield action, cluster_counts(self._workspace)

    def _with_clusters(self, outcome: Outcome, first: int) -> Reshaped:
        after = cluster_counts(self._workspace)
        return Reshaped(
            **vars(outcome), clusters=[after.cluster(id_) for id_ in after.ids[after.ids >= first].tolist()]
        )


def _regroup(action: Action, clustering: Clustering, leaves: Ints, parts: Ints) -> int:
    """Put each of these leaves in the new cluster of its part. Returns the lowest of the new ids."""
    leaf_clusters = clustering.leaf_clusters.copy()
    unused = max(2 * clustering.discovery.tree.leaves, int(leaf_clusters.max()) + 1)
    leaf_clusters[leaves] = unused + parts
    action.set(CUT_SETTING, edited_cut(clustering, leaf_clusters))
    return unused
