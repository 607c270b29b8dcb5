import pytest

from officeportal.core.errors import PortalError
from officeportal.core.notation import parse_moment
from tests.support.people import call
from tests.support.rooms import make_rooms

SLOT = {"date": "2026-03-09", "startTime": "09:00", "endTime": "10:00"}


@pytest.fixture(autouse=True)
def _rooms(people, time_machine):
    time_machine.move_to(parse_moment("2026-03-02 07:00").timestamp(), tick=False)
    make_rooms()


@pytest.mark.parametrize(
    ("tool", "written", "plain"),
    [
        *(
            ("checkAttendance", {"month": month}, {"month": "2025-03"})
            for month in ("2025-3", "2025年3月", "２０２５－０３", 202503, "2025-03-15", "2025-02-28T16:00:00Z")
        ),
        ("checkAttendance", {"month": "", "employeeId": None}, {}),
        ("checkAttendance", {"employeeId": "ｅ１００８６"}, {"employeeId": "张三"}),
        ("getLeaveBalance", {"year": "２０２５", "limit": " ", "everyone": "true"}, {"year": 2025, "everyone": True}),
        ("attendanceReport", {"sortBy": "late_times", "atLeast": "１"}, {"sortBy": "lateTimes", "atLeast": 1}),
        ("listAttendanceDays", {"status": "Not in"}, {"status": "notIn"}),
        ("listRequests", {"requestIds": 7, "status": ""}, {"requestIds": ["7"]}),
        ("findAvailableRooms", {"equipment": "video", "attendees": "６"}, {"equipment": ["video"], "attendees": 6}),
        ("findAvailableRooms", {"date": "2026/3/9", "startTime": "9:00", "endTime": "１０：００"}, SLOT),
        ("findAvailableRooms", {"startTime": "2026-03-09T01:00:00Z", "endTime": "2026-03-09 10:00"}, SLOT),
        ("findAvailableRooms", SLOT | {"endTime": "2026-03-10T00:00"}, SLOT | {"endTime": "24:00"}),
    ],
)
def test_it_reads_a_variant_as_the_plain_form(people, tool, written, plain):
    assert call(people.zhang, tool, **written) == call(people.zhang, tool, **plain)


@pytest.mark.parametrize(
    ("written", "cause"),
    [
        (SLOT | {"startTime": "2026-03-10 09:00"}, "startTime is on 2026-03-10"),
        ({"startTime": "2026-03-09 21:00", "endTime": "2026-03-10 01:00"}, "endTime is on 2026-03-10"),
        ({"seats": None}, "seats: Unknown argument"),
        ({"attendees": "six"}, "attendees: Expected"),
    ],
)
def test_it_refuses_what_it_would_have_to_guess_or_drop(people, written, cause):
    with pytest.raises(PortalError, match=cause):
        call(people.zhang, "findAvailableRooms", **written)


def test_it_takes_blank_text_as_meant(people):
    booked = call(people.zhang, "bookMeetingRoom", roomId="A301", subject="周会", **SLOT)
    changed = call(people.zhang, "updateBooking", bookingId=int(booked["bookingId"]), subject="", date="")
    assert (changed["subject"], changed["date"]) == ("", SLOT["date"])
