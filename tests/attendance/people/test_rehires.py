from datetime import date
from decimal import Decimal

import pytest

from attendance.leave import adjustments, statements
from attendance.models import Request
from officeportal.accounts import credentials
from officeportal.company import access, directory, staff
from officeportal.company.models import Employee
from officeportal.pages import team
from tests.attendance.helpers import ask, balance, change, close, leave_type, month, refused
from tests.support.attendance import OPERATOR, amend, record
from tests.support.people import call, hire

MARCH, SEPTEMBER = date(2026, 3, 31), date(2026, 9, 1)


@pytest.fixture
def leaver(db):
    return hire("L1", "周一", "A", end_date=MARCH)


def work_days(user):
    return [month(user, f"2026-{number:02}")["workDays"] for number in (3, 4, 8, 9)]


@pytest.mark.parametrize("closed", [[], ["2026-03", "2026-04"]])
def test_it_keeps_the_earlier_months_and_counts_nothing_in_the_gap(leaver, closed):
    for each in closed:
        close(each)

    amend(leaver, hire_date=SEPTEMBER, department=staff.ensure_department(OPERATOR, "B"))

    assert leaver.employee.periods == [(date(2020, 1, 1), MARCH), (SEPTEMBER, date.max)]
    assert work_days(leaver) == [22, 0, 0, 22]
    assert [month(leaver, each)["department"] for each in ("2026-03", "2026-09")] == ["A", "B"]
    for day, count in ((MARCH, 1), (date(2026, 6, 1), 0), (SEPTEMBER, 1)):
        assert len(team.members(OPERATOR, "", day, day)) == count
        assert directory.employed_between(Employee.objects.all(), day, day).count() == count


def test_it_takes_the_same_dates_again_and_refuses_an_overlap(leaver):
    for _again in range(2):
        amend(leaver, hire_date=SEPTEMBER, end_date=MARCH)
    for hired in (MARCH, date(2020, 1, 1), None):
        with refused("after the earlier last day, 2026-03-31"):
            amend(leaver, hire_date=hired)

    assert Employee.objects.get().periods == [(date(2020, 1, 1), MARCH), (SEPTEMBER, date.max)]


def test_it_refuses_a_return_in_a_closed_month(leaver):
    close("2026-09")

    with refused("2026-09 is closed"):
        amend(leaver, hire_date=SEPTEMBER)


def test_it_is_undone_in_the_admin(hr, leaver):
    change(hr, leaver.employee, hire_date="2026-09-01")
    request = ask(Employee.objects.get(code="L1").user, "personal", "2026-12-21")

    change(hr, leaver.employee, undo_rehire="on")

    assert Employee.objects.get(code="L1").periods == [(date(2020, 1, 1), MARCH)]
    assert Request.objects.get(pk=request["requestId"]).status == "cancelled"
    reasons = leaver.employee.history.order_by("history_id").values_list("history_change_reason", flat=True)
    assert list(reasons)[1:] == ["rehired", "rehire undone"]


def test_it_takes_the_new_department_along_with_the_rehire(hr, leaver):
    amend(leaver, hire_date=SEPTEMBER, department=staff.ensure_department(OPERATOR, "B"))

    amend(leaver, hire_date=date(2026, 8, 17))
    assert month(leaver, "2026-08")["department"] == "B"

    change(hr, leaver.employee, undo_rehire="on")
    assert Employee.objects.get(code="L1").department_path == "A"


def test_it_keeps_them_out_until_the_new_hire_date(people, leaver, now):
    amend(leaver, hire_date=date(2026, 12, 16))
    assert not access.can_sign_in(leaver)
    assert call(people.zhang, "findEmployees", query="L1")["total"] == 0
    with refused("has left"):
        credentials.stdio_credential(leaver, read_only=True)

    now("2026-12-16 00:00")

    assert credentials.stdio_credential(leaver, read_only=True).user == leaver
    assert call(people.zhang, "findEmployees", query="L1")["total"] == 1


def test_it_keeps_hr_from_bringing_an_administrator_back_sooner(people, leaver):
    amend(leaver, hire_date=date(2027, 3, 1))
    leaver.is_staff = True
    leaver.save()

    with refused("only a superuser"):
        call(people.hr, "saveEmployee", employeeId="L1", hireDate="2026-12-01")


def test_it_takes_no_leave_across_the_gap(leaver):
    record(leaver, "maternity", "2026-03-30", "2026-09-02")
    amend(leaver, hire_date=SEPTEMBER)

    assert call(leaver, "listRequests")["items"][0]["days"] == 4
    with refused("outside the employment"):
        ask(leaver, "personal", "2026-03-27", "2026-09-03")


@pytest.mark.parametrize(
    ("hired", "entitled"),
    [
        # 90 and 122 days of 365, at 5 or 10 days a year. The five months of the gap would make ten years of the second.
        (date(2020, 1, 1), [5, 2]),
        (date(2016, 10, 1), [5, 2]),
        (date(2016, 6, 1), [5, 5]),
    ],
)
def test_it_counts_the_earlier_years_of_work_but_not_the_gap(db, hired, entitled):
    user = hire("L1", "周一", hire_date=hired, end_date=MARCH)

    amend(user, hire_date=SEPTEMBER)

    assert [balance(user, year=year)["entitled"] for year in (2025, 2026)] == entitled


def test_it_carries_leave_over_only_for_those_who_stay_over_new_year(leaver):
    away = hire("L2", "周二", end_date=date(2026, 11, 30))
    amend(leaver, hire_date=SEPTEMBER)
    amend(away, hire_date=date(2027, 2, 1))

    assert adjustments.carry_over(OPERATOR, leave_type("annual"), 2026, cap=None, expires_on=None) == 1
    assert balance(leaver, year=2027)["entitled"] == 7
    assert call(OPERATOR, "getLeaveBalance", everyone=True, year=2025)["total"] == 4


@pytest.mark.parametrize(("stated", "left"), [("2026-06-01", 4), ("2026-10-01", 3)])
def test_it_adds_to_an_imported_balance_only_if_they_came_back_after_it(leaver, now, stated, left):
    now(f"{stated} 10:00")
    statements.set_remaining(OPERATOR, [(leaver.employee, leave_type("annual"), 2026, Decimal(3))])
    now("2026-12-15 10:00")

    amend(leaver, hire_date=SEPTEMBER)

    assert balance(leaver)["left"] == left
