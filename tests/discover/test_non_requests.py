import pytest

from intentry.discover.non_requests import non_requests
from intentry.text.preprocessor import Preprocessor
from intentry.text.settings import TextSettings


def kind(text, language="en"):
    tokens = Preprocessor.from_settings(TextSettings(language=language)).process(text).tokens
    return non_requests([" ".join(tokens)], language)[0]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Hi there, good morning!", "greeting"),
        ("ok, thank you so much for your help", "thanks"),
        ("No, that's all. Bye", "goodbye"),
        ("Yes please", "yes_or_no"),
        ("sam@example.com", "value"),
        ("yes, my account number is 48213377", "value"),
        ("Hi, I want to pay my bill", None),
        ("no signal", None),
        ("hello, my policy number please", None),
        ("transfer $50", None),
        ("help", None),
        ("agent please", None),
    ],
)
def test_only_turns_that_ask_for_nothing_are_proposed(text, expected):
    assert kind(text) == expected


def test_other_languages_have_their_own_words_or_only_values():
    assert [kind("감사합니다", "ko"), kind("Muchas gracias", "es"), kind("hi", "fi")] == ["thanks", "thanks", None]
    assert kind("48213377", "fi") == "value"


def test_each_turn_is_judged_in_its_own_language():
    found = non_requests(["danke", "danke", "谢 谢", "thank you"], ["de", "en", "zh", "en"])
    assert found == ["thanks", None, "thanks", "thanks"]
