"""Which members of a cluster are clear enough to label unread, and which clusters make a domain."""

import math

import numpy as np
from scipy.cluster.hierarchy import fcluster, linkage
from scipy.spatial.distance import squareform

from intentry.core.arrays import Bools, Floats, Ints
from intentry.core.neighbours import Vectors
from intentry.discover.geometry import dense, sums, unit_rows

_BLOCK = 4096
_LEAST_FIT, _LEAST_LEAD = 0.6, 0.1  # of the cluster's median fit
_FEWEST_FOR_DOMAINS = 6


def centres_of(vectors: Vectors, groups: Ints, counts: Ints) -> Vectors:
    """A unit row for each group, numbered from 0. A wording pulls the centre by the root of how often it is said."""
    rows = np.repeat(np.arange(len(groups)), np.sqrt(counts).round().astype(int))
    centres: Vectors = unit_rows(sums(vectors, rows, groups[rows], int(groups.max(initial=-1)) + 1))
    return centres


def spread_of(vectors: Vectors, groups: Ints) -> Floats:
    """For each group of unit rows, the mean cosine distance between its members."""
    sizes = np.bincount(groups)
    totals = sums(vectors, np.arange(len(groups)), groups, len(sizes))
    return np.asarray(1 - dense(totals @ totals.T).diagonal() / sizes**2, np.float32)


def clear_members(vectors: Vectors, clusters: Ints, centres: Vectors, groups: Ints) -> Bools:
    """The rows that are not far out in their cluster, and are clearly nearer to its group than to any other.

    Both tests are relative, so they hold for any encoder.
    """
    fit, lead = np.zeros((2, len(clusters)))
    for start in range(0, len(clusters), _BLOCK):
        block = slice(start, start + _BLOCK)
        cosines = dense(vectors[block] @ centres.T)
        unrelated = np.quantile(cosines, 0.25, axis=1) if centres.shape[0] > 4 else 0
        fit[block] = cosines[np.arange(len(cosines)), clusters[block]] - unrelated
        own = groups == groups[clusters[block], None]
        lead[block] = cosines.max(axis=1, where=own, initial=-1) - cosines.max(axis=1, where=~own, initial=-1)
    usual = np.array([np.median(fit[clusters == cluster]) for cluster in range(centres.shape[0])])
    return np.asarray((fit > _LEAST_FIT * usual[clusters]) & (lead >= _LEAST_LEAD * usual[clusters]))


def domains_of(centres: Vectors) -> Ints:
    """A domain, from 0, for each of these unit rows: about as many domains as each has members. A few need just one."""
    count = centres.shape[0]
    if count < _FEWEST_FOR_DOMAINS:
        return np.zeros(count, np.int64)
    distances = np.sqrt(np.maximum(1 - dense(centres @ centres.T), 0))
    tree = linkage(squareform(distances, checks=False), "ward")
    return np.unique(fcluster(tree, round(math.sqrt(count)), "maxclust"), return_inverse=True)[1]
