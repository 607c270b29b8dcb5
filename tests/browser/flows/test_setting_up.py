import pytest
from playwright.sync_api import expect

from attendance.models import ApprovalFlow
from tests.support.clients.browsing import PHONE, accessibility_faults, sideways_overflow

pytestmark = pytest.mark.any_database


def pick(page, field, option, typed=""):
    page.locator(f"select[name='{field}'] + .select2").click()
    if typed:
        page.locator(".select2-container--open .select2-search__field").last.press_sequentially(typed)
    page.locator(".select2-results__option", has_text=option).first.click()


def test_hr_tries_and_saves_a_flow_on_a_phone_and_staff_then_see_it(people, visit):
    page = visit(people.hr, "/admin/attendance/approvalflow/add/", width=PHONE)
    expect(page.locator(".field-step_3")).to_be_hidden()
    page.fill("[name=over_days]", "3")
    pick(page, "step_2", "HR")
    pick(page, "step_3", "王芳")
    pick(page, "cc", "李四")
    pick(page, "trial-person", "张三")
    expect(page.locator("#flow-trial li b")).to_have_text(["陈明 (E10002)", "HR", "王芳 (E20001)"])
    page.fill("[name=trial-days]", "2")
    expect(page.locator("#flow-trial")).to_contain_text("it is for requests of more than 3 days")
    assert (accessibility_faults(page), sideways_overflow(page), ApprovalFlow.objects.count()) == ([], 0, 0)

    page.click("[name=_save]")

    expect(page.locator("#result_list")).to_contain_text("Manager → HR → 王芳 (E20001)")
    page = visit(people.zhang, "/attendance/", width=PHONE)
    page.locator("a[href='/attendance/rules/']").click()
    expect(page.locator("dd", has_text="陈明 → HR → 王芳")).to_contain_text("李四")
    assert (accessibility_faults(page), sideways_overflow(page)) == ([], 0)
