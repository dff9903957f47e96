from dataclasses import replace
from functools import cache

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from intentry.core.errors import InputError
from intentry.text.normalisation import normaliser
from intentry.text.normalisation.edits import Rewritten
from intentry.text.normalisation.normaliser import Normaliser
from intentry.text.normalisation.rule_set import built_in_rules
from intentry.text.patterns import SourceError
from intentry.text.preprocessor import Preprocessor
from intentry.text.settings import OwnRule, TextSettings

SPEECH = """
I i a the the my uh um huh oh one two five twenty hundred thousand million and point second first double
triple 5 0 50 1,000 .00 $ £ % p n t m am pm th [noise] <unk> ( ) can't it's I'd wanna pin number dollars , . ?
- ' ’ @ x.com İ ß ﬁ ５
"""
speech = st.lists(
    st.tuples(st.sampled_from([*SPEECH.split(), "e\u0301", "\u200b", "\n"]), st.sampled_from([" ", " ", " ", ""])),
    max_size=12,
).map(lambda pairs: "".join(word + gap for word, gap in pairs))
any_text = st.text(st.characters(exclude_categories=[]), max_size=30)


@cache
def default(language="en"):
    return Preprocessor.from_settings(TextSettings(language=language))


def with_rules(*rules, **others):
    return Preprocessor.from_settings(TextSettings(rules=rules, **others))


@pytest.mark.parametrize(
    ("normalised", "variants"),
    [
        ("100", ["one hundred", "a hundred", "One Hundred."]),
        ("50 dollars", ["$50", "fifty dollars", "$50.00", "50 bucks", "50$", "$ 50"]),
        ("1250 pounds", ["£1,250", "one thousand two hundred and fifty pounds"]),
        ("550", ["double five oh", "five five zero", "5 5 0"]),
        ("007", ["double oh seven", "oh oh seven", "zero zero seven"]),
        ("the 21st", ["the twenty-first", "the twenty first"]),
        ("my 2nd card", ["my second card"]),
        ("1 ticket", ["one ticket"]),
        ("2.5 percent", ["two point five percent", "2.5%"]),
        ("pay my bill", ["uh, pay umm my [noise] bill", "<unk> pay my my bill (laughs)", "p-p-pay my bill!"]),
        ("pay my bill", ["ＰＡＹ  my\u00a0bi\u200bll", " pay\nmy bill "]),
        ("i would like to", ["I'd like to", "I’d like to", "i'ld like to", "id like to", "I´d like to"]),
        ("i want to", ["I wanna"]),
        ("i can not pay", ["I can't pay", "i cant pay", "I cannot pay"]),
        ("i need a pin", ["I need a P I N", "I need a P.I.N.", "i need a personal identification number"]),
        ("the cvv", ["the C V V", "the c-v-v"]),
        ("yes", ["uh-huh", "mm hmm", "Yeah."]),
        ("no", ["uh-uh", "nope"]),
    ],
)
def test_variants_of_transcription_normalise_alike(normalised, variants):
    assert {default().process(text).normalised for text in [normalised, *variants]} == {normalised}


@pytest.mark.parametrize(
    "text",
    [
        "which one is the new one",
        "no one answers",
        "wait a second",
        "take me to the er",
        "a 5 mm screw",
        "a double room",
        "double 2 orders",
        "bye bye",
        "am i a member",
        "my id like the other",
        "write to one.um@im.com",
        "we were there",
        "$" * 60 + "9",
    ],
)
def test_words_that_only_look_like_noise_or_numbers_stay(text):
    assert default().process(text).normalised == text


def test_brackets_that_hold_words_are_not_markup():
    assert default().process("my card (not the debit one) [urgent]").normalised == "my card not the debit one urgent"


@pytest.mark.parametrize(
    ("text", "cleaned"),
    [
        ("Um, I I can't [noise] pay $50.", "I can't pay $50."),
        ("  I can't pay\n$50. ", "  I can't pay\n$50. "),
        ("Uh-huh, I want to re-register", "Uh-huh, I want to re-register"),
        ("umm [noise]", "umm [noise]"),
    ],
)
def test_the_encoder_loses_only_what_is_not_speech(text, cleaned):
    assert default().process(text).cleaned == cleaned


