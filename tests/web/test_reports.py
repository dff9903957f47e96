"""Exports and the update of a bot, through the API and in Chromium."""

import zipfile
from io import BytesIO

from playwright.sync_api import expect

from intentry.project.selection import Selection
from tests.web.driving import button

BOT = "# Ours\nnlu:\n- intent: pay_bill\n  examples: |\n    - settle up\n    - clear my dues\n"


def test_the_changes_to_a_bot_are_listed_before_its_copy_is_downloaded(visitor, project, tmp_path):
    (tmp_path / "nlu.yml").write_text(BOT)
    (tmp_path / "log.csv").write_text("text\num settle up please\n")
    project.import_files([tmp_path / "nlu.yml"])
    project.import_files([tmp_path / "log.csv"])
    page = visitor.open("/reports")
    page.locator("input[type=file]").set_input_files(tmp_path / "nlu.yml")
    added = page.get_by_role("list", name="Added")
    expect(added).to_contain_text("i want to pay my bill")
    expect(added).not_to_contain_text("um settle up please")
    page.get_by_role("dialog").get_by_label("only inherited").check()
    expect(added).to_contain_text("um settle up please")
    with page.expect_download() as download:
        button(page, "Download the copy").click()
    updated = download.value.path().read_text(encoding="utf-8")
    assert all(text in updated for text in ("# Ours", "i want to pay my bill", "um settle up please"))
    expect(page.get_by_role("dialog")).to_have_count(0)


def test_the_copy_is_the_one_whose_changes_were_listed(client, small_project):
    upload = client.post("/api/uploads", params={"name": "nlu.yml"}, content=BOT).json()["id"]
    listed = client.get(f"/api/uploads/{upload}/changes").json()
    unlabelled = next(record for record in small_project.records() if not record.intents and not record.mark)
    small_project.labels.add(Selection(utterances=[unlabelled.id], read=True), 1)
    copy = client.get(f"/api/uploads/{upload}/updated", params={"copy": listed["copy"]}).text
    assert copy.count("    - ") == 2 + len(listed["changes"])
    assert client.get(f"/api/uploads/{upload}/updated").text.count("    - ") == copy.count("    - ") + 1
    assert client.get(f"/api/uploads/{upload}/updated", params={"copy": 1}).status_code == 404


def test_no_remark_or_refusal_names_a_flag_or_the_servers_folders(client):
    upload = client.post("/api/uploads", params={"name": "log.csv"}, content="text\nhi\n").json()["id"]
    refusal = client.get(f"/api/uploads/{upload}/changes").json()["detail"]
    assert refusal.startswith("log.csv is not a Rasa or Dialogflow ES bot.")
    offered = client.get("/api/downloads").json()["exports"]
    notes = [client.get(f"/api/exports/{each['name']}").headers["Intentry-Notes"] for each in offered]
    assert "--" not in " ".join([refusal, *notes])


def test_watsons_skills_come_in_one_zip(client, small_project, tmp_path):
    (tmp_path / "es.csv").write_text("text,intent,language\npagar la factura,pagar,es\n")
    small_project.import_files([tmp_path / "es.csv"])
    answer = client.get("/api/exports/watson")
    assert zipfile.ZipFile(BytesIO(answer.content)).namelist() == ["watson.json", "watson.es.json"]
