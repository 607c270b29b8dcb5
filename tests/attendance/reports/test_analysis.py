"""What analyzeAttendance covers, refuses and says. Today is 2026-12-15, at 10:00."""

from datetime import date
from io import BytesIO

import openpyxl
import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext
from django.utils import translation

from attendance.models import ClosedSheet
from officeportal.company import staff
from officeportal.company.models import Department
from officeportal.core.context import progress_listener
from tests.attendance.helpers import MONDAY, TUESDAY, close, refused
from tests.support.attendance import OPERATOR, amend, group, join, punch, record, set_policy
from tests.support.people import call, hire

NOVEMBER = {"startDate": "2026-11-01", "endDate": "2026-11-30"}
AUTUMN = {"startDate": "2026-09-01", "endDate": "2026-11-30"}


def analyse(user, figure="lateMinutes", **more):
    return call(user, "analyzeAttendance", figure=figure, **NOVEMBER | more)


def values(result):
    return [(item["id"], item["value"]) for item in result["items"]]


@pytest.fixture
def late(people):
    """Minutes late in November: 张三 50 in two days, 李四 30, 王芳 167, and 5 in 研发部/后端组."""
    punch(people.zhang, f"{MONDAY} 09:20", f"{TUESDAY} 09:30")
    punch(people.li, f"{MONDAY} 09:30")
    punch(people.wang, f"{MONDAY} 11:47")
    punch(hire("E10088", "赵五", "研发部/后端组"), f"{MONDAY} 09:05")
    return people


@pytest.mark.parametrize(
    ("limits", "ids", "overall"),
    [
        ({"moreThan": 30}, ["E20001", "E10086"], 217),
        ({"atLeast": 30, "lessThan": 167}, ["E10086", "E10087"], 80),
        ({"atMost": 0}, ["E10001", "E10002"], 0),
        ({"atMost": 30, "lowestFirst": True}, ["E10001", "E10002", "E10088", "E10087"], 35),
        ({"moreThan": 167}, [], 0),
    ],
)
def test_it_applies_thresholds_in_the_figures_own_unit(late, limits, ids, overall):
    result = analyse(late.hr, **limits)
    assert ([each for each, _value in values(result)], result["overall"], result["people"]) == (ids, overall, 6)


def test_it_says_when_a_limit_cuts_through_a_tie(late):
    result = analyse(late.hr, lowestFirst=True, limit=1)
    assert (values(result), result["total"], result["overall"]) == ([("E10001", 0)], 6, 252)
    assert result["warnings"] == ["1 more has the same value as the last one listed."]


def test_it_gives_one_item_for_each_department_named(late):
    def by_department(**more):
        result = analyse(late.hr, groupBy="department", **more)
        return values(result), result["overall"]

    staff.ensure_department(OPERATOR, "法务部")
    assert by_department() == ([("销售部", 167), ("研发部", 80), ("研发部/后端组", 5), ("人事部", 0)], 252)
    assert by_department(departments=["研发部", "销售部"]) == ([("销售部", 167), ("研发部", 85)], 252)
    assert by_department(departments=["研发部", "后端组", "研发部"]) == ([("研发部", 85), ("研发部/后端组", 5)], 85)
    assert by_department(departments=["研发部"], excludeDepartments=["后端组"]) == ([("研发部", 80)], 80)
    assert by_department(excludeDepartments=["研发部"]) == ([("销售部", 167), ("人事部", 0)], 167)
    assert by_department(departments=["法务部"]) == ([("法务部", 0)], 0)


def test_it_follows_a_department_through_a_renaming(people):
    close("2026-09")
    department = Department.objects.get(path="研发部")
    department.name = "技术部"
    staff.save_department(OPERATOR, department)
    close("2026-10")
    for name in ("研发部", "技术部"):
        result = analyse(people.hr, "headcount", groupBy="month", departments=[name], **AUTUMN)
        assert ([value for _month, value in values(result)], result["overall"]) == ([3, 3, 3], 3)
    days = {"startDate": "2026-09-30", "endDate": "2026-10-01"}
    assert call(people.hr, "listAttendanceDays", department="技术部", **days)["total"] == 6


