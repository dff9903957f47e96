import openpyxl
import pytest
from hypothesis import given
from hypothesis import strategies as st

from intentry.core.cells import add_table, new_workbook, protect, restore


@given(st.text("'=+-@ \t\ra＝", max_size=5))
def test_a_protected_text_is_no_formula_and_is_restored(text):
    assert not protect(text).lstrip().startswith(tuple("=+-@＝"))
    assert restore(protect(text)) == text


def test_ordinary_text_is_left_alone():
    for text in ("pay", "'tis the season", "a=b", ""):
        assert protect(text) == restore(text) == text


def test_strings_in_a_workbook_are_text_however_they_are_written(tmp_path):
    with new_workbook(tmp_path / "a.xlsx") as workbook:
        sheet = add_table(workbook, "S", {"=title": 9, "n": 9}, [["=1+1", 2]])
        sheet.write_row(2, 0, ["{=1}", "https://example.com"])
    rows = list(openpyxl.load_workbook(tmp_path / "a.xlsx").active)
    assert [[cell.data_type for cell in row] for row in rows] == [["s", "s"], ["s", "n"], ["s", "s"]]
    assert rows[2][1].hyperlink is None


def test_a_workbook_that_fails_leaves_no_file(tmp_path):
    with pytest.raises(KeyboardInterrupt), new_workbook(tmp_path / "a.xlsx"):
        raise KeyboardInterrupt
    assert not list(tmp_path.iterdir())
