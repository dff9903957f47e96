from dataclasses import replace
from datetime import date
from xml.etree import ElementTree

import pytest

from intentry.report import charts
from tests.dated_calls import PHONE, RISING, dated_project


@pytest.fixture(scope="module")
def project(tmp_path_factory):
    with dated_project(tmp_path_factory.mktemp("dated") / "dated.intentry") as made:
        yield made


@pytest.fixture(scope="module")
def trend(project):
    return project.trends.by("month", new=False)


def drawn(shape, kind):
    return [it for it in ElementTree.fromstring(shape.__html__()).iter() if kind in it.get("class", "").split()]


def test_each_point_lies_where_the_axis_says_its_share_is(trend):
    chart = charts.share_chart(trend, RISING)
    floor, _, ceiling = (float(rule.get("y1")) for rule in drawn(chart, "rule"))
    top = float(drawn(chart, "tick")[2].text.removesuffix("%")) / 100
    read = [top * (floor - float(point.get("cy"))) / (floor - ceiling) for point in drawn(chart, "point")]
    assert read == pytest.approx([group.intents[RISING].share for group in trend.groups], abs=0.001)
    assert ["partial" in point.get("class") for point in drawn(chart, "point")] == [False, False, False, True]
    assert RISING in drawn(chart, "framed")[0].get("aria-label")


def test_a_line_breaks_at_a_long_silence_and_has_no_point_for_an_unknown_share(trend):
    first, second, *rest = trend.groups
    groups = [replace(first, start=date(1999, 1, 1)), replace(second, answered=0), *rest]
    chart = charts.share_chart(replace(trend, groups=groups), "pay")
    assert len(drawn(chart, "point")) == 3
    assert drawn(chart, "band")[0].get("d").count("M") == 2


def test_the_summary_leads_with_the_trend_masked_and_with_text_as_text(project, tmp_path):
    project.reports.summary(path := tmp_path / "summary.html")
    page = path.read_text(encoding="utf-8")
    places = [page.index(words) for words in ("What changed", "rose from 5.3%", "<svg", "swallowed", "Labelling")]
    assert places == sorted(places)
    assert PHONE not in page
    assert "<img" not in page
    assert "average over 7 days" in charts.legend(project.reports.summary(by="day").trend)
