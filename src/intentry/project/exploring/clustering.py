"""A clustering as the project keeps it: one merge tree for each discovery, and the current cut through it."""

import base64
import zlib
from collections.abc import Mapping
from dataclasses import dataclass, replace
from enum import StrEnum
from functools import cached_property
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

from intentry.core.arrays import Bools, Ints
from intentry.discover.tree import MergeTree
from intentry.project.corpus import Corpus
from intentry.project.exploring.answered import AnsweredCut, ClusteredFamilies
from intentry.project.feature_space import FeatureSpace, feature_space
from intentry.project.found_requests import FoundRequests, found_requests
from intentry.project.memory import remembered
from intentry.project.state import ClusterAnswer
from intentry.project.workspace import Workspace

NO_CLUSTER = 0

CUT_SETTING = "cut"

_DISCOVERY = "discovery"
_CUT_RESULT = "cut"  # where version 0.1.0 kept the cut, outside the history
_KEPT = 2  # so that a reader who has just learnt the newest id still finds it

Cut: TypeAlias = Mapping[str, Any]
"""A discovery's id, with either a `count` of clusters or, after a merge or a split, each leaf's cluster. It
outranks the answers in Tidy up to the id `answered`."""


class Method(StrEnum):
    SEMANTIC = "semantic"
    LEXICAL = "lexical"


@dataclass(frozen=True, kw_only=True, eq=False)
class Discovery:
    """It speaks of utterances and not of families, so it outlives imports and changes of the rules."""

    method: Method
    scope: str
    """In words, what it was limited to."""
    corpus_key: str
    utterance_ids: Ints
    tree: MergeTree
    """Its items are `utterance_ids`."""
    population: Ints | None
    """The utterances of the source or column value that it was limited to."""
    chosen_count: int


@dataclass(frozen=True, eq=False)
class Clustering:
    """The current cut, seen through the current families."""

    discovery_id: int
    discovery: Discovery
    corpus: Corpus
    leaf_of: Ints
    """Each family's leaf, or -1."""
    leaf_clusters: Ints
    edited: bool
    outranked: int = 0
    """The id of the last answer in Tidy that came before the cut was shaped by hand."""
    answers: tuple[ClusterAnswer, ...] = ()
    before_answers: "Clustering | None" = None

    @cached_property
    def of_families(self) -> Ints:
        """Each family's cluster id, or `NO_CLUSTER`."""
        return np.append(self.leaf_clusters, NO_CLUSTER)[self.leaf_of]

    @cached_property
    def population(self) -> Bools:
        """The rows that sizes and shares count."""
        ids = self.discovery.population
        return np.ones(len(self.corpus), bool) if ids is None else self.corpus.mask(ids)


def save_discovery(workspace: Workspace, discovery: Discovery) -> None:
    tree, population = discovery.tree, discovery.population
    payload = {
        "method": discovery.method,
        "scope": discovery.scope,
        "corpus_key": discovery.corpus_key,
        "utterance_ids": _pack(discovery.utterance_ids),
        "places": _pack(tree.places),
        "joins": _pack(tree.joins),
        "heights": _pack(tree.heights, "<f8"),
        "population": None if population is None else _pack(population),
        "chosen_count": discovery.chosen_count,
    }
    workspace.store.results.publish(_DISCOVERY, payload, keep=_KEPT)


def plain_cut(clustering: Clustering, count: int) -> Cut:
    answered = 0 if count == clustering.discovery.chosen_count else _last_answer(clustering)
    return {"discovery": clustering.discovery_id, "count": count, "edited": False, "answered": answered}


def edited_cut(clustering: Clustering, leaf_clusters: Ints) -> Cut:
    clusters, answered = _pack(leaf_clusters), _last_answer(clustering)
    return {"discovery": clustering.discovery_id, "clusters": clusters, "edited": True, "answered": answered}


def _last_answer(clustering: Clustering) -> int:
    return max([clustering.outranked, *(answer.id for answer in clustering.answers)])


def is_of_current_discovery(workspace: Workspace, cut: Cut) -> bool:
    return cut["discovery"] in workspace.store.results.ids(_DISCOVERY)[:1]


