import pickle
from concurrent.futures import ThreadPoolExecutor
from itertools import count, islice

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from intentry import Detector, Record
from intentry.core.errors import InputError, NotFoundError, TooFewExamplesError
from intentry.core.records import Mark
from intentry.model.detector import fit
from intentry.model.evaluation.log_shares import log_shares
from intentry.model.examples import Examples
from intentry.model.naming import Naming
from intentry.model.strictness import rounded, strictness_for
from intentry.model.suggestions import likely_mistakes, review
from intentry.text.settings import TextSettings
from tests.model.shop_requests import ENDINGS, RECORDS, REQUESTS

TEXTS = [
    "could i pay this bill now",
    "pay my bill and close my account",
    "i get no signal in the kitchen",
    "what is the capital of peru",
    "",
    "i moved so change the address, the signal is weak too",
]


def train(records, **settings):
    return Detector.train(records, text_settings=TextSettings(), **settings)


def answer(detector, text):
    return set(detector.predict([text])[0].intents)


@pytest.fixture(scope="module", params=[None, "none"], ids=["encoder", "words"])
def detector(request):
    return train(RECORDS, encoder=request.param)


@pytest.mark.parametrize(
    ("text", "intents"),
    [
        ("could i pay this bill now", {"pay_bill"}),
        ("i get no signal in the kitchen", {"no_signal"}),
        ("i want to pay my bill and close my account", {"pay_bill", "close_account"}),
        ("i want to pay my bill i have no signal", {"pay_bill", "no_signal"}),
        ("change my address, close my account and also pay my bill", {"change_address", "close_account", "pay_bill"}),
        ("what is the capital of peru", set()),
    ],
)
def test_it_finds_every_intent_or_none(detector, text, intents):
    assert answer(detector, text) == intents


@pytest.mark.parametrize("text", ["", "  \n", "?!", "[noise]", "asdkjh qwpoeiru zxmcn", "aaaaaaaa", "8403 1", "\ud800"])
def test_empty_text_and_gibberish_are_out_of_scope(detector, text):
    assert answer(detector, text) == set()


def test_empty_text_is_out_of_scope_at_any_strictness(detector):
    assert answer(detector.with_strictness(0), "") == set()


@given(st.lists(st.sampled_from([*" ".join(TEXTS).split(), "and", ",", "。", "\0", "<number>"]), max_size=12))
def test_scores_agree_with_the_answer(detector, words):
    (prediction,) = detector.predict([" ".join(words)])
    assert list(prediction.scores.values()) == sorted(prediction.scores.values(), reverse=True)
    assert prediction.best == next(iter(prediction.scores))
    assert list(prediction.intents) == [intent for intent, score in prediction.scores.items() if score >= 0.5]
    assert all(0 <= score <= 1 for score in prediction.scores.values())


def test_answers_depend_on_neither_batch_nor_thread_nor_process(detector):
    together = detector.predict(TEXTS)
    with ThreadPoolExecutor(4) as threads:
        assert [alone for (alone,) in threads.map(detector.predict, [[text] for text in TEXTS])] == together
    assert pickle.loads(pickle.dumps(detector)).predict(TEXTS) == together


def test_training_again_gives_the_same_detector(detector):
    again = train(RECORDS, encoder=detector.info.encoder)
    assert np.array_equal(again.probabilities(TEXTS), detector.probabilities(TEXTS))


def test_a_stream_reads_no_further_than_it_must():
    endless = (f"pay bill {number}" for number in count())
    assert [each.best for each in islice(train(RECORDS, encoder="none").stream(endless), 2)] == ["pay_bill"] * 2


@pytest.mark.parametrize(("texts", "cause"), [("pay", "list"), ([None], "NoneType"), (["a", "b" * 20_001], "2 has")])
def test_what_is_no_list_of_utterances_is_refused(detector, texts, cause):
    with pytest.raises(InputError, match=cause):
        detector.predict(texts)


