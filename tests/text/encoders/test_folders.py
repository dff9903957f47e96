import shutil

import numpy as np
import pytest
from safetensors.numpy import save_file

from intentry.core.errors import UnavailableError
from intentry.text.encoders import recipes
from intentry.text.encoders.folders import EncoderFolder, Runtime
from intentry.text.encoders.loading import load_encoder, load_same_encoder
from tests.text.encoders.tiny_bert import random_weights, states_by_hand, write_folder

STATES = states_by_hand(random_weights(), [1, 3, 4, 5, 2])  # of "pay my bill"


def unit(vector):
    return pytest.approx(vector / np.linalg.norm(vector), abs=1e-5)


def afresh(name):
    """As in another process."""
    recipes.network.cache_clear()
    return load_encoder.__wrapped__(name)


@pytest.mark.parametrize("onnx", [False, True])
@pytest.mark.parametrize(
    ("pooling", "expected"),
    [
        (None, STATES.mean(axis=0)),
        ({"pooling_mode_cls_token": True, "pooling_mode_mean_tokens": False}, STATES[0]),
        ({"pooling_mode_max_tokens": True}, STATES.max(axis=0)),
        ({"pooling_mode_mean_sqrt_len_tokens": True}, STATES.sum(axis=0)),
        ({"pooling_mode": "lasttoken"}, STATES[-1]),
        ({"pooling_mode": ["cls"]}, STATES[0]),
    ],
)
def test_a_folder_and_a_copy_of_its_files_are_pooled_as_it_says(tmp_path, pooling, expected, onnx):
    encoder = load_encoder(write_folder(tmp_path / "first", pooling, onnx=onnx))
    for file in encoder.files:
        (copy := tmp_path / "copy" / file.relative_to(encoder.folder)).parent.mkdir(parents=True, exist_ok=True)
        shutil.copyfile(file, copy)
    for each in encoder, load_same_encoder(str(tmp_path / "copy"), encoder.checksum):
        assert each.encode(["pay my bill"])[0] == unit(expected)


@pytest.mark.parametrize(
    ("settings", "cause"),
    [
        ({"modules": ["Transformer", "Pooling", "Dense"]}, "has the modules Transformer, Pooling, Dense"),
        ({"pooling": {"pooling_mode_weightedmean_tokens": True}}, "pools by weightedmean"),
        ({"pooling": {"pooling_mode_cls_token": True, "pooling_mode_mean_tokens": True}}, "pools by cls and mean"),
    ],
)
def test_what_cannot_be_followed_is_refused(tmp_path, settings, cause):
    with pytest.raises(UnavailableError, match=cause):
        load_encoder(write_folder(tmp_path, onnx=True, **settings))


def test_weights_that_our_graph_cannot_read_are_left_to_sentence_transformers(tmp_path):
    write_folder(tmp_path)
    save_file({f"bert.{name}": array for name, array in random_weights().items()}, tmp_path / "model.safetensors")
    assert EncoderFolder("prefixed", tmp_path).plan().runtime == Runtime.TORCH


def test_a_first_release_model_keeps_the_mean_whatever_its_folder_says(tmp_path):
    folder = write_folder(tmp_path, {"pooling_mode_cls_token": True}, ["Transformer", "Pooling", "Dense"], onnx=True)
    checksum = recipes.Recipe(EncoderFolder(folder, tmp_path), first_release=True).checksum
    assert load_same_encoder(folder, checksum).encode(["pay my bill"])[0] == unit(STATES.mean(axis=0))


@pytest.mark.parametrize("file", ["modules.json", "1_Pooling/config.json", "model.safetensors", "tokenizer.json"])
def test_a_file_that_is_cut_short_is_named_as_damage(tmp_path, file):
    folder = write_folder(tmp_path)
    (tmp_path / file).write_bytes((tmp_path / file).read_bytes()[:20])
    with pytest.raises(UnavailableError, match="is damaged"):
        load_encoder(folder)


def test_the_graph_is_built_once_and_again_if_it_is_damaged(tmp_path, monkeypatch):
    monkeypatch.setenv("INTENTRY_CACHE", str(tmp_path / "cache"))
    afresh(folder := write_folder(tmp_path / "encoder"))
    [kept] = (tmp_path / "cache" / "encoders").iterdir()
    whole, written = kept.read_bytes(), kept.stat().st_ino
    afresh(folder)
    assert kept.stat().st_ino == written
    kept.write_bytes(whole[: len(whole) // 2])
    assert afresh(folder).encode(["pay my bill"])[0] == unit(STATES.mean(axis=0))
    assert kept.read_bytes() == whole


def test_a_cache_that_cannot_be_written_stops_nothing(tmp_path, monkeypatch):
    (tmp_path / "file").touch()
    monkeypatch.setenv("INTENTRY_CACHE", str(tmp_path / "file" / "cache"))
    assert load_encoder(write_folder(tmp_path / "encoder")).encode(["pay my bill"])[0] == unit(STATES.mean(axis=0))
