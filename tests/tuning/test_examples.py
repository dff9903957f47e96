import random

import pytest

from tuning.corpus import Domain, Intent, written_domains
from tuning.examples import draw_examples
from tuning.talk import Talker

DOMAINS = written_domains()


@pytest.mark.parametrize("domain", DOMAINS, ids=lambda domain: domain.name)
def test_no_wording_is_given_to_two_intents_of_a_business(domain):
    wordings = [wording.casefold() for intent in domain.intents for wording in intent.wordings]
    assert len(set(wordings)) == len(wordings)
    assert domain.stories
    assert all(intent.refusals for intent in domain.intents)


def test_wrapping_keeps_every_word_of_the_request_and_leaves_no_blank():
    talker = Talker(random.Random(0))
    for _ in range(500):
        text = talker.wrap("close the account", ["One story.", "Another.", "A third."])
        assert {"close", "the", "account"} <= set(text.split())
        assert "{" not in text


def test_every_example_has_a_partner_and_the_seed_decides_them():
    examples = draw_examples(DOMAINS[0], random.Random(0))
    firsts = [example.intents[0] for example in examples]
    assert all(firsts.count(intent) == 2 for intent in firsts)
    assert examples == draw_examples(DOMAINS[0], random.Random(0))


def test_an_example_never_turns_down_its_own_intent():
    pay, leave = Intent(("pay",), refusals=("no fee",)), Intent(("quit",), refusals=("i stay",))
    rng = random.Random(0)
    examples = [example for _ in range(200) for example in draw_examples(Domain("gym", (pay, leave)), rng)]
    assert {example.intents for example in examples if "no fee" in example.text} == {(leave,)}


def test_small_talk_gains_no_greeting():
    domain = Domain("chat", (Intent(("yes",)), Intent(("bye",))), small_talk=True)
    rng = random.Random(0)
    assert {example.text for _ in range(50) for example in draw_examples(domain, rng)} == {"yes", "bye"}
