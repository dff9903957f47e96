"""Each reason's conversations in each group, and the changes among them."""

import numpy as np

from intentry.core.arrays import Bools, Doubles, Ints
from intentry.detect.uncertainty import wilson_interval
from intentry.discover.trends.changes import Deviation, Tally, changes_over_time, differences
from intentry.project.trends.reasons import Pairs, Reasons
from intentry.project.trends.traffic import NO_GROUP, Division, Traffic
from intentry.report.trends import Measure, Segment, Share

_EVEN = 0.8  # the least ratio between the answered shares of a change's two sides


class GroupCounts:
    def __init__(self, traffic: Traffic, reasons: Reasons, division: Division) -> None:
        self.traffic, self.reasons, self.division = traffic, reasons, division
        self.grouped: Bools = division.group_of != NO_GROUP
        unanswered = traffic.requests & ~reasons.labelled & ~reasons.by_machine
        self.answered: Bools = self.grouped & (traffic.having(traffic.requests & ~unanswered) | (not unanswered.any()))
        """The conversations that shares are of. With only labels to go by, those are the labelled ones."""
        self.no_intent: Bools = self.answered & ~traffic.having(reasons.having(None))
        self.width = len(reasons.named) + 1
        """A tally's last column is for no intent. It is never news, but a surge of it explains other shares' fall."""
        self._pairs = self._by_conversation(reasons.pairs)
        self._alike = self._pairs if reasons.alike is reasons.pairs else self._by_conversation(reasons.alike)
        self.tally = self._tallies(np.zeros(traffic.size, np.int64), 1)[0]

    def per_group(self, conversations: Bools | Doubles) -> Doubles:
        groups = self.division.group_of[self.grouped]
        return np.bincount(groups, conversations[self.grouped], len(self.division.names)).astype(float)

    def _segments(self) -> dict[Segment, Tally]:
        return {
            Segment(division.by, value): tally
            for division in self.traffic.segments()
            for value, tally in zip(division.names, self._tallies(division.group_of, len(division.names)), strict=True)
        }

    def changes(self) -> list[tuple[Deviation, Segment | None, tuple[float, float]]]:
        """Each with its two shares. Those that move the most traffic come first."""
        segments = self._segments() if self.division.ordered else {}
        partial = np.isin(range(len(self.division.names)), self.division.partial)
        changes = (
            changes_over_time(self.tally, partial, [*segments.values()])
            if self.division.ordered
            else differences(self.tally)
        )
        found = []
        for change in (it for it in changes if it.reason < self.width - 1 and self._evenly_answered(it)):
            segment = None if change.segment is None else list(segments)[change.segment]
            tally = segments[segment] if segment else self.tally
            before, after = change.shares(tally).tolist()
            found.append((-abs(after - before) * tally.totals.sum(), (change, segment, (before, after))))
        return [it for _, it in sorted(found, key=lambda it: it[0])]

    def measures(self, values: Doubles) -> tuple[Measure | None, list[Measure | None]]:
        """Over all conversations, and over each reason's."""
        known, width = self.grouped & ~np.isnan(values), self.width
        units, reasons, _ = self._pairs.where(known[self._pairs.rows])
        counts, totals = np.bincount(reasons, minlength=width), np.bincount(reasons, values[units], width)
        overall = _measure(int(known.sum()), float(values[known].sum()))
        return overall, list(map(_measure, counts.tolist(), totals.tolist()))

    def _evenly_answered(self, change: Deviation) -> bool:
        """A month that only inherited its labels has them for its repeated wordings, which are no fair sample."""
        answered = change.sides(self.tally.totals) / change.sides(self.per_group(self.grouped))
        return bool(answered.min() >= _EVEN * answered.max())

    def _by_conversation(self, pairs: Pairs) -> Pairs:
        """With conversations in place of rows, and each pair once."""
        rows, reasons, weights = pairs.where(self.traffic.rows_of(self.answered)[pairs.rows])
        width, bare = self.width, np.flatnonzero(self.no_intent)
        keys = np.append(self.traffic.unit_of[rows] * width + reasons, bare * width + width - 1)
        keys, key_of = np.unique(keys, return_inverse=True)
        most = np.zeros(len(keys))
        np.maximum.at(most, key_of, np.append(weights, np.ones(len(bare))))
        return Pairs(keys // width, keys % width, most)

    def _tallies(self, segment_of: Ints, segments: int) -> list[Tally]:
        groups, width = len(self.division.names), self.width
        cell_of = segment_of * groups + self.division.group_of
        sizes = np.bincount(cell_of[self.answered], minlength=segments * groups)
        totals = sizes.reshape(segments, groups).astype(float)
        counts, alike = (
            np.bincount(cell_of[units] * width + reasons, weights, totals.size * width).reshape(segments, groups, width)
            for units, reasons, weights in (self._pairs, self._alike)
        )
        return [
            Tally(*parts)
            for parts in zip(counts.astype(float), np.minimum(alike, totals[:, :, None]), totals, strict=True)
        ]


def shares(counts: Doubles, total: float) -> list[Share]:
    figures = np.array([counts / max(total, 1), *wilson_interval(counts, total)]).round(6)
    return list(map(Share, counts.astype(int).tolist(), *figures.tolist()))


def _measure(count: int, total: float) -> Measure | None:
    return Measure(count, total / count, total) if count else None
