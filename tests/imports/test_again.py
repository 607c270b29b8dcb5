"""HR's edits outlast the same export, and a newer one."""

from datetime import date, time

import pytest
import time_machine

from attendance.leave.types import save_leave_type
from attendance.models import LeaveType, Punch, Request, RotaEntry, Shift
from attendance.punches import storing
from attendance.requests import filing, withdrawing
from attendance.scheduling import rota as rota_service
from attendance.scheduling import shifts
from officeportal.company import staff
from officeportal.company.models import Department, Employee
from officeportal.core.notation import parse_moment
from tests.imports.exports import ZHAO, dingtalk
from tests.imports.files import load, punches, reasons, requests, rota
from tests.support.attendance import OPERATOR

pytestmark = pytest.mark.django_db
DAY, LATE = "常日班 08:30-18:00", "晚班 12:00-21:00"
LEAVER, UNNUMBERED = ("钱二（离职）", "D2", "0701"), ("孙三", None, "0702")
DAYS = [
    ("2025-03-03", DAY, "加班03-03 18:00到03-03 21:00 3小时"),
    ("2025-03-04", DAY, "事假03-04 08:30到03-04 10:00 1.5小时"),
    ("2025-03-03", DAY, None, LEAVER),
    ("2025-03-03", DAY, None, UNNUMBERED),
]
PUNCHES = [("2025-03-03", "2025-03-03 08:45", "迟到"), ("2025-03-03", "2025-03-03 21:00", "正常")]
EXPORT = dingtalk(DAYS, PUNCHES)
NEWER = dingtalk(DAYS, [*PUNCHES, ("2025-03-05", "2025-03-05 08:20", "正常")])


def edit(save, row, **fields):
    for name, value in fields.items():
        setattr(row, name, value)
    save(OPERATOR, row)


def person(code="D1"):
    return Employee.objects.get(code=code)


def entry():
    return RotaEntry.objects.get(employee=person(), date="2025-03-04")


def stored():
    return (
        *(rota(), punches(), requests(), list(Request.objects.values_list("status", "compensation"))),
        list(Employee.objects.values_list("code", "name", "department__path", "end_date")),
        *(list(map(str, model.objects.all())) for model in (Shift, LeaveType, Department)),
    )


def overtime():
    return Request.objects.get(kind="overtime")


EDITS = {
    "rota day": (lambda: edit(rota_service.save_rota_entry, entry(), shift=None), "has Rest day"),
    "rota day by file": (lambda: load("工号,日期,班次\nD1,2025-03-04,休息"), "has Rest day"),
    "deleted rota day": (lambda: rota_service.delete_rota_entry(OPERATOR, entry()), "has no rota entry"),
    "moved rota day": (lambda: edit(rota_service.save_rota_entry, entry(), date=date(2025, 3, 6)), "no rota entry"),
    "deleted punch": (lambda: storing.delete_punch(OPERATOR, Punch.objects.earliest("time")), "08:45 was deleted"),
    "corrected punch": (
        lambda: edit(storing.save_punch, Punch.objects.earliest("time"), time=parse_moment("2025-03-03 08:25")),
        "08:45 was corrected in the portal, to 2025-03-03 08:25",
    ),
    "cleared last day": (lambda: edit(staff.save_employee, person("D2"), end_date=None), "last day: the portal has —"),
    "renamed shift": (lambda: edit(shifts.save_shift, Shift.objects.get(name="常日班"), name="白班"), "has 白班"),
    "moved shift": (
        lambda: edit(shifts.save_shift, Shift.objects.get(name="常日班"), hours="09:00-18:00"),
        "has 常日班 09:00-18:00",
    ),
    "shortened overtime": (lambda: edit(filing.save_request, overtime(), end_time=time(20)), "18:00–20:00"),
    "retyped leave": (
        lambda: edit(
            filing.save_request, Request.objects.get(kind="leave"), leave_type=LeaveType.objects.get(code="sick")
        ),
        "Sick",
    ),
    "cancelled overtime": (lambda: withdrawing.cancel(OPERATOR, overtime().pk), "(Cancelled)"),
    "changed ID": (lambda: edit(staff.save_employee, person(), code="E1"), "has E1, and the file has D1"),
    "changed ID and name": (lambda: edit(staff.save_employee, person("0702"), code="E3", name="孙叁"), "has 孙叁"),
    "cleared department": (
        lambda: edit(staff.save_employee, person(), department=None),
        "department: the portal has —",
    ),
    "renamed department": (
        lambda: edit(staff.save_department, Department.objects.get(name="研发部"), name="技术部"),
        None,
    ),
    "renamed leave type": (
        lambda: edit(save_leave_type, LeaveType.objects.get(code="personal"), name_zh="无薪假"),
        None,
    ),
}


