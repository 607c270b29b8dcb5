"""What every write to rooms and bookings shares: one lock, a history that names the actor, and the notices."""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from copy import copy

from django.contrib.auth.models import User
from django.db import connection, transaction
from django.utils import timezone
from django_stubs_ext import StrOrPromise

from meetingrooms.bookings.visibility import load_invitees
from meetingrooms.invitations.notices import Edit, announce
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


def store(actor: User, booking: Booking, reason: StrOrPromise = "") -> None:
    # HR reads the history, and an organiser's own reason may be as private as the subject.
    booking.explain_change("" if actor.pk == booking.organizer_id and booking.private else str(reason))
    if booking.pk:
        booking.revision += 1
    booking.save_as(actor)


def store_cancelled(
    actor: User, bookings: Iterable[Booking], reason: StrOrPromise = "", cancelled_as: str = ""
) -> list[Edit]:
    """The caller announces the edits."""
    load_invitees(bookings := list(bookings))
    edits = [Edit(copy(booking), booking) for booking in bookings]
    for booking in bookings:
        booking.cancelled_at, booking.cancelled_as = timezone.now(), cancelled_as
        store(actor, booking, reason)
    return edits


def release(actor: User, bookings: Iterable[Booking], reason: StrOrPromise = "") -> None:
    """Cancels them, and tells their organisers and invitees."""
    announce(actor, store_cancelled(actor, bookings, reason), reason)
