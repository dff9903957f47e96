import json

import numpy as np
import pytest

from intentry.core.records import Mark, Record
from intentry.model.evaluation.answers import Answers
from intentry.model.evaluation.comparison import compare, with_new_intents
from intentry.model.evaluation.report import Basis
from intentry.model.evaluation.scoring import ScoredTest
from intentry.model.suggestions import likely_mistakes, missing_labels

INTENTS = ("a", "b", "c")


def scored(*rows, complete=True, strictness=0.5):
    """Each row is a record, or its labels as letters, followed by the probabilities of a, b and c."""
    records = [
        truth if isinstance(truth, Record) else Record(f"text {n}", tuple(truth), row=n)
        for n, (truth, *_) in enumerate(rows)
    ]
    probabilities = np.array([row[1:] for row in rows], np.float32)
    return ScoredTest(
        Answers.from_probabilities(INTENTS, probabilities, strictness), records, Basis.TEST_SET, complete=complete
    )


@pytest.fixture
def report():
    return scored(
        ("a", 0.9, 0.1, 0.0),
        ("a", 0.4, 0.1, 0.0),
        ("b", 0.8, 0.2, 0.0),
        ("ab", 0.9, 0.7, 0.1),
        ("", 0.1, 0.0, 0.0),
        ("", 0.7, 0.0, 0.0),
    ).report()


def test_figures_match_a_count_by_hand(report):
    assert (report.utterances, report.in_scope, report.accuracy) == (6, 4, 0.75)
    assert (report.micro_precision, report.micro_recall, report.micro_f1) == pytest.approx((0.6, 0.6, 0.6))
    assert report.macro_f1 == pytest.approx((4 / 7 + 2 / 3) / 2)
    assert report.slu_metric == pytest.approx((0.8 + 0.3 - 0.6 + 0.6) / 4)
    assert (report.in_scope_accuracy, report.out_of_scope_recall) == (0.5, 0.5)
    routing = report.routing
    assert (routing.right, routing.misrouted, routing.rejected) == pytest.approx((3 / 6, 2 / 6, 1 / 6))
    assert [(score.intent, score.support) for score in report.intents] == [("a", 3), ("b", 2)]
    assert report.intents[1].slu_metric == pytest.approx(0, abs=1e-6)


def test_the_log_is_worst_first_and_out_of_scope_rows_have_no_slu_score(report):
    assert [(row.row, row.slu_score) for row in report.log] == [
        (5, None),
        (2, -0.6),
        (1, 0.3),
        (3, 0.6),
        (0, 0.8),
        (4, None),
    ]
    assert (report.log[1].missed, report.log[1].wrong) == (("b",), ("a",))


def test_stricter_levels_trade_misroutes_for_rejections(report):
    assert [(level.level, level.current) for level in report.trade_off if level.current] == [("normal", True)]
    assert [round(level.misrouted * 6) for level in report.trade_off] == [2, 2, 1, 0]
    assert [round(level.rejected * 6) for level in report.trade_off] == [0, 1, 1, 2]


def test_a_file_of_only_out_of_scope_rows_gives_valid_json():
    report = scored(("", 0.1, 0.0, 0.0), ("", 0.0, 0.0, 0.0)).report()
    data = json.loads(json.dumps(report.to_dict(), allow_nan=False))
    assert (data["accuracy"], data["slu_metric"], data["out_of_scope_recall"]) == (None, None, 1)


def test_an_intent_that_the_detector_lacks_is_a_miss_but_rightly_rejected():
    report = scored(("a", 0.9, 0.0, 0.0), ("z", 0.2, 0.0, 0.0)).report()
    assert (report.unknown_intents, report.accuracy, report.micro_recall) == ({"z": 1}, 0.5, 0.5)
    assert report.routing.right == 1


def test_with_incomplete_labels_a_further_intent_is_unverified_unless_someone_said_no():
    rows = [
        (Record("open", ("a",)), 0.9, 0.8, 0.0),
        (Record("on top", ("a",)), 0.8, 0.9, 0.0),
        (Record("refused", ("a",), refused=("b",)), 0.9, 0.8, 0.0),
        (Record("complete", ("a",), mark=Mark.COMPLETE), 0.9, 0.8, 0.0),
    ]
    test = scored(*rows, complete=False)
    assert [(row.unverified, row.wrong) for row in test.rows] == [(("b",), ())] * 2 + [((), ("b",))] * 2
    report = test.report()
    assert (report.unverified, report.routing.unverified, report.routing.misrouted) == (2, 0.25, 0)
    assert report.micro_precision == pytest.approx(4 / 6)
    assert scored(*rows).report().micro_precision == 0.5


