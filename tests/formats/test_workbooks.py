import datetime
import json

import openpyxl
import pyarrow
import pyarrow.parquet
import pytest

from intentry.core.errors import InputError
from intentry.formats import ReadOptions, read


@pytest.fixture
def workbook(tmp_path):
    def workbook(sheets, touch=lambda book: None):
        book = openpyxl.Workbook()
        book.remove(book.active)
        for name, rows in sheets.items():
            sheet = book.create_sheet(name)
            for row in rows:
                sheet.append(row)
        touch(book)
        book.save(tmp_path / "calls.xlsx")
        return tmp_path / "calls.xlsx"

    return workbook


def test_text_cells_stay_as_typed_and_others_read_as_they_show(workbook):
    rows = [
        ["March"],
        [],
        [None, "Text", "Intent", "day"],
        [None, "007", 3, datetime.datetime(2024, 3, 1)],
        [],
        [None, 12.5, "NA"],
    ]
    (dataset,) = read(workbook({"Sheet": rows}))
    assert [(it.row, it.text, it.intents, it.columns) for it in dataset.records] == [
        (4, "007", ("3",), {"day": "2024-03-01"}),
        (6, "12.5", ("NA",), {"day": ""}),
    ]


def test_a_label_merged_over_rows_belongs_to_each(workbook):
    rows = [["intent", "text"], ["pay", "a"], [None, "b"], [None, "c"]]
    (dataset,) = read(workbook({"S": rows}, lambda book: book["S"].merge_cells("A2:A3")))
    assert [record.intents for record in dataset.records] == [("pay",), ("pay",), ()]


def test_every_visible_sheet_with_a_text_column_is_read(workbook):
    sheets = {
        "Cover": [["Made by", "us"]],
        "May": [["text"], ["a"]],
        "June": [["text"], ["b"]],
        "Old": [["text"], ["c"]],
    }
    path = workbook(sheets, lambda book: setattr(book["Old"], "sheet_state", "hidden"))
    assert [(it.name, it.records[0].text, it.records[0].intents) for it in read(path)] == [
        ("calls.xlsx/May", "a", ()),
        ("calls.xlsx/June", "b", ()),
    ]
    assert read(path, ReadOptions(sheet="old"))[0].records[0].text == "c"
    with pytest.raises(InputError, match="no sheet 'July'"):
        read(path, ReadOptions(sheet="July"))


def test_a_far_corner_is_refused_before_it_fills_the_memory(workbook):
    path = workbook({"S": [["text"], ["a"]]}, lambda book: book["S"].cell(1_000_000, 16_000, "x"))
    with pytest.raises(InputError, match="limit of 50,000,000 cells"):
        read(path)


def test_a_workbook_cut_short_is_called_damaged(workbook, load):
    with pytest.raises(InputError, match="damaged or cut short"):
        load("cut.xlsx", workbook({"S": [["text"], ["a"]]}).read_bytes()[:-100])


def test_open_document(rows, zipped):
    def row(*cells):
        inner = (
            f'<table:table-cell office:value-type="string"><text:p>{it}</text:p></table:table-cell>' for it in cells
        )
        return f"<table:table-row>{''.join(inner)}</table:table-row>"

    content = f'<office:document-content><table:table table:name="S">{row("text", "label")}{row("007", "a")}</table:table></office:document-content>'  # noqa: E501
    files = {"mimetype": "application/vnd.oasis.opendocument.spreadsheet", "META-INF/manifest.xml": "<a/>"}
    assert rows("no-suffix", zipped(files | {"content.xml": content})) == [("007", "a")]


def test_parquet_with_lists_and_with_numbered_classes(tmp_path):
    path = tmp_path / "a.parquet"
    pyarrow.parquet.write_table(pyarrow.table({"text": ["a", None], "labels": [["x", "y"], []], "n": [1, 2]}), path)
    assert [(it.text, it.intents, it.columns) for it in read(path)[0].records] == [
        ("a", ("x", "y"), {"n": "1"}),
        ("", (), {"n": "2"}),
    ]
    about = {"huggingface": json.dumps({"info": {"features": {"label": {"names": ["pay", "close"]}}}})}
    pyarrow.parquet.write_table(pyarrow.table({"text": ["a", "b"], "label": [1, -1]}, metadata=about), path)
    assert [record.intents for record in read(path)[0].records] == [("close",), ()]


CALLS = [[f"c{at}", f"I want to pay bill {at}"] for at in range(4)]
LEGEND = [["care", "The general queue"], ["vip", "The priority queue"]]


@pytest.mark.parametrize("heading", ["Description", "Example", "Text", "Meaning"])
def test_no_sheet_is_chosen_by_a_weak_guess(workbook, heading):
    path = workbook({"Calls": [["Call", "What was said"], *CALLS], "Legend": [["Code", heading], *LEGEND]})
    with pytest.raises(InputError, match="which of the sheets") as refusal:
        read(path)
    assert refusal.value.choices == ("Calls", "Legend")
    assert [len(it.records) for it in read(path, ReadOptions(text_column="What was said"))] == [4]


def test_a_legend_is_not_read_beside_a_log_but_descriptions_of_intents_are(workbook):
    about = [["intent", "description"], ["pay", "To pay a bill."]]
    path = workbook({"Calls": [["Call", "Text"], *CALLS], "Legend": [["Code", "Description"], *LEGEND], "About": about})
    assert [(len(it.records), len(it.intents)) for it in read(path)] == [(4, 0), (0, 1)]
