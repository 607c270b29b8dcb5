from datetime import timedelta

import pytest
from django.utils import timezone
from playwright.sync_api import expect

from tests.support.attendance import amend
from tests.support.clients.browsing import PHONE, accessibility_faults, sideways_overflow
from tests.support.clients.terminal import Terminal

pytestmark = pytest.mark.any_database


def test_it_shows_a_clocks_punch_on_the_persons_page_once_hr_approves_it(people, portal, visit):
    amend(people.zhang, clock_id="7")
    day, terminal = timezone.localdate() - timedelta(days=1), Terminal(portal.url)
    terminal.shake_hands()
    terminal.punch(7, f"{day} 08:47:12")
    assert not terminal.punch(55, f"{day} 08:48:00")

    page = visit(people.hr, "/admin/", width=PHONE)
    page.get_by_role("link", name="Open the time clocks").click()
    assert sideways_overflow(page) == 0
    page.locator("#result_list").get_by_role("link", name=terminal.serial).click()
    expect(page.locator(".field-address")).to_contain_text("127.0.0.1")
    page.check("#id_is_approved")
    page.fill("#id_network", "127.0.0.1")
    assert (sideways_overflow(page), accessibility_faults(page)) == (0, [])
    page.get_by_role("button", name="Save", exact=True).click()
    expect(page.locator(".field-state")).to_have_text("Working")

    assert terminal.flush()
    own = visit(people.zhang, f"/attendance/?month={day:%Y-%m}", width=PHONE)
    own.locator(f"button.day[hx-get*='{day}']").click()
    expect(own.locator(".day-detail")).to_contain_text("08:47 Time clock")
    page.reload()
    page.locator(".field-aside a").click()
    expect(page.locator("p.warning")).to_contain_text("55 × 1")
    assert (sideways_overflow(page), accessibility_faults(page)) == (0, [])
