import csv
import gzip
import io

import pytest
from hypothesis import given
from hypothesis import strategies as st

from intentry.core.errors import InputError
from intentry.formats import ReadOptions, read

ROWS = [
    ("pay my bill, please", "pay_bill"),
    ("I’d like a café card", "order_card"),
    ('say "agent"; now', "agent", "pay_bill"),
    ("two\nlines", "pay_bill"),
    ("NA",),
    ("007", "null"),
    ("1/2", "NA"),
]


def table(header=("text", "labels"), arrange=lambda cells: cells, **dialect):
    buffer = io.StringIO()
    body = [[text, ";".join(labels)] for text, *labels in ROWS]
    csv.writer(buffer, **{"lineterminator": "\n", **dialect}).writerows(map(arrange, [list(header), *body]))
    return buffer.getvalue()


WAYS_TO_SAVE = {
    "clean": table(),
    "crlf": table(lineterminator="\r\n"),
    "cr": table(lineterminator="\r", quoting=csv.QUOTE_ALL),
    "semicolons": table(delimiter=";"),
    "tabs": table(delimiter="\t"),
    "bars": table(delimiter="|"),
    "sep line": "sep=;\n" + table(delimiter=";"),
    "bom": table().encode("utf-8-sig"),
    "bom and sep line": ("sep=;\r\n" + table(delimiter=";")).encode("utf-8-sig"),
    "utf-16": table(delimiter="\t", lineterminator="\r\n").encode("utf-16"),
    "utf-16 big-endian": ("\ufeff" + table()).encode("utf-16-be"),
    "windows-1252": table(delimiter=";").encode("cp1252"),
    "header case": table((" TEXT ", "Labels")),
    "other names": table(("Customer message", "intent_name")),
    "reversed": table(arrange=lambda cells: cells[::-1]),
    "title": "Calls in March\n\n" + table(),
    "title that is a column's name": "Utterances\n" + table(),
    "title with separators": "Calls, March,\n,\n" + table(),
    "export details": "Query,last 30 days\nExported,2024-03-01\n" + table(),
    "empty rows": table().replace("\nNA", "\n\n,\n  \nNA") + ",\n,\n\n",
    "empty first column": table(arrange=lambda cells: ["", *cells]),
    "trailing separator": table(arrange=lambda cells: [*cells, ""]),
    "short row": table().replace("\nNA,\n", "\nNA\n"),
    "header again": table().replace("\nNA", "\ntext,labels\nNA"),
    "code fence": f"```csv\n{table()}```\n",
    "totals": table(arrange=lambda cells: [*cells, "calls" if cells[0] == "text" else 1]) + "Total,,7\n",
    "spaces after commas": table(quoting=csv.QUOTE_ALL).replace('","', '", "'),
    "nul padding": table().replace("007", "007\0\0"),
    "gzip": gzip.compress(table().encode()),
}


@pytest.mark.parametrize("name", ["calls.csv", "calls.txt"])
@pytest.mark.parametrize("way", WAYS_TO_SAVE)
def test_a_table_as_people_save_it_reads_like_a_clean_one(rows, way, name):
    assert rows(name, WAYS_TO_SAVE[way]) == ROWS


@pytest.mark.parametrize(
    ("cell", "text"),
    [
        ('my 5" screen broke', 'my 5" screen broke'),
        ('"hello" she said', '"hello" she said'),
        ('"yes" or "no"', '"yes" or "no"'),
        ('"never closed', '"never closed'),
        ('"he said "hi", then left"', 'he said "hi", then left'),
        (r'"he said \"hi\" twice"', 'he said "hi" twice'),
        ('"padded" ', "padded"),
    ],
)
def test_stray_quotes_stay_in_their_cell_and_swallow_no_row(rows, cell, text):
    found = rows("a.csv", f'text,label\n{cell},a\nnext,b\n"last, quoted",c\n')
    assert found == [(text, "a"), ("next", "b"), ("last, quoted", "c")]


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("text,label\nok,a\nhello, there,b\n", "a.csv, row 3: there are 3 cells for 2 columns"),
        ("text,label\nok,a\nfine,a\nhello, there,\n", "row 4: there are 3 cells"),
        ("id,text\n1,hello\nthere\n", "row 3: the row ends before the column 'text'"),
        ('text,label\nok,a\n"cut sho', "row 3: a double quote is not closed"),
        ('text,label\n"open,a\nmiddle,b\nsize 5",c\n', "row 2: a double quote opens here"),
        ("said,why\nhello there,a\nbye now,b\n", "columns are 'said', 'why'. Choose one"),
        ("text,utterance,label\na,b,c\n", "any of 'text', 'utterance' could be the text column"),
        ("text,label,intent\na,b,c\n", "any of 'label', 'intent' could be the label column"),
        ("text,label\n" + "a" * 20_001 + ",b\n", "row 2: the text is longer than the limit of 20,000"),
    ],
    ids=range(9),
)
def test_what_is_broken_or_ambiguous_names_its_place_and_cause(load, content, message):
    with pytest.raises(InputError, match=message):
        load("a.csv", content)


