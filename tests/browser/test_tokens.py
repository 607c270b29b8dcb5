from urllib.parse import urlencode

import pytest
from playwright.sync_api import expect

from tests.support.clients.browsing import DESK, PHONE, accessibility_faults, sideways_overflow
from tests.support.clients.mcp import Caller
from tests.support.clients.oauth import App
from tests.support.people import PASSWORD

pytestmark = pytest.mark.any_database


def test_it_creates_copies_and_revokes_a_token(visit, portal, people):
    page = visit(people.li, "/tokens/")
    page.get_by_label("Token name").fill("Laptop")
    page.get_by_role("button", name="Create token").click()
    page.locator('[data-copy="#secret"]').click()
    caller = Caller(portal, headers={"Authorization": f"Bearer {page.evaluate('navigator.clipboard.readText()')}"})
    assert caller.post("ping").status_code == 200
    page.get_by_role("button", name="Revoke").click()
    expect(page.get_by_text("The token “Laptop” is revoked.")).to_be_visible()
    assert caller.post("ping").status_code == 401


def test_it_takes_a_person_through_sign_in_and_consent_back_to_the_app(visit, portal, people):
    app = App(portal, people.li, client_name="<b>App</b>", redirect_uris=[f"{portal.url}/tokens/"])
    page = visit(None, f"/oauth/authorize/?{urlencode(app.question())}")
    page.locator("[name=username]").fill("E10087")
    page.locator("[name=password]").fill(PASSWORD)
    page.keyboard.press("Enter")
    expect(page.get_by_role("heading", level=1)).to_have_text("Let “<b>App</b>” use the portal as you?")
    page.get_by_role("button", name="Allow reading only").click()
    page.wait_for_url("**/tokens/?code=*")
    assert app.redeem(page.evaluate("new URL(location).searchParams.get('code')")).json()["scope"] == "read"
    page.goto("/tokens/")
    page.get_by_role("button", name="Disconnect").click()
    expect(page.get_by_text("No app is connected yet.")).to_be_visible()


@pytest.mark.parametrize(("language", "width", "theme"), [("en", PHONE, "dark"), ("zh-hans", DESK, "light")])
def test_it_fits_the_screen_and_is_accessible(visit, portal, people, language, width, theme):
    app = App(portal, people.li, client_name="LongName" * 12)
    app.connect()
    page = visit(
        people.li, f"/oauth/authorize/?{urlencode(app.question())}", language=language, width=width, theme=theme
    )
    assert (accessibility_faults(page), sideways_overflow(page)) == ([], 0)
    page.goto("/tokens/")
    page.locator("[name=name]").fill("LongName" * 12)
    page.keyboard.press("Enter")
    expect(page.locator("#secret")).to_be_visible()
    assert (accessibility_faults(page), sideways_overflow(page)) == ([], 0)
