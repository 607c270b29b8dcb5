import pytest
from playwright.sync_api import expect

from tests.support.clients.browsing import accessibility_faults
from tests.support.clients.chat_page import ENDINGS
from tests.support.stand_ins.model_server import says

pytestmark = pytest.mark.any_database


def test_it_searches_renames_and_deletes_conversations(chat):
    chat = chat(says("A101 is free."), says("Five days."))
    page = chat.page
    titles = page.locator(".conversation a")
    chat.ask("Any rooms?")
    page.get_by_role("link", name="New chat").click()
    chat.ask("My leave?")
    expect(titles).to_have_text(["My leave?", "Any rooms?"])
    expect(page.locator(".conversation [aria-current]")).to_have_text("My leave?")

    page.get_by_role("searchbox").fill("a101")
    expect(titles).to_have_text(["Any rooms?"])
    titles.click()
    expect(chat.answers).to_have_text(["A101 is free."])

    titles.last.press("Tab")
    page.keyboard.press("Enter")
    expect(page.get_by_role("dialog").get_by_role("textbox")).to_have_value("Any rooms?")
    assert accessibility_faults(page) == []
    page.get_by_role("dialog").get_by_role("textbox").fill("会议室")
    page.keyboard.press("Enter")
    expect(titles).to_have_text(["My leave?", "会议室"])
    expect(chat.answers).to_have_text(["A101 is free."])

    titles.last.hover()
    chat.button("Delete").last.click()
    page.get_by_role("dialog").get_by_role("button", name="Delete").click()
    expect(titles).to_have_text(["My leave?"])
    expect(page.get_by_role("heading", name="Hello, 张三")).to_be_visible()


def test_it_logs_no_error_when_left_while_the_list_loads(chat):
    chat = chat(says("Hello."))
    chat.page.route("**/chat/search/*", lambda never_answered: None)
    with chat.page.expect_request("**/chat/search/*"):
        chat.ask("Hello")
    chat.page.get_by_role("link", name="New chat").click()
    expect(chat.page.locator(".conversation a")).to_have_text(["Hello"])


@pytest.mark.parametrize("ending", ENDINGS.values(), ids=ENDINGS)
def test_it_asks_for_a_sign_in_once_its_person_is_no_longer_signed_in(chat, model, ending):
    chat = chat(says("Hello."))
    chat.ask("Hello")
    ending()
    chat.box.fill("Still there?")
    chat.box.press("Enter")
    expect(chat.page.locator("input[type=password]")).to_be_visible()
    assert len(model.requests) == 1
