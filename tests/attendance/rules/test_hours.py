"""Hours worked, the figures beside them, and overtime that needs no request."""

from datetime import date

import pytest

from attendance.leave.types import save_leave_type
from attendance.models import Excuse
from tests.attendance.helpers import MONDAY, SATURDAY, TUESDAY, balance, day, leave_type, month, part
from tests.attendance.rules.test_overtime import classes
from tests.attendance.rules.test_patterns import OFFICE, week
from tests.attendance.rules.test_spans import punch_at
from tests.support.attendance import OPERATOR, amend, group, join, plan, punch, record, set_policy, work
from tests.support.people import call

pytestmark = pytest.mark.any_database

HOLIDAY, LONG_DAY = "2026-10-01", "08:00-12:00,13:00-20:00"


def request(user, kind, start, end, when=MONDAY, **more):
    record(user, kind, f"{when} {start}", f"{when} {end}", **more)


@pytest.mark.parametrize(
    ("away", "checks_next_to_leave", "clocks", "minutes"),
    [
        (None, True, "08:50 18:10", 500),
        (None, True, "12:30 15:00", 120),
        (None, True, "08:50", 0),
        (("personal", "15:00", "16:00"), True, "09:00 18:00", 420),
        (("personal", "09:00", "12:00"), True, "12:50 18:00", 300),
        (("personal", "13:00", "18:00"), False, "09:00", 180),
        (("personal", "09:00", "18:00"), True, "08:55 18:05", 0),
        (("offsite", "09:00", "18:00"), True, "", 480),
        (("offsite", "09:00", "18:00"), True, "08:30 19:00", 570),
        (("offsite", "14:00", "18:00"), True, "09:00 14:05", 480),
        (("offsite", "14:00", "18:00"), True, "09:00", 0),
        (("offsite", "14:00", "18:00"), False, "09:00", 480),
    ],
)
def test_it_counts_the_minutes_worked(worker, away, checks_next_to_leave, clocks, minutes):
    work(worker, OFFICE, check_next_to_leave=checks_next_to_leave)
    if away:
        request(worker, *away)
    punch_at(worker, clocks)
    assert day(worker)["workedMinutes"] == minutes


def test_it_counts_a_rest_days_overtime_as_worked_and_an_exempt_day_as_scheduled(worker):
    request(worker, "overtime", "09:00", "18:00", SATURDAY)
    punch_at(worker, "10:00 15:00", SATURDAY)
    assert month(worker)["workedHours"] == 4
    amend(worker, exempt=True)
    assert (month(worker)["workedHours"], month(worker, "2026-12")["workedHours"]) == (21 * 8 + 4, 10 * 8)


def test_it_counts_corrections_offsite_days_and_leave_hours(worker):
    record(worker, "correction", f"{MONDAY} 09:00")
    record(worker, "correction", f"{MONDAY} 18:00", status="pending")
    record(worker, "correction", "2026-12-01 01:00")
    request(worker, "offsite", "09:00", "16:00", TUESDAY)
    request(worker, "sick", "09:00", "11:00", TUESDAY)
    expected = {"corrections": 2, "offsiteDays": 0.5, "leaveHoursByType": {"sick": 2}}
    assert part(month(worker), expected) == expected


@pytest.mark.parametrize(
    ("hours", "nights"),
    [("16:00-24:00", 1), ("15:59-23:59", 0), ("04:00-12:00", 1), ("05:00-23:00", 1), ("21:00-23:00,05:30-07:00", 0)],
)
def test_it_counts_attended_night_shifts(worker, hours, nights):
    plan(worker, {"2026-11-14": hours, "2026-11-21": hours, "2026-11-28": hours})
    punch(worker, f"2026-11-14 {hours[:5]}")
    record(worker, "annual", "2026-11-21")
    assert month(worker)["nightShifts"] == nights


def test_it_marks_a_day_of_leave_that_was_worked(worker):
    record(worker, "annual", MONDAY, TUESDAY)
    punch(worker, f"{MONDAY} 09:00", f"{MONDAY} 18:00", f"{TUESDAY} 09:00")
    assert (day(worker)["statuses"], day(worker, TUESDAY)["statuses"]) == (["leave", "workedOnLeave"], ["leave"])


def test_it_gives_full_attendance(worker):
    def is_full(when="2026-11"):
        return month(worker, when)["fullAttendance"]

    assert not is_full()
    amend(worker, exempt=True)
    record(worker, "annual", MONDAY)
    assert (is_full(), is_full("2027-01")) == (True, False)
    assert call(OPERATOR, "attendanceReport", month="2026-11")["totals"]["fullAttendance"] == 1
    request(worker, "sick", "09:00", "10:00", TUESDAY)
    assert not is_full()
    sick = leave_type("sick")
    sick.breaks_full_attendance = False
    save_leave_type(OPERATOR, sick)
    assert is_full()
    amend(worker, end_date=date(2026, 11, 29))
    assert not is_full()


