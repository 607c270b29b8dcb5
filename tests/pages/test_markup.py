"""What people type stays text on every page and card."""

import pytest

from attendance.models import LeaveType, Request, Shift
from meetingrooms.models import Booking, Room
from officeportal.company.models import Department, Employee
from officeportal.notifications.models import Notification
from tests.pages import tour
from tests.pages.reading import Reader

pytestmark = pytest.mark.any_database

MARKUP = "\"' z=1><u>{{7}}%s"


def with_markup(pages):
    return [address for address, page in pages.items() if page.select("u, [z]")]


def with_text(pages):
    return {address for address, page in pages.items() if any(MARKUP in text for text in page.wording)}


@pytest.fixture
def marked(office):
    Employee.objects.update(name=MARKUP)
    Department.objects.filter(name="研发部").update(name=MARKUP, path=MARKUP)
    Shift.objects.update(name=MARKUP)
    LeaveType.objects.filter(code="annual").update(name_en=MARKUP)
    Request.objects.update(reason=MARKUP, comment=MARKUP)
    Room.objects.update(name=MARKUP, equipment=MARKUP)
    Booking.objects.update(subject=MARKUP)
    Notification.objects.update(texts={"en": f"{MARKUP}\n{MARKUP}"})
    return office


def test_it_shows_stored_markup_as_text_on_pages(people, marked):
    pages = tour.pages(Reader(people.hr))
    assert with_markup(pages) == []
    # The content security policy would block these.
    assert [address for address, page in pages.items() if page.select("style, [style], [onclick]")] == []
    assert {"/requests/", "/rooms/?date=2026-03-19", "/admin/company/employee/"} <= with_text(pages)


def test_it_shows_stored_markup_as_text_on_cards(people, marked):
    cards = tour.cards(people, marked)
    assert with_markup(cards) == []
    assert cards.keys() - with_text(cards) == {"getWorkCalendar"}


def test_it_shows_markup_from_an_address_as_text(people, office):
    reader = Reader(people.hr)
    pages = {
        (path, name): reader.get(path, **{"view": "team", name: MARKUP})
        for path in ("/attendance/", "/attendance/report/", "/requests/", "/requests/new/", "/rooms/", "/rooms/book/")
        for name in ("month", "date", "employee", "department", "seats", "start")
    }
    assert with_markup(pages) == []
    assert ("/attendance/", "employee") in with_text(pages)
