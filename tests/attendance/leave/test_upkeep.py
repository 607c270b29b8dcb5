from datetime import date

import pytest

from attendance.leave import adjustments
from attendance.models import BalanceAdjustment
from tests.attendance.helpers import add, balance, close, leave_type, refused
from tests.support.attendance import OPERATOR, amend, group, join, record
from tests.support.people import call


@pytest.fixture
def adjust(people):
    defaults = {"employeeId": "E10086", "type": "年假", "amount": 1.5}
    return lambda **arguments: call(people.hr, "adjustLeaveBalance", **defaults | arguments)


def test_it_adjusts_each_time_and_records_who_did(adjust, people):
    close("2026-11")

    assert [adjust(note="奖励")["left"], adjust()["left"], adjust(type="inLieu", amount=8)["left"]] == [6.5, 8, 8]
    assert adjust(amount=-9)["warnings"] == ["The balance is now below zero."]

    assert balance(people.zhang)["left"] == -1
    assert set(BalanceAdjustment.history.values_list("history_user", flat=True)) == {people.hr.pk}


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ({"amount": 0}, "amount is 0"),
        ({"amount": "nan"}, "amount"),
        ({"amount": 0.00001}, "decimal places"),
        ({"type": "sick"}, "Those that do: annual"),
        ({"type": "overtime"}, "Those that do: annual"),
        ({"year": 2019}, "not employed in 2019"),
        ({"year": 2025}, "2025-12 is closed"),
        ({"note": "长" * 201}, "at most 200"),
    ],
)
def test_it_refuses_with_the_cause(adjust, arguments, cause):
    close("2025-12")

    with refused(cause):
        adjust(**arguments)

    assert not BalanceAdjustment.objects.exists()


def test_it_is_for_hr_only(people):
    with refused("Only HR"):
        call(people.manager, "adjustLeaveBalance", employeeId="E10086", type="annual", amount=1)


def test_it_says_that_a_year_was_carried_over(adjust, hr, people):
    annual = leave_type("annual")
    adjustments.carry_over(OPERATOR, annual, 2025, cap=None, expires_on=None)
    assert "2025 has been carried over" in adjust(year=2025)["warnings"][0]
    close("2025-12")

    said = add(hr, BalanceAdjustment, employee=people.zhang.employee.pk, leave_type=annual.pk, year=2025, amount=1)

    assert "was added" in said
    assert "2025 has been carried over" in hr.get("/admin/").text


def warnings(user, **arguments):
    return call(user, "getLeaveBalance", employeeId="E10086", **arguments)["warnings"]


@pytest.mark.parametrize(("prior_years", "last"), [(0, "03-31"), (4, "04-30"), (14, "05-29")])
def test_it_warns_hr_alone_when_sick_leave_reaches_the_limit(people, prior_years, last):
    amend(people.zhang, prior_years=prior_years)
    record(people.zhang, "sick", "2026-02-03", f"2026-{last}")
    record(people.zhang, "sick", "2026-06-01", status="pending")
    assert warnings(people.hr) == []

    record(people.zhang, "sick", "2026-02-02")

    [warning] = warnings(people.hr)
    assert f"张三 (E10086) has {int(last[:2]) - 1} months of sick leave in 2026" in warning
    assert warnings(people.zhang) == warnings(people.manager) == warnings(people.hr, year=2025) == []
    assert balance(people.zhang)["left"] == {0: 5, 4: 10, 14: 15}[prior_years]


def test_it_counts_a_part_timers_month_of_sick_leave_as_one(people):
    join(people.zhang, group("兼职", "09:00-13:00|休|休|休|休|休|休"))
    record(people.zhang, "sick", "2025-12-01", "2026-02-28")
    assert "has 2 months" in warnings(people.hr)[0]

    amend(people.zhang, hire_date=date(2026, 1, 1))
    assert warnings(people.hr) == []
