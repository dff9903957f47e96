import pickle
import shutil
import subprocess
import sys

import numpy as np
import pytest
from safetensors.numpy import save

from intentry.core.errors import UnavailableError
from intentry.text.encoders import loading
from intentry.text.encoders.loading import (
    ENGLISH_ENCODER,
    FLOAT,
    MULTILINGUAL_ENCODER,
    UNTUNED,
    default_encoder,
    load_encoder,
    load_same_encoder,
)

TEXTS = ["pay my bill", "", "close it", "half \ud800", "very long " * 150, "pay my rent", "Überweisung 💸"]
FIRST_RELEASE_CHECKSUM = "b50d52d62ab886a14bbc2e82419ae0c75f334fde990b0c4278e76b49564a7a5b"


def first_release():
    return load_same_encoder(ENGLISH_ENCODER, FIRST_RELEASE_CHECKSUM)


def test_a_vector_does_not_depend_on_its_batch(encoder):
    together = encoder.encode(TEXTS)
    assert np.array_equal(together, np.vstack([encoder.encode([text]) for text in TEXTS]))
    assert np.linalg.norm(together, axis=1) == pytest.approx(1)
    assert encoder.encode([]).shape == (0, 384)


def test_our_graph_gives_the_published_networks_vectors_and_rounding_keeps_them_close():
    texts = [text for text in TEXTS if len(text) < 100]
    published = first_release().encode(texts)
    assert load_encoder(ENGLISH_ENCODER + UNTUNED + FLOAT).encode(texts) == pytest.approx(published, abs=1e-5)
    assert 0.99 < (load_encoder(ENGLISH_ENCODER + UNTUNED).encode(texts) * published).sum(axis=1).mean() < 0.9999


def test_the_first_releases_encoder_is_as_it_was_truncation_and_all():
    encoder = pickle.loads(pickle.dumps(first_release()))
    vectors = encoder.encode(["pay my bill", "my dog ate it. " * 40 + "pay my bill"])
    then = [[-0.062615, 0.103415, -0.001516, 0.000915], [0.008939, 0.044357, 0.116191, 0.027922]]
    assert vectors[:, :4] == pytest.approx(np.array(then), abs=1e-5)


def test_the_shipped_adapter_is_the_default_and_passes_over_greetings(encoder):
    def likeness(encoder):
        plain, spoken = encoder.encode(["pay my bill", "Hi there, this is Maria Lopez, um, I wanted to pay my bill"])
        return plain @ spoken

    assert len(encoder.adapter) < 5_000_000
    assert likeness(encoder) > likeness(load_encoder(ENGLISH_ENCODER + UNTUNED)) + 0.1


def test_an_encoder_keeps_its_adapter_when_a_later_release_ships_another(encoder, tmp_path, monkeypatch):
    name, rng = "encoder.layer.5.output.dense", np.random.default_rng(0)
    factors = {f"{name}.up": rng.normal(0, 0.1, (384, 2)), f"{name}.down": rng.normal(0, 0.1, (2, 1536))}
    (other := tmp_path / "adapter").write_bytes(save({key: it.astype(np.float16) for key, it in factors.items()}))
    monkeypatch.setattr(loading, "_ADAPTER", other)
    later = load_encoder.__wrapped__(ENGLISH_ENCODER)
    assert later.checksum != encoder.checksum
    assert not np.allclose(later.encode(TEXTS[:1]), encoder.encode(TEXTS[:1]), atol=0.01)
    assert np.array_equal(pickle.loads(pickle.dumps(encoder)).encode(TEXTS[:1]), encoder.encode(TEXTS[:1]))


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
    assert load_encoder(str(tmp_path / "copy")).checksum == encoder.checksum
    assert load_same_encoder(str(tmp_path / "copy"), FIRST_RELEASE_CHECKSUM).name == str(tmp_path / "copy")
    with pytest.raises(UnavailableError, match="not the one"):
        load_same_encoder(str(tmp_path / "altered"), encoder.checksum, adapter=encoder.adapter)


@pytest.mark.parametrize("name", ["./typo", "encoders/minilm/typo", "typo", UNTUNED])
def test_a_mistyped_folder_never_becomes_a_download(name):
    with pytest.raises(UnavailableError, match="There is no folder"):
        load_encoder(name)


def test_other_languages_get_the_multilingual_encoder_which_needs_no_torch(multilingual, monkeypatch):
    monkeypatch.setenv("INTENTRY_ENCODER", "/a/copy/of/the/english/one")
    assert default_encoder("ko") == default_encoder("mul") == multilingual.name == MULTILINGUAL_ENCODER
    texts = ["what is the weather today", "Wie ist das Wetter heute?", "今天天气怎么样", "cancel my alarm"]
    vectors = multilingual.encode(texts)
    assert np.array_equal(vectors[1:2], multilingual.encode(texts[1:2]))
    assert (vectors[1:3] @ vectors[0]).min() > 0.8 > 0.3 > vectors[3] @ vectors[0]


def test_switching_the_encoder_off_holds_for_every_language(monkeypatch):
    monkeypatch.delenv("INTENTRY_MULTILINGUAL_ENCODER")
    monkeypatch.setenv("INTENTRY_ENCODER", "none")
    assert default_encoder("ko") == "none"
