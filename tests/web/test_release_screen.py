import pytest
from playwright.sync_api import expect

from intentry import Detector
from tests.web.driving import button, saved


@pytest.fixture
def project(small_project):
    small_project.train(encoder="none")
    return small_project


def test_the_browser_chooses_no_folder_of_its_own(client, project, tmp_path):
    assert client.post("/api/releases", json={"run": 1, "folder": str(tmp_path / "mine")}).status_code == 403
    assert not (tmp_path / "mine").exists()


def test_a_run_is_released_stopped_forced_and_taken_back(visitor, project, tmp_path):
    page, served = visitor.open("/model?view=releases"), tmp_path / "small-model"
    dialog = page.get_by_role("dialog")
    button(page, "Release").click()
    button(dialog, "Release").click()
    expect(page.get_by_text("Current", exact=True)).to_be_visible()
    (tmp_path / "critical.csv").write_text("text,labels\ncancel the <b>loan</b>,cancel\n")
    page.locator("input[type=file]").set_input_files(tmp_path / "critical.csv")
    expect(page.get_by_role("row", name="cancel the <b>loan</b>")).to_be_visible()
    saved(page)

    second = project.train(encoder="none", strictness=1)
    page.reload()
    button(page, "Release").click()
    expect(dialog.get_by_text("It fails 1 of 1 must-pass utterance.")).to_be_visible()
    expect(button(dialog, "Release anyway")).to_be_disabled()
    dialog.get_by_label("Overrule the gate").check()
    button(dialog, "Release anyway").click()
    expect(page.get_by_text("Overruled: It fails 1 of 1")).to_be_visible()
    assert Detector.load(served).strictness == second.strictness

    button(page, "Release run 1 again").click()
    button(dialog, "Go back").click()
    expect(page.get_by_role("heading", name="Release 3: run 1")).to_be_visible()
    assert Detector.load(served).strictness == 0.5
