from types import SimpleNamespace

import pytest

from officeportal.core.notation import parse_moment
from tests.support.attendance import punch, record
from tests.support.people import call
from tests.support.rooms import make_rooms


@pytest.fixture(autouse=True)
def _now(time_machine):
    """A Wednesday."""
    time_machine.move_to(parse_moment("2026-03-18 10:00").timestamp(), tick=False)


@pytest.fixture
def office(people):
    """Zhang has a late day, a missing punch, a waiting request and a booking. Wang has records that are not for him."""
    make_rooms()
    punch(people.zhang, "2026-03-02 09:20", "2026-03-02 18:05", "2026-03-03 08:55", "2026-03-18 08:50")
    punch(people.wang, "2026-03-02 07:47", "2026-03-02 18:00")
    record(people.zhang, "annual", "2026-03-04")
    record(people.zhang, "overtime", "2026-03-07 10:00", "2026-03-07 12:00", compensation="timeOff")

    def ask(user, reason):
        return call(user, "submitRequest", type="sick", start="2026-03-20", reason=reason)["requestId"]

    def book(user, room, **more):
        slot = {"date": "2026-03-19", "startTime": "14:00", "endTime": "15:00"}
        return call(user, "bookMeetingRoom", roomId=room, **slot, **more)["bookingId"]

    return SimpleNamespace(
        zhangs_request=ask(people.zhang, "看牙"),
        lis_request=ask(people.li, "体检"),
        wangs_request=ask(people.wang, "复诊"),
        zhangs_booking=book(people.zhang, "A101", subject="周会"),
        wangs_booking=book(people.wang, "A301", subject="离职面谈", private=True),
    )
