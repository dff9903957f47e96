"""Labels spread through an unlabelled log. Where they fail to arrive, the log holds intents that nobody has named."""

from typing import NamedTuple

import numpy as np
from scipy import sparse

from intentry.core.arrays import Bools, Floats
from intentry.core.neighbours import neighbour_graph
from intentry.detect.exemplars import NEIGHBOURS

LOG_PER_EXAMPLE = 30
"""The most rows of log to use for each labelled one. Beyond that the labels thin out before they arrive."""
_REACHED_FROM = 0.1
_NEGLIGIBLE = 0.01


class Spread(NamedTuple):
    values: sparse.csr_array
    """A row per vector and a column per intent, from 0 to 1."""
    unreached: float
    """The share of the unlabelled rows that no label reached."""


def spread_labels(vectors: Floats, positive: Bools, labelled: Bools) -> Spread:
    """Again and again, give each unlabelled row the mean of its neighbours' values."""
    averaging = _averaging(vectors)[np.flatnonzero(~labelled)]
    values = positive.astype(np.float32)
    # A random walk meets a labelled row about once in this many steps, so the values mean the same for any log.
    for _ in range(max(2, round(len(vectors) / labelled.sum()))):
        values[~labelled] = averaging @ values
    unreached = float((values[~labelled].max(axis=1) < _REACHED_FROM).mean())
    return Spread(sparse.csr_array(values * (values > _NEGLIGIBLE)), unreached)


def _averaging(vectors: Floats) -> sparse.csr_array:
    """Each row linked to its nearest and to those that it is nearest to, with weights that sum to one."""
    neighbours = neighbour_graph(vectors, NEIGHBOURS).indices
    count, width = neighbours.shape
    ones = np.ones(neighbours.size, np.float32)
    links = sparse.csr_array((ones, neighbours.ravel(), np.arange(count + 1) * width), shape=(count, count))
    links = links.maximum(links.T)
    return sparse.diags_array(1 / links.sum(axis=1)) @ links
