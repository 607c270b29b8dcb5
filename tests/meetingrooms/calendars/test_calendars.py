"""Calendar files, read back with vobject, which shares no code with the library that writes them."""

from datetime import UTC, date, datetime, time
from zoneinfo import ZoneInfo

import pytest
import vobject

from meetingrooms.calendars import feeds
from officeportal.company import staff
from tests.meetingrooms.helpers import DAY, at, book, book_mondays, ids, refusal
from tests.support.clients.mcp import bearer
from tests.support.people import call
from tests.support.rooms import add_room

pytestmark = pytest.mark.usefixtures("rooms")


def events(client, url, **options):
    response = client.get(url, **options)
    assert (response.status_code, response["Content-Type"]) == (200, "text/calendar; charset=utf-8")
    return vobject.readOne(response.text, validate=True).contents.get("vevent", [])


def test_it_downloads_a_booking_by_session_or_token(people, client):
    url = book(people.zhang, room="B201", subject="周会", private=True)["icsUrl"]
    assert client.get(url, headers={"Accept": "text/html"}).status_code == 302
    (event,) = events(client, url, headers=bearer(people.zhang))
    assert (event.summary.value, event.location.value, event.contents["class"][0].value) == (
        "周会",
        "B201 长江",
        "PRIVATE",
    )
    assert (event.dtstart.value, event.dtend.value) == (
        datetime(2026, 3, 9, 2, tzinfo=UTC),
        datetime(2026, 3, 9, 3, tzinfo=UTC),
    )
    client.force_login(people.li)
    assert [each.summary.value for each in events(client, url)] == ["Private booking"]
    assert client.get(f"/rooms/bookings/{'9' * 30}.ics").status_code == 404


def test_it_keeps_a_subject_as_text(people, client):
    subject = "很长的主题，" * 20 + "a;b,c\\d C:\\New\nEND:VEVENT\nBEGIN:VEVENT"
    client.force_login(people.zhang)
    (event,) = events(client, book(people.zhang, subject=f"{subject}\x07")["icsUrl"])
    assert event.summary.value == subject


def test_it_writes_a_series_at_its_local_time_across_daylight_saving(people, client, settings, time_machine):
    settings.TIME_ZONE = "America/New_York"
    time_machine.move_to(at("2027-03-01 12:00"))
    client.force_login(people.zhang)
    booked = book(people.zhang, "09:00-10:00", "2027-03-08", repeat="weekly", repeatUntil="2027-03-22")
    assert [event.dtstart.value for event in events(client, booked["icsUrl"])] == [
        datetime(2027, 3, day, 9, tzinfo=ZoneInfo("America/New_York")) for day in (8, 15, 22)
    ]


def test_it_shows_a_series_by_weekday_from_the_form_in_the_file_the_feed_and_the_admin(people, client):
    client.force_login(people.hr)
    typed = {"room": "A301", "date": "2026-06-09", "start": "10:00", "end": "11:00"}
    client.post("/rooms/book/", typed | {"repeat": "monthlyByWeekday", "until": "2026-08-31"})
    file = call(people.hr, "listBookings")["items"][0]["icsUrl"]
    for url in (f"{file}?scope=series", feeds.create_feed(people.hr).url):
        starts = [event.dtstart.value.date() for event in events(client, url)]
        assert starts == [date(2026, 6, 9), date(2026, 7, 14), date(2026, 8, 11)]
    assert "Every month, on the same weekday" in client.get("/admin/meetingrooms/booking/").text


def test_it_ends_a_meeting_at_midnight_on_the_next_date(people, client):
    room = add_room("LAB", closes_at=time())
    book(people.zhang, "23:00-24:00", room="LAB")
    (event,) = events(client, feeds.create_feed(people.li, room).url)
    assert event.dtend.value == datetime(2026, 3, 10, tzinfo=ZoneInfo("Asia/Shanghai"))


def test_it_shows_moves_and_cancellations_to_a_subscriber(people, client):
    url = feeds.create_feed(people.zhang).url
    assert events(client, url) == []
    series = ids(book_mondays(people.zhang))
    book(people.li, room="A101")
    before = events(client, url)
    call(people.zhang, "updateBooking", bookingId=series[0], startTime="09:00")
    call(people.zhang, "cancelBooking", bookingId=series[1])
    after = events(client, url)
    assert [event.uid.value for event in after] == [event.uid.value for event in before]
    assert len({event.uid.value for event in after}) == 4
    assert [(event.dtstart.value.hour, event.sequence.value, event.status.value) for event in after[:3]] == [
        (1, "1", "CONFIRMED"),
        (2, "1", "CANCELLED"),
        (2, "0", "CONFIRMED"),
    ]


def test_it_feeds_one_room_and_drops_what_moves_out(people, rooms, client):
    url = feeds.create_feed(people.wang, rooms["A301"]).url
    book(people.zhang, subject="Stays")
    leaving = book(people.li, "14:00-15:00", subject="Leaves")["bookingId"]
    assert [event.summary.value for event in events(client, url)] == ["Stays", "Leaves"]
    call(people.li, "updateBooking", bookingId=leaving, roomId="A101")
    assert [event.summary.value for event in events(client, url)] == ["Stays"]


def test_it_keeps_an_address_until_its_owner_or_hr_revokes_it(people, client):
    feed = feeds.create_feed(people.zhang)
    assert feeds.create_feed(people.zhang).url == feed.url
    assert refusal(feeds.revoke_feed, people.li, feed.pk).kind == "not_found"
    assert (list(feeds.feeds_of(people.li)), client.get(feed.url).status_code) == ([], 200)
    for revoker in (people.zhang, people.hr):
        feed = feeds.create_feed(people.zhang)
        feeds.revoke_feed(revoker, feed.pk)
        assert feeds.create_feed(people.zhang).url != feed.url
        assert client.get(feed.url).status_code == 404


def test_it_stops_a_leavers_feed_after_their_last_day(people, rooms, client, time_machine):
    url = feeds.create_feed(people.zhang, rooms["A301"]).url
    people.zhang.employee.end_date = date.fromisoformat(DAY)
    staff.save_employee(people.hr, people.zhang.employee)
    statuses = []
    for moment in (f"{DAY} 23:59", "2026-03-10 00:00"):
        time_machine.move_to(at(moment))
        statuses.append(client.get(url).status_code)
    assert statuses == [200, 404]


def test_it_gives_an_empty_feed_a_component(people, client):
    calendar = vobject.readOne(client.get(feeds.create_feed(people.li).url).text, validate=True)
    assert [each.name for each in calendar.components()] == ["VTIMEZONE"]


def test_it_feeds_an_invitee_their_meetings_until_they_decline(people, client):
    series = ids(book_mondays(people.zhang, subject="周会", invitees=["李四"]))
    book(people.zhang, "15:00-16:00", subject="Secret", private=True, invitees=["李四"])
    book(people.zhang, "16:00-17:00", subject="Others")
    call(people.li, "declineBooking", bookingId=series[1], scope="following")
    feed = events(client, feeds.create_feed(people.li).url)
    assert [each.summary.value for each in feed] == ["周会", "Private booking"]


def test_it_downloads_of_a_private_series_the_meetings_that_one_is_invited_to(people, client):
    booked = book_mondays(people.zhang, subject="Secret", private=True, invitees=["李四"])
    call(people.zhang, "updateBooking", bookingId=ids(booked)[3], invitees=[])
    assert [each.summary.value for each in events(client, booked["icsUrl"], headers=bearer(people.li))] == [
        "Secret"
    ] * 3
