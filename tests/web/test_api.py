import json
import re
import zipfile
from io import BytesIO
from pathlib import Path

import httpx
import pytest
import schemathesis
from hypothesis import given, settings
from schemathesis.checks import not_a_server_error
from schemathesis.specs.openapi.checks import response_schema_conformance

from intentry.project.job_processes import JobProcesses
from intentry.web import page
from tests.web.driving import Server


def test_a_repeated_write_gives_the_same_answer_and_changes_nothing(client, small_project):
    def create():
        return client.post("/api/intents", json={"name": "explain"}, headers={"Idempotency-Key": "k"})

    first, revision = create(), small_project.revision
    again = create()
    assert (again.status_code, again.json()) == (200, first.json())
    assert small_project.revision == revision


def test_a_tab_overwrites_its_own_change_but_not_one_that_it_has_not_seen(client, small_project):
    seen = client.get("/api/intents").headers["Intentry-Revision"]

    def describe(tab, text):
        headers = {"Intentry-Tab": tab, "Intentry-Seen": seen}
        return client.post("/api/intents/1/edit", json={"description": text}, headers=headers).status_code

    assert [describe("a", "first"), describe("a", "second"), describe("b", "third")] == [200, 200, 409]
    assert small_project.intents.get(1).description == "second"


def test_a_listing_holds_every_match_and_its_rows_come_in_order(client):
    ids = client.get("/api/listing", params={"words": "explain"}).json()["ids"]
    rows = client.post("/api/families", json={"ids": ids[::-1]}).json()
    assert len(ids) == 10
    assert [row["id"] for row in rows] == ids[::-1]


@pytest.mark.parametrize("name", ["../calls.csv", "/calls.csv", "..", ".", "", "a\0.csv", "x" * 300])
def test_an_upload_cannot_name_a_path(client, name):
    assert client.post("/api/uploads", params={"name": name}, content=b"hello").status_code == 400


def test_an_upload_may_be_larger_than_other_requests(client):
    content = b"text\n" + b"x" * 17_000_000
    assert client.post("/api/uploads", params={"name": "large.csv"}, content=content).status_code == 200
    assert client.post("/api/intents", json={"name": content.decode()}).status_code == 413


@pytest.mark.parametrize(
    "body",
    [
        '{"name": "a\\u0000"}',
        '{"name": "\\ud800"}',
        '{"name": "a", "selection": {"families": [1e30]}}',
        '{"name": NaN}',
    ],
)
def test_what_cannot_be_stored_is_refused(client, body):
    assert client.post("/api/intents", content=body, headers={"Content-Type": "application/json"}).status_code == 400


def test_every_export_downloads_as_one_named_file(client):
    for offered in client.get("/api/downloads").json()["exports"]:
        answer = client.get(f"/api/exports/{offered['name']}")
        assert answer.headers["Intentry-File-Name"] == f"small-{offered['file_name']}"
        if offered["file_name"].endswith((".zip", ".xlsx")):
            assert zipfile.ZipFile(BytesIO(answer.content)).namelist()
        else:
            assert b"pay my bill" in answer.content
    assert ": 10." in " ".join(json.loads(client.get("/api/exports/rasa").headers["Intentry-Notes"]))


def test_the_server_has_a_page_for_each_screen():
    screens = (Path(page.__file__).with_name("static") / "shell" / "screens.js").read_text()
    assert tuple(re.findall(r'path: "(.*?)"', screens)) == page.SCREEN_PATHS


@pytest.mark.parametrize("mode", list(schemathesis.GenerationMode))
def test_schemathesis_finds_no_server_error(small_project, monkeypatch, mode):
    jobs = small_project.workspace.store.jobs
    monkeypatch.setattr(JobProcesses, "start", lambda _, kind, author, order: jobs.add(kind, author))  # no process
    small_project.train()
    server, tried = Server(small_project), set()
    try:
        api = schemathesis.openapi.from_url(f"{server.url}/openapi.json")
        for result in api.get_all_operations():
            operation = result.ok()
            if mode.is_negative and not any(body.media_type == "application/json" for body in operation.body):
                continue

            @settings(max_examples=4)
            @given(operation.as_strategy(generation_mode=mode))
            def answers_as_documented(case):
                tried.add(case.operation.label)
                case.call_and_validate(checks=[not_a_server_error, response_schema_conformance])

            answers_as_documented()
        assert httpx.get(f"{server.url}/api/stats").status_code == 200
    finally:
        server.stop()
    assert len(tried) > 30
