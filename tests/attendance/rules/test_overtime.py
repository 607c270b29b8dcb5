import pytest
from django.utils import translation

from tests.attendance.helpers import MONDAY, SATURDAY, day, month, part
from tests.support.attendance import plan, punch, record, set_policy, work
from tests.support.people import call


def overtime(user, start, end, **more):
    record(user, "overtime", f"2026-{start}", f"2026-{end}", **more)


def classes(workday=0, rest_day=0, holiday=0):
    return {"workday": workday, "restDay": rest_day, "holiday": holiday}


@pytest.mark.parametrize(
    ("when", "approved", "clocks", "hours", "flagged"),
    [
        (MONDAY, "18:00 21:00", "08:55 20:15", 2.25, False),
        (MONDAY, "18:00 21:00", "08:55 23:00", 3, False),
        (MONDAY, "07:00 19:00", "07:30 19:00", 2.5, False),
        (MONDAY, "12:00 13:00", "08:55 18:00", 0, False),
        (MONDAY, "18:00 21:00", "08:55", 3, True),
        (MONDAY, "18:00 21:00", "", 0, False),
        (SATURDAY, "09:00 18:00", "10:00 15:00", 4, False),
        (SATURDAY, "09:00 18:00", "10:00 10:03", 8, True),
        (SATURDAY, "09:00 18:00", "", 8, True),
    ],
)
def test_it_counts_approved_time_between_the_punches(worker, when, approved, clocks, hours, flagged):
    record(worker, "overtime", *(f"{when} {clock}" for clock in approved.split()))
    punch(worker, *(f"{when} {clock}" for clock in clocks.split()))
    found = day(worker, when)
    assert (found["overtimeHours"], "unverifiedOvertime" in found["statuses"]) == (hours, flagged)


def test_it_counts_only_approved_minutes_that_are_past_and_each_once(worker):
    overtime(worker, "12-12 14:00", "12-12 17:00")
    overtime(worker, "12-12 16:00", "12-12 18:00")
    overtime(worker, "12-13 14:00", "12-13 18:00", status="pending")
    overtime(worker, "12-19 14:00", "12-19 18:00")
    assert part(month(worker, "2026-12"), ["overtimeHours", "actualDays"]) == {"overtimeHours": 4, "actualDays": 0}


@pytest.mark.parametrize("language", ["en", "zh-hans"])
def test_it_gives_the_holiday_class_to_the_holidays_own_minutes(worker, language):
    punch(worker, "2026-09-30 08:55", "2026-10-01 02:00")
    overtime(worker, "09-30 20:00", "10-01 02:00", compensation="timeOff")
    overtime(worker, "10-03 22:00", "10-04 01:00")
    overtime(worker, "10-06 14:00", "10-06 16:00", compensation="timeOff")
    with translation.override(language):
        september, october = month(worker, "2026-09"), month(worker, "2026-10")
    expected = {"overtime": classes(4, 0, 2), "paidOvertime": classes(0, 0, 2), "timeOffHours": 4}
    assert part(september, expected) == expected
    expected = {"overtime": classes(0, 3, 2), "paidOvertime": classes(0, 1, 2), "timeOffHours": 2}
    assert part(october, expected) == expected


def test_it_takes_the_class_from_the_persons_own_schedule(worker):
    plan(worker, {MONDAY: "rest", SATURDAY: "09:00-18:00"})
    punch(worker, f"{SATURDAY} 09:00", f"{SATURDAY} 20:00")
    overtime(worker, "11-09 14:00", "11-09 15:00")
    overtime(worker, "11-14 09:00", "11-14 20:00")
    assert month(worker)["overtime"] == classes(2, 1)


def test_it_splits_long_overtime_where_days_and_months_open(worker):
    overtime(worker, "10-31 09:00", "11-01 18:00")
    assert (month(worker, "2026-10")["overtimeHours"], month(worker)["overtimeHours"]) == (19, 12)


@pytest.mark.parametrize(("end", "hours"), [("14:59", 0), ("15:00", 1), ("15:29", 1), ("15:30", 1.5)])
def test_it_applies_the_daily_minimum_and_step(worker, end, hours):
    set_policy(overtime_minimum=60, overtime_step=30)
    overtime(worker, "11-14 14:00", "11-14 14:40")
    overtime(worker, "11-14 14:40", f"11-14 {end}")
    assert month(worker)["overtimeHours"] == hours


@pytest.mark.parametrize(("arrival", "hours"), [("09:30", 1.5), ("08:30", 2.5), ("08:00", 3)])
def test_it_counts_overtime_outside_a_flexible_shift_as_it_was_worked(worker, arrival, hours):
    work(worker, "09:00-18:00", flex_minutes=30)
    punch(worker, f"{MONDAY} {arrival}", f"{MONDAY} 20:00")
    overtime(worker, "11-09 08:00", "11-09 20:00")
    assert month(worker)["overtimeHours"] == hours


def test_it_flags_more_than_36_hours(worker):
    def flagged():
        return call(worker, "attendanceReport", month="2026-11")["items"][0]["overOvertimeLimit"]

    for when in ("11-07", "11-14", "11-21", "11-28"):
        overtime(worker, f"{when} 13:00", f"{when} 22:00")
    assert not flagged()
    overtime(worker, "11-29 13:00", "11-29 13:01")
    assert flagged()
