import json
from datetime import date

import pytest

from meetingrooms.availability import schedules
from meetingrooms.calendars import feeds
from meetingrooms.models import Booking
from tests.meetingrooms.helpers import DAY, book, book_mondays, close, refusal, schedule
from tests.support.people import call

SECRET = "Takeover"


@pytest.fixture
def private(people, rooms):
    return book_mondays(people.zhang, subject=SECRET, private=True, attendees=7)["bookingId"]


def test_it_shows_others_only_that_the_time_is_taken(people, private):
    assert schedule(people.manager)["bookings"] == [
        {"bookingId": private, "startTime": "10:00", "endTime": "11:00", "private": True}
        | {"subject": "", "organizer": "", "organizerId": "", "attendees": None, "repeat": None}
        | {"mine": False, "canChange": False, "invitees": [], "invited": False, "declined": False}
        | {"canDecline": False, "checkIn": None, "canCheckIn": False}
    ]
    assert call(people.manager, "listBookings", employeeId="E10086") == {"items": [], "total": 0}


def test_it_shows_the_subject_to_the_organiser_and_to_hr_who_booked_it(people, private):
    book(people.hr, "14:00-15:00", subject="Appraisal", private=True, organizerId="E10086")
    subjects = [
        [each["subject"] for each in schedule(user)["bookings"]] for user in (people.zhang, people.hr, people.admin)
    ]
    assert subjects == [[SECRET, "Appraisal"], ["", "Appraisal"], ["", ""]]


@pytest.mark.parametrize("who", ["li", "hr", "admin"])
def test_it_leaks_the_subject_nowhere(people, rooms, private, client, who):
    user = getattr(people, who)
    client.force_login(user)
    errors = [
        refusal(book, user),
        refusal(call, user, "updateBooking", bookingId=private, private=False),
        refusal(close, None, f"{DAY} 08:00", f"{DAY} 12:00"),
    ]
    downloads = [
        f"/rooms/bookings/{private}.ics?scope=series",
        feeds.create_feed(people.zhang).url,
        feeds.create_feed(people.zhang, rooms["A301"]).url,
    ]
    seen = [
        schedule(user),
        schedules.all_rooms_day(user, date.fromisoformat(DAY)),
        call(user, "listBookings", employeeId="E10086"),
        call(user, "roomUsageReport"),
        book_mondays(user, "10:00-11:00", room="A101"),
        [(error.message, error.details) for error in errors],
        files := [client.get(url).text for url in downloads],
    ]
    assert all("Private booking" in text for text in files)
    assert SECRET not in json.dumps(seen, default=repr)


def test_it_hides_the_subject_from_hr_who_moves_or_cancels(people, private):
    moved = call(people.hr, "updateBooking", bookingId=private, endTime="12:00")
    cancelled = call(people.hr, "cancelBooking", bookingId=private)
    assert SECRET not in json.dumps([moved, cancelled])
    assert Booking.objects.get(pk=private).subject == SECRET


def test_it_hides_the_subject_throughout_the_admin(people, rooms, client):
    booking_id = book(people.zhang, subject=SECRET)["bookingId"]
    client.force_login(people.hr)
    base = "/admin/meetingrooms/booking/"
    version = Booking.history.get().pk
    pages = [base, *(f"{base}{booking_id}/{page}/" for page in ("change", "history", f"history/{version}"))]

    def exposure():
        hits = client.get(base, {"q": SECRET}).context["cl"].result_count
        return [SECRET in client.get(page).text for page in pages], hits

    assert exposure() == ([True, True, False, True], 1)
    call(people.zhang, "updateBooking", bookingId=booking_id, private=True)
    assert exposure() == ([False] * 4, 0)