def test_the_remedies_that_messages_name_work(rows):
    assert rows("a.csv", "said,why\nhello there,a\n", text_column="SAID", label_column="why") == [("hello there", "a")]
    assert rows("a.csv", "a,hi,x\nb,bye,y\n", text_column="2", label_column="1") == [("hi", "a"), ("bye", "b")]
    assert rows("a.csv", "text,label,intent\na,b,c\n", no_labels=True) == [("a",)]
    assert rows("a.csv", 'text,label\n"1,a\n2",c\n', format="csv") == [("1,a\n2", "c")]
    assert rows("a.csv", "a,b\nc,d\n", format="text") == [("a,b",), ("c,d",)]
    assert rows("a.csv", "text\nпривет\n".encode("cp1251"), encoding="cp1251") == [("привет",)]


@pytest.mark.parametrize("text", ["naïve €5", "Ã", "👍👍👍", "메일", "€€€ £££ ½"])
def test_valid_utf8_is_never_read_as_anything_else(rows, text):
    assert rows("a.txt", f"{text}\npay my bill\n") == [(text,), ("pay my bill",)]


@pytest.mark.parametrize(
    "lines",
    [
        ["yes, please", "no thanks, please", "well, maybe"],
        ["Question, can I pay later", "hello, world"],
        ["text, call or write", "message", "label"],
        ["[noise] hello", '"quoted" words', '"all of it"'],
        ["it costs 1,000", "pay; then close", "a\u2028b\x0cc"],
        ["help", "question", "intent"],
        ["hello", "question, category", "pay my bill", "bye"],
    ],
)
def test_plain_text_is_one_utterance_a_line_whatever_its_punctuation(rows, lines):
    assert rows("calls.txt", "\r\n\r\n".join(lines)) == [(line,) for line in lines]


def test_one_column_needs_neither_quotes_nor_a_header(rows):
    expected = [("hello, there",), ("a, b, c",), ("bye",)]
    assert rows("a.csv", 'Utterance\nhello, there\n"a, b, c"\nbye\n') == expected
    assert rows("a.csv", 'hello, there\n"a, b, c"\nbye\n') == expected


def test_an_empty_text_is_a_row_and_a_blank_line_is_not(rows):
    assert rows("a.csv", "text,label\n  ,a\n\nhi,b\n") == [("", "a"), ("hi", "b")]
    assert rows("a.csv", 'text\n""\n\nhi\n') == [("",), ("hi",)]


def test_labels_that_differ_in_case_spaces_or_accents_are_one(rows):
    content = "text,label\na,Café Bill\nb, café\xa0bill \nc,CAFE\u0301 BILL;café bill\nd,\"['Café Bill', 'x']\"\n"
    assert rows("a.csv", content) == [
        ("a", "Café Bill"),
        ("b", "Café Bill"),
        ("c", "Café Bill"),
        ("d", "Café Bill", "x"),
    ]


def test_other_columns_are_kept_and_rows_are_numbered_as_in_a_spreadsheet(load):
    content = 'Title\n\nref,text,intent,domain,note,note\n12.0,"a\nb",pay,bank,x,\n13,c,,,,y\n'
    first, second = load("a.csv", content, id_column="ref").records
    assert first.columns == {"ref": "12.0", "domain": "bank", "note": "x", "note 6": ""}
    assert (first.row, first.external_id, first.domain, first.id) == (4, "12", "bank", None)
    assert (second.row, second.external_id, second.domain) == (5, "13", None)


def test_one_label_for_the_whole_file_or_none(load, rows):
    assert rows("a.csv", "text,label\na,b\n", label="billing") == [("a", "billing")]
    assert load("a.csv", "text,label,domain\na,b,c\n", no_labels=True).records[0].domain is None
    with pytest.raises(InputError, match="contradict"):
        ReadOptions(label="a", no_labels=True)


def test_a_text_and_its_label_need_no_header(load):
    dataset = load("a.csv", "what is my balance,question\nlabel,other\nhow much is it,question\n")
    assert (dataset.format, dataset.kind, len(dataset.records)) == ("watson-csv", "examples", 3)


@given(
    cells=st.lists(st.text('ab ,;\t"\n\ré|', min_size=1).filter(str.strip), min_size=1, max_size=6),
    separator=st.sampled_from(",;\t"),
)
def test_whatever_the_standard_writer_writes_reads_back(tmp_path_factory, cells, separator):
    path = tmp_path_factory.getbasetemp() / "property.csv"
    with path.open("w", encoding="utf-8", newline="") as file:
        csv.writer(file, delimiter=separator).writerows([("id", "text", "label"), *((1, cell, "a") for cell in cells)])
    assert [record.text for record in read(path)[0].records] == cells


