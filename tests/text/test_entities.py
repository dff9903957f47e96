import json
import pickle
import re
from concurrent.futures import ThreadPoolExecutor
from functools import cache

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from intentry.text.entities.grammars.sources import BUILT_IN_TYPES
from intentry.text.preprocessor import Preprocessor
from intentry.text.settings import OwnRule, TextSettings

PIECES = """
uh I a on at the of and to may march friday first twenty one five oh double hundred 0 5 12 31 1984 20 4111
555-0191 7:30 1.5 12/05/2020 3rd $ € + ( ) , . - pm hours half an hour past quarter dollars cents k million b
x ray delta ab12 dot com gmail email zip a@b.co ﬁ ½ İ [noise] 서울 七
"""
entity_text = st.lists(st.sampled_from(PIECES.split()), max_size=10).map(" ".join)


@cache
def default(language="en"):
    return Preprocessor.from_settings(TextSettings(language=language))


def found(text, preprocessor=None):
    return [(entity.type, entity.text, entity.value) for entity in (preprocessor or default()).process(text).entities]


@pytest.mark.parametrize(
    ("entity_type", "text", "value"),
    [
        ("number", "12345", "12345"),
        ("number", "Forty-two", "42"),
        ("number", "2.5 million", "2500000"),
        ("money", "$1,250.50", "1250.50 dollars"),
        ("money", "fifty dollars and five cents", "50.05 dollars"),
        ("money", "$5k", "5000 dollars"),
        ("money", "₹500", "500 ₹"),
        ("date", "May 5th, 2020", "2020-05-05"),
        ("date", "twenty first of may nineteen eighty four", "1984-05-21"),
        ("date", "29th of the 6th 1928", "1928-06-29"),
        ("date", "March second", "--03-02"),
        ("date", "June 1988", "1988-06"),
        ("date", "31/12/1996", "1996-12-31"),
        ("date", "2024-05-31", "2024-05-31"),
        ("date", "03/04/2020", "03/04/2020"),
        ("date", "Friday", "friday"),
        ("time", "7:30pm", "19:30"),
        ("time", "seven oh five P.M", "19:05"),
        ("time", "quarter to one in the afternoon", "12:45"),
        ("time", "12 am", "00:00"),
        ("duration", "two and a half hours", "PT2.5H"),
        ("duration", "2 hours and 30 mins", "PT2H30M"),
        ("duration", "three months", "P3M"),
        ("phone", "+1 (202) 555-0191", "+12025550191"),
        ("phone", "oh two oh seven nine four six oh nine double five", "02079460955"),
        ("email", "Ann.Lee@Example.com", "ann.lee@example.com"),
        ("email", "ann dot lee at example dot com", "ann.lee@example.com"),
        ("card_number", "4111-1111-1111-1111", "4111111111111111"),
        ("card_number", "four" + " one" * 15, "4111111111111111"),
        ("postcode", "SW1A 1AA", "SW1A1AA"),
        ("postcode", "Lima Sierra 5 3 November uniform", "LS53NU"),
        ("postcode", "t n 6 9 gy", "TN69GY"),
        ("identifier", "AB-1234", "AB-1234"),
        ("identifier", "k 25 w 31", "K25W31"),
        ("spelling", "d e n i s e wa l t", "DENISEWALT"),
    ],
)
def test_a_match_gives_its_type_its_original_text_and_its_value(entity_type, text, value):
    assert found(f"Uh, it's [noise] {text} I think") == [(entity_type, text, value)]


@pytest.mark.parametrize(
    "text",
    [
        "may I have a new one today",
        "first may I ask about the second card",
        "wait a second",
        "is one of them first class",
        "my 401k, my w2 and windows10",
        "my order at amazon dot com",
        "a hotel in India with golf",
        "black friday deals in march",
    ],
)
def test_words_that_carry_intent_are_no_entities(text):
    assert found(text) == []


def test_some_forms_count_only_after_a_cue():
    assert found("zip code 90210, extension 90210") == [("postcode", "90210", "90210"), ("number", "90210", "90210")]
    assert found("my email is ann at acme dot com") == [("email", "ann at acme dot com", "ann@acme.com")]


