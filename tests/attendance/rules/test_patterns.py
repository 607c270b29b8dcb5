"""Which days a group's people work."""

from datetime import date

import pytest

from attendance.models import Excuse
from attendance.scheduling.rota import store_rota
from officeportal.company import workcalendar
from officeportal.company.models import CalendarOverride
from tests.attendance.helpers import MONDAY, SATURDAY, TUESDAY, ask, close, day, month, part, refused
from tests.support.attendance import OPERATOR, amend, group, join, plan, punch, record, rota_rows
from tests.support.people import call, hire

pytestmark = pytest.mark.any_database

OFFICE = "09:00-12:00,13:00-18:00"
ROTATION = "08:00-20:00|08:00-20:00|20:00-08:00|20:00-08:00|休|休"


def week(days):
    return "|".join([OFFICE] * days + ["rest"] * (7 - days))


def work_dates(user, when):
    days = call(user, "listAttendanceDays", startDate=f"{when}-01", endDate=f"{when}-28")["items"]
    return [int(each["date"][8:]) for each in days if each["shift"]]


def test_it_alternates_long_and_short_weeks_both_ways(worker):
    join(worker, group("大小周", f"{week(6)}|{week(5)}", "2026-11-02", follows_holidays=True))
    assert (month(worker)["workDays"], month(worker, "2026-10")["workDays"]) == (23, 19)
    assert work_dates(worker, "2026-10") == [8, 9, 10, 12, 13, 14, 15, 16, 19, 20, 21, 22, 23, 24, 26, 27, 28]


def test_it_rotates_through_holidays(worker):
    join(worker, group("甲班", ROTATION, "2026-11-01"))
    expected = {"workDays": 20, "scheduledHours": 240, "standardDays": 20, "group": "甲班"}
    assert part(month(worker), expected) == expected
    assert work_dates(worker, "2026-10")[:5] == [2, 3, 4, 5, 8]


@pytest.mark.parametrize(("follows", "expected"), [(True, 18), (False, 22)])
def test_it_follows_holidays_and_make_up_days_only_if_asked(worker, follows, expected):
    join(worker, group("双休", week(5), follows_holidays=follows))
    assert month(worker, "2026-10")["workDays"] == expected


def test_it_rests_through_a_break_that_the_company_lengthens(worker):
    join(worker, group("单休", week(6), follows_holidays=True))
    for off in (date(2026, 5, 6), date(2026, 5, 7), date(2026, 5, 8), date(2026, 5, 9), date(2026, 5, 22)):
        workcalendar.save_override(OPERATOR, CalendarOverride(date=off, is_working=False))
    # Saturday the 23rd is beside a company day off, and near no public holiday.
    assert work_dates(worker, "2026-05")[:12] == [11, 12, 13, 14, 15, 16, 18, 19, 20, 21, 23, 25]


def test_it_puts_the_rota_before_the_pattern_and_keeps_the_days_before_joining(worker):
    join(worker, group("甲班", ROTATION, "2026-11-01"), "2026-11-13")
    join(worker, None, "2026-11-23")
    plan(worker, {"2026-11-13": "rest", "2026-11-18": OFFICE})
    assert work_dates(worker, "2026-11") == [
        2,
        3,
        4,
        5,
        6,
        9,
        10,
        11,
        12,
        14,
        15,
        16,
        18,
        19,
        20,
        21,
        22,
        *range(23, 28),
    ]


def test_it_counts_a_free_day_only_with_a_punch(worker):
    join(worker, group("兼职", "自由工时"))
    punch(worker, *(f"{date} {clock}" for date in (MONDAY, SATURDAY) for clock in ("10:00", "14:30")))
    expected = {"workDays": 2, "actualDays": 2, "workedHours": 9, "absentDays": 0, "lateTimes": 0, "attention": []}
    assert part(month(worker), expected) == expected
    assert part(day(worker), ["status", "shift", "reason"]) == {
        "status": "normal",
        "shift": "free",
        "reason": "Free hours. In at 10:00, out at 14:30.",
    }
    punch(worker, f"{TUESDAY} 10:00", "2026-12-15 09:00")
    expected = {"workDays": 3, "actualDays": 3, "workedHours": 9, "missingPunches": 1}
    assert part(month(worker), expected) == expected
    assert day(worker, "2026-12-15")["status"] == "normal"


def test_it_holds_nothing_against_unscheduled_days_and_warns(worker):
    join(worker, group("门店"))
    plan(worker, {f"2026-11-{number:02}": "rest" for number in range(1, 21)})
    expected = {"unscheduledDays": 10, "absentDays": 0, "workDays": 0, "fullAttendance": False}
    assert part(month(worker), expected) == expected
    listed = call(worker, "listAttendanceDays", startDate="2026-11-01", endDate="2026-11-30", status="unscheduled")
    assert (listed["total"], listed["items"][0]["date"]) == (10, "2026-11-21")
    for result in (month(worker), call(OPERATOR, "attendanceReport", month="2026-11"), close()):
        [warning] = result["warnings"]
        assert "Unscheduled days: 10, of 周一 (W1)" in warning


