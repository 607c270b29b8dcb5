from datetime import date, time

import pytest
from dateutil.rrule import MONTHLY, rrule, weekday

from meetingrooms.bookings.recurrence import series_dates
from officeportal.company.models import CalendarOverride
from officeportal.company.workcalendar import save_override
from officeportal.core.notation import dates_between
from tests.meetingrooms.helpers import DAY, MONDAYS, at, book, book_mondays, dates, ids, live, refusal, schedule
from tests.support.people import call
from tests.support.rooms import add_room

pytestmark = pytest.mark.usefixtures("rooms")


def test_it_includes_the_last_date_and_gives_each_meeting_an_id(people):
    booked = book_mondays(people.zhang)
    assert (dates(booked["occurrences"]), len(set(ids(booked))), booked["bookingId"]) == (MONDAYS, 4, ids(booked)[0])


def test_it_books_nothing_when_one_date_clashes(people):
    book(people.li, "10:30-11:30", MONDAYS[2])
    message = refusal(book_mondays, people.zhang).message
    assert [day for day in MONDAYS if day in message] == [MONDAYS[2]]
    assert len(live()) == 1


def test_it_skips_conflicts_when_told_to(people):
    book(people.li, "10:30-11:30", MONDAYS[2])
    booked = book_mondays(people.zhang, skipConflicts=True)
    assert dates(booked["occurrences"]) == [*MONDAYS[:2], MONDAYS[3]]
    assert booked["skipped"] == [{"date": MONDAYS[2], "reason": "10:30–11:30 is already booked", "cause": "conflict"}]
    assert book_mondays(people.zhang, skipConflicts=True) == booked | {"changed": False}


def test_it_refuses_when_skipping_leaves_nothing(people):
    book_mondays(people.li)
    assert refusal(book_mondays, people.zhang, skipConflicts=True).kind == "conflict"
    assert refusal(book, people.zhang, skipConflicts=True).kind == "conflict"


def test_it_skips_national_day_even_as_the_first_date(people):
    booked = book(people.zhang, date="2026-10-01", repeat="weekly", repeatUntil="2026-10-15")
    assert (booked["date"], dates(booked["occurrences"])) == ("2026-10-08", ["2026-10-08", "2026-10-15"])
    assert booked["skipped"] == [{"date": "2026-10-01", "reason": "Day off: National Day", "cause": "dayOff"}]


def test_it_follows_make_up_days_and_the_companys_own_days_off(people):
    save_override(people.hr, CalendarOverride(date=date(2026, 10, 9), is_working=False))
    booked = book(people.zhang, date="2026-10-08", repeat="daily", repeatUntil="2026-10-12")
    assert dates(booked["occurrences"]) == ["2026-10-08", "2026-10-10", "2026-10-12"]
    assert dates(booked["skipped"]) == ["2026-10-09", "2026-10-11"]


def test_it_repeats_every_other_week(people):
    assert dates(book(people.zhang, repeat="biweekly", repeatUntil=MONDAYS[3])["occurrences"]) == MONDAYS[::2]


def test_it_skips_and_lists_months_without_the_31st(people):
    booked = book(people.zhang, date="2026-03-31", repeat="monthly", repeatUntil="2026-09-29")
    assert dates(booked["occurrences"]) == ["2026-03-31", "2026-07-31", "2026-08-31"]
    assert booked["skipped"] == [
        {"date": "2026-04-30", "reason": "2026-04 has no day 31", "cause": "noSuchDay"},
        {"date": "2026-05-31", "reason": "Day off", "cause": "dayOff"},
        {"date": "2026-06-30", "reason": "2026-06 has no day 31", "cause": "noSuchDay"},
    ]


def test_it_keeps_mondays_that_are_sundays_in_utc(people):
    add_room("EARLY", opens_at=time(7))
    assert dates(book_mondays(people.zhang, "07:30-08:30", room="EARLY")["occurrences"]) == MONDAYS
    assert [schedule(people.li, day, "EARLY")["bookings"][0]["startTime"] for day in MONDAYS] == ["07:30"] * 4