@pytest.mark.parametrize("name", EDITS)
def test_it_keeps_an_edit_and_lists_where_the_export_differs(name):
    make, listed = EDITS[name]
    assert load(EXPORT)["differences"] == []
    make()
    edited = stored()

    again = load(EXPORT)

    assert (again["created"], again["updated"], again["skipped"], stored()) == ({}, 0, [], edited)

    newer = load(NEWER)

    assert (newer["created"], newer["updated"], newer["skipped"]) == ({"punches": 1}, 0, [])
    assert [listed in line for line in newer["differences"]] == [True] * bool(listed), newer["differences"]


def test_it_takes_a_newer_exports_shift_and_never_the_older_ones_back():
    older, newer = (dingtalk([("2025-03-03", shift, None)]) for shift in (DAY, LATE))
    load(older)

    assert load(newer)["changes"] == ["赵一 (D1) 2025-03-03: 常日班 08:30-18:00 → 晚班 12:00-21:00"]
    assert (load(older)["updated"], rota()) == (0, [("D1", "2025-03-03", "12:00-21:00")])


def test_it_follows_an_account_whose_id_the_vendor_changes_but_not_one_given_to_someone_else():
    for account in (ZHAO, ("赵一", "D9", "0700"), ("周四", "D4", "0700")):
        load(dingtalk([("2025-03-03", DAY, None, account)]))

    assert list(Employee.objects.values_list("code", "name")) == [("D1", "赵一"), ("D4", "周四")]


def test_it_does_not_bring_back_someone_whom_hr_deleted():
    load(EXPORT)
    staff.delete_employee(OPERATOR, person("0702"))

    result = load(NEWER)

    assert list(reasons(result).values()) == [
        "孙三 was deleted in the portal. To import their rows, add them there first."
    ]
    assert not Employee.objects.filter(name="孙三").exists()


def test_it_ends_the_employment_of_someone_who_leaves_a_second_time():
    with time_machine.travel(date(2025, 4, 1)):
        load(EXPORT)
        edit(staff.save_employee, person("D2"), end_date=None)

    load(dingtalk([("2025-09-30", DAY, None, LEAVER)]))

    assert person("D2").end_date == date(2025, 9, 30)


def test_it_doubles_nobody_from_a_plain_file_with_their_former_id():
    load("工号,姓名\nA1,赵一")
    edit(staff.save_employee, person("A1"), code="E1")

    roster = load("工号,姓名\nA1,赵一")
    punched = load("工号,姓名,打卡时间\nA1,赵一,2025-03-03 09:00\nA1,,2025-03-03 18:00", create_missing=True)

    assert (roster["created"], punches()) == ({}, [("E1", "2025-03-03 09:00")])
    assert "“A1” is the former ID of 赵一 (E1)" in reasons(punched)[3]
    assert load("工号,姓名\nA1,钱二")["created"] == {"employees": 1}


def test_it_keeps_a_deleted_punch_out_when_a_clocks_log_is_read_again():
    log = "7\t2025-03-03 09:00:00\t1\t0\t1\t0\n"
    load(log, create_missing=True)
    storing.delete_punch(OPERATOR, Punch.objects.get())

    load(log + log.replace("09:", "18:"))

    assert punches() == [("7", "2025-03-03 18:00")]
