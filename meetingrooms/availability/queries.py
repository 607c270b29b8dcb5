"""The reads behind a schedule, in SQL: the ORM takes several times longer to write them than they take to run."""

from collections.abc import Iterable
from datetime import date, datetime

from meetingrooms.bookings.visibility import load_invitees
from meetingrooms.models import Booking, Closure, Room

_LIVE_ON_DATE = """
SELECT booking.id, room_id, booking.date, start_time, end_time, subject, attendees, private, organizer_id, booked_by_id,
    booking.repeat, weekdays, moved_from, checked_in_at, cancelled_at, cancelled_as,
    EXISTS (SELECT 1 FROM meetingrooms_invitation WHERE booking_id = booking.id) AS has_invitees,
    COALESCE(employee.name, account.username) AS organizer_name,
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
    """Of one room or of all, by start time, with their organisers' names and their invitees."""
    if room:
        bookings = Booking.objects.raw(f"{_LIVE_ON_DATE} AND booking.room_id = %s", [day, room.pk])
    else:
        bookings = Booking.objects.raw(_LIVE_ON_DATE, [day])
    for booking in bookings:
        if not booking.has_invitees:  # type: ignore[attr-defined]
            booking.invitees = []
    load_invitees([booking for booking in bookings if booking.has_invitees])  # type: ignore[attr-defined]
    return sorted(bookings, key=lambda booking: booking.start_time)