@pytest.mark.parametrize(
    ("text", "encoding"),
    [
        *((text, "cp1252") for text in ["café", "I’d", "“hi”", "why was I charged £5 for my card", "¿Sí?"]),
        ("Chcę zapłacić rachunek, proszę o połączenie", "cp1250"),
        ("Faturamı ödemek istiyorum, şifremi değiştir", "cp1254"),
        ("привет, как дела", "cp1251"),
        ("I’d like a café card — it’s “urgent”", "mac-roman"),
        ("메일 보내줘", "cp949"),
        ("こんにちは", "shift_jis"),
        ("我要付款", "gbk"),
        ("café", "utf-32"),
        ("a \x1b[0m colour", "ascii"),
    ],
)
def test_the_encoding_is_found(rows, text, encoding):
    assert rows("a.csv", f"text\r\n{text}\r\n".encode(encoding)) == [(text,)]


def test_stray_quotes_never_join_the_lines_of_a_text_file_with_a_header(rows):
    assert rows("a.txt", 'text\n"hi, there"\n"yes" I said\n"open\n') == [("hi, there",), ('"yes" I said',), ('"open',)]
    content = 'text\n"open\nclose it\nsize 5"\n'
    with pytest.raises(InputError, match="row 2: a double quote opens here"):
        rows("a.txt", content)
    assert rows("a.txt", content, format="csv") == [("open\nclose it\nsize 5",)]


def test_a_word_that_recurs_after_a_comma_is_not_taken_for_a_label(rows):
    content = "pay my bill, please\nclose my account, please\nblock my card, thanks\n"
    with pytest.raises(InputError, match="choose the format text"):
        rows("a.csv", content)
    assert rows("a.csv", content, format="text") == [(line,) for line in content.splitlines()]
    assert rows("a.csv", content, text_column="1", label_column="2")[0] == ("pay my bill", "please")


@pytest.mark.parametrize(("name", "separator"), [("a.csv", ", "), ("a.txt", "\t")])
def test_two_labelled_rows_are_a_table_as_three_are(rows, name, separator):
    expected = [("pay my bill", "pay_bill"), ("block my card", "block_card")]
    assert rows(name, "\n".join(map(separator.join, expected))) == expected


def test_only_a_bare_code_fence_is_left_out_and_it_is_counted(load):
    dataset = load("a.csv", "```csv\ntext\npay\n```error 42 appears\n```\n")
    assert ([it.text for it in dataset.records], dataset.skipped) == (
        ["pay", "```error 42 appears"],
        {"code fences": 2},
    )


@pytest.mark.parametrize("content", ["17,pay it now\n18,close it\n", "care,pay it now,x\ncare,close it,y\n"])
def test_a_first_row_like_the_others_is_no_header(rows, content):
    assert rows("a.csv", content, text_column="column 2") == [("pay it now",), ("close it",)]


def test_the_user_may_say_whether_there_is_a_header(rows):
    assert rows("a.csv", "What was said\npay it\n", header=True, text_column="1") == [("pay it",)]
    assert rows("a.csv", "Queue,Said\ncare,pay it\n", header=True, text_column="2") == [("pay it",)]
    assert rows("a.csv", "message\npay it\n", header=False) == [("message",), ("pay it",)]
    assert rows("a.csv", "a,text\nb,pay it\n", header=False, text_column="column 2") == [("text",), ("pay it",)]


@pytest.mark.parametrize(
    "cell",
    [
        '{"choices": ["pay", "caf\\u00e9"]}',
        '["pay", "café"]',
        '[{"taxonomy": [["bills", "pay"], ["café"]]}]',
        "pay#café",
        "pay | café",
    ],
)
def test_labels_as_labelling_tools_write_them(rows, cell):
    quoted = cell.replace('"', '""')
    assert rows("a.csv", f'text,label\nboth,"{quoted}"\na,pay\nb,café\n')[0] == ("both", "pay", "café")


@pytest.mark.parametrize("cell", ["n/a", "#N/A", "-", "?", "NaN"])
def test_a_cell_that_says_it_is_empty_is_no_label(rows, cell):
    assert rows("a.csv", f"text,label\na,pay\nb,{cell}\n") == [("a", "pay"), ("b",)]


def test_a_hash_joins_labels_only_where_the_file_shows_it(rows):
    assert rows("a.csv", "id,text,label,Comments\n1,a,close#pay,[]\n") == [("a", "close", "pay")]
    assert rows("a.csv", "text,label\na,order#1\nb,order\nc,C#\n") == [("a", "order#1"), ("b", "order"), ("c", "C#")]


def test_an_encoding_other_than_unicode_is_named(load):
    assert load("a.csv", "text\nпривет, как дела\n".encode("cp1251")).encoding == "Windows-1251"
    assert load("a.csv", "text\nпривет\n".encode("utf-16")).encoding is load("a.csv", "text\nhi\n").encoding is None


def test_a_language_column_is_read_where_it_holds_codes(load):
    assert [it.language for it in load("a.csv", "text,lang\na,pt_BR\nb,Klingon\nc,\n").records] == ["pt-br", None, None]
