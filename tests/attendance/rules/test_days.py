"""A day's result, rule by rule."""

from datetime import date

import pytest
from django.utils import translation

from tests.attendance.helpers import MONDAY, SATURDAY, TUESDAY, day, month, part
from tests.support.attendance import amend, plan, punch, record, set_policy, work
from tests.support.people import call

HOURS = "09:00-12:00,13:00-18:00"
TODAY = "2026-12-15"


def on(when, clocks):
    return [f"{when} {clock}" for clock in clocks.split()]


def away(user, type, hours, when=MONDAY):
    record(user, type, *on(when, hours.replace("-", " ")))


def outcome(user, when=MONDAY):
    found = day(user, when)
    return found["lateMinutes"], found["earlyLeaveMinutes"], found["missing"]


def owner_of(user, moment):
    punch(user, moment)
    days = call(user, "listAttendanceDays", startDate="2026-11-07", endDate="2026-11-17")["items"]
    [owner] = [each["date"] for each in days if moment in [seen["time"] for seen in each["punches"]]]
    return owner


@pytest.mark.parametrize(
    ("rota", "overtime", "opening", "opens_at", "minute_before"),
    [
        ({}, None, TUESDAY, "11-10 05:00", "11-10 04:59"),
        ({TUESDAY: "02:00-10:00"}, None, TUESDAY, "11-09 22:00", "11-09 21:59"),
        ({MONDAY: "22:00-07:00"}, None, TUESDAY, "11-10 08:00", "11-10 07:59"),
        ({MONDAY: "21:00-09:00"}, None, TUESDAY, "11-10 09:00", "11-10 08:59"),
        ({}, None, SATURDAY, "11-14 05:00", "11-14 04:59"),
        ({"2026-11-13": "19:30-07:30"}, None, SATURDAY, "11-14 11:30", "11-14 11:29"),
        ({}, ("11-13 18:00", "11-14 07:00"), SATURDAY, "11-14 08:00", "11-14 07:59"),
        ({}, ("11-09 18:00", "11-10 04:30"), TUESDAY, "11-10 05:30", "11-10 05:29"),
        ({}, ("11-09 18:00", "11-10 08:00"), TUESDAY, "11-10 08:30", "11-10 08:29"),
        ({}, ("11-13 18:00", "11-14 18:00"), SATURDAY, "11-14 05:00", "11-14 04:59"),
        ({}, ("11-10 06:00", "11-10 09:00"), TUESDAY, "11-10 05:00", "11-10 04:59"),
    ],
)
def test_it_opens_a_day_at_its_minute(worker, rota, overtime, opening, opens_at, minute_before):
    plan(worker, rota)
    if overtime:
        record(worker, "overtime", *(f"2026-{moment}" for moment in overtime))
    assert owner_of(worker, f"2026-{opens_at}") == opening
    assert (date.fromisoformat(opening) - date.fromisoformat(owner_of(worker, f"2026-{minute_before}"))).days == 1


@pytest.mark.parametrize(
    ("clocks", "expected"),
    [
        ("09:00:59 18:00:00", (0, 0, [])),
        ("09:01 17:59:59", (1, 1, [])),
        ("12:30 18:00", (180, 0, [])),
        ("13:10 18:00", (190, 0, [])),
        ("08:50 11:30", (0, 330, [])),
        ("09:10 09:14", (10, 0, ["out"])),
        ("09:10 09:15", (10, 465, [])),
        ("08:30 09:00", (0, 0, ["out"])),
        ("18:00 21:00", (0, 0, ["in"])),
        ("17:58 18:01", (0, 0, ["in"])),
        ("13:30", (210, 0, ["out"])),
        ("13:31", (0, 269, ["in"])),
    ],
)
def test_it_reads_in_and_out(worker, clocks, expected):
    punch(worker, *on(MONDAY, clocks))
    assert outcome(worker) == expected


