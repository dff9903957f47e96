import logging
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from contextlib import nullcontext

import httpx
import pytest
import schemathesis
from fastapi.testclient import TestClient
from hypothesis import given, settings
from schemathesis.checks import not_a_server_error
from schemathesis.specs.openapi.checks import response_schema_conformance

from intentry.core.errors import InputError
from intentry.model.detector import Detector
from intentry.web.security import Address
from intentry.web.serving import serving_app
from intentry.web.serving.access import OPEN_ROUTES
from tests.web.serving.conftest import TEXTS, TOKEN, running


def test_it_answers_exactly_as_the_detector_does(client, detector):
    expected = [prediction.to_dict() for prediction in detector.predict(TEXTS)]
    assert client.post("/predict", json={"texts": TEXTS}).json() == expected
    assert [client.post("/predict", json={"text": text}).json() for text in TEXTS] == expected
    assert [answer["intents"] for answer in expected[:4]] == [["pay_bill"], ["close_account"], [], []]
    assert client.post("/predict", json={"texts": []}).json() == []


@pytest.mark.parametrize("route", ["/predict", "/model/parse"])
@pytest.mark.parametrize("content_type", [None, "application/x-www-form-urlencoded", "text/plain"])
def test_a_body_is_json_whatever_curl_calls_it(client, route, content_type):
    headers = {"Content-Type": content_type} if content_type else {}
    assert client.post(route, content='{"text": "pay"}', headers=headers).json()["text"] == "pay"


def test_a_form_on_another_site_is_still_refused(client):
    headers = {"Content-Type": "text/plain", "Origin": "https://example.com"}
    assert client.post("/predict", content='{"text": "pay"}', headers=headers).status_code == 403


@pytest.mark.parametrize(
    ("body", "status", "cause"),
    [
        (b"", 422, "body: Field required"),
        (b"pay my bill", 422, "JSON"),
        (b"{}", 422, 'either "text"'),
        (b'{"text": null}', 422, 'either "text"'),
        (b'{"text": "a", "texts": ["b"]}', 422, 'either "text"'),
        (b'{"txet": "a"}', 422, "txet"),
        (b'{"texts": ["a"], "id": 1}', 422, '"ids" with one for each'),
        (b'{"texts": ["a"], "ids": [1, 2]}', 422, '"ids" with one for each'),
        (b'{"text": "a", "id": " "}', 422, "body.id"),
        (b'{"text": "a", "conversation": "\\ud800"}', 422, "body.conversation"),
        (b'{"text": "a", "allowed": []}', 422, "body.allowed"),
        (b'{"text": "a", "allowed": ["pay_bil"]}', 422, "no intent 'pay_bil'"),
        (b'{"text": 7}', 422, "body.text: Input should be a valid string"),
        (b'{"texts": "a"}', 422, "body.texts: Input should be a valid list"),
        (b'{"texts": ["a", NaN]}', 422, "body.texts.1"),
        (b'{"text": "\\ud800"}', 422, "unicode"),
        (b'{"text": "caf\xe9"}', 400, "body"),
        (b"[" * 100_000, 400, "body"),
        (b'{"text": "%s"}' % (b"a" * 400_000), 422, "at most 20000 characters"),
        (b'{"texts": [%s"a"]}' % (b'"a",' * 1000), 422, "at most 1000 items"),
        (b'{"text": "%s"}' % (b"a" * 1_000_000), 413, "1,000,000"),
    ],
    ids=lambda value: repr(value)[:30],
)
def test_a_bad_request_gets_its_cause(client, body, status, cause):
    response = client.post("/predict", content=body)
    assert response.status_code == status
    assert cause in response.json()["detail"]


def test_a_request_names_the_allowed_intents_and_gets_its_ids_back(client, detector):
    [expected] = detector.predict(["close my account"], allowed=["pay_bill"])
    body = {"text": expected.text, "allowed": ["pay_bill"], "id": 0, "conversation": "call-1"}
    assert client.post("/predict", json=body).json() == {"id": 0, "conversation": "call-1"} | expected.to_dict()
    assert list(expected.scores) == ["pay_bill"]
    answers = client.post("/predict", json={"texts": ["a", "b"], "ids": ["x", 7]}).json()
    assert [answer["id"] for answer in answers] == ["x", 7]


def test_the_api_page_knows_every_key_of_an_answer(client):
    answer = client.post("/predict", json={"text": "pay", "id": 1, "conversation": 1}).json()
    assert list(answer) == list(client.get("/openapi.json").json()["components"]["schemas"]["Answer"]["properties"])


