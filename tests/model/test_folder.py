import json
import os
import shutil
import subprocess
import sys
import zipfile
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

import pytest

from intentry import Detector
from intentry.core.errors import ConflictError, InputError, NotFoundError, StorageError, UnavailableError
from intentry.formats.output import write_zip
from intentry.model import folder, zipped
from intentry.text.settings import TextSettings
from tests.model.shop_requests import RECORDS

TEXTS = ["pay my bill and close my account", "i have no signal here", "what is the capital of peru"]


def train(records, encoder="none", **settings):
    return Detector.train(records, encoder=encoder, text_settings=TextSettings(), **settings)


@pytest.fixture(scope="module")
def detector():
    return train(RECORDS, unlabelled=["the bill please", "hello there"])


@pytest.fixture
def model(detector, tmp_path):
    detector.save(tmp_path / "model")
    return tmp_path / "model"


def test_a_loaded_detector_is_the_one_that_was_saved(detector, tmp_path):
    saved = detector.with_strictness("strict").with_scores({"accuracy": 0.5})
    saved.save(tmp_path / "new" / "model")
    loaded = Detector.load(tmp_path / "new" / "model")
    assert (loaded.predict(TEXTS), loaded.info, loaded.strictness) == (saved.predict(TEXTS), saved.info, 0.75)


def test_a_model_of_the_first_format_still_gives_its_answers():
    fixtures = Path(__file__).with_name("fixtures")
    expected = json.loads((fixtures / "answers-v1.json").read_text())
    for found, then in zip(Detector.load(fixtures / "model-v1").predict(expected), expected.values(), strict=True):
        assert list(found.intents) == then["intents"]
        assert found.scores == pytest.approx(then["scores"], abs=0.001)


@pytest.mark.parametrize("name", ["model-v2", "baseline-v2", "boostexter-v2"])
def test_a_model_of_the_second_format_still_gives_its_answers(name):
    fixtures = Path(__file__).with_name("fixtures")
    expected = json.loads((fixtures / "answers-v2.json").read_text())[name]
    for found, then in zip(
        Detector.load(fixtures / name).predict(it["text"] for it in expected), expected, strict=True
    ):
        assert found.scores == pytest.approx(then.pop("scores"), abs=0.001)
        assert {key: found.to_dict()[key] for key in then} == then


def test_a_bundled_model_runs_offline_on_few_imports_and_stays_bundled(tmp_path):
    detector = train(RECORDS, encoder=None)
    detector.save(tmp_path / "first", bundle_encoder=True)
    moved = (tmp_path / "first").rename(tmp_path / "moved")
    script = """
import sys
from intentry import Detector
detector = Detector.load(sys.argv[1])
detector.with_strictness(0.6).save(sys.argv[1])
heavy = {"sklearn", "numba", "sqlalchemy", "fastapi", "faiss", "lingua", "huggingface_hub"} & set(sys.modules)
print(detector.predict(["i have no signal here"])[0].intents, heavy)
"""
    empty = {"HF_HUB_OFFLINE": "1", "HF_HOME": str(tmp_path / "none"), "HF_HUB_CACHE": str(tmp_path / "none")}
    output = subprocess.check_output([sys.executable, "-c", script, moved], env=os.environ | empty, text=True)
    assert output.strip() == "('no_signal',) set()"
    assert len(list(moved.glob("encoder-*/onnx/model.onnx"))) == 1


def test_a_model_keeps_its_encoders_commit_and_adapter_under_a_later_release(tmp_path, monkeypatch):
    detector = train(RECORDS, encoder=None)
    detector.save(tmp_path / "model")
    monkeypatch.setattr("intentry.text.encoders.loading._ADAPTER", tmp_path / "gone")
    monkeypatch.setattr("intentry.text.encoders.loading._PINNED", {detector.info.encoder: "0" * 40})
    assert Detector.load(tmp_path / "model").predict(TEXTS) == detector.predict(TEXTS)


def test_another_encoder_is_refused(tmp_path):
    detector = train(RECORDS, encoder=None)
    replace(detector, info=replace(detector.info, encoder_checksum="0" * 64)).save(tmp_path / "model")
    with pytest.raises(UnavailableError, match="not the one"):
        Detector.load(tmp_path / "model")