def test_each_intent_is_explained_by_its_own_words(detector):
    text = "i want to pay my bill and change my address"
    evidence = detector.explain(text).evidence
    assert evidence["pay_bill"][0].text in {"pay", "bill"}
    assert evidence["change_address"][0].text in {"change", "address"}
    assert all(text[each.start : each.end] == each.text for each in evidence["pay_bill"])


def test_an_entity_is_weighed_whole(detector):
    evidence = detector.explain("pay my bill of fifty two dollars").evidence["pay_bill"]
    assert [each.text for each in evidence if each.entity] == ["fifty two dollars"]


def test_a_stricter_detector_routes_less(detector):
    routed = [
        sum(bool(each.intents) for each in detector.with_strictness(level).predict(TEXTS)) for level in (0, "normal", 1)
    ]
    assert routed[0] > routed[1] > routed[2]


@pytest.mark.parametrize("level", ["harsh", 1.5, -0.1, float("nan")])
def test_a_strictness_that_means_nothing_is_refused(detector, level):
    with pytest.raises(InputError, match="lenient, normal"):
        detector.with_strictness(level)


def test_strictness_can_be_set_by_the_misroutes_accepted(detector):
    sample = [Record("i want to pay my bill", ("pay_bill",)), Record("pay my parking fine"), Record("hello")]
    assert [bool(each.intents) for each in detector.with_max_misroutes(0, sample).predict(r.text for r in sample)] == [
        True,
        False,
        False,
    ]
    confidence, wrong = np.float32([0.9, 0.805, 0.605, 0.3]), np.array([False, True, True, True])
    assert [strictness_for(share, confidence, wrong) for share in (0, 0.25, 0.75)] == [0.81, 0.61, 0]


def test_an_intent_keeps_its_own_strictness_through_saving_and_testing(detector, tmp_path):
    detector.with_strictness(1, "pay_bill").with_strictness("lenient").save(tmp_path / "model")
    wary = Detector.load(tmp_path / "model")
    assert (answer(wary, TEXTS[0]), answer(wary, TEXTS[2])) == (set(), {"no_signal"})
    assert wary.test([Record(TEXTS[0], ("pay_bill",))]).routing.rejected == 1
    assert answer(wary.with_strictness("default", "pay_bill"), TEXTS[0]) == {"pay_bill"}


def test_only_allowed_intents_are_answered(detector):
    both, other = detector.predict([TEXTS[1], TEXTS[2]], allowed=["pay_bill", "change_address"])
    assert (both.intents, other.intents, set(other.scores)) == (("pay_bill",), (), {"pay_bill", "change_address"})
    with pytest.raises(NotFoundError, match="pay_bil"):
        detector.predict(TEXTS, allowed=["pay_bil"])


def test_answers_carry_an_id_that_follows_the_weights(detector, tmp_path):
    detector.with_strictness("strict").save(tmp_path / "model")
    assert Detector.load(tmp_path / "model").predict(["hello"])[0].model == detector.id
    assert train(RECORDS[1:], encoder="none").id != detector.id


def test_rounding_keeps_the_best_intent_first():
    assert rounded(np.float32([[0.99996, 0.99999], [1e-8, 1e-7]])).argmax(axis=1).tolist() == [1, 1]


def test_one_intent_alone_is_told_from_other_things(notes):
    detector = train(RECORDS[:8])
    assert [answer(detector, text) for text in ("can i pay my bill", "play some jazz")] == [{"pay_bill"}, set()]
    assert "only intent" in notes[-1]


@pytest.mark.parametrize("encoder", [None, "none"])
def test_an_intent_with_one_example_is_found_beside_one_with_a_hundred(encoder, notes):
    many = [Record(f"{text} {ending}", ("pay_bill",)) for text in REQUESTS["pay_bill"] for ending in ENDINGS]
    detector = train([*many, Record("i lost my sim card", ("lost_sim",))], encoder=encoder)
    assert answer(detector, "i have lost my sim card") == {"lost_sim"}
    assert "lost_sim" in notes[0]


