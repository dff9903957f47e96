"""A flat map of the log, on which similar utterances lie together."""

import numpy as np

from intentry.core.arrays import Bools, Floats
from intentry.core.neighbours import nearest
from intentry.core.progress import step
from intentry.discover.geometry import sample

MOST_PLACED = 10_000
"""t-SNE places this many rows. Each other row goes beside the one of them that it is most like."""

_FEWEST_FOR_TSNE = 10
_DIMENSIONS = 50
_EARLY_STEPS, _STEPS = 125, 375
_STEPS_PER_REPORT = 25


def lay_out(points: Floats) -> Floats:
    """An x and a y between 0 and 1 for each unit row, the same every time."""
    placed = sample(len(points), MOST_PLACED)
    places = _tsne(points[placed]) if len(placed) >= _FEWEST_FOR_TSNE else _ring(len(placed))
    if len(placed) < len(points):
        beside = nearest(points, points[placed], 1).indices[:, 0]
        offsets = np.random.default_rng(0).normal(scale=np.ptp(places) / 1000, size=(len(points), 2))
        offsets[placed] = 0
        places = places[beside] + offsets.astype(np.float32)
    centred = places - (places.min(axis=0) + places.max(axis=0)) / 2
    return np.asarray(centred / (np.ptp(centred) or 1) + 0.5, np.float32).clip(0, 1)


def inside(places: Floats, polygon: Floats) -> Bools:
    """Which places a closed outline surrounds, by the even-odd rule."""
    (x, y), within = places.T, np.zeros(len(places), bool)
    for (x1, y1), (x2, y2) in zip(polygon, np.roll(polygon, 1, axis=0), strict=True):
        level = np.flatnonzero((y1 > y) != (y2 > y))
        within[level] ^= x[level] < x1 + (y[level] - y1) / (y2 - y1) * (x2 - x1)
    return within


def _tsne(points: Floats) -> Floats:
    from openTSNE import TSNE
    from sklearn.decomposition import PCA

    # A trace of noise, since t-SNE cannot start from rows that are all alike.
    noisy = points + np.random.default_rng(0).normal(scale=1e-4, size=points.shape)
    reduced = PCA(min(_DIMENSIONS, *points.shape), random_state=0).fit_transform(noisy)
    with step("Drawing the map", _EARLY_STEPS + _STEPS) as advance:
        tsne = TSNE(
            perplexity=min(30, (len(points) - 1) // 3),
            early_exaggeration_iter=_EARLY_STEPS,
            n_iter=_STEPS,
            exaggeration=1.5,  # leaves room between clusters, for the lasso
            initialization="pca" if reduced.shape[1] > 1 else "random",
            neighbors="exact",
            callbacks=lambda *_: advance(_STEPS_PER_REPORT),
            callbacks_every_iters=_STEPS_PER_REPORT,
            random_state=0,
        )
        return np.asarray(tsne.fit(reduced), np.float32)


def _ring(count: int) -> Floats:
    angles = np.linspace(0, 2 * np.pi, count, endpoint=False, dtype=np.float32)
    return np.column_stack([np.cos(angles), np.sin(angles)])