def test_it_keeps_the_wall_clock_across_daylight_saving(people, settings, time_machine):
    settings.TIME_ZONE, settings.HOLIDAY_COUNTRY = "America/New_York", "US"
    time_machine.move_to(at("2027-03-01 12:00"))
    book(people.zhang, "09:00-10:00", "2027-03-08", repeat="weekly", repeatUntil="2027-03-22")
    assert live() == [f"A301 2027-03-{day} 09:00-10:00" for day in ("08", "15", "22")]


def test_it_answers_a_series_sent_again_with_the_same_bookings(people):
    assert ids(book_mondays(people.zhang)) == ids(book_mondays(people.zhang))
    assert len(live()) == 4


def test_it_grows_a_series_from_a_meeting_that_is_there(people):
    single = book(people.zhang)["bookingId"]
    book(people.zhang, repeat="weekly", repeatUntil=MONDAYS[1])
    longer = book_mondays(people.zhang)
    assert call(people.zhang, "cancelBooking", bookingId=single, scope="series")["cancelled"] == ids(longer)


def test_it_measures_the_horizon_by_the_last_meeting(people):
    add_room("NEAR", horizon_days=28)
    assert dates(book(people.zhang, room="NEAR", repeat="weekly", repeatUntil="2026-04-05")["occurrences"]) == MONDAYS


def test_it_warns_of_a_year_whose_holidays_are_not_known(people, time_machine):
    assert book_mondays(people.zhang)["warnings"] == []
    time_machine.move_to(at("2090-03-01 12:00"))
    (warning,) = book(people.zhang, date="2090-03-06", repeat="weekly", repeatUntil="2090-03-13")["warnings"]
    assert "2090" in warning


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ({"repeat": "weekly"}, "needs a last date"),
        ({"repeatUntil": MONDAYS[1]}, "how the booking repeats"),
        ({"repeat": "weekly", "repeatUntil": "2026-03-08"}, "before its first"),
        ({"repeat": "daily", "repeatUntil": "2199-12-31"}, "2027-03-04 is too far ahead"),
        ({"repeat": "daily", "date": "1950-01-02", "repeatUntil": DAY}, "already over"),
        ({"repeat": "weekly", "date": "2026-03-07", "repeatUntil": "2026-03-14"}, "leaves none"),
        ({"repeat": "yearly", "repeatUntil": DAY}, "Use one of"),
    ],
)
def test_it_refuses_a_series_with_the_cause(people, arguments, cause):
    assert cause in refusal(book, people.zhang, **arguments).message
    assert live() == []


def test_it_repeats_on_the_same_weekday_of_each_month(people):
    booked = book(people.zhang, date="2026-03-02", repeat="monthlyByWeekday", repeatUntil="2026-09-07")
    assert dates(booked["occurrences"]) == ["2026-03-02", "2026-06-01", "2026-07-06", "2026-08-03", "2026-09-07"]
    assert (booked["repeat"], dates(booked["skipped"])) == ("monthlyByWeekday", ["2026-04-06", "2026-05-04"])


def test_it_skips_and_lists_months_without_a_fifth_monday(people):
    booked = book(people.zhang, date="2026-03-30", repeat="monthlyByWeekday", repeatUntil="2026-06-30")
    assert dates(booked["occurrences"]) == ["2026-03-30", "2026-06-29"]
    assert booked["skipped"] == [
        {"date": "2026-04-27", "reason": "2026-04 has no fifth Monday", "cause": "noSuchDay"},
        {"date": "2026-05-25", "reason": "2026-05 has no fifth Monday", "cause": "noSuchDay"},
    ]


def test_it_gives_the_dates_of_an_icalendar_rule_by_weekday():
    until = date(2029, 3, 31)
    for first in dates_between(date(2027, 12, 1), date(2028, 3, 31)):
        nth = weekday(first.weekday(), (first.day - 1) // 7 + 1)
        expected = [each.date() for each in rrule(MONTHLY, first, byweekday=nth, until=until)]
        listed = series_dates(first, "monthlyByWeekday", until)
        assert [day for day in listed if first.day < 29 or day.day >= 29] == expected
