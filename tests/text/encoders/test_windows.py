import pytest
from hypothesis import given
from hypothesis import strategies as st

from intentry.core.records import MAX_UTTERANCE_LENGTH
from intentry.text.encoders.windows import windows

STORY = "My sister came over with her two kids, and it rained all morning. Then the dog ran through the flour. "
REQUESTS = ["I want to pay my bill.", "I have no signal on my phone.", "Please change my address."]


@given(st.text("ab .,\n。天", max_size=200), st.integers(1, 40))
def test_windows_fit_and_lose_nothing(text, most):
    parts = windows(text, list, most)
    assert "".join(part.text for part in parts) == text
    assert all(part.tokens == list(part.text) and len(part.tokens) <= most for part in parts)


def test_a_cut_falls_between_sentences_where_it_can():
    parts = windows("We moved house, at last. I want to pay my bill, and to close the account.", str.split, 12)
    assert [part.text for part in parts] == [
        "We moved house, at last. ",
        "I want to pay my bill, and to close the account.",
    ]


@pytest.mark.parametrize("shape", ["{story}{request}", "{request} {story}", "{story}{request} {story}"])
def test_a_request_is_heard_wherever_it_stands_in_a_story(encoder, shape):
    vectors = encoder.encode([shape.format(story=STORY * 7, request=request) for request in REQUESTS])
    assert (vectors @ encoder.encode(REQUESTS).T).argmax(axis=0).tolist() == [0, 1, 2]


def test_the_end_of_the_longest_text_counts(encoder):
    story = STORY * (MAX_UTTERANCE_LENGTH // len(STORY) - 1)
    with_request, without, request = encoder.encode([story + REQUESTS[0], story, REQUESTS[0]])
    assert with_request @ request > without @ request + 0.1
