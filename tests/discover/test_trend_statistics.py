from datetime import UTC, date, datetime

import numpy as np
import pytest
from scipy.special import ndtr
from scipy.stats import fisher_exact

from intentry.discover.geometry import unit_rows
from intentry.discover.trends.changes import Tally, changes_over_time, differences, standard_errors
from intentry.discover.trends.novelty import find_novelties
from intentry.discover.trends.periods import Period, periods_of, suitable_period

USUAL = np.array([0.08, 0.3, *np.full(20, 0.031)])


def drawn(seed, planted, size=700):
    """A group for each of the first reason's shares. The others give way to it."""
    shares = [[share, *USUAL[1:] * (1 - share) / (1 - USUAL[0])] for share in planted]
    counts = np.random.default_rng(seed).multinomial(size, shares).astype(float)
    return Tally(counts, counts, counts.sum(axis=1))


def found(tally, partial=(), segments=()):
    changes = changes_over_time(tally, np.isin(range(len(tally.totals)), partial), segments)
    return [(it.reason, it.kind, list(it.inside), it.segment) for it in changes]


def together(*tallies):
    return Tally(*(sum(parts) for parts in zip(*tallies, strict=True)))


@pytest.mark.parametrize("cells", [(56, 700, 112, 700), (0, 1400, 9, 700), (3, 5000, 3, 60), (40, 90, 70, 100)])
def test_the_test_is_close_to_fishers_exact_one(cells):
    before, of_before, after, of_after = cells
    exact = fisher_exact([[after, of_after - after], [before, of_before - before]], "greater").pvalue
    assert 0.5 < ndtr(-standard_errors(*np.array(cells, float))) / exact < 3


