import numpy as np
import pytest
from sklearn.feature_extraction.text import TfidfVectorizer

from intentry.text.encoders import ngrams
from intentry.text.encoders.ngrams import NgramEncoder, Ngrams, character_grams, word_grams
from tests.model.shop_requests import RECORDS

TEXTS = [record.text.split() for record in RECORDS]


def test_the_weights_are_those_of_scikit_learn(monkeypatch):
    monkeypatch.setattr(ngrams, "_TEXTS_AT_ONCE", 3)
    fitted, new = Ngrams.fit(TEXTS), [["pay", "pay", "the", "zebra"], [], ["qq"], ["my", "bills"]]

    def spelt(tokens):
        return [gram for token in tokens for gram in character_grams(token)]

    expected = [
        TfidfVectorizer(analyzer=analyzer, vocabulary=vocabulary, sublinear_tf=True).fit(TEXTS).transform(new).toarray()
        for analyzer, vocabulary in [(word_grams, fitted.words), (spelt, fitted.characters)]
    ]
    assert fitted.transform(new).toarray() == pytest.approx(np.hstack(expected), abs=1e-6)


def test_unknown_words_dilute_the_known_ones():
    rows = Ngrams.fit(TEXTS).transform([["my", "bill"], ["zzqx", "vvjk", "bill"]], diluted=True)
    known, mostly_unknown = rows.power(2).sum(axis=1)
    assert known == pytest.approx(2)
    assert mostly_unknown < 0.6


def test_as_an_encoder_they_find_texts_alike_by_their_spelling_in_any_script():
    log = ["Pay my bill!", "paying bills", "今天天气怎么样", "明天的天气", "close the account"]
    vectors = NgramEncoder(log).encode([*log, "zzz"])
    assert (vectors[:4] @ vectors[:5].T - np.eye(4, 5)).argmax(axis=1).tolist() == [1, 0, 3, 2]
    assert np.linalg.norm(vectors, axis=1) == pytest.approx([1, 1, 1, 1, 1, 0])


@pytest.mark.parametrize("log", [[], ["", "?"]])
def test_a_log_without_words_gives_zeros(log):
    encoder = NgramEncoder(log)
    assert not encoder.encode(["hello", ""]).any()
    assert encoder.encode([]).shape == (0, 512)
