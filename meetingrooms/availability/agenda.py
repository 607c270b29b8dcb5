"""All that lies ahead for a room, and a cheap way to notice that it has changed."""

from collections.abc import Collection, Hashable
from dataclasses import dataclass
from datetime import date

from django.contrib.auth.models import User
from django.db.models import Count, Max, QuerySet, Sum
from django.utils import timezone

from meetingrooms.bookings.visibility import SeenBooking, Viewer, with_organizers
from meetingrooms.models import Booking, Closure, Room
from meetingrooms.spans import DAY, moment_on


@dataclass(frozen=True, slots=True)
class Agenda:
    room: Room
    first: date
    bookings: list[SeenBooking]
    closures: list[Closure]


def agenda(actor: User, room: Room) -> Agenda:
    """From the start of today."""
    today, viewer = timezone.localdate(), Viewer(actor)
    bookings = with_organizers(Booking.objects.live().filter(room=room, date__gte=today)).select_related("room")
    closures = [each for each in _closures_from(today) if each.room_id in (None, room.pk)]
    return Agenda(room, today, [viewer.see(each) for each in bookings], closures)


def _closures_from(day: date) -> QuerySet[Closure]:
    return Closure.objects.filter(end__gt=moment_on(day, 0)).order_by("start", "pk")


def versions(rooms: Collection[int], day: date | None = None) -> dict[int, Hashable]:
    """For each room's key, a value that differs after any change to its agenda or, with a day, to that day's schedule.

    It is read from the rows, so it holds whichever process or way in made the change.
    """
    bookings, closures = Booking.objects.filter(room__in=rooms), _closures_from(day or timezone.localdate())
    if day:
        bookings, closures = bookings.filter(date=day), closures.filter(start__lt=moment_on(day, DAY))
    else:
        bookings = bookings.filter(date__gte=timezone.localdate())
    # A cancelled booking keeps its row, and a declined invitation raises its revision.
    totals = bookings.order_by().values_list("room").annotate(Count("pk"), Sum("revision"), Max("updated_at"))
    booked = {row[0]: row for row in totals}
    closed = list(closures.values_list("room", "start", "end", "reason"))
    return {
        room["id"]: (*room.values(), booked.get(room["id"]), *(row for row in closed if row[0] in (None, room["id"])))
        for room in Room.objects.filter(pk__in=rooms).values()
    }
