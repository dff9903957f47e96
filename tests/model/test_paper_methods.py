"""Every method from the two papers, from text to a saved model and back."""

import subprocess
import sys
from itertools import product

import pytest

from intentry.core.errors import InputError, NotFoundError
from intentry.core.records import Record
from intentry.model.boosted_rules import boosted_rules
from intentry.model.detector import Detector
from intentry.model.methods import METHODS
from intentry.text.settings import TextSettings

PHRASES = {
    "bill": (["pay", "settle", "query"], ["my bill", "the bill today", "this invoice bill"]),
    "close": (["close", "cancel", "end"], ["our account", "that account now", "an old account"]),
    "weather": (["forecast", "check", "tell"], ["rainy weather", "sunny weather outside", "cold weather"]),
}
RECORDS = [
    Record(" ".join(words), (intent,), domain="outdoors" if intent == "weather" else "money")
    for intent, parts in PHRASES.items()
    for words in product(*parts)
]
TEXTS = ["pay the bill", "cancel that account", "check sunny weather", "", "qzx vvkw"]
VARIANTS = [(name, {}) for name in METHODS if name != "default"] + [("hcpu-sl", {"kernel": "rbf"})]


def train(method, records=RECORDS, **settings):
    return Detector.train(records, method=method, **{"encoder": "none", "text_settings": TextSettings()} | settings)


@pytest.mark.parametrize(("method", "options"), VARIANTS)
def test_it_answers_the_same_after_saving_and_rejects_gibberish(method, options, tmp_path):
    detector = train(method, options=options, unlabelled=["play some jazz", "settle my invoice"])
    predictions = detector.predict(TEXTS)
    assert [prediction.best for prediction in predictions[:3]] == ["bill", "close", "weather"]
    assert [prediction.intents for prediction in predictions[3:]] == [(), ()]
    detector.save(tmp_path / "model")
    loaded = Detector.load(tmp_path / "model")
    assert [loaded.predict([text])[0] for text in TEXTS] == predictions
    assert {path.suffix for path in (tmp_path / "model").iterdir()} == {".json", ".safetensors"}


def test_verifiers_can_be_per_domain_and_use_the_encoder(encoder):
    detector = train("hcpu-sl", level="domain", encoder=encoder.name)
    assert [each.intents for each in detector.predict(TEXTS[1:3])] == [("money",), ("outdoors",)]
    assert len(detector.scorer.verifiers.weights) == len(detector.scorer.ngrams.idf) + 384


def test_one_intent_learns_its_negatives_from_a_log():
    detector = train("hcpu-sl", RECORDS[:8], unlabelled=[record.text for record in RECORDS[8:]])
    assert [each.intents for each in detector.predict([RECORDS[8].text, *TEXTS[1:3]])] == [("bill",), (), ()]


def test_scoring_imports_neither_scikit_learn_nor_numba(tmp_path):
    for method in ("hcpu-sl", "boostexter"):
        train(method).save(tmp_path / method)
    script = (
        "import sys; from intentry import Detector; [Detector.load(path).predict(['hi']) for path in sys.argv[1:]]; "
        "print(*{'sklearn', 'numba'} & set(sys.modules))"
    )
    assert not subprocess.check_output([sys.executable, "-c", script, *tmp_path.iterdir()]).strip()


@pytest.mark.parametrize(
    ("method", "options", "cause"),
    [
        ("hcpu-sl", {"linkage": "ward"}, "Its options are: max_distance, min_clusters, kernel"),
        ("hcpu-sl", {"max_distance": "far"}, "max_distance must be a number above 0 and at most 1, not 'far'"),
        ("pebl", {"kernel": "poly"}, "'linear' or 'rbf'"),
        ("baseline", {"cost": float("nan")}, "cost must be a number above 0"),
        ("multiclass", {"threshold": 2}, "threshold"),
        ("boostexter", {"rounds": 2.5}, "rounds must be a whole number"),
    ],
)
def test_a_bad_option_is_named(method, options, cause):
    with pytest.raises(InputError, match=cause):
        train(method, options=options)


def test_boostexters_rules_add_up_to_its_answer():
    detector = train("boostexter", options={"rounds": 4})
    rules, text = boosted_rules(detector), "pay my bill"
    assert {rule.phrase for rule in rules} == {"bill", "account", "weather"}
    score = sum((rule.if_present if rule.phrase in text else rule.if_absent)["bill"] for rule in rules)
    assert detector.predict([text])[0].scores["bill"] == pytest.approx(1 / (1 + 2.718282 ** (-2 * score)), abs=1e-4)
    assert boosted_rules(detector, "Weather")[0].phrase == "weather"


def test_boostexter_tests_an_entitys_type_and_keeps_no_value():
    addresses = [Record(f"{name}@example.com", ("address",)) for name in ("ann", "bob", "cy")]
    detector = train("boostexter", RECORDS + addresses, options={"rounds": 20})
    assert boosted_rules(detector, "address")[0].phrase == "<email>"
    assert detector.predict(["dee@example.org"])[0].intents == ("address",)
    assert not any("example" in phrase for phrase in detector.scorer.phrases)


def test_asking_for_rules_that_do_not_exist_says_why():
    with pytest.raises(InputError, match="Only boostexter"):
        boosted_rules(train("baseline"))
    with pytest.raises(NotFoundError, match="bill, close, weather"):
        boosted_rules(train("boostexter", options={"rounds": 1}), "travel")
