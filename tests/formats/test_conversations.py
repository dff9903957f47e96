import json

import pytest

from intentry.core.errors import InputError
from intentry.discover.requests.wording import substance
from intentry.formats import ReadOptions, read

CALLS = """call_id,speaker,text
1,Agent,How can I help?
1,Customer,"Hi, good morning."
2,Caller 2,close my account
1,Customer Service,Go on.
1,customer,I lost my card
1,customer,thanks
3,Customer,hello
"""


def test_a_table_gives_the_customers_turns_with_their_places_and_prompts(load):
    dataset = load("a.csv", CALLS)
    assert [(it.conversation, it.turn, it.prompt) for it in dataset.records] == [
        ("1", 1, "How can I help?"),
        ("2", 0, None),
        ("1", 3, "Go on."),
        ("1", 4, None),
        ("3", 0, None),
    ]
    assert dataset.skipped == {"turns of other speakers": 2}


def test_the_opening_request_passes_over_a_greeting(load):
    dataset = load("a.csv", CALLS, opening_only=True)
    assert [record.text for record in dataset.records] == ["I lost my card", "close my account", "hello"]
    assert dataset.skipped == {"turns of other speakers": 2, "turns other than the opening request": 2}


def test_openings_go_by_turn_numbers_and_need_some_sign_of_a_call(rows):
    assert rows("a.csv", "text,dialogue,turn\nlater,a,10\nfirst,a,2\n", opening_only=True) == [("first",)]
    assert rows("a.csv", "text,turn\none,0\nmore,2\ntwo,0\n", opening_only=True) == [("one",), ("two",)]
    with pytest.raises(InputError, match="which turns make a conversation"):
        rows("a.csv", "text,ref\none,a\nmore,a\n", opening_only=True)
    assert rows("a.csv", "text,ref\none,a\nmore,a\n", opening_only=True, conversation_column="ref") == [("one",)]


@pytest.mark.parametrize(
    "text",
    ["Hello?", "[noise] uh hi there", "Hi, this is Joe Last.", "Hey Robin, how are you?", "Guten Tag", "안녕하세요"],
)
def test_bare_greetings(text):
    assert not substance(text)


@pytest.mark.parametrize(
    "text", ["hello balance", "Hi, this is Joe and I want to pay", "agent", "this is the third time I call"]
)
def test_requests_are_not_greetings(text):
    assert substance(text)


def test_unknown_speakers_in_a_table_must_be_named(rows):
    content = "speaker,text\nA,hello\nB,pay it\n"
    with pytest.raises(InputError, match=r"'A', 'B' is the customer. Choose one"):
        rows("a.csv", content)
    assert rows("a.csv", content, customer="b") == [("pay it",)]
    assert len(rows("a.csv", content, customer="all")) == 2
    with pytest.raises(InputError, match="no speaker 'C'"):
        rows("a.csv", content, customer="C")


def test_a_corpus_of_many_speakers_is_all_customers(rows):
    assert len(rows("a.csv", "speaker,text\n" + "".join(f"s{n},hello\n" for n in range(9)))) == 9


def test_a_column_that_only_sounds_like_speakers_drops_no_row(rows):
    assert len(rows("a.csv", "channel,role,text\nivr,admin,a\nchat,user,b\n")) == 2


def test_a_folder_of_calls_is_one_source(save):
    for name in "ab":
        participants = [
            {"ParticipantId": "x", "ParticipantRole": "CUSTOMER"},
            {"ParticipantId": "y", "ParticipantRole": "AGENT"},
        ]
        turns = [{"ParticipantId": who, "Content": text} for who, text in ["y?", ("x", "hi"), ("x", f"pay {name}")]]
        path = save(f"calls/{name}.json", {"Participants": participants, "Transcript": turns})
    (dataset,) = read(path.parent, ReadOptions(opening_only=True))
    assert [(it.text, it.conversation, it.turn) for it in dataset.records] == [("pay a", "a", 2), ("pay b", "b", 2)]


