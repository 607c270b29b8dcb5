from datetime import date
from io import BytesIO

import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext
from openpyxl import load_workbook

from attendance.closing.closing import reopen_month
from attendance.reports.members import department_paths
from officeportal.company import staff, transfers
from officeportal.company.models import Department, Employee, Transfer
from officeportal.company.roster import save_employees
from officeportal.pages import team
from tests.attendance.helpers import admin_url, change, close, delete, month, refused
from tests.support.attendance import OPERATOR, amend
from tests.support.people import call, hire


def move(user, department, day=None):
    employee = Employee.objects.get(user=user)
    employee.department = staff.ensure_department(OPERATOR, department)
    staff.save_employee(OPERATOR, employee, day and date.fromisoformat(day))


def autumn(user):
    """The departments of September to December."""
    return " ".join(month(user, f"2026-{number:02}")["department"] for number in range(9, 13))


def today(user):
    return call(OPERATOR, "findEmployees", query=user.employee.code)["items"][0]["department"]


def chain():
    return [(str(row.date), str(row.origin), str(row.destination)) for row in Transfer.objects.order_by("date")]


def reported(when, department):
    return [row["employeeId"] for row in call(OPERATOR, "attendanceReport", month=when, department=department)["items"]]


@pytest.fixture
def mover(db):
    return hire("M1", "周一", "A")


def test_it_gives_a_month_to_the_department_of_its_last_day(hr, mover):
    move(mover, "B/b", "2026-11-30")

    assert autumn(mover) == "A A B/b B/b"
    assert [reported(when, each) for when in ("2026-10", "2026-11") for each in "AB"] == [["M1"], [], [], ["M1"]]
    days = call(OPERATOR, "listAttendanceDays", employeeId="M1", startDate="2026-10-31", endDate="2026-11-01")
    assert [day["department"] for day in days["items"]] == ["A", "B/b"]
    days = call(OPERATOR, "listAttendanceDays", department="A", startDate="2026-10-31", endDate="2026-11-01")
    assert [day["date"] for day in days["items"]] == ["2026-10-31"]
    assert [department_paths(mover, date(2026, number, 1)) for number in (10, 11)] == [["A"], ["B", "B/b"]]
    assert team.members(OPERATOR, "A", date(2026, 10, 5), date(2026, 10, 5)) == [mover.employee]
    workbook = hr.get(call(OPERATOR, "attendanceReport", month="2026-10", department="A")["downloadUrl"])
    assert ("M1", "周一", "A") in [row[:3] for row in load_workbook(BytesIO(workbook.getvalue())).active.values]


def test_it_goes_by_a_leavers_last_day(mover):
    move(mover, "B", "2026-11-20")
    amend(mover, end_date=date(2026, 11, 19))

    assert (reported("2026-11", "A"), reported("2026-11", "B")) == (["M1"], [])


def test_it_takes_hold_on_its_date(mover, now):
    move(mover, "B", "2026-12-20")
    transfers.apply_due_transfers.function()
    assert (today(mover), autumn(mover)) == ("A", "A A A B")

    now("2026-12-20 00:00")
    transfers.apply_due_transfers.function()

    assert (today(mover), autumn(mover)) == ("B", "A A A B")
    assert mover.employee.history.first().history_change_reason == "A transfer took effect."


def test_it_survives_a_save_before_the_job_has_run(mover, now):
    move(mover, "B", "2026-12-20")
    now("2026-12-21 09:00")

    amend(mover, name="周二")

    assert (today(mover), autumn(mover)) == ("B", "A A A B")


def test_it_keeps_a_chain_whatever_the_order(mover):
    move(mover, "C", "2026-12-01")
    move(mover, "B", "2026-10-01")
    move(mover, "B", "2026-10-01")
    assert (chain(), today(mover)) == ([("2026-10-01", "A", "B"), ("2026-12-01", "B", "C")], "C")

    move(mover, "C", "2026-11-01")
    assert (chain(), autumn(mover)) == ([("2026-10-01", "A", "B"), ("2026-11-01", "B", "C")], "A B C C")

    move(mover, "A", "2026-10-01")
    assert chain() == [("2026-11-01", "A", "C")]


def test_it_corrects_all_open_months_without_a_date(mover):
    move(mover, "B", "2026-11-01")
    move(mover, "D", "2027-01-01")
    close("2026-09")

    move(mover, "C")

    assert (autumn(mover), chain()) == ("A C C C", [("2027-01-01", "C", "D")])


def test_it_closes_a_month_with_its_own_department_and_then_keeps_it(mover):
    move(mover, "B", "2026-11-01")
    close("2026-10")

    for day in ("2026-10-31", "2026-09-01"):
        with refused("department of 周一 .* in 2026-10, which is closed"):
            move(mover, "C", day)
    assert (autumn(mover), reported("2026-10", "A")) == ("A A B B", ["M1"])

    reopen_month(OPERATOR, date(2026, 10, 1))
    assert autumn(mover) == "A A B B"


def test_it_moves_many_in_a_fixed_number_of_queries(db):
    people = [hire(f"M{number}", "某", "A").employee for number in range(8)]
    target = staff.ensure_department(OPERATOR, "B")
    close("2026-10")

    def queries(movers):
        for person in movers:
            person.department = target
        with CaptureQueriesContext(connection) as seen:
            assert not any(save_employees(OPERATOR, movers, [date(2026, 12, 1)] * len(movers)))
            assert len(reported("2026-11", "A")) == 8
        return len(seen)

    assert queries(people[:2]) == queries(people[2:])


def test_it_is_made_changed_and_deleted_in_the_admin(hr, mover, people):
    target = staff.ensure_department(OPERATOR, "B")
    change(hr, mover.employee, department=target.pk, effective_date="2026-11-01")
    transfer = Transfer.objects.get()
    assert "2026-11-01</a> A → B" in hr.get(admin_url(Employee, "change", mover.employee.pk)).text

    change(hr, transfer, date="2026-10-01")
    assert autumn(mover) == "A B B B"
    assert "already in that department" in change(hr, transfer, destination=transfer.origin_id)
    assert "protected" in hr.post(admin_url(Department, "delete", transfer.origin_id), {"post": "yes"}).text

    close("2026-10")
    assert "which is closed" in delete(hr, transfer)
    assert "which is closed" in change(hr, transfer, date="2026-11-01")
    assert chain() == [("2026-10-01", "A", "B")]
    reopen_month(OPERATOR, date(2026, 10, 1))
    delete(hr, transfer)

    assert (autumn(mover), today(mover)) == ("A A A A", "A")
    versions = Transfer.history.order_by("history_id").values_list("history_type", "history_user")
    assert list(versions) == [(kind, people.hr.pk) for kind in "+~-"]


def test_it_is_not_undone_by_a_page_that_was_opened_before(hr, mover):
    old = mover.employee.department_id
    move(mover, "B", "2026-11-01")

    change(hr, mover.employee, name="周二", department=old, **{"initial-department": old})

    assert (autumn(mover), Employee.objects.get(user=mover).name) == ("A A B B", "周二")
