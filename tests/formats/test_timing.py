import json

import pytest

from intentry.core.errors import InputError
from intentry.core.progress import Reporter, reporting_to

APRIL_3 = 1_775_174_400


class Advice(Reporter):
    def __init__(self):
        self.heard = []

    def advise(self, message, options):
        self.heard.append((message, options))


def test_a_time_column_is_read_and_stays_among_the_columns(load):
    (record,) = load("a.csv", "text,Rang at\npay,2026-04-03\n", time_column="2").records
    assert (record.said_at, record.columns) == (APRIL_3, {"Rang at": "2026-04-03"})
    with pytest.raises(InputError, match="no dates in a column 'queue'"):
        load("a.csv", "text,queue\npay,care\n", time_column="queue")


def test_an_ambiguous_date_is_never_guessed(load):
    content = "text,date\npay,03/04/2026\n"
    with reporting_to(advice := Advice()):
        assert load("a.csv", content).records[0].said_at is None
    assert [("row 2" in message, options) for message, options in advice.heard] == [(True, ("date_order",))]
    with pytest.raises(InputError, match="'03/04/2026' has its day or its month first"):
        load("a.csv", content, time_column="date")
    assert load("a.csv", content, date_order="day-first").records[0].said_at == APRIL_3


def test_a_turn_has_its_own_time_or_else_its_conversations(load):
    messages = [{"role": "user", "content": "a"}, {"role": "user", "content": "b", "timestamp": APRIL_3 + 5}]
    chat = load("a.jsonl", json.dumps({"created_at": "2026-04-03", "messages": messages}))
    assert [record.said_at for record in chat.records] == [APRIL_3, APRIL_3 + 5]
    turn = {"ParticipantId": "c", "ParticipantRole": "CUSTOMER", "Content": "a", "AbsoluteTime": "2026-04-03T00:00Z"}
    assert load("a.json", {"Transcript": [turn]}).records[0].said_at == APRIL_3


def test_a_chats_time_may_be_under_any_key(load):
    chat = json.dumps({"rang": "2026-04-03", "messages": [{"role": "user", "content": "a"}]})
    assert load("a.jsonl", chat, time_column="rang").records[0].said_at == APRIL_3


@pytest.mark.parametrize(
    ("name", "expected"),
    [
        ("GMT20260403-000105_Recording.vtt", APRIL_3 + 65),
        ("ab12_analysis_2026-04-03T00_01_05Z.vtt", APRIL_3 + 65),
        ("call 2026-04-03.vtt", APRIL_3),
        ("call-9f20260403.vtt", None),
        ("20269999.vtt", None),
    ],
)
def test_a_recording_with_no_time_has_the_one_in_its_name(load, name, expected):
    assert load(name, "WEBVTT\n\n00:01.000 --> 00:04.000\npay my bill\n").records[0].said_at == expected
