"""What the forms hand to the services."""

import pytest

from meetingrooms.models import Booking
from tests.pages.reading import Reader
from tests.support.attendance import punch, work
from tests.support.people import call, hire

# The browser also sends the fields that it hides.
TYPED = {"start_date": "2026-03-23", "start_time": "19:00", "end_date": "2026-03-24", "end_time": "10:00"}


@pytest.mark.parametrize(
    ("chosen", "period"),
    [
        ({"type": "annual", "length": "days"}, "2026-03-23 to 2026-03-24"),
        ({"type": "annual", "length": "days", "end_date": ""}, "2026-03-23"),
        ({"type": "annual", "length": "pm"}, "2026-03-23 (second half)"),
        ({"type": "sick", "length": "hours"}, "2026-03-23 19:00 to 2026-03-24 10:00"),
        ({"type": "overtime", "length": "am", "end_date": "", "end_time": "21:00"}, "2026-03-23 19:00–21:00"),
        ({"type": "correction", "length": "am", "start_date": "2026-03-16"}, "2026-03-16 19:00"),
    ],
)
def test_it_files_only_the_fields_that_a_request_uses(people, chosen, period):
    Reader(people.li).post("/requests/new/", **TYPED | chosen, compensation="pay")
    assert [each["period"] for each in call(people.li, "listRequests")["items"]] == [period]


def test_it_starts_a_night_shifts_correction_from_the_next_morning(people):
    work(people.li, "19:30-07:30")
    punch(people.li, "2026-03-16 19:25")
    reader = Reader(people.li)
    form = reader.get(reader.get("/attendance/").select_one(".entry a[href$='03-16']")["href"])
    assert [field["value"] for field in form.select("[name^=start_]")] == ["2026-03-17", "07:30"]


def test_it_changes_in_a_series_only_what_was_edited(people, office):
    slot = {"roomId": "B201", "date": "2026-03-19", "startTime": "09:00", "endTime": "10:00", "subject": "晨会"}
    first, second = call(people.li, "bookMeetingRoom", **slot, repeat="daily", repeatUntil="2026-03-20")["occurrences"]
    call(people.li, "updateBooking", bookingId=second["bookingId"], subject="复盘")
    typed = {"room": "A101", "date": "2026-03-19", "start": "09:00", "end": "10:00", "subject": "晨会"}
    Reader(people.li).post(f"/rooms/bookings/{first['bookingId']}/", **typed, scope="series")
    stored = Booking.objects.filter(organizer=people.li).order_by("date").values_list("room__code", "subject")
    assert list(stored) == [("A101", "晨会"), ("A101", "复盘")]


def test_it_offers_no_clock_in_where_that_is_off(people, settings):
    settings.CLOCK_IN_ENABLED = False
    assert not Reader(people.li).get("/attendance/").select(".clock button")


def test_it_pages_through_a_large_team_and_keeps_the_filters(people):
    for number in range(50):
        hire(f"N{number:02}", "新人", "研发部")
    reader = Reader(people.hr)
    first = reader.get("/attendance/team/", month="2026-02", department="研发部")
    second = reader.get(first.select_one("[rel=next]")["href"])
    assert second.texts("h2") == ["February 2026"]
    assert second.texts("[scope=row] small") == ["N47", "N48", "N49"]
