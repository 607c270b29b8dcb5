import pytest

from meetingrooms.models import Booking, Room
from tests.meetingrooms.helpers import DAY, MONDAYS, at, book, book_mondays, dates, ids, live, refusal, update
from tests.support.people import call

pytestmark = pytest.mark.usefixtures("rooms")


def cancel(user, booking_id, **more):
    return call(user, "cancelBooking", bookingId=booking_id, **more)["cancelled"]


def test_it_cancels_the_second_of_four_and_frees_its_slot(people):
    second = ids(book_mondays(people.zhang))[1]
    assert cancel(people.zhang, second) == [second]
    assert dates(call(people.zhang, "listBookings")["items"]) == [MONDAYS[0], *MONDAYS[2:]]
    book(people.li, date=MONDAYS[1])


def test_it_keeps_the_record_and_lets_it_be_cancelled_again(people):
    booking_id = book(people.zhang)["bookingId"]
    assert [cancel(people.zhang, int(booking_id)), cancel(people.zhang, booking_id)] == [[booking_id], []]
    history = Booking.objects.get().history.all()
    assert [(each.history_user, bool(each.cancelled_at)) for each in history] == [
        (people.zhang, True),
        (people.zhang, False),
    ]


@pytest.mark.parametrize(("scope", "first"), [("following", 2), ("series", 0)])
def test_it_cancels_by_scope_and_touches_no_other_booking(people, scope, first):
    series = ids(book_mondays(people.zhang))
    book_mondays(people.zhang, "14:00-15:00")
    single = book(people.zhang, "16:00-17:00")["bookingId"]
    book(people.zhang, "17:00-18:00")
    assert cancel(people.zhang, series[2], scope=scope) == series[first:]
    assert cancel(people.zhang, single, scope=scope) == [single]
    assert len(live()) == first + 5


def test_it_leaves_meetings_that_are_over(people, time_machine):
    series = ids(book_mondays(people.zhang))
    time_machine.move_to(at(f"{MONDAYS[1]} 11:00"))
    assert "already over" in refusal(update, people.zhang, series[0], date=MONDAYS[3]).message
    assert "already over" in refusal(cancel, people.zhang, series[0]).message
    assert ids(update(people.zhang, series[0], subject="New", scope="series")) == series[2:]
    assert cancel(people.zhang, series[0], scope="series") == series[2:]
    assert cancel(people.hr, series[0]) == series[:1]


def test_it_lets_only_the_organiser_and_hr_change_or_cancel(people):
    booking_id = book(people.zhang)["bookingId"]
    for user in (people.li, people.manager):
        assert refusal(cancel, user, booking_id).kind == "forbidden"
        assert refusal(update, user, booking_id, subject="Mine").kind == "forbidden"
    assert update(people.hr, booking_id, subject="By HR")["organizer"] == "张三"
    assert cancel(people.hr, booking_id) == [booking_id]


@pytest.mark.parametrize("reference", ["999", "abc", "", "-1", "9" * 30, "²"])
def test_it_does_not_find_an_unknown_booking(people, reference):
    assert refusal(cancel, people.hr, reference).kind == "not_found"


def test_it_moves_a_booking_over_its_own_time(people):
    booked = book(people.zhang, "09:00-12:00", subject="Review", attendees=3)
    moved = update(people.zhang, booked["bookingId"], startTime="10:00", endTime="13:00")
    times = {"startTime": "10:00", "endTime": "13:00"}
    assert moved == booked | times | {"occurrences": [booked["occurrences"][0] | times]}
    assert live() == [f"A301 {DAY} 10:00-13:00"]


def test_it_keeps_the_original_when_a_move_fails(people):
    booking_id = book(people.zhang, "09:00-12:00")["bookingId"]
    book(people.li, "12:30-13:30")
    error = refusal(update, people.zhang, booking_id, startTime="10:00", endTime="13:00")
    assert (
        "12:30–13:30 is already booked. Nothing was changed. Nearest free slots in this room: 09:30–12:30"
        in error.message
    )
    assert live() == [f"A301 {DAY} 09:00-12:00", f"A301 {DAY} 12:30-13:30"]


@pytest.mark.parametrize(
    ("changes", "cause"),
    [
        ({}, "Nothing to change"),
        ({"startTime": "14:00"}, "end time (11:00) must be after the start time (14:00)"),
        ({"endTime": "23:00"}, "opening hours"),
        ({"date": "2026-03-01"}, "already over"),
        ({"date": "2028-01-01"}, "too far ahead"),
        ({"roomId": "A101"}, "too small for 10"),
        ({"attendees": 13}, "too small for 13"),
    ],
)
def test_it_holds_a_change_to_the_rules_of_a_booking(people, changes, cause):
    booking_id = book(people.zhang, attendees=10)["bookingId"]
    assert cause in refusal(update, people.zhang, booking_id, **changes).message
    assert live() == [f"A301 {DAY} 10:00-11:00"]


