"""On a project that has labels, clusters and personal data."""

import json
import shutil

import openpyxl
import pytest
from typer.testing import CliRunner

from benchmarks.harness import records
from intentry.cli.app import app
from intentry.core.errors import InputError, NotFoundError, TooFewExamplesError
from intentry.core.records import Dataset, Mark, Record
from intentry.project.project import Project
from intentry.text.masking import personal_data
from tests.begun.project import build_begun

CHARGERS = [
    f"{opening} {thing}"
    for opening in ("i need a", "how do i install a", "is there a rebate for a", "what does it cost to fit a")
    for thing in ("charger for my electric car", "car charging point", "home charging station for my car")
]


@pytest.fixture(scope="module")
def built(tmp_path_factory):
    path = tmp_path_factory.mktemp("demo") / "demo.db"
    build_begun(path)
    return path


@pytest.fixture
def demo(built, tmp_path):
    with Project(shutil.copy(built, tmp_path)) as project:
        yield project


def add_source(project, name, rows):
    project.import_datasets([Dataset(name=name, format="csv", records=rows)])


def cells(path, sheet):
    header, *rows = openpyxl.load_workbook(path)[sheet].values
    return [dict(zip(header, row, strict=True)) for row in rows]


def test_the_summary_counts_as_the_records_do(demo, tmp_path):
    summary, rows = demo.reports.summary(tmp_path / "summary.html"), demo.records()
    assert sum(summary.progress.values()) == len(rows)
    assert summary.sources[0].labelled == sum(bool(record.intents) for record in rows)
    assert summary.intents[0].labelled == sum("pay_bill" in record.intents for record in rows)
    assert summary.clusters[0].name in (tmp_path / "summary.html").read_text(encoding="utf-8")


def test_the_workbook_is_whole_masked_and_runs_no_formula(demo, tmp_path):
    add_source(demo, "odd.csv", [Record("=1+1")])
    run = demo.train(encoder="none")
    demo.reports.workbook(path := tmp_path / "book.xlsx")

    utterances = cells(path, "Utterances")
    assert [row["id"] for row in utterances] == [record.id for record in demo.records()]
    assert (utterances[-1]["text"], utterances[-1]["source"]) == ("=1+1", "odd.csv")
    assert len(cells(path, "Clusters")) == demo.clusters.list().total
    assert len(cells(path, "Test log")) == run.report.utterances
    assert {row["intent"] for row in cells(path, "Last test")} <= {row["intent"] for row in cells(path, "Intents")}
    everything = [cell for sheet in openpyxl.load_workbook(path) for row in sheet for cell in row]
    assert not [cell.value for cell in everything if cell.data_type == "f"]
    assert not [it.value for it in everything if any(s in str(it.value) for s in ("okafor", "555-01", "example.com"))]
    assert demo.reports.summary().last_test.outcomes["Routed rightly"] == run.headline.routing.right


def test_a_sheet_comes_back_as_labels_and_adds_no_rows(demo, tmp_path):
    before = {record.id: record for record in demo.records()}
    demo.reports.sheet(path := tmp_path / "sheet.xlsx", size=10_000)
    rows = cells(path, "Utterances")
    families = [before[row["id"]].family for row in rows]
    assert len(set(families)) == len(families)
    assert not {it.family for it in before.values() if it.intents or it.mark} & set(families)
    assert not [row["text"] for row in rows if personal_data(row["text"]) and "[" not in row["text"]]

    masked = next(number for number, row in enumerate(rows) if "[name]" in row["text"])
    book = openpyxl.load_workbook(path)
    book["Utterances"].cell(2, 3, "(out of scope)")
    book["Utterances"].cell(masked + 2, 3, "gas_leak")
    book.save(path)
    demo.import_files(path)
    after = {record.id: record for record in demo.records()}
    assert [it.text for it in after.values()] == [it.text for it in before.values()]
    assert after[rows[0]["id"]].mark == Mark.OUT_OF_SCOPE
    assert after[rows[masked]["id"]].intents == ("gas_leak",)