@pytest.mark.parametrize(("groups", "size"), [(3, 700), (90, 23), (12, 30_000)])
def test_false_alarms_are_rare_across_all_reasons_periods_and_segments(groups, size):
    halves = ([drawn([seed, half], [0.08] * groups, size // 2) for half in (0, 1)] for seed in range(25))
    assert sum(bool(found(together(*both), segments=both)) for both in halves) <= 2


@pytest.mark.parametrize(
    ("planted", "partial", "expected"),
    [
        ([0.08, 0.08, 0.16], (), [(0, "rose", [2], None)]),
        ([0.08, 0.08, 0.2, 0.2, 0.2], (), [(0, "rose", [2, 3, 4], None)]),
        ([0.08, 0.08, 0.6], (), [(0, "rose", [2], None)]),  # and every other share has halved
        ([0.2, 0.2, 0.08], (), [(0, "fell", [2], None)]),
        ([0.08, 0.25, 0.08, 0.08], (), [(0, "peaked", [1], None)]),
        ([0.08, 0.08, 0.2], (2,), [(0, "rose", [2], None)]),
        ([0.08, 0.2, 0.08], (2,), [(0, "rose", [1, 2], None)]),
    ],
)
def test_a_change_is_found_with_its_start(planted, partial, expected):
    assert found(drawn(0, planted), partial) == expected


@pytest.mark.parametrize(("planted", "partial"), [([0.2, 0.2, 0.05], 2), ([0.2, 0.05, 0.05], 0)])
def test_no_fall_rests_on_a_partial_period(planted, partial):
    assert "fell" not in [kind for _, kind, *_ in found(drawn(0, planted), [partial])]


def test_an_old_change_does_not_hide_a_recent_one():
    changes = found(drawn(0, [0.03] * 4 + [0.2] * 6 + [0.32] * 2))
    assert sorted(inside[0] for _, _, inside, _ in changes) == [4, 10]


def test_weekends_and_trifles_are_no_news():
    assert found(drawn(0, ([0.08] * 3 + [0.16] * 2 + [0.08] * 2) * 8, 2000)) == []
    assert found(drawn(0, [0.08, 0.08, 0.088], 200_000)) == []


def test_a_change_is_placed_in_a_segment_only_if_it_is_confined_to_it():
    rising, also_rising, flat = drawn(1, [0.08, 0.08, 0.3]), drawn(6, [0.08, 0.08, 0.3]), drawn(2, [0.08] * 3)
    for other, segment in ((flat, 1), (also_rising, None), (drawn(3, [0, 0, 0]), None)):
        assert found(together(other, rising), segments=[other, rising]) == [(0, "rose", [2], segment)]
    small, large = drawn(4, [0.08, 0.08, 0.35], 150), drawn(5, [0.08] * 3, 5000)
    assert found(together(small, large), segments=[small, large]) == [(0, "rose", [2], 0)]


def test_a_change_must_also_show_where_all_is_measured_alike():
    assert found(drawn(0, [0.2, 0.2, 0.08])._replace(alike=drawn(0, [0.08] * 3).counts)) == []


def test_groups_with_no_order_are_each_compared_with_the_rest():
    assert (0, range(1, 2)) in [(it.reason, it.inside) for it in differences(drawn(0, [0.08, 0.16, 0.08]))]
    assert differences(drawn(0, [0.08] * 3)) == []


def office_hours(first, last, weekends=True):
    days = np.arange(np.datetime64(first), np.datetime64(last) + 1)
    days = days if weekends else days[np.is_busday(days)]
    return (days.astype(float)[:, None] * 86_400 + 3600 * np.arange(9, 17)).ravel()


@pytest.mark.parametrize(
    ("times", "period", "partial"),
    [
        (office_hours("2026-05-01", "2026-07-31"), "month", [False, False, False]),
        (office_hours("2026-05-20", "2026-07-10"), "month", [True, False, True]),
        (office_hours("2026-07-06", "2026-07-17"), "week", [False, True]),
        (office_hours("2026-07-06", "2026-07-17", weekends=False), "week", [False, False]),
        (office_hours("2026-07-06", "2026-07-08"), "day", [False, False, False]),
        (office_hours("2026-07-06", "2026-07-08")[:-4], "day", [False, False, True]),
        (office_hours("2026-07-06", "2026-07-08")[::8] // 86_400 * 86_400, "day", [False, False, False]),
    ],
)
def test_a_period_is_partial_if_its_usual_traffic_is_missing(times, period, partial):
    assert periods_of(times, Period(period)).partial.tolist() == partial


@pytest.mark.parametrize("period", Period)
def test_each_time_is_in_the_period_that_the_calendar_gives(period):
    times = np.random.default_rng(0).uniform(1.76e9, 1.8e9, 300)
    periods = periods_of(times, period)
    assert [period.name_of(periods.starts[at]) for at in periods.of_times] == [
        period.name_of(datetime.fromtimestamp(it, UTC).date()) for it in times
    ]
    assert Period.WEEK.name_of(date(2027, 1, 1)) == "2026-W53"


def test_a_stray_date_does_not_choose_the_period():
    assert suitable_period(np.append(office_hours("2026-07-01", "2026-07-28"), 1e9)) == Period.WEEK


@pytest.mark.parametrize(
    ("earlier", "recent", "is_new"), [(0, 22, True), (0, 300, True), (60, 90, False), (14, 80, False), (0, 0, False)]
)
def test_a_group_is_new_only_if_it_was_absent_and_not_if_it_only_grew(earlier, recent, is_new):
    random = np.random.default_rng(0)
    topic_of = np.concatenate([random.integers(1, 12, 900), np.zeros(earlier + recent, int)])
    is_recent = np.concatenate([np.arange(900) % 3 == 0, np.arange(earlier + recent) >= earlier])
    centres = random.normal(size=(12, 48))
    centres[0] = 0.6 * centres[0] + centres[1]  # a near neighbour
    points = unit_rows((centres[topic_of] + 0.6 * random.normal(size=(len(topic_of), 48))).astype(np.float32))
    rows = np.arange(len(points))
    novelties = find_novelties(points, rows, rows, [is_recent])
    assert len(novelties) == is_new
    for novelty in novelties:
        assert (topic_of[novelty.requests] == 0).sum() >= 0.85 * max(recent, len(novelty.requests))
    # One caller who says it again and again is no trend.
    assert find_novelties(points, rows, np.where(topic_of == 0, len(rows), rows), [is_recent & (earlier == 0)]) == []