def test_it_does_not_bring_a_cancelled_booking_back(people):
    booking_id = book(people.zhang)["bookingId"]
    cancel(people.zhang, booking_id)
    assert "is cancelled" in refusal(update, people.zhang, booking_id, endTime="12:00").message


def test_it_changes_a_subject_whatever_the_rooms_new_limits(people):
    booking_id = book(people.zhang, attendees=10, subject="Old")["bookingId"]
    Room.objects.update(capacity=2, opens_at="12:00")
    assert update(people.zhang, booking_id, subject="")["subject"] == ""


@pytest.mark.parametrize(("scope", "moved"), [("this", [2]), ("following", [2, 3]), ("series", [0, 1, 2, 3])])
def test_it_changes_by_scope(people, scope, moved):
    series = ids(book_mondays(people.zhang))
    assert update(people.zhang, series[2], roomId="A101", endTime="12:00", scope=scope)["bookingId"] == series[2]
    assert live() == [
        f"A101 {day} 10:00-12:00" if index in moved else f"A301 {day} 10:00-11:00" for index, day in enumerate(MONDAYS)
    ]


def test_it_moves_no_meeting_of_a_series_if_one_clashes(people):
    series = ids(book_mondays(people.zhang))
    book(people.li, "11:00-12:00", MONDAYS[3])
    before = live()
    assert MONDAYS[3] in refusal(update, people.zhang, series[0], endTime="11:30", scope="series").message
    assert live() == before


def test_it_moves_a_series_onto_its_own_dates_and_drops_days_off(people):
    series = ids(book_mondays(people.zhang))
    moved = update(people.zhang, series[0], date=MONDAYS[1], scope="series")
    assert (ids(moved), dates(moved["skipped"])) == (series[:3], ["2026-04-06"])
    assert live() == [f"A301 {day} 10:00-11:00" for day in MONDAYS[1:]]
    assert update(people.zhang, series[0], date=MONDAYS[1], scope="series")["changed"] is False


def test_it_moves_a_monthly_series_to_another_day_of_the_month(people):
    booked = book(people.zhang, date="2026-07-28", repeat="monthly", repeatUntil="2026-09-28")
    moved = update(people.zhang, booked["bookingId"], date="2026-07-31", scope="series")
    assert dates(moved["occurrences"]) == ["2026-07-31", "2026-08-31"]
    assert moved["skipped"] == [{"date": "2026-09-30", "reason": "2026-09 has no day 31", "cause": "noSuchDay"}]


def test_it_moves_a_series_by_weekday_to_the_weekday_and_week_of_the_new_date(people):
    series = ids(book(people.zhang, date="2026-06-01", repeat="monthlyByWeekday", repeatUntil="2026-08-31"))
    moved = update(people.zhang, series[1], date="2026-07-15", scope="series")
    assert dates(moved["occurrences"]) == ["2026-06-17", "2026-07-15", "2026-08-19"]
    assert update(people.zhang, series[0], date="2026-05-29")["date"] == "2026-05-29"
    moved = update(people.zhang, series[1], date="2026-07-29", scope="following")
    assert dates(moved["occurrences"]) == ["2026-07-29"]
    assert moved["skipped"] == [
        {"date": "2026-08-26", "reason": "2026-08 has no fifth Wednesday", "cause": "noSuchDay"}
    ]


def test_it_never_moves_a_series_onto_days_off(people):
    weekly = book_mondays(people.zhang)["bookingId"]
    daily = book(people.zhang, room="A101", repeat="daily", repeatUntil=MONDAYS[1])["bookingId"]
    before = live()
    assert "skips days off" in refusal(update, people.zhang, weekly, date="2026-03-14", scope="series").message
    assert "daily series" in refusal(update, people.zhang, daily, date="2026-03-10", scope="series").message
    assert live() == before


def test_it_keeps_two_meetings_of_one_series_apart(people):
    series = ids(book_mondays(people.zhang))
    update(people.zhang, series[1], date=DAY, startTime="14:00", endTime="15:00")
    assert (
        refusal(update, people.zhang, series[0], startTime="16:00", endTime="17:00", scope="series").kind == "conflict"
    )
