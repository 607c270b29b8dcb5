"""What a file says is left stays so, whatever is set up or carried over afterwards."""

from decimal import Decimal

import pytest
import time_machine
from django.db import connection
from django.test.utils import CaptureQueriesContext

from attendance.leave import adjustments
from attendance.leave.types import save_leave_type
from attendance.models import BalanceAdjustment
from tests.attendance.helpers import leave_type
from tests.imports.files import load
from tests.support.attendance import OPERATOR
from tests.support.people import call

pytestmark = pytest.mark.django_db


@pytest.fixture(autouse=True)
def clock():
    with time_machine.travel("2026-03-16 10:00+08:00") as clock:
        yield clock


def state(remaining, year=2026, type="annual"):
    return load(f"工号,类型,年度,剩余\nA1,{type},{year},{remaining}")


def left(year=2026, type="annual"):
    balances = call(OPERATOR, "getLeaveBalance", employeeId="A1", year=year)["items"]
    return next(each["left"] for each in balances if each["type"] == type)


def carry(cap=None):
    return adjustments.carry_over(OPERATOR, leave_type("annual"), 2025, cap=cap and Decimal(cap), expires_on=None)


def test_it_holds_when_the_dates_of_employment_come_later():
    load("工号,姓名\nA1,赵一")
    state(6)
    state(4)

    for column, value in (
        ("入职日期", "2012-01-01"),
        ("入职前工龄", 10),
        ("入职日期", "2026-02-01"),
        ("离职日期", "2026-03-01"),
    ):
        load(f"工号,姓名,{column}\nA1,,{value}")
        assert (left(), state(4)["unchanged"]) == (4, 1)


def test_it_still_follows_what_happens_after_the_file(clock):
    load("工号,姓名\nA1,赵一")
    state(4)
    load("工号,姓名,入职日期\nA1,,2016-07-01")
    assert left() == 4

    clock.move_to("2026-07-02 10:00+08:00")
    assert left() == 4 + 5

    load("工号,姓名,离职日期\nA1,,2026-07-02")
    assert left() == 4


def test_it_holds_when_the_types_allowance_comes_later():
    load("工号,姓名\nA1,赵一")
    parental = leave_type("parental")
    parental.balance = "yearly"
    save_leave_type(OPERATOR, parental)
    state(4, type="parental")

    parental.allowance = 10
    save_leave_type(OPERATOR, parental)

    assert (left(type="parental"), left(2027, "parental")) == (4, 10)


@pytest.mark.parametrize("cap", [5, None])
def test_it_carries_over_what_the_latest_file_says(cap):
    load("工号,姓名,入职日期\nA1,赵一,2020-01-01")
    state(5, 2025)
    carry(5)

    notes = state(3, 2025)["notes"]

    assert (left(2025), "Carry it over again" in notes[0]) == (3, True)
    for _again in range(2):
        carry(cap)
        assert (left(2025), left(2026)) == (0, 5 + 3)
    assert BalanceAdjustment.history.filter(history_type="-").count() == 4


def test_it_carries_over_again_in_a_fixed_number_of_queries():
    def queries(people):
        load("工号,姓名,入职日期\n" + "".join(f"P{number},P,2020-01-01\n" for number in range(people)))
        carry(5)
        with CaptureQueriesContext(connection) as captured:
            assert carry(3) == people
        return len(captured)

    assert queries(3) == queries(530)
