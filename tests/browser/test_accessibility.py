"""Each kind of page has no serious axe-core finding and fits its window."""

from datetime import timedelta

import pytest
from django.utils import timezone

from meetingrooms.models import Room, Sign
from tests.support.attendance import punch, record
from tests.support.clients.browsing import DESK, PHONE, accessibility_faults, sideways_overflow
from tests.support.people import call
from tests.support.rooms import make_rooms

pytestmark = [
    pytest.mark.any_database,
    pytest.mark.parametrize(
        "look",
        [{"language": "zh-hans", "width": PHONE, "theme": "light"}, {"language": "en", "width": DESK, "theme": "dark"}],
        ids=["phone", "desk"],
    ),
]


@pytest.fixture
def day(people):
    """A coming day with bookings. Zhang's March of 2025 has a day of every colour."""
    make_rooms()
    punch(people.zhang, "2025-03-03 09:20", "2025-03-03 18:05", "2025-03-04 08:55")
    punch(people.zhang, "2025-03-05 09:00", "2025-03-05 18:00")
    record(people.zhang, "annual", "2025-03-06")
    record(people.zhang, "offsite", "2025-03-07")
    record(people.zhang, "sick", "2025-03-10", status="pending", reason="unbroken" * 20)
    day = str(timezone.localdate() + timedelta(days=2))
    for user, room in ((people.hr, "A101"), (people.wang, "B201")):
        call(user, "bookMeetingRoom", roomId=room, date=day, startTime="09:00", endTime="11:00", subject="周会")
    return day


def faults(page, addresses):
    """An address may end in a control to press, and what then appears."""
    found = {}
    for address in addresses:
        path, *step = address.split(" | ")
        page.goto(path)
        if step:
            page.locator(step[0]).first.click()
            page.locator(step[1]).first.wait_for()
        found[address] = accessibility_faults(page) or sideways_overflow(page)
    return {address: fault for address, fault in found.items() if fault}


@pytest.mark.slow
def test_it_passes_on_the_portals_pages(people, day, visit, look):
    addresses = [
        "/attendance/?employee=E10086&month=2025-03 | .day.danger | .day-detail",
        "/attendance/today/?date=2025-03-03 | .days summary | .day-detail",
        "/attendance/team/?month=2025-03",
        "/attendance/report/?month=2025-03",
        "/attendance/month-end/?month=2025-03 | a[href*='/close/'] | dialog form",
        "/overview/ | .analysis summary | .analysis table",
        "/attendance/rules/?employee=E10086",
        "/requests/ | .request summary | .ask",
        "/requests/?view=mine | .page-header a | dialog form",
        "/requests/?view=balances",
        f"/rooms/?date={day}",
        f"/rooms/?date={day} | .cell | dialog form",
        f"/rooms/?date={day} | a[href*='/meetings/'] | .alone",
        f"/rooms/week/?date={day}",
        f"/rooms/door/{Room.objects.first().pk}/",
        f"/rooms/signs/{Sign.objects.create(room=Room.objects.first()).secret}",
        "/rooms/usage/",
        "/rota/",
        "/rota/?view=mine",
        "/notifications/",
    ]
    assert faults(visit(people.hr, "/attendance/", **look), addresses) == {}


@pytest.mark.slow
def test_it_passes_in_the_admin(people, day, visit, look):
    zhang = f"/admin/company/employee/{people.zhang.employee.pk}"
    addresses = ["/admin/", "/admin/company/employee/", f"{zhang}/change/", f"{zhang}/history/"]
    addresses += ["/admin/attendance/request/", "/admin/imports/importrun/add/", "/admin/jobs/job/"]
    addresses += ["/admin/attendance/attendancegroup/add/", "/admin/attendance/excuse/add/"]
    assert faults(visit(people.hr, "/admin/", **look), addresses) == {}


def test_it_passes_before_sign_in(visit, look):
    assert faults(visit(None, **look), ["/accounts/login/", "/accounts/password/forgotten/"]) == {}