@pytest.mark.parametrize(("departments", "reads"), [([], 0), (["研发部"], 1), (["研发部", "销售部", "人事部"], 1)])
def test_it_reads_the_departments_of_closed_months_once_however_many_are_named(people, departments, reads):
    close("2026-10")
    with CaptureQueriesContext(connection) as queries:
        analyse(people.hr, departments=departments, **AUTUMN)
    distinct = [each["sql"] for each in queries if each["sql"].startswith("SELECT DISTINCT")]
    assert sum("department_key" in sql for sql in distinct) == reads


def test_it_names_people_as_their_latest_month_does(people):
    close("2026-10")
    amend(people.wang, code="E29999", name="王新")
    october = analyse(people.hr, employeeId="E20001", startDate="2026-10-01", endDate="2026-10-31")
    assert october["items"] == [{"id": "E20001", "label": "王芳", "value": 0}]
    assert analyse(people.hr, departments=["销售部"], **AUTUMN)["items"] == [
        {"id": "E29999", "label": "王新", "value": 0}
    ]


@pytest.mark.parametrize("is_closed", [False, True])
@pytest.mark.parametrize("grouping", ["employee", "department", "group", "month", "day"])
def test_it_gives_no_hint_of_those_whom_the_caller_may_not_see(people, grouping, is_closed):
    def answers():
        return [
            analyse(user, figure, groupBy=grouping, **more)
            for user in (people.zhang, people.manager)
            for figure in ("lateMinutes", "headcount", "attendanceRate", "overtimeHours")
            for more in ({}, {"departments": ["研发部"]})
        ]

    before = answers()
    hidden = hire("X1", "隐身", "研发部/保密组")
    join(hidden, group("保密班", hours_cycle="month"), TUESDAY)
    punch(hidden, f"{MONDAY} 11:47")
    if is_closed:
        close()
    assert answers() == before


def test_it_refuses_people_and_departments_out_of_reach(people):
    for more in ({"employeeId": "E20001"}, {"departments": ["研发部", "销售部"]}):
        with refused("permission"):
            analyse(people.manager, **more)


def test_it_states_its_scope(late):
    dates = "from 2026-11-01 to 2026-11-30"
    assert analyse(late.zhang)["scope"] == (
        f"Minutes late by person, for you alone (you may see nobody else), {dates}, highest first."
    )
    assert analyse(late.manager, groupBy="day", moreThan=30, atMost=60, departments=["研发部"])["scope"] == (
        f"Minutes late by day, for you and those who report to you, within 研发部, {dates}, only where it is more than "
        "30 minutes and at most 60 minutes, in time order."
    )
    with translation.override("zh-hans"):
        scope = analyse(late.hr, "attendanceRate", lessThan=0.955, excludeDepartments=["研发部"])["scope"]
    assert scope == "全体员工，不含研发部，2026-11-01 至 2026-11-30，按员工统计出勤率，只列少于 95.5%的，从高到低排列。"


def test_it_holds_coming_days_against_nobody(worker, now):
    set_policy(attendance_start=date(2026, 12, 10))
    punch(worker, "2026-12-10 09:00", "2026-12-11 09:00", "2026-12-14 09:00")
    record(worker, "personal", "2026-12-28")

    def this_month(figure, **more):
        return call(worker, "analyzeAttendance", figure=figure, **more)

    now("2026-12-15 08:00")
    assert this_month("attendanceRate")["overall"] == 1
    assert values(this_month("attendanceRate", groupBy="day")) == [(f"2026-12-{day}", 1) for day in (10, 11, 14)]
    now("2026-12-15 10:00")
    assert this_month("attendanceRate")["overall"] == 0.75
    assert values(this_month("lateTimes", groupBy="day"))[-1] == ("2026-12-15", 0)
    assert values(this_month("leaveDays", groupBy="day", moreThan=0)) == [("2026-12-28", 1)]
    assert [this_month("leaveDays", leaveType=name)["overall"] for name in ("事假", "sick")] == [1, 0]
    assert this_month("standardDays", endDate="2026-12-15")["endDate"] == "2026-12-31"
    before = analyse(worker, "attendanceRate", groupBy="month")
    assert (before["items"], before["overall"], "2026-11" in before["warnings"][0]) == ([], None, True)