@settings(max_examples=600)
@given(speech | any_text, st.sampled_from(["en", "en", "en", "tr", "fr"]))
def test_normalising_twice_equals_normalising_once(text, language):
    once = default(language).process(text).normalised
    assert default(language).process(once).normalised == once


@cache
def without_short_cuts():
    plain = Normaliser([rule for rule in built_in_rules() if TextSettings().is_on(rule)], "en")
    plain._always = 2 ** len(plain._mappings) - 1
    return plain


@settings(max_examples=300)
@given(speech)
def test_skipping_rules_by_their_needs_changes_nothing(text):
    assert default().process(text).normalised == without_short_cuts().normalise(text).draft.text


@given(st.data())
def test_a_character_that_no_edit_touched_is_traced_to_its_place(data):
    original = "abcdefghijklmnop"
    draft = Rewritten(original)
    for _ in range(3):
        cuts = sorted(data.draw(st.lists(st.integers(0, len(draft.text)), min_size=4, max_size=4)))
        draft.apply([(start, end, "#" * data.draw(st.integers(0, 3))) for start, end in (cuts[:2], cuts[2:])])
    for at, character in enumerate(draft.text):
        if character != "#":
            assert original[slice(*draft.original_span(at, at + 1))] == character


def test_own_rules_map_one_to_one_many_to_one_and_to_nothing():
    rules = OwnRule("a", "acct", "Account"), OwnRule("b", "chequing|current", "checking"), OwnRule("c", "you know")
    assert (
        with_rules(*rules).process("my, you know, Current ACCT, not accts").normalised
        == "my checking account not accts"
    )


def test_a_replacement_that_holds_its_pattern_is_made_once():
    preprocessor = with_rules(OwnRule("card", "card", "credit card"))
    assert preprocessor.process("a card or a credit card").normalised == "a credit card or a credit card"


def test_words_that_a_rule_keeps_keep_their_spans():
    [entity] = with_rules(OwnRule("ref", r"ref (\d+)", r"reference \1")).process("my REF 123").entities
    assert entity.text == "123"


def test_order_decides_and_rules_can_be_switched_off_or_replaced():
    rules = OwnRule("first", "cab", "taxi"), OwnRule("last", "cab", "cabin")
    assert with_rules(*rules).process("cab").normalised == "taxi"
    assert with_rules(*rules, order=("last", "first")).process("cab").normalised == "cabin"
    assert with_rules(rule_switches={"want-to": False}).process("wanna").normalised == "wanna"
    assert with_rules(OwnRule("want-to", "wanna", "wish to")).process("wanna").normalised == "wish to"


def test_synonyms_apply_only_where_a_project_gives_them():
    assert default().process("I need it").family != default().process("I want it").family
    preprocessor = with_rules(synonyms={"want": ["need", "would like", "c++"]})
    assert {preprocessor.process(text).normalised for text in ("I need it", "I'd like it", "I C++ it")} == {"i want it"}


@pytest.mark.parametrize(
    ("rule", "column", "cause"),
    [
        (OwnRule("r", "ab(cd"), 6, "missing \\)"),
        (OwnRule("r", "a)|(b"), 2, "unbalanced"),
        (OwnRule("r", "(a)", r"x \2"), 3, "names no group"),
        (OwnRule("r", " "), 1, "empty"),
        (OwnRule("r", "((a{999}){999}){999}"), 1, "multiply"),
    ],
)
def test_a_mistake_in_a_rule_gets_its_place_and_cause(rule, column, cause):
    with pytest.raises(SourceError, match=cause) as raised:
        with_rules(rule)
    assert (raised.value.line, raised.value.column) == (1, column)


def test_a_pattern_that_backtracks_for_ever_is_stopped(monkeypatch):
    monkeypatch.setattr(normaliser, "PATTERN_SECONDS", 0.05)
    with pytest.raises(InputError, match="'slow' takes too long"):
        with_rules(OwnRule("slow", r"(a|aa)+\1b(?<!ab)")).process("a" * 80 + "b")


@pytest.mark.parametrize("rule", [OwnRule("grow", "(.+)", r"x\1\1y"), OwnRule("grow", r"(\w)(\w)", r"\2\1")])
def test_a_rule_that_never_settles_is_named(rule):
    with pytest.raises(InputError, match="'grow' never finishes"):
        with_rules(replace(rule, whole_words=False)).process("qz")
