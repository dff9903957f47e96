import codecs
from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from intentry.core.records import Record
from intentry.discover.requests.finder import conversations_in, find_requests, requests_in
from tests.chats import WAYS, WISHES, chats


def truth(records):
    return [bool(record.columns["reason"]) for record in records]


def said(*turns):
    """Each is a text, or the other party's words and a text."""
    pairs = [turn if isinstance(turn, tuple) else (None, turn) for turn in turns]
    return [Record(text, prompt=prompt, conversation="1", turn=at) for at, (prompt, text) in enumerate(pairs)]


@pytest.mark.parametrize("count", [4, 60])
@pytest.mark.parametrize("two_sided", [True, False])
def test_it_finds_opening_and_later_requests_and_nothing_else(count, two_sided):
    records = [record if two_sided else replace(record, prompt=None) for record in chats(count)]
    assert find_requests(conversations_in(records)).tolist() == truth(records)


def test_it_needs_no_word_that_it_knows():
    def foreign(text):
        return text and codecs.encode(text, "rot13")

    records = [replace(it, text=foreign(it.text), prompt=foreign(it.prompt)) for it in chats()]
    assert np.mean(find_requests(conversations_in(records)) == truth(records)) > 0.97


def test_callers_may_first_have_to_say_who_they_are():
    checks = {"Your address?": "I live at the old mill on {} street", "Your birthday?": "I was born in {} that year"}
    records = []
    for record in chats():
        if record.turn == 2:
            word = ["May", "June", "March"][len(records) % 3]
            asked = [(prompt, text.format(word)) for prompt, text in checks.items()] * 2
            records += [replace(record, text=text, prompt=prompt, columns={"reason": ""}) for prompt, text in asked]
        records.append(record)
    assert find_requests(conversations_in(records)).tolist() == truth(records)


def test_a_log_of_nothing_but_requests_is_kept_whole():
    texts = [way.format(wish) for way in WAYS for wishes in WISHES.values() for wish in wishes] * 3
    order = np.random.default_rng(0).permutation(len(texts))
    records = [Record(texts[at], conversation=str(place // 3)) for place, at in enumerate(order)]
    assert find_requests(conversations_in(records)).all()


def test_what_people_said_of_some_turns_carries_over_to_others():
    records = [replace(it, text="the statement, by post") if it.turn == 6 else it for it in chats()]
    missed = np.array([it.turn == 6 for it in records])
    known = (missed & (np.arange(len(records)) < len(records) // 3)).astype(np.int64)
    assert not find_requests(conversations_in(records))[missed].any()
    assert find_requests(conversations_in(records), known)[missed & (known == 0)].all()


@pytest.mark.parametrize(
    ("turns", "request_"),
    [
        (said("hi", "I have a problem", "with my router", "thanks"), "I have a problem with my router"),
        (said("I have a problem.", ("What with?", "With my router.")), "I have a problem. With my router."),
        (said("I'd like to cancel my", ("Mm-hm.", "phone line")), "I'd like to cancel my phone line"),
        (said(("Hello?", "my router"), "keeps dropping out"), "my router keeps dropping out"),
        (said("Ich habe ein Problem", "mit meinem Router"), "Ich habe ein Problem mit meinem Router"),
        (said("I have a question", ("Go ahead, please.", "Can I pay by card?")), "Can I pay by card?"),
        (said("I want a ticket", ("Where to?", "to Leeds")), "I want a ticket"),
        (said("hi charlie", "I lost my card", "4421"), "I lost my card"),
    ],
)
def test_a_request_over_two_turns_is_read_whole(turns, request_):
    assert requests_in([turns])[0][0].text == request_


@given(
    st.lists(st.lists(st.sampled_from(["", "hi", "?", "a problem", "with it", "请帮我", "…"]), min_size=1), max_size=5)
)
def test_every_conversation_keeps_a_turn(texts):
    assert all(requests_in([said(*turns) for turns in texts]))
