from datetime import UTC, datetime

import pytest

from intentry.core.times import times_said

MOMENT = datetime(2026, 3, 14, 15, 9, 26, tzinfo=UTC).timestamp()
MIDNIGHT = datetime(2026, 3, 14, tzinfo=UTC).timestamp()


def days(*cells):
    said = times_said([{"date": cell} for cell in cells])
    return [at and f"{datetime.fromtimestamp(at, UTC):%m-%d}" for at in said]


@pytest.mark.parametrize(
    "cell",
    [
        "2026-03-14 15:09:26",
        "2026-03-14T15:09:26.000Z",
        "2026-03-14T17:09:26+02:00",
        "2026-03-14 15:09:26 UTC",
        "2026/03/14 15:09:26",
        "20260314150926",
        "14.03.2026 15:09:26",
        "Sat 14.03.26 15.09.26",
        "14/3/26 15:09:26",
        "3/14/2026 3:09:26 PM",
        "14-Mar-26 15:09:26",
        "March 14th, 2026 at 10:09:26 AM EST",
        "Sat Mar 14 15:09:26 +0000 2026",
        "Sat, 14 Mar 2026 20:39:26 +05:30",
        "Sat Mar 14 2026 16:09:26 GMT+0100 (Central European Standard Time)",
        "2026. 3. 14. 오후 3:09:26",
        "2026年3月14日 15:09:26",
        "14. März 2026, 15:09:26 Uhr",
        "14 de marzo de 2026 3:09:26 p. m.",
        "14 mars 2026 à 15:09:26",
        "14-MAR-26 03.09.26.000000 PM",
        "[14/Mar/2026:15:09:26 +0000]",
        "2026-03-14_15-09-26",
        "03/14/2026 15:09:26:000",
        "2026-03-14 20:39:26 IST",
        "2026-03-14 11:09:26 ET",
        "2026-03-14 16:09:26 Europe/Berlin",
        "2026-03-14 16:09:26 (UTC+01:00)",
        f"/Date({MOMENT:.0f}000+0100)/",
        "46095.631551",
        f"{MOMENT:.0f}",
        f"{MOMENT:.0f}000",
        f"{MOMENT:.0f}000000",
    ],
)
def test_one_moment_however_it_is_spelt(cell):
    assert times_said([{"Created At": cell}]) == [MOMENT]


def test_day_or_month_first_is_settled_for_the_whole_column():
    assert days("03/04/2026", "13/04/2026", "2026/04/03") == ["04-03", "04-13", "04-03"]
    assert days("03/04/2026", "03/14/2026", "") == ["03-04", "03-14", None]
    assert days("03/03/2026") == ["03-03"]
    assert days("03/04/2026", "03/03/2026") == days("13/04/2026", "04/13/2026") == [None, None]


def test_dates_that_a_spreadsheet_read_in_the_wrong_order_are_put_right():
    assert days("2026-01-04", "2026-12-04", "13/04/2026") == ["04-01", "04-12", "04-13"]
    assert days("2026-04-01", "2026-04-12", "13/04/2026") == ["04-01", "04-12", "04-13"]
    assert days("2026-01-04", "02/04/2026", "13/04/2026") == ["01-04", "04-02", "04-13"]


@pytest.mark.parametrize("cell", ["10:32", "12.5", "340", "monday", "March", "0001-01-01", "n/a", "9" * 400])
def test_what_is_no_whole_date_is_no_time(cell):
    assert times_said([{"time": cell}]) == [None]


@pytest.mark.parametrize(
    ("row", "expected"),
    [
        ({"Date": "14/03/2026", "Time": "3:09:26 pm"}, MOMENT),
        ({"date": "2026-03-14", "start_time": "2026-03-14 15:09:26"}, MOMENT),
        ({"Date": "46095", "Time": "15:09:26"}, MOMENT),
        ({"Date": "2026-03-14 00:00:00", "Time": "15:09:26"}, MOMENT),
        ({"Initiation timestamp (GMT)": "202603141509"}, MOMENT - 26),
        ({"metadata.timestamp": "14.03.2026 15.09"}, MOMENT - 26),
        ({"time": "35", "call_date": "2026-03-14"}, MIDNIGHT),
        ({"updated_at": "2026-03-14", "date_of_birth": "1980-03-14"}, None),
        ({"annotation_id": "1", "created_at": "2026-03-14"}, None),
        ({}, None),
    ],
)
def test_the_column_is_found_by_its_name_and_content(row, expected):
    assert times_said([row]) == [expected]
