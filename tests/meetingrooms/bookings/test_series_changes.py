"""Series on several weekdays, and what later changes do to meetings that differ from the rest."""

from datetime import date, timedelta
from importlib import import_module
from itertools import combinations
from types import SimpleNamespace

import pytest
from dateutil.rrule import WEEKLY, rrule
from django.apps import apps
from django.db import connection

from meetingrooms.bookings.recurrence import series_dates
from meetingrooms.models import Booking
from tests.meetingrooms.helpers import (
    DAY,
    MONDAYS,
    at,
    book,
    book_mondays,
    close,
    dates,
    ids,
    live,
    refusal,
    told,
    update,
)
from tests.support.people import call

pytestmark = pytest.mark.usefixtures("rooms")


def days():
    return [f"{booking.date:%m-%d}" for booking in Booking.objects.live()]


def causes(result):
    return {each["date"][5:]: each["cause"] for each in result["skipped"]}


def book_twice_a_week(user, **more):
    return book(user, **{"repeat": "weekly", "weekdays": ["Thu", "tue"], "repeatUntil": "2026-03-19"} | more)


def test_it_repeats_on_several_weekdays_from_a_date_that_is_none_of_them(people):
    booked = book_twice_a_week(people.zhang)
    assert days() == ["03-10", "03-12", "03-17", "03-19"]
    assert (booked["weekdays"], booked["repeatText"]) == (["tue", "thu"], "Every Tuesday, Thursday")


def test_it_gives_the_dates_of_an_icalendar_rule_on_weekdays():
    until = date(2026, 4, 30)
    for weekdays in combinations(range(7), 3):
        for first in (date(2026, 3, 2) + timedelta(each) for each in weekdays):
            for repeat, interval in (("weekly", 1), ("biweekly", 2)):
                expected = [each.date() for each in rrule(WEEKLY, first, interval, 0, until=until, byweekday=weekdays)]
                assert list(series_dates(first, repeat, until, weekdays)) == expected


def test_it_counts_alternate_weeks_from_the_first_meeting(people):
    book_twice_a_week(people.zhang, date="2026-03-06", repeat="biweekly", repeatUntil="2026-03-25")
    assert days() == ["03-10", "03-12", "03-24"]


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ({"repeat": "monthly"}, "Weekdays go with"),
        ({"repeat": None}, "Weekdays go with"),
        ({"repeatUntil": DAY}, "None of"),
    ],
)
def test_it_refuses_weekdays_that_cannot_be_meant(people, arguments, cause):
    assert cause in refusal(book_twice_a_week, people.zhang, **arguments).message


def test_it_moves_one_weekday_of_several_and_goes_on_with_it(people):
    thursday = ids(book_twice_a_week(people.zhang))[1]
    assert (
        "already meets on Tuesday" in refusal(update, people.zhang, thursday, date="2026-03-10", scope="series").message
    )
    moved = update(people.zhang, thursday, date="2026-03-13", scope="series", repeatUntil="2026-03-27")
    assert (moved["weekdays"], days()) == (["tue", "fri"], ["03-10", "03-13", "03-17", "03-20", "03-24", "03-27"])


@pytest.mark.parametrize(
    ("moved_to", "named", "chosen", "expected"),
    [
        ("03-20", 0, "03-10", ["03-10", "03-20", "03-24", "03-31"]),
        ("03-20", 0, "03-13", ["03-13", "03-20", "03-27", "04-03"]),
        # Its place is another's new one, so it joins the new day in its own week.
        ("03-13", 0, "03-13", ["03-13", "03-20", "03-27", "04-03"]),
        ("03-20", 1, "03-18", ["03-11", "03-18", "03-25", "04-01"]),
        ("03-13", 1, "03-17", ["03-10", "03-17", "03-24", "03-31"]),
        ("03-13", 1, "03-10", ["03-10", "03-17", "03-24", "03-31"]),
        ("03-21", 0, "03-10", ["03-10", "03-21", "03-24", "03-31"]),
    ],
)
def test_it_loses_no_moved_meeting_when_the_series_changes_its_weekday(people, moved_to, named, chosen, expected):
    series = ids(book_mondays(people.zhang))
    update(people.zhang, series[1], date=f"2026-{moved_to}")
    assert update(people.zhang, series[named], date=f"2026-{chosen}", scope="series")["skipped"] == []
    assert days() == expected