def test_the_longest_match_wins_and_a_list_wins_a_tie():
    lists = {"city": {"New York": ["NYC", "the Big Apple"], "York": []}, "plan": {"Plan 9": [], "100": []}}
    preprocessor = Preprocessor.from_settings(TextSettings(value_lists=lists))
    assert found("York, new york or N.Y.C, plan nine, a hundred or $100", preprocessor) == [
        ("city", "York", "York"),
        ("city", "new york", "New York"),
        ("city", "N.Y.C", "New York"),
        ("plan", "plan nine", "Plan 9"),
        ("plan", "a hundred", "100"),
        ("money", "$100", "100 dollars"),
    ]


@pytest.mark.parametrize("switched_off", [False, True])
@pytest.mark.parametrize("language", ["en", "ko", "zh", "de", "ar"])
def test_personal_numbers_and_addresses_never_reach_the_tokens(language, switched_off):
    switches = dict.fromkeys(BUILT_IN_TYPES, False) if switched_off else {}
    preprocessor = Preprocessor.from_settings(TextSettings(language=language, entity_switches=switches))
    secrets = ["4111 1111 1111 1111", "010-1234-5678", "(030) 123 456", "٠١٢٣٤٥٦٧٨٩", "tel5550191234", "12.34.56.78.90"]
    secrets += ["secret.zoe@example.com", "zoë.secret@exämple.de", "secret @ example.com", "ＳＥＣＲＥＴ＠example.com"]
    for secret in secrets:
        for text in (f"it is {secret}, thanks", f"번호는{secret}입니다", f"请打{secret}谢谢"):
            assert not re.search(r"\d|secret|zo[eë]|ex.mple", " ".join(preprocessor.process(text).tokens)), text


@settings(max_examples=600)
@given(entity_text | st.text(st.characters(exclude_categories=[]), max_size=30), st.sampled_from(["en", "en", "de"]))
def test_no_text_raises_and_spans_slice_the_original_in_order(text, language):
    processed = default(language).process(text)
    assert all(entity.text == text[entity.start : entity.end] != "" and entity.value for entity in processed.entities)
    assert [entity.start for entity in processed.entities] == sorted(entity.start for entity in processed.entities)
    assert all(word.split() == [word] for word in processed.tokens + processed.terms)
    assert b"\0" not in processed.family.encode()


def test_a_preprocessor_is_the_same_after_json_or_a_trip_to_a_worker():
    own = TextSettings(
        rules=(OwnRule("acct", "acct", "account"),),
        grammars={"plan": "<plan> ::= gold | silver"},
        value_lists={"city": {"Boston": ["BOS"]}},
    )
    original = Preprocessor.from_settings(TextSettings.from_data(json.loads(json.dumps(own.to_data()))))
    text = "uh, my gold acct in BOS on 5 May"
    assert original.process(text).tokens == ("my", "<plan>", "account", "in", "<city>", "on", "<date>")
    for copy in (
        Preprocessor.from_data(json.loads(json.dumps(original.to_data()))),
        pickle.loads(pickle.dumps(original)),
    ):
        assert (copy.process(text), copy.fingerprint) == (original.process(text), original.fingerprint)
    assert original.fingerprint != default().fingerprint


def test_threads_that_share_a_preprocessor_get_the_same_answers(monkeypatch):
    texts = [f"pay ${n} on {n % 28 + 1} June or call 202 555 {n:04}" for n in range(200)]
    expected = default().process_all(texts)
    monkeypatch.setattr("intentry.text.entities.grammars.recogniser._MAX_REMEMBERED", 3_000)
    with ThreadPoolExecutor(4) as threads:
        assert list(threads.map(Preprocessor.from_settings(TextSettings()).process, texts)) == expected


@pytest.mark.parametrize("unit", ["a", "1 ", "1,", "b 1 ", "oh ", "the ", "a@", "$", "(", "e\u0301"])
def test_a_long_repetitive_text_is_read(unit):
    text = (unit * 3000)[:3000] + " pay $5"
    assert default().process(text).entities[-1].text == "$5"