A, B = ("a", 0.9, 0.0, 0.0), ("b", 0.0, 0.9, 0.0)


@pytest.mark.parametrize(
    ("rows", "advice", "words"),
    [
        ([A, B, ("a", 0.4, 0.6, 0), ("b", 0.6, 0.4, 0)] * 3, "merge", "Merge a and b"),
        ([("a", 0.8, 0.7, 0), ("b", 0.7, 0.8, 0)] * 3, "merge", "Merge a and b"),
        ([A, B] * 9 + [("a", 0.0, 0.99, 0)] * 2, "check_labels", "Check these labels"),
        ([A, ("a", 0.0, 0.99, 0)] + [B] * 9, "add_examples", "Add examples of a,"),
        ([("a", 0.0, 0.99, 0)] + [("a", 0.8, 0.7, 0), ("b", 0.7, 0.8, 0)] * 3, "merge", "Merge a and b"),
        ([A, B] * 9 + [("b", 0.6, 0.3, 0)] * 3, "add_examples", "Add examples of b,"),
    ],
)
def test_each_confused_pair_gets_the_advice_that_fits(rows, advice, words):
    [pair] = scored(*rows, complete=False).report().confused_pairs
    assert pair.advice == advice
    assert words in pair.suggestion
    assert pair.utterances


def test_a_few_unverified_answers_are_no_confusion():
    assert scored(*[A, B] * 9, ("a", 0.9, 0.8, 0), complete=False).report().confused_pairs == []


@pytest.mark.parametrize(("fixed", "broken", "verdict"), [(12, 1, "better"), (1, 12, "worse"), (5, 3, "noise")])
def test_a_comparison_tells_a_difference_from_noise(fixed, broken, verdict):
    wrong = ("a", 0.0, 0.9, 0.0)
    before, after = scored(*[wrong] * fixed, *[A] * broken, B), scored(*[A] * fixed, *[wrong] * broken, B)
    comparison = compare(before, after)
    assert (len(comparison.better), len(comparison.worse), comparison.verdict) == (fixed, broken, verdict)
    assert (comparison.better[0].before, comparison.better[0].after) == (("b",), ("a",))


@pytest.mark.parametrize(("gained", "verdict"), [(3, "worse"), (20, "mixed")])
def test_a_loss_on_old_intents_is_set_against_the_gain_on_new_ones(gained, verdict):
    old = compare(scored(*[A] * 8), scored(*[("a", 0.0, 0.0, 0.9)] * 8))
    change = with_new_intents(old, {"c"}, scored(*[("c", 0.0, 0.0, 0.9)] * gained))
    assert (change.verdict, change.new.taken, change.new.utterances) == (verdict, 8, gained)


def test_fifty_copies_of_one_fixed_utterance_are_still_noise():
    same = Record("pay my bill", ("a",))
    assert compare(scored(*[(same, 0, 0.9, 0)] * 50), scored(*[(same, 0.9, 0, 0)] * 50)).verdict == "noise"


def test_mistakes_are_labels_rejected_in_favour_of_another():
    scores = [
        (Record("mild", ("a",)), {"a": 0.3, "b": 0.6}),
        (Record("blatant", ("a",)), {"a": 0.0, "b": 0.99}),
        (Record("marked", mark=Mark.OUT_OF_SCOPE), {"a": 0.8}),
        (Record("marked since", mark=Mark.OUT_OF_SCOPE), {"a": 0.1, "b": 0.8}),
        (Record("relabelled since", ("c",)), {"a": 0.1, "b": 0.8}),
        (Record("both fit", ("a",)), {"b": 0.9}),
        (Record("already refused", ("a",), refused=("b",)), {"a": 0.1, "b": 0.9}),
    ]
    assert [(mistake.text, mistake.labelled, mistake.proposed) for mistake in likely_mistakes(scores, {})] == [
        ("blatant", "a", "b"),
        ("marked", None, "a"),
        ("mild", "a", "b"),
    ]


def test_missing_labels_are_further_intents_that_nobody_has_ruled_out():
    scores = [
        (Record("open", ("a",), id=1), {"b": 0.8}),
        (Record("wrong", ("a",)), {"a": 0.1, "b": 0.8}),
        (Record("refused", ("a",), refused=("b",)), {"b": 0.8}),
        (Record("complete", ("a",), mark=Mark.COMPLETE), {"b": 0.8}),
    ]
    assert [(label.text, label.intent) for label in missing_labels(scores, {"b": 2})] == [("open", "b")]
