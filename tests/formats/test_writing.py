"""What we write, we read back; what a format cannot hold, we count."""

import csv
import json
import re
import zipfile
from dataclasses import replace

import openpyxl
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from intentry.core.errors import InputError, TooFewExamplesError
from intentry.core.records import Dataset, IntentInfo, Mark, Record, name_key
from intentry.formats import WRITABLE, WRITERS, ReadOptions, read, write
from intentry.formats.bots.conversion import convert
from intentry.formats.bots.platforms import NO_REPLACEMENT, Platform
from intentry.formats.registry import TABLES
from intentry.formats.tables.sheet import write_sheet

PLATFORMS = [name for name in WRITABLE if name not in TABLES]
PIECES = [*"ab ,.;|?'\"\n\r\t=+-@#:/\\[](){}é한😀\x1b\x85\u2028", "__label__", "</s>", "_x000D_", "<r>", "007", "NA"]
TEXTS = st.lists(st.sampled_from(PIECES), min_size=1, max_size=8).map("".join).filter(str.strip)
AWKWARD = [
    "yes",
    "007",
    "None",
    "out_of_scope",
    "FallbackIntent",
    "Default Negative Intent",
    "a b",
    "a_b",
    "a/b",
    "a/b/c",
    "/",
    "a+b",
]
AWKWARD += [
    "결제",
    "환불",
    "sys-x",
    "..",
    "x" * 150,
    "x" * 151,
    "=cmd",
    "a_usersays_en",
    "what?",
    "what",
    "a: #b",
    "-a",
]


def dataset_of(records, **more):
    return Dataset(name="calls", format="project", records=records, **more)


def there_and_back(dataset, format, folder, /, **options):
    path = folder / f"out{WRITERS[format].suffix}"
    report = write(dataset, format, path)
    return report, read(path, ReadOptions(**options))


RECORDS = st.lists(
    st.builds(Record, TEXTS, st.lists(st.sampled_from(AWKWARD), max_size=2, unique=True).map(tuple))
    | st.builds(Record, TEXTS, mark=st.sampled_from([Mark.OUT_OF_SCOPE, Mark.IGNORED])),
    max_size=6,
)


@pytest.mark.parametrize("format", TABLES)
@settings(max_examples=30)
@given(records=RECORDS, note=TEXTS)
def test_our_tables_read_back_whole(tmp_path_factory, format, records, note):
    records = [replace(it, id=n, refused=("no",), columns={"note": note}) for n, it in enumerate(records, start=1)]
    report, (back,) = there_and_back(dataset_of(records), format, tmp_path_factory.getbasetemp())
    assert [replace(record, row=0) for record in back.records] == records
    assert not report.losses


@pytest.mark.parametrize("format", PLATFORMS)
@settings(max_examples=30)
@given(records=RECORDS)
def test_every_utterance_and_label_reads_back_or_is_counted(tmp_path_factory, format, records):
    records = [Record("pay my bill", ("pay",)), Record("pay it now", ("pay",)), *records]
    options = {"format": format} if format == "watson-csv" else {}
    report, (back,) = there_and_back(dataset_of(records), format, tmp_path_factory.getbasetemp(), **options)

    def lost(pattern):
        return sum(count for reason, count in report.losses.items() if re.search(pattern, reason))

    assert len(back.records) == report.utterances == len(records) - lost("utterances left out")
    wanted = [
        (it.text, frozenset(report.renamed.get(name, name) for name in it.intents), it.mark is Mark.OUT_OF_SCOPE)
        for it in records
    ]
    found = [(it.text, frozenset(it.intents), it.mark is Mark.OUT_OF_SCOPE) for it in back.records]
    assert sum(each not in wanted for each in found) <= lost("altered|further labels")
    assert len({name_key(name) for it in back.records for name in it.intents}) == report.intents


@pytest.mark.parametrize(
    ("format", "legal"),
    [
        ("rasa", r"[^/+\s]+(/[^/+\s]+)?"),
        ("dialogflow-es", r".{1,100}"),
        ("dialogflow-cx", r".{1,100}"),
        ("lex", r"(?=.{1,100}$)([A-Za-z0-9][_-]?)+"),
        ("watson", r"(?!sys-|\.+$)[\w.-]{1,128}"),
        ("clu", r"[^:$&%*()+~#/?]{1,50}"),
        ("fasttext", r"\S+"),
        ("boostexter", r"\w+"),
    ],
)
def test_names_obey_the_platform_and_never_collapse(tmp_path, format, legal):
    records = [Record(f"text {n}", (name,)) for n, name in enumerate(AWKWARD)]
    report, (back,) = there_and_back(dataset_of(records), format, tmp_path)
    written = {record.text: record.intents[0] for record in back.records}
    assert written == {it.text: report.renamed.get(it.intents[0], it.intents[0]) for it in records}
    assert len(set(map(name_key, written.values()))) == len(AWKWARD)
    assert all(re.fullmatch(legal, name) for name in written.values())
    assert not {"a_b", "what", "yes"} & report.renamed.keys()


@pytest.mark.parametrize(("format", "most"), [("dialogflow-es", 768), ("lex", 500), ("watson", 1024), ("clu", 500)])
def test_a_long_utterance_and_a_second_label_are_counted(tmp_path, format, most):
    records = [Record("a" * most, ("x", "y")), Record("a" * (most - 1) + "😀", ("x",))]
    report, _ = there_and_back(dataset_of(records), format, tmp_path)
    assert report.losses[f"utterances left out, longer than {most:,} characters"] == 1
    assert report.losses["second and further labels left out"] == 1
    assert NO_REPLACEMENT in report.warnings


