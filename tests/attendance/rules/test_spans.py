"""Shifts in which each span has its own punches, and shifts of three spans."""

import pytest

from tests.attendance.helpers import MONDAY, day, month, part
from tests.support.attendance import punch, record, work
from tests.support.people import call

pytestmark = pytest.mark.any_database

TWO, THREE = "08:00-12:00,13:30-17:30", "08:00-12:00,13:30-17:30,18:30-21:00"
FAULTS = ("lateTimes", "lateMinutes", "earlyLeaveTimes", "earlyLeaveMinutes", "missingPunches")


def punch_at(user, clocks, when=MONDAY):
    punch(user, *(f"{when} {clock}" for clock in clocks.split()))


def faults(user):
    return (*part(month(user), FAULTS).values(), day(user)["workedMinutes"])


@pytest.mark.parametrize(
    ("hours", "clocks", "expected"),
    [
        (TWO, "07:55 12:02 16:00 17:35", (1, 150, 0, 0, 0, 340)),
        (TWO, "08:00 12:00 13:30 17:30", (0, 0, 0, 0, 0, 480)),
        (TWO, "08:10 11:50 13:35 17:00", (2, 15, 2, 40, 0, 425)),
        (TWO, "08:00 17:30", (0, 0, 0, 0, 2, 0)),
        (TWO, "08:00 12:00", (0, 0, 0, 0, 2, 240)),
        # Two punches inside the break are an out and an in, on whichever side of its middle.
        (TWO, "08:00 12:01 12:20 17:30", (0, 0, 0, 0, 0, 480)),
        (TWO, "08:00 13:00 13:25 17:30", (0, 0, 0, 0, 0, 480)),
        (TWO, "08:00 12:01 12:04 17:30", (0, 0, 0, 0, 1, 240)),
        (TWO, "08:00 12:45 17:30", (0, 0, 0, 0, 1, 240)),
        (THREE, "08:00 12:00 13:30 17:30 18:40 21:00", (1, 10, 0, 0, 0, 620)),
        ("08:00-12:00,12:00-16:00", "08:00 16:00", (0, 0, 0, 0, 0, 480)),
    ],
)
def test_it_judges_each_span(worker, hours, clocks, expected):
    work(worker, hours, every_span=True)
    punch_at(worker, clocks)
    assert faults(worker) == expected
    assert month(worker)["absentDays"] == 20


def test_it_names_each_spans_fault(worker):
    work(worker, TWO, every_span=True)
    punch_at(worker, "08:05 16:00 17:35")
    assert day(worker)["reason"] == (
        "Late by 5 min: in at 08:05, due at 08:00. Missing punch: no clock-out for 12:00. "
        "Late by 150 min: in at 16:00, due at 13:30."
    )
    assert [span["missing"] for span in day(worker)["spans"]] == [["out"], []]


def test_it_needs_two_punches_for_three_spans_unless_asked(worker):
    work(worker, THREE)
    punch_at(worker, "08:00 21:00")
    assert faults(worker) == (0, 0, 0, 0, 0, 630)


@pytest.mark.parametrize(
    ("away", "clocks", "worked"),
    [
        (("personal", "08:00", "12:00"), "12:20 17:30", 240),
        (("personal", "11:00", "12:00"), "08:00 11:01 12:20 17:30", 420),
        (("offsite", "08:00", "12:00"), "13:30 17:30", 480),
        (("offsite", "11:00", "15:00"), "08:00 14:00 14:50 17:30", 480),
    ],
)
def test_it_asks_no_punch_of_what_is_covered(worker, away, clocks, worked):
    work(worker, TWO, every_span=True)
    record(worker, away[0], f"{MONDAY} {away[1]}", f"{MONDAY} {away[2]}")
    punch_at(worker, clocks)
    assert faults(worker) == (0, 0, 0, 0, 0, worked)


def test_it_parts_three_spans_into_the_more_even_halves(worker):
    work(worker, "06:00-08:00,10:00-13:00,15:00-19:00")
    record(worker, "annual", MONDAY, start_half="am")
    assert part(month(worker), ["leaveDays", "leaveHoursByType"]) == {
        "leaveDays": 0.5,
        "leaveHoursByType": {"annual": 5},
    }


def test_it_moves_only_the_ends_of_the_day_for_flexible_hours(worker):
    work(worker, TWO, every_span=True, flex_minutes=30)
    punch_at(worker, "08:20 12:00 13:30 17:40")
    assert faults(worker) == (0, 0, 1, 10, 0, 470)


def test_it_follows_the_day_as_it_goes(worker, now):
    work(worker, TWO, every_span=True)
    now("2026-12-15 14:00")
    assert day(worker, "2026-12-15")["statuses"] == ["notIn"]
    told = []
    for clock in ("08:10", "12:00", "13:25", "17:31"):
        now(f"2026-12-16 {clock}")
        told.append(tuple(part(call(worker, "clockIn"), ["kind", "lateMinutes"]).values()))
    assert told == [("in", 10), ("out", 10), ("in", 0), ("out", 0)]


def test_it_offers_to_correct_the_punch_that_is_missing(worker, client):
    work(worker, TWO, every_span=True)
    punch_at(worker, "08:00 12:00 17:30")
    client.force_login(worker)
    assert 'value="13:30"' in client.get(f"/requests/new/?type=correction&date={MONDAY}").text
