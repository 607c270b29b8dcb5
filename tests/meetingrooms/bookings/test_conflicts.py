import pytest

from tests.meetingrooms.helpers import DAY, MONDAYS, book, book_mondays, close, free, live, refusal, schedule
from tests.support.people import call
from tests.support.rooms import add_room

pytestmark = pytest.mark.usefixtures("rooms")


def offers(error):
    return ["{roomId} {date} {startTime}-{endTime}".format(**each) for each in error.details["alternatives"]]


def test_it_names_the_clash_the_nearest_slots_and_rooms_that_fit(people):
    book(people.li, "09:30-10:45")
    error = refusal(book, people.zhang, attendees=10)
    assert (error.kind, error.message) == (
        "conflict",
        f"Conflict in A301: {DAY} 09:30–10:45 is already booked. "
        "Nearest free slots in this room: 10:45–11:45, 08:30–09:30. "
        "Other rooms that fit and are free then: B201 长江 (20 seats).",
    )
    assert offers(error) == [f"A301 {DAY} 10:45-11:45", f"A301 {DAY} 08:30-09:30", f"B201 {DAY} 10:00-11:00"]


def test_it_offers_only_what_can_be_booked(people):
    book(people.li, "08:30-10:30")
    book(people.li, room="B201")
    alternatives = refusal(book, people.zhang).details["alternatives"]
    for alternative in alternatives:
        call(people.zhang, "bookMeetingRoom", **alternative)
    assert [each["roomId"] for each in alternatives] == ["A301", "A101"]


def test_it_offers_the_next_working_days_when_the_day_is_full(people):
    book(people.li, "08:00-22:00", "2026-03-13", "B201")
    error = refusal(book, people.zhang, date="2026-03-13", room="B201", attendees=15)
    assert offers(error) == [f"B201 2026-03-{day} 10:00-11:00" for day in (16, 17, 18)]
    assert "No other room" in error.message


def test_it_offers_a_series_what_is_free_on_all_its_dates(people):
    book(people.li, "10:30-11:30", MONDAYS[2])
    book(people.li, "08:00-09:45", MONDAYS[1])
    book(people.li, date=MONDAYS[3], room="B201")
    assert offers(refusal(book_mondays, people.zhang)) == [f"A301 {DAY} 11:30-12:30", f"A101 {DAY} 10:00-11:00"]


def test_it_keeps_a_buffer_on_both_sides(people):
    add_room("BUF", buffer_minutes=15)
    book(people.li, room="BUF")
    assert free(people.li, room="BUF") == ["08:00-09:45", "11:15-22:00"]
    for hours in ("11:14-12:00", "09:00-09:46"):
        assert "10:00–11:00 is booked, with 15 minutes" in refusal(book, people.zhang, hours, room="BUF").message
    book(people.zhang, "11:15-12:00", room="BUF")


def test_it_closes_a_room_across_days(people, rooms):
    close(rooms["A301"], f"{DAY} 14:00", "2026-03-11 09:00", reason="装修")
    assert [free(people.li, day) for day in (DAY, "2026-03-10", "2026-03-11")] == [["08:00-14:00"], [], ["09:00-22:00"]]
    assert schedule(people.li)["closures"] == [{"startTime": "14:00", "endTime": "24:00", "reason": "装修"}]
    assert "14:00–24:00 is closed (装修)" in refusal(book, people.li, "13:00-14:30").message
    assert free(people.li, room="A101") == ["08:00-22:00"]


def test_it_closes_every_room_at_once(people):
    close(None, f"{DAY} 00:00", f"{DAY} 12:00")
    assert call(people.li, "findAvailableRooms", date=DAY, startTime="10:00", endTime="11:00")["items"] == []


def test_it_cancels_bookings_for_a_closure_only_when_told_to(people, rooms):
    for room, hours in (("A301", "09:00-10:00"), ("A301", "10:00-11:00"), ("A101", "10:00-11:00")):
        book(people.li, hours, room=room)
    closure = rooms["A301"], f"{DAY} 10:00", f"{DAY} 12:00"
    assert f"closure: A301 {DAY} 10:00–11:00. Move" in refusal(close, *closure).message
    close(*closure, cancels_bookings=True)
    assert live() == [f"A301 {DAY} 09:00-10:00", f"A101 {DAY} 10:00-11:00"]
