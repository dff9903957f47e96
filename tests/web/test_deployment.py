"""The workbench as a team runs it: on PostgreSQL, behind nginx with TLS."""

import shutil
import threading
import time
from concurrent.futures import ThreadPoolExecutor

import pytest
from playwright.sync_api import expect, sync_playwright

from intentry import Project, Record
from intentry.project.accounts import Role
from intentry.web.running import listen, make_server
from intentry.web.security import Address
from intentry.web.workbench import workbench_app
from tests.calls import CALLS, add, labelled
from tests.conftest import require
from tests.web.driving import Visitor, saved
from tests.web.nginx import PUBLIC_NAME, PUBLIC_URL, Nginx

PASSWORD = "correct horse"


@pytest.fixture
def project(postgres):
    with Project(postgres.new_database(), create=True) as opened:
        opened.accounts.add("editor", PASSWORD, Role.EDITOR)
        yield opened


@pytest.fixture
def proxy(project, tmp_path):
    programs = [require(shutil.which(it) or shutil.which(it, path="/usr/sbin"), it) for it in ("nginx", "openssl")]
    listener = listen("127.0.0.1", 0)
    nginx = Nginx(*programs, tmp_path, listener.getsockname()[1])
    server = make_server(workbench_app(project, Address(public_url=PUBLIC_URL)))
    (thread := threading.Thread(target=server.run, args=[[listener]], daemon=True)).start()
    yield nginx
    nginx.stop()
    server.should_exit = True
    thread.join()


@pytest.fixture
def editor(proxy):
    with proxy.client() as client:
        post(client, "session", name="editor", password=PASSWORD)
        yield client


def post(client, path, **body):
    return client.post(f"/api/{path}", json=body).raise_for_status().json()


def finish(client, job):
    while (job := next(it for it in client.get("/api/jobs").json() if it["id"] == job["id"]))["state"] == "running":
        time.sleep(0.1)
    assert job["state"] == "done", job["error"]


def test_an_editor_goes_from_a_log_to_an_export(editor, project):
    assert [cookie.secure for cookie in editor.cookies.jar] == [True]
    # Larger than nginx takes unless it is told otherwise.
    log = "text,notes\n" + "".join(f"{CALLS[n % 10]},{'x' * 9000}\n" for n in range(150))
    upload = editor.post("/api/uploads?name=calls.csv", content=log).raise_for_status().json()["id"]
    finish(editor, post(editor, "import", uploads=[upload], options={}, language="en"))
    assert editor.get("/api/stats").json()["utterances"] == 150

    pay = post(editor, "intents", name="pay", selection={"families": [1]})["intent"]
    event = post(editor, "labels/answer", family=6, intents=[pay])["event"]
    assert len(labelled(project)) == 60
    post(editor, "history/undo", event=event)
    assert editor.get("/api/listing?words=balance").json()["ids"] == [6]
    assert editor.get("/api/exports/jsonl").raise_for_status().text.count('["pay"]') == 45
    assert {event.author for event in project.history.events()} == {"editor"}

    post(editor, "session/end")
    assert editor.get("/api/stats").status_code == 401


def test_a_change_that_is_sent_many_times_at_once_is_made_once(editor, project):
    def send(_):
        return editor.post("/api/intents", json={"name": "pay"}, headers={"Idempotency-Key": "once"}).json()["event"]

    with ThreadPoolExecutor(6) as threads:
        assert set(threads.map(send, range(6))) == {project.revision}
    assert len(project.history.events()) == 1


def test_a_download_with_many_remarks_in_another_script_gets_through(editor, project):
    add(project, [Record(f"pay bill {'abcdefghijkl'[n]}", (f"{'요금납부' * 24}{n}",)) for n in range(12)])
    download = editor.get("/api/exports/lex")
    assert download.status_code == 200 and "Renamed" in download.headers["Intentry-Notes"]


def test_a_redirect_keeps_to_tls(editor):
    assert editor.get("/explore/").headers["Location"] == f"{PUBLIC_URL}/explore"


def test_another_sites_page_is_refused_through_the_proxy(editor):
    refused = editor.post("/api/intents", json={"name": "pay"}, headers={"Origin": "https://other.example"})
    assert refused.status_code == 403 and "--" not in refused.text


def test_while_the_database_is_away_only_the_log_has_its_address(editor, proxy, project, postgres, caplog):
    postgres.stop()
    try:
        with proxy.client() as stranger:
            answers = [
                stranger.get("/api/session"),
                stranger.get("/api/stats"),
                stranger.get("/openapi.json"),
                stranger.post("/api/session", json={"name": "editor", "password": "a guess"}),
                editor.post("/api/intents", json={"name": "pay"}),
            ]
    finally:
        postgres.start()
    for answer in answers:
        assert answer.status_code == 503 and "cannot use its database" in answer.text
        assert not any(part in answer.text for part in ("127.0.0.1", str(postgres.port), project.name, "postgres"))
    assert str(project.location) in caplog.text
    assert post(editor, "intents", name="pay")["event"]


def test_a_labeller_works_in_a_browser(proxy, project, chromium):
    add(project, CALLS)
    project.intents.create("pay")
    project.discover(encoder="none")
    project.accounts.add("labeller", PASSWORD, Role.LABELLER)
    on_loopback = [f"--host-resolver-rules=MAP {PUBLIC_NAME} 127.0.0.1:{proxy.port}", "--no-proxy-server"]
    with sync_playwright() as playwright, playwright.chromium.launch(executable_path=chromium, args=on_loopback) as it:
        visitor = Visitor(it, PUBLIC_URL, ignore_https_errors=True)
        page = visitor.open("/label")
        page.get_by_label("Name").fill("labeller")
        page.get_by_label("Password").fill(PASSWORD)
        page.keyboard.press("Enter")
        expect(page.locator(".said")).to_be_visible()
        with page.expect_response("**/api/labels/answer"):
            page.keyboard.press("o")
        saved(page)
        visitor.leave()
    assert set(labelled(project).values()) == {"out_of_scope"}