@pytest.mark.parametrize("weekdays", [None, ["mon"]])
def test_it_puts_a_series_with_two_halves_on_one_weekday(people, weekdays):
    series = ids(book_mondays(people.zhang, weekdays=weekdays))
    update(people.zhang, series[2], date="2026-03-24", scope="following")
    update(people.zhang, series[0], date="2026-03-11", scope="series", repeatUntil="2026-04-09")
    assert days() == ["03-11", "03-18", "03-25", "04-01", "04-08"]


def test_it_moves_a_monthly_series_from_a_meeting_that_was_put_into_another_month(people):
    series = ids(book(people.zhang, date="2026-06-30", repeat="monthly", repeatUntil="2026-07-31"))
    update(people.zhang, series[0], date="2026-07-02")
    update(people.zhang, series[0], date="2026-07-03", scope="series")
    assert days() == ["06-03", "07-03"]


def test_it_adds_only_the_new_dates_when_a_series_is_booked_again(people):
    series = ids(book_mondays(people.zhang, invitees=["李四"], private=True, attendees=3))
    call(people.zhang, "cancelBooking", bookingId=series[1])
    update(people.zhang, series[2], date="2026-03-27")
    update(people.zhang, series[3], startTime="15:00", endTime="16:00")
    longer = book(people.zhang, repeat="weekly", repeatUntil="2026-04-13")
    assert causes(longer) == {"03-16": "cancelled", "03-23": "moved", "03-30": "moved", "04-06": "dayOff"}
    assert days() == ["03-09", "03-27", "03-30", "04-13"]
    added = call(people.li, "listBookings")["items"][-1]
    assert (added["date"], added["private"], added["attendees"]) == ("2026-04-13", True, 3)


def test_it_keeps_a_cancelled_week_free_on_the_new_weekday(people):
    series = ids(book_mondays(people.zhang))
    call(people.zhang, "cancelBooking", bookingId=series[1])
    update(people.zhang, series[0], date="2026-03-10", scope="series")
    book(people.zhang, date="2026-03-10", repeat="weekly", repeatUntil="2026-04-07")
    assert days() == ["03-10", "03-24", "03-31", "04-07"]


def test_it_books_a_series_afresh_once_all_of_it_was_cancelled(people):
    call(people.zhang, "cancelBooking", bookingId=book_mondays(people.zhang)["bookingId"], scope="series")
    assert dates(book_mondays(people.zhang)["occurrences"]) == MONDAYS


def test_it_moves_the_end_both_ways_and_tells_once_each_time(people):
    series = ids(book_mondays(people.zhang, subject="周会", invitees=["李四"]))
    told(people.li)
    shorter = update(people.zhang, series[3], repeatUntil="2026-03-20")
    assert (shorter["date"], causes(shorter)) == (DAY, {"03-23": "cancelled", "03-30": "cancelled"})
    update(people.zhang, series[0], repeatUntil="2026-04-13")
    assert days() == ["03-09", "03-16", "03-23", "03-30", "04-13"]
    assert update(people.zhang, series[0], repeatUntil="2026-04-14")["changed"] is False
    assert [each[0] for each in told(people.li)] == ["meetingCancelled", "meetingInvited"]


def test_it_extends_like_the_usual_meeting_and_not_like_an_exception(people):
    series = ids(book_mondays(people.zhang, subject="Secret", private=True))
    update(people.zhang, series[3], date="2026-04-01", roomId="A101", invitees=["李四"])
    assert update(people.hr, series[0], repeatUntil="2026-04-13")["subject"] == ""
    added = call(people.zhang, "listBookings")["items"][-1]
    assert [added[name] for name in ("date", "roomId", "subject", "invitees")] == ["2026-04-13", "A301", "Secret", []]
    assert call(people.hr, "listBookings", bookingId=added["bookingId"])["items"][0]["subject"] == ""


@pytest.mark.parametrize(("today", "scope"), [("2026-03-02", "following"), ("2026-03-25", "series")])
def test_it_extends_with_a_change_that_reached_only_the_last_meeting(people, time_machine, today, scope):
    last = ids(book_mondays(people.zhang, invitees=["李四"]))[-1]
    time_machine.move_to(at(f"{today} 12:00"))
    update(people.zhang, last, endTime="12:00", invitees=[], repeatUntil="2026-04-13", scope=scope)
    assert (live()[-1], Booking.objects.last().invitees) == ("A301 2026-04-13 10:00-12:00", [])


