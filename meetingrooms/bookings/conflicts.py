"""A conflict as an answer that helps. It speaks of times only, so a private booking gives nothing away."""

from collections.abc import Collection
from datetime import date, timedelta
from typing import NamedTuple

from django.utils.translation import gettext as _

from meetingrooms import equipment
from meetingrooms.availability.timetable import Timetable
from meetingrooms.bookings.recurrence import LeftOut
from meetingrooms.models import Booking, Room
from meetingrooms.spans import ClockSpan
from meetingrooms.wording import some_of
from officeportal.company.workcalendar import calendar_days
from officeportal.core.errors import PortalError

_MOST_OFFERS = 3
_DAYS_SEARCHED = 14


class Clash(NamedTuple):
    date: date
    cause: str

    def __str__(self) -> str:
        return f"{self.date} {self.cause}"


class Offer(NamedTuple):
    room: Room
    date: date
    span: ClockSpan


def find_clash(timetable: Timetable, room: Room, day: date, span: ClockSpan) -> Clash | None:
    causes = []
    for closed, reason in timetable.closed(room, day):
        if closed.overlaps(span):
            cause = _("%(time)s is closed (%(reason)s)") if reason else _("%(time)s is closed")
            causes.append(cause % {"time": closed, "reason": reason})
    for booked in timetable.booked(room, day):
        if booked.overlaps(span):
            causes.append(_("%(time)s is already booked") % {"time": booked})
        elif booked.widened(room.buffer_minutes).overlaps(span):
            causes.append(
                _("%(time)s is booked, with %(minutes)d minutes kept free on either side")
                % {"time": booked, "minutes": room.buffer_minutes}
            )
    return Clash(day, some_of(causes)) if causes else None


def find_clashes(room: Room, days: list[date], span: ClockSpan) -> tuple[list[Clash], dict[date, LeftOut]]:
    """Also as what a series would leave out."""
    timetable = Timetable.load(days, [room])
    clashes = [clash for day in days if (clash := find_clash(timetable, room, day, span))]
    closed = {day for day, _cause in clashes if any(each.span.overlaps(span) for each in timetable.closed(room, day))}
    return clashes, {day: LeftOut("closure" if day in closed else "conflict", cause) for day, cause in clashes}


def bare_refusal(where: object, clashes: list[Clash], outcome: str) -> PortalError:
    """With nothing on offer."""
    conflict = _("Conflict in %(room)s: %(clashes)s.") % {"room": where, "clashes": some_of(clashes)}
    details = {"conflicts": [{"date": str(clash.date), "reason": clash.cause} for clash in clashes]}
    return PortalError(f"{conflict} {outcome}".strip(), "conflict", details)


def refusal(
    wanted: Booking,
    days: list[date],
    clashes: list[Clash],
    *,
    outcome: str = "",
    moving: Collection[int] = (),
    where: str = "",
) -> PortalError:
    """`wanted` was to be held on each of `days`, and what is offered instead is free on all of them.

    `where` names the rooms of the clashes, if that is not the wanted one.
    """
    timetable = Timetable.load(days, without=moving)
    # To someone who is moving a booking, the place where it is now is no offer.
    own = [Offer(*each.place) for each in Booking.objects.filter(pk=wanted.pk)] if wanted.pk else []

    def best(offers: list[Offer]) -> list[Offer]:
        return [offer for offer in offers if offer not in own and offer != wanted.place][:_MOST_OFFERS]

    slots = best(_nearest_slots(timetable, wanted, days))
    if not slots and len(days) == 1:
        slots = best(_later_days(wanted, moving))
    rooms = best(_other_rooms(timetable, wanted, days))
    bare = bare_refusal(where or wanted.room, clashes, outcome)
    sentences = [bare.message]
    if slots:
        times = [offer.span if offer.date == wanted.date else f"{offer.date} {offer.span}" for offer in slots]
        sentences.append(_("Nearest free slots in this room: %(slots)s.") % {"slots": some_of(times)})
    if rooms:
        names = [
            _("%(room)s (%(seats)d seats)") % {"room": offer.room, "seats": offer.room.capacity} for offer in rooms
        ]
        sentences.append(_("Other rooms that fit and are free then: %(rooms)s.") % {"rooms": some_of(names)})
    else:
        sentences.append(_("No other room that fits is free then."))
    details = bare.details | {
        "alternatives": [
            {"roomId": room.code, "date": str(day), "startTime": span.start_time, "endTime": span.end_time}
            for room, day, span in (*slots, *rooms)
        ],
    }
    return PortalError(" ".join(sentences), "conflict", details)


def _closest(free_slots: list[ClockSpan], wanted: ClockSpan) -> list[ClockSpan]:
    """In each free slot that is long enough, the stretch nearest to the wanted one. The nearest come first."""
    starts = [
        min(max(wanted.start, slot.start), slot.end - wanted.minutes)
        for slot in free_slots
        if slot.minutes >= wanted.minutes
    ]
    return [
        ClockSpan(start, start + wanted.minutes)
        for start in sorted(starts, key=lambda start: abs(start - wanted.start))
    ]


def _nearest_slots(timetable: Timetable, wanted: Booking, days: list[date]) -> list[Offer]:
    spans = _closest(timetable.free_slots(wanted.room, *days), wanted.span)
    return [Offer(wanted.room, wanted.date, span) for span in spans]


def _later_days(wanted: Booking, moving: Collection[int]) -> list[Offer]:
    calendar = calendar_days(wanted.date + timedelta(days=1), wanted.date + timedelta(days=_DAYS_SEARCHED))
    timetable = Timetable.load(list(calendar), [wanted.room], moving)
    return [
        Offer(wanted.room, day.date, span)
        for day in calendar.values()
        if day.is_working
        for span in _closest(timetable.free_slots(wanted.room, day.date), wanted.span)[:1]
    ]


def _other_rooms(timetable: Timetable, wanted: Booking, days: list[date]) -> list[Offer]:
    """Those that can stand in for the wanted room come first, and among them the smallest."""
    seats, needs = wanted.attendees or wanted.room.capacity, wanted.room.equipment_items
    rooms = sorted(
        Room.objects.filter(capacity__gte=wanted.attendees or 1).exclude(pk=wanted.room_id),
        key=lambda room: (
            room.capacity < seats,
            not equipment.has_all(room.equipment_items, needs),
            abs(room.capacity - seats),
        ),
    )
    free = [room for room in rooms if timetable.is_free(room, wanted.span, *days)]
    return [Offer(room, wanted.date, wanted.span) for room in free]