def test_it_gives_a_trend_whole_and_tells_its_progress_in_order(worker):
    heard = []
    token = progress_listener.set(lambda done, total: heard.append((done, total)))
    result = analyse(worker, groupBy="day", startDate="2024-12-01")
    progress_listener.reset(token)
    assert (len(result["items"]), result["total"], heard) == (730, 730, [(done, 24) for done in range(1, 25)])


def test_it_gives_a_cycles_overtime_only_for_whole_months(people):
    join(people.wang, group("车间", "08:00-20:00", hours_cycle="month"))
    for more in ({"groupBy": "day"}, {"startDate": MONDAY}):
        with refused("车间.*whole months.*销售部"):
            analyse(people.hr, "overtimeHours", **more)
        assert analyse(people.hr, "overtimeHours", excludeDepartments=["销售部"], **more)["people"] == 4
    assert analyse(people.hr, "overtimeHours", endDate="2026-12-15")["people"] == 5


def test_it_does_not_take_a_figure_that_was_never_counted_for_zero(people):
    close("2026-10")
    ClosedSheet.objects.update(has_hours=False)
    for more in (AUTUMN, {"startDate": "2026-10-30"}):
        with refused("2026-10 was closed before “Hours worked”"):
            analyse(people.hr, "workedHours", **more)
    assert analyse(people.hr, "workDays", **AUTUMN)["people"] == 5


@pytest.mark.parametrize(
    ("more", "cause"),
    [
        ({"endDate": "2026-10-31"}, "before the start"),
        ({"startDate": "2024-11-30"}, "at most 24 months"),
        ({"figure": "fullAttendance", "startDate": MONDAY}, "whole months"),
        ({"figure": "standardDays", "groupBy": "day"}, "whole months"),
        ({"leaveType": "annual"}, "only the figure leaveDays"),
        ({"figure": "leaveDays", "leaveType": "overtime"}, "not a type of leave"),
        ({"figure": "attendanceRate", "lessThan": 95}, "0.95"),
        ({"moreThan": 3, "atMost": 3}, "No value can meet"),
        ({"excludeDepartments": ["火星部"]}, "not found"),
    ],
)
def test_it_refuses_what_has_no_answer(people, more, cause):
    with refused(cause):
        analyse(people.hr, **more)


def test_it_downloads_every_item_with_text_as_text(late, hr):
    amend(late.wang, name="=1+1")
    result = analyse(late.hr, departments=["研发部", "销售部"], moreThan=0, atMost=200, lowestFirst=True, limit=1)
    sheet, about = openpyxl.load_workbook(BytesIO(hr.get(result["downloadUrl"]).content))
    assert list(sheet.values) == [
        ("Employee ID", "Name", "Minutes late"),
        *[("E10088", "赵五", 5), ("E10087", "李四", 30), ("E10086", "张三", 50), ("E20001", "=1+1", 167)],
    ]
    assert (sheet["B5"].data_type, about["B2"].value, about["B4"].value) == ("s", result["scope"], 252)


@pytest.mark.parametrize("query", ["figure=x", "startDate=x", "atLeast=nan", "departments=a%00", "groupBy=x"])
def test_it_refuses_a_bad_download(hr, query):
    assert hr.get(f"/attendance/analysis.xlsx?figure=lateTimes&{query}").status_code == 400
