"""Captions as different tools write them."""

import pytest


def cues(*texts):
    return "".join(f"{at}\n00:00:0{at},000 --> 00:00:0{at},900\n{text}\n\n" for at, text in enumerate(texts, 1))


@pytest.mark.parametrize(
    "content",
    [
        cues("- Agent: hello\n- Customer: my card\nis lost", "Agent: oh dear\nCustomer: block it"),
        cues("Tom (Agent): hello", "Ida: my card is lost\nTom: oh dear", "Tom: yes?\nIda: block it"),
        cues("<v.customer Ida>my card is lost", "<v.agent Tom>oh dear", "<v.loud Ida>block it"),
        cues("{\\an8}my card is lost", "{\\i1}block{\\i0} it"),
        "Kind: captions\nLanguage: en\n\n00:01.000 --> 00:02.000\nmy card is lost\n\n00:03.000 --> 00:04.000\nblock it",
        "0:00:01.000,0:00:02.000\nmy card\nis lost\n\n0:00:03.000,0:00:04.000\nblock it\n",
    ],
    ids=["two roles in a cue", "two names in a cue", "roles as classes", "styles", "other headers", "SBV"],
)
def test_only_what_the_customer_said_is_read(rows, content):
    assert rows("call.txt", content) == [("my card is lost",), ("block it",)]


def test_a_colon_in_a_later_line_names_no_speaker(rows):
    content = cues("Agent: hello", "Customer: it says\nerror: no funds")
    assert rows("call.srt", content) == [("it says error: no funds",)]


def test_a_table_of_start_and_end_times_is_no_captions(rows):
    assert rows("a.csv", "start,end,text\n0:00:01.000,0:00:02.000,block it\n") == [("block it",)]
