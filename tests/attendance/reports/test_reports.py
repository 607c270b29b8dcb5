"""The month's report, the list of days, and the payroll workbook."""

from datetime import date, datetime
from io import BytesIO

import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext
from openpyxl import load_workbook

from tests.attendance.helpers import MONDAY, MONTH, SATURDAY, TUESDAY, close, month, part, refused
from tests.support.attendance import OPERATOR, amend, plan, punch, record, work
from tests.support.people import call, hire

SHEET = f"/attendance/report.xlsx?month={MONTH}"


@pytest.fixture
def company(people):
    punch(people.zhang, f"{MONDAY} 09:10", f"{MONDAY} 20:30", f"{TUESDAY} 09:05", f"{TUESDAY} 16:00")
    record(people.zhang, "overtime", f"{MONDAY} 18:00", f"{MONDAY} 21:00")
    record(people.zhang, "overtime", f"{SATURDAY} 14:00", f"{SATURDAY} 14:20", compensation="timeOff")
    record(people.zhang, "personal", f"{TUESDAY} 17:00", f"{TUESDAY} 18:00")
    punch(people.li, f"{MONDAY} 09:30")
    record(people.li, "personal", f"{TUESDAY} 17:00", f"{TUESDAY} 18:00")
    return people


def report(user, **arguments):
    return call(user, "attendanceReport", month=MONTH, **arguments)


def ids(page):
    return [each["employeeId"] for each in page["items"]]


def workbook(client, url=SHEET):
    response = client.get(url)
    assert response.status_code == 200, response.content
    return load_workbook(BytesIO(response.content))


def rows(sheet):
    titles, *values = sheet.values
    return [dict(zip(titles, row, strict=True)) for row in values]


def test_it_reports_each_persons_own_figures_and_totals_over_every_page(company):
    page = report(company.hr, limit=1, offset=2)
    [zhang] = page["items"]
    assert zhang == part(month(company.zhang), zhang)
    expected = {"workDays": 105, "lateTimes": 3, "leaveDays": 0.25, "overtimeHours": 2.83, "timeOffHours": 0.33}
    assert (page["total"], part(page["totals"], expected)) == (5, expected)


def test_it_sorts_and_filters_by_a_figure(company):
    assert ids(report(company.hr, sortBy="lateMinutes", limit=3)) == ["E10087", "E10086", "E10001"]
    often = report(company.hr, sortBy="lateTimes", atLeast=2)
    assert (ids(often), often["totals"]["lateTimes"]) == (["E10086"], 2)
    assert ids(report(company.hr, sortBy="leaveDays", atLeast=0.13)) == ["E10086", "E10087"]
    with refused("atLeast needs sortBy"):
        report(company.hr, atLeast=1)


def test_it_reports_only_whom_the_caller_may_see_and_who_was_employed(company):
    hire("E10090", "孙七", "研发部/后端组", company.zhang, end_date=date(2026, 11, 2))
    hire("E10091", "周八", "研发部", company.manager, hire_date=date(2026, 12, 1))
    team = ["E10002", "E10086", "E10087", "E10090"]
    assert ids(report(company.manager)) == ids(report(company.hr, department="研发部")) == team
    assert ids(report(company.li)) == ids(report(company.li, department="研发部")) == ["E10087"]
    with refused("permission"):
        report(company.manager, department="销售部")


def test_it_lists_days_by_status_and_pages_across_people(company):
    def days(user=company.hr, **arguments):
        page = call(
            user, "listAttendanceDays", **{"everyone": True, "startDate": MONDAY, "endDate": TUESDAY} | arguments
        )
        return [f"{each['name']}{each['date'][-2:]}" for each in page["items"]], page["total"]

    assert days(status="late") == (["张三09", "张三10", "李四09"], 3)
    assert days(status="late", limit=2, offset=1) == (["张三10", "李四09"], 3)
    assert days(status="earlyLeave") == (["张三10"], 1)
    assert days(status="missingPunch") == (["李四09"], 1)
    assert days(status="leave") == (["张三10", "李四10"], 2)
    assert days(company.li, status="absent") == (["李四10"], 1)
    assert days(company.manager, status="anyException")[1] == 6
    assert days(department="销售部", status="notIn", startDate=None, endDate=None) == (["王芳15"], 1)


