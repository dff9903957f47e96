import logging
import subprocess
import sys
import threading
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from itertools import product

import httpx
import pytest
import schemathesis
from fastapi.testclient import TestClient
from hypothesis import given, settings
from schemathesis.checks import not_a_server_error
from schemathesis.specs.openapi.checks import response_schema_conformance

from intentry.core.errors import InputError
from intentry.core.records import Record
from intentry.model.detector import Detector
from intentry.text.settings import TextSettings
from intentry.web.running import listen, make_server, url_of
from intentry.web.security import Address
from intentry.web.serving import OPEN_ROUTES, serving_app

TOKEN = "a-token-for-tests-only"
PHRASES = {
    "pay_bill": (["pay", "settle", "I want to pay"], ["my bill", "the bill today", "this bill"]),
    "close_account": (["close", "cancel", "please close"], ["my account", "the account now", "this account"]),
}
TEXTS = ["pay my bill, I am ann@example.com", "close the account 🙂", "", "qzx vvkw", "계정\n닫기"]


@pytest.fixture(scope="module")
def detector():
    records = [Record(" ".join(words), (name,)) for name, parts in PHRASES.items() for words in product(*parts)]
    return Detector.train(records, method="baseline", encoder="none", text_settings=TextSettings())


@pytest.fixture(scope="module")
def client(detector):
    return TestClient(serving_app(detector), base_url="http://localhost")


@contextmanager
def running(app):
    with listen("127.0.0.1", 0) as listener:
        server = make_server(app)
        thread = threading.Thread(target=server.run, args=([listener],))
        url = url_of(listener)
        thread.start()
        try:
            yield url
        finally:
            server.should_exit = True
            thread.join()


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


def test_rasas_route_gives_rasas_shape(client, detector):
    [prediction] = detector.predict(TEXTS[:1])
    parse = client.post("/model/parse?emulation_mode=", json={"text": TEXTS[0], "message_id": "7"}).json()
    assert parse["intent"] == {"name": "pay_bill", "confidence": prediction.confidence}
    assert {each["name"]: each["confidence"] for each in parse["intent_ranking"]} == prediction.scores
    [entity] = parse["entities"]
    assert (entity["entity"], TEXTS[0][entity["start"] : entity["end"]]) == ("email", "ann@example.com")


def test_out_of_scope_is_rasas_fallback(client):
    parse = client.post("/model/parse", json={"text": "qzx vvkw"}).json()
    confidences = [each["confidence"] for each in parse["intent_ranking"]]
    assert parse["intent"]["name"] == parse["intent_ranking"][0]["name"] == "nlu_fallback"
    assert confidences == sorted(confidences, reverse=True)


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


def test_every_route_needs_the_token_unless_listed_as_open(detector):
    app = serving_app(detector, address=Address("0.0.0.0"), token=TOKEN)
    client = TestClient(app, base_url="http://localhost")
    routes = [(method, route.path) for route in app.routes for method in route.methods]
    assert len(routes) >= 6
    for method, path in routes:
        attempts = [
            {},
            {"params": {"token": "é" + TOKEN}},
            {"headers": {"Authorization": f"Bearer {TOKEN}x"}},
            {"params": {"token": TOKEN}},
            {"headers": {"Authorization": f"Bearer {TOKEN}"}},
        ]
        statuses = [client.request(method, path, json={"text": "pay"}, **each).status_code for each in attempts]
        assert statuses == [200 if path in OPEN_ROUTES else 401] * 3 + [200] * 2, path


def test_twenty_clients_each_get_their_own_answers(detector):
    def converse(caller):
        texts = [f"{TEXTS[turn % 2]} {'please ' * caller}" for turn in range(5)]
        return texts, [client.post("/predict", json={"text": text}).json() for text in texts]

    with running(serving_app(detector)) as url, httpx.Client(base_url=url, trust_env=False, timeout=60) as client:
        for texts, answers in ThreadPoolExecutor(20).map(converse, range(20)):
            assert answers == [prediction.to_dict() for prediction in detector.predict(texts)]


def test_no_utterance_or_token_reaches_the_log_even_from_a_bug(detector, monkeypatch, capfd, caplog):
    def fail(self, texts):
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
def test_schemathesis_finds_no_server_error(detector, mode):
    with running(serving_app(detector)) as url:
        api, paths = schemathesis.openapi.from_url(f"{url}/openapi.json"), set()

        @settings(max_examples=80)
        @given(api.as_strategy(generation_mode=mode))
        def answers_as_documented(case):
            paths.add(case.path)
            case.call_and_validate(checks=[not_a_server_error, response_schema_conformance])

        answers_as_documented()
    assert paths >= {"/predict", "/model/parse"}
