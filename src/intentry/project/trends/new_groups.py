"""What is new in a project's traffic. The search itself reads no label, so its result is kept, by id."""

import hashlib
from collections import Counter
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass
from datetime import UTC, date, datetime
from typing import Self

import numpy as np

from intentry.core.arrays import Bools, Ints
from intentry.core.errors import StorageError
from intentry.core.times import DAY
from intentry.discover.geometry import unit_rows
from intentry.discover.trends.novelty import find_novelties
from intentry.discover.trends.periods import Period, periods_of, suitable_period
from intentry.project.corpus import Corpus
from intentry.project.exploring.cluster_counts import namer
from intentry.project.feature_space import encoder_name, feature_space
from intentry.project.found_requests import found_requests
from intentry.project.trends.traffic import NO_GROUP, Division, Traffic
from intentry.project.workspace import Workspace

_RESULT = "new groups"
_KEPT = 8  # one for each filter
_LEAST_EARLIER = 0.25  # of the traffic
_KNOWN = 10  # earlier conversations with an intent
_EXAMPLES, _READ = 4, 100

_Groups = list[tuple[int, list[int]]]
"""Each group's window, and its utterances' ids."""


@dataclass(frozen=True, eq=False)
class FoundGroup:
    """A new group, as rows of the corpus."""

    name: str
    rows: Ints
    """Its recent requests, the most typical first."""
    since: date | None
    count: int
    out_of: int
    earlier: int
    intent: int | None
    """The one that people have given most of it."""

    def examples(self, corpus: Corpus) -> list[str]:
        """The most typical request, and then others of the typical half, each with the most words not yet shown."""
        rows = self.rows[: min(max(len(self.rows) // 2, 3 * _EXAMPLES), _READ)].tolist()
        words = {corpus.texts[row]: set(corpus.tokens[row].split()) for row in rows}
        examples, seen = list[str](), set[str]()
        while words and len(examples) < _EXAMPLES:
            examples.append(text := max(words, key=lambda it: len(words[it] - seen) / (len(words[it]) or 1)))
            seen |= words.pop(text)
        return examples


class NewGroupSearch:
    """Each window is one choice of the recent conversations, out of those that it is `among`."""

    def __init__(
        self, workspace: Workspace, traffic: Traffic, among: Bools, windows: Sequence[Bools], *, dated: bool
    ) -> None:
        self._workspace, self._traffic, self._windows, self._dated = workspace, traffic, windows, dated
        corpus = self._corpus = traffic.corpus
        self._rows = np.flatnonzero(found_requests(workspace, corpus).rows & np.append(among, False)[traffic.unit_of])
        self._recent = [window[traffic.unit_of[self._rows]] for window in windows]
        asked = b"".join(it.tobytes() for it in (corpus.ids[self._rows], *self._recent))
        self._key = hashlib.sha256(f"{corpus.key} {encoder_name(workspace)}".encode() + asked).hexdigest()

    @classmethod
    def of_recent(cls, workspace: Workspace, traffic: Traffic) -> Self:
        """Recent is the last period, the last two or the last week; with no times, the last source."""
        if not traffic.dated.any():
            sources = np.unique(traffic.corpus.source_ids[traffic.requests]).tolist()
            return cls.of_last(workspace, traffic, traffic.by_sources([[id_] for id_ in sources]))
        times = traffic.times[traffic.dated]
        times = times[times <= np.quantile(times, 0.998, method="higher")]  # a mistyped year is not the present
        period = suitable_period(times)
        periods = periods_of(times, period)
        days, sizes = np.array(periods.starts[-2:], "datetime64[D]").astype(int).tolist(), np.bincount(periods.of_times)
        if 2 * sizes[-1] >= sizes[-2:].max():  # unless it has barely begun, the last period comes first
            days.reverse()
        if period == Period.MONTH:
            days.append(times.max() // DAY - 6)
        settled = [day for day in days if np.mean(times < day * DAY) >= _LEAST_EARLIER]
        if not settled and not traffic.dated.all():  # a server's first day, after files that had no times
            return cls(workspace, traffic, np.ones_like(traffic.dated), [traffic.dated], dated=True)
        windows = [traffic.times >= day * DAY for day in settled or [max(days)]]
        return cls(workspace, traffic, traffic.dated, windows, dated=True)

    @classmethod
    def of_last(cls, workspace: Workspace, traffic: Traffic, division: Division) -> Self:
        last = division.group_of == len(division.names) - 1
        return cls(workspace, traffic, division.group_of != NO_GROUP, [last], dated=False)

    def unread(self) -> int:
        """How many requests it has yet to go through."""
        return len(self._rows) if self._kept() is None else 0

    def groups(self) -> list[FoundGroup]:
        """The largest first."""
        traffic, corpus, groups = self._traffic, self._corpus, []
        for window, ids in self._search() if (kept := self._kept()) is None else kept:
            rows = corpus.rows_present(np.array(ids, np.int64))
            rows = rows[traffic.requests[rows]]
            is_recent = self._windows[window][traffic.unit_of[rows]]
            ignored = 2 * is_recent.sum() <= len(ids)
            if not ignored and not self._was_known(self._intent_of(rows[is_recent]), self._windows[window]):
                groups.append((self._windows[window], rows[is_recent], rows[~is_recent]))
        groups.sort(key=lambda it: -len(it[1]))
        families = (np.unique(corpus.family_of[rows]) for _, rows, _ in groups)
        names = [it.name for it in namer(self._workspace, corpus).describe(families)] if groups else []
        return [self._found(name, *group) for name, group in zip(names, groups, strict=True)]

    def _found(self, name: str, recent: Bools, rows: Ints, earlier: Ints) -> FoundGroup:
        traffic, since = self._traffic, None
        units = np.unique(traffic.unit_of[rows])
        if self._dated:
            start = traffic.times[units].min() // DAY * DAY
            since, recent = datetime.fromtimestamp(start, UTC).date(), traffic.times >= start
        strays = len(np.unique(traffic.unit_of[earlier]))
        return FoundGroup(name, rows, since, len(units), int(recent.sum()), strays, self._intent_of(rows))

    def _intent_of(self, rows: Ints) -> int | None:
        labels = map(self._workspace.state().labels.of, self._corpus.ids[rows].tolist())
        commonest = Counter(intent for label in labels for intent in label.by_people.intents).most_common(1)
        return next((intent for intent, count in commonest if 2 * count > len(rows)), None)

    def _was_known(self, intent: int | None, recent: Bools) -> bool:
        """Only people can say that a group belongs to an old intent. A detector says so of most new ones."""
        if intent is None:
            return False
        having = self._traffic.having(self._corpus.mask(self._workspace.state().labels.having(intent)))
        return bool((having & ~recent).sum() >= _KNOWN)

    def _kept(self) -> _Groups | None:
        if not any(it.any() and not it.all() for it in self._recent):
            return []
        results = self._workspace.store.results
        payloads = (result.payload for result in map(results.get, results.ids(_RESULT)) if result)
        return next((it["groups"] for it in payloads if it["key"] == self._key), None)

    def _search(self) -> _Groups:
        corpus, rows = self._corpus, self._rows
        families, point_of = np.unique(corpus.family_of[rows], return_inverse=True)
        vectors = feature_space(self._workspace, corpus).family_vectors(families)[families]
        vectors -= vectors.mean(axis=0)
        novelties = find_novelties(unit_rows(vectors), point_of, self._traffic.unit_of[rows], self._recent)
        groups = [(it.window, corpus.ids[rows[it.requests]].tolist()) for it in novelties]
        with suppress(StorageError):  # a project that cannot be written is still read
            self._workspace.store.results.publish(_RESULT, {"key": self._key, "groups": groups}, keep=_KEPT)
        return groups
