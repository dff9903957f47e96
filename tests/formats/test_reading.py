"""Folders, archives, limits and previews."""

import gzip
import re
from pathlib import Path

import pytest

from intentry.core.errors import InputError, NotFoundError
from intentry.formats import ReadOptions, limits, preview, read


def labelled(path, **options):
    datasets = read(path, ReadOptions(**options))
    return [(it.text, *it.intents, *filter(None, [it.domain])) for dataset in datasets for it in dataset.records]


def test_a_folder_has_a_file_for_each_intent_and_a_subfolder_for_each_domain(save, zipped, tmp_path):
    files = {"bank/pay.txt": "pay it", "bank/close.csv": "text\nclose it", "trip/book.txt.gz": gzip.compress(b"book")}
    clutter = {"README.txt": "hello", ".DS_Store": b"\0\1", "logo.png": b"\x89PNG", "__MACOSX/._pay.txt": b"\0"}
    for name, content in (files | clutter).items():
        save(f"intents/{name}", content)
    expected = [("close it", "close", "bank"), ("pay it", "pay", "bank"), ("book", "book", "trip")]
    assert labelled(tmp_path / "intents") == expected
    assert labelled(save("a.zip", zipped({f"x/{name}": it for name, it in (files | clutter).items()}))) == expected
    assert labelled(tmp_path / "intents/bank") == [("close it", "close"), ("pay it", "pay")]
    assert labelled(tmp_path / "intents/bank", no_labels=True) == [("close it",), ("pay it",)]


@pytest.mark.parametrize(
    "names",
    [("jan", "feb"), ("2024-01", "2024-02"), ("ivr_1", "ivr_2"), ("train", "test"), ("calls-may", "calls-june")],
)
def test_logs_are_not_labelled_by_their_names(save, names):
    folder = [save(f"logs/{name}.txt", "hello") for name in names][-1].parent
    assert labelled(folder) == [("hello",), ("hello",)]


def test_numbered_intents_are_not_logs(save):
    folder = [save(f"all/intent_{n}.txt", "hello") for n in (1, 2)][-1].parent
    assert labelled(folder) == [("hello", "intent_1"), ("hello", "intent_2")]


def test_a_zip_whose_offsets_are_wrong_is_called_damaged(save, zipped):
    with pytest.raises(InputError, match="damaged"):
        read(save("a.zip", b"PK\3\4" + zipped({"a.txt": "hello"})[20:]))


def test_a_bot_is_found_in_a_wrapping_folder_beside_a_log(save, zipped):
    bot = {
        "bot/agent.json": {"language": "en"},
        "bot/intents/a.json": {"name": "Pay; now"},
        "bot/intents/a_usersays_en.json": [{"data": [{"text": "pay "}, {"text": "it", "alias": "x"}]}],
    }
    path = save("all.zip", zipped(bot | {"log.csv": "text\nhi"}))
    assert [(it.name, it.format) for it in read(path)] == [("all.zip/bot", "dialogflow-es"), ("all.zip/log.csv", "csv")]
    assert labelled(path) == [("pay it", "Pay； now"), ("hi",)]


def test_one_broken_file_names_itself_and_nothing_is_read(save):
    save("logs/good.csv", "text\nhi")
    with pytest.raises(InputError, match=r"logs/bad\.jsonl, line 2"):
        read(save("logs/bad.jsonl", '{"text": "a"}\n{"text"').parent)


def test_limits_on_size_and_nesting(save, zipped, monkeypatch):
    monkeypatch.setattr(limits, "MAX_BYTES", 2**20)
    big = b"a\n" * 2**20
    with pytest.raises(InputError, match="holds more than the limit of 1 MB"):
        read(save("a.txt", big))
    lying = gzip.compress(big) + gzip.compress(b"a")
    for bomb in (
        gzip.compress(big),
        lying,
        zipped({"a.txt": big}),
        zipped({f"{n}.txt.gz": gzip.compress(big[:700_000]) for n in "ab"}),
    ):
        with pytest.raises(InputError, match="unpacks to more than the limit"):
            read(save("bomb", bomb))
    nested = b"hello"
    for _ in range(4):
        nested = zipped({"inner.zip": nested})
    with pytest.raises(InputError, match="more than 3 archives deep"):
        read(save("nested.zip", nested))


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("a.txt", b"%PDF-1.7\nhello", "is a document"),
        ("a.xls", b"<html><table>", "XML or HTML"),
        ("a.intentry", b"SQLite format 3\0", "Intentry project"),
        ("domain.yml", b"intents:\n- greet\n", "no `nlu:` list"),
        ("a.gz", gzip.compress(b"hello" * 50)[:-12], "damaged or cut short"),
        ("a.bin", bytes(range(256)), "not text"),
    ],
    ids=range(6),
)
def test_what_holds_no_utterances_is_not_taken_for_lines_of_text(save, name, content, message):
    with pytest.raises(InputError, match=message):
        read(save(name, content))


def test_wrong_paths_formats_and_encodings(save, tmp_path):
    with pytest.raises(NotFoundError, match="no file or folder"):
        read(tmp_path / "missing.csv")
    with pytest.raises(InputError, match="holds nothing that Intentry can read"):
        read(tmp_path)
    with pytest.raises(InputError, match=r"Choose from .*dialogflow-es"):
        read(save("a.txt", "a"), ReadOptions(format="wit"))
    with pytest.raises(InputError, match="holds nothing in the format lex"):
        read(save("a.txt", "a"), ReadOptions(format="lex"))
    with pytest.raises(InputError, match="no encoding 'hex'"):
        ReadOptions(encoding="hex")


def test_a_preview_shows_columns_even_when_they_are_ambiguous(save):
    path = save("a.csv", "said,intent\nhello there,greet\nbye now,\n")
    unsure = preview(path)
    assert (unsure.columns, unsure.rows) == (["said", "intent"], [["hello there", "greet"], ["bye now", ""]])
    assert (unsure.guesses["text_column"], unsure.guesses["label_column"]) == (None, "intent")
    assert unsure.options[0] == "text_column"
    sure = preview(path, ReadOptions(text_column="said"))
    assert (sure.problem, sure.utterances, sure.labelled, sure.intents) == (None, 2, 1, 1)
    other = preview(save("a.txt", "__label__a hi"))
    assert (other.format, other.is_table, other.rows) == ("fasttext", False, [["hi", "a"]])


@pytest.mark.parametrize(
    ("name", "start", "row"),
    [("a.txt", "", "pay\n\n"), ("a.csv", "Title\ntext,n\n", '"pay\nit",1\n'), ("a.jsonl", "", '{"text": "a"}\n')],
)
def test_the_limit_on_rows_is_exact(load, monkeypatch, name, start, row):
    monkeypatch.setattr(limits, "MAX_ROWS", 3000)
    assert len(load(name, start + row * 3000).records) == 3000
    with pytest.raises(InputError, match="limit of 3,000 rows"):
        load(name, start + row * 3001)


def test_no_message_of_the_readers_names_a_flag():
    sources = [*Path(limits.__file__).parent.glob("*.py"), *Path(limits.__file__).parent.glob("t*/*.py")]
    assert len(sources) > 10
    assert not [path.name for path in sources if re.search(r"--[a-z]", path.read_text(encoding="utf-8"))]