def test_past_a_limit_small_intents_and_distinct_families_go_first():
    records = [Record(f"big {n}", ("big",), family=n // 5) for n in range(10)] + [Record("small", ("small",))]
    conversion = convert(dataset_of(records), Platform(format="x", most_per_intent=4, most_examples=3))
    assert [example.text for example in conversion.examples] == ["big 0", "big 5", "small"]
    assert sum(conversion.losses.values()) == 8


@pytest.mark.parametrize("format", ["rasa", "dialogflow-es", "dialogflow-cx", "lex", "watson", "clu"])
def test_bots_carry_value_lists_and_descriptions_or_say_that_they_cannot(tmp_path, format):
    lists = {"card": {"visa": ["visa card"], "amex": []}}
    dataset = dataset_of([Record("pay", ("pay",))], intents=[IntentInfo("pay", "To pay: now")], value_lists=lists)
    report, (back,) = there_and_back(dataset, format, tmp_path)
    assert back.value_lists == lists
    assert (back.intents[0].description == "To pay: now") != ("descriptions left out" in report.losses)


@pytest.mark.parametrize("format", ["dialogflow-es", "dialogflow-cx", "lex", "clu"])
def test_a_bot_in_two_languages_stays_in_two(tmp_path, format):
    records = [Record("ok", ("yes",), columns={"language": code}) for code in ("de", "fr")]
    _, (back,) = there_and_back(dataset_of(records), format, tmp_path)
    assert [record.columns["language"][:2] for record in back.records] == ["de", "fr"]


def test_lex_always_has_its_fallback(tmp_path):
    write(dataset_of([Record("pay {it}", ("pay",))], language="de"), "lex", tmp_path / "a.zip")
    with zipfile.ZipFile(tmp_path / "a.zip") as archive:
        fallback = json.loads(archive.read("calls/BotLocales/de_DE/Intents/FallbackIntent/Intent.json"))
    assert (fallback["identifier"], fallback["sampleUtterances"]) == ("FALLBCKINT", None)
    assert read(tmp_path / "a.zip")[0].records[0].text == "pay it"


def test_boostexter_goes_by_its_stem(tmp_path):
    report = write(dataset_of([Record("a, b", ("x", "y"))]), "boostexter", tmp_path / "calls")
    assert report.paths == (str(tmp_path / "calls.data"), str(tmp_path / "calls.names"))
    assert (tmp_path / "calls.data").read_text() == "a b, x y.\n"
    assert read(tmp_path / "calls")[0].records[0].intents == ("x", "y")


def test_no_cell_can_run_as_a_formula(tmp_path):
    texts = ["=1+1", "+1", "-1", "@SUM(A1)", "\t=1", " =1", "{=1}"]
    dataset = dataset_of([Record(text, ("=a",), columns={"=b": text}) for text in texts])
    for format in ("csv", "watson-csv"):
        write(dataset, format, tmp_path / "a.csv")
        with (tmp_path / "a.csv").open(newline="") as file:
            assert not any(cell.lstrip().startswith(tuple("=+-@")) for row in csv.reader(file) for cell in row)
    write(dataset, "xlsx", tmp_path / "a.xlsx")
    cells = [cell for row in openpyxl.load_workbook(tmp_path / "a.xlsx").active for cell in row if cell.value]
    assert {cell.data_type for cell in cells} == {"s"}


def test_users_columns_come_back_beside_ours(tmp_path):
    records = [
        Record("a", id=1, columns={"ID": "x", "dialogue": "7"}, conversation="7"),
        Record("b", id=2, turn=0, speaker="A"),
    ]
    _, (back,) = there_and_back(dataset_of(records), "csv", tmp_path)
    assert (tmp_path / "out.csv").read_text().splitlines() == [
        "id,text,labels,family,cluster,mark,refused,source_ID,dialogue,turn,speaker",
        "1,a,,,,,,x,7,,",
        "2,b,,,,,,,,0,A",
    ]
    assert [(it.id, it.conversation, it.turn) for it in back.records] == [(1, "7", None), (2, None, 0)]


def test_nothing_to_write_is_an_error_that_says_why(tmp_path):
    with pytest.raises(TooFewExamplesError, match="unlabelled utterances left out: 1"):
        write(dataset_of([Record("a")]), "rasa", tmp_path / "a.yml")
    assert not list(tmp_path.iterdir())


def test_a_labellers_sheet_comes_back_with_only_its_answers(tmp_path):
    path = tmp_path / "sheet.xlsx"
    records = [Record(text, id=id) for id, text in [(5, "=pay"), (7, "pizza"), (9, "hm")]]
    write_sheet(path, records, [IntentInfo("pay", "To pay."), IntentInfo("close")], project_id="p1")
    book = openpyxl.load_workbook(path)
    sheet = book["Utterances"]
    assert sheet.data_validations.dataValidation[0].formula1 == "Intents!$A$2:$A$5"
    assert [cell.value for cell in book["Intents"]["A"][1:]] == ["pay", "close", "(out of scope)", "(not a request)"]
    sheet["C2"], sheet["D2"], sheet["C3"] = "pay", "close", "(out of scope)"
    book.save(path)
    with (tmp_path / "sheet.csv").open("w", newline="") as file:
        csv.writer(file, delimiter=";").writerows(sheet.values)
    for saved in (path, tmp_path / "sheet.csv"):
        (back,) = read(saved)
        assert (back.sheet_of, back.skipped) == ("p1", {"rows left unanswered": 1})
        assert [(it.id, it.mark or it.intents) for it in back.records] == [(5, ("pay", "close")), (7, "out_of_scope")]
    sheet["D3"] = "pay"
    book.save(path)
    with pytest.raises(InputError, match=r"row 3: .* contradict each other"):
        read(path)
