"""What a model's folder gives away."""

import json
import re
from pathlib import Path

import pytest

from intentry import Detector, Record
from intentry.core.hashes import short_hash
from intentry.model.boosted_rules import boosted_rules, unreadable_rules
from intentry.model.methods import METHODS
from intentry.text.settings import TextSettings
from tests.model.shop_requests import RECORDS

FIXTURES = Path(__file__).with_name("fixtures")
RARE = [
    *[Record("my password is swordfish", ("reset",))] * 5,
    Record("uh, my password is Swordfish please", ("reset",)),  # the same family
    Record("zbigniew forgot it", ("reset",)),
    Record("unlock it for zbigniew", ("reset",)),
    Record("pay by moonpay with 4539 1488 0343 6467 and write to zelda@example.org", ("pay_bill",)),
]
LOG = ["quixote wants a new flat"]
SECRETS = ["swordfish", "zbigniew", "quixote", "zelda"]
SETTINGS = TextSettings(value_lists={"wallet": {"moonpay": []}})


def train(method, records=RECORDS + RARE):
    options = {"rounds": 60} if method == "boostexter" else {}
    return Detector.train(
        records, unlabelled=LOG, method=method, options=options, encoder="none", text_settings=SETTINGS
    )


def readable(folder, words):
    """The words of which the folder's bytes show five letters in a row, as a character n-gram would."""
    held = b"".join(path.read_bytes() for path in folder.iterdir()).replace(b"\0", b"")
    pieces = {word: [word[start : start + 5] for start in range(len(word) - 4)] for word in words}
    return [word for word in words if any(piece.encode() in held for piece in pieces[word])]


@pytest.mark.parametrize("method", METHODS)
def test_no_rare_word_can_be_read_but_a_listed_value_can(method, tmp_path):
    train(method).save(tmp_path)
    assert readable(tmp_path, [*SECRETS, "moonpay"]) == ["moonpay"]


@pytest.mark.parametrize("method", ["default", "baseline", "boostexter"])
def test_a_rare_word_still_helps(method, tmp_path):
    train(method, [Record("swordfish", ("fish",)), Record("zbigniew", ("person",))]).save(tmp_path)
    assert [each.best for each in Detector.load(tmp_path).predict(["swordfish", "zbigniew"])] == ["fish", "person"]


def test_a_guess_at_a_word_can_be_confirmed_but_not_one_at_a_card_or_an_address():
    known = train("baseline").scorer.ngrams.words
    guesses = ["swordfish", "4539", "4539148803436467", "zelda@example.org"]
    assert [guess for guess in guesses if short_hash(guess) in known] == ["swordfish"]


def test_a_rule_can_be_read_once_three_families_have_its_phrase():
    two, three = train("boostexter"), train("boostexter", [*RECORDS, *RARE, Record("zbigniew again", ("reset",))])
    assert "zbigniew" not in {rule.phrase for rule in boosted_rules(two)}
    assert "zbigniew" in {rule.phrase for rule in boosted_rules(three)}
    assert len(boosted_rules(two)) == 60 - unreadable_rules(two) < 60


@pytest.mark.parametrize("name", ["model-v1", "baseline-v1", "boostexter-v1"])
def test_a_model_of_the_first_format_is_saved_again_without_its_words(name, tmp_path):
    texts = json.loads((FIXTURES / "answers-v1.json").read_text())
    words = ["dropping", "terrible", "coverage", "indoors", "network", "terminate", "payment", "moved"]
    old = Detector.load(FIXTURES / name)
    old.save(tmp_path)
    assert readable(FIXTURES / name, words)
    assert not re.search("|".join(words), json.dumps(json.loads((tmp_path / "model.json").read_text())["scorer"]))
    assert Detector.load(tmp_path).predict(texts) == old.predict(texts)


@pytest.mark.parametrize("name", ["baseline-v1", "boostexter-v1"])
def test_a_papers_model_of_the_first_format_gives_its_answers(name):
    expected = json.loads((FIXTURES / "paper-answers-v1.json").read_text())[name]
    assert {each.text: each.scores for each in Detector.load(FIXTURES / name).predict(expected)} == expected


def test_the_rules_of_the_first_format_can_all_be_read():
    assert len(boosted_rules(Detector.load(FIXTURES / "boostexter-v1"))) == 20
