from datetime import date

import pytest

from meetingrooms.availability import schedules
from meetingrooms.rooms import save_room
from tests.meetingrooms.helpers import DAY, MONDAYS, TODAY, at, book, book_mondays, close, dates, hours_of, refusal
from tests.support.people import call
from tests.support.rooms import add_room

pytestmark = pytest.mark.usefixtures("rooms")


def found(user, **arguments):
    return [room["roomId"] for room in call(user, "findAvailableRooms", **arguments)["items"]]


def test_it_finds_the_smallest_free_room_that_fits_first(people):
    add_room("Z1", 9)
    book(people.li)
    assert found(people.li, date=DAY, startTime="11:00", endTime="12:00") == ["A101", "Z1", "A301", "B201"]
    assert found(people.li, date=DAY, startTime="10:30", endTime="12:00", attendees=9) == ["Z1", "B201"]
    assert found(people.li, date=DAY, startTime="21:00", endTime="23:00") == []


def test_it_finds_rooms_with_one_time_or_none(people):
    book(people.li, "08:00-22:00", TODAY, "A101")
    book(people.li, date=TODAY)
    assert (
        found(people.li) == found(people.li, startTime="11:00") == found(people.li, endTime="10:00") == ["A301", "B201"]
    )
    assert found(people.li, startTime="10:00") == found(people.li, endTime="11:00") == ["B201"]
    assert hours_of(call(people.li, "findAvailableRooms")["items"][0]["freeSlots"]) == ["08:00-10:00", "11:00-22:00"]


def test_it_refuses_a_search_that_makes_no_sense(people):
    assert "already over" in refusal(found, people.li, date="2026-03-01").message
    assert "must be after" in refusal(found, people.li, startTime="11:00", endTime="10:00").message


def test_it_matches_equipment_in_either_language(people):
    add_room("C1", 30, "投影仪、白板")
    assert found(people.li, equipment=["投影"]) == found(people.li, equipment="Projector") == ["A301", "B201", "C1"]
    assert found(people.li, equipment=["projector", "白板"]) == ["C1"]


def test_it_offers_no_retired_room(people, rooms):
    booking_id = book(people.li)["bookingId"]
    rooms["A301"].is_active = False
    assert f"still has bookings: A301 {DAY}" in refusal(save_room, people.hr, rooms["A301"]).message
    call(people.li, "cancelBooking", bookingId=booking_id)
    save_room(people.hr, rooms["A301"])
    assert found(people.li) == ["A101", "B201"]
    assert "no longer in use" in refusal(book, people.li).message


def test_it_lists_coming_bookings_or_those_of_given_dates(people, time_machine):
    book_mondays(people.zhang)
    book(people.li, room="A101", date=MONDAYS[2])
    time_machine.move_to(at(f"{MONDAYS[1]} 11:00"))

    def listed(user=people.zhang, **arguments):
        return dates(call(user, "listBookings", **arguments)["items"])

    assert listed() == listed(people.hr, employeeId="张三") == MONDAYS[2:]
    assert listed(startDate=DAY) == listed(endDate=DAY) == [DAY]
    assert listed(startDate=MONDAYS[1], endDate=MONDAYS[2]) == listed(endDate=MONDAYS[2]) == MONDAYS[1:3]
    assert listed(limit=1, offset=1) == MONDAYS[3:]
    assert "before the start" in refusal(listed, startDate=MONDAYS[1], endDate=DAY).message


def test_it_looks_up_anyones_booking_by_its_id(people):
    booking_id = book(people.zhang, subject="Secret", private=True)["bookingId"]
    call(people.zhang, "cancelBooking", bookingId=booking_id)
    (seen,) = call(people.li, "listBookings", bookingId=booking_id)["items"]
    assert (seen["date"], seen["status"], seen["subject"], seen["organizer"]) == (DAY, "cancelled", "", "")
    assert call(people.li, "listBookings", bookingId="none") == {"items": [], "total": 0}


def test_it_reports_hours_and_share_for_each_room(people, rooms):
    book_mondays(people.zhang, "10:00-11:30")
    book(people.zhang, date="2026-04-01")
    book(people.li, "10:00-10:20", "2026-03-07", "B201", private=True)
    call(people.li, "cancelBooking", bookingId=book(people.li, room="A101")["bookingId"])
    close(rooms["A101"], f"{DAY} 00:00", f"{DAY} 12:00")
    report = call(people.wang, "roomUsageReport")
    figures = ("roomId", "bookingCount", "hours", "openHours", "share")
    # March 2026 has 22 working days of 14 hours, and B201 was used on a Saturday too.
    assert [tuple(item[name] for name in figures) for item in report["items"]] == [
        ("A301", 4, 6, 308, 0.0195),
        ("B201", 1, 0.33, 322, 0.001),
        ("A101", 0, 0, 304, 0),
    ]
    assert (report["month"], report["total"]) == ("2026-03", 3)


@pytest.mark.parametrize("more_rooms", [0, 10])
def test_it_reads_in_a_fixed_number_of_queries(people, more_rooms, django_assert_num_queries):
    for number in range(more_rooms):
        book(people.wang, room=add_room(f"R{number}").code)
        book(people.wang, f"{11 + number}:00-{12 + number}:00")
    book(people.zhang)
    with django_assert_num_queries(4):
        assert len(schedules.all_rooms_day(people.li, date(2026, 3, 9))) == 3 + more_rooms
    with django_assert_num_queries(4):
        call(people.manager, "queryRoomSchedule", roomId="A301", date=DAY)
    with django_assert_num_queries(3):
        found(people.li, date=DAY, startTime="10:00", endTime="11:00")
    with django_assert_num_queries(3):
        call(people.zhang, "listBookings")
    for hours in ("08:00-09:00", "09:00-10:00"):
        book(people.zhang, hours, invitees=["李四", "王芳"])
    with django_assert_num_queries(5):
        assert len(call(people.li, "queryRoomSchedule", roomId="A301", date=DAY)["bookings"][1]["invitees"]) == 2
    with django_assert_num_queries(3):
        assert call(people.zhang, "listBookings")["total"] == 3


def test_it_gives_a_rooms_week(people):
    book(people.zhang, date="2026-03-11", subject="Secret", private=True)
    week = call(people.li, "queryRoomSchedule", roomId="A301", date=DAY, endDate="2026-03-15")
    assert [[each["subject"] for each in day["bookings"]] for day in week["days"]] == [[], [], [""], [], [], [], []]
    for last in ("2026-03-08", "2026-04-09"):
        assert (
            "1 to 31 days"
            in refusal(call, people.li, "queryRoomSchedule", roomId="A301", date=DAY, endDate=last).message
        )
