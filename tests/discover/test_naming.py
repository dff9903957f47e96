import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from intentry.discover.naming import Namer
from intentry.text.preprocessor import Preprocessor
from intentry.text.settings import TextSettings


def describe(*groups, counts=None, language="en"):
    texts = [text for group in groups for text in group]
    positions = np.split(np.arange(len(texts)), np.cumsum([len(group) for group in groups])[:-1])
    return list(Namer(texts, counts, language).describe(positions))


@pytest.mark.parametrize(
    ("name", "texts"),
    [
        ("pay-bill", ["i want to pay my bill", "hi can i pay the bill", "paying my bills please", "pay my bill"]),
        ("change-address", ["change my mailing address", "i need to change my address", "change the address"]),
        ("proof-of-insurance", ["i need proof of insurance", "proof of insurance please", "send proof of insurance"]),
        ("card-not-working", ["my card is not working", "the card is not working", "why is my card not working"]),
        ("cancel-automatic-payments", ["cancel automatic payments", "please cancel my automatic payments"]),
        ("transfer", ["transfer <money>", "i want to transfer <money> please"]),
        ("yes", ["yes", "yes", "ok", "ohh"]),
    ],
)
def test_a_name_reads_as_a_person_would_write_it(name, texts):
    assert describe(texts, ["i want a human", "hi i need an agent please"])[0].name == name


def test_phrases_are_worded_as_callers_say_them_and_the_example_shows_the_name():
    found, _ = describe(["what do i owe", "pay my bill", "i will pay my bill", "pay the bill"], ["check my bill"])
    assert found.phrases[0] == "pay my bill"
    assert found.example in (1, 2, 3)


def test_a_wording_that_is_said_often_weighs_more():
    group = ["close account", "close my account", "cancel service", "cancel the service"]
    assert describe(group, counts=np.array([1, 1, 50, 9]))[0].name == "cancel-service"
    assert describe(group, counts=np.array([50, 9, 1, 1]))[0].name == "close-account"


def test_other_languages_get_names_too():
    assert describe(["quiero pagar mi factura", "pagar la factura"], language="es")[0].name == "pagar-factura"
    assert describe(["오늘 날씨 알려줘", "오늘 날씨 어때"], ["불 켜 줘"], language="ko")[0].name == "오늘-날씨"


@pytest.mark.parametrize(
    ("language", "name", "texts"),
    [
        ("zh", "天气", ["北京的天气怎么样", "明天的天气", "请问上海的天气", "我想知道这里的天气"]),
        ("zh", "取消-订单", ["我要取消我的订单", "请帮我取消订单", "怎么取消订单？"]),
        ("zh", "修改-收货-地址", ["怎么修改收货地址", "我想修改收货地址"]),
        ("ja", "注文-キャンセル", ["注文をキャンセルしたいのですが", "注文のキャンセルをお願いします"]),
        ("ja", "請求書-届かない", ["請求書が届かない", "先月の請求書が届かないのですが"]),
        ("th", "ยกเลิก-บัตร", ["ฉันต้องการยกเลิกบัตร", "ช่วยยกเลิกบัตรหน่อย"]),
    ],
)
def test_names_in_scripts_without_spaces_are_words(language, name, texts):
    processed = Preprocessor.from_settings(TextSettings(language=language)).process_all(texts)
    [found] = describe([" ".join(it.tokens) for it in processed], language=language)
    assert found.name == name
    assert all(phrase in "\n".join(texts) for phrase in found.phrases)


def test_groups_of_a_mixed_log_are_named_in_one_language_where_they_can_be():
    paying = ["die rechnung bezahlen", "meine rechnung bezahlen", "rechnung bezahlen", "pay my bill", "pay the bill"]
    german = ["die karte sperren", "bitte karte sperren"]
    found = describe(paying, german, language=["de", "de", "de", "en", "en", "de", "de"])
    assert [it.name for it in found] == ["pay-bill", "karte-sperren"]


WORDS = st.sampled_from(["pay", "my", "bill", "not", "up", "<date>", "o'clock", "날씨"])


@given(st.lists(st.lists(st.lists(WORDS, max_size=5).map(" ".join), min_size=1, max_size=3), min_size=1, max_size=5))
def test_every_group_gets_a_name_of_its_own(groups):
    names = [found.name for found in describe(*groups)]
    assert len(set(names)) == len(groups)
    assert all(name.replace("-", "").isalnum() for name in names)


def names_of(*groups):
    said = [text for group in groups for text in group]
    tokens = [" ".join(it.tokens) for it in Preprocessor.from_settings(TextSettings()).process_all(said)]
    positions = np.split(np.arange(len(said)), np.cumsum([len(group) for group in groups])[:-1])
    return list(Namer(tokens, said=said).describe(positions))


@pytest.mark.parametrize(
    ("name", "texts"),
    [
        (
            "lost-credit-card",
            ["I lost my credit card", "lost my credit card", "my credit card is missing", "my credit card is gone"] * 2
            + ["someone has my credit card", "I cannot see my credit card anywhere"],
        ),
        (
            "cancel-transfer",
            [f"my account number is 4821{n}377, {it}" for n, it in enumerate(["cancel the transfer", "stop it"] * 3)],
        ),
        (
            "find-branch",
            ["is there a branch close to my house", "where is a branch close to my house", "nearest branch please"],
        ),
        ("book-flight", ["book a flight to Chicago", "I need a flight to Chicago", "please book a flight to Chicago"]),
    ],
)
def test_a_name_states_the_request(name, texts):
    assert names_of(texts, ["what is my balance", "check my balance"])[0].name == name


@pytest.mark.parametrize(
    "texts",
    [
        ["hi charlie", "hello charlie", "hi charlie"],
        ["John Smith", "john smith", "Mary Smith"],
        ["my name is Oluwaseun Adeyemi", "this is Oluwaseun Adeyemi", "Oluwaseun Adeyemi"],
        ["hello priyanka", "thanks priyanka", "priyanka"],
        ["zhenya", "tariq", "oluwaseun", "ishan", "kishan", "anouk", "thandiwe", "wojtek"],
    ],
)
def test_a_persons_name_is_never_a_name_or_a_phrase(texts):
    found = names_of(texts, ["pay my bill", "I want to pay my bill"])[0]
    people = {word.lower() for text in texts for word in text.split()} - {"hi", "hello", "name", "my", "is", "thanks"}
    assert people.isdisjoint([*found.name.split("-"), *" ".join(found.phrases).split()])
    assert not found.is_request


def test_a_domain_is_named_by_a_word_that_its_intents_share_or_else_after_the_largest():
    groups = [
        ["close my account", "close the account"],
        ["unlock my account", "unlock the account"],
        ["set up a meter", "set up the meter"],
        ["pay my bill", "pay the bill", "pay a bill"],
        ["top up a card", "top up my card"],
        ["reset my password", "reset the password"],
        ["book a flight", "book my flight", "book the flight"],
    ]
    parts = np.split(np.arange(sum(map(len, groups))), np.cumsum([len(it) for it in groups])[:-1])
    names = Namer([text for group in groups for text in group]).topics([parts[:2], parts[2:5], parts[5:]])
    assert names == ["account", "pay-bill-and-others", "book-flight-and-reset-password"]
