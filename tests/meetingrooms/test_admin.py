import pytest

from meetingrooms.calendars import feeds
from meetingrooms.models import Booking, Closure, Feed, Room
from tests.meetingrooms.helpers import DAY, MONDAYS, book, book_mondays, close, free, ids, live

BASE = "/admin/meetingrooms"


@pytest.fixture
def hr(client, people, rooms):
    client.force_login(people.hr)
    return client


def booking_form(room, start, end, **more):
    return {"room": room.pk, "date": DAY, "start_time": start, "end_time": end, **more}


def errors(response):
    return " ".join(message for messages in response.context["adminform"].form.errors.values() for message in messages)


def test_it_opens_every_page_to_hr_only(hr, people, rooms):
    records = {
        "room": rooms["A101"].pk,
        "booking": book(people.admin)["bookingId"],
        "closure": close(None, f"{DAY} 20:00", f"{DAY} 21:00").pk,
        "feed": (feed := feeds.create_feed(people.li)).pk,
    }
    urls = [
        f"{BASE}/{model}/{page}"
        for model, pk in records.items()
        for page in ("", "?q=a", f"{pk}/change/", f"{pk}/history/")
    ]
    pages = [hr.get(url) for url in urls]
    assert {(page.status_code, feed.secret in page.text) for page in pages} == {(200, False)}
    hr.force_login(people.manager)
    assert {hr.get(url).status_code for url in urls} == {302}


def test_it_books_for_an_employee_found_by_autocomplete(hr, people, rooms):
    assert 'data-field-name="manager"' in hr.get(f"{BASE}/booking/add/").text
    search = {"app_label": "company", "model_name": "employee", "field_name": "manager", "term": "李四"}
    (match,) = hr.get("/admin/autocomplete/", search).json()["results"]
    hr.post(f"{BASE}/booking/add/", booking_form(rooms["A301"], "10:00", "11:00", employee=match["id"]))
    hr.post(f"{BASE}/booking/add/", booking_form(rooms["A301"], "11:00", "12:00"))
    assert [booking.organizer for booking in Booking.objects.all()] == [people.li, people.hr]


@pytest.mark.parametrize(
    ("start", "end", "cause"),
    [("10:30", "12:00", "already booked"), ("06:00", "07:00", "opening hours"), ("13:00", "12:00", "must be after")],
)
def test_it_holds_new_and_changed_bookings_to_the_same_rules(hr, people, rooms, start, end, cause):
    book(people.li)
    other = book(people.li, "15:00-16:00")["bookingId"]
    before = live()
    for page in ("add", f"{other}/change"):
        assert cause in errors(hr.post(f"{BASE}/booking/{page}/", booking_form(rooms["A301"], start, end)))
    assert live() == before


def test_it_moves_a_private_booking_and_leaves_it_private(hr, people, rooms):
    booking_id = book(people.li, subject="Secret", private=True, attendees=12)["bookingId"]
    hr.post(f"{BASE}/booking/{booking_id}/change/", booking_form(rooms["A101"], "10:30", "12:00"))
    booking = Booking.objects.get()
    assert live() == [f"A101 {DAY} 10:30-12:00"]
    assert (booking.subject, booking.private, booking.attendees, booking.organizer) == ("Secret", True, None, people.li)
    assert booking.history.first().history_user == people.hr


def test_it_cancels_bookings_but_never_deletes_them(hr, people):
    series = ids(book_mondays(people.li))
    hr.post(f"{BASE}/booking/", {"action": "cancel_following", "_selected_action": series[1]})
    assert live() == [f"A301 {MONDAYS[0]} 10:00-11:00"]
    counts = [
        hr.get(f"{BASE}/booking/", {"status": each}).context["cl"].result_count for each in ("coming", "cancelled")
    ]
    assert counts == [1, 3]
    assert hr.post(f"{BASE}/booking/{series[0]}/delete/", {"post": "yes"}).status_code == 403


def test_it_adds_a_room_and_refuses_a_wrong_one(hr, people):
    form = {"code": "ｃ1", "capacity": 4, "equipment": "电视；白板", "opens_at": "07:00", "closes_at": "00:00"}
    form |= {"horizon_days": 30, "buffer_minutes": 0, "is_active": "on"}
    assert "close after it opens" in errors(hr.post(f"{BASE}/room/add/", form | {"closes_at": "06:00"}))
    assert "is taken" in errors(hr.post(f"{BASE}/room/add/", form | {"code": "a301"}))
    hr.post(f"{BASE}/room/add/", form)
    assert (Room.objects.get(code="c1").equipment, free(people.li, room="C1")) == ("电视, 白板", ["07:00-24:00"])


def test_it_closes_and_reopens_a_room(hr, people, rooms):
    form = {"room": rooms["A301"].pk, "start_0": DAY, "start_1": "12:00", "end_0": DAY, "end_1": "14:00"}
    assert "end after it starts" in errors(hr.post(f"{BASE}/closure/add/", form | {"end_1": "11:00"}))
    assert "years" in errors(hr.post(f"{BASE}/closure/add/", form | {"start_0": "0001-01-01", "start_1": "00:00"}))
    hr.post(f"{BASE}/closure/add/", form)
    assert free(people.li) == ["08:00-12:00", "14:00-22:00"]
    hr.post(f"{BASE}/closure/{Closure.objects.get().pk}/delete/", {"post": "yes"})
    assert free(people.li) == ["08:00-22:00"]


def test_it_deletes_only_a_room_that_was_never_booked(hr, people, rooms):
    book(people.li)
    feeds.create_feed(people.li, rooms["A101"])
    for code in ("A101", "A301"):
        hr.post(f"{BASE}/room/{rooms[code].pk}/delete/", {"post": "yes"})
    assert [room.code for room in Room.objects.all()] == ["A301", "B201"]


def test_it_revokes_a_feed(hr, people):
    hr.post(f"{BASE}/feed/{feeds.create_feed(people.li).pk}/delete/", {"post": "yes"})
    assert not Feed.objects.exists()