def test_it_gives_leave_no_length_until_its_days_are_scheduled(worker):
    join(worker, group("门店"))
    with refused("not scheduled on 2026-12-21 yet"):
        ask(worker, "annual", "2026-12-21")
    assert ask(worker, "sick", "2026-12-21", "2026-12-22")["days"] is None
    plan(worker, {"2026-12-21": OFFICE, "2026-12-22": "rest", "2026-12-28": "20:00-08:00"})
    assert call(worker, "listRequests")["items"][0]["days"] == 1
    assert ask(worker, "annual", "2026-12-28 20:00", "2026-12-29 08:00")["days"] == 1


@pytest.mark.parametrize(
    ("pattern", "work_days", "standard_days"), [(None, 11, 21), (week(6), 13, 25), (ROTATION, 9, 20), ("", 0, 10)]
)
def test_it_gives_a_joiner_the_standard_days_of_the_whole_month(db, pattern, work_days, standard_days):
    joiner = hire("N1", "新人", hire_date=date(2026, 11, 16))
    if pattern is not None:
        join(joiner, group("组", pattern, "2026-11-02" if pattern != ROTATION else "2026-11-01"), "2026-11-16")
    assert part(month(joiner), ["workDays", "standardDays"]) == {"workDays": work_days, "standardDays": standard_days}


@pytest.mark.parametrize(("exported", "standard_days"), [(True, 21), (False, 10)])
def test_it_takes_no_exports_blank_after_the_last_day_for_rest(worker, exported, standard_days):
    amend(worker, end_date=date(2026, 11, 13))
    store_rota(
        OPERATOR, rota_rows(worker, {f"2026-11-{number}": "rest" for number in range(14, 31)}), exported=exported
    )
    assert month(worker)["standardDays"] == standard_days


@pytest.mark.parametrize(
    ("arrival", "expected"),
    [
        ("09:30", {"lateTimes": 1, "lateMinutes": 30, "seriousLateTimes": 0, "actualDays": 1}),
        ("09:31", {"lateTimes": 1, "lateMinutes": 31, "seriousLateTimes": 1, "actualDays": 1}),
        ("14:00", {"lateTimes": 1, "lateMinutes": 240, "seriousLateTimes": 1, "absentDays": 20}),
        ("16:30", {"lateTimes": 0, "lateMinutes": 0, "seriousLateTimes": 0, "actualDays": 0.5, "absentDays": 20.5}),
    ],
)
def test_it_grades_lateness(worker, arrival, expected):
    join(worker, group("办公室", week(5), serious_late_minutes=30, absent_late_minutes=240))
    punch(worker, f"{MONDAY} {arrival}", f"{MONDAY} 18:00")
    assert part(month(worker), expected) == expected
    assert ("half a day absent" in day(worker)["reason"]) == (arrival == "16:30")


def test_it_takes_no_more_for_lateness_than_leave_has_left_of_the_day(worker):
    join(worker, group("办公室", week(5), absent_late_minutes=60))
    record(worker, "personal", f"{MONDAY} 09:00", f"{MONDAY} 16:00")
    punch(worker, f"{MONDAY} 17:30", f"{MONDAY} 18:00")
    expected = {"actualDays": 0, "leaveDays": 0.75, "absentDays": 20.25}
    assert part(month(worker), expected) == expected


@pytest.mark.parametrize(("clocks", "worked"), [((), 0), (("10:00",), 420), (("10:00", "15:00"), 240)])
def test_it_holds_nothing_against_an_excused_day(worker, clocks, worked):
    Excuse.objects.create(employee=worker.employee, date=date(2026, 11, 9), reason="大雪", excused_by="王芳")
    punch(worker, *(f"{MONDAY} {clock}" for clock in clocks))
    expected = {"statuses": ["excused"], "workedMinutes": worked, "excusedBy": "王芳", "excuseReason": "大雪"}
    assert part(day(worker), expected) == expected
    assert day(worker)["reason"].endswith("Excused by 王芳: “大雪”.")
    expected = {"actualDays": 1, "absentDays": 20, "lateTimes": 0, "earlyLeaveTimes": 0, "missingPunches": 0}
    assert part(month(worker), expected) == expected


@pytest.mark.parametrize(
    ("filters", "days"),
    [
        ({"shift": "20:00-08:00"}, [3, 4]),
        ({"shift": "8:00~20:00"}, [1, 2]),
        ({"shift": "休"}, [5]),
        ({"shift": "free"}, [6]),
        ({"status": "worked"}, [2]),
    ],
)
def test_it_lists_days_by_shift_or_by_work(worker, filters, days):
    join(worker, group("甲班", ROTATION, "2026-11-01"))
    plan(worker, {"2026-11-06": "free"})
    punch(worker, "2026-11-02 08:00")
    listed = call(worker, "listAttendanceDays", startDate="2026-11-01", endDate="2026-11-06", **filters)["items"]
    assert [int(each["date"][8:]) for each in listed] == days


def test_it_refuses_to_list_the_days_of_an_unknown_shift(worker):
    with refused("Shift “中班” was not found"):
        call(worker, "listAttendanceDays", shift="中班")