def test_it_gives_a_single_booking_nothing_of_the_meeting_that_left_its_slot(people):
    update(people.zhang, book_mondays(people.zhang, invitees=["李四"], private=True)["bookingId"], date="2026-03-13")
    single = book(people.zhang)
    assert (single["repeat"], single["invitees"], single["private"]) == (None, [], False)


def test_it_keeps_someone_who_declined_the_series_out_of_its_new_dates(people):
    first = book_mondays(people.zhang, invitees=["李四"])["bookingId"]
    call(people.li, "declineBooking", bookingId=first, scope="series")
    update(people.zhang, first, repeatUntil="2026-04-13")
    assert call(people.li, "listBookings")["total"] == 0


def test_it_extends_all_or_nothing_unless_told_to_skip(people, rooms):
    first = book_mondays(people.zhang)["bookingId"]
    book(people.li, date="2026-04-13")
    close(rooms["A301"], "2026-04-20 00:00", "2026-04-21 00:00")
    before, change = live(), {"repeatUntil": "2026-04-27", "endTime": "11:30", "scope": "series"}
    assert (refusal(update, people.zhang, first, **change).kind, live()) == ("conflict", before)
    longer = update(people.zhang, first, **change, skipConflicts=True)
    assert causes(longer) == {"04-06": "dayOff", "04-13": "conflict", "04-20": "closure"}
    assert live()[-1] == "A301 2026-04-27 10:00-11:30"


@pytest.mark.parametrize(
    ("until", "cause"), [("2026-03-03", "Cancel the series instead"), ("2028-01-01", "too far ahead")]
)
def test_it_refuses_an_end_that_cannot_be(people, until, cause):
    assert cause in refusal(update, people.zhang, book_mondays(people.zhang)["bookingId"], repeatUntil=until).message
    single = book(people.zhang, "15:00-16:00")["bookingId"]
    assert "not part of a series" in refusal(update, people.zhang, single, repeatUntil=until).message
    assert len(live()) == 5


def test_it_says_where_each_meeting_is_and_in_which_room_one_clashes(people):
    series = ids(book_mondays(people.zhang))
    update(people.zhang, series[1], roomId="A101", scope="following")
    moved = update(people.zhang, series[0], endTime="11:30", scope="series")
    assert [(each["roomId"], each["endTime"]) for each in moved["occurrences"]] == [
        (room, "11:30") for room in ("A301", "A101", "A101", "A101")
    ]
    book(people.li, "11:30-12:00", MONDAYS[2], "A101")
    message = refusal(update, people.zhang, series[0], endTime="12:00", scope="series").message
    assert message.startswith(f"Conflict in A101: {MONDAYS[2]}")


def test_it_stores_another_head_count_and_clears_one(people):
    booking_id = book(people.zhang, attendees=3)["bookingId"]
    again = [book(people.zhang, **more) for more in ({"attendees": 5}, {})]
    assert [(each["bookingId"], each["attendees"], each["changed"]) for each in again] == [
        (booking_id, 5, True),
        (booking_id, 5, False),
    ]
    assert update(people.zhang, booking_id, attendees=0)["attendees"] is None


@pytest.mark.parametrize("move", [{"roomId": "A101"}, {"startTime": "11:00", "endTime": "12:00"}])
def test_it_never_offers_a_booking_its_own_slot(people, move):
    booking_id = book(people.zhang)["bookingId"]
    book(people.li, room="A101")
    book(people.li, "11:00-12:00")
    offers = refusal(update, people.zhang, booking_id, **move).details["alternatives"]
    assert offers
    assert {"roomId": "A301", "date": DAY, "startTime": "10:00", "endTime": "11:00"} not in offers


def test_it_finds_the_meetings_that_an_earlier_release_moved_alone(people, time_machine):
    series = ids(book_mondays(people.zhang))
    for booking_id, day, scope in (
        (series[0], "03-10", "series"),
        (series[1], "03-20", "this"),
        (series[2], "03-25", "this"),
    ):
        time_machine.shift(5)
        update(people.zhang, booking_id, date=f"2026-{day}", scope=scope)
    expected = list(Booking.objects.values_list("moved_from", flat=True))
    Booking.objects.update(moved_from=None)
    migration = import_module("meetingrooms.migrations.0005_find_moved_meetings")
    migration.find_moved(apps, SimpleNamespace(connection=connection))
    found = list(Booking.objects.values_list("moved_from", flat=True))
    assert found == expected == [None, date(2026, 3, 17), date(2026, 3, 24), None]
