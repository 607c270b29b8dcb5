from datetime import date

import pytest
from playwright.sync_api import expect

from tests.support.attendance import amend
from tests.support.clients.browsing import PHONE, sideways_overflow

pytestmark = pytest.mark.any_database


def test_it_rehires_and_transfers_someone_on_their_page(people, visit):
    amend(people.zhang, end_date=date(2024, 3, 31))
    page = visit(people.hr, f"/admin/company/employee/{people.zhang.employee.pk}/change/", width=PHONE)
    page.locator(".field-department .select2").click()
    page.get_by_role("option", name="销售部").click()
    page.fill("#id_effective_date", "2024-10-01")
    page.fill("#id_hire_date", "2024-09-01")
    page.get_by_role("button", name="Save and continue editing").click()

    expect(page.locator(".field-transfer_list")).to_contain_text("2024-10-01 研发部 → 销售部")
    expect(page.locator(".field-earlier_periods")).to_contain_text("2020-01-01 – 2024-03-31")
    expect(page.locator("#id_end_date")).to_have_value("")
    assert sideways_overflow(page) == 0
    page.get_by_role("link", name="History").click()
    expect(page.locator("main")).to_contain_text("rehired; transfer on 2024-10-01")