def test_a_newer_format_is_refused(model):
    manifest = json.loads((model / "model.json").read_text())
    (model / "model.json").write_text(json.dumps({"format": manifest["format"], "format_version": 3}))
    with pytest.raises(StorageError, match="newer Intentry"):
        Detector.load(model)


@pytest.mark.parametrize("pattern", ["model.json", "arrays-*"])
def test_a_model_cut_short_is_refused_and_can_be_trained_over(detector, model, pattern):
    (path,) = model.glob(pattern)
    path.write_bytes(path.read_bytes()[:1000])
    with pytest.raises(StorageError, match="cut short"):
        Detector.load(model)
    detector.save(model)
    assert Detector.load(model).intents == detector.intents


@pytest.mark.parametrize("method", ["default", "baseline", "boostexter"])
@pytest.mark.parametrize("alter", [lambda it: it[1:], lambda it: [*it, "extra"], lambda it: it[::-1]])
def test_intents_that_do_not_match_the_arrays_are_refused(method, alter, tmp_path):
    train(RECORDS, method=method, options={"rounds": 5} if method == "boostexter" else {}).save(tmp_path)
    manifest = json.loads((tmp_path / "model.json").read_text())
    intents = alter(manifest["intents"])
    if len(intents) != len(manifest["intents"]):
        manifest["info"]["examples_per_intent"] = dict.fromkeys(intents, 8)
    (tmp_path / "model.json").write_text(json.dumps(manifest | {"intents": intents}))
    with pytest.raises(StorageError, match="do not match its arrays"):
        Detector.load(tmp_path)


def test_what_is_no_model_is_named_as_such(tmp_path):
    with pytest.raises(NotFoundError, match="intentry train"):
        Detector.load(tmp_path / "missing")
    with pytest.raises(StorageError, match="not a model"):
        Detector.load(tmp_path)


@pytest.mark.parametrize("name", ["target", "target/notes.txt", "target/model.json"])
def test_saving_destroys_nothing_that_is_not_a_model(detector, tmp_path, name):
    (tmp_path / name).parent.mkdir(exist_ok=True)
    (tmp_path / name).write_text('{"name": "intentry-model"}')
    with pytest.raises(ConflictError, match="left alone"):
        detector.save(tmp_path / "target")
    assert (tmp_path / name).read_text() == '{"name": "intentry-model"}'


def test_saving_over_a_model_clears_its_arrays_and_keeps_other_files(model):
    (model / "notes.txt").write_text("mine")
    (model / ".0123abcd.draft.json").touch()
    os.utime(model / ".0123abcd.draft.json", (0, 0))
    train(RECORDS[:16]).save(model)
    assert sorted(path.suffix for path in model.iterdir()) == [".json", ".safetensors", ".txt"]


def release(detector, served, number=1, **settings):
    detector.save(saved := served.with_name(f"saved-{number}"))
    return folder.release(served, folder.files_in(saved), number=number, run=number, project="p", **settings)


@pytest.mark.parametrize("releasing", [False, True])
def test_the_folder_holds_a_whole_model_at_every_moment_of_a_save(detector, model, releasing):
    """Whatever a kill could leave is what the folder holds before one of the calls that change the disk."""
    newer, seen = train(RECORDS[:16]), []
    changes = {"write", "replace", "rename", "unlink", "fsync", "mkdir"}

    def look(frame, event, function):
        if event == "c_call" and function.__name__ in changes:
            seen.append(None)
            with suppress(StorageError):
                seen[-1] = Detector.load(model).intents

    sys.setprofile(look)
    try:
        release(newer, model) if releasing else newer.save(model)
    finally:
        sys.setprofile(None)
    assert set(seen) == {detector.intents, newer.intents}


def test_a_release_is_a_model_with_a_stamp_that_no_save_replaces(detector, model):
    assert folder.release_in(model) is None
    stamp = release(detector, model, strictness=0.9)
    assert folder.release_in(model) == stamp != release(detector, model, strictness=0.9)
    assert Detector.load(model).predict(TEXTS) == detector.with_strictness(0.9).predict(TEXTS)
    with pytest.raises(ConflictError, match="holds a release"):
        detector.save(model)
    Detector.load(model).save(model.with_name("copy"))
    assert folder.release_in(model.with_name("copy")) is None


