import json
import random
from pathlib import Path

import pytest

from benchmarks.harness import rows
from intentry import Detector, Record
from intentry.core.errors import InputError
from intentry.text.keywords import KeywordIndex
from intentry.text.languages import check_languages, find_languages, language_of
from intentry.text.preprocessor import Preprocessor
from intentry.text.settings import OwnRule, TextSettings
from tests import mixed_requests


def detected(texts, **others):
    return find_languages([(text, None) for text in texts], **others)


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
    assert detected(texts) == [language]


def test_language_codes_are_shortened_or_refused():
    assert check_languages("EN,  pt-BR zh_Hant_TW, en-GB") == ["en", "pt", "zh"]
    with pytest.raises(InputError, match="ISO 639-1"):
        check_languages("English")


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


def test_a_report_is_no_request_in_other_languages_either():
    assert process("cancelar mi vuelo", "es").family != process("cancelaron mi vuelo", "es").family


def test_every_language_of_a_mixed_log_is_found():
    assert sorted(detected(mixed_requests.texts("en", "de", "es"))) == ["de", "en", "es"]
    assert detected(mixed_requests.texts("de"), known=["en"], earlier_rows=100) == ["en", "de"]
    assert detected([*mixed_requests.texts("en"), "我想查询我的账单", "请帮我取消订单"]) == ["en", "zh"]


def test_names_short_replies_and_stray_rows_do_not_make_a_log_mixed():
    names = ["Giuseppe Antonio Di Rossi", "Maria Della Valle Bianchi", "francesca esposito", "luca de angelis"]
    assert detected([*mixed_requests.texts("en"), *names, "ok", "si", "ciao", "k 25 w 31", "recive ordr"]) == ["en"]
    assert detected(names, known=["en"], earlier_rows=10) == ["en"]
    assert detected(mixed_requests.texts("de"), known=["en"], earlier_rows=100_000) == ["en"]
    assert find_languages([("yes", "en")] * 99 + [("ja", "de")]) == ["en"]


def test_a_files_own_language_wins_over_detection():
    assert find_languages([("no", "es-MX"), ("no", "es"), ("no", "en"), ("no", "unknown")]) == ["es", "en"]
    assert find_languages((text, "nl") for text in mixed_requests.texts("de")) == ["nl"]
    preprocessor = Preprocessor.from_settings(TextSettings(language="en,de"))
    assert [preprocessor.process("I wanna pay", code).language for code in ("de-AT", "fr", None)] == ["de", "en", "en"]


@pytest.mark.parametrize(
    ("name", "split"), [("hint3-sofmattress", "train"), ("multidogo", "valid"), ("evi-asr", "all")]
)
def test_no_sample_of_an_untidy_english_log_is_mixed(shared, name, split):
    texts = [row["text"] for row in rows(name, split)]
    for seed, size in enumerate([30, 30, 100, 300, len(texts)]):
        assert detected(random.Random(seed).sample(texts, size)) == ["en"]


def test_the_languages_of_a_public_mixed_log_and_of_its_rows_are_found(shared):
    log = rows("xsid-mixed", "test")
    found = detected([row["text"] for row in log])
    assert sorted(found) == ["en", "id", "it", "nl"]
    assert sum(language_of(row["text"], found) == row["language"] for row in log) >= 0.97 * len(log)


def test_each_utterance_is_read_as_a_log_in_its_own_language_would_be():
    mixed = Preprocessor.from_settings(TextSettings(language="en,de,es"))
    for language in mixed.languages:
        alone = Preprocessor.from_settings(TextSettings(language=language))
        assert mixed.process_all(texts := mixed_requests.texts(language)) == alone.process_all(texts)


def test_own_rules_serve_every_language_but_an_edited_english_rule_stays_english():
    rules = (OwnRule("fillers", "um|er"), OwnRule("parcel", "paket", "parcel"))
    assert (
        process("er sagt mein Paket kommt um acht", "en,de", rules=rules).normalised == "er sagt mein parcel kommt um 8"
    )


def test_a_saved_model_reads_each_language_in_its_own_way(tmp_path):
    requests = mixed_requests.REQUESTS.values()
    records = [Record(text, (intent,)) for it in requests for intent, texts in it.items() for text in texts]
    Detector.train(records, encoder="none").save(tmp_path / "model")
    german, english = Detector.load(tmp_path / "model").predict(
        ["das Paket soll nicht am Sunday kommen", "is my parcel due Sunday"]
    )
    assert (german.entities, [entity.type for entity in english.entities]) == ((), ["date"])


def test_a_model_of_the_first_format_reads_text_as_it_did():
    manifest = Path(__file__).parents[1] / "model" / "fixtures" / "model-v1" / "model.json"
    then = Preprocessor.from_data(json.loads(manifest.read_text(encoding="utf-8"))["preprocessor"])
    assert then.process("cancel my flight").family == then.process("my flight cancelled").family == "cancel flight my"
    assert then.process("any fees").terms == ("ani", "fee")


def test_a_keyword_is_stemmed_as_each_text_is():
    index = KeywordIndex(["my orders", "die Rechnungen", "mis facturas", "alte Rechnung"], ["en", "de", "es", "de"])
    found = [index.matches(query).nonzero()[0].tolist() for query in ("order", "Rechnung -alte", "factura")]
    assert found == [[0], [1], [2]]
