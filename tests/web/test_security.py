import logging

import pytest
from fastapi.testclient import TestClient

from intentry.core import errors
from intentry.web.base_app import base_app
from intentry.web.running import listen, make_server
from intentry.web.security import Address

LOOPBACK, EVERYWHERE = Address(), Address("0.0.0.0")
PROXIED = Address(public_url="https://Intents.Example.com:443/")


def client_of(address=LOOPBACK):
    app = base_app("Test", "", address=address, max_body_size=1000)

    @app.post("/echo")
    def echo(words: list[str]) -> list[str]:
        return words

    @app.get("/fail/{kind}")
    def fail(kind: str) -> None:
        raise getattr(errors, kind, KeyError)("my card number")

    return TestClient(app, base_url="http://localhost:8400", raise_server_exceptions=False)


@pytest.mark.parametrize(
    ("address", "host", "status"),
    [
        (LOOPBACK, "localhost:8400", 200),
        (LOOPBACK, "127.0.0.1:8400", 200),
        (LOOPBACK, "[::1]:8400", 200),
        (LOOPBACK, "other.example:8400", 403),
        (LOOPBACK, "localhost.other.example", 403),
        (LOOPBACK, "192.0.2.7", 403),
        (LOOPBACK, "[", 403),
        (LOOPBACK, "", 403),
        (EVERYWHERE, "192.0.2.7:8400", 200),
        (EVERYWHERE, "other.example", 403),
        (PROXIED, "intents.example.com", 200),
        (PROXIED, "other.example.com", 403),
    ],
)
def test_only_our_own_host_names_are_answered(address, host, status):
    assert client_of(address).post("/echo", json=[], headers={"Host": host}).status_code == status


@pytest.mark.parametrize(
    ("address", "headers", "status"),
    [
        (LOOPBACK, {"Origin": "http://localhost:8400"}, 200),
        (LOOPBACK, {"Origin": "http://localhost:3000"}, 403),
        (LOOPBACK, {"Origin": "https://other.example"}, 403),
        (LOOPBACK, {"Origin": "null"}, 403),
        (LOOPBACK, {"Sec-Fetch-Site": "same-origin"}, 200),
        (LOOPBACK, {"Sec-Fetch-Site": "same-site"}, 403),
        (LOOPBACK, {"Sec-Fetch-Site": "cross-site", "Sec-Fetch-Dest": "document"}, 403),
        (PROXIED, {"Origin": "https://intents.example.com"}, 200),
        (PROXIED, {"Origin": "https://intents.example.com", "Host": "intents.example.com"}, 200),
        (PROXIED, {"Origin": "http://intents.example.com", "Host": "intents.example.com"}, 403),
    ],
)
def test_other_sites_cannot_write(address, headers, status):
    assert client_of(address).post("/echo", json=[], headers=headers).status_code == status


@pytest.mark.parametrize(("destination", "status"), [("document", 200), ("script", 403), ("iframe", 403)])
def test_other_sites_may_link_to_a_page_but_not_embed_it(destination, status):
    headers = {"Sec-Fetch-Site": "cross-site", "Sec-Fetch-Dest": destination}
    assert client_of().get("/docs", headers=headers).status_code == status


@pytest.mark.parametrize("path", ["/docs", "/openapi.json", "/missing", "/fail/InputError"])
def test_every_answer_has_a_strict_policy(path):
    policy = client_of().get(path).headers["Content-Security-Policy"]
    assert "default-src 'none'" in policy
    assert "frame-ancestors 'none'" in policy
    assert "unsafe" not in policy


@pytest.mark.parametrize("url", ["intents.example.com", "ftp://example.com", "https://example.com/intents", "https://"])
def test_a_public_url_must_be_a_whole_site(url):
    with pytest.raises(errors.InputError, match="scheme and a host"):
        Address(public_url=url)


@pytest.mark.parametrize(
    ("kind", "status"),
    [
        ("InputError", 400),
        ("NotAllowedError", 403),
        ("NotFoundError", 404),
        ("ConflictError", 409),
        ("StorageError", 503),
    ],
)
def test_an_error_keeps_its_words(kind, status):
    answer = client_of().get(f"/fail/{kind}")
    assert (answer.status_code, answer.json()) == (status, {"detail": "my card number", "options": []})


def test_a_bug_is_reported_without_what_was_said(caplog, monkeypatch):
    assert "card" not in client_of().get("/fail/bug").text
    make_server(client_of().app)
    log, said = logging.getLogger("uvicorn.error"), "my card number"
    monkeypatch.setattr(log, "handlers", [caplog.handler])
    try:
        raise KeyError(said)
    except KeyError:
        log.exception("Exception in ASGI application\n")
    assert "KeyError" in caplog.text
    assert __file__ in caplog.text
    assert said not in caplog.text


@pytest.mark.parametrize("content", [b"x" * 1001, iter([b"x" * 600] * 2)], ids=["declared", "chunked"])
def test_a_large_request_is_refused_with_the_limit(content):
    answer = client_of().post("/echo", content=content, headers={"Content-Type": "application/json"})
    assert answer.status_code == 413
    assert "1,000 bytes" in answer.json()["detail"]


def test_the_api_page_lists_the_routes_and_needs_no_network():
    page = client_of().get("/docs").text
    assert "/echo" in page
    assert "list of string" in page
    assert "//" not in page


def test_a_busy_port_names_the_remedy():
    with listen("127.0.0.1", 0) as taken, pytest.raises(errors.UnavailableError, match="--port"):
        listen("127.0.0.1", taken.getsockname()[1])
