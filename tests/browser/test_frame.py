import pytest
from playwright.sync_api import expect

from tests.support.clients.browsing import PHONE, accessibility_faults, sideways_overflow

pytestmark = pytest.mark.any_database


def test_it_offers_the_admin_to_hr_only(people, visit):
    expect(visit(people.hr, "/rooms/").get_by_role("link", name="HR admin")).to_be_visible()
    expect(visit(people.manager, "/rooms/").get_by_role("link", name="HR admin")).to_have_count(0)


def test_it_switches_language_and_stays_on_the_page(people, visit):
    page = visit(people.zhang, "/rooms/")
    page.get_by_role("button", name="中文").click()
    expect(page.locator(".navigation [aria-current]")).to_have_text("会议室")


def test_it_follows_the_system_theme_until_one_is_chosen(people, visit):
    page = visit(people.zhang, "/rooms/", theme="dark")
    expect(page.locator("html")).to_have_attribute("data-theme", "dark")
    page.get_by_role("button", name="Switch between light and dark").click()
    page.reload()
    expect(page.locator("html")).to_have_attribute("data-theme", "light")


def test_it_opens_the_menu_on_a_phone_by_keyboard(people, visit):
    page = visit(people.zhang, "/rooms/", width=PHONE)
    menu, assistant = page.get_by_role("button", name="Menu"), page.get_by_role("link", name="Assistant")
    expect(assistant).to_be_hidden()
    menu.press("Enter")
    expect(assistant).to_be_focused()
    page.keyboard.press("Escape")
    expect(assistant).to_be_hidden()
    expect(menu).to_be_focused()


@pytest.mark.parametrize("theme", ["light", "dark"])
def test_it_shows_an_accessible_page_for_a_wrong_address(visit, theme):
    page = visit(None, "/nowhere", language="zh-hans", width=PHONE, theme=theme, expected="status of 404")
    expect(page.get_by_role("heading")).to_have_text("页面不存在")
    assert (accessibility_faults(page), sideways_overflow(page)) == ([], 0)
