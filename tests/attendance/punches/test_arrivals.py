"""A first punch that is nearer to due-out than to due-in."""

import pytest
from django.template.loader import render_to_string

from attendance.punches import clocking
from tests.attendance.helpers import day, part
from tests.pages.reading import Reader
from tests.support.attendance import amend, group, join, plan, punch, record, work
from tests.support.people import call

pytestmark = pytest.mark.any_database
TODAY = "2026-12-15"
AGAIN = "Punch again on leaving. Alone, this punch would count as a clock-out with no clock-in."


@pytest.fixture
def clock(worker, now, settings):
    settings.LANGUAGE_CODE = "en"

    def clock(time):
        now(f"{TODAY} {time}")
        result = call(worker, "clockIn")
        return result["kind"], result["lateMinutes"], clocking.clock_in(worker, None).note

    return clock


def test_it_is_a_late_in_and_stays_so_with_a_second_punch(worker, clock):
    assert clock("13:35") == clock("13:38") == ("in", 215, AGAIN)
    expected = {"statuses": ["late"], "inTime": f"{TODAY} 13:35", "outTime": None, "lateMinutes": 215}
    assert part(day(worker, TODAY), expected) == expected
    assert clock("18:00") == ("out", 215, "")
    assert day(worker, TODAY)["statuses"] == ["late"]


def test_it_counts_as_the_out_once_the_shift_ends_without_another(worker, clock, now):
    clock("13:35")
    now(f"{TODAY} 18:00")
    expected = {"missing": ["in"], "outTime": f"{TODAY} 13:35", "lateMinutes": 0, "earlyLeaveMinutes": 265}
    assert part(day(worker, TODAY), expected) == expected


def test_it_is_an_out_after_due_out(clock):
    missing = "The clock-in due at 09:00 is missing. If it was forgotten, request a correction."
    assert clock("18:00") == ("out", 0, missing)


@pytest.mark.parametrize(
    ("arrange", "time", "expected"),
    [
        (lambda user: None, "13:30", ("in", 210, "")),
        (lambda user: work(user, "09:00-12:00,13:00-18:00", flex_minutes=30), "13:35", ("in", 185, AGAIN)),
        (lambda user: record(user, "sick", f"{TODAY} 09:00", f"{TODAY} 12:00"), "16:00", ("in", 180, AGAIN)),
        (lambda user: record(user, "sick", f"{TODAY} 13:00", f"{TODAY} 18:00"), "11:00", ("in", 120, AGAIN)),
        (lambda user: record(user, "sick", TODAY), "13:35", ("in", 0, "")),
        (lambda user: plan(user, {TODAY: "free"}), "17:00", ("in", 0, "")),
        (lambda user: amend(user, exempt=True), "13:35", ("in", 0, AGAIN)),
        (lambda user: join(user, group("严", "09:00-18:00", absent_late_minutes=60)), "14:00", ("in", 300, AGAIN)),
        # They have been there since the shift before.
        (lambda user: plan(user, {"2026-12-14": "20:00-08:00", TODAY: "08:00-16:00"}), "15:55", ("out", 0, "")),
    ],
)
def test_it_follows_the_days_own_due_times(worker, clock, arrange, time, expected):
    arrange(worker)
    assert clock(time) == expected


def test_it_goes_by_the_span(worker, clock):
    work(worker, "08:00-12:00,13:30-17:30", every_span=True)
    assert [clock(time) for time in ("10:30", "12:01", "16:00", "17:30")] == [
        ("in", 150, AGAIN),
        ("out", 150, ""),
        ("in", 150, AGAIN),
        ("out", 150, ""),
    ]


def test_it_says_that_a_first_punch_early_in_the_break_opens_no_span(worker, clock):
    work(worker, "08:00-12:00,13:30-17:30", every_span=True)
    note = "The clock-in due at 08:00 is missing. The one due at 13:30 needs a punch of its own."
    assert [clock("12:20"), clock("12:30")] == [("out", 0, note), ("in", 0, "")]


def test_it_words_the_arrival_on_the_pages_and_the_card(people, now):
    punch(people.li, f"{TODAY} 08:55")
    now(f"{TODAY} 13:35")
    page = Reader(people.zhang).post("/attendance/clock/")
    assert page.texts(".notice.success") == [f"Clocked in at 13:35. Minutes late: 215. {AGAIN}"]
    assert page.texts(".clock .badge") == ["Late"]
    card = render_to_string("assistant/cards/clockIn.html", {"result": call(people.zhang, "clockIn") | {"note": AGAIN}})
    assert ("Clocked in 13:35" in card, "215 min late" in card, AGAIN in card) == (True, True, True)
    now(f"{TODAY} 13:40")
    [row] = Reader(people.manager).get("/attendance/today/", status="late").texts(".days summary")
    assert ("张三" in row, "13:35 → –" in row) == (True, True)
