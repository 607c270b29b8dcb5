"""Whatever is typed into an address or a form, the answer is a page that says what is wrong."""

import pytest

from attendance.models import Request
from meetingrooms.models import Booking
from tests.pages.reading import Reader

ODD = ["nonsense", "a\0b", "-1", "9" * 5000, "²", "0001-01-01", "1950-01-01", "2199-12-31", "9999-12-31", "/"]
QUERIES = {
    "/attendance/": "month employee",
    "/attendance/day/": "date employee",
    "/attendance/today/": "date department status page",
    "/attendance/team/": "month department page",
    "/attendance/report/": "month department sort page",
    "/attendance/close/": "month",
    "/overview/": "department",
    "/overview/today/": "department",
    "/overview/month/": "department",
    "/overview/trend/": "department figure",
    "/requests/?view=team": "view status type month employee page",
    "/requests/": "request",
    "/notifications/": "view page",
    "/requests/?view=balances": "year employee",
    "/requests/new/?type=correction": "type date employee",
    "/requests/?view=mine": "year",
    "/rooms/": "date seats equipment rooms page",
    "/rooms/day/?room=A101": "room date",
    "/rooms/usage/": "month page",
    "/rooms/book/": "room date start end attendees",
}
SLOT = {"room": "B201", "date": "2026-03-19", "start": "09:00", "end": "10:00"}
LEAVE = {"employee": "E10087", "type": "personal", "length": "hours", "start_date": "2026-03-23"}
LEAVE |= {"start_time": "09:00", "end_date": "2026-03-23", "end_time": "11:00"}


@pytest.mark.parametrize("address", QUERIES)
def test_it_answers_any_query_with_a_page(people, office, address):
    reader = Reader(people.hr)
    path, _, usual = address.partition("?")
    for name in QUERIES[address].split():
        for value in ODD:
            query = dict([usual.split("=")] if usual else []) | {name: value}
            assert reader.client.get(path, query).status_code == 200, query


@pytest.mark.parametrize(
    ("address", "usual"),
    [
        ("/requests/new/", LEAVE | {"reason": "", "compensation": ""}),
        ("/requests/", {"request": "{lis_request}", "verdict": "reject", "comment": ""}),
        ("/requests/preview/", LEAVE | {"department": "", "daily": "on"}),
        ("/requests/preview/", {"employee": "E10087", "in_1": "on", "in_1_date": "2026-03-16", "in_1_time": "09:00"}),
        ("/requests/{lis_request}/reject/", {"step": "1", "comment": ""}),
        ("/requests/{lis_request}/shorten/", {"from_date": ""}),
        ("/requests/{lis_request}/attachments/", {"remove": ""}),
        ("/rooms/book/", SLOT | dict.fromkeys(["subject", "attendees", "organizer", "instead"], "")),
        ("/rooms/book/", SLOT | {"repeat": "weekly", "until": "2026-04-01"}),
        ("/rooms/bookings/{zhangs_booking}/", SLOT | {"subject": "", "attendees": ""}),
        ("/notifications/mail/", {"kind": ""}),
        ("/rooms/feeds/", {"room": ""}),
    ],
)
def test_it_answers_any_form_with_a_page(people, office, address, usual):
    reader = Reader(people.hr)
    usual = {name: value.format(**vars(office)) for name, value in usual.items()}
    for name in usual:
        for value in ODD:
            response = reader.client.post(address.format(**vars(office)), usual | {name: value})
            assert response.status_code in (200, 302), (name, value)


@pytest.mark.parametrize("number", ["0", "9" * 30])
@pytest.mark.parametrize(
    "address",
    [
        *("/requests/{}/approve/", "/requests/{}/withdraw/", "/requests/{}/attachments/"),
        *("/rooms/bookings/{}/", "/rooms/bookings/{}/cancel/", "/rooms/feeds/{}/revoke/"),
    ],
)
def test_it_says_that_a_record_does_not_exist(people, address, number):
    [problem] = Reader(people.hr).post(address.format(number)).problems
    assert "not found" in problem


@pytest.mark.parametrize(
    ("path", "query", "cause"),
    [
        ("/attendance/", {"month": "March"}, "“March” is not a month"),
        ("/attendance/", {"employee": "赵六"}, "“赵六” was not found"),
        ("/attendance/today/", {"date": "2026-02-30"}, "does not exist in the calendar"),
        ("/attendance/team/", {"department": "法务部"}, "“法务部” was not found"),
        ("/requests/", {"view": "balances", "year": "26"}, "1950"),
        ("/rooms/day/", {"room": "Z9"}, "Z9"),
    ],
)
def test_it_names_what_is_wrong_in_a_query(people, office, path, query, cause):
    [problem] = Reader(people.hr).get(path, **query).problems
    assert cause in problem


@pytest.mark.parametrize(
    ("path", "typed", "cause"),
    [
        ("/requests/new/", LEAVE | {"end_time": ""}, "required"),
        ("/requests/new/", LEAVE | {"end_date": "2026-03-22"}, "end"),
        ("/requests/new/", LEAVE | {"type": "annual", "length": "days", "end_date": "2026-04-30"}, "left"),
        ("/rooms/book/", SLOT | {"end": "08:30"}, "end"),
        ("/rooms/book/", SLOT | {"attendees": "21"}, "20"),
        ("/rooms/book/", SLOT | {"repeat": "weekly"}, "required"),
    ],
)
def test_it_refuses_a_form_and_keeps_what_was_typed(people, office, path, typed, cause):
    before = Request.objects.count(), Booking.objects.count()
    page = Reader(people.li).post(path, **typed, reason="A long story", subject="A long story")
    [problem] = page.problems
    assert cause in problem
    assert "A long story" in str(page.select_one("main form"))
    assert (Request.objects.count(), Booking.objects.count()) == before


def test_it_asks_for_a_tick_before_it_decides(people, office):
    [problem] = Reader(people.manager).post("/requests/", verdict="approve").problems
    assert problem.startswith("Tick the requests")


def test_it_shows_the_last_page_for_one_past_the_end(people, office):
    assert len(Reader(people.hr).get("/requests/", view="decide", page=9).select(".request")) == 3