def test_health_names_the_model(client, detector):
    health = {"status": "ok", "model": detector.id, "release": None, "run": None, "stale": False}
    assert client.get("/health").json() == health


def test_the_api_page_names_each_route_and_loads_nothing(client):
    page = client.get("/").text
    assert all(route in page for route in ("/predict", "/model/parse", "/health"))
    assert "://" not in page


@pytest.mark.parametrize("address", [Address("0.0.0.0"), Address("::"), Address(public_url="https://example.com")])
def test_beyond_this_machine_it_needs_a_token(detector, address):
    with pytest.raises(InputError, match=r"needs a token. Set INTENTRY_TOKEN"):
        serving_app(detector, address=address)


@pytest.mark.parametrize("token", ["", "secret", "sixteen or more, spaced", "é" * 20])
def test_a_weak_or_unsendable_token_is_refused(detector, token):
    with pytest.raises(InputError, match="16 or more"):
        serving_app(detector, token=token)


def test_every_route_needs_the_token_unless_listed_as_open(detector, log):
    app = serving_app(detector, address=Address("0.0.0.0"), token=TOKEN, log=log)
    client = TestClient(app, base_url="http://localhost")
    routes = [(method, route.path) for route in app.routes for method in route.methods]
    assert len(routes) >= 8
    for method, path in routes:
        attempts = [
            {},
            {"params": {"token": "é" + TOKEN}},
            {"headers": {"Authorization": f"Bearer {TOKEN}x"}},
            {"params": {"token": TOKEN}},
            {"headers": {"Authorization": f"Bearer {TOKEN}"}},
        ]
        body = {"id": 1, "intents": []} if path == "/feedback" else {"text": "pay"}
        with log.writing() if path == "/feedback" else nullcontext():
            statuses = [client.request(method, path, json=body, **each).status_code for each in attempts]
        assert statuses == [200 if path in OPEN_ROUTES else 401] * 3 + [200] * 2, path


def test_twenty_clients_each_get_their_own_answers(detector):
    def converse(caller):
        texts = [f"{TEXTS[turn % 2]} {'please ' * caller}" for turn in range(5)]
        return texts, [client.post("/predict", json={"text": text}).json() for text in texts]

    with running(serving_app(detector)) as url, httpx.Client(base_url=url, trust_env=False, timeout=60) as client:
        for texts, answers in ThreadPoolExecutor(20).map(converse, range(20)):
            assert answers == [prediction.to_dict() for prediction in detector.predict(texts)]


def test_no_utterance_or_token_reaches_the_log_even_from_a_bug(detector, monkeypatch, capfd, caplog):
    def fail(self, texts, allowed):
        raise ValueError(texts)

    caplog.set_level(logging.WARNING)
    with running(serving_app(detector, token=TOKEN)) as url, httpx.Client(base_url=url, trust_env=False) as client:
        bodies = [{"text": "zebra"}, {"text": ["zebra"]}]
        statuses = [client.post(f"/predict?token={TOKEN}", json=body, timeout=60).status_code for body in bodies]
        monkeypatch.setattr(Detector, "predict", fail)
        statuses.append(client.post(f"/predict?token={TOKEN}", json=bodies[0], timeout=60).status_code)
    log = "".join(capfd.readouterr()) + caplog.text
    assert statuses == [200, 422, 500]
    assert "ValueError" in log
    assert "zebra" not in log
    assert TOKEN not in log


def test_it_imports_nothing_of_a_project():
    script = "import sys, intentry.web.serving; print(*sys.modules)"
    modules = subprocess.check_output([sys.executable, "-c", script], text=True).split()
    assert "intentry.model.detector" in modules
    assert not {"intentry.store", "intentry.project", "sqlalchemy", "sklearn"} & set(modules)


@pytest.mark.parametrize("mode", list(schemathesis.GenerationMode))
def test_schemathesis_finds_no_server_error(detector, log, mode):
    with log.writing(), running(serving_app(detector, log=log)) as url:
        api, paths = schemathesis.openapi.from_url(f"{url}/openapi.json"), set()

        @settings(max_examples=80)
        @given(api.as_strategy(generation_mode=mode))
        def answers_as_documented(case):
            paths.add(case.path)
            case.call_and_validate(checks=[not_a_server_error, response_schema_conformance])

        answers_as_documented()
    assert paths >= {"/predict", "/model/parse"}
    assert not log.dropped
