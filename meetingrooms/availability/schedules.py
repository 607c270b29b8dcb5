"""Reads: a room's day, the rooms that are free, and a person's bookings."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import date, time

from django.contrib.auth.models import User
from django.utils import timezone
from django.utils.translation import gettext as _

from meetingrooms import equipment
from meetingrooms.availability import queries
from meetingrooms.availability.timetable import Closed, Timetable
from meetingrooms.bookings import limits
from meetingrooms.bookings.visibility import SeenBooking, Viewer, with_organizers
from meetingrooms.models import Booking, BookingQuerySet, Room
from meetingrooms.spans import DAY, ClockSpan, minute_of_day, now
from officeportal.company import access, directory
from officeportal.core.errors import PortalError
from officeportal.core.notation import dates_between, key_of

MOST_DAYS = 31


@dataclass(frozen=True, slots=True)
class RoomDay:
    room: Room
    date: date
    bookings: list[SeenBooking]
    closures: list[Closed]
    free_slots: list[ClockSpan]

    @property
    def note(self) -> str:
        """Why nothing can be booked on the date, where bookings and closures are not the cause."""
        if (self.date, self.room.hours.end) <= now():
            return _("The room's opening hours on this date are over.")
        return limits.why_unbookable(self.room, self.date)


@dataclass(frozen=True, slots=True)
class Vacancy:
    room: Room
    free_slots: list[ClockSpan]


def room_day(actor: User | None, room: Room, day: date) -> RoomDay:
    return _days(actor, [room], day, queries.live_bookings(day, room))[0]


def room_days(actor: User, room: Room, first: date, last: date) -> list[RoomDay]:
    if not 0 <= (last - first).days < MOST_DAYS:
        message = _("A room's schedule covers 1 to %(most)d days, and ends on or after its first date.")
        raise PortalError(message % {"most": MOST_DAYS})
    return [room_day(actor, room, day) for day in dates_between(first, last)]


def all_rooms_day(actor: User, day: date) -> list[RoomDay]:
    """Every room in use, in at most five queries."""
    return _days(actor, list(Room.objects.filter(is_active=True)), day, queries.live_bookings(day, None))


def _days(actor: User | None, rooms: list[Room], day: date, bookings: list[Booking]) -> list[RoomDay]:
    viewer, timetable, by_pk = Viewer(actor), Timetable([day]), {room.pk: room for room in rooms}
    seen = defaultdict(list)
    for booking in bookings:
        if room := by_pk.get(booking.room_id):
            booking.room = room
            timetable.take(room.pk, day, booking.span)
            seen[room.pk].append(viewer.see(booking))
    return [
        RoomDay(room, day, seen[room.pk], timetable.closed(room, day), timetable.free_slots(room, day))
        for room in rooms
    ]


def available_rooms(
    day: date,
    start: time | None = None,
    end: time | None = None,
    *,
    attendees: int | None = None,
    needs: Sequence[str] = (),
) -> list[Vacancy]:
    """The smallest first. With one time, a room must be free just then; with none, at some time that day."""
    span = _asked_span(start, end)
    limits.require_not_over(day, span or ClockSpan(0, DAY))
    wanted = [item for text in needs for item in equipment.split(text)]
    timetable = Timetable.load([day])
    vacancies = [
        Vacancy(room, timetable.free_slots(room, day))
        for room in Room.objects.filter(capacity__gte=attendees or 1).order_by("capacity", "code")
        if (span is None or timetable.is_free(room, span, day)) and equipment.has_all(room.equipment_items, wanted)
    ]
    return [vacancy for vacancy in vacancies if vacancy.free_slots]


def _asked_span(start: time | None, end: time | None) -> ClockSpan | None:
    if start and end:
        limits.require_order(span := ClockSpan.between(start, end))
        return span
    if start:
        return ClockSpan(minute_of_day(start), minute_of_day(start) + 1)
    if end:
        last = minute_of_day(end) or DAY
        return ClockSpan(last - 1, last)
    return None


def bookings_of(
    actor: User, employee: str | None = None, first: date | None = None, last: date | None = None
) -> BookingQuerySet:
    """Someone's live bookings, by default the actor's coming ones. Show each through `Viewer.see`.

    The meetings to which someone is invited are listed only to them.
    """
    organizer = directory.find_employee(employee).user if employee else actor
    bookings = Booking.objects.attended_by(actor) if organizer == actor else Booking.objects.filter(organizer=organizer)
    bookings = with_organizers(bookings).select_related("room")
    if organizer != actor and not access.is_hr(actor):
        # Listing one under a name would tell whose it is.
        bookings = bookings.filter(private=False)
    if first is None and last is None:
        return bookings.coming()
    last = last or first
    assert last
    first = first or min(timezone.localdate(), last)
    if last < first:
        raise PortalError(_("The end date is before the start date."))
    return bookings.live().filter(date__range=(first, last))


def with_id(reference: int | str) -> BookingQuerySet:
    """One booking or none, whoever organises it, and even if it is over or cancelled."""
    return with_organizers(Booking.objects.select_related("room")).filter(pk=key_of(reference))


def find_booking(reference: int | str) -> Booking:
    if booking := with_id(reference).first():
        return booking
    raise PortalError(
        _("Booking “%(reference)s” was not found. Look for it in the list of bookings.") % {"reference": reference},
        "not_found",
    )
