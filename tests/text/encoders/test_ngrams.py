import pickle

import numpy as np
import pytest
from sklearn.feature_extraction.text import TfidfVectorizer

from intentry.core.hashes import short_hash
from intentry.text.encoders import ngrams
from intentry.text.encoders.ngrams import NgramEncoder, Ngrams, character_grams, word_grams
from tests.model.shop_requests import RECORDS

TEXTS = [record.text.split() for record in RECORDS]


@pytest.mark.parametrize("remembered", [0, 500, 10**6])
def test_the_weights_are_those_of_scikit_learn(monkeypatch, remembered):
    monkeypatch.setattr(ngrams, "_BYTES_REMEMBERED", remembered)
    monkeypatch.setattr(ngrams, "_TEXTS_AT_ONCE", 3)
    fitted, new = Ngrams.fit(TEXTS), [["pay", "pay", "the", "zebra"], [], ["qq"], ["my", "bills"]]

    def spelt(tokens):
        return [gram for token in tokens for gram in character_grams(token)]

    def block(analyzer, hashes):
        vectorizer = TfidfVectorizer(analyzer=analyzer, sublinear_tf=True).fit(TEXTS)
        columns = {short_hash(gram): column for gram, column in vectorizer.vocabulary_.items()}
        assert sorted(columns) == sorted(hashes)
        return vectorizer.transform(new).toarray()[:, [columns[hashed] for hashed in hashes]]

    expected = [block(word_grams, fitted.words), block(spelt, fitted.characters)]
    assert fitted.transform(new).toarray() == pytest.approx(np.hstack(expected), abs=1e-6)


def test_a_worker_gets_the_same_rows():
    fitted = Ngrams.fit(TEXTS)
    rows = fitted.transform(TEXTS[:3]).toarray()
    assert (pickle.loads(pickle.dumps(fitted)).transform(TEXTS).toarray()[:3] == rows).all()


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
