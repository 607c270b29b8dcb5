"""What takes up rooms, and what is left. Free slots and conflicts are both read from here, so they agree."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Sequence
from datetime import date
from typing import NamedTuple

from meetingrooms.availability import queries
from meetingrooms.models import Booking, Room
from meetingrooms.spans import DAY, ClockSpan, gaps, moment_on, now


class Closed(NamedTuple):
    span: ClockSpan
    reason: str


class Timetable:
    """Some dates of every room, with their closures. Bookings are added by `take`, or all at once by `load`."""

    def __init__(self, days: Collection[date]) -> None:
        self._today, self._minute = now()
        self._booked: defaultdict[tuple[int, date], list[ClockSpan]] = defaultdict(list)
        self._closed: defaultdict[tuple[int | None, date], list[Closed]] = defaultdict(list)
        since, until = moment_on(min(days), 0), moment_on(max(days), DAY)
        for closure in queries.closures_between(since, until):
            for day in days:
                if span := closure.span_on(day):
                    self._closed[closure.room_id, day].append(Closed(span, closure.reason))

    @staticmethod
    def load(days: Collection[date], rooms: Sequence[Room] | None = None, without: Collection[int] = ()) -> "Timetable":
        """With the live bookings of some rooms, by default all, in two queries. `without` holds booking IDs."""
        timetable = Timetable(days)
        bookings = Booking.objects.live().filter(date__in=days).order_by()
        if rooms is not None:
            bookings = bookings.filter(room__in=rooms)
        for pk, room_id, day, start, end in bookings.values_list("pk", "room", "date", "start_time", "end_time"):
            if pk not in without:
                timetable.take(room_id, day, ClockSpan.between(start, end))
        return timetable

    def take(self, room_id: int, day: date, span: ClockSpan) -> None:
        self._booked[room_id, day].append(span)

    def booked(self, room: Room, day: date) -> list[ClockSpan]:
        return sorted(self._booked.get((room.pk, day), ()))

    def closed(self, room: Room, day: date) -> list[Closed]:
        return sorted([*self._closed.get((room.pk, day), ()), *self._closed.get((None, day), ())])

    def _blocked(self, room: Room, days: Iterable[date]) -> list[ClockSpan]:
        blocked = []
        for day in days:
            blocked += [span.widened(room.buffer_minutes) for span in self.booked(room, day)]
            blocked += [closed.span for closed in self.closed(room, day)]
            if not (room.is_active and 0 <= (day - self._today).days <= room.horizon_days):
                blocked.append(ClockSpan(0, DAY))
        return blocked

    def free_slots(self, room: Room, *days: date) -> list[ClockSpan]:
        """The times that are free on each of these dates, from now on."""
        past = [ClockSpan(0, self._minute)] if self._today in days else []
        return gaps(room.hours, [*past, *self._blocked(room, days)])

    def is_free(self, room: Room, span: ClockSpan, *days: date) -> bool:
        """Unlike a free slot, the span may have begun: people book a room as they sit down in it."""
        return room.hours.holds(span) and not any(span.overlaps(each) for each in self._blocked(room, days))
