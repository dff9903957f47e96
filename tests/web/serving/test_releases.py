import shutil
import time
from concurrent.futures import ThreadPoolExecutor
from itertools import count

import httpx
import pytest

from intentry.model import folder
from intentry.model.detector import Detector
from intentry.web.serving import serving_app
from intentry.web.serving.releases import Loaded, ReleaseFollower, Served
from tests.web.serving.conftest import client_of, running


@pytest.fixture(scope="module")
def saved(tmp_path_factory, detector, faq_detector):
    places = {model: tmp_path_factory.mktemp("saved") / "model" for model in (detector, faq_detector)}
    for model, place in places.items():
        model.save(place)
    return places


@pytest.fixture
def release(tmp_path, saved):
    def put(model, **options):
        number = next(numbers)
        folder.release(tmp_path / "prod", folder.files_in(saved[model]), number=number, run=9, project="p", **options)

    numbers = count(1)
    return put


def follower_of(path, reports):
    return ReleaseFollower(Served(Loaded.read(path, Detector.load)), path, Detector.load, reports.append)


@pytest.fixture
def follower(tmp_path, release, detector, reports):
    release(detector)
    return follower_of(tmp_path / "prod", reports)


def test_every_release_takes_over_even_of_the_same_model(follower, release, faq_detector, reports):
    client = client_of(follower.served)
    release(faq_detector)
    follower.check()
    follower.check()
    assert reports == [f"Now serving release 2 (run 9, model {faq_detector.id})."]
    assert client.post("/predict", json={"text": "when are you open"}).json()["intents"] == ["faq/hours"]
    release(faq_detector, strictness=0.9)
    follower.check()
    assert follower.served.current.detector.strictness == 0.9
    health = {"status": "ok", "model": faq_detector.id, "release": 3, "run": 9, "stale": False}
    assert client.get("/health").json() == health


def test_training_over_the_folder_changes_nothing_until_a_release(tmp_path, release, detector, faq_detector, reports):
    detector.save(tmp_path / "prod")
    follower = follower_of(tmp_path / "prod", reports)
    faq_detector.save(tmp_path / "prod")
    follower.check()
    assert (follower.served.current.detector.id, follower.served.stale, reports) == (detector.id, False, [])
    release(faq_detector)
    follower.check()
    assert follower.served.current.detector.id == faq_detector.id


@pytest.mark.parametrize("mishap", ["arrays", "manifest", "copied over", "deleted", "bug"])
def test_after_a_mishap_the_old_model_goes_on_until_a_sound_release(
    follower, release, saved, detector, faq_detector, reports, monkeypatch, mishap
):
    release(faq_detector)
    with monkeypatch.context() as patch:
        match mishap:
            case "arrays":
                (follower.path / next(saved[faq_detector].glob("arrays*")).name).write_bytes(b"x")
            case "manifest":
                (follower.path / "model.json").write_text("")
            case "copied over":
                shutil.copytree(saved[faq_detector], follower.path, dirs_exist_ok=True)
            case "deleted":
                shutil.rmtree(follower.path)
            case "bug":
                patch.setattr(Detector, "predict", lambda *_: 1 / 0)
        follower.check()
        follower.check()
    [report] = reports
    assert report.endswith(f"Still serving release 1 (run 9, model {detector.id}).")
    assert (follower.served.current.detector.id, follower.served.stale) == (detector.id, True)
    release(faq_detector)
    follower.check()
    assert (follower.served.current.detector.id, follower.served.stale) == (faq_detector.id, False)


def test_a_release_whose_arrays_come_late_is_tried_again(follower, release, saved, faq_detector):
    release(faq_detector)
    [arrays] = saved[faq_detector].glob("arrays*")
    (follower.path / arrays.name).unlink()
    follower.check()
    assert follower.served.stale
    shutil.copy(arrays, follower.path)
    with follower.following():
        for _ in range(6000):
            time.sleep(0.01 * follower.served.stale)
    assert follower.served.current.detector.id == faq_detector.id


def test_no_request_fails_or_is_mixed_across_releases(follower, release, detector, faq_detector):
    def converse(_):
        answered = 0
        while not (done and answered):
            answers = client.post("/predict", json={"texts": texts}).json()
            assert answers == expected[answers[0]["model"]]
            answered += 1
        return answered

    texts, done = ["when are you open", "pay my bill"], False
    expected = {model.id: [it.to_dict() for it in model.predict(texts)] for model in (detector, faq_detector)}
    with (
        running(serving_app(follower.served)) as url,
        httpx.Client(base_url=url, trust_env=False, timeout=60) as client,
        ThreadPoolExecutor(4) as pool,
    ):
        counts = pool.map(converse, range(4))
        try:
            for model in (faq_detector, detector, faq_detector):
                release(model)
                follower.check()
                assert client.post("/predict", json={"texts": texts}).json() == expected[model.id]
        finally:
            done = True
        assert all(counts)