@pytest.mark.parametrize(
    ("options", "leave", "clocks", "expected"),
    [
        ({"grace_minutes": 10}, None, "09:10 18:00", (0, 0, [])),
        ({"grace_minutes": 10}, None, "09:11 17:55", (11, 5, [])),
        ({"flex_minutes": 30}, None, "09:20 18:20", (0, 0, [])),
        ({"flex_minutes": 30}, None, "09:20 18:05", (0, 15, [])),
        ({"flex_minutes": 30}, None, "08:40 17:40", (0, 0, [])),
        ({"flex_minutes": 30}, None, "08:00 17:20", (0, 10, [])),
        ({"flex_minutes": 30}, None, "09:45 18:30", (15, 0, [])),
        ({"flex_minutes": 30}, "16:00-18:00", "09:20 16:00", (0, 0, [])),
        ({"flex_minutes": 30}, "16:00-18:00", "08:30 15:30", (0, 30, [])),
        ({}, "09:00-11:00", "13:10 18:00", (70, 0, [])),
        ({}, "10:00-11:00", "11:30 18:00", (90, 0, [])),
        ({}, "13:00-18:00", "08:50 12:00", (0, 0, [])),
        ({}, "13:00-18:00", "08:50", (0, 0, ["out"])),
        ({"check_next_to_leave": False}, "13:00-18:00", "08:50", (0, 0, [])),
        ({"check_next_to_leave": False}, "13:00-18:00", "09:05 11:00", (5, 0, [])),
        ({"check_next_to_leave": False}, "09:00-12:00", "14:00 17:50", (0, 10, [])),
    ],
)
def test_it_follows_the_shifts_options_and_leave(worker, options, leave, clocks, expected):
    work(worker, HOURS, **options)
    if leave:
        away(worker, "personal", leave)
    punch(worker, *on(MONDAY, clocks))
    assert outcome(worker) == expected


def test_it_wants_no_punch_where_two_shifts_touch(worker):
    plan(worker, {MONDAY: "21:00-09:00"})
    punch(worker, f"{MONDAY} 20:55", f"{TUESDAY} 18:00")
    assert outcome(worker) == outcome(worker, TUESDAY) == (0, 0, [])
    assert part(month(worker), ["actualDays", "missingPunches"]) == {"actualDays": 2, "missingPunches": 0}


@pytest.mark.parametrize(
    ("requests", "leave", "absent"),
    [
        ([("personal", "09:00-12:00")], {"personal": 0.38}, 20.63),
        ([("personal", "11:00-14:00")], {"personal": 0.25}, 20.75),
        ([("sick", "08:00-20:00")], {"sick": 1}, 20),
        ([("annual", "09:00-09:30")], {"annual": 0.5}, 20.5),
        ([("annual", "09:00-14:00")], {"annual": 0.5}, 20.5),
        ([("annual", "09:00-14:01")], {"annual": 1}, 20),
        ([("annual", "11:30-13:45")], {"annual": 0.5}, 20.5),
        ([("annual", "13:00-18:00"), ("personal", "09:00-12:00")], {"annual": 0.5, "personal": 0.5}, 20),
        ([("annual", "09:00-12:00"), ("sick", "13:00-18:00")], {"annual": 0.5, "sick": 0.5}, 20),
        ([("annual", "09:00-12:00"), ("sick", "16:00-18:00")], {"annual": 0.5, "sick": 0.25}, 20.25),
    ],
)
def test_it_takes_leave_by_the_hour_or_in_halves(worker, requests, leave, absent):
    for request in requests:
        away(worker, *request)
    assert part(month(worker), ["leaveByType", "absentDays"]) == {"leaveByType": leave, "absentDays": absent}


def test_it_rounds_a_month_once(worker):
    for when in (MONDAY, TUESDAY, "2026-11-11"):
        away(worker, "personal", "17:00-18:00", when)
    assert (day(worker)["leaveDays"], month(worker)["leaveDays"]) == (0.13, 0.38)


def test_it_counts_offsite_work_as_attendance(worker):
    record(worker, "offsite", MONDAY)
    away(worker, "offsite", "09:00-15:00", TUESDAY)
    assert day(worker)["statuses"] == ["offsite"]
    assert part(day(worker, TUESDAY), ["dueIn", "missing"]) == {"dueIn": f"{TUESDAY} 15:00", "missing": ["in", "out"]}
    assert part(month(worker), ["actualDays", "leaveDays"]) == {"actualDays": 2, "leaveDays": 0}


