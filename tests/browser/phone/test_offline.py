"""The portal on a home screen, with a network that comes and goes."""

import struct

import pytest
from playwright.sync_api import expect

from attendance.models import Punch
from tests.support.people import PASSWORD

pytestmark = pytest.mark.any_database

LOST = "ERR_|htmx:"


def button(page):
    return page.get_by_role("button", name="Clock in or out")


def test_it_installs_and_opens_on_the_button_after_signing_in(phone):
    page = phone(path="/", user=None)
    found = page.context.new_cdp_session(page).send("Page.getAppManifest")
    assert found["errors"] == []
    manifest = page.request.get(found["url"]).json()
    assert manifest["display"] == "standalone"
    icons = {each["src"]: each["sizes"] for each in manifest["icons"]}
    assert set(icons.values()) == {"192x192", "512x512"}
    icons[page.locator("[rel=apple-touch-icon]").get_attribute("href")] = "180x180"
    for address, sizes in icons.items():
        assert "{}x{}".format(*struct.unpack(">II", page.request.get(address).body()[16:24])) == sizes

    page.goto(manifest["start_url"])
    page.locator("[name=username]").fill("E10002")
    page.locator("[name=password]").fill(PASSWORD)
    page.keyboard.press("Enter")
    expect(button(page)).to_be_in_viewport(ratio=1)


def test_it_says_that_it_is_offline_and_keeps_nothing_personal(phone):
    page = phone(service_workers="allow", expected=LOST)
    page.wait_for_function("() => navigator.serviceWorker.controller")
    page.reload()
    page.context.set_offline(True)
    page.context.route("**/*", lambda route: route.abort())
    page.goto("/attendance/")
    expect(page.get_by_role("heading")).to_have_text("You are offline")
    assert "张三" not in page.content() + page.request.get("/service-worker.js").text()
    assert page.evaluate("caches.keys()") == []

    page.context.unroute("**/*")
    page.context.set_offline(False)
    expect(button(page)).to_be_visible()


def test_it_stores_no_punch_offline_and_sends_none_later(phone):
    page = phone(expected=LOST)
    page.context.set_offline(True)
    expect(page.locator(".clock")).to_contain_text("You are offline.")
    button(page).click()
    expect(page.locator(".clock")).to_contain_text("No punch was stored: you are offline.")
    page.context.set_offline(False)
    page.reload()
    expect(page.locator(".clock")).to_contain_text("No punch yet")
    assert not Punch.objects.exists()


def test_it_takes_the_news_of_an_earlier_punch_away_when_the_next_fails(phone):
    page = phone(expected=LOST)
    button(page).click()
    expect(page.get_by_role("status")).to_contain_text("Clocked")
    page.wait_for_load_state()
    page.context.set_offline(True)
    button(page).click()
    expect(page.locator(".clock")).to_contain_text("No punch was stored")
    expect(page.locator(".notice.success")).to_have_count(0)


@pytest.mark.parametrize("arrives", [True, False])
def test_it_does_not_guess_when_the_reply_is_lost(phone, arrives):
    def lose(route):
        if arrives:
            route.fetch()
        route.abort()

    page = phone(expected=LOST)
    page.route("**/attendance/clock/", lose)
    button(page).click()
    expect(page.locator(".clock")).to_contain_text("not known whether the punch was stored")
    expect(page.locator("#toast")).to_be_empty()
    assert Punch.objects.count() == arrives

    page.context.set_offline(True)
    page.context.set_offline(False)
    expect(page.locator(".clock")).not_to_contain_text("not known")
    expect(page.locator(".clock")).to_contain_text("Punches" if arrives else "No punch yet")
