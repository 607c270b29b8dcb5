"""综合工时. In 2026, October has 18 company working days, November 21 and December 23."""

from datetime import date

import pytest

from attendance.closing.closing import reopen_month
from attendance.scheduling.groups import save_group
from tests.attendance.helpers import close, day, month, part, refused
from tests.attendance.rules.test_overtime import classes
from tests.support.attendance import OPERATOR, amend, group, join, plan, punch, record

LONG_DAY = "08:00-12:00,13:00-20:00"


@pytest.fixture(autouse=True)
def next_year(now):
    now("2027-01-15 10:00")


def shifts_of_11_hours(user, when, numbers):
    dates = [f"{when}-{number:02}" for number in numbers]
    plan(user, dict.fromkeys(dates, LONG_DAY))
    punch(user, *(f"{each} {clock}" for each in dates for clock in ("07:50", "20:10")))


def in_cycle(user, kind, **options):
    join(user, made := group("车间", "休", hours_cycle=kind, **options))
    return made


def cycle(user, when):
    return tuple(part(month(user, when)["hoursCycle"], ["hours", "standardHours", "settled"]).values())


@pytest.fixture
def quarter(worker):
    """25 shifts a month, none on a holiday: 825 hours against 496."""
    made = in_cycle(worker, "quarter")
    for when in ("2026-10", "2026-11", "2026-12"):
        shifts_of_11_hours(worker, when, range(4, 29))
    return made


def test_it_pays_what_a_month_has_over_its_standard(worker):
    in_cycle(worker, "month")
    shifts_of_11_hours(worker, "2026-11", range(1, 26))
    expected = {"overtimeHours": 107, "paidOvertime": classes(workday=107), "overOvertimeLimit": True}
    assert part(month(worker), expected) == expected
    assert day(worker, "2026-11-30")["reason"] == (
        "Rest day. Since 2026-11-01, the cycle has 275 h against a standard of 168 h. "
        "It ends here, with 107 h paid as workday overtime."
    )


def test_it_counts_extra_time_leave_lateness_and_holidays_once(worker):
    in_cycle(worker, "month")
    shifts_of_11_hours(worker, "2026-10", range(1, 16))
    plan(worker, dict.fromkeys(["2026-10-19", "2026-10-20", "2026-10-21"], LONG_DAY))
    record(worker, "annual", "2026-10-19")
    punch(worker, "2026-10-20 09:00", "2026-10-20 22:00", "2026-10-25 14:00", "2026-10-25 18:00")
    record(worker, "overtime", "2026-10-20 20:00", "2026-10-20 22:00", compensation="timeOff")
    record(worker, "overtime", "2026-10-25 14:00", "2026-10-25 18:00")
    # 12 shifts off the holidays, one of 10 hours, 6 extra hours, and an absence; 18 days less one of leave.
    assert cycle(worker, "2026-10") == (132 + 10 + 6, 136, True)
    expected = {"paidOvertime": classes(workday=12, holiday=33), "timeOffHours": 0, "overOvertimeLimit": True}
    assert part(month(worker, "2026-10"), expected) == expected
    assert part(day(worker, "2026-10-25"), ["overtimeHours", "workedMinutes"]) == {
        "overtimeHours": 0,
        "workedMinutes": 240,
    }


@pytest.mark.parametrize("closed", [(), ("2026-10",), ("2026-11",), ("2026-10", "2026-11", "2026-12")])
def test_it_shows_the_running_total_and_pays_in_the_last_month(worker, quarter, closed):
    for when in closed:
        close(when)
    months = ["2026-10", "2026-11", "2026-12"]
    assert [cycle(worker, when) for when in months] == [(275, 144, False), (550, 312, False), (825, 496, True)]
    assert [month(worker, when)["overtimeHours"] for when in months] == [0, 0, 329]
    assert [month(worker, when)["overOvertimeLimit"] for when in months] == [False, False, True]
    assert day(worker, "2026-12-31")["hoursCycle"]["overtimeHours"] == 329
    assert ("still open" in " ".join(month(worker, "2026-12")["warnings"])) == (len(closed) < 2)


def test_it_flags_the_limit_by_the_monthly_average(worker):
    in_cycle(worker, "quarter")
    for when, count in (("2026-10", 18), ("2026-11", 18), ("2026-12", 18)):
        shifts_of_11_hours(worker, when, range(4, 4 + count))
    assert part(month(worker, "2026-12"), ["overtimeHours", "overOvertimeLimit"]) == {
        "overtimeHours": 98,
        "overOvertimeLimit": False,
    }


@pytest.mark.parametrize("ending", ["leaves", "changes group"])
def test_it_settles_when_someone_leaves_the_cycle(worker, quarter, ending):
    if ending == "leaves":
        amend(worker, end_date=date(2026, 11, 13))
    else:
        join(worker, None, "2026-11-14")
    assert cycle(worker, "2026-11") == (275 + 110, 144 + 80, True)
    assert (month(worker)["overtimeHours"], month(worker, "2026-12")["overtimeHours"]) == (161, 0)


def test_it_goes_on_through_a_move_to_a_group_with_the_same_cycle(worker, quarter):
    join(worker, group("二车间", "休", hours_cycle="quarter"), "2026-11-14")
    assert cycle(worker, "2026-12") == (825, 496, True)


def test_it_counts_what_closed_months_stored(worker, quarter):
    close("2026-10")
    quarter.pattern = LONG_DAY
    save_group(OPERATOR, quarter)
    amend(worker, exempt=True)
    assert cycle(worker, "2026-11") == (275 + 330, 312, False)


def test_it_refuses_to_end_a_cycle_in_a_closed_month(worker, quarter):
    close("2026-10")
    quarter.hours_cycle = "month"
    for change in (
        lambda: amend(worker, end_date=date(2026, 10, 31)),
        lambda: join(worker, None, "2026-11-01"),
        lambda: save_group(OPERATOR, quarter),
    ):
        with refused("would end the hours cycle of 周一 .W1. in 2026-10"):
            change()
        worker.employee.refresh_from_db()
    assert cycle(worker, "2026-12") == (825, 496, True)
    reopen_month(OPERATOR, date(2026, 10, 1))
    save_group(OPERATOR, quarter)
    assert month(worker, "2026-10")["overtimeHours"] == 131
