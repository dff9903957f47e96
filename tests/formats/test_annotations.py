"""A bot's entity annotations and value lists, on their way in and out."""

import json
import random
import zipfile
from collections import Counter
from dataclasses import replace

import pytest

from intentry.core.records import Dataset, Mark, Record, SourceKind
from intentry.formats import WRITERS, read, write
from tests.formats.annotated import annotated, random_record

ANNOTATING = ["rasa", "dialogflow-es", "dialogflow-cx", "watson", "clu"]
TRIP = annotated('😀 from [Oslo]{"entity": "city", "role": "from", "group": "1"} to [Rome](city) [now](sys.time)', "go")


@pytest.fixture
def exported(tmp_path):
    def exported(format, records, **more):
        path = tmp_path / f"out{WRITERS[format].suffix}"
        dataset = records if isinstance(records, Dataset) else Dataset(name="a", format="a", records=records, **more)
        return write(dataset, format, path), read(path)[0]

    return exported


def spans(records):
    return {(record.text, tuple((it.start, it.end) for it in record.entities)) for record in records if record.entities}


def count(records):
    return sum(len(record.entities) for record in records)


@pytest.mark.parametrize("format", ANNOTATING)
@pytest.mark.parametrize(
    ("sample", "lines"),
    [
        ("rasa/financial_demo_nlu.yml", 195),
        ("dialogflow_es/bike_shop.zip", 5),
        ("dialogflow_cx/divebooker.zip", 8),
        ("clu/home_automation_project.json", 290),
    ],
)
def test_real_bots_keep_their_annotations_on_every_platform_that_has_them(shared, exported, sample, lines, format):
    (bot,) = read(shared / "formats" / sample)
    assert sum(bool(record.entities) for record in bot.records) == lines
    bot.records = [record for record in bot.records if record.intents]
    once = Counter(record.text.casefold() for record in bot.records)
    report, back = exported(format, bot)
    assert {
        it for it in spans(bot.records) if once[it[0].casefold()] == 1 and it[0] == " ".join(it[0].split())
    } <= spans(back.records)
    assert "entity annotations left out" not in report.losses


@pytest.mark.parametrize(
    ("format", "types", "role", "losses"),
    [
        ("rasa", ["city", "city", "sys.time"], "from", set()),
        ("dialogflow-es", ["city", "city", "sys.time"], "from", {"groups"}),
        ("dialogflow-cx", ["city", "city", "sys.time"], "from", {"groups"}),
        ("watson", ["city", "city", "sys_time"], "", {"groups", "roles"}),
        ("clu", ["city", "city", "sys.time"], "", {"groups", "roles"}),
    ],
)
def test_roles_and_groups_survive_or_are_counted(exported, format, types, role, losses):
    report, back = exported(format, [TRIP])
    (record,) = back.records
    assert [(it.type, it.text) for it in record.entities] == list(zip(types, ["Oslo", "Rome", "now"], strict=True))
    assert [it.role for it in record.entities] == [role, "", ""]
    assert report.losses == {f"entity {what} left out": 1 for what in losses}


@pytest.mark.parametrize("format", ["lex", "watson-csv", "fasttext", "boostexter", "label-studio"])
def test_a_format_without_annotations_says_so(exported, format):
    report, _ = exported(format, [TRIP, Record("go", ("go",))])
    assert report.losses["entity annotations left out"] == 3


@pytest.mark.parametrize("format", ["csv", "jsonl", "xlsx"])
def test_our_tables_hold_annotations_languages_and_times(exported, format):
    records = [replace(TRIP, id=1, language="pt-br", said_at=1_780_000_000.0), Record("plain", id=2)]
    report, back = exported(format, records)
    assert [(it.text, it.entities, it.said_at) for it in back.records] == [
        (it.text, it.entities, it.said_at) for it in records
    ]
    assert (back.records[0].columns["language"], report.losses) == ("pt-br", {})


def test_an_annotation_is_dropped_with_the_words_that_someone_edited_away(tmp_path, exported):
    exported("csv", [replace(TRIP, id=1)])
    path = tmp_path / "out.csv"
    path.write_text(path.read_text().replace("to Rome", "to Bern"))
    assert [it.text for it in read(path)[0].records[0].entities] == ["Oslo", "now"]


@pytest.mark.parametrize("format", ANNOTATING)
def test_every_annotation_marks_the_same_words_afterwards_or_is_counted(exported, format):
    rng = random.Random(1)
    records = [random_record(rng, (f"intent{number}",)) for number in range(150)]
    records = list({" ".join(record.text.casefold().split()): record for record in records}.values())
    report, back = exported(format, records)
    before = {record.intents: {"".join(it.text.split()) for it in record.entities} for record in records}
    for record in back.records:
        assert all(it.text == record.text[it.start : it.end] for it in record.entities)
        assert {"".join(it.text.split()) for it in record.entities} <= before[record.intents]
    assert 0 < count(back.records) == count(records) - report.losses["entity annotations left out"]


@pytest.mark.parametrize("format", ANNOTATING)
def test_an_out_of_scope_example_is_annotated_only_where_it_is_an_intents(exported, format):
    report, back = exported(format, [annotated("to [Oslo](city)", mark=Mark.OUT_OF_SCOPE)])
    assert count(back.records) == (format in ("rasa", "clu")) == ("entity annotations left out" not in report.losses)


def test_of_two_repeats_the_annotated_one_is_written(exported):
    _, back = exported("rasa", [Record("to Oslo", ("go",)), annotated("to [Oslo](city)", "go")])
    assert count(back.records) == len(back.records) == 1


