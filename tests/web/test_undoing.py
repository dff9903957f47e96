"""U undoes what was last done on this screen, and the screens show what will happen."""

import pytest
from playwright.sync_api import expect

from benchmarks.browser import press
from intentry.core.records import Mark
from intentry.project.labelling.notes import NoteKind
from tests.calls import add, labelled, one
from tests.web.driving import button, confirm, pick, saved


@pytest.fixture
def project(small_project):
    small_project.clusters.recut(3)
    return small_project


def toast(page, words):
    expect(page.locator(".toast")).to_contain_text(words)
    saved(page)


def current_row(page):
    return page.locator(".current .utterance").first.text_content()


def open_unlabelled_cluster(visitor, project):
    page = visitor.open(f"/explore?cluster={project.clusters.by_utterance()[21]}")
    current_row(page)
    return page


def test_undo_stays_on_its_screen_and_can_be_redone(visitor, project):
    visitor.allow("404")  # the pane of the intent that is merged away asks for it once more
    page = visitor.open("/intents")
    button(page, "Merge, delete and more").click()
    pick(page, "merge into")
    pick(page, "pay")
    toast(page, "Merged cancel")
    press(page, "g l")
    said = page.locator(".said h2")
    first = said.text_content()
    press(page, "o u")
    toast(page, "Undid: Labelled 1 utterance as out of scope.")
    expect(said).to_have_text(first)
    press(page, "u")
    toast(page, "nothing to undo on this screen")
    press(page, "Shift+U")
    toast(page, "Redid: Labelled 1 utterance")
    expect(said).not_to_have_text(first)
    assert (len(project.intents.all()), project.stats().out_of_scope) == (1, 1)
    press(page, "g i u")
    toast(page, "Undid: Merged cancel")
    button(page, "Redo").click()
    toast(page, "Redid: Merged cancel")


def test_a_split_undoes_and_the_slider_asks_before_it_discards_one(visitor, project):
    page = open_unlabelled_cluster(visitor, project)
    whole, clusters = page.url, page.get_by_role("navigation", name="Clusters").get_by_role("link")
    press(page, "s")
    expect(button(page, "Merge")).to_have_count(2)
    press(page, "u")
    toast(page, "Undid: Split the cluster")
    expect(page).to_have_url(whole)
    expect(clusters).to_have_count(3)  # or the four from before the undo would pass for those after the redo
    press(page, "Shift+U")
    expect(clusters).to_have_count(4)
    page.get_by_role("slider", name="Granularity").press("Home")
    button(page, "Cancel").click()
    assert project.clusters.list().total == 4
    page.get_by_role("slider", name="Granularity").press("Home")
    confirm(page, "Discard them")
    expect(clusters).to_have_count(1)
    press(page, "u")
    expect(clusters).to_have_count(4)


def test_unticks_outlast_a_search_a_reload_a_merge_and_the_labelling(visitor, project):
    page = open_unlabelled_cluster(visitor, project)
    stray, unticked = current_row(page), page.locator(".family.unticked .utterance")
    press(page, "x /")
    page.keyboard.type("pay")
    expect(page.get_by_role("heading", name="“pay”")).to_be_visible()
    page.get_by_role("searchbox").fill("")
    expect(unticked).to_have_text([stray])
    page.reload()
    expect(unticked).to_have_text([stray])
    press(page, "v")
    button(page, "Merge").first.click()
    toast(page, "Merged the clusters")
    size = project.clusters.get(project.clusters.by_utterance()[21]).cluster.families
    expect(page.get_by_text(f"{size - 1} of {size} families ticked")).to_be_visible()
    expect(unticked).to_have_text([stray])
    merged = page.url
    press(page, "n")
    page.keyboard.type("mixed")
    confirm(page, f"Label {size - 1} utterances")
    expect(page).not_to_have_url(merged)
    page.go_back()
    expect(unticked).to_have_text([stray])


def test_a_search_labels_just_its_matches_and_the_dialog_counts_what_will_change(visitor, project):
    add(
        project,
        ["pay on friday", "pay on wednesday", "Pay on Friday.", "friday is fine", "friday again"],
        name="days.csv",
    )
    project.labels.add(one(34), "pay")
    page = visitor.open("/explore?q=friday")
    expect(page.get_by_text("4 utterances")).to_be_visible()
    button(page, "Show its 2 utterances").click()
    expect(page.locator(".members .utterance")).to_have_text(["pay on friday", "Pay on Friday."])
    press(page, "a")
    pick(page, "pay")
    confirm(page, "Label 3 utterances")
    toast(page, "Labelled 3 utterances as pay.")
    assert {id_ for id_ in labelled(project) if id_ > 30} == {31, 33, 34, 35}


def test_find_more_starts_with_its_row_and_undoes_a_bulk_before_a_mark(visitor, project):
    page = visitor.open(f"/find?intent={project.intents.get('pay').id}&like=explain this fee&threshold=0.0001")
    assert current_row(page) == "explain this fee"
    expect(button(page, "Accept them all")).to_be_enabled()
    press(page, "a Shift+A")
    confirm(page, "Label")
    assert project.intents.get("pay").utterances > 11
    press(page, "u")
    toast(page, "Undid: Labelled")
    assert project.intents.get("pay").utterances == 11
    press(page, "u")
    toast(page, "Undid: Said yes to 1 utterance")
    expect(page.locator(".current .utterance")).to_have_text("explain this fee")


def test_undoing_a_ruling_brings_its_note_back(visitor, project):
    project.notes.add(21, NoteKind.UNSURE, "which is it?")
    page = visitor.open("/review")
    current_row(page)
    press(page, "o")
    expect(page.get_by_text("Nothing has been passed on")).to_be_visible()
    press(page, "u")
    expect(page.get_by_text("which is it?")).to_be_visible()


def test_rows_hold_still_until_the_pointer_leaves(visitor, project):
    for id_ in (21, 22, 23):
        project.labels.mark(one(id_), Mark.IGNORED)
    page = visitor.open("/history")
    undo, rows = button(page, "Undo"), page.locator("tbody tr")
    expect(undo.first).to_be_visible()
    places = [row.bounding_box() for row in rows.all()]
    undo.first.click()
    expect(page.get_by_text("Undone")).to_be_visible()
    assert [row.bounding_box() for row in rows.all()] == places
    page.mouse.move(0, 0)
    expect(rows.first).to_contain_text("Undid: Marked")
