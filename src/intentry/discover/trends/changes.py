"""Which shares changed, when and in which segment, with one budget of false alarms for all of them."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from typing import Literal, NamedTuple

import numpy as np
from scipy.special import ndtri, rel_entr

from intentry.core.arrays import Bools, Doubles, Ints

Kind = Literal["rose", "fell", "peaked", "higher"]

# The chance that a log in which nothing changed gets any alarm of each sort.
_FALSE_STEPS, _FALSE_PEAKS, _FALSE_IN_SEGMENTS = 0.035, 0.005, 0.01
_FALSE_SEGMENT = 0.025  # that a change which happened everywhere is laid at one segment's door
_FEWEST = 5  # conversations: a rarer reason cannot show a change, so it takes none of the budget
_LEAST_ODDS_RATIO = 1.25  # in a large log, chance explains nothing, and yet 10% to 11% is no news
_PEAK_LENGTHS = (1, 2, 3, 5, 8, 14, 28)
_STILL_CLEAR = 2.5  # standard errors, for a second look at a change that has been found
_ENOUGH_FOR_SCATTER = 6  # periods


class Tally(NamedTuple):
    """A row for each group, and a column for each reason."""

    counts: Doubles
    alike: Doubles
    """The counts as they would be, had one machine answered everything. A change must show in both."""
    totals: Doubles


@dataclass(frozen=True)
class Deviation:
    """One reason's share in some groups, against its share in others."""

    reason: int
    kind: Kind
    inside: range
    span: range
    """The groups inside and those that they are compared with."""
    strength: float
    needed: float
    """Both are in standard errors."""
    segment: int | None = None

    def sides(self, values: Doubles) -> Doubles:
        """The sums of a value outside and inside."""
        inside = values[self.inside.start : self.inside.stop].sum(axis=0)
        return np.array([values[self.span.start : self.span.stop].sum(axis=0) - inside, inside])

    def shares(self, tally: Tally) -> Doubles:
        return self.sides(tally.counts[:, self.reason]) / self.sides(tally.totals)

    @property
    def sign(self) -> int:
        return -1 if self.kind == "fell" else 1


def changes_over_time(tally: Tally, partial: Bools, segments: Sequence[Tally] = ()) -> list[Deviation]:
    """The groups are in order. No fall rests on a `partial` one, which may be the first or the last."""
    found = _unexplained(_scan(tally, partial, 1), tally)
    changes, moved = [_placed(it, tally, segments) for it in found], {it.reason for it in found}
    local = [
        replace(change, segment=number)
        for number, segment in enumerate(segments)
        for change in _unexplained(_scan(segment, partial, _FALSE_IN_SEGMENTS / _FALSE_STEPS / len(segments)), segment)
        if _sets_apart(change, tally, segment) > -ndtri(_FALSE_SEGMENT / len(segments))
    ]
    for change in sorted(local, key=lambda it: -it.strength):
        if change.reason not in moved:
            moved.add(change.reason)
            changes.append(change)
    return changes


def differences(tally: Tally) -> list[Deviation]:
    """The groups have no order. For each reason, the group in which it is most clearly commoner than elsewhere."""
    groups, reasons = len(tally.totals), _common(tally)
    if groups < 2 or not len(reasons):
        return []
    starts, needed = np.arange(groups), -ndtri(_FALSE_STEPS / groups / len(reasons))
    return list(_best(tally, reasons, "higher", range(groups), (starts, starts + 1), np.full(reasons[-1] + 1, needed)))