def test_chat_logs(load):
    parts = [{"type": "text", "text": "look"}, {"type": "image_url"}]
    messages = [("system", "be kind"), ("assistant", "yes?"), ("assistant", None), ("tool", "{}"), ("user", parts)]
    line = json.dumps({"messages": [{"role": role, "content": content} for role, content in messages]})
    records = load("chat.jsonl", f"{line}\n{line}\n").records
    assert [(it.text, it.conversation, it.turn, it.prompt) for it in records] == [
        ("look", "chat:1", 1, "yes?"),
        ("look", "chat:2", 1, "yes?"),
    ]


def test_captions(rows):
    def captions(*cues):
        return "WEBVTT\r\n\r\nNOTE a --> b\r\n" + "".join(
            f"\r\nid\r\n00:01.000 --> 00:02.000\r\n{it}\r\n" for it in cues
        )

    voices = captions("<v Agent>Yes?</v> <v.loud Caller>fish &amp;\r\n<b>chips</b> &lt;3", "<v Agent>Bye")
    assert rows("a.vtt", voices) == [("fish & chips <3",)]
    assert rows("a.vtt", captions("Ann: hello", "Bo: pay it"), customer="bo") == [("pay it",)]
    assert rows("a.srt", "1\n00:00:01,000 --> 00:00:02,000\nnote: hi\n") == [("note: hi",)]


def subtitles(*cues, gap="\n", numbered=True):
    blocks = ([str(at)] * numbered + ["00:00:01,000 --> 00:00:02,000", cue] for at, cue in enumerate(cues, start=1))
    return "\n\n".join(map(gap.join, blocks))


@pytest.mark.parametrize("start", ["", "WEBVTT\nKind: captions\n\n"])
@pytest.mark.parametrize("numbered", [True, False])
@pytest.mark.parametrize("gap", ["\n", "\n\n"])
def test_captions_need_no_header_and_may_have_blank_lines(rows, start, numbered, gap):
    cues = ["pay it", "4711", "from A --> B"]
    assert rows("a.txt", start + subtitles(*cues, gap=gap, numbered=numbered)) == [(cue,) for cue in cues]


@pytest.mark.parametrize("shape", ["{}:\xa0{}", "[{}]: {}", ">> {}: {}", "<i>{}: {}</i>"])
def test_the_ways_in_which_captions_name_a_speaker(rows, shape):
    assert rows("a.srt", subtitles(shape.format("Agent", "yes?"), shape.format("Caller", "pay it"))) == [("pay it",)]


def test_a_role_given_once_holds_for_the_whole_transcript(rows):
    call = subtitles("Tom (Sales): yes?", "Ida Berg (Client): hello", "Tom: go on", "Ida: pay it", "and close it")
    assert rows("a.srt", call) == [("hello",), ("pay it",), ("and close it",)]
    table = "speaker,role,text\nTom,agent,yes?\nIda,customer,hello\nTom,,go on\nIda,,pay it\n"
    assert rows("a.csv", table) == rows("a.csv", table, customer="Ida") == [("hello",), ("pay it",)]
    numbered = "speaker,text\nSpeaker 1 (agent),yes?\nSpeaker 2,hello\nSpeaker 1,go on\n"
    assert rows("a.csv", numbered) == [("hello",)]


@pytest.mark.parametrize(
    ("column", "customer", "agent"),
    [("inbound", "True", "False"), ("Direction", "incoming", "outbound-api"), ("is_from_me", "0", "1")],
)
def test_a_messages_direction_tells_the_customer(load, column, customer, agent):
    content = f"{column},text\n{agent},sorry\n{customer},pay it\n"
    dataset = load("a.csv", content)
    assert [(it.text, it.prompt) for it in dataset.records] == [("pay it", None)]
    assert dataset.skipped == {"turns of other speakers": 1}
    assert len(load("a.csv", content, customer="all").records) == 2


def test_the_direction_of_a_whole_call_drops_no_row(rows):
    assert len(rows("a.csv", "call_id,direction,text\n1,inbound,a\n1,inbound,b\n2,outbound,c\n")) == 3


def test_a_column_named_after_both_directions_tells_the_customer(rows):
    assert rows("a.csv", "Inbound/Outbound,text\nInbound,pay it\nOutbound,certainly\n") == [("pay it",)]
