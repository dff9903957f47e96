import shutil
import subprocess
import sys

import huggingface_hub
import numpy as np
import pytest

from intentry.core.errors import UnavailableError
from intentry.text.encoders import loading
from intentry.text.encoders.cache import cached_vectors
from intentry.text.encoders.loading import load_encoder, load_same_encoder

TEXTS = ["pay my bill", "", "close it", "half \ud800", "very long " * 500, "pay my bill", "Überweisung 💸"]


class Counting:
    def __init__(self, encoder, most=None):
        self.checksum, self._encoder, self.seen, self._most = encoder.checksum, encoder, [], most

    def encode(self, texts):
        if len(self.seen) == self._most and texts:
            raise KeyboardInterrupt
        self.seen += texts
        return self._encoder.encode(texts)


def test_a_vector_does_not_depend_on_its_batch(encoder):
    together = encoder.encode(TEXTS)
    assert np.array_equal(together, np.vstack([encoder.encode([text]) for text in TEXTS]))
    assert np.linalg.norm(together, axis=1) == pytest.approx(1)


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


def test_a_cached_encoder_loads_with_no_network_and_no_telemetry(encoder):
    script = """
import os, sys
def audit(event, arguments):
    assert not event.startswith(("socket.connect", "socket.getaddrinfo")), event
    if event == "import" and arguments[0] in ("onnxruntime", "huggingface_hub"):
        print(os.environ["ORT_DISABLE_TELEMETRY"], os.environ["HF_HUB_DISABLE_TELEMETRY"])
os.environ.pop("ORT_DISABLE_TELEMETRY"), os.environ.pop("HF_HUB_DISABLE_TELEMETRY")
sys.addaudithook(audit)
from intentry.text.encoders.loading import ENGLISH_ENCODER, load_encoder
load_encoder(ENGLISH_ENCODER).encode(["hello"])
"""
    assert subprocess.check_output([sys.executable, "-c", script], text=True).split() == ["1"] * 4


def test_a_local_copy_is_the_same_encoder_until_it_is_altered(encoder, tmp_path):
    for name in ("copy", "altered"):
        shutil.copytree(encoder.folder, tmp_path / name)
    with (tmp_path / "altered" / "tokenizer.json").open("a") as file:
        file.write(" ")
    assert load_same_encoder(str(tmp_path / "copy"), encoder.checksum).name == str(tmp_path / "copy")
    with pytest.raises(UnavailableError, match="not the one"):
        load_same_encoder(str(tmp_path / "altered"), encoder.checksum)


def test_an_interrupted_download_names_the_ways_out(monkeypatch):
    def broken(*_, **__):
        raise ConnectionResetError("connection reset")

    monkeypatch.setattr(huggingface_hub, "hf_hub_download", broken)
    with pytest.raises(UnavailableError, match=r"--encoder FOLDER.*--encoder none"):
        load_encoder("Xenova/not-in-the-cache")


@pytest.mark.parametrize("name", ["./typo", "encoders/minilm/typo", "typo"])
def test_a_mistyped_folder_never_becomes_a_download(name):
    with pytest.raises(UnavailableError, match="There is no folder"):
        load_encoder(name)


def test_the_english_encoder_never_serves_another_language(monkeypatch):
    monkeypatch.setattr(loading, "find_spec", lambda _: None)
    assert loading.default_encoder("ko") == "none"
    monkeypatch.setattr(loading, "find_spec", lambda _: True)
    assert loading.default_encoder("ko") == loading.MULTILINGUAL_ENCODER