def test_a_release_keeps_the_files_of_the_one_before_and_no_older(detector, model):
    arrays = []
    for number, size in enumerate([12, 16, 20]):
        release(train(RECORDS[:size]), model, number)
        arrays.append(json.loads((model / "model.json").read_text())["arrays"])
    assert {path.name for path in model.iterdir()} == {"model.json", *arrays[1:]}


def test_a_reader_starts_again_if_its_model_is_cleared_away(detector, model, monkeypatch):
    newer, read_bytes = train(RECORDS[:16]), Path.read_bytes

    def overtaken(path):
        monkeypatch.undo()
        content = read_bytes(path)
        newer.save(model)
        return content

    monkeypatch.setattr(Path, "read_bytes", overtaken)
    assert Detector.load(model).intents == newer.intents


def test_a_release_waits_for_a_reader_as_it_must_on_windows(detector, model, monkeypatch):
    refusals, replace_file = [PermissionError(13, "in use")] * 2, Path.replace

    def busy(path, target):
        if target == model / "model.json" and refusals:
            raise refusals.pop()
        return replace_file(path, target)

    monkeypatch.setattr(Path, "replace", busy)
    assert release(detector, model) == folder.release_in(model)
    assert not refusals


def test_a_release_survives_new_line_ends_but_no_edit_and_can_be_released_over(detector, model):
    release(detector, model)
    manifest = model / "model.json"
    manifest.write_bytes(manifest.read_bytes().replace(b"\n", b"\r\n"))
    assert Detector.load(model).strictness == 0.5
    manifest.write_bytes(manifest.read_bytes().replace(b'"strictness": 0.5', b'"strictness": 0.1'))
    with pytest.raises(StorageError, match="altered after its release"):
        Detector.load(model)
    manifest.write_bytes(b"")
    with pytest.raises(StorageError, match="cut short"):
        folder.release_in(model)
    assert release(detector, model, 2) == folder.release_in(model)


@pytest.mark.parametrize("inside", [".", "model"])
def test_a_zip_of_a_model_loads_however_it_was_packed(detector, model, tmp_path, inside):
    path = shutil.make_archive(tmp_path / "packed", "zip", model if inside == "." else tmp_path, inside)
    assert Detector.load(path).predict(TEXTS) == detector.predict(TEXTS)


def test_a_zip_that_is_cut_short_too_large_or_no_model_is_refused(model, tmp_path, monkeypatch):
    path, files = tmp_path / "model.zip", folder.files_in(model)
    for content, cause in [({"notes.txt": b""}, "no model.json"), ({"model.json": files["model.json"]}, "No such")]:
        write_zip(path, content)
        with pytest.raises(StorageError, match=cause):
            Detector.load(path)
    write_zip(path, files)
    monkeypatch.setattr(zipped, "MAX_UNPACKED_SIZE", 1000)
    with pytest.raises(InputError, match="too large"):
        Detector.load(path)
    path.write_bytes(path.read_bytes()[:-50])
    with pytest.raises(StorageError, match="whole zip"):
        Detector.load(path)


def test_nothing_in_a_zip_is_unpacked_outside_its_folder(tmp_path, monkeypatch):
    monkeypatch.setenv("INTENTRY_CACHE", str(tmp_path / "cache"))
    with zipfile.ZipFile(tmp_path / "model.zip", "w") as archive:
        for name in ("model.json", "encoder/onnx/a", "encoder/../../b", "encoder/..\\..\\c", "encoder/C:/d", "other"):
            archive.writestr(name, "x")
    with zipped.zipped_folder(tmp_path / "model.zip", "model.json") as inside:
        unpacked = inside.unpacked("encoder")
    assert {path for path in tmp_path.rglob("*") if path.is_file()} == {tmp_path / "model.zip", unpacked / "onnx" / "a"}


def test_a_failed_first_save_leaves_nothing(detector, tmp_path, monkeypatch):
    def full(*_):
        raise OSError(28, "No space left on device")

    monkeypatch.setattr(os, "fsync", full)
    with pytest.raises(StorageError, match="No space"):
        detector.save(tmp_path / "model")
    assert not list(tmp_path.iterdir())
