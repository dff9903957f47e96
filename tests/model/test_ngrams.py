import numpy as np
import pytest
from sklearn.feature_extraction.text import TfidfVectorizer

from intentry.model import ngrams
from intentry.model.ngrams import Ngrams, character_grams, word_grams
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
