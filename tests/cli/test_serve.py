"""`serve` and `show-rules`, as a user runs them."""

import json
import os
import shutil
import signal
import socket
import subprocess
import sys
from pathlib import Path

import httpx
import pytest
from typer.testing import CliRunner

from intentry.cli.app import app
from intentry.core.errors import InputError, UnavailableError
from intentry.core.records import Record
from intentry.model.detector import Detector
from intentry.model.prediction import Explanation, Prediction
from intentry.text.settings import TextSettings

TOKEN = "a-token-for-tests-only"
EXAMPLES = {
    "[bold]pay": ["pay my bill", "the bill please", "a late bill"],
    "close": ["close my account", "the account please", "an old account"],
}


@pytest.fixture(scope="module")
def model(tmp_path_factory):
    folder = tmp_path_factory.mktemp("served") / "model"
    records = [Record(text, (intent,)) for intent, texts in EXAMPLES.items() for text in texts]
    Detector.train(records, method="boostexter", options={"rounds": 40}, text_settings=TextSettings()).save(folder)
    return folder


def run(*arguments):
    return CliRunner().invoke(app, list(map(str, arguments)), env={"INTENTRY_TOKEN": None}, catch_exceptions=False)


def test_it_serves_a_zip_as_predict_would_and_stops_with_its_log_whole(model, tmp_path):
    archive, log = shutil.make_archive(tmp_path / "model", "zip", model), tmp_path / "traffic"
    with subprocess.Popen(
        [Path(sys.executable).with_name("intentry"), "serve", archive, "--port", "0", "--log", log, "--log-days", "7"],
        env=os.environ | {"INTENTRY_TOKEN": TOKEN},
        stdout=subprocess.PIPE,
        stderr=subprocess.PIPE,
        text=True,
    ) as server:
        try:
            with httpx.Client(base_url=server.stdout.readline().split()[-1], trust_env=False, timeout=60) as client:
                refused = client.post("/predict", json={"text": "a zebra account"})
                answer = client.post("/predict", json={"text": "a zebra account"}, params={"token": TOKEN})
        finally:
            server.send_signal(signal.SIGINT)
        output = "".join(server.communicate(timeout=60))
    assert refused.status_code == 401
    [line] = [json.loads(file.read_text()) for file in log.iterdir()]
    assert answer.json() == {"id": line["id"]} | json.loads(run("predict", model, "--text", line["text"]).stdout)
    assert "masked. Files are kept for 7 days." in output
    assert server.returncode == 0
    assert not any(word in output for word in ("zebra", TOKEN, "Traceback"))


def test_the_logs_options_need_a_log(model):
    with pytest.raises(InputError, match="no log"):
        run("serve", model, "--no-mask")


@pytest.mark.parametrize("flags", [[], ["--by-conversation"]])
def test_predict_answers_only_with_the_allowed_intents(model, tmp_path, flags):
    (tmp_path / "calls.csv").write_text("conversation,text\n1,I want to pay my bill\n")
    line = json.loads(run("predict", model, tmp_path / "calls.csv", "--allowed", "close", *flags).stdout)
    assert [list(answer["scores"]) for answer in line.get("requests", [line])] == [["close"]]
    assert line["model"] == Detector.load(model).id


def test_try_names_an_intents_own_strictness_and_what_is_ambiguous(model, monkeypatch, tmp_path):
    vague = Prediction("it", (), "close", {"close": 0.4, "[bold]pay": 0.3}, ambiguous=("close", "[bold]pay"))
    Detector.load(model).with_strictness(0.8, "close").save(tmp_path / "own")
    monkeypatch.setattr(Detector, "explain", lambda *_: Explanation(vague, {}))
    shown = run("try", tmp_path / "own", "it").stdout
    assert "has 0.40 and needs 0.8\nAmbiguous: it could mean close or [bold]pay." in shown


def test_a_busy_port_is_named(model):
    with socket.create_server(("127.0.0.1", 0)) as ours, pytest.raises(UnavailableError, match="is in use"):
        run("serve", model, "--port", ours.getsockname()[1])


def test_behind_a_proxy_it_refuses_to_start_without_a_token(model):
    with pytest.raises(InputError, match="INTENTRY_TOKEN"):
        run("serve", model, "--port", 0, "--public-url", "https://example.com")


def test_rules_print_as_a_table_and_as_json(model):
    header, *_, first = run("show-rules", model, "--intent", "[BOLD]pay", "--limit", 1).stdout.splitlines()
    assert header.split() == ["Round", "Phrase", "Effect"]
    assert "[bold]pay " in first
    rules = json.loads(run("show-rules", model, "--json").stdout)
    assert [rule["round"] for rule in rules] == list(range(1, 41))
    assert set(rules[0]["if_present"]) == set(EXAMPLES)