@pytest.mark.parametrize(
    ("when", "hours", "punches", "holiday"),
    [
        (HOLIDAY, LONG_DAY, ["10-01 07:50", "10-01 20:30"], 11),
        (HOLIDAY, LONG_DAY, ["10-01 08:30", "10-01 19:00"], 9.5),
        (HOLIDAY, LONG_DAY, ["10-01 07:50"], 0),
        (HOLIDAY, LONG_DAY, [], 0),
        ("2026-09-30", "20:00-08:00", ["09-30 19:50", "10-01 08:05"], 8),
        ("2026-10-03", "20:00-08:00", ["10-03 19:50", "10-04 08:05"], 4),
        # A day off that was swapped is no statutory holiday.
        ("2026-10-05", LONG_DAY, ["10-05 07:50", "10-05 20:30"], 0),
    ],
)
def test_it_pays_a_holiday_shift_with_no_request(worker, when, hours, punches, holiday):
    set_policy(overtime_minimum=60, overtime_step=60)
    plan(worker, {when: hours})
    punch(worker, *(f"2026-{each}" for each in punches))
    assert part(month(worker, when[:7]), ["overtime", "paidOvertime"]) == dict.fromkeys(
        ["overtime", "paidOvertime"], classes(holiday=holiday)
    )
    assert ("statutory holiday" in day(worker, when)["reason"]) == bool(holiday)


def test_it_counts_no_holiday_minute_twice_or_on_leave(worker):
    plan(worker, {HOLIDAY: LONG_DAY})
    request(worker, "overtime", "08:00", "22:00", HOLIDAY, compensation="timeOff")
    request(worker, "personal", "08:00", "09:00", HOLIDAY)
    punch_at(worker, "08:30 21:00", HOLIDAY)
    assert month(worker, "2026-10")["paidOvertime"] == classes(holiday=10 + 1)


def test_it_pays_no_holiday_shift_that_is_only_excused(worker):
    plan(worker, {HOLIDAY: LONG_DAY})
    Excuse.objects.create(employee=worker.employee, date=date(2026, 10, 1), reason="台风", excused_by="王芳")
    assert month(worker, "2026-10")["overtimeHours"] == 0


@pytest.mark.parametrize(
    ("when", "clocks", "rounding", "expected"),
    [
        (MONDAY, "07:00 20:10", (0, 0), classes(workday=2.17)),
        (MONDAY, "09:00 20:10", (60, 30), classes(workday=2)),
        (MONDAY, "09:00 18:59", (60, 30), classes()),
        (MONDAY, "20:10", (0, 0), classes()),
        (SATURDAY, "10:00 15:00", (0, 0), classes(rest_day=4)),
        (SATURDAY, "10:00", (0, 0), classes()),
        (HOLIDAY, "10:00 15:00", (0, 0), classes(holiday=4)),
    ],
)
def test_it_counts_overtime_by_punches(worker, when, clocks, rounding, expected):
    set_policy(overtime_minimum=rounding[0], overtime_step=rounding[1])
    join(worker, group("办公室", week(5), follows_holidays=True, overtime="punches"))
    punch_at(worker, clocks, when)
    assert month(worker, when[:7])["paidOvertime"] == expected
    assert "unverifiedOvertime" not in day(worker, when)["statuses"]


def test_it_gives_time_off_for_the_part_that_a_request_names(worker):
    join(worker, group("办公室", week(5), overtime="punches"))
    request(worker, "overtime", "19:00", "20:00", compensation="timeOff")
    punch_at(worker, "09:00 21:00")
    expected = {"overtimeHours": 3, "timeOffHours": 1, "paidOvertime": classes(workday=2)}
    assert (part(month(worker), expected), balance(worker, "inLieu")["left"]) == (expected, 1)


def test_it_takes_the_groups_own_break_from_a_rest_day_and_guesses_nothing_of_an_unscheduled_one(worker):
    join(worker, group("车间", "08:00-11:00,13:00-18:00|休", "2026-11-09", overtime="punches"))
    join(worker, group("门店", overtime="punches"), "2026-11-11")
    for when in (TUESDAY, SATURDAY):
        punch_at(worker, "10:00 15:00", when)
    assert month(worker)["overtime"] == classes(rest_day=3)