@pytest.mark.parametrize("encoder", [None, "none"])
@pytest.mark.parametrize("texts", [["pay"], ["?", "!"], ["same", "same"]])
def test_the_smallest_and_oddest_data_still_train(texts, encoder):
    records = [Record(text, (f"intent_{number}",)) for number, text in enumerate(texts)]
    assert np.isfinite(train(records, encoder=encoder, unlabelled=["hi"]).probabilities(TEXTS)).all()
    assert not likely_mistakes(review(Examples.of(records, encoder=encoder, text_settings=TextSettings())), {})


@pytest.mark.parametrize("records", [[], [Record("hello")], [Record(" ", ("pay_bill",))]])
def test_nothing_to_learn_from_says_what_to_add(records):
    with pytest.raises(TooFewExamplesError, match="Label a few"):
        Detector.train(records, encoder="none")


@pytest.mark.parametrize("verdict", [{"mark": Mark.OUT_OF_SCOPE}, {"refused": ("pay_bill",)}])
def test_what_a_person_rejected_is_rejected(detector, verdict):
    text = "how do i pay my parking bill"
    corrected = train([*RECORDS, Record(text, **verdict)], encoder=detector.info.encoder)
    assert (answer(detector, text), answer(corrected, text)) == ({"pay_bill"}, set())
    assert answer(corrected, "how do i pay my bill") == {"pay_bill"}


def test_a_text_listed_under_two_intents_has_both_unless_one_is_outvoted():
    text = "i am moving abroad"
    both = [*RECORDS, Record(text, ("close_account",)), Record(text, ("change_address",))]
    assert answer(train(both), text) == {"close_account", "change_address"}
    assert answer(train(both + [Record(text, ("close_account",))] * 20), text) == {"close_account"}


def test_a_log_reveals_an_unknown_intent_close_to_a_known_one():
    wordings = [
        f"{opening} a copy of my bill {ending}"
        for opening in ("i want", "send me", "can i get", "i need")
        for ending in ENDINGS
    ]
    known = [f"{text} {ending}" for text in REQUESTS["pay_bill"] for ending in ENDINGS[:3]]
    text, without, with_log = "i want a copy of my bill", train(RECORDS), train(RECORDS, unlabelled=wordings + known)
    assert (answer(without, text), answer(with_log, text)) == ({"pay_bill"}, set())
    assert answer(with_log, "could i pay this bill now") == {"pay_bill"}


def test_an_encoder_whose_vectors_crowd_together_still_rejects(encoder, monkeypatch):
    class Crowded:
        name, checksum, revision, adapter = "crowded", "0", None, None
        knows = encoder.knows

        def encode(self, texts):
            """No two texts have a cosine under 0.7, as with the E5 models."""
            return np.pad(encoder.encode(texts) / 2, [(0, 0), (0, 1)], constant_values=0.75**0.5)

    monkeypatch.setattr("intentry.model.examples.load_encoder", lambda _: Crowded())
    detector = train(RECORDS)
    assert [answer(detector, text) for text in TEXTS[:4]] == [
        {"pay_bill"},
        {"pay_bill", "close_account"},
        {"no_signal"},
        set(),
    ]


def test_records_are_counted_by_what_is_known_of_them():
    others = [Record("ok", mark=Mark.IGNORED), Record("a joke", mark=Mark.OUT_OF_SCOPE), Record("hello")]
    detector = train([*RECORDS, Record("Pay up", (" PAY_BILL",)), *others], encoder="none", unlabelled=["hello", "hi"])
    info = detector.info
    assert (info.examples, info.out_of_scope, info.unlabelled, info.examples_per_intent["pay_bill"]) == (34, 1, 2, 9)
    assert detector.trained_on(["pay  UP ", "ok", "hello"]).tolist() == [True, False, False]


def test_the_domain_level_has_a_verifier_per_domain():
    detector = train(RECORDS, level="domain")
    assert detector.intents == ("account", "faults", "money")
    assert answer(detector, "i have a new address") == {"account"}
    (record,) = Naming("domain", detector.info.domains).applied([Record("both", ("pay_bill", "no_signal"))])
    assert record.intents == ("money", "faults")


