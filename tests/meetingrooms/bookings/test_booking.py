from datetime import date, time

import pytest

from meetingrooms.bookings.creating import record_booking
from meetingrooms.models import Booking
from tests.meetingrooms.helpers import DAY, TODAY, at, book, free, hours_of, live, refusal, schedule
from tests.support.people import call
from tests.support.rooms import add_room

pytestmark = pytest.mark.usefixtures("rooms")


def test_it_books_and_shows_the_booking_to_everyone(people):
    booked = book(people.zhang, "9:00-１０：３０", "2026年3月9日", "a301", subject=" 周会 ", attendees=12)
    expected = {"startTime": "09:00", "endTime": "10:30", "subject": "周会", "organizer": "张三", "attendees": 12}
    assert booked.items() >= (expected | {"roomId": "A301", "date": DAY, "skipped": []}).items()
    assert booked["occurrences"] == [
        {name: booked[name] for name in ("bookingId", "date", "roomId", "startTime", "endTime")}
    ]
    (seen,) = schedule(people.wang)["bookings"]
    assert seen.items() >= (expected | {"bookingId": booked["bookingId"], "canChange": False}).items()
    assert free(people.wang) == ["08:00-09:00", "10:30-22:00"]


def test_it_tells_who_may_change_a_booking(people):
    book(people.zhang)
    users = (people.zhang, people.manager, people.hr, people.admin)
    assert [schedule(user)["bookings"][0]["canChange"] for user in users] == [True, False, True, True]


def test_it_lets_bookings_touch_and_drops_seconds(people):
    for hours in ("10:00-11:00:30", "11:00:10-12:00", "09:00-10:00"):
        book(people.zhang, hours)
    assert free(people.li) == ["08:00-09:00", "12:00-22:00"]


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ({"hours": "11:00-10:00"}, "must be after the start time"),
        ({"hours": "10:00-10:00"}, "must be after the start time"),
        ({"hours": "07:59-09:00"}, "outside the opening hours of A301, which are 08:00–22:00"),
        ({"hours": "21:00-22:01"}, "outside the opening hours"),
        ({"hours": "21:00-24:00"}, "21:00–24:00 is outside"),
        ({"date": "2026-03-01"}, "already over"),
        ({"date": "2027-03-04"}, "366 days ahead, up to 2027-03-03"),
        ({"date": "2026-02-30"}, "does not exist"),
        ({"attendees": 13}, "capacity of A301 is 12, too small for 13"),
        ({"room": "Z9"}, "Room “Z9” was not found. The rooms are: A101, A301, B201 长江."),
        ({"room": ""}, "was not found"),
        ({"organizerId": "E10087"}, "Only HR"),
    ],
)
def test_it_refuses_with_the_cause(people, arguments, cause):
    assert cause in refusal(book, people.zhang, **arguments).message
    assert live() == []


def test_it_books_right_up_to_each_limit(people):
    book(people.zhang, "08:00-22:00", "2027-03-03", attendees=12)
    assert live() == ["A301 2027-03-03 08:00-22:00"]


def test_it_starts_todays_slots_now_and_books_a_meeting_that_has_begun(people, time_machine):
    time_machine.move_to(at(f"{TODAY} 10:05:40"), tick=False)
    assert hours_of(call(people.li, "queryRoomSchedule", roomId="A301")["freeSlots"]) == ["10:05-22:00"]
    assert "already over" in refusal(book, people.li, "09:00-10:05", TODAY).message
    book(people.li, "10:00-11:00", TODAY)
    assert free(people.li, TODAY) == ["11:00-22:00"]


@pytest.mark.parametrize(("day", "note"), [("2026-03-01", "are over"), ("2027-03-04", "too far ahead")])
def test_it_says_why_a_date_has_no_free_slots(people, day, note):
    assert free(people.li, day) == []
    assert note in schedule(people.li, day)["note"]


def test_it_books_until_midnight_in_a_room_that_never_closes(people):
    add_room("LAB", opens_at=time(), closes_at=time())
    assert book(people.zhang, "23:00-24:00", room="LAB")["endTime"] == "24:00"
    book(people.li, "00:00-01:00", "2026-03-10", "LAB")
    assert refusal(book, people.li, "23:30-23:45", room="LAB").kind == "conflict"
    assert (free(people.li, room="LAB"), free(people.li, "2026-03-10", "LAB")) == (["00:00-23:00"], ["01:00-24:00"])


def test_it_answers_the_same_request_with_the_same_booking(people):
    first, again = book(people.zhang, subject="Review"), book(people.zhang, subject="Review")
    assert again == first | {"changed": False}
    assert len(live()) == 1


def test_it_takes_no_other_request_for_a_repeat(people):
    book(people.zhang, subject="Review")
    others = [(people.li, {}), (people.zhang, {"subject": "Other"}), (people.zhang, {"private": True})]
    assert {refusal(book, user, **{"subject": "Review"} | more).kind for user, more in others} == {"conflict"}


def test_it_books_anew_what_was_cancelled(people):
    first = book(people.zhang)["bookingId"]
    call(people.zhang, "cancelBooking", bookingId=first)
    assert book(people.zhang)["bookingId"] != first


def test_it_lets_hr_book_for_someone_and_anyone_name_themselves(people):
    book(people.hr, organizerId="李四")
    book(people.li, "11:00-12:00", organizerId="e10087")
    assert [each["organizerId"] for each in call(people.li, "listBookings")["items"]] == ["E10087", "E10087"]


def test_it_serves_a_superuser_with_no_employee_record(people):
    booked = book(people.admin)
    shown = call(people.admin, "listBookings")["items"] + schedule(people.li)["bookings"]
    assert [(each["organizer"], each["organizerId"]) for each in shown] == [("admin", "")] * 2
    assert call(people.admin, "cancelBooking", bookingId=booked["bookingId"])["cancelled"] == [booked["bookingId"]]


def test_it_finds_a_room_by_name_and_lists_namesakes(people):
    add_room("C1", name="a301")
    assert [schedule(people.li, room=name)["roomId"] for name in ("长江", "Ａ３０１")] == ["B201", "A301"]
    add_room("C2", name="长江")
    assert "B201, C2" in refusal(schedule, people.li, room="长江").message


@pytest.mark.parametrize("name", ["长江会议室", "会议室 b201", "Meeting room B201", "B201 长江"])
def test_it_finds_a_room_as_people_call_it(people, name):
    assert schedule(people.li, room=name)["roomId"] == "B201"


def test_it_lets_only_hr_record_a_past_booking_under_the_other_rules(people, rooms):
    def record(actor, start, end):
        draft = Booking(room=rooms["A301"], date=date(2025, 3, 3), start_time=time(start), end_time=time(end))
        return record_booking(actor, draft)

    record(people.hr, 9, 11)
    attempts = [(people.li, 12, 13), (people.hr, 10, 12), (people.hr, 6, 7)]
    assert [refusal(record, *attempt).kind for attempt in attempts] == ["forbidden", "conflict", "invalid"]
    assert live() == ["A301 2025-03-03 09:00-11:00"]