def standard_errors(before: Doubles, of_before: Doubles, after: Doubles, of_after: Doubles) -> Doubles:
    """How far a share has risen: the root of a G test with Yates's correction, which is close to Fisher's exact test
    even for the small counts at which the usual z test cries wolf."""
    counts, totals = before + after, of_before + of_after
    pooled = counts / np.maximum(totals, 1)
    surplus = after - pooled * of_after
    surplus = np.sign(surplus) * (np.abs(surplus) - 0.5).clip(min=0)
    half = sum(
        rel_entr((size * share + sign * side * surplus).clip(min=0), size * share)
        for size, side in ((of_before, -1), (of_after, 1))
        for share, sign in ((pooled, 1), ((1 - pooled).clip(min=0), -1))
    )
    return np.asarray(np.sign(surplus) * np.sqrt(2 * np.maximum(half, 0)))


def _scan(tally: Tally, partial: Bools, budget: float) -> list[Deviation]:
    """Each reason's clearest change, and then the clearest since that one, and so on."""
    groups, reasons = len(partial), _common(tally)
    if groups < 2 or not len(reasons):
        return []
    for_step = -ndtri(budget * _FALSE_STEPS / 2 / (groups - 1) / len(reasons))
    for_peak = -ndtri(budget * _FALSE_PEAKS / max(len(_peaks(range(groups))[0]), 1) / len(reasons))
    scatter, found, pending = _scatter(tally), [], {0: reasons}
    while pending:
        some, span = pending.pop(first := min(pending)), range(first, groups)
        whole = range(max(first, int(partial[0])), groups - int(partial[-1]))
        candidates = [
            *_best(tally, some, "rose", span, _steps(span), for_step * scatter),
            *_best(tally, some, "fell", whole, _steps(whole), for_step * scatter),
            *_best(tally, some, "peaked", span, _peaks(range(first, whole.stop)), for_peak * scatter),
        ]
        for it in {it.reason: it for it in sorted(candidates, key=lambda it: it.strength)}.values():
            found.append(it)
            since = it.inside.stop if it.kind == "peaked" else it.inside.start
            pending[since] = np.append(pending.get(since, reasons[:0]), it.reason)
    return found


def _best(
    tally: Tally, reasons: Ints, kind: Kind, span: range, runs: tuple[Ints, Ints], needed: Doubles
) -> Iterator[Deviation]:
    """For each of these reasons, the run of groups that stands out most, if it does so by as much as is needed."""
    starts, stops = runs
    if len(starts):
        some = Tally(tally.counts[:, reasons], tally.alike[:, reasons], tally.totals)
        strengths = _strengths(some, span, starts, stops, -1 if kind == "fell" else 1, needed[reasons])
        for column in np.flatnonzero(strengths.max(axis=0) > needed[reasons]).tolist():
            reason, at = int(reasons[column]), strengths[:, column].argmax()
            yield Deviation(reason, kind, range(starts[at], stops[at]), span, strengths[at, column], needed[reason])


def _steps(span: range) -> tuple[Ints, Ints]:
    starts = np.arange(span.start + 1, span.stop)
    return starts, np.full(len(starts), span.stop)


def _peaks(span: range) -> tuple[Ints, Ints]:
    """Runs of groups with some on either side."""
    starts = [np.arange(span.start + 1, span.stop - length) for length in _PEAK_LENGTHS]
    return np.concatenate(starts), np.concatenate([it + n for it, n in zip(starts, _PEAK_LENGTHS, strict=True)])


def _strengths(tally: Tally, span: range, starts: Ints, stops: Ints, sign: int, needed: Doubles) -> Doubles:
    """For each run of groups and each reason, how clearly its share is above (or below) that of the rest of `span`."""
    counts, alike, totals = (np.insert(values.cumsum(axis=0), 0, 0, axis=0) for values in tally)
    inside, total = totals[stops] - totals[starts], max(totals[span.stop] - totals[span.start], 1)
    pooled = (counts[span.stop] - counts[span.start]) / total
    # The plain z test is quick, and the better test never gives more than root two times as much.
    surplus = sign * (counts[stops] - counts[starts] - np.outer(inside, pooled))
    spread = np.sqrt(inside * (1 - inside / total)), np.sqrt((pooled * (1 - pooled)).clip(min=0))
    runs, reasons = np.nonzero(surplus > np.outer(spread[0], spread[1] * needed / np.sqrt(2)))

    def sides(running: Doubles) -> tuple[Doubles, Doubles, Doubles, Doubles]:
        after = running[stops[runs], reasons] - running[starts[runs], reasons]
        return (running[span.stop] - running[span.start])[reasons] - after, total - inside[runs], after, inside[runs]

    before, of_before, after, of_after = sides(counts)
    odds = after * (of_before - before), before * (of_after - after)
    clear = np.minimum(sign * standard_errors(*sides(counts)), sign * standard_errors(*sides(alike)))
    strengths = np.zeros(surplus.shape)
    strengths[runs, reasons] = clear * (odds[sign < 0] > _LEAST_ODDS_RATIO * odds[sign > 0])
    return strengths