def current_clustering(workspace: Workspace) -> Clustering | None:
    if not (discoveries := workspace.store.results.ids(_DISCOVERY)):
        return None
    state = workspace.state()
    cut = _clustering(workspace, workspace.corpus(), discoveries[0], state.settings.get(CUT_SETTING))
    return with_answers(workspace, cut, tuple(it for it in state.cluster_answers if it.intent_id is None))


@remembered
def with_answers(workspace: Workspace, cut: Clustering, answers: tuple[ClusterAnswer, ...]) -> Clustering:
    """A cut as these answers about pairs of clusters change it."""
    if not answers or not cut.of_families.any():
        return cut
    asked = replace(cut, answers=answers, before_answers=cut)
    return replace(asked, leaf_clusters=answered_cut(workspace, asked).leaf_clusters)


def answered_cut(workspace: Workspace, clustering: Clustering) -> AnsweredCut:
    """How the answers, if any, made this clustering. It needs the vectors."""
    cut, space = clustering.before_answers or clustering, feature_space(workspace, clustering.corpus)
    clustered = _clustered(workspace, space, cut.discovery, found_requests(workspace, clustering.corpus))
    return _answered_cut(workspace, clustered, cut, clustering.answers)


@remembered
def _answered_cut(
    _: Workspace, clustered: ClusteredFamilies, cut: Clustering, answers: tuple[ClusterAnswer, ...]
) -> AnsweredCut:
    return AnsweredCut(clustered, cut.leaf_clusters, answers, cut.outranked)


@remembered
def _clustered(
    workspace: Workspace, space: FeatureSpace, discovery: Discovery, found: FoundRequests
) -> ClusteredFamilies:
    leaves = _leaves(workspace, discovery, space.corpus)
    return ClusteredFamilies(space, leaves, discovery.method == Method.LEXICAL, found.sizes)


@remembered
def _clustering(workspace: Workspace, corpus: Corpus, newest_discovery: int, cut: Cut | None) -> Clustering:
    discovery_id, discovery = _read_discovery(workspace, newest_discovery)
    if cut is None and (stored := workspace.store.results.latest(_CUT_RESULT)):
        cut = stored.payload
    if cut is None or cut["discovery"] != discovery_id:
        cut = {"count": discovery.chosen_count, "edited": False}
    clusters = _unpack(cut["clusters"]) if "clusters" in cut else discovery.tree.nodes(cut["count"])
    leaves = _leaves(workspace, discovery, corpus)
    return Clustering(discovery_id, discovery, corpus, leaves, clusters, cut["edited"], cut.get("answered", 0))


@remembered
def _read_discovery(workspace: Workspace, _newest: int) -> tuple[int, Discovery]:
    result = workspace.store.results.latest(_DISCOVERY)
    assert result, "a discovery is deleted only once two newer ones exist"
    saved = result.payload
    return result.id, Discovery(
        method=Method(saved["method"]),
        scope=saved["scope"],
        corpus_key=saved["corpus_key"],
        utterance_ids=_unpack(saved["utterance_ids"]),
        tree=MergeTree(_unpack(saved["places"]), _unpack(saved["joins"]), _unpack(saved["heights"], "<f8")),
        population=None if saved["population"] is None else _unpack(saved["population"]),
        chosen_count=saved["chosen_count"],
    )


@remembered
def _leaves(_: Workspace, discovery: Discovery, corpus: Corpus) -> Ints:
    """A family goes where its earliest clustered member went, so that no later regrouping can split it."""
    present = np.isin(discovery.utterance_ids, corpus.ids)
    families, earliest = np.unique(corpus.family_of[corpus.rows_present(discovery.utterance_ids)], return_index=True)
    leaf_of = np.full(corpus.family_count, -1)
    leaf_of[families] = discovery.tree.places[present][earliest]
    return leaf_of


def _pack(array: NDArray[Any], form: str = "<i8") -> str:
    return base64.b64encode(zlib.compress(array.astype(form).tobytes(), 1)).decode()


def _unpack(text: str, form: str = "<i8") -> NDArray[Any]:
    return np.frombuffer(zlib.decompress(base64.b64decode(text)), form)
