"""A new company is set up by the screens alone, and October 2026's workbook is right for each kind of schedule.

The dates and figures were counted on a calendar. 1 to 7 October are off, the first three of them statutory, and
Saturday the 10th is worked, which leaves 18 company working days.
"""

from datetime import date, timedelta

import pytest
from openpyxl import load_workbook
from playwright.sync_api import expect

from tests.support.clients.browsing import accessibility_faults, sideways_overflow

pytestmark = pytest.mark.any_database

ROSTER = """工号,姓名,部门,入职日期
O1,文员,办公室/行政组,2024-01-01
A1,甲工,车间/甲班,2024-01-01
B1,乙工,车间/乙班,2024-01-01
P1,小时工,车间,2024-01-01
"""
OFFICE_DAYS = [8, 9, 10, 12, 13, 14, 15, 16, 19, 20, 21, 22, 23, 24, 26, 27, 28, 29, 30]
# Each person's in and out, and the days of October with them. Day 0 is 30 September.
WORKED = [
    ("O1", "09:00", "18:00", [day for day in OFFICE_DAYS if day not in (12, 24)]),
    ("O1", "09:20", "18:00", [24]),
    ("A1", "08:00", "20:00", [1, 2, 7, 8, 13, 14, 19, 20, 25, 26, 31]),
    ("A1", "20:00", "08:00", [3, 4, 9, 10, 15, 16, 21, 22, 27, 28]),
    ("B1", "08:00", "20:00", [3, 4, 9, 10, 15, 16, 21, 22, 27, 28]),
    ("B1", "20:00", "08:00", [0, 5, 6, 11, 12, 17, 18, 23, 24, 29, 30]),
    ("P1", "10:00", "14:30", [6, 17, 21]),
]
# For O1, A1, B1 and P1. A day shift has 11 hours and a night 12.
EXPECTED = {
    "Attendance group": ["大小周", "甲班", "乙班", "兼职"],
    "Work days": [19, 21, 20, 3],
    "Actual days": [18, 21, 20, 3],
    "Absent days": [1, 0, 0, 0],
    "Minutes late": [20, 0, 0, 0],
    "Times left early": [0, 0, 0, 0],
    "Missing punches": [0, 0, 0, 0],
    "Scheduled hours": [152, 241, 230, 0],
    "Hours worked": [143.67, 241, 230, 13.5],
    "Night shifts": [0, 10, 10, 0],
    "Unscheduled days": [0, 0, 0, 0],
    # A1 has two day shifts and the 3rd's evening. B1's night into the 1st is September's.
    "Paid holiday overtime (hours)": [0, 26, 11, 0],
    # Only 甲班 totals its hours by the month: 241, less the 26, less 18 days of 8.
    "Paid workday overtime (hours)": [0, 71, 0, 0],
    "Paid rest-day overtime (hours)": [0, 0, 0, 0],
    "Overtime hours": [0, 97, 11, 0],
    "Full attendance": ["No", "Yes", "Yes", "Yes"],
}


def punch_file():
    lines = ["工号,打卡时间"]
    for code, come, go, days in WORKED:
        for day in (date(2026, 9, 30) + timedelta(number) for number in days):
            lines += [f"{code},{day} {come}", f"{code},{day + timedelta(go < come)} {go}"]
    return "\n".join(lines)


def upload(page, text):
    page.goto("/admin/imports/importrun/add/")
    page.locator("input[type=file]").set_input_files({"name": "a.csv", "mimeType": "", "buffer": text.encode()})
    page.get_by_role("button", name="Preview").click()
    page.get_by_role("button", name="Confirm").click()
    expect(page.get_by_text("The file was imported.")).to_be_visible()


def start_group(page, name, starting_point):
    page.goto("/admin/attendance/attendancegroup/add/")
    page.get_by_label("Name:").fill(name)
    page.get_by_label("Month", exact=True).fill("2026-10")
    page.get_by_label("Starting point:").select_option(label=starting_point)


def add_shift(page, field, name, hours):
    with page.expect_popup() as opened:
        page.locator(f"#add_id_{field}").click()
    opened.value.get_by_label("Name:").fill(name)
    opened.value.get_by_label("Working hours:").fill(hours)
    opened.value.get_by_role("button", name="Save").click(no_wait_after=True)
    expect(page.locator(f"#id_{field} option:checked")).to_contain_text(name)


def save_and_join(page, figures, *, department=None, person=None):
    expect(page.locator("#group-preview dd")).to_have_text(figures)
    page.get_by_role("button", name="Save", exact=True).click()
    page.get_by_role("link", name="Next, add people").click()
    page.get_by_label("From the date:").fill("2026-09-01")
    if department:
        page.get_by_label("Department:").select_option(label=department)
    else:
        page.locator(".select2-search__field").press_sequentially(person)
        expect(page.locator(".select2-results__option")).to_have_text([f"小时工 ({person})"])
        page.locator(".select2-results__option").click()
    page.get_by_role("button", name="Add people to a group").click()
    expect(page.get_by_text("People whose group changed: 1.")).to_be_visible()


def test_it_sets_up_an_office_two_teams_and_a_part_timer(visit, admin_user):
    page = visit(admin_user, "/admin/")
    upload(page, ROSTER)

    start_group(page, "大小周", "Six and five days in turn")
    page.get_by_label("Shift:", exact=True).select_option(label="09:00-12:00,13:00-18:00")
    expect(page.locator("#group-preview .warning")).to_contain_text("start date decides")
    page.get_by_label("Pattern starts on:").fill("2026-11-02")
    page.get_by_role("button", name="Next month").click()
    expect(page.locator("#group-preview dd")).to_have_text(["23", "184"])
    assert (accessibility_faults(page), sideways_overflow(page)) == ([], 0)
    page.get_by_role("button", name="Previous month").click()
    save_and_join(page, ["19", "152"], department="办公室")

    start_group(page, "甲班", "Rotation: two days, two nights, two off")
    add_shift(page, "day_shift", "白", "08:00-12:00,13:00-20:00")
    add_shift(page, "night_shift", "夜", "20:00-08:00")
    expect(page.get_by_label("Pattern:")).to_have_value("白|白|夜|夜|rest|rest")
    page.get_by_label("Pattern starts on:").fill("2026-10-01")
    page.get_by_label("Hours are totalled:").select_option(label="Each month")
    save_and_join(page, ["21", "241"], department="车间/甲班")

    start_group(page, "乙班", "Rotation: one on, one off")
    page.get_by_label("Pattern:").fill("白|白|晚|晚|休|休")
    expect(page.locator("#group-preview .refusal")).to_contain_text("“晚” was not found")
    page.get_by_label("Pattern:").fill("白|白|夜|夜|休|休")
    page.get_by_label("Pattern starts on:").fill("2026-10-03")
    save_and_join(page, ["20", "230"], department="车间/乙班")

    start_group(page, "兼职", "Free hours")
    save_and_join(page, ["0", "0", "31"], person="P1")

    upload(page, punch_file())
    page.goto("/attendance/report/?month=2026-10")
    with page.expect_download() as download:
        page.locator("a[download]").click()
    with download.value.path().open("rb") as file:
        titles, *rows = load_workbook(file)["Summary"].values
    people = {row[0]: dict(zip(titles, row, strict=True)) for row in rows}
    assert {title: [people[code][title] for code in ("O1", "A1", "B1", "P1")] for title in EXPECTED} == EXPECTED
