"""A detector's life, through the real commands, with one server running throughout."""

import json
import os
import signal
import subprocess
import sys
import time
from contextlib import contextmanager
from itertools import product
from pathlib import Path

import httpx

from intentry import Record
from tests.cli.test_models import run
from tests.made_up_requests import requests, write_table

OPENINGS = ["where is the", "track the", "what happened to the", "nobody delivered the", "i am waiting on the"]
KINDS = ["missing", "lost", "late", "delayed", "posted", "promised"]
PARCELS = [f"{opening} {kind} parcel delivery" for opening, kind in product(OPENINGS, KINDS)]
LABELLED, USUAL = requests(60)[::2], requests(60)[1::2]
QUESTION = "where is the big parcel delivery"


@contextmanager
def serving(*arguments):
    command = [Path(sys.executable).with_name("intentry"), "serve", *arguments, "--port", "0"]
    with subprocess.Popen(
        command, env=os.environ | {"PYTHONUNBUFFERED": "1"}, stdout=subprocess.PIPE, text=True
    ) as server:
        try:
            with httpx.Client(base_url=server.stdout.readline().split()[-1], trust_env=False, timeout=60) as client:
                yield client
        finally:
            server.send_signal(signal.SIGINT)


def eventually(find):
    deadline = time.monotonic() + 60
    while not (found := find()):
        assert time.monotonic() < deadline
        time.sleep(0.05)
    return found


def test_traffic_teaches_a_new_intent_a_worse_run_is_stopped_and_the_first_comes_back(tmp_path, monkeypatch):
    monkeypatch.setenv("INTENTRY_ENCODER", "none")
    monkeypatch.delenv("INTENTRY_TOKEN", raising=False)
    project, prod, log = tmp_path / "calls.intentry", tmp_path / "prod", tmp_path / "traffic"

    def release(*options, status=0):
        return json.loads(run("release", project, "-o", prod, "--json", *options, status=status))

    def answer_of(model):
        """Every request on the way must succeed."""

        def ask():
            answer = client.post("/predict", json={"text": QUESTION}).raise_for_status().json()
            return answer["model"] == model and answer

        return eventually(ask)["intents"]

    run("import", project, write_table(tmp_path / "labelled.csv", LABELLED), "--language", "en")
    run("train", project)
    first = release()
    with serving(prod, "--log", log) as client:
        assert answer_of(first["model"]) == []
        traffic = [record.text for record in USUAL] + PARCELS
        client.post("/predict", json={"texts": traffic}).raise_for_status()
        eventually(lambda: any(PARCELS[-1] in path.read_text() for path in log.glob("*.jsonl")))

        run("import", project, log)
        [new] = json.loads(run("trends", project, "--json"))["new"]
        assert all("parcel" in example for example in new["examples"])
        run("trends", project, "--adopt", new["id"], "--name", "parcel")
        run("train", project)
        second = release()
        assert second["note"][0] == "Added: parcel."
        assert answer_of(second["model"]) == ["parcel"]

        slips = [Record(record.text, ("book_flight",)) for record in LABELLED[:30] * 3]
        run("import", project, write_table(tmp_path / "slips.csv", slips, id=range(90)), "--id-column", "id")
        run("train", project)
        shown = release(status=1)["objections"][0]["answers"]
        assert sum(it["before"] == ["pay_bill"] and "book_flight" in it["after"] for it in shown) > 15
        assert json.loads(run("info", prod, "--json"))["id"] == client.get("/health").json()["model"] == second["model"]

        release("--run", 1)
        assert answer_of(first["model"]) == []
