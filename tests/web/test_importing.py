"""The import's preview, through the API and in Chromium."""

import re

import openpyxl
import pytest
from playwright.sync_api import expect

from benchmarks.browser import press
from intentry import Project
from intentry.formats import limits
from tests.web.driving import button

SAID = ["I want to pay my bill", "my card has not come", "please close my account"]


@pytest.fixture
def project(tmp_path):
    with Project(tmp_path / "new.intentry", create=True, author="tester") as empty:
        yield empty


@pytest.fixture
def save(tmp_path):
    def save(name, lines, encoding="utf-8"):
        (tmp_path / name).write_text("\n".join(lines), encoding=encoding)
        return tmp_path / name

    return save


def choose(visitor, *paths):
    page = visitor.open("/")
    page.locator("input[type=file]").first.set_input_files(paths)
    return page


def finish(page, summary):
    button(page, "Import").click()
    expect(page.get_by_role("status").get_by_text(summary)).to_be_visible()


def test_a_sheet_and_its_column_are_chosen(visitor, project, tmp_path):
    book = openpyxl.Workbook()
    for name, rows in {"Calls": [("Call", "What was said"), *zip("abc", SAID, strict=True)], "Notes": ["xy"]}.items():
        sheet = book.create_sheet(name)
        for row in rows:
            sheet.append(list(row))
    book.save(tmp_path / "calls.xlsx")
    page = choose(visitor, tmp_path / "calls.xlsx")
    page.get_by_label("Sheet").select_option("Calls")
    page.get_by_label("Utterances are in").select_option("What was said")
    expect(page.get_by_text("3 utterances, no labels. All new.")).to_be_visible()
    finish(page, "Imported 3 utterances from calls.xlsx.")
    assert [record.text for record in project.records()] == SAID


def test_each_of_several_files_has_its_own_choices_and_count(visitor, project, save):
    two_labels = save("a.csv", ["text,category,class,date", *(f"{text},x,y,03/04/2026" for text in SAID)])
    no_header = save("b.csv", ["north,where is my parcel", "south,it came broken"])
    page = choose(visitor, two_labels, no_header, save("c.txt", ["where is my parcel", "it came broken", "thanks"]))
    expect(page.get_by_text("2 files need your attention.")).to_be_visible()
    expect(page.get_by_label("Labels are in")).to_have_value("Choose a column")
    page.get_by_label("Labels are in").select_option("class")
    page.get_by_label("Dates are written").select_option("Day first: 31/12")
    page.get_by_label("b.csv").check()
    page.get_by_label("The first row names the columns").uncheck()
    page.get_by_label("Utterances are in").select_option("column 2")
    expect(page.get_by_text("3 utterances, no labels. 1 new, 2 already here.")).to_be_visible()
    expect(page.get_by_text("8 utterances, 3 labelled. 6 new, 2 already here.")).to_be_visible()
    finish(page, "Imported 6 utterances from 3 files.")
    assert [record.intents for record in project.records()] == [("y",)] * 3 + [()] * 3
    assert project.workspace.store.utterances.details([1])[1].said_at == 1_775_174_400


def test_a_file_over_the_limit_is_refused_before_it_is_sent(visitor, save, monkeypatch):
    monkeypatch.setattr(limits, "MAX_BYTES", 2**20)
    page = choose(visitor, save("large.txt", ["a" * 2**20, "b"]))
    expect(page.get_by_text("large.txt holds more than the limit of 1 MB.")).to_be_visible()


def test_the_server_takes_no_larger_upload_than_an_import_does(client):
    headers = {"Content-Length": str(limits.MAX_BYTES + 1)}
    assert client.post("/api/uploads?name=a.txt", content=b"a", headers=headers).status_code == 413


@pytest.mark.parametrize(
    ("name", "content", "options"),
    [
        ("a.csv", "text,category,class\na,b,c\n", ["label_column", "no_labels"]),
        ("a.csv", "speaker,text\nA,hello\nB,pay it\n", ["customer"]),
        ("a.json", '{"train": [{"text": "a"}], "test": [{"text": "b"}]}', ["sheet"]),
        ("a.json", "[" * 100_000, []),
    ],
    ids=range(4),
)
def test_a_problem_offers_its_options_and_names_no_flag_or_path(client, name, content, options):
    upload = client.post("/api/uploads", params={"name": name}, content=content).json()["id"]
    preview = client.post(f"/api/uploads/{upload}/preview", json={"options": {}}).json()
    assert preview["options"] == options and all(preview["choices"][option] for option in options[:1])
    assert preview["problem"].startswith(name) and not re.search(r"--|intentry-uploads", preview["problem"])


def test_a_files_labels_are_taken_as_suggestions_and_decided_by_keyboard(visitor, project, save):
    rows = [f"{text},{intent},{score}" for text, intent, score in zip(SAID, "xyz", (0.9, 0.8, 0.1), strict=True)]
    page = choose(visitor, save("llm.csv", ["text,label,confidence", *rows]))
    page.get_by_label("Take them as").select_option("Suggestions")
    expect(page.get_by_text("3 utterances, no labels, 3 with suggestions")).to_be_visible()
    finish(page, "suggestions of llm.csv for 3")
    page.goto("/suggestions?least=0.5")
    expect(page.locator(".suggestion .utterance")).to_have_text(SAID[:2])
    press(page, "a r")
    expect(page.get_by_text("Nothing waits here")).to_be_visible()
    assert [(it.intents, it.refused) for it in project.records()] == [(("x",), ()), ((), ("y",)), ((), ())]
