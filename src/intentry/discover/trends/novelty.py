"""Groups of recent requests that are unlike the earlier ones. No detector is asked, so its confidence hides nothing.

If nothing were new, the requests around any point would be recent about as often as all requests are. This looks for
places where nearly all are, and then moves each place away from the earlier requests beside it.
"""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from scipy.special import bdtrc

from intentry.core.arrays import Bools, Floats, Ints
from intentry.core.neighbours import nearest
from intentry.core.progress import step
from intentry.discover.geometry import sample

_MOST_SEEDS, _NEIGHBOURS = 2000, 12
_TRIES = 30  # that come to nothing, for each window
_ROUNDS = 4
_GROWTH_SOUGHT = 12  # times the earlier share
_AWAY = 0.5  # the weight of the earlier neighbours, against the group's own members
_LEAST_LIKENESS = 0.5  # of a typical member's
_FEWEST = 5  # conversations
_STRAYS, _STRAYS_EACH = 3, 0.06  # earlier conversations, or fewer in a short log; with more, it has only risen
_FALSE_ALARMS = 0.012  # divided among the conversations, each of which could be a group's centre
_FOR_OTHER_WINDOWS = 0.2  # of that
_NEARBY = 300  # points


@dataclass(frozen=True, eq=False)
class Novelty:
    window: int
    requests: Ints
    """Recent and earlier ones, the most typical first."""
    chance: float
    """That so many of them would be recent if nothing were new."""


def find_novelties(points: Floats, point_of: Ints, unit_of: Ints, windows: Sequence[Bools]) -> list[Novelty]:
    """Each request has a unit row of `points` and a conversation. Each window is one choice of the recent requests,
    and the first is the likeliest."""
    if not any(it.any() and not it.all() for it in windows):
        return []
    recent = np.unique(point_of[np.logical_or.reduce(windows)])
    seeds = recent[sample(len(recent), _MOST_SEEDS)]
    found: list[Novelty] = []
    with step("Looking for what is new", len(windows)) as advance:
        around = nearest(points[seeds], points, _NEIGHBOURS).indices
        for number, window in enumerate(windows):
            if window.any() and not window.all():
                found += _Search(points, point_of, unit_of, window, number).among(around)
            advance(1)
    taken, distinct = np.zeros(len(point_of), bool), []
    for novelty in sorted(found, key=lambda it: it.chance):
        if taken[novelty.requests].mean() < 0.25:
            distinct.append(novelty)
            taken[novelty.requests] = True
    return distinct


class _Search:
    def __init__(self, points: Floats, point_of: Ints, unit_of: Ints, recent: Bools, window: int) -> None:
        self._points, self._point_of, self._unit_of, self._recent = points, point_of, unit_of, recent
        self._window = window
        self._units = len(np.unique(unit_of))
        self._usual = usual = len(np.unique(unit_of[recent])) / self._units
        sought = _GROWTH_SOUGHT * usual / (_GROWTH_SOUGHT * usual + 1 - usual)
        self._evidence = np.where(recent, np.log(sought / usual), np.log((1 - sought) / (1 - usual)))
        """The log-likelihood ratio that each request gives to a group's being new."""

    def among(self, around: Ints) -> list[Novelty]:
        running = np.bincount(self._point_of, self._evidence, len(self._points))[around].cumsum(axis=1)
        tried, found, failures = np.zeros(len(self._points), bool), [], 0
        for seed in np.argsort(-running.max(axis=1), kind="stable").tolist():
            start = around[seed, : running[seed].argmax() + 1]
            if failures == _TRIES or running[seed].max() <= 0:
                break
            if tried[start].mean() < 0.5:
                novelty = self._grown(start)
                tried[start] = tried[self._point_of[novelty.requests]] = True
                if novelty.chance * self._units < _FALSE_ALARMS * (_FOR_OTHER_WINDOWS if self._window else 1):
                    found.append(novelty)
                else:
                    failures += 1
        return found

    def _grown(self, members: Ints) -> Novelty:
        rivals, best = np.empty(0, np.int64), Novelty(self._window, np.empty(0, np.int64), 1.0)
        for _ in range(_ROUNDS):
            ranked, alike = self._ranked(members, rivals)
            firsts = np.sort(np.unique(self._unit_of[ranked], return_index=True)[1])
            size = int(self._evidence[ranked[firsts[firsts < alike]]].cumsum().argmax()) + 1
            # Requests in the same words stand or fall together.
            end = np.flatnonzero(self._point_of[ranked] == self._point_of[ranked[firsts[size - 1]]])[-1] + 1
            inside, size = ranked[:end], int(np.searchsorted(firsts, end))
            chance = self._chance(self._recent[ranked[firsts]], size)
            if chance <= best.chance:
                best = Novelty(self._window, inside, chance)
            members = np.unique(self._point_of[inside[self._recent[inside]]])
            if not len(members):
                break
            earlier = self._point_of[ranked[~self._recent[ranked]]]
            rivals = np.setdiff1d(earlier[: max(size, _NEIGHBOURS)], members)
        return best

    def _ranked(self, members: Ints, rivals: Ints) -> tuple[Ints, int]:
        """The requests nearest the members and farthest from the rivals, and how many are near enough to join."""
        scores = self._likeness(members)
        nearby = np.argsort(-scores, kind="stable")[: _NEARBY + 5 * len(members)]
        # Without a bound, one group would take in the whole of a source that differs throughout.
        near = scores >= _LEAST_LIKENESS * np.median(scores[members])
        if len(rivals) > 1:
            scores -= _AWAY * self._likeness(rivals)
        requests = np.flatnonzero(np.isin(self._point_of, nearby, kind="table"))
        points = self._point_of[requests]
        return requests[np.lexsort((points, -scores[points], ~near[points]))], max(int(near[points].sum()), 1)

    def _likeness(self, group: Ints) -> Floats:
        """Each point's mean cosine with the group's other points: none has a say in its own score."""
        means: Floats = self._points @ self._points[group].mean(axis=0)
        if len(group) > 1:
            means[group] = (means[group] * len(group) - 1) / (len(group) - 1)
        return means

    def _chance(self, recent: Bools, size: int) -> float:
        """Of so many recent conversations among the first `size`. In a reason that has only grown, the surroundings
        are as recent as the group is, so those set the odds where they are the higher."""
        count, beyond = int(recent[:size].sum()), recent[size : 4 * size]
        usual = self._usual
        strays = (_STRAYS + _STRAYS_EACH * count) * min((1 - usual) / usual / 2, 1)
        if count < _FEWEST or size - count > strays:
            return 1.0
        local = (beyond.sum() + _NEIGHBOURS * usual) / (len(beyond) + _NEIGHBOURS)
        return float(bdtrc(count - 1, size, max(usual, local)))
