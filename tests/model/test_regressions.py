from collections import Counter

import numpy as np
import pytest
from scipy.stats import binomtest

from intentry.core.records import Record
from intentry.model.evaluation.regressions import AnswerShift, Concern, PairedAnswers, clear_shifts, objections_to
from intentry.model.evaluation.report import Basis


def evidence(*groups, new=(), complete=True, family=None):
    """Each group is a count, a truth, the old answer and the new one, with a letter for each intent."""
    rows = [tuple(map(tuple, answers)) for count, *answers in groups for _ in range(count)]
    records = [Record(f"text {at}", truth, family=family) for at, (truth, _, _) in enumerate(rows)]
    shared = {name for row in rows for names in row for name in names} - set(new)
    _, before, after = zip(*rows, strict=True)
    return PairedAnswers.of(
        records, before, after, shared=shared, new=set(new), basis=Basis.HELD_OUT, complete=complete
    )


def objections(*groups, new=(), **settings):
    return [it.summary for it in objections_to([evidence(*groups, new=new, **settings)], gone=(), new=new)]


STEADY = (1000, "z", "z", "z")


@pytest.mark.parametrize(
    ("groups", "opening"),
    [
        ([(8, "a", "a", ""), (50, "b", "c", "b")], "a got worse: of its 8 utterances held out, 8 are answered worse"),
        ([(8, "ab", "ab", "b")], "a got worse"),
        ([(8, "", "", "z")], "It rejects less of what is out of scope"),
        ([(10, "a", "a", "a"), (10, "z", "z", "za")], "a is given wrongly more often"),
        ([(40, "z", "z", "")], "It is worse as a whole"),
    ],
)
def test_each_way_of_getting_worse_is_named(groups, opening):
    [summary] = objections(STEADY, *groups)
    assert summary.startswith(opening)


@pytest.mark.parametrize("answer", ["n", "na"])
def test_an_intent_that_loses_its_traffic_to_a_new_one_got_worse(answer):
    [summary] = objections(STEADY, (8, "a", "a", answer), new="n", complete=False)
    assert "The new intent n takes 8" in summary


def test_merely_adding_an_intent_never_counts():
    its_own, once_out_of_scope, as_a_second = (50, "n", "z", ""), (50, "", "", "n"), (200, "z", "z", "zn")
    assert objections(STEADY, its_own, once_out_of_scope, as_a_second, new="n") == []


def test_what_is_unverified_too_small_or_one_family_does_not_count():
    assert objections(STEADY, (10, "a", "a", "a"), (100, "z", "z", "za"), complete=False) == []
    assert objections(STEADY, (9, "z", "z", "")) == []
    assert objections((30, "a", "a", ""), family=1) == []


def test_a_small_intents_collapse_is_seen_among_many_that_barely_change():
    others = [(1, chr(code), *answers) for code in range(200, 400) for answers in [(chr(code), ""), ("", chr(code))]]
    assert objections(*others, (6, "a", "a", ""))[0].startswith("a got worse")


def test_the_chance_is_that_of_the_exact_sign_test():
    overall = evidence((9, "a", "a", ""), (3, "a", "", "a"), (5, "a", "a", "a")).overall
    assert overall.chance(-1) == pytest.approx(binomtest(9, 12, alternative="greater").pvalue)


def test_equally_good_models_seldom_raise_an_alarm_however_many_intents_they_have():
    random = np.random.default_rng(0)

    def shift(intent):
        votes = Counter(dict(enumerate(random.choice([-1, 1], random.integers(1, 25)).tolist())))
        return AnswerShift(concern=Concern.FINDING, intent=intent, basis=Basis.HELD_OUT, utterances=0, votes=votes)

    trials = [[shift(intent) for intent in "abcdefghijklmnopqrst"] for _ in range(400)]
    uncorrected = np.mean([any(shift.chance(-1) <= 0.05 for shift in shifts) for shifts in trials])
    assert np.mean([bool(clear_shifts([PairedAnswers(shifts[0], shifts, 0)], -1)) for shifts in trials]) < 0.05
    assert uncorrected > 0.25
