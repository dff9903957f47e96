import pytest
from playwright.sync_api import expect

from benchmarks.browser import press
from intentry import Project
from tests.calls import add, labelled
from tests.chats import chats
from tests.web.driving import pick, saved

CHATS = chats(12)


@pytest.fixture
def project(tmp_path):
    with Project(tmp_path / "chats.intentry", create=True, author="tester") as made:
        add(made, CHATS)
        made.intents.create("balance")
        made.discover(encoder="none")
        yield made


def test_a_conversation_is_read_and_labelled_by_keyboard(visitor, project):
    page = visitor.open("/explore?view=conversations")
    transcript = page.get_by_role("region", name="Conversation")
    expect(transcript).to_contain_text("2 requests in 8 customer turns")
    expect(transcript.locator(".other-party").first).to_contain_text("How can I help?")
    expect(transcript.locator(".current")).to_contain_text(CHATS[1].text)
    press(page, "a")
    pick(page, "balance")
    expect(transcript.locator(".current")).to_contain_text(CHATS[4].text)
    press(page, "k o")
    expect(transcript).to_contain_text("3 requests in 8 customer turns")
    saved(page)
    assert labelled(project) == {2: "balance", 4: "out_of_scope"}
    press(page, "Shift+J")
    expect(transcript.locator(".current")).to_contain_text(CHATS[9].text)


def test_the_turns_left_out_are_one_click_away_and_lead_to_their_conversations(visitor, project):
    page = visitor.open("/")
    expect(page.get_by_text("Conversations labelled")).to_be_visible()
    page.get_by_role("link", name=f"{project.stats().left_out} turns left out").click()
    expect(page.get_by_role("region", name="Results").locator(".current")).to_be_visible()
    press(page, "Shift+C")
    expect(page.get_by_role("region", name="Conversation").locator(".current")).to_contain_text("Customer")


def test_the_queue_unfolds_an_items_conversation(visitor):
    page = visitor.open("/label")
    expect(page.get_by_role("button", name="The whole conversation")).to_be_visible()
    assert page.locator(".said .turns li").count() == 4
    press(page, "Shift+C")
    expect(page.locator(".said")).to_contain_text("Which branch do you use?")
