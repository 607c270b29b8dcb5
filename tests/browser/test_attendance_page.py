import openpyxl
import pytest
from playwright.sync_api import expect

from attendance.models import Punch
from tests.support.attendance import punch
from tests.support.clients.browsing import PHONE
from tests.support.people import call
from tests.support.processes import wait_until

pytestmark = pytest.mark.any_database


@pytest.fixture
def march(people):
    punch(people.zhang, "2025-03-03 09:20", "2025-03-03 18:05", "2025-03-04 08:55")


def test_it_clocks_in_on_a_phone(people, visit):
    page = visit(people.zhang, "/attendance/", width=PHONE)
    page.get_by_role("button", name="Clock in or out").click()
    expect(page.get_by_role("status")).to_contain_text("Clocked")
    assert [each.employee.code for each in Punch.objects.all()] == ["E10086"]


def test_it_opens_a_day_to_its_reason_by_keyboard(people, march, visit):
    page = visit(people.zhang, "/attendance/?month=2025-03")
    day = page.get_by_role("button", name="Mon 3 Mar 2025 Late")
    day.press("Enter")
    expect(page.locator(".day-panel")).to_contain_text("Late by 20 min: in at 09:20, due at 09:00.")
    expect(day).to_have_attribute("aria-pressed", "true")
    page.keyboard.press("Tab")
    page.keyboard.press("Space")
    expect(page.locator(".day-panel")).to_contain_text("no clock-out for 18:00")


def test_it_goes_from_a_missing_punch_to_its_correction(people, march, visit):
    page = visit(people.zhang, "/attendance/?month=2025-03")
    page.locator(".entry", has_text="Missing punch").get_by_role("link", name="Correct").click()
    dialog = page.get_by_role("dialog")
    expect(dialog.get_by_label("Time", exact=True)).to_have_value("18:00")
    expect(dialog.get_by_label("End date")).to_be_hidden()
    dialog.get_by_role("button", name="Submit").click()
    expect(page.get_by_role("status")).to_contain_text("Approver: 陈明")
    expect(page.locator(".request")).to_contain_text("2025-03-04 18:00")

    visit(people.manager, "/requests/").get_by_role("button", name="Approve", exact=True).click()
    wait_until(lambda: call(people.zhang, "listRequests", status="approved")["total"])
    page.reload()
    expect(page.get_by_role("button", name="Tue 4 Mar 2025 Normal")).to_be_visible()


def test_it_shows_the_teams_month_and_exports_it(people, march, visit):
    page = visit(people.hr, "/attendance/team/?month=2025-03")
    page.get_by_label("Department").select_option("研发部")
    expect(page.locator("[scope=row] a")).to_have_text(["陈明", "张三", "李四"])
    late = page.get_by_role("link", name="2025-03-03 Late")
    late.click()
    expect(page.get_by_role("dialog")).to_contain_text("Late by 20 min")
    page.keyboard.press("Escape")
    expect(late).to_be_focused()

    with page.expect_download() as download:
        page.get_by_role("link", name="Download Excel").click()
    assert download.value.suggested_filename == "attendance-2025-03.xlsx"
    with download.value.path().open("rb") as file:
        cells = {cell for row in openpyxl.load_workbook(file).worksheets[0].values for cell in row}
    assert cells & {"陈明", "张三", "李四", "王芳"} == {"陈明", "张三", "李四"}


def test_it_narrows_a_day_to_those_who_were_late(people, march, visit):
    page = visit(people.manager, "/attendance/today/?date=2025-03-04")
    page.get_by_role("link", name="Previous day").click()
    page.get_by_role("link", name="Late 1").click()
    expect(page.locator(".who b")).to_have_text(["张三"])


def test_it_waits_for_a_date_to_be_typed_in_full(people, march, visit):
    page = visit(people.manager, "/attendance/today/?date=2025-03-03")
    date = page.get_by_label("Date")
    date.press("ArrowUp")
    date.press("ArrowUp")
    typed = date.input_value()
    assert "date=2025-03-03" in page.url
    date.press("Enter")
    page.wait_for_url(f"**date={typed}*")
    assert typed in ("2025-03-05", "2025-05-03")  # The browser decides which part comes first.
