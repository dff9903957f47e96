import numpy as np
import pytest

from intentry.text.encoders.cache import cached_vectors

TEXTS = ["pay my bill", "", "close it", "half \ud800", "very long " * 80, "pay my bill", "Überweisung 💸"]


class Counting:
    def __init__(self, encoder, most=None):
        self.checksum, self._encoder, self.seen, self._most = encoder.checksum, encoder, [], most

    def encode(self, texts):
        if len(self.seen) == self._most and texts:
            raise KeyboardInterrupt
        self.seen += texts
        return self._encoder.encode(texts)


def test_an_interrupted_encoding_resumes_and_nothing_is_encoded_twice(encoder, tmp_path, monkeypatch):
    monkeypatch.setattr("intentry.text.encoders.cache._SHARD_SIZE", 2)
    with pytest.raises(KeyboardInterrupt):
        cached_vectors(first := Counting(encoder, most=4), TEXTS, tmp_path)
    assert np.array_equal(cached_vectors(second := Counting(encoder), TEXTS, tmp_path), encoder.encode(TEXTS))
    assert sorted(first.seen + second.seen) == sorted(set(TEXTS))


def test_a_damaged_cache_is_computed_again(encoder, tmp_path):
    cached_vectors(encoder, TEXTS, tmp_path)
    for shard in tmp_path.rglob("*.safetensors"):
        shard.write_bytes(shard.read_bytes()[:100])
    assert np.array_equal(cached_vectors(encoder, TEXTS, tmp_path), encoder.encode(TEXTS))
