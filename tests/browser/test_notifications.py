import pytest
from playwright.sync_api import expect

from tests.support.clients.browsing import PHONE, accessibility_faults, sideways_overflow
from tests.support.people import call

pytestmark = pytest.mark.any_database


def bell(page):
    return page.locator(".bell:visible")


def test_it_rings_without_a_reload_and_leads_the_manager_to_the_request(people, visit):
    desk, admin = visit(people.manager, "/notifications/"), visit(people.hr, "/admin/")
    phone = visit(people.zhang, "/rooms/", width=PHONE, language="zh-hans")
    expect(desk.locator("main")).to_contain_text("No notifications here.")

    call(people.zhang, "submitRequest", type="sick", start="2025-03-05", reason="unbroken" * 20)
    call(people.wang, "submitRequest", type="sick", start="2025-03-05")

    expect(bell(desk)).to_have_accessible_name("Notifications 1")
    expect(bell(admin)).to_have_accessible_name("Notifications 1")
    desk.get_by_role("link", name="To decide: Sick leave for 张三").click()
    expect(bell(desk)).to_have_accessible_name("Notifications")
    desk.get_by_role("button", name="Approve").click()

    expect(bell(phone)).to_have_accessible_name("通知 1")
    bell(phone).click()
    expect(phone.locator(".notification.unread")).to_contain_text("你的病假申请：已批准")
    assert (accessibility_faults(phone), sideways_overflow(phone)) == ([], 0)
    phone.get_by_role("button", name="全部标为已读").click()
    expect(bell(phone)).to_have_accessible_name("通知")
