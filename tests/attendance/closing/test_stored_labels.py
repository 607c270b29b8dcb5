"""A closed month shows the people, departments and leave types that it had."""

from datetime import date
from io import BytesIO

import pytest
from openpyxl import load_workbook

from attendance.closing import closing
from attendance.leave.types import delete_leave_type, ensure_leave_type, save_leave_type
from officeportal.company import staff
from officeportal.company.models import Department
from tests.attendance.helpers import MONDAY, MONTH, close, leave_type, refused
from tests.support.attendance import OPERATOR, amend, record
from tests.support.people import call, hire


def workbook(client, **query):
    response = client.get("/attendance/report.xlsx", {"month": MONTH, **query})
    assert response.status_code == 200, response.text
    return [list(sheet.values) for sheet in load_workbook(BytesIO(response.content))]


def shown(client, people):
    dates = {"startDate": MONDAY, "endDate": MONDAY}
    days = call(people.hr, "listAttendanceDays", department="研发部", **dates)["items"]
    return [
        *(workbook(client, language=language) for language in ("en", "zh-hans")),
        workbook(client, department="研发部"),
        call(people.hr, "attendanceReport", month=MONTH),
        call(people.hr, "attendanceReport", month=MONTH, department="销售部"),
        call(people.zhang, "checkAttendance", month=MONTH),
        call(people.hr, "checkAttendance", month=MONTH, employeeId="E10086"),
        call(people.hr, "closeMonth", month=MONTH)["attention"],
        [day | {"requests": None} for day in days],
        client.get("/attendance/team/", {"month": MONTH}).text.partition("<table")[2].partition("</table>")[0],
        client.get("/attendance/report/", {"month": MONTH}).context["departments"],
    ]


def edit(record, save, **fields):
    vars(record).update(fields)
    save(OPERATOR, record)


def test_it_shows_the_same_after_people_departments_and_leave_types_change(people, hr):
    record(people.zhang, "sick", MONDAY)
    close()
    before = shown(hr, people)

    amend(people.zhang, name="张叁", code="A1", department=Department.objects.get(name="销售部"))
    amend(people.wang, department=None)
    hire("E10086", "新人", hire_date=date(2026, 12, 1), user=people.admin)
    edit(Department.objects.get(name="研发部"), staff.save_department, name="技术部")
    edit(leave_type("sick"), save_leave_type, code="ill", name_en="Illness", name_zh="病休")
    edit(leave_type("personal"), save_leave_type, is_active=False)
    delete_leave_type(OPERATOR, leave_type("marriage"))
    ensure_leave_type(OPERATOR, "探亲假")

    assert "张三" in before[-2]
    assert shown(hr, people) == before
    assert workbook(hr, department="技术部") == before[2]
    assert "employee=A1" in hr.get("/attendance/", {"employee": "E10086", "month": MONTH}).url


def test_it_gives_each_month_of_a_period_its_own_department(people):
    close()
    amend(people.zhang, name="张叁", department=Department.objects.get(name="销售部"))

    days = call(people.hr, "listAttendanceDays", department="销售部", startDate="2026-11-30", endDate="2026-12-01")

    assert [(day["name"], day["date"]) for day in days["items"]] == [
        ("张叁", "2026-12-01"),
        ("王芳", "2026-11-30"),
        ("王芳", "2026-12-01"),
    ]


def test_it_lets_todays_managers_see_it_and_no_others(people):
    close()
    amend(people.zhang, code="A1", manager=people.wang.employee)

    def seen_by(user):
        return [
            each["employeeId"] for each in call(user, "attendanceReport", month=MONTH, department="研发部")["items"]
        ]

    assert (seen_by(people.manager), seen_by(people.wang)) == (["E10002", "E10087"], ["E10086"])
    with refused("permission"):
        call(people.manager, "checkAttendance", month=MONTH, employeeId="E10086")
    with refused("permission"):
        call(people.manager, "attendanceReport", month=MONTH, department="销售部")
    with refused("not found"):
        call(people.hr, "attendanceReport", month=MONTH, department="无此部")


@pytest.mark.parametrize("closed_again", [False, True])
def test_it_takes_todays_names_once_it_is_reopened(people, closed_again):
    close()
    amend(people.zhang, name="张叁")

    closing.reopen_month(OPERATOR, date(2026, 11, 1))
    if closed_again:
        close()

    assert call(people.zhang, "checkAttendance", month=MONTH)["name"] == "张叁"
