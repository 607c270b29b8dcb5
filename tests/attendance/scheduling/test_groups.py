from datetime import date

import pytest

from attendance.models import AttendanceGroup, GroupMembership, Shift
from attendance.scheduling import groups, shifts
from officeportal.core.errors import PortalError
from tests.attendance.helpers import close, day, month, refused
from tests.support.attendance import OPERATOR, group, join, plan
from tests.support.people import call


@pytest.fixture
def named(db):
    hours = {"白班": "07:00-19:00", "夜班": "20:00-08:00"}
    return {name: shifts.ensure_shift(OPERATOR, each, name=name) for name, each in hours.items()}


def test_it_stores_a_pattern_however_it_is_typed(named):
    assert group("甲班", "白班 ｜ 7:00~19:00| 休息 |REST|自由工时|").pattern == "白班|白班|rest|rest|free"


@pytest.mark.parametrize(
    ("pattern", "options", "cause"),
    [
        ("09:00-17:00|中班|休", {}, "Shift “中班” was not found"),
        ("白班||休", {}, "Day 2 of the pattern is empty"),
        ("夜班|白班|休", {}, "夜班 20:00-08:00 would overlap 白班 07:00-19:00"),
        ("白班|休|夜班", {}, "would overlap"),
        # A make-up day would put the first shift after the night.
        ("白班|夜班|休", {"follows_holidays": True}, "would overlap"),
        ("休|" * 367, {}, "at most 366 days"),
    ],
)
def test_it_refuses_a_bad_pattern_and_stores_nothing(named, pattern, options, cause):
    before = Shift.objects.count()
    with refused(cause):
        group("甲班", pattern, **options)
    assert (AttendanceGroup.objects.count(), Shift.objects.count()) == (0, before)


def test_it_is_hrs_alone(people):
    made = group("甲班")
    for write in (
        lambda: groups.save_group(people.zhang, made),
        lambda: groups.delete_group(people.zhang, made),
        lambda: groups.join_groups(people.zhang, [(people.zhang.employee, made, None)]),
        lambda: groups.save_membership(people.zhang, GroupMembership(employee=people.zhang.employee, group=made)),
    ):
        with pytest.raises(PortalError) as refusal:
            write()
        assert refusal.value.kind == "forbidden"


def test_it_follows_a_shift_that_is_renamed_and_keeps_one_that_is_used(worker, named):
    join(worker, made := group("甲班", "白班|夜班|休", "2026-11-09"))
    night = named["夜班"]
    night.name = "大夜"
    shifts.save_shift(OPERATOR, night)
    made.refresh_from_db()
    assert (made.pattern, day(worker, "2026-11-10")["shift"]) == ("白班|大夜|rest", "大夜")
    with refused("is in the pattern of: 甲班"):
        shifts.delete_shift(OPERATOR, night)
    for name in ("休", "a|b"):
        night.name = name
        with refused("cannot be called"):
            shifts.save_shift(OPERATOR, night)


def test_it_refuses_an_overlap_whichever_edit_brings_it(worker, named):
    made = group("甲班", "白班|夜班|休", "2026-11-09")
    plan(worker, {"2026-11-08": "夜班"})
    with refused("2026-11-08 and 2026-11-09 would overlap"):
        join(worker, made)
    join(worker, made, "2026-11-10")
    with refused("2026-11-10 and 2026-11-11 would overlap"):
        join(worker, group("乙班", "白班"), "2026-11-11")
    with refused("2026-11-13 and 2026-11-14 would overlap"):
        plan(worker, {"2026-11-14": "白班"})
    plan(worker, {"2026-11-20": "夜班", "2026-11-21": "rest", "2026-11-25": "白班"})
    made.pattern = "夜班|休|休"
    with refused("2026-11-24 and 2026-11-25 would overlap"):
        groups.save_group(OPERATOR, made)
    named["夜班"].hours = "06:00-10:00"
    named["白班"].hours = "12:00-07:00"
    shifts.save_shift(OPERATOR, named["夜班"])
    with refused("In the pattern of “甲班”"):
        shifts.save_shift(OPERATOR, named["白班"])


def test_it_tells_people_whose_coming_days_change(worker, named):
    def told():
        return [each["text"].splitlines()[1] for each in call(worker, "listNotifications")["items"]]

    join(worker, made := group("甲班", "白班|休", "2026-12-15"))
    made.serious_late_minutes = 30
    groups.save_group(OPERATOR, made)
    assert told() == []
    made.pattern = "休|白班"
    groups.save_group(OPERATOR, made)
    named["白班"].hours = "08:00-19:00"
    shifts.save_shift(OPERATOR, named["白班"])
    join(worker, None, "2027-01-04")
    assert told() == [
        "2027-01-04 Mon · Rest day → 09:00-12:00,13:00-18:00",
        "2026-12-16 Wed · 白班 07:00-19:00 → 白班 08:00-19:00",
        "2026-12-15 Tue · 白班 07:00-19:00 → Rest day",
    ]


def test_it_keeps_a_closed_month_and_its_group(worker, named):
    join(worker, made := group("甲班", "白班|休", "2026-11-01"), "2026-10-01")
    close()
    before, membership = month(worker), GroupMembership.objects.get()
    other = group("乙班", "夜班")
    for start in ("2026-10-15", "2026-11-30"):
        with refused("2026-11 is closed"):
            join(worker, other, start)
    with refused("2026-11 is closed"):
        groups.delete_membership(OPERATOR, membership)
    membership.start_date = date(2026, 12, 1)
    with refused("2026-11 is closed"):
        groups.save_membership(OPERATOR, membership)
    assert (join(worker, made, "2026-11-15"), join(worker, other, "2026-12-01")) == ("unchanged", "created")
    made.name, made.pattern = "一组", "白班"
    groups.save_group(OPERATOR, made)
    assert (month(worker), before["group"], month(worker, "2026-10")["workDays"]) == (before, "甲班", 31)
