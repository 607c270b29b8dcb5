"""What another MCP server may put on the page."""

import json

import pytest
from playwright.sync_api import expect

from tests.support.clients.browsing import PHONE, accessibility_faults, sideways_overflow
from tests.support.clients.chat_page import Network
from tests.support.stand_ins import canteen
from tests.support.stand_ins.model_server import calls, says

pytestmark = pytest.mark.any_database


def test_it_fills_in_a_servers_form_across_a_reload_and_a_dropped_socket(chat):
    chat = chat(calls("order"), says("Ordered."), width=PHONE)
    page, network = chat.page, Network(chat.page)
    chat.send("Lunch")
    expect(page.get_by_role("heading", name="canteen asks for more details")).to_be_visible()
    page.reload()
    expect(page.get_by_text("<b>As on the badge</b>")).to_be_visible()
    assert (accessibility_faults(page), sideways_overflow(page)) == ([], 0)
    page.get_by_label("Guest").fill("张三")
    page.get_by_label("Portions").fill("2")
    page.get_by_label("Dish").select_option("noodles")
    page.get_by_label("fruit").check()
    network.drop()
    expect(page.locator("#offline")).to_be_visible()
    network.is_up = True
    expect(page.locator("#offline")).to_be_hidden()
    chat.button("Submit").click()
    expect(chat.answers).to_have_text(["Ordered."])
    lunch = {"guest": "张三", "portions": 2, "dish": "noodles", "sides": ["fruit"], "spicy": False, "tip": 0.5}
    assert json.loads(page.locator(".step pre").last.text_content()) == lunch
    expect(page.locator("[data-form]")).to_have_count(0)


def test_it_declines_a_servers_form(chat):
    chat = chat(calls("order"), says("No lunch."))
    chat.send("Lunch")
    chat.button("Decline").click()
    expect(chat.answers).to_have_text(["No lunch."])
    expect(chat.page.locator(".step pre").last).to_have_text("decline")


def test_a_message_typed_at_an_open_form_is_kept_and_points_to_the_form(chat):
    chat = chat(calls("order"), says("No lunch."))
    chat.send("Lunch")
    expect(chat.button("Decline")).to_be_visible()
    chat.box.fill("Noodles")
    chat.box.press("Enter")
    expect(chat.page.locator("#toast")).to_have_text("Answer the question above, or decline it first.")
    chat.button("Decline").click()
    chat.finish()
    expect(chat.box).to_have_value("Noodles")


def test_it_shows_progress_and_keeps_an_opened_step_open(chat):
    canteen.cooked.clear()
    chat = chat(calls("cook"), says("Served."))
    chat.send("Cook")
    expect(chat.page.locator(".progress")).to_have_text("<b>Boiling</b>")
    expect(chat.page.get_by_role("progressbar")).to_have_js_property("position", 0.25)
    chat.page.locator(".step summary").click()
    canteen.cooked.set()
    chat.finish()
    expect(chat.page.locator(".step").get_by_text("Ready.")).to_be_visible()
    expect(chat.page.get_by_role("progressbar")).to_have_count(0)
