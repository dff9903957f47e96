import pytest

from intentry.core.errors import InputError
from intentry.text.languages import check_language, detect_language
from intentry.text.preprocessor import Preprocessor
from intentry.text.settings import TextSettings


def process(text, language, **others):
    return Preprocessor.from_settings(TextSettings(language=language, **others)).process(text)


@pytest.mark.parametrize(
    ("language", "texts"),
    [
        ("en", ["pay my bill", "cancel order", "check balance"]),
        ("en", ["123", "", "\ud800"]),
        ("en", ["I would like to pay my electricity bill", "where is the parcel that I ordered", "주문 취소"]),
        ("de", ["ich möchte kündigen", "wo ist mein Paket"]),
        ("ko", ["iPhone 15 Pro Max 주문 취소", "ok"]),
        ("ja", ["注文をキャンセルしたい"]),
        ("hi", ["मुझे किताब चाहिए"]),
    ],
)
def test_the_language_is_detected_even_from_a_few_words(language, texts):
    assert detect_language(texts) == language


def test_language_codes_are_shortened_or_refused():
    assert [check_language(code) for code in ("EN", " pt-BR", "zh_Hant_TW")] == ["en", "pt", "zh"]
    with pytest.raises(InputError, match="ISO 639-1"):
        check_language("English")


@pytest.mark.parametrize(
    ("language", "text", "tokens"),
    [
        ("ko", "서울에서 ATM을 3번 찾아줘", "서울 에서 atm 을 <number> 번 찾아줘"),
        ("zh", "我想取消iPhone订单。", "我 想 取 消 iphone 订 单"),
        ("ja", "ｶｰﾄﾞを止めて", "カード を 止 め て"),
        ("hi", "मुझे किताब चाहिए।", "मुझे किताब चाहिए"),
        ("tr", "IŞIK İptal", "ışık iptal"),
        ("de", "Er ist um die Straße, wanna", "er ist um die strasse wanna"),
        ("fr", "un billet à vingt-trois euros", "un billet à <number> euros"),
    ],
)
def test_other_languages_tokenise_sensibly_and_meet_no_english_rule(language, text, tokens):
    assert " ".join(process(text, language).tokens) == tokens


def test_an_english_rule_or_grammar_serves_another_language_when_asked():
    asked = {"rule_switches": {"number-words": True}, "entity_switches": {"duration": True}}
    assert process("ten minutes", "hi").tokens == ("ten", "minutes")
    assert process("ten minutes", "hi", **asked).tokens == ("<duration>",)


def test_word_order_is_kept_where_nothing_says_which_of_it_matters():
    assert process("de Madrid a Lima", "es").family != process("de Lima a Madrid", "es").family


def test_a_value_list_matches_before_a_korean_particle_and_within_chinese():
    cities = {"city": {"서울": [], "北京": []}}
    assert [entity.text for entity in process("서울에서 我去北京了", "ko", value_lists=cities).entities] == [
        "서울",
        "北京",
    ]
