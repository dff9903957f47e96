"""From a raw log to a guide and a tested detector, through the real commands and a real Chromium."""

import csv
import json

import httpx
from playwright.sync_api import expect

from benchmarks import browser
from benchmarks.harness import intentry
from tests.web.driving import Visitor, confirm, pick

OPENINGS = ["i want to", "can you help me", "please let me", "how do i", "i'm calling to", "we need to"]
REQUESTS = {
    "pay": ["pay my bill", "make a payment on my bill", "pay the invoice", "settle my bill by card"],
    "password": ["reset my password", "change my login password", "recover a lost password", "get a new password"],
    "outage": ["report a power cut", "report that the power is off", "tell you about a blackout", "report an outage"],
}
UNSEEN = {"pay": "time to pay this bill", "password": "i forgot my password", "outage": "there is a power outage here"}


def name_the_clusters(page, truth):
    """Labelling a cluster leads to the next."""
    first_row, text = page.locator(".family .utterance").first, ""
    for _ in REQUESTS:
        expect(first_row).not_to_have_text(text)
        text = first_row.text_content()
        browser.press(page, "n")
        page.keyboard.type(truth[text])
        page.get_by_label("Description").fill(f"Calls about {truth[text]}.")
        confirm(page, "Label 24 utterances")


def label_wrongly_and_undo(page):
    page.goto("/explore?q=password")
    expect(page.locator(".family").first).to_be_visible()
    browser.press(page, "a")
    pick(page, "outage")
    confirm(page, "Label 24 utterances")
    browser.press(page, "u")
    expect(page.get_by_text("Undid: Labelled 24 utterances as outage.")).to_be_visible()


def test_a_raw_log_becomes_intents_a_guide_and_a_detector(chromium, tmp_path):
    truth = {f"{opening} {words}": name for name in REQUESTS for words in REQUESTS[name] for opening in OPENINGS}
    log, project, model = tmp_path / "log.txt", tmp_path / "calls.intentry", tmp_path / "model"
    log.write_text("\n".join(truth))
    intentry("import", project, log)
    intentry("discover", project, "--clusters", 3)

    with browser.chromium() as launched, browser.workbench("open", project) as url:
        visitor = Visitor(launched, url)
        page = visitor.open("/explore")
        name_the_clusters(page, truth)
        label_wrongly_and_undo(page)
        visitor.leave()

    stats = json.loads(intentry("stats", project, "--json").output)
    assert (stats["utterances"], stats["intents"], stats["labelled"]) == (72, 3, 72)
    intentry("export", project, "--to", "csv", "-o", tmp_path / "labels.csv")
    with (tmp_path / "labels.csv").open(encoding="utf-8-sig", newline="") as exported:
        assert {row["text"]: row["labels"] for row in csv.DictReader(exported)} == truth

    intentry("train", project, "-o", model)
    (tmp_path / "test.csv").write_text("text,labels\n" + "".join(f"{text},{name}\n" for name, text in UNSEEN.items()))
    assert json.loads(intentry("test", model, tmp_path / "test.csv", "--json").output)["accuracy"] == 1
    assert json.loads(intentry("predict", model, "--text", "i want to pay my invoice").output)["intents"] == ["pay"]

    intentry("guide", project, "-o", tmp_path / "guide.html")
    guide = (tmp_path / "guide.html").read_text(encoding="utf-8")
    assert all(f"Calls about {name}." in guide for name in REQUESTS)


def test_the_demo_opens_on_the_sample_and_keeps_what_was_done_there(tmp_path):
    for expected in ([], ["mine"]):
        with browser.workbench("demo", "--project", tmp_path / "demo.intentry") as url:
            assert httpx.get(f"{url}/api/stats", timeout=120).json()["utterances"] >= 1500
            assert httpx.get(f"{url}/api/clusters", timeout=120).json()["clusters"]
            assert [it["name"] for it in httpx.get(f"{url}/api/intents").json() if not it["utterances"]] == expected
            httpx.post(f"{url}/api/intents", json={"name": "mine"})
