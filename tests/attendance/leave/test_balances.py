from datetime import date
from decimal import Decimal

import pytest

from attendance.leave import adjustments, statements
from attendance.leave.types import save_leave_type
from attendance.rules.leave import statutory_days
from tests.attendance.helpers import MONDAY, SATURDAY, adjust, ask, balance, cancel, close, decide, leave_type, refused
from tests.support.attendance import OPERATOR, amend, punch, record
from tests.support.people import call, hire


def figures(user, type="annual", year=2026):
    found = balance(user, type, year)
    return found["entitled"], found["used"], found["pending"], found["left"]


def carry(cap=None, expires=None):
    expires_on = expires and date.fromisoformat(expires)
    return adjustments.carry_over(OPERATOR, leave_type("annual"), 2026, cap=cap and Decimal(cap), expires_on=expires_on)


def earn(user, when=SATURDAY, compensation="timeOff"):
    record(user, "overtime", f"{when} 13:00", f"{when} 19:00", compensation=compensation)


@pytest.mark.parametrize(
    ("hired", "left", "prior", "days"),
    [
        ("2026-01-01", None, "0", 0),
        ("2025-12-31", None, "0", 5),
        ("2017-01-01", None, "0", 5),
        ("2016-12-31", None, "0", 10),
        ("2020-01-01", None, "13", 10),
        ("2020-01-01", None, "13.5", 15),
        ("2026-07-01", None, "3", 2),
        ("2026-07-01", None, "10", 5),
        ("2026-10-20", None, "1", 1),
        ("2026-10-21", None, "1", 0),
        ("2000-01-01", "2026-06-30", "0", 7),
        ("2026-03-01", "2026-08-31", "20", 7),
        ("2016-09-01", "2026-08-31", "0", 3),
        ("2027-01-01", None, "20", 0),
        ("2000-01-01", "2025-12-31", "0", 0),
        (None, None, "10", 10),
    ],
)
def test_it_gives_the_statutory_days(hired, left, prior, days):
    hired, left = (each and date.fromisoformat(each) for each in (hired, left))
    assert statutory_days(date(2026, 12, 31), hired, left, Decimal(prior)) == days


def test_it_gives_more_days_only_from_the_anniversary(db, now):
    user = hire("E1", "甲", hire_date=date(2026, 7, 1))
    now("2027-01-13 10:00")
    assert figures(user, year=2027) == (0, 0, 0, 0)
    ask(user, "annual", "2027-07-01")
    assert figures(user, year=2027) == (5, 0, 1, 4)
    with refused("has 0 days left"):
        ask(user, "annual", "2027-06-30")
    now("2027-07-01 10:00")
    assert ask(user, "annual", "2027-06-30")["status"] == "pending"


def test_it_refuses_leave_beyond_the_balance_with_what_is_pending(worker):
    decide(OPERATOR, ask(worker, "annual", MONDAY, "2026-11-11"))
    waiting = ask(worker, "annual", "2026-12-21", "2026-12-22 12:00")
    assert figures(worker) == (5, 3, 1.5, 0.5)
    with refused(r"needs 1 day of Annual leave in 2026, and 周一 \(W1\) has 0.5 days left"):
        ask(worker, "annual", "2026-12-23")
    ask(worker, "annual", "2026-12-23", half="am")
    cancel(worker, waiting)
    assert figures(worker) == (5, 3, 0.5, 1.5)


def test_it_checks_the_balance_again_at_approval(worker):
    asked = ask(worker, "annual", MONDAY, "2026-11-13")
    adjust(worker, -1)
    with refused("balance is not enough"):
        decide(OPERATOR, asked)
    adjust(worker, Decimal("1.5"))
    decide(OPERATOR, asked)
    assert figures(worker) == (5.5, 5, 0, 0.5)


def test_it_draws_on_each_year_for_its_own_days(worker):
    with refused("in 2026"):
        ask(worker, "annual", "2025-12-31", "2026-01-09")
    ask(worker, "annual", "2025-12-25", "2026-01-06")
    assert (figures(worker, year=2025), figures(worker)) == ((5, 0, 5, 0), (5, 0, 3, 2))


def test_it_lets_history_overdraw(worker):
    record(worker, "annual", MONDAY, "2026-11-17")
    assert figures(worker) == (5, 7, 0, -2)
    amend(worker, end_date=date(2026, 11, 16))
    assert figures(worker) == (4, 6, 0, -2)


