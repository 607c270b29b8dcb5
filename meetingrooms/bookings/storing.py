"""What every write to rooms and bookings shares: one lock, and a history that names the actor."""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager

from django.contrib.auth.models import User
from django.db import connection, transaction
from django.utils import timezone

from meetingrooms.models import Booking

_LOCK_KEY = int.from_bytes(b"rooms")


@contextmanager
def sole_writer() -> Iterator[None]:
    """A transaction in which nobody else books, moves, closes a room or releases a leaver's bookings.

    Without it, two writers could both find a slot free. SQLite's transactions take its write lock anyway.
    """
    with transaction.atomic():
        if connection.vendor == "postgresql":
            with connection.cursor() as cursor:
                cursor.execute("SELECT pg_advisory_xact_lock(%s)", [_LOCK_KEY])
        yield


def store(actor: User, booking: Booking) -> None:
    if booking.pk:
        booking.revision += 1
    booking.save_as(actor)


def release(actor: User, bookings: Iterable[Booking]) -> None:
    for booking in bookings:
        booking.cancelled_at = timezone.now()
        store(actor, booking)
