"""What the public samples do not show of each platform's format."""

import pytest

from intentry.core.errors import InputError
from intentry.core.records import Mark
from intentry.formats import read

RASA = """\
version: "3.1"
nlu:
- intent: no
  metadata: {description: Says no.}
  examples: |
    - "never": not # at all
    - to [Oslo](city) or [the capital](city:Oslo), [noise] [A]{"entity": "gate"} [B][{"entity": "x"}, {"entity": "y"}]
- intent: faq/hours
  examples:
  - text: |
      when do you open
    metadata: {sentiment: neutral}
- intent: no+faq/hours
  examples: |
    - no, when
- intent: c+d
  examples: |
    - opaque
- intent: out_of_scope
  examples: |
    - pizza
- synonym: Oslo
  examples: |
    - OSL
"""


@pytest.mark.parametrize(
    "content", [RASA, RASA.replace("\n", "\r\n").encode("utf-16"), f"\ufeff---\n{RASA}"], ids=range(3)
)
def test_rasa(load, content):
    dataset = load("nlu.yml", content)
    assert [(it.text, it.mark or it.intents) for it in dataset.records] == [
        ('"never": not # at all', ("no",)),
        ("to Oslo or the capital, [noise] A B", ("no",)),
        ("when do you open", ("faq/hours",)),
        ("no, when", ("no", "faq/hours")),
        ("opaque", ("c+d",)),
        ("pizza", Mark.OUT_OF_SCOPE),
    ]
    assert dataset.intents[0].description == "Says no."
    assert dataset.value_lists == {
        "city": {"Oslo": ["the capital", "OSL"]},
        "gate": {"A": []},
        "x": {"B": []},
        "y": {"B": []},
    }


def test_a_rasa_project_is_one_bot_and_its_config_splits_names(save):
    save("bot/data/nlu.yml", RASA)
    save("bot/tests/nlu.yml", RASA)
    save("bot/requirements.txt", "rasa")
    (dataset,) = read(save("bot/config.yml", 'pipeline:\n- name: T\n  intent_split_symbol: "+"\n').parent)
    assert (len(dataset.records), dataset.records[4].intents) == (6, ("c", "d"))


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("    - opaque", "    opaque", "line 18: an example should be on a line of its own"),
        ("- intent: c+d", "\t- intent: c+d", "line 16: this is not valid YAML"),
        ("- intent: c+d", "- intnet: c+d", "line 16: an entry should have one intent"),
        ("  examples: |\n    - opaque", "  example: |\n    - opaque", "line 16: an entry's examples"),
    ],
)
def test_a_slip_in_rasa_yaml_names_its_line(load, old, new, message):
    with pytest.raises(InputError, match=message):
        load("nlu.yml", RASA.replace(old, new))


def test_dialogflow_es_fallbacks_languages_and_old_exports(load, zipped):
    def says(text):
        return [{"data": [{"text": text}]}]

    files = {
        "agent.json": {"language": "de", "webhook": {"password": "secret"}},
        "intents/f.json": {"name": "Fallback", "fallbackIntent": True, "userSays": says("pizza")},
        "intents/p.json": {"name": "pay"},
        "intents/p_usersays_pt-br.json": says("pagar"),
    }
    dataset = load("a.zip", zipped(files))
    assert [(it.text, it.mark or it.intents, it.columns["language"]) for it in dataset.records] == [
        ("pizza", Mark.OUT_OF_SCOPE, "de"),
        ("pagar", ("pay",), "pt-br"),
    ]
    assert dataset.language == "de"


@pytest.mark.parametrize(
    "files",
    [
        {
            "intents/pay.json": {"name": "pay"},
            "intents/pay_usersays_en.json": [{"data": [{"text": "pay it"}]}],
            "intents/hi_usersays_en.json": [{"data": [{"text": "hi"}]}],
        },
        {
            "intents/pay/pay.json": {"displayName": "pay"},
            "intents/pay/trainingPhrases/en.json": {"trainingPhrases": [{"parts": [{"text": "pay it"}]}]},
            "intents/hi/trainingPhrases/en.json": {"trainingPhrases": [{"parts": [{"text": "hi"}]}]},
        },
    ],
    ids=["es", "cx"],
)
def test_dialogflow_phrases_without_their_intent_are_skipped(load, zipped, files):
    dataset = load("a.zip", zipped(files))
    assert [(it.text, *it.intents) for it in dataset.records] == [("pay it", "pay")]
    assert dataset.skipped == {"examples whose intent's file is missing": 1}


def test_a_lex_locale_alone(rows, zipped):
    intent = {"name": "Pay", "sampleUtterances": [{"utterance": "pay {Amount}"}]}
    assert rows("a.zip", zipped({"B/BotLocales/en_GB/Intents/Pay/Intent.json": intent})) == [("pay {Amount}", "Pay")]


def test_fasttext_labels_stand_anywhere(rows):
    found = rows("a.txt", "__label__a pay __label__b it\u2028now\nno label\nclose __label__c\n")
    assert found == [("pay it\u2028now", "a", "b"), ("no label",), ("close", "c")]


def test_boostexter_goes_by_its_names_file(save, load):
    save("a.names", "pay, close.\nage: continuous.\nwords: text: expert_length=2.\n")
    first, second = load("a.data", "| note\n31, pay. then close, pay close.\r\n?, hello, .\n").records
    assert (first.text, first.intents, first.columns) == ("pay. then close", ("pay", "close"), {"age": "31"})
    assert (second.text, second.intents) == ("hello", ())
    with pytest.raises(InputError, match="row 1: there should be 2 column"):
        load("a.data", "31, a, b, pay.\n")


def test_a_data_file_with_no_names_file_may_be_plain_text(rows):
    line = "well, " + "a" * 60 + "!"  # would never end, were the pattern for a row to backtrack
    assert rows("a.data", line) == [(line,)]


def test_label_studio_takes_what_people_agree_on(load, rows):
    def said(*choices, control="topic", **more):
        return {"result": [{"type": "choices", "from_name": control, "value": {"choices": choices}}], **more}

    tasks = [
        {"data": {"body": "a", "day": 1}, "annotations": [said("x", "y"), said("x"), said("z", was_cancelled=True)]},
        {"data": {"body": "b"}, "annotations": [said("x"), said("y", ground_truth=True)]},
        {"data": {"body": "c"}, "predictions": [said("x")]},
    ]
    assert rows("a.json", tasks) == [("a", "x"), ("b", "y"), ("c",)]
    assert load("a.json", tasks).skipped == {"labels on which annotators disagree": 1}
    tasks[2]["annotations"] = [said("sad", control="mood")]
    with pytest.raises(InputError, match=r"'topic', 'mood' could hold the intents"):
        rows("a.json", tasks)
    assert rows("a.json", tasks, label_column="mood") == [("a",), ("b",), ("c", "sad")]
