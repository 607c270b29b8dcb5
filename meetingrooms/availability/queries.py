"""The reads behind a schedule, in SQL: the ORM takes several times longer to write them than they take to run."""

from collections.abc import Iterable
from datetime import date, datetime

from meetingrooms.models import Booking, Closure, Room

_LIVE_ON_DATE = """
SELECT booking.id, room_id, booking.date, start_time, end_time, subject, attendees, private, organizer_id, booked_by_id,
    booking.repeat, cancelled_at, COALESCE(employee.name, account.username) AS organizer_name,
    COALESCE(employee.code, '') AS organizer_code
FROM meetingrooms_booking booking
JOIN auth_user account ON account.id = booking.organizer_id
LEFT JOIN company_employee employee ON employee.user_id = booking.organizer_id
WHERE booking.date = %s AND booking.cancelled_at IS NULL
"""


def rooms_with_code(code: str) -> list[Room]:
    return list(Room.objects.raw("SELECT * FROM meetingrooms_room WHERE UPPER(code) = UPPER(%s)", [code]))


def closures_between(since: datetime, until: datetime) -> Iterable[Closure]:
    return Closure.objects.raw('SELECT * FROM meetingrooms_closure WHERE "end" > %s AND start < %s', [since, until])


def live_bookings(day: date, room: Room | None) -> list[Booking]:
    """Of one room or of all, by start time, with their organisers' names."""
    if room:
        bookings = Booking.objects.raw(f"{_LIVE_ON_DATE} AND booking.room_id = %s", [day, room.pk])
    else:
        bookings = Booking.objects.raw(_LIVE_ON_DATE, [day])
    return sorted(bookings, key=lambda booking: booking.start_time)
