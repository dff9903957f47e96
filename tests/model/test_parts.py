"""An utterance is read as parts: refusals, passages and halves."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from intentry import Detector, Record
from intentry.model.default.parts import Part
from intentry.model.default.refusals import refusals_in
from intentry.model.default.wording import built_in_wording
from intentry.text.settings import TextSettings
from tests.model.shop_requests import RECORDS

STORY = "Last weekend a cousin came over, and it rained all morning. Then the dog ran through the flour. " * 5
KEEPING = ["do not close my account", "i want to keep my account", "please don't cancel my contract", "keep it open"]


def train(records):
    return Detector.train(records, text_settings=TextSettings())


@pytest.fixture(scope="module")
def detector():
    return train(RECORDS)


def spans(detector, text, **settings):
    (prediction,) = detector.predict([text], **settings)
    return {intent: span.text for intent, span in prediction.spans.items()}


@pytest.mark.parametrize(
    ("language", "text"),
    [
        ("en", "[I don't want to leave.] I want to pay"),
        ("en", "[I DON’T, um, really want to leave ]i want to pay"),
        ("en", "[please do not cancel, or change it;] just tell me"),
        ("en", "[no need to check if i paid ]can you call"),
        ("en", "I want to pay, [not leave]"),
        ("en", "Pay it.[ Leaving is not what I need.]"),
        ("en", "[Close it, no, scratch that.] Pay it"),
        ("en", "I can't log in, I didn't make this charge and it is not working"),
        ("en", "Don't know my password. Don't forget my refund. Don't I need a card?"),
        ("en", "Send a card, I can wait. I got no interest, for no reason. It seems not to work"),
        ("en", "Why has my balance not changed? Why isn't it there? Why did the funds not move? It won't activate."),
        ("en", "why is my bill so high [i am not calling to cancel]"),
        ("de", "[Ich möchte meinen Vertrag nicht kündigen,] sondern umziehen"),
        ("es", "[no quiero cancelar mi póliza ]quiero pagar"),
        ("fr", "[Je ne veux pas résilier,] je veux payer"),
        ("it", "[Non voglio disdire,] voglio pagare"),
        ("nl", "[Ik wil niet opzeggen,] ik wil betalen"),
        ("pt", "[Não quero cancelar,] quero pagar"),
        ("ko", "해지하지 마세요"),
    ],
)
def test_wording_shows_how_far_a_refusal_reaches(language, text):
    plain = text.replace("[", "").replace("]", "")
    found = refusals_in(Part(plain, 0, len(plain), built_in_wording(language)))
    assert [each.clause.text for each in found] == [piece.split("]")[0] for piece in text.split("[")[1:]]


@pytest.mark.parametrize(
    "shape",
    [
        "I don't want to close my account. {}",
        "i'm not calling about closing my account {}",
        "{}, not close my account",
        "Rather than close my account, {}",
        "I already changed my address. {}",
        "{} please don't close my account or change my address",
        "Don't close my account but {}",
        "do not close my account {}",
    ],
)
@pytest.mark.parametrize("asked", ["I want to pay my bill", "pay my invoice"])
def test_what_is_turned_down_is_not_the_request(detector, shape, asked):
    assert spans(detector, shape.format(asked)) == {"pay_bill": asked}


@pytest.mark.parametrize(
    ("text", "intents"),
    [
        ("Please do not close my account", []),
        ("I no longer want to cancel my contract", []),
        ("I don't want this contract any more", ["close_account"]),
        ("Close my account, it is not needed", ["close_account"]),
        ("I can't get a signal", ["no_signal"]),
        ("I don't have any signal", ["no_signal"]),
    ],
)
def test_a_negative_alone_routes_only_if_it_is_the_request(detector, text, intents):
    assert list(spans(detector, text)) == intents


def test_a_projects_own_intent_for_a_refusal_wins_and_is_saved(tmp_path):
    train([*RECORDS, *(Record(text, ("keep_account",)) for text in KEEPING)]).save(tmp_path / "model")
    detector = Detector.load(tmp_path / "model")
    assert list(spans(detector, "Close my account")) == ["close_account"]
    assert list(spans(detector, "Please do not close the account")) == ["keep_account"]
    assert set(spans(detector, "Don't close my account. I have no signal")) == {"keep_account", "no_signal"}
    assert list(spans(detector, "Don't change my address. Close my account")) == ["close_account"]


def test_not_to_close_is_to_keep_where_that_is_an_intent():
    texts = ["i want to keep my account", "keep my contract going", "keep it open", "i am staying with you"]
    detector = train([*RECORDS, *(Record(text, ("keep_account",)) for text in texts)])
    assert spans(detector, "Please do not close my account.") == {"keep_account": "Please do not close my account."}


def test_each_of_two_joined_requests_has_its_span_in_the_text_as_given(detector):
    found = spans(detector, "  😀 uh, I wanna  pay my bill, and also change my adress ")
    assert found == {"pay_bill": "😀 uh, I wanna  pay my bill", "change_address": "change my adress"}


def test_an_email_gives_its_requests_and_not_the_message_that_it_quotes(detector):
    quoted = (
        "\nSent from my phone with no signal\n\nOn Monday, Customer Care wrote:\n> Do you want to close your account?"
    )
    text = f"Dear team,\n\n{STORY}I want to pay\nmy bill. {STORY}\n\nPlease change my address.\n\nRegards,\nJo{quoted}"
    found = spans(detector, text)
    assert set(found) == {"pay_bill", "change_address"}
    assert "I want to pay\nmy bill." in found["pay_bill"]
    assert "change my address" in found["change_address"]
    assert max(map(len, found.values())) < 100


def test_a_request_is_found_at_the_end_of_the_longest_text(detector):
    text = f"{STORY * 50}"[:19_900] + ". I don't want to close my account. I have no signal."
    assert spans(detector, text) == {"no_signal": "I have no signal."}


def test_a_typo_is_mended_and_a_contraction_is_left(detector):
    typed, meant = detector.predict(["i cant chnage my adress", "i cant change my address"])
    assert (typed.scores, typed.text) == (meant.scores, "i cant chnage my adress")
    assert detector.predict(["i want change my address"])[0].scores != meant.scores


def test_an_allowed_intent_has_no_rival_but_takes_no_clear_request_for_another():
    cards = ["pay by card", "card payment", "pay with my card"]
    detector = train([*RECORDS, *(Record(text, ("pay_by_card",)) for text in cards)])
    (free,) = detector.predict(["can i pay by card"])
    other = ({"pay_bill", "pay_by_card"} - {free.best}).pop()
    (narrowed,) = detector.predict(["can i pay by card"], allowed=[other, "no_signal"])
    assert (narrowed.intents, narrowed.ambiguous) == ((other,), ())
    assert narrowed.scores[other] > free.scores[other]
    assert not spans(detector, "close my account", allowed=["change_address"])
    assert not spans(detector, "I already changed my address. Close my account", allowed=["change_address"])


PIECES = ["don't", "close my account", "I already", "pay my bil", "but", ",", ". ", "\n\n\n", "never mind", "um", "。"]


@settings(max_examples=30)
@given(st.lists(st.lists(st.sampled_from(PIECES), max_size=9).map(" ".join), min_size=2, max_size=3))
def test_every_intent_has_a_span_and_no_answer_depends_on_its_batch(detector, texts):
    together = detector.predict(texts)
    assert together == [detector.predict([text])[0] for text in texts]
    for prediction in together:
        assert tuple(prediction.spans) == prediction.intents
        assert all(span.text.strip() == prediction.text[span.start : span.end] for span in prediction.spans.values())