def test_sheets_for_two_labellers_follow_on(demo, tmp_path):
    def ids(**options):
        demo.reports.sheet(tmp_path / "sheet.xlsx", **options)
        return [row["id"] for row in cells(tmp_path / "sheet.xlsx", "Utterances")]

    assert ids(size=5) + ids(size=5, skip=5) == ids(size=10)
    with pytest.raises(TooFewExamplesError, match="after the first"):
        ids(skip=10**30)


def test_a_comparison_finds_the_new_topic_and_the_intent_that_grew(demo, built, tmp_path):
    usual = [Record(record.text, record.intents) for record in demo.records()[::-7]]
    add_source(demo, "june.csv", [*usual, *[Record("i smell gas", ("gas_leak",))] * 30, *map(Record, CHARGERS * 2)])
    clusters = demo.clusters.list()
    found = demo.reports.compare(path=tmp_path / "both.html")
    assert (found.first.name, found.second.name, found.by_detector) == ("calls.csv", "june.csv", False)
    assert (found.intents[0].name, found.intents[0].clear) == ("gas_leak", True)
    assert any(set(cluster.examples) <= set(CHARGERS) for cluster in found.new_clusters)
    assert len(found.new_clusters) <= 3
    assert demo.clusters.list() == clusters


def test_the_month_that_was_trained_on_does_not_look_better_for_it(shared, tmp_path, monkeypatch):
    monkeypatch.setenv("INTENTRY_ENCODER", "none")
    calls = records("dstc11-insurance", "train")
    with Project(tmp_path / "calls.db", create=True) as project:
        add_source(project, "may.csv", calls[0:700:2])
        add_source(project, "june.csv", [Record(call.text) for call in calls[1:700:2]])
        project.train()
        found = project.reports.compare("may.csv", "june.csv")
    assert found.by_detector
    assert found.rejections.counts[0] > 0
    assert [it for it in (found.rejections, *found.intents) if it.clear] == []
    assert not found.new_clusters


def test_mistakes_are_named(demo, tmp_path):
    for error, words, call in [
        (TooFewExamplesError, "two sources", demo.reports.compare),
        (InputError, "Name both", lambda: demo.reports.compare("calls.csv")),
        (InputError, "with itself", lambda: demo.reports.compare("calls.csv", 1)),
        (NotFoundError, "calls.csv", lambda: demo.reports.compare("calls.csv", "july.csv")),
        (InputError, ".xlsx", lambda: demo.reports.sheet(tmp_path / "sheet.csv")),
        (NotFoundError, "Choose guide", lambda: demo.reports.write("poster", tmp_path / "poster.html")),
    ]:
        with pytest.raises(error, match=words):
            call()


def test_every_listed_document_can_be_written(demo, tmp_path):
    add_source(demo, "june.csv", [Record(text) for text in CHARGERS])
    for document in demo.reports.available():
        demo.reports.write(document.name, tmp_path / document.file_name)
        assert (tmp_path / document.file_name).stat().st_size > 1000


def test_the_commands_write_their_files_and_name_the_next_step(demo, tmp_path):
    add_source(demo, "june.csv", [Record(text) for text in CHARGERS])
    location = str(demo.location)
    for command, name in [("guide", "g.md"), ("report", "s.html"), ("sheet", "s.xlsx"), ("compare-sources", "c.html")]:
        result = CliRunner().invoke(app, [command, location, "-o", str(tmp_path / name)], catch_exceptions=False)
        assert (tmp_path / name).exists()
        assert "Next" in result.stderr
    printed = CliRunner().invoke(app, ["compare-sources", location, "--json"]).stdout
    assert json.loads(printed)["second"].items() >= {"name": "june.csv", "utterances": len(CHARGERS)}.items()