@pytest.mark.parametrize(
    ("tool", "arguments"),
    [
        ("attendanceReport", {"month": MONTH}),
        ("listAttendanceDays", {"everyone": True, "startDate": MONDAY}),
        ("getLeaveBalance", {"everyone": True}),
        ("listRequests", {"everyone": True}),
    ],
)
def test_it_asks_no_more_queries_for_more_people(company, tool, arguments):
    def queries_after_hiring(*codes):
        for code in codes:
            user = hire(code, code, code, hire(f"M{code}", "经理", manager=company.manager))
            work(user, "08:00-17:00")
            plan(user, {TUESDAY: "rest"})
            punch(user, f"{MONDAY} 08:00")
            record(user, "annual", MONDAY)
        with CaptureQueriesContext(connection) as captured:
            call(OPERATOR, tool, **arguments)
        return len(captured)

    assert queries_after_hiring("N1") == queries_after_hiring("N2", "N3")


@pytest.mark.parametrize("closed", [False, True])
def test_it_writes_a_workbook_of_numbers_and_dates(company, hr, closed):
    if closed:
        close()
    summary, daily, grid = workbook(hr)
    assert (summary.title, daily.title, summary.freeze_panes, daily.freeze_panes) == (
        "Summary",
        "Day by day",
        "C2",
        "C2",
    )
    expected = {
        "Employee ID": "E10086",
        "Work days": 21,
        "Actual days": 1.88,
        "Absent days": 19,
        "Personal leave (days)": 0.13,
        "Annual leave (days)": 0,
        "Minutes late": 15,
        "Minutes left early": 60,
        "Paid workday overtime (hours)": 2.5,
        "Paid rest-day overtime (hours)": 0,
        "Overtime taken as time off (hours)": 0.33,
        "Month closed": "Yes" if closed else "No",
        "Standard days": 21,
        "Scheduled hours": 168,
        "Personal leave (hours)": 1,
        "Full attendance": "No",
    }
    assert part(rows(summary)[2], expected) == expected
    expected = {
        "Name": "张三",
        "Date": datetime(2026, 11, 9),
        "In": datetime(2026, 11, 9, 9, 10),
        "Out": datetime(2026, 11, 9, 20, 30),
        "Result": "Late, Overtime",
        "Overtime hours": 2.5,
        "Hours worked": 10.33,
    }
    assert (len(rows(daily)), part(rows(daily)[68], expected)) == (150, expected)
    expected = {"Name": "张三", "8 Sun": "Rest", "9 Mon": "Late, Overtime", "30 Mon": "Absent"}
    assert (len(rows(grid)), part(rows(grid)[2], expected)) == (5, expected)
    assert "Personal leave 0.13" in rows(grid)[2]["10 Tue"]
    # Where version 1 had its last columns.
    assert (summary["AF1"].value, daily["P1"].value) == ("Month closed", "Explanation")


def test_it_gives_the_link_the_reports_filters_and_language(company, hr):
    link = report(company.hr, department="研发部", sortBy="lateMinutes", atLeast=1, limit=1)["downloadUrl"]
    book = workbook(hr, link.replace("language=en", "language=zh-hans"))
    assert book.sheetnames == ["汇总", "每日明细", "考勤表"]
    assert [(row["姓名"], row["迟到分钟数"], row["事假（天）"]) for row in rows(book["汇总"])] == [
        ("李四", 30, 0.13),
        ("张三", 15, 0.13),
    ]


@pytest.mark.parametrize("name", ["=1+1", "{=1+1}", "007", "http://example.com", "<r>张</r>"])
def test_it_keeps_a_name_as_text(worker, client, name):
    amend(worker, name=name)
    client.force_login(worker)
    for sheet in workbook(client):
        assert (sheet["B2"].data_type, sheet["B2"].hyperlink) == ("s", None)
        assert sheet["B2"].value == name


def test_it_guards_the_download(company, client):
    assert client.get(SHEET).status_code == 401
    client.force_login(company.li)
    assert {row["Employee ID"] for sheet in workbook(client) for row in rows(sheet)} == {"E10087"}
    queries = ["month=13", "sortBy=name", "sortBy=lateTimes&atLeast=nan", "department=%00", "department=销售部"]
    assert [client.get(f"{SHEET}&{query}").status_code for query in queries] == [400, 400, 400, 400, 403]


def test_it_keeps_to_those_asked_for_when_too_many_to_list(company, monkeypatch):
    def answers():
        team = {"department": "研发部"}
        return (
            report(company.hr, **team),
            call(company.hr, "listAttendanceDays", startDate=MONDAY, **team),
            call(company.hr, "getLeaveBalance", **team),
        )

    work(company.wang, "08:00-17:00")
    plan(company.wang, {TUESDAY: "rest"})
    punch(company.wang, f"{MONDAY} 08:30")
    record(company.wang, "annual", "2026-10-30", "2026-11-02")
    record(company.wang, "overtime", f"{SATURDAY} 14:00", f"{SATURDAY} 16:00", compensation="timeOff")
    close("2026-10")
    listed = answers()
    monkeypatch.setattr("attendance.facts._MOST_LISTED_PEOPLE", 0)
    assert answers() == listed
