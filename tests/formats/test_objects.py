import json

import pytest

from intentry.core.errors import InputError
from intentry.formats import read

OBJECTS = [{"text": "pay it", "intent": "pay"}, {"text": "007", "intent": "other"}]


@pytest.mark.parametrize(
    "content",
    [
        OBJECTS,
        {"count": 2, "results": {"rows": OBJECTS, "tags": ["a"]}},
        {"rasa_nlu_data": {"common_examples": OBJECTS, "regex_features": [{"name": "zip"}]}},
        [["pay it", "pay"], ["007", "other"]],
        {"pay": ["pay it"], "other": ["007"]},
        {"intents": [{"tag": "pay", "patterns": ["pay it"]}, {"tag": "other", "patterns": ["007"]}]},
        {"text": ["pay it", "007"], "label": ["pay", "other"]},
        {"text": {"0": "pay it", "1": "007"}, "label": {"0": "pay", "1": "other"}},
        {"columns": ["text", "label"], "data": [["pay it", "pay"], ["007", "other"]]},
        [{"text": "pay it", "intent": {"name": "pay"}}, {"text": "007", "intent": {"name": "other"}}],
        [{"text": "pay it", "intent": {"choices": ["pay"]}}, {"text": "007", "intent": "other"}],
        '\ufeff{"Text": "pay it", "labels": ["pay"]}\r\n\r\n{"Text": "007", "labels": "other", "n": NaN}',
        '{"text": "pay it", "label": "pay"}\n{"text": "007", "label": "other"}\n'.encode("utf-16"),
    ],
    ids=range(13),
)
@pytest.mark.parametrize("name", ["a.json", "no-suffix"])
def test_the_common_arrangements_read_alike(rows, name, content):
    assert rows(name, content) == [("pay it", "pay"), ("007", "other")]


def test_bare_texts_one_row_and_half_an_emoji(rows):
    assert rows("a.json", ["a", "b"]) == [("a",), ("b",)]
    assert rows("a.jsonl", {"text": "a", "labels": ["x", "y"]}) == [("a", "x", "y")]
    assert rows("a.jsonl", '{"text": "cut \\ud83d"}\n{"text": ""}') == [("cut \ufffd",), ("",)]


def test_several_lists_must_be_chosen_from(rows):
    content = {"train": OBJECTS, "test": OBJECTS[:1]}
    with pytest.raises(InputError, match=r"'train', 'test'. Choose one"):
        rows("a.json", content)
    assert rows("a.json", content, sheet="test") == [("pay it", "pay")]


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ('{"text": "a"}\n\n{"text": "b",}\n', "a.json, line 3, column"),
        ("[" * 100_000, "nested more than 100 levels"),
        ('{"text": "a", "b":' * 150 + "1" + "}" * 150, "nested more than 100 levels"),
        ('[{"text": ' + "9" * 5000 + "}]", "number is too long"),
        (
            '{"interactionModel": {"languageModel": {"intents": [{"name": "a", "samples": 3}]}}}',
            r"\[0\].samples should",
        ),
    ],
    ids=range(5),
)
def test_broken_json_names_its_place(load, content, message):
    with pytest.raises(InputError, match=message):
        load("a.json", content)


@pytest.mark.parametrize(("opening", "closing"), ["[]", ('{"b":', "}")])
def test_nesting_is_limited_as_stated(rows, opening, closing):
    def nested(depth):
        return '{"text": "a", "b":' + opening * (depth - 1) + "1" + closing * (depth - 1) + "}"

    assert rows("a.jsonl", nested(100)) == [("a",)]
    with pytest.raises(InputError, match="nested more than 100"):
        rows("a.jsonl", nested(101))


def test_a_row_with_nothing_in_it_is_counted(load):
    assert load("a.json", [{"text": "a"}, None, {}]).skipped == {"empty rows": 2}


def test_a_detectors_answers_are_suggestions_and_never_labels(load):
    answer = {"text": "a", "intents": ["pay"], "best": "pay", "scores": {"pay": 0.9, "close": 0.2}, "entities": []}
    flat = "text,intents,best,scores\na,['pay'],pay,\"{'pay': 0.9, 'close': 0.2}\"\n"
    for (record,) in (load("a.jsonl", answer).records, load("a.csv", flat).records):
        assert (record.intents, record.suggested[0].scores, record.columns) == ((), {"pay": 0.9}, {})
    assert load("a.jsonl", answer | {"label": "close"}).records[0].intents == ("close",)
    with pytest.raises(InputError, match="suggestions until a person accepts them"):
        load("a.jsonl", answer, label_column="best")


def test_doccanos_spans_are_no_intents_and_its_cats_are(rows):
    assert rows("a.jsonl", '{"text": "fly to Oslo", "label": [[7, 11, "city"]]}\n') == [("fly to Oslo",)]
    both = '{"text": "fly to Oslo", "cats": ["book"], "entities": [[7, 11, "city"]]}\n'
    assert rows("a.jsonl", both) == [("fly to Oslo", "book")]


def test_prodigys_verdict_says_whether_a_row_has_its_label(save):
    rows = [{"text": it, "label": "pay", "_task_hash": 7, "answer": it} for it in ("accept", "reject", "ignore")]
    (dataset,) = read(save("prodigy.jsonl", "\n".join(map(json.dumps, rows))))
    assert [(it.intents, it.refused) for it in dataset.records] == [(("pay",), ()), ((), ("pay",)), ((), ())]
