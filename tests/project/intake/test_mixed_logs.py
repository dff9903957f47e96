from collections import Counter

import pytest

from intentry.core.records import Dataset, Record
from intentry.project.project import Project
from intentry.text.masking import mask
from tests.mixed_requests import texts


@pytest.fixture
def project(tmp_path):
    with Project(tmp_path / "p.db", create=True) as made:
        yield made


def add(project, rows, **fields):
    records = [row if isinstance(row, Record) else Record(row) for row in rows]
    report = project.import_datasets([Dataset(name="log", format="csv", records=records, **fields)])
    return report, " ".join(report.remarks)


def tokens(project, text):
    corpus = project.workspace.corpus()
    return corpus.tokens[corpus.texts.index(text)]


def test_the_import_says_that_a_log_is_mixed_and_english_rules_touch_only_english(project):
    report, notes = add(project, texts("en", "de"))
    assert report.languages == {"en": 0.6, "de": 0.4}
    assert "mixed: English 60%, German 40%" in notes
    assert tokens(project, "I wanna pay my electricity bill") == "i want to pay my electricity bill"
    assert tokens(project, "er sagt mein Paket kommt um acht") == "er sagt mein paket kommt um <number>"


def test_a_later_file_makes_a_project_mixed_until_it_is_undone(project):
    assert add(project, texts("en"))[1] == ""
    report, notes = add(project, texts("es"))
    assert "mixed: English 60%, Spanish 40%" in notes
    assert project.workspace.text_settings().overall_language == "mul"
    project.history.undo(report.outcome.event)
    assert project.workspace.text_settings().overall_language == "en"


def test_a_declared_language_wins_also_when_the_families_are_found_again(project):
    add(project, [Record("um I wanna pay", language="de-DE"), Record("um I wanna pay", language="en")])
    add(project, ["what is the time"], language="es")
    for _ in range(2):
        assert project.workspace.corpus().languages == ["de", "en", "es"]
        project.rules.accept("thing", ["time"])


def test_the_languages_can_be_set_and_detected_again(project):
    add(project, texts("en", "de"))
    project.rules.set_language("de")
    assert set(project.workspace.corpus().languages) == {"de"}
    project.rules.set_language("auto")
    assert Counter(project.workspace.corpus().languages) == {"en": 9, "de": 6}


def test_search_and_masking_work_in_every_language_of_a_log(project):
    add(project, [*texts("en", "de", "es"), private := "meine Nummer ist 030 1234 5678, bitte rufen Sie mich an"])
    assert [project.search(word).total for word in ("order", "Rechnung", "factura")] == [3, 2, 2]
    assert "1234" not in mask(private) + tokens(project, private)


def test_a_request_and_a_report_are_different_families(project, shared):
    project.import_files(shared / "cases" / "request-or-report.csv")
    assert project.stats().families == 6
