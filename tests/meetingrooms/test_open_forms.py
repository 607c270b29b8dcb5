"""Forms that stay open while others go on booking and changing."""

import pytest

from meetingrooms.models import Booking, Closure
from meetingrooms.rooms import save_closure
from officeportal.core.notation import dates_between, parse_date
from tests.meetingrooms.helpers import DAY, MONDAYS, book, book_mondays, close, ids, live, refusal, told, update
from tests.pages.reading import Reader

pytestmark = pytest.mark.usefixtures("rooms")


def filled(page):
    """What a browser would send of the page's main form."""
    form, values = page.select_one("form.booking-form, form[id$=_form]"), {}
    for box in form.select("input[name]:not([type=submit])"):
        if box.get("type") not in ("checkbox", "radio") or box.has_attr("checked"):
            values[box["name"]] = box.get("value", "on" if box.get("type") == "checkbox" else "")
    values |= {box["name"]: box.text.strip() for box in form.select("textarea")}
    return values | {each.find_parent("select")["name"]: each["value"] for each in form.select("option[selected]")}


class Form:
    def __init__(self, user, address):
        self._reader, self._address = Reader(user), address
        self.page = self._reader.get(address)

    def save(self, **typed):
        self.page = self._reader.post(self._address, **filled(self.page) | typed)
        return self.page.problems


@pytest.fixture(params=["page", "admin"])
def change(request, people):
    """Opens a booking's form as HR, and gives it with its name for the end time."""
    if request.param == "page":
        return lambda booking_id: (Form(people.hr, f"/rooms/bookings/{booking_id}/"), "end")
    return lambda booking_id: (Form(people.hr, f"/admin/meetingrooms/booking/{booking_id}/change/"), "end_time")


def test_it_applies_only_what_was_edited(people, change):
    booking_id = book(people.zhang, subject="Old", attendees=4)["bookingId"]
    form, _end = change(booking_id)
    update(people.zhang, booking_id, date=MONDAYS[1], roomId="A101", subject="Secret", private=True, invitees=["李四"])
    assert form.save(attendees="", reason="Fewer") == []
    booking = Booking.objects.get()
    assert live() == [f"A101 {MONDAYS[1]} 10:00-11:00"]
    assert (booking.subject, booking.private, booking.attendees, len(booking.invitees)) == ("Secret", True, None, 1)
    assert told(people.zhang)[0][-1] == "Reason: Fewer"


def test_it_shows_a_clash_of_edits_and_saves_the_second_time(people, change):
    booking_id = book(people.zhang)["bookingId"]
    form, end = change(booking_id)
    update(people.zhang, booking_id, startTime="14:00", endTime="15:00")
    (problem,) = form.save(**{end: "11:30"})
    assert ("now has Time: 14:00–15:00" in problem, live()) == (True, [f"A301 {DAY} 14:00-15:00"])
    assert (form.save(), live()) == ([], [f"A301 {DAY} 10:00-11:30"])


def test_it_keeps_a_subject_that_became_private_meanwhile(people, change):
    booking_id = book(people.zhang, subject="Old")["bookingId"]
    form, _end = change(booking_id)
    update(people.zhang, booking_id, subject="Secret", private=True)
    for _time in range(2):
        assert form.save(subject="By HR")
        assert "Secret" not in str(form.page)
    assert Booking.objects.values_list("subject", "private").get() == ("Secret", True)


def test_it_leaves_the_series_where_another_tab_moved_it(people):
    series = ids(book_mondays(people.zhang))
    form = Form(people.zhang, f"/rooms/bookings/{series[0]}/")
    update(people.zhang, series[0], date="2026-03-13", scope="series", repeatUntil="2026-04-10")
    before = live()
    assert (form.save(subject="New", scope="series"), live()) == ([], before)
    assert set(Booking.objects.values_list("subject", flat=True)) == {"New"}


def test_it_saves_an_untouched_form_without_telling_anyone(people, change):
    form, _end = change(book_mondays(people.zhang, subject="周会", invitees=["李四", "王芳"])["bookingId"])
    assert (form.save(), told(people.zhang), Booking.history.count()) == ([], [], 4)


def test_it_cancels_for_a_closure_only_what_was_listed_and_confirmed(people, rooms):
    book(people.zhang, repeat="daily", repeatUntil="2026-03-27", subject="Secret", private=True, invitees=["李四"])
    told(people.li)
    form = Form(people.hr, "/admin/meetingrooms/closure/add/")
    times = {"start_0": DAY, "start_1": "00:00", "end_0": "2026-03-28", "end_1": "00:00"}
    assert form.save(room=rooms["A301"].pk, **times, reason="Painting", confirmed="on", cancels_bookings="on")
    listed = form.page.select_one(".field-confirmed").text
    weekdays = [day for day in dates_between(parse_date(DAY), parse_date("2026-03-27")) if day.weekday() < 5]
    assert ([day for day in weekdays if str(day) in listed], "Secret" in listed) == (weekdays, False)
    assert "Cancel these 15 bookings" in listed
    book(people.wang, "15:00-16:00")
    (problem,) = form.save(confirmed="on")
    assert (f"A301 {DAY} 15:00–16:00. Move" in problem, len(live())) == (True, 16)
    assert form.save()
    assert (form.save(confirmed="on"), live()) == ([], [])
    assert "Bookings cancelled: 16." in form.page.text
    assert [[each[-1] for each in told(user)] for user in (people.zhang, people.li, people.wang)] == [
        ["Reason: The room is closed: Painting"]
    ] * 3
    assert Booking.history.first().history_change_reason == "The room is closed: Painting"


@pytest.mark.parametrize("tick_was_stored", [False, True])
def test_it_asks_again_when_a_closure_is_made_longer(people, rooms, tick_was_stored):
    book(people.zhang)
    book(people.li, "14:00-15:00")
    close(rooms["A301"], f"{DAY} 09:00", f"{DAY} 12:00", cancels_bookings=True)
    if tick_was_stored:
        Closure.objects.update(cancels_bookings=True)
    closure = Closure.objects.get()
    assert Form(people.hr, f"/admin/meetingrooms/closure/{closure.pk}/change/").save(end_1="18:00")
    closure.end = closure.end.replace(hour=12)
    assert (refusal(save_closure, people.hr, closure).kind, live()) == ("conflict", [f"A301 {DAY} 14:00-15:00"])


def test_it_tells_an_organiser_once_of_several_meetings_cancelled_in_the_admin(people):
    action = {"action": "cancel_these", "_selected_action": ids(book_mondays(people.zhang))[:3], "reason": "Audit"}
    Reader(people.hr).post("/admin/meetingrooms/booking/", **action)
    assert ([each[-1] for each in told(people.zhang)], len(live())) == (["Reason: Audit"], 1)
