import threading
from contextlib import contextmanager
from itertools import product

import pytest
from fastapi.testclient import TestClient

from intentry.core.records import Record
from intentry.model.detector import Detector
from intentry.text.settings import TextSettings
from intentry.web.running import listen, make_server, url_of
from intentry.web.serving import serving_app
from intentry.web.serving.request_log import RequestLog

TOKEN = "a-token-for-tests-only"
PHRASES = {
    "pay_bill": (["pay", "settle", "I want to pay"], ["my bill", "the bill today", "this bill"]),
    "close_account": (["close", "cancel", "please close"], ["my account", "the account now", "this account"]),
}
FAQ = {
    "faq/hours": (["when are you", "what hours are you", "until when are you"], ["open", "open on Sunday", "there"]),
    "faq/address": (["where is", "how do I find", "what street is"], ["your shop", "the branch", "your office"]),
}
TEXTS = ["pay my bill, I am ann@example.com", "close the account 🙂", "", "qzx vvkw", "계정\n닫기"]


def trained(phrases):
    records = [Record(" ".join(words), (name,)) for name, parts in phrases.items() for words in product(*parts)]
    return Detector.train(records, method="baseline", encoder="none", text_settings=TextSettings())


def client_of(detector, **options):
    return TestClient(serving_app(detector, **options), base_url="http://localhost")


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


@pytest.fixture(scope="session")
def detector():
    return trained(PHRASES)


@pytest.fixture(scope="session")
def faq_detector():
    return trained(PHRASES | FAQ)


@pytest.fixture(scope="session")
def client(detector):
    return client_of(detector)


@pytest.fixture
def reports():
    return []


@pytest.fixture
def log(tmp_path, reports):
    return RequestLog(tmp_path / "traffic", days=30, masked=True, report=reports.append)