def test_it_judges_today_only_once_due_out_has_passed(worker, now):
    seen = {}
    for clock in ("09:00", "09:01", "17:59", "18:00"):
        now(f"{TODAY} {clock}")
        seen[clock] = day(worker, TODAY)["status"]
    assert seen == {"09:00": "upcoming", "09:01": "notIn", "17:59": "notIn", "18:00": "absent"}

    punch(worker, *on(TODAY, "09:05 12:01"))
    assert outcome(worker, TODAY) == (5, 300, [])
    now(f"{TODAY} 17:59")
    assert outcome(worker, TODAY) == (5, 0, [])
    figures = {"workDays": 23, "actualDays": 1, "absentDays": 10}
    assert part(month(worker, "2026-12"), figures) == figures


def test_it_waits_for_flexible_hours_before_calling_someone_not_in(worker, now):
    work(worker, HOURS, flex_minutes=60)
    assert day(worker, TODAY)["status"] == "upcoming"
    now(f"{TODAY} 10:01")
    assert day(worker, TODAY)["status"] == "notIn"
    punch(worker, f"{TODAY} 10:01")
    assert day(worker, TODAY)["reason"] == (
        "Late by 1 min: in at 10:01, due at 10:00. The due times allow for flexible hours."
    )


def test_it_never_asks_an_exempt_employee_to_punch(worker):
    amend(worker, exempt=True)
    punch(worker, f"{MONDAY} 11:00")
    record(worker, "annual", TUESDAY)
    expected = {"actualDays": 20, "leaveDays": 1, "absentDays": 0, "lateTimes": 0, "missingPunches": 0, "attention": []}
    assert part(month(worker), expected) == expected
    assert day(worker, TODAY)["status"] == "upcoming"


def test_it_counts_nothing_before_attendance_starts_or_after_the_last_day(worker):
    punch(worker, f"{MONDAY} 10:00", "2026-11-26 10:00")
    record(worker, "overtime", *on(SATURDAY, "09:00 12:00"))
    set_policy(attendance_start=date(2026, 11, 23))
    amend(worker, end_date=date(2026, 11, 25))
    expected = {"workDays": 3, "absentDays": 3, "lateTimes": 0, "overtimeHours": 0}
    assert part(month(worker), expected) == expected
    assert month(worker, "2026-10")["workDays"] == month(worker, "2026-12")["workDays"] == 0


def test_it_keeps_wall_clock_hours_across_daylight_saving(worker, settings):
    settings.TIME_ZONE, settings.HOLIDAY_COUNTRY = "Europe/Berlin", "DE"
    plan(worker, {"2026-10-24": "22:00-06:00"})
    punch(worker, "2026-10-24 21:55", "2026-10-25 01:00")
    assert part(day(worker, "2026-10-24"), ["dueOut", "earlyLeaveMinutes"]) == {
        "dueOut": "2026-10-25 06:00",
        "earlyLeaveMinutes": 360,
    }


def test_it_explains_a_day_with_the_facts_behind_it(worker):
    punch(worker, f"{MONDAY} 13:12")
    record(worker, "annual", MONDAY, start_half="am")
    record(worker, "correction", f"{MONDAY} 18:00")
    record(worker, "correction", f"{MONDAY} 13:00", status="rejected")
    record(worker, "sick", TUESDAY)
    found = day(worker)
    assert found["reason"] == "Late by 12 min: in at 13:12, due at 13:00. Annual leave: 0.5 days."
    assert [(each["time"][11:], each["source"]) for each in found["punches"]] == [
        ("13:12", "clock"),
        ("18:00", "correction"),
    ]
    assert [(each["type"], each["status"]) for each in found["requests"]] == [
        ("annual", "approved"),
        ("correction", "approved"),
        ("correction", "rejected"),
    ]
    with translation.override("zh-hans"):
        assert day(worker)["reason"] == "迟到 12 分钟：13:12 打卡，应于 13:00 上班。年假 0.5 天。"
