"""The map of a project's families, kept in its cache."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from safetensors import SafetensorError
from safetensors.numpy import load, save

from intentry.core.arrays import Floats, Ints
from intentry.core.errors import InputError, NotFoundError
from intentry.core.files import replacing
from intentry.core.hashes import short_hash
from intentry.discover.geometry import commonest_and_sample
from intentry.discover.layout import inside, lay_out
from intentry.project.corpus import Corpus
from intentry.project.feature_space import encoder_name, feature_space
from intentry.project.found_requests import found_requests
from intentry.project.requests import requests_of
from intentry.project.workspace import Workspace

_MOST_POINTS = 10_000
_MOST_CORNERS = 5000
_LONGEST_TEXT = 120


@dataclass(frozen=True, kw_only=True)
class Map:
    """Columns with one entry for each point. `x` and `y` run from 0 to 1."""

    x: list[float]
    y: list[float]
    family: list[int]
    cluster: list[int | None]
    intent: list[int | None]
    size: list[int]
    text: list[str]
    """The start of the representative."""
    total: int
    """Families on the map. If there are more than points, the points are the largest and a sample of the rest."""


def draw(workspace: Workspace) -> None:
    corpus = workspace.corpus()
    if _places(workspace, corpus) is not None:
        return
    places = np.full((corpus.family_count, 2), np.nan, np.float32)  # turns that are no request have no place
    if len(families := np.flatnonzero(corpus.per_family(~requests_of(workspace, corpus).left_out))):
        places[families] = lay_out(feature_space(workspace, corpus).points(families))
    with replacing(path := _path(workspace, corpus)) as draft:
        draft.write_bytes(save({"places": np.ascontiguousarray(places)}))
    for older in set(path.parent.glob("map-*")) - {path}:
        older.unlink(missing_ok=True)


def read(workspace: Workspace, corpus: Corpus, clusters: Ints) -> Map | None:
    if (places := _places(workspace, corpus)) is None:
        return None
    families = _on_map(workspace, corpus, places)
    shown = families[commonest_and_sample(corpus.sizes[families], _MOST_POINTS)]
    intents = np.zeros(corpus.family_count, np.int64)
    for label, ids in workspace.state().labels.by_label.items():
        np.maximum.at(intents, corpus.family_of[corpus.rows_present(ids)], max(label.intents, default=0))
    rows, (x, y) = corpus.representatives[shown], places[shown].astype(float).round(4).T
    return Map(
        x=x.tolist(),
        y=y.tolist(),
        family=corpus.ids[rows].tolist(),
        cluster=[id_ or None for id_ in clusters[shown].tolist()],
        intent=[id_ or None for id_ in intents[shown].tolist()],
        size=corpus.sizes[shown].tolist(),
        text=[corpus.texts[row][:_LONGEST_TEXT] for row in rows.tolist()],
        total=len(families),
    )


def lasso(workspace: Workspace, polygon: Sequence[tuple[float, float]]) -> list[int]:
    if not 3 <= len(polygon) <= _MOST_CORNERS or not all(abs(value) < 1000 for corner in polygon for value in corner):
        raise InputError(f"An outline needs from 3 to {_MOST_CORNERS:,} corners on the map. Draw it again.")
    corpus = workspace.corpus()
    if (places := _places(workspace, corpus)) is None:
        raise NotFoundError("The families have changed since the map was drawn. Draw the map again.")
    families = _on_map(workspace, corpus, places)
    families = families[inside(places[families], np.array(polygon, np.float32))]
    ids: list[int] = corpus.ids[corpus.representatives[families]].tolist()
    return ids


def _on_map(workspace: Workspace, corpus: Corpus, places: Floats) -> Ints:
    return np.flatnonzero((requests_of(workspace, corpus).sizes > 0) & ~np.isnan(places[:, 0]))


def _path(workspace: Workspace, corpus: Corpus) -> Path:
    key = short_hash(f"{corpus.key}{encoder_name(workspace)}{found_requests(workspace, corpus).rows.sum()}")
    return workspace.own_cache / f"map-{key % 2**64:016x}.safetensors"


def _places(workspace: Workspace, corpus: Corpus) -> Floats | None:
    try:
        return load(_path(workspace, corpus).read_bytes())["places"]
    except (FileNotFoundError, SafetensorError):
        return None  # it is only a cache: the map is drawn again