def test_it_earns_time_in_lieu_from_overtime_that_counts(worker):
    earn(worker)
    punch(worker, f"{SATURDAY} 13:00", f"{SATURDAY} 18:00")
    earn(worker, "2026-11-15", "pay")
    earn(worker, "2026-10-01")
    earn(worker, "2026-12-19")
    assert (figures(worker, "inLieu"), balance(worker, "inLieu")["unit"]) == ((5, 0, 0, 5), "hours")
    with refused("needs 8 h of Time off in lieu in 2026, and .* has 5 h left"):
        ask(worker, "调休", "2026-12-16")
    decide(OPERATOR, ask(worker, "inLieu", "2026-11-16", half="am"))
    close()
    assert figures(worker, "inLieu") == (5, 3, 0, 2)


def test_it_runs_time_in_lieu_on_across_years_and_spends_it_once(worker, now):
    earn(worker)
    ask(worker, "inLieu", "2027-01-12", half="pm")
    with refused("has 1 h left"):
        ask(worker, "inLieu", "2026-12-16", half="am")
    now("2027-01-13 10:00")
    assert figures(worker, "inLieu", 2027) == (6, 0, 5, 1)
    with refused("has 1 h left"):
        ask(worker, "inLieu", "2026-12-16", half="am")


def test_it_gives_a_fixed_allowance_to_a_type_that_has_one(worker):
    sick = leave_type("sick")
    sick.balance, sick.allowance = "yearly", 10
    save_leave_type(OPERATOR, sick)
    ask(worker, "sick", MONDAY)
    assert figures(worker, "sick") == (10, 0, 8, 2)
    with refused("has 2 h left"):
        ask(worker, "sick", "2026-11-10", half="am")


def test_it_carries_leave_over_with_a_cap_and_replaces_an_earlier_run(people):
    record(people.zhang, "annual", MONDAY, "2026-11-12")
    record(people.li, "annual", MONDAY, "2026-11-13")
    amend(people.wang, end_date=date(2026, 12, 31))
    assert carry() == carry(cap=3) == 3
    entitled = [balance(user, year=2027)["entitled"] for user in (people.manager, people.zhang, people.li, people.wang)]
    assert entitled == [8, 6, 5, 0]
    assert [balance(user)["left"] for user in (people.manager, people.zhang)] == [2, 0]


def test_it_spends_carried_leave_first_and_lets_the_rest_lapse(worker, now):
    carry(cap=3, expires="2027-03-31")
    now("2027-03-01 10:00")
    with refused("has 5 days left"):
        ask(worker, "annual", "2027-07-05", "2027-07-12")
    ask(worker, "annual", "2027-07-05", "2027-07-09")
    ask(worker, "annual", "2027-03-31")
    assert figures(worker, year=2027) == (8, 0, 6, 2)
    assert balance(worker, year=2027)["expiring"] == [{"amount": 2, "date": "2027-03-31"}]
    now("2027-04-01 10:00")
    assert figures(worker, year=2027) == (6, 0, 6, 0)


def test_it_refuses_an_adjustment_that_cannot_work(worker):
    for cause, write in (
        ("has no balance", lambda: adjust(worker, 1, "sick")),
        ("can expire", lambda: adjust(worker, -1, expires="2026-12-31")),
        ("can expire", lambda: adjust(worker, 1, "inLieu", expires="2026-12-31")),
        ("must be in 2026", lambda: adjust(worker, 1, expires="2027-03-31")),
        ("must be in 2027", lambda: carry(expires="2026-12-31")),
    ):
        with refused(cause):
            write()


def test_it_sets_what_remains_once(worker):
    def state(remaining, type="annual"):
        return statements.set_remaining(OPERATOR, [(worker.employee, leave_type(type), 2026, Decimal(remaining))])

    record(worker, "annual", MONDAY)
    assert state("7.5") == state("16", "inLieu") == ["created"]
    assert (figures(worker), figures(worker, "inLieu")) == ((8.5, 1, 0, 7.5), (16, 0, 0, 16))
    record(worker, "annual", "2026-11-10")
    assert (state("7.5"), balance(worker)["left"]) == (["unchanged"], 6.5)
    assert (state("2"), balance(worker)["left"]) == (["updated"], 2)


def test_it_pages_the_balances_that_the_caller_may_see(people):
    def page(user, **arguments):
        found = call(user, "getLeaveBalance", **arguments)
        return [(each["employeeId"], each["type"]) for each in found["items"]], found["total"]

    assert page(people.manager, everyone=True, limit=2, offset=3) == ([("E10086", "inLieu"), ("E10087", "annual")], 6)
    assert page(people.hr, department="销售部") == ([("E20001", "annual"), ("E20001", "inLieu")], 2)
    assert page(people.li, everyone=True)[1] == 2
