from datetime import timedelta

import openpyxl
import pytest
from playwright.sync_api import expect

from attendance.reports.months import last_month, this_month
from tests.support.attendance import plan, punch, record, set_policy
from tests.support.clients.browsing import PHONE, accessibility_faults, sideways_overflow
from tests.support.people import call

pytestmark = pytest.mark.any_database


@pytest.fixture
def day(people):
    """The one day of last month that counts, on which Zhang forgot to clock out."""
    last = this_month() - timedelta(days=1)
    set_policy(attendance_start=last)
    plan(people.zhang, {str(last): "09:00-18:00"})
    punch(people.zhang, f"{last} 09:00")
    return last


def press(page, link, button):
    page.get_by_role("link", name=link, exact=True).click()
    page.get_by_role("dialog").get_by_role("button", name=button, exact=True).click()


def test_it_takes_a_month_from_reminders_through_confirmations_to_a_closed_workbook(people, day, visit):
    hr = visit(people.hr, "/attendance/", width=PHONE)
    hr.get_by_role("link", name="Month end").click()
    press(hr, "Ask staff to confirm", "Send reminders")
    expect(hr.get_by_role("status")).to_contain_text("People told: 5.")

    zhang = visit(people.zhang, "/notifications/", width=PHONE)
    zhang.get_by_role("link", name="Please confirm your attendance").click()
    zhang.get_by_role("link", name="Dispute").click()
    zhang.get_by_label("What is wrong?").fill("I left at six.")
    zhang.get_by_role("button", name="Send to HR").click()
    expect(zhang.get_by_role("status")).to_contain_text("HR has been told")

    hr.get_by_role("link", name="People who dispute").click()
    expect(hr.get_by_text("I left at six.")).to_be_in_viewport()
    assert (accessibility_faults(hr), sideways_overflow(hr), sideways_overflow(zhang)) == ([], 0, 0)
    record(people.zhang, "correction", f"{day} 18:00")

    zhang.goto("/attendance/")
    zhang.get_by_role("link", name="waits for your confirmation").click()
    press(zhang, "Confirm", "These figures are right")
    expect(zhang.get_by_role("status")).to_contain_text("You confirmed")

    hr.get_by_role("link", name="Close the month").click()
    expect(hr.get_by_role("dialog")).to_contain_text("People yet to confirm 4")
    hr.get_by_role("button", name="Close the month").click()
    expect(hr.get_by_role("status")).to_contain_text("is closed")
    with hr.expect_download() as download:
        hr.get_by_role("link", name="Download Excel").click()
    with download.value.path().open("rb") as file:
        states = {row[1]: row[-1] for row in openpyxl.load_workbook(file).worksheets[0].values}
    assert (states["张三"], states["李四"]) == ("Confirmed", "Waiting")


def test_it_confirms_no_figures_that_changed_behind_an_open_dialog(people, day, visit):
    month = f"{last_month():%Y-%m}"
    call(people.hr, "sendReminders", about="confirmation")
    page = visit(people.zhang, f"/attendance/?month={month}")
    page.get_by_role("link", name="Confirm", exact=True).click()
    dialog = page.get_by_role("dialog")
    expect(dialog).to_contain_text("Missing punches1")
    record(people.zhang, "correction", f"{day} 18:00")
    dialog.get_by_role("button", name="These figures are right").click()
    expect(dialog.get_by_role("alert")).to_contain_text("changed since you saw them")
    expect(dialog).to_contain_text("Missing punches0")
    assert call(people.zhang, "checkAttendance", month=month)["confirmation"] == "waiting"
    dialog.get_by_role("button", name="These figures are right").click()
    expect(page.get_by_role("status")).to_contain_text("You confirmed")
