"""Labels spread through an unlabelled log. Where they fail to arrive, the log holds intents that nobody has named."""

from typing import NamedTuple

import numpy as np
from scipy import sparse

from intentry.core.arrays import Bools, Floats, Ints
from intentry.core.neighbours import nearest, neighbour_graph
from intentry.detect.calibration import SPREAD_RANK, reach
from intentry.detect.exemplars import NEIGHBOURS, Codes

LOG_PER_EXAMPLE = 30
"""The most rows of log to use for each labelled one. Beyond that the labels thin out before they arrive."""

_SEEDS_SAY = 0.4
_LEAST_SEED = 0.3  # an unknown intent that is close to a known one is often just accepted
_SEED_RANGE = 0.9  # below the confidence of an intent's best few rows
_BEST_FEW = 3
_FEWEST_STEPS = 3
_REACHED_FROM = 0.5  # of the usual reach
_LEAST_USUAL_REACH = 0.3
_UNREACHED_BELOW = 0.1
_UNREACHED_ANYWAY = 0.15  # the share of a log that no label reaches, though its intents are all known
_OUTERMOST = 3.5  # standard deviations
_NEGLIGIBLE = 0.01
_INTENTS_AT_ONCE = 256

_WHITENING_SAMPLE = 2000
_WHITENING_NEIGHBOURS = 5
_WHITENING_SHRINKAGE = 3


class Spread(NamedTuple):
    values: sparse.csr_array
    """A row per vector and a column per intent, from 0 to 1."""
    whitening: Floats
    usual_reach: float
    """At the rows of the log that the examples alone accept."""
    least_nearness: float
    unknown: float
    """The share of the log that seems to have none of the intents."""


def spread_labels(codes: Codes, positive: Bools, labelled: Bools, confidence: Floats) -> Spread:
    """The first codes are those of `positive` and `labelled`. The rest are the log, and `confidence` is what the
    examples alone make of them: above 0, a row would be accepted for that intent.

    A bot's short examples may lie apart from all that callers say, so that no label leaves them. So labels spread
    twice: from the examples, and from them and the log's own clearest rows.
    """
    vectors = _unit(codes.astype(np.float32))
    whitening = _whitening(vectors)
    neighbours = neighbour_graph(_unit(vectors @ whitening), NEIGHBOURS)
    averaging, log = _averaging(neighbours.indices), slice(len(positive), None)
    seeds = _seeds(confidence, averaging[log, log])
    fixed, seeded = (np.concatenate([labelled, rest]) for rest in (np.zeros(len(seeds), bool), seeds.any(axis=1)))
    blocks = []
    for first in range(0, positive.shape[1], _INTENTS_AT_ONCE):
        start = np.vstack([part[:, first : first + _INTENTS_AT_ONCE] for part in (positive, seeds)])
        block = (1 - _SEEDS_SAY) * _walk(averaging, start, fixed) + _SEEDS_SAY * _walk(averaging, start, seeded)
        blocks.append(sparse.csr_array(block * (block > _NEGLIGIBLE)))
    values = sparse.hstack(blocks, format="csr")

    in_log = values[log].toarray()
    reached, accepted = reach(in_log, confidence + SPREAD_RANK * in_log), confidence.max(axis=1) > 0
    usual = max(float(np.median(reached[accepted])), _LEAST_USUAL_REACH) if accepted.any() else 1
    unsupported = ~accepted & (reached < _REACHED_FROM * usual)
    nearness = neighbours.similarities[log].mean(axis=1)
    return Spread(
        values,
        whitening,
        usual,
        least_nearness=float(np.median(nearness) - _OUTERMOST * nearness.std()),
        unknown=float(max(unsupported.mean(), (reached < _UNREACHED_BELOW).mean() - _UNREACHED_ANYWAY)),
    )


def _unit(vectors: Floats) -> Floats:
    return np.asarray(vectors / np.linalg.norm(vectors, axis=1, keepdims=True).clip(min=1e-9))


def _whitening(vectors: Floats) -> Floats:
    """Shrinks the directions in which near neighbours differ, since those are manners of speaking, not requests."""
    sample = vectors[:: len(vectors) // _WHITENING_SAMPLE + 1]
    neighbours = vectors[nearest(sample, vectors, _WHITENING_NEIGHBOURS + 1).indices]
    differences = (neighbours - sample[:, None]).reshape(-1, vectors.shape[1])
    variances, directions = np.linalg.eigh((differences.T @ differences).astype(np.float64))
    relative = variances.clip(min=0) / max(variances.mean(), 1e-9)
    return np.asarray(directions / np.sqrt(relative + _WHITENING_SHRINKAGE) @ directions.T, np.float32)


def _averaging(neighbours: Ints) -> sparse.csr_array:
    """Each row linked to its nearest and to those that it is nearest to, with weights that sum to one."""
    count, width = neighbours.shape
    ones = np.ones(neighbours.size, np.float32)
    links = sparse.csr_array((ones, neighbours.ravel(), np.arange(count + 1) * width), shape=(count, count))
    links = links.maximum(links.T)
    return sparse.diags_array(1 / links.sum(axis=1)) @ links


def _seeds(confidence: Floats, averaging: sparse.csr_array) -> Bools:
    """For each intent, the clearest of the rows that it wins once they have heard their neighbours in the log."""
    heard = confidence + (averaging @ confidence - averaging.sum(axis=1)[:, None] * confidence) / 2
    won = (heard > _LEAST_SEED) & (np.arange(heard.shape[1]) == heard.argmax(axis=1, keepdims=True))
    peak = np.sort(heard * won, axis=0)[-_BEST_FEW:].mean(axis=0)
    return np.asarray(won & (heard > peak - _SEED_RANGE))


def _walk(averaging: sparse.csr_array, positive: Bools, fixed: Bools) -> Floats:
    """Again and again, give each row that is not fixed the mean of its neighbours' values."""
    values, free = (positive & fixed[:, None]).astype(np.float32), averaging[np.flatnonzero(~fixed)]
    # A random walk meets a fixed row about once in this many steps, so the values mean the same for any log.
    for _ in range(max(_FEWEST_STEPS, round(len(fixed) / fixed.sum()))):
        values[~fixed] = free @ values
    return values
