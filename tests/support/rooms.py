"""Invented rooms, made through the services."""

from datetime import time
from itertools import count

from django.utils import timezone

from meetingrooms import rooms
from meetingrooms.bookings.creating import book
from meetingrooms.models import Booking, Room
from officeportal.company import access


def add_room(code, capacity=10, equipment="", **fields):
    room = Room(code=code, capacity=capacity, equipment=equipment, **fields)
    rooms.save_room(access.operator(), room)
    return room


def make_rooms():
    return {
        room.code: room
        for room in (
            add_room("A101", 8, "whiteboard"),
            add_room("A301", 12, "projector"),
            add_room("B201", 20, "projector, video", name="长江"),
        )
    }


def book_under_way(user, **fields):
    """The ID of a meeting that lasts all today, in a new room that asks for check-in. No job is watching it."""
    code = next(f"C{number}" for number in count(1) if not Room.objects.filter(code=f"C{number}").exists())
    room = Room.objects.create(code=code, capacity=4, opens_at=time(), closes_at=time(), check_in_minutes=120)
    draft = Booking(room=room, date=timezone.localdate(), start_time=time(), end_time=time(), **fields)
    # Marked as seen, or a server's job would write to the database beside the test.
    draft.watched_at = timezone.now()
    return str(book(user, draft).booking.pk)