def test_annotated_values_are_listed_unless_built_in_known_or_ordinary_words(load):
    lines = ["to [Oslo](city) on [Friday](sys.date)", "to [OSLO](city)", "to [NYC](city)", "pay [Bill](person)"]
    lines += ["pay [Ann](person)", *(f"my bill {number}" for number in range(4))]
    examples = "".join(f"    - {line}\n" for line in lines)
    bot = f"nlu:\n- intent: a\n  examples: |\n{examples}- synonym: New York\n  examples: |\n    - NYC\n"
    assert load("nlu.yml", bot).value_lists == {"city": {"New York": ["NYC"], "Oslo": []}, "person": {"Ann": []}}


def test_slots_go_from_alexa_to_lex_and_nowhere_else(load, exported, tmp_path):
    slots = {"Sum": "AMAZON.NUMBER", "Card": "CARD", "What": "AMAZON.SearchQuery"}
    intent = {
        "name": "Pay",
        "samples": ["pay {Sum} by {Card} now", "find {What}"],
        "slots": [{"name": name, "type": kind} for name, kind in slots.items()],
    }
    types = [{"name": "CARD", "values": [{"name": {"value": "visa"}}]}]
    skill = load("en-GB.json", {"interactionModel": {"languageModel": {"intents": [intent], "types": types}}})
    report, back = exported("lex", skill)
    assert [it.text for it in back.records] == ["pay {Sum} by {Card} now", "find What"]
    assert [(it.role, it.type) for it in back.records[0].entities] == [("Sum", "AMAZON.Number"), ("Card", "CARD")]
    assert (back.value_lists, report.losses) == ({"CARD": {"visa": []}}, {"entity annotations left out": 1})
    assert exported("rasa", skill)[0].losses == {"entity annotations left out": 3}


def test_dialogflow_declares_each_parameter_and_type_that_a_phrase_names(exported, tmp_path):
    record = annotated('[a]{"entity": "city", "role": "to"} [b]{"entity": "sys.date", "role": "to"}', "go")
    exported("dialogflow-es", [record])
    with zipfile.ZipFile(tmp_path / "out.zip") as archive:
        declared = json.loads(archive.read("intents/go.json"))["responses"][0]["parameters"]
        assert [(it["name"], it["dataType"]) for it in declared] == [("to", "@city"), ("to_2", "@sys.date")]
        assert [name for name in archive.namelist() if "entities/" in name] == [
            "entities/city.json",
            "entities/city_entries_en.json",
        ]


@pytest.mark.parametrize(("format", "most"), [("watson", 64), ("lex", 140), ("dialogflow-es", 512)])
def test_a_value_or_synonym_that_is_too_long_is_left_out(exported, format, most):
    values = {"a" * most: ["b" * most, "c" * (most + 1)], "d" * (most + 1): [], "Visa": ["VISA", "v"], "visa": ["w"]}
    report, back = exported(format, [Record("pay", ("pay",))], value_lists={"card": values})
    assert back.value_lists == {"card": {"a" * most: ["b" * most], "Visa": ["v", "w"]}}
    assert report.losses == {f"entity values left out, longer than {most} characters": 2}


def test_values_past_a_platforms_limit_are_counted(exported):
    lists = {"card": {f"card {number}": [f"c{number}"] for number in range(5_002)}}
    report, back = exported("lex", [Record("pay", ("pay",))], value_lists=lists)
    assert len(back.value_lists["card"]) == 5_000
    assert report.losses == {"entity values left out, past the platform's limit": 4}


def test_luis(load):
    city = {"entity": "city", "role": "to", "startPos": 6, "endPos": 9}
    utterances = [
        {
            "text": "😀 to Oslo 2",
            "intent": "Go",
            "entities": [city, {"entity": "number", "startPos": 11, "endPos": 11}],
        },
        {"text": "who won", "intent": "None", "entities": [{"entity": "team", "startPos": 4, "endPos": 40}]},
    ]
    app = {
        "luis_schema_version": "7.0.0",
        "culture": "de-de",
        "intents": [{"name": "Go"}, {"name": "None"}],
        "prebuiltEntities": [{"name": "number"}],
        "closedLists": [{"name": "city", "subLists": [{"canonicalForm": "Rome", "list": ["Roma"]}]}],
        "utterances": utterances,
    }
    for dataset in (load("batch.json", utterances), load("app.json", app)):
        assert (dataset.format, dataset.kind) == ("luis", SourceKind.EXAMPLES)
        assert [it.mark or it.intents for it in dataset.records] == [("Go",), Mark.OUT_OF_SCOPE]
        assert [(it.text, it.role) for it in dataset.records[0].entities] == [("Oslo", "to"), ("2", "")]
        assert dataset.skipped == {"annotations that mark no text": 1}
    assert (dataset.language, dataset.value_lists) == ("de", {"city": {"Rome": ["Roma"], "Oslo": []}})


def test_rasas_older_json(load):
    examples = [
        {"text": "to NYC", "intent": "go", "entities": [{"start": 3, "end": 6, "entity": "city", "value": "New York"}]},
        {"text": "pizza", "intent": "out_of_scope"},
    ]
    synonyms = [{"value": "New York", "synonyms": ["the Big Apple"]}]
    dataset = load("nlu.json", {"rasa_nlu_data": {"common_examples": examples, "entity_synonyms": synonyms}})
    assert [it.mark or it.intents for it in dataset.records] == [("go",), Mark.OUT_OF_SCOPE]
    assert (dataset.kind, dataset.value_lists) == ("examples", {"city": {"New York": ["NYC", "the Big Apple"]}})
