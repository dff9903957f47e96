from functools import cache

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from rapidfuzz.distance import Levenshtein

from benchmarks.families import agreement, data_sets
from intentry.core.errors import InputError
from intentry.text.families import representative
from intentry.text.features import FeatureSettings, feature_matrix
from intentry.text.preprocessor import Preprocessor
from intentry.text.settings import TextSettings


@cache
def preprocessor(**features):
    return Preprocessor.from_settings(TextSettings(features=FeatureSettings(**features)))


def same_family(one, other, **features):
    return preprocessor(**features).process(one).family == preprocessor(**features).process(other).family


@pytest.mark.parametrize(
    "pair",
    [
        ("I need to check medical claim status", "I need check status of a medical claim"),
        ("give me extension 12345", "give me extension 54321"),
        ("uh I wanna pay $50, please", "I want to pay twenty dollars"),
        ("my flight is cancelled", "my flights is canceled"),
        ("the bill", "bill"),
        ("is there any fee", "is there a fee"),
        ("move it from savings to checking", "move it to checking from savings"),
    ],
)
def test_one_request_is_one_family(pair):
    assert same_family(*pair)


@pytest.mark.parametrize(
    "pair",
    [
        ("from savings to checking", "from checking to savings"),
        ("change dollars to euros", "change euros to dollars"),
        ("dollars in euros", "euros in dollars"),
        ("from Rome to Oslo and from Bern to Riga", "from Rome to Riga and from Bern to Oslo"),
        ("cancel the card, not the account", "cancel the account, not the card"),
        ("cancel my flight", "my flight cancelled"),
        ("cancel flight", "flight cancelled"),
        ("I cancel my flight", "I cancelled my flight"),
        ("reset my password", "my password reset"),
        ("hi, please lock the account", "hi, the account locks"),
        ("I can log in", "I can't log in"),
        ("turn on the light", "turn off the light"),
        ("turn it up", "turn it down"),
        ("when is my order", "where is my order"),
        ("what is my name", "what is your name"),
        ("first class", "second class"),
        ("what is 5 + 3", "what is 5 % 3"),
        ("👍", "👎"),
        ("uh", "[noise]"),
        ("?", "..."),
        ("the", "please"),
        ("서울에서 부산으로", "부산에서 서울으로"),
    ],
)
def test_different_requests_are_different_families(pair):
    assert not same_family(*pair)


def test_feature_settings_decide_what_counts_as_the_same():
    assert not same_family("card payment", "payment card", ngrams=2)
    assert not same_family("my cards", "my card", stemming=False)
    assert not same_family("very very late", "very late", weighting="tf")
    assert not same_family("the bill", "bill", noise_words=())
    assert same_family("Acme bill", "bill", noise_words=("ACME",))


def test_feature_weights_match_a_count_by_hand():
    terms = [("a", "b", "a"), ("b",), ()]  # the columns are a, "a b", b and "b a"
    counts = np.array([[2, 1, 1, 1], [0, 0, 1, 0], [0, 0, 0, 0]])
    rarity = np.log(4 / (1 + (counts > 0).sum(axis=0))) + 1
    for weighting, expected in {"binary": counts > 0, "tf": counts, "tfidf": counts * rarity}.items():
        assert np.allclose(feature_matrix(terms, FeatureSettings(ngrams=2, weighting=weighting)).toarray(), expected)
    assert feature_matrix([(), ()]).nnz == 0


@pytest.mark.parametrize("wrong", [{"ngrams": 4}, {"weighting": "idf"}])
def test_an_unknown_feature_setting_is_refused(wrong):
    with pytest.raises(InputError, match="Choose"):
        FeatureSettings(**wrong)


@given(st.dictionaries(st.text("abc ", max_size=8), st.integers(1, 5), min_size=1, max_size=8))
def test_the_representative_is_nearest_to_all_members_whatever_their_order(members):
    texts, counts = list(members), list(members.values())
    totals = [sum(Levenshtein.distance(text, other) * count for other, count in members.items()) for text in texts]
    assert totals[representative(texts, counts)] == min(totals)
    for method in ("central", "random"):
        assert (
            texts[representative(texts, counts, method)]
            == texts[-1 - representative(texts[::-1], counts[::-1], method)]
        )


def test_families_of_public_data_shrink_it_and_agree_with_its_labels(shared):
    least = [*[(0.015, 0.997)] * 3, (0.62, 0.93), (0.55, 0.98)]
    for (name, rows), (least_redundancy, least_agreement) in zip(data_sets()[:5], least, strict=True):
        kept = [row for row in rows if row["text"].strip()]
        families = [one.family for one in preprocessor().process_all(row["text"] for row in kept)]
        assert 1 - len(set(families)) / len(kept) >= least_redundancy, name
        assert agreement(families, [row["labels"] for row in kept]) >= least_agreement, name
