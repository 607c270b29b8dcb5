"""Live bookings never overlap: under racing processes, and when a write goes around the services."""

from datetime import time, timedelta

import pytest
from django.db import IntegrityError, transaction
from django.utils import timezone

from meetingrooms.models import Booking
from tests.meetingrooms.helpers import DAY, book, live
from tests.support.clients.load import at_once
from tests.support.clients.mcp import Caller, text_of
from tests.support.processes import Portal
from tests.support.rooms import add_room


def winners(results):
    assert [text_of(each) for each in results if each.get("isError") and "Conflict" not in text_of(each)] == []
    return [each["structuredContent"]["bookingId"] for each in results if not each.get("isError")]


def test_it_lets_one_of_racing_requests_win_across_processes(portal, people):
    add_room("A301", buffer_minutes=10)
    days = [str(timezone.localdate() + timedelta(days=ahead)) for ahead in range(2, 10)]
    slot = {"startTime": "10:00", "endTime": "11:00"}
    with Portal(RATE_LIMIT="0") as second, Portal(RATE_LIMIT="0") as third:
        callers = [Caller((portal, second, third)[number % 3], people.zhang) for number in range(20)]

        def booking(number, day, **more):
            return callers[number], "bookMeetingRoom", {"roomId": "A301", "date": day, **slot, **more}

        assert len(winners(at_once(*[booking(number, days[0], subject=f"No. {number}") for number in range(20)]))) == 1

        retried = winners(at_once(*[booking(number, days[1]) for number in range(20)]))
        assert (len(retried), len(set(retried))) == (20, 1)

        # No database constraint knows of the buffer, so this race is decided by the lock alone.
        touching = [booking(0, days[2]), booking(1, days[2], startTime="11:00", endTime="12:00")]
        assert len(winners(at_once(*touching))) == 1

        for day in days[3:]:
            moving = book(people.zhang, "15:00-16:00", day, subject="Moves")["bookingId"]
            move = callers[0], "updateBooking", {"bookingId": moving, **slot}
            assert len(winners(at_once(move, booking(1, day)))) == 1
            assert Booking.objects.live().filter(pk=moving).exists()
            assert Booking.objects.live().filter(date=day, start_time=time(10)).count() == 1
    assert Booking.objects.filter(date__in=days[:3]).count() == 3


def test_it_has_the_database_refuse_an_overlap(people, rooms):
    def insert(start, end, room="A301", **more):
        fields = {"date": DAY, "start_time": time(start), "end_time": time(end), "organizer": people.li}
        return Booking.objects.filter(pk=Booking.objects.create(room=rooms[room], **fields, **more).pk)

    insert(10, 12)
    insert(22, 0)
    touching, elsewhere = insert(12, 13), insert(10, 12, "A101")
    cancelled = insert(10, 12, cancelled_at=timezone.now())
    before = live()
    for write in (
        lambda: insert(11, 12),
        lambda: insert(9, 0),
        lambda: insert(23, 0),
        lambda: touching.update(start_time=time(11, 59)),
        lambda: elsewhere.update(room=rooms["A301"]),
        lambda: cancelled.update(cancelled_at=None),
    ):
        with pytest.raises(IntegrityError, match="booking_no_overlap"), transaction.atomic():
            write()
    assert live() == before
