"""LibreOffice opens the workbooks and the Word guide, and we read the workbooks that it saves."""

import shutil
import subprocess
from datetime import UTC, datetime

import openpyxl
import pytest

from intentry import Project
from intentry.formats import read
from tests.conftest import require

TEXTS = ["pay my bill", "=1+1", "007", "1/2", "-pay <b>now</b> & then", "청구서 😀", "two\nlines"]
WORKBOOKS = ["export.xlsx", "workbook.xlsx", "sheet.xlsx"]
MONTHS = {"March": [("pay my bill", "pay", 3), ("close it", "close", 3)], "April": [("où est ma carte", "card", 4)]}


@pytest.fixture(scope="module")
def ours(tmp_path_factory):
    folder = tmp_path_factory.mktemp("office")
    log = "".join(f'"{text}",{"pay" if number % 2 == 0 else ""}\n' for number, text in enumerate(TEXTS))
    (folder / "log.csv").write_text(f"text,intent\n{log}")
    with Project(folder / "calls.intentry", create=True) as project:
        project.import_files([folder / "log.csv"], language="en")
        project.intents.edit("pay", description="Wants to pay <now> & in full.")
        project.export("xlsx", folder / "export.xlsx")
        for name, file in [("workbook", "workbook.xlsx"), ("sheet", "sheet.xlsx"), ("guide-word", "guide.docx")]:
            project.reports.write(name, folder / file)
    book = openpyxl.Workbook()
    book.remove(book.active)
    for title, rows in MONTHS.items():
        sheet = book.create_sheet(title)
        sheet.append(["text", "intent", "date"])
        for text, intent, month in rows:
            sheet.append([text, intent, datetime(2026, month, 1, 9, 30)])
    book.save(folder / "months.xlsx")
    return folder


@pytest.fixture(scope="module")
def saved(ours):
    """Each file as LibreOffice saves it after opening it. A run converts to one format only, so there are two."""
    soffice = require(shutil.which("soffice"), "LibreOffice on PATH")
    command = [soffice, f"-env:UserInstallation={(ours / 'profile').as_uri()}", "--headless", "--outdir", "saved"]
    for format, files in [("xlsx", [*WORKBOOKS, "months.xlsx"]), ("txt:Text (encoded):UTF8", ["guide.docx"])]:
        subprocess.run([*command[:3], "--convert-to", format, *command[3:], *files], cwd=ours, check=True)
    return ours / "saved"


def cells(path):
    book = openpyxl.load_workbook(path)
    return {
        sheet.title: {(it.coordinate, it.data_type, it.value) for row in sheet for it in row if it.value is not None}
        for sheet in book
    }


@pytest.mark.parametrize("name", WORKBOOKS)
def test_every_cell_keeps_its_value_and_type(ours, saved, name):
    assert cells(saved / name) == cells(ours / name)
    assert "f" not in {kind for sheet in cells(saved / name).values() for _, kind, _ in sheet}


def test_our_export_reads_back_after_a_save(ours, saved):
    records = read(saved / "export.xlsx")[0].records
    assert [record.text for record in records] == TEXTS
    assert records == read(ours / "export.xlsx")[0].records


def test_the_sheet_keeps_its_drop_down(saved):
    (validation,) = openpyxl.load_workbook(saved / "sheet.xlsx")["Utterances"].data_validations.dataValidation
    assert validation.formula1.startswith("Intents!")


def test_the_word_guide_has_its_intent_and_examples(saved):
    text = (saved / "guide.txt").read_text(encoding="utf-8-sig")
    assert "Wants to pay <now> & in full." in text
    assert "pay my bill" in text


def test_each_sheet_of_its_workbook_is_imported(saved, tmp_path):
    with Project(tmp_path / "calls.intentry", create=True) as project:
        assert [file.added for file in project.import_files([saved / "months.xlsx"], language="en").files] == [2, 1]
    assert [(it.text, *it.intents, it.said_at) for sheet in read(saved / "months.xlsx") for it in sheet.records] == [
        (text, intent, datetime(2026, month, 1, 9, 30, tzinfo=UTC).timestamp())
        for rows in MONTHS.values()
        for text, intent, month in rows
    ]
