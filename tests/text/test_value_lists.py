import pytest
from hypothesis import given
from hypothesis import strategies as st

from intentry.text.entities.value_lists import parse_value_list, value_list_text
from intentry.text.patterns import SourceError
from intentry.text.settings import TextSettings

CITIES = {"New York": ["NYC", "Big Apple"], "Washington, DC": ["DC"]}


@pytest.mark.parametrize(
    "text",
    [
        'New York, NYC, Big Apple\n"Washington, DC", DC\n',
        '\ufeff# cities\r\n\r\nNew York,NYC,,\r\n"Washington, DC",DC,,\r\nNew York ,Big  Apple',
        "sep=;\nNew York;NYC;Big Apple\nWashington, DC;DC;\n",
        "New York\tNYC\tBig Apple\nWashington, DC\tDC",
        "New York: NYC, Big Apple\nWashington, DC: DC",
        '```csv\nCities\n\nid,Alias 1,Name,Alias 2,ok\n1,NYC,New York,Big Apple,ok\n2,DC,"Washington, DC",,ok\n```',
        'Value,Synonyms\nNew York,"NYC, Big Apple"\n"Washington, DC",DC',
    ],
)
def test_a_list_reads_the_same_however_it_was_saved(text):
    assert parse_value_list("city", text) == CITIES


def test_a_comma_in_the_first_cell_does_not_hide_the_tabs():
    assert parse_value_list("city", "Washington, DC\tDC\nBoston\t\n") == {"Washington, DC": ["DC"], "Boston": []}


@pytest.mark.parametrize(
    ("text", "line", "column"), [('Boston\nYork, "NYC\nAustin', 2, 7), ("\n# none\n", 1, 1), ("Boston,BOS\n,NYC", 2, 1)]
)
def test_a_mistake_gets_its_line_and_column(text, line, column):
    with pytest.raises(SourceError) as raised:
        parse_value_list("city", text)
    assert (raised.value.line, raised.value.column) == (line, column)


cells = st.text('ab ,;|:="#', min_size=1, max_size=6).map(lambda text: " ".join(text.split())).filter(bool)
cells |= st.sampled_from(["value", "synonyms"])


@given(st.dictionaries(cells, st.lists(cells, max_size=2, unique=True), min_size=1, max_size=4))
def test_a_list_that_is_written_reads_back(values):
    assert parse_value_list("list", value_list_text(values)) == values


def test_imported_lists_add_to_those_that_are_there():
    before = TextSettings(value_lists={"pizza_size": {"large": ["big"]}})
    after = before.with_value_lists({"pizza size": {"large": ["huge", "big"], "small": []}})
    assert after.value_lists == {"pizza_size": {"large": ["big", "huge"], "small": []}}
    assert before.value_lists == {"pizza_size": {"large": ["big"]}}