def _scatter(tally: Tally) -> Doubles:
    """How many times more than chance each share surely varies from one period to the next, as at weekends."""
    counts, totals = tally.counts, tally.totals[:, None]
    if len(totals) < _ENOUGH_FOR_SCATTER:
        return np.ones(counts.shape[1])
    squares = standard_errors(counts[:-1], totals[:-1], counts[1:], totals[1:]) ** 2
    usual = np.sort(squares, axis=0)[:-2]  # a peak makes two jumps
    ratio = usual.mean(axis=0) / (1 + np.sqrt(3 / len(usual)))
    return np.asarray(np.sqrt(ratio.clip(min=1)))


def _unexplained(changes: Sequence[Deviation], tally: Tally) -> list[Deviation]:
    """When one reason surges, every other's share shrinks. Those are kept only if they moved among the rest too."""
    kept: list[Deviation] = []
    for change in sorted(changes, key=lambda it: (-round(it.strength, 6), -it.sign)):
        counts, totals = change.sides(tally.counts), change.sides(tally.totals)
        moved = counts[1] / totals[1] - counts[0] / totals[0]
        opposed = list({it.reason for it in kept if moved[it.reason] * change.sign < 0})
        own, rest = counts[:, change.reason], totals - counts[:, opposed].sum(axis=1)
        overlap = (rest < own).any()  # conversations with several reasons were taken away twice
        if overlap or change.sign * standard_errors(own[0], rest[0], own[1], rest[1]) >= change.needed:
            kept.append(change)
    return kept


def _placed(change: Deviation, tally: Tally, segments: Sequence[Tally]) -> Deviation:
    """With the segment that it is confined to, if there is one."""
    apart = [_sets_apart(change, tally, segment) for segment in segments]
    if apart and max(apart) > -ndtri(_FALSE_SEGMENT / len(segments)):
        return replace(change, segment=int(np.argmax(apart)))
    return change


def _sets_apart(change: Deviation, tally: Tally, segment: Tally) -> float:
    """By how many standard errors it is larger in the segment than elsewhere, or 0 unless it is clear only there.

    Ratios are compared, so a reason that only one queue ever takes is not said to have changed in that queue.
    """
    counts, totals = change.sides(segment.counts[:, change.reason]), change.sides(segment.totals)
    others, of_others = change.sides(tally.counts[:, change.reason]) - counts, change.sides(tally.totals) - totals
    here, elsewhere = (standard_errors(n[0], of[0], n[1], of[1]) for n, of in ((counts, totals), (others, of_others)))
    if not (totals.all() and of_others.all() and change.sign * here > _STILL_CLEAR > change.sign * elsewhere):
        return 0.0
    cells, sizes = np.array([counts, others]) + 0.5, np.array([totals, of_others]) + 0.5
    growth = np.diff(np.log(cells / sizes))[:, 0]
    return float(change.sign * (growth[0] - growth[1]) / np.sqrt(max((1 / cells - 1 / sizes).sum(), 1e-9)))


def _common(tally: Tally) -> Ints:
    return np.flatnonzero(tally.counts.sum(axis=0) >= _FEWEST)
