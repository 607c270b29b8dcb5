import pytest
from playwright.sync_api import expect

from officeportal.notifications import preferences
from tests.assistant.bots.office import STAND_INS, Office
from tests.support.clients.browsing import PHONE, accessibility_faults, sideways_overflow
from tests.support.processes import Portal

pytestmark = pytest.mark.any_database


def test_a_person_links_a_chat_app_chooses_its_notices_and_unlinks_it(visit, people):
    with STAND_INS["wecom"]() as app, Portal(**app.settings, DJANGO_ALLOW_ASYNC_UNSAFE="") as portal:
        office = Office(app)
        page = visit(people.hr, "/accounts/profile/", server=portal, width=PHONE)
        page.get_by_role("button", name="Get a code").click()
        code = page.locator("#code").inner_text()
        assert (accessibility_faults(page), sideways_overflow(page)) == ([], 0)
        assert "linked as 刘敏" in office.ask(people.hr, code).text

        page.get_by_role("link", name="I have sent it").click()
        page.get_by_role("link", name="Choose which notifications").click()
        page.locator("#by-bot").get_by_label("A request waits for your decision").uncheck()
        page.locator("#by-bot").get_by_role("button", name="Save").click()
        expect(page.get_by_text("Your choice is saved.")).to_be_visible()
        chosen = {by: "requestAwaiting" in preferences.chosen_kinds(people.hr, by) for by in ("mail", "bot")}
        assert chosen == {"mail": True, "bot": False}

        page.goto("/accounts/profile/")
        assert (accessibility_faults(page), sideways_overflow(page)) == ([], 0)
        page.get_by_role("button", name="Unlink").click()
        expect(page.get_by_text("WeCom is unlinked.")).to_be_visible()
        assert "get a code" in office.ask(people.hr, "my leave balance").text
