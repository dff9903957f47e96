from dataclasses import dataclass
from typing import Literal

from fastapi import APIRouter

from intentry.core.errors import NotFoundError
from intentry.project.exploring.cluster_counts import Cluster
from intentry.project.exploring.cluster_map import Map
from intentry.project.exploring.clustering import Method
from intentry.project.exploring.clusters import Overview
from intentry.project.exploring.ignoring import IgnoreProposal
from intentry.project.exploring.nearest_clusters import Neighbour
from intentry.project.exploring.reshaping import Reshaped
from intentry.project.filters import Filter
from intentry.store.actions import Outcome
from intentry.web.parameters import Id, Limit, Offset, Reader, Scope, Sent, Writer
from intentry.web.routes.jobs import JobStatus

router = APIRouter(prefix="/api", tags=["Clusters"])


@dataclass(frozen=True)
class ClusterView:
    cluster: Cluster
    ids: list[int]
    """Its families."""
    parts: dict[int, list[int]]
    """As in a listing."""
    nearest_clusters: list[Neighbour]
    nearest_intents: list[Neighbour]


@router.post("/discover")
def start_discovery(
    project: Reader,
    scope: Scope,
    method: Sent[Method] = Method.SEMANTIC,
    source: Sent[Id | None] = None,
    unlabelled: Sent[bool] = False,
    rejected: Sent[bool] = False,
    encoder: Sent[Literal["none"] | None] = None,
    all_turns: Sent[bool | None] = None,
) -> JobStatus:
    """Replace the clusters, in the background. No label changes. "none" makes the project do without an encoder."""
    only = {"source": source, "unlabelled": unlabelled, "rejected": rejected}
    only |= {name: getattr(scope, name) for name in ("column", "since", "until")}
    return JobStatus.of(project.jobs.start("discover", method=method, encoder=encoder, all_turns=all_turns, **only))


@router.get("/clusters")
def clusters(project: Reader, offset: Offset = 0, limit: Limit = 100) -> Overview | None:
    """Largest first; null before the first discovery."""
    return project.clusters.list(offset=offset, limit=limit) if project.clusters.exist() else None


@router.get("/clusters/{cluster}")
def cluster(project: Reader, cluster: Id, unlabelled: bool = False) -> ClusterView | None:
    """Null if it is gone, as clusters go with each change of granularity."""
    try:
        detail = project.clusters.get(cluster, members=0)
    except NotFoundError:
        return None
    if unlabelled:
        page = project.utterances.browse(Filter(cluster=cluster, unlabelled=True), limit=0)
    else:
        page = project.clusters.members(cluster, limit=0)
    return ClusterView(detail.cluster, page.ids, page.parts, detail.nearest_clusters, detail.nearest_intents)


@router.post("/clusters/recut")
def recut(project: Writer, count: Sent[Id | None] = None) -> Outcome:
    """Change the granularity, discarding merges and splits. Null goes back to the one that discovery chose."""
    return project.clusters.reshaping.recut(count)


@router.post("/clusters/merge")
def merge_clusters(project: Writer, clusters: Sent[list[Id]]) -> Reshaped:
    return project.clusters.reshaping.merge(clusters)


@router.post("/clusters/{cluster}/split")
def split_cluster(project: Writer, cluster: Id) -> Reshaped:
    """Into two parts."""
    return project.clusters.reshaping.split(cluster)


@router.get("/non-requests")
def non_requests(project: Reader) -> list[IgnoreProposal]:
    """Undecided turns that seem to ask for nothing, by kind."""
    return project.clusters.non_requests()


@router.get("/map")
def read_map(project: Reader) -> Map | None:
    """Null until it has been drawn for the present families."""
    return project.clusters.map()


@router.post("/map")
def start_map(project: Reader) -> JobStatus:
    """Draw the map, in the background."""
    return JobStatus.of(project.jobs.start("clusters.draw_map"))


@router.post("/map/lasso")
def lasso(project: Reader, polygon: Sent[list[tuple[float, float]]]) -> list[int]:
    """All the families inside an outline, whether or not they are among the map's points."""
    return project.clusters.lasso(polygon)
