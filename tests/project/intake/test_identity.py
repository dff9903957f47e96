"""Which rows of a file the project has already."""

import json
import random
from datetime import datetime, timedelta
from types import SimpleNamespace

import pytest

from intentry import Project
from intentry.formats import ReadOptions
from tests.calls import labelled

PHRASES = [f"{verb} my {thing}" for verb in ("pay", "check", "cancel") for thing in ("bill", "plan", "order")]


def log(month, size, seed=0):
    """(time, text) pairs, of so few phrases that any two logs share them all."""
    draw, start = random.Random(seed + month), datetime(2026, month, 1)
    return [(start + timedelta(seconds=3001 * at + 7), draw.choice(PHRASES)) for at in range(size)]


@pytest.fixture
def project(tmp_path):
    with Project(tmp_path / "p.intentry", create=True) as project:
        yield project


@pytest.fixture
def bring(project, tmp_path):
    def bring(header, rows, name="log.csv", **options):
        (path := tmp_path / name).write_text("\n".join([header, *(",".join(map(str, row)) for row in rows)]))
        report = project.import_files(path, ReadOptions(**options), language="en")
        return SimpleNamespace(added=report.files[0].added, remarks=report.remarks, summary=report.outcome.summary)

    return bring


def test_rows_said_at_other_times_are_other_rows(bring):
    march = log(3, 200)
    bring("time,text", march)
    april = bring("time,text", [(at + timedelta(days=31), text) for at, text in march])
    assert (april.added, april.remarks) == (200, [])


@pytest.mark.parametrize("seed", range(3))
def test_overlapping_exports_in_any_order_hold_each_row_once(project, bring, seed):
    draw, whole, seen = random.Random(seed), log(3, 60, seed), set()
    for _ in range(5):
        rows = draw.sample(whole, draw.randint(1, 30))
        assert bring("time,text,status", [(*row, draw.random()) for row in rows]).added == len(set(rows) - seen)
        seen |= set(rows)
    assert project.stats().utterances == len(seen)


@pytest.mark.parametrize("spelling", ["%d/%m/%Y %H:%M", "%m/%d/%y %I:%M %p", "%d %b %Y"])
def test_a_log_is_known_after_a_spreadsheet_has_respelt_its_times(bring, spelling):
    bring("time,text", log(3, 100))
    assert bring("time,text", [(at.strftime(spelling), text) for at, text in log(3, 110)]).added == 10


def test_dates_that_could_not_be_read_still_tell_rows_apart(bring):
    for day, added in [("03/04/2026", 9), ("05/04/2026", 9), ("03/04/2026", 0)]:
        assert bring("date,text", [(day, text) for text in PHRASES]).added == added


def test_two_queues_logs_of_the_same_days_are_both_kept(bring):
    for seed in (1, 2):
        assert bring("date,text", [(at.date(), text) for at, text in log(3, 200, seed)]).added == 200


def test_call_numbers_may_start_again(bring):
    for month in (3, 4):
        calls = [(call, said) for call, (_, text) in enumerate(log(month, 30)) for said in ("hello", text, "thanks")]
        assert bring("call_id,text", calls).added == 90
    assert bring("call_id,text", calls[30:]).added == 0


def test_a_changed_status_makes_no_new_row(bring):
    for status, added in [("open", 9), ("closed", 0)]:
        assert bring("text,status", [(text, status) for text in PHRASES]).added == added


def test_in_doubt_the_rows_are_kept_and_the_import_says_so(bring):
    bring("text", [(text,) for _, text in log(3, 200)], name="march.csv")
    april = bring("text", [(text,) for _, text in log(4, 40)])
    assert april.added == 40 and "shares most of its texts with march.csv" in april.remarks[0]


def test_labels_for_some_rows_find_them_without_their_times(project, bring):
    bring("time,text", [(at, text) for (at, _), text in zip(log(3, 9), PHRASES, strict=True)])
    assert bring("text,label", [(PHRASES[4], "check"), (PHRASES[0], "pay")]).added == 0
    assert labelled(project) == {1: "pay", 5: "check"}


def test_a_transcript_is_known_under_another_name(bring):
    cues = [("\n00:01.000 --> 00:02.000\n" + text,) for text in PHRASES]
    assert [bring("WEBVTT", cues, name=name).added for name in ("call.vtt", "copy.vtt")] == [9, 0]


def test_a_column_of_ids_counts_where_the_texts_bear_it_out(bring):
    rows = [(at, text) for at, (_, text) in enumerate(log(3, 60))]
    bring("ticket_id,text", rows[:40])
    assert bring("ticket_id,text", rows[20:]).added == 20
    assert bring("ticket_id,text", [(at + 100, text) for at, text in rows]).added == 60
    assert bring("ticket_id,text", [(at, text) for at, (_, text) in enumerate(log(4, 50))]).added == 50


def test_saying_the_order_of_dates_later_gives_the_rows_their_times(project, bring):
    bring("date,text", [("03/04/2026", "pay")])
    report = bring("date,text", [("03/04/2026", "pay")], date_order="day-first")
    assert report.summary == "Imported 0 utterances from log.csv, and times for 1 already here."
    assert project.workspace.store.utterances.details([1])[1].said_at == 1_775_174_400


def test_times_that_spell_their_seconds_are_compared_to_the_second(bring):
    for clock in ("00:00:00", "09:00:00", "09:00:30"):
        assert bring("time,text", [(f"2026-03-01 {clock}", text) for text in PHRASES]).added == 9


@pytest.mark.parametrize("has_times", [True, False])
def test_a_chat_log_with_no_ids_may_grow_under_another_name(bring, has_times):
    turns = [{"role": "user", "content": text} | {"time": str(at) if has_times else None} for at, text in log(3, 12)]
    first, *others = [json.dumps({"messages": [turn]}) for turn in turns]
    bring(first, zip(others[:8]), name="monday.jsonl")
    assert bring(first, zip(others), name="tuesday.jsonl").added == 3


@pytest.mark.parametrize(
    ("column", "first", "second", "added"),
    [
        ("month", "March", "April", 9),
        ("Week", "2026-W10", "2026-W11", 9),
        ("hit_the_ivr", "2026-03-01 10:0{}", "2026-04-01 10:0{}", 9),
        ("ticket_no", "A{}", "B{}", 9),
        ("hit_the_ivr", "2026-03-01 10:0{}:30", "01/03/2026 10:0{}", 0),
        ("exported_at", "2026-03-01", "2026-04-01", 0),
    ],
)
def test_the_same_phrases_of_another_period_are_kept_whatever_its_column_is_called(bring, column, first, second, added):
    counts = [
        bring(f"{column},text", [(cell.format(at), text) for at, text in enumerate(PHRASES)]).added
        for cell in (first, second, second)
    ]
    assert counts == [9, added, 0]