def test_the_cap_on_example_vectors_spares_small_intents(monkeypatch):
    monkeypatch.setattr("intentry.model.default.method.MAX_EXEMPLARS", 9)
    exemplars = train(RECORDS[:17], encoder="none").scorer.exemplars
    assert exemplars.positive.sum(axis=1).tolist() == [2, 3, 4]  # the first has one example, and its name


def test_a_review_exposes_a_wrong_label_but_does_not_judge_an_intents_only_example():
    records = [*RECORDS, Record("the signal is bad", ("pay_bill",)), Record("my signal is poor", ("rare",))]
    [mistake] = likely_mistakes(review(Examples.of(records, ["hello"], text_settings=TextSettings())), {})
    assert (mistake.text, mistake.labelled, mistake.proposed) == ("the signal is bad", "pay_bill", "no_signal")


def test_a_fold_keeps_nothing_of_the_families_left_out():
    records = [Record("pay up", ("pay",)), Record("shut it", ("close",)), Record("pay up", ("PAY",))]
    examples = Examples.of(records, ["uh, shut it", "hello"], encoder="none", text_settings=TextSettings())
    fold = examples.take(np.array([True, False]))
    assert (fold.intents, fold.counts.tolist(), fold.labels.tolist()) == (("pay",), [2], [[1]])
    assert [each.text for each in fold.log.processed] == ["hello"]


@pytest.mark.parametrize(
    ("settings", "cause"),
    [({"method": "magic"}, "Choose one of"), ({"options": {"c": 1}}, "no option 'c'"), ({"level": "x"}, "'domain'")],
)
def test_an_unknown_setting_is_refused(settings, cause):
    with pytest.raises(InputError, match=cause):
        train(RECORDS, **settings)


@pytest.mark.parametrize("shape", ["{story}{request}", "{request} {story}"])
def test_a_request_is_found_in_a_long_story_that_alone_asks_for_nothing(detector, shape):
    story = "Last weekend a cousin came over, and it rained all morning. Then the dog ran through the flour. " * 8
    told, alone = detector.predict([shape.format(story=story, request="I want to pay my bill."), story])
    assert (told.intents, alone.intents) == (("pay_bill",), ())


def test_a_description_teaches_what_the_examples_lack():
    records, text = [*RECORDS, Record("it is gone", ("sim",))], "someone stole my phone on the bus"
    examples = Examples.of(
        records, descriptions={"SIM": "My phone was stolen or is gone"}, text_settings=TextSettings()
    )
    assert (answer(train(records), text), answer(fit(examples, "default", {}), text)) == (set(), {"sim"})


def test_names_that_say_nothing_or_repeat_a_labelled_text_are_no_examples():
    names = {"pay up": "Cluster 1", "shut it": "cluster 2", "no signal": "NewAddress", "i moved": "no_signal"}
    records = [Record(text, (name.lower() if name[-1].isdigit() else name,)) for text, name in names.items()]
    described = Examples.of(records, encoder="none", text_settings=TextSettings()).with_descriptions()
    assert described.records[4:] == [Record("new address", ("NewAddress",))]


def test_too_many_intents_are_refused():
    with pytest.raises(InputError, match="3,001 intents, and the limit is 3,000"):
        train([Record("hello", (str(number),)) for number in range(3001)])


def test_a_vague_request_is_ambiguous_and_a_plain_one_is_not():
    copies = ["send me a copy of my bill", "i need my last bill again", "can i get the bill by e-mail", "print my bill"]
    detector = train([*RECORDS, *(Record(text, ("copy_of_bill",)) for text in copies)])
    vague, plain = detector.predict(["my bill", "i want to pay my bill"])
    assert (set(vague.ambiguous), plain.ambiguous) == ({"pay_bill", "copy_of_bill"}, ())
    assert vague.confidence < 0.8 < 0.95 < plain.confidence


def test_the_log_is_shared_out_with_its_repeats():
    log = ["could i pay this bill now"] * 3 + ["who won the match"]
    examples = Examples.of(RECORDS, log, encoder="none", text_settings=TextSettings())
    shares = log_shares(fit(examples, "default", {}), examples)
    assert (shares.utterances, shares.left, next(iter(shares.intents.items()))) == (4, 0.25, ("pay_bill", 0.75))
