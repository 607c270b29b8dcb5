"""Moves, edits and cancels bookings: one, one and the following, or a whole series."""

from copy import copy
from dataclasses import dataclass
from datetime import date as Date
from datetime import time
from typing import Literal

from django.contrib.auth.models import User
from django.utils import timezone
from django.utils.translation import gettext as _

from meetingrooms.availability.schedules import find_booking
from meetingrooms.availability.timetable import Timetable
from meetingrooms.bookings import conflicts, limits, recurrence
from meetingrooms.bookings.creating import BookingResult, tidy
from meetingrooms.bookings.recurrence import Skipped
from meetingrooms.bookings.storing import release, sole_writer, store
from meetingrooms.bookings.visibility import Viewer
from meetingrooms.models import Booking, Room
from officeportal.core.errors import PortalError

Scope = Literal["this", "following", "series"]


@dataclass(frozen=True, kw_only=True)
class Change:
    """What is None stays as it is, and 0 attendees clears their number."""

    room: Room | None = None
    date: Date | None = None
    start_time: time | None = None
    end_time: time | None = None
    subject: str | None = None
    attendees: int | None = None
    private: bool | None = None

    @property
    def named(self) -> dict[str, object]:
        named = {name: value for name, value in vars(self).items() if value is not None}
        return named | {"attendees": None} if self.attendees == 0 else named


@sole_writer()
def cancel(actor: User, reference: int | str, scope: Scope = "this") -> list[Booking]:
    """The bookings that this call cancelled: none, if they were cancelled before."""
    viewer = Viewer(actor)
    named = _managed(viewer, reference)
    if scope != "this" and named.series:
        bookings = _coming_in_scope(named, scope)
    elif named.cancelled_at:
        bookings = []
    elif named.is_over and not viewer.is_hr:
        raise PortalError(_("This booking is already over, so only HR can cancel it."))
    else:
        bookings = [named]
    release(actor, bookings)
    return bookings


@sole_writer()
def update(actor: User, reference: int | str, change: Change, scope: Scope = "this") -> BookingResult:
    """All or nothing. A new date moves the others in scope by as much, and cancels those that land on a day off."""
    viewer = Viewer(actor)
    named = _managed(viewer, reference)
    if not change.named:
        raise PortalError(_("Nothing to change. Give a new room, date, time or subject."))
    originals = _to_update(named, scope)
    if change.private is False and not all(map(viewer.reads_subject, originals)):
        raise PortalError(_("Only its organiser may open a private booking to others."), "forbidden")
    if change.room:
        change.room.refresh_from_db()
    pairs = [(old, _changed(old, change, named)) for old in originals]
    skipped = _days_off(named, change, [new.date for _old, new in pairs]) if scope != "this" else {}
    dropped = [old for old, new in pairs if new.date in skipped]
    pairs = [(old, new) for old, new in pairs if new.date not in skipped]
    if not pairs:
        raise PortalError(_("A series skips days off, and this would move all that is left of it to days off."))
    lead = next((new for _old, new in pairs if new.pk == named.pk), pairs[0][1])
    for old, new in pairs:
        _check(old, new)
    moved = [new for old, new in pairs if _place(old) != _place(new)]
    _require_free(lead, moved, {booking.pk for booking in (*moved, *dropped)})
    release(actor, dropped)
    # One may take the place that another is leaving, and the database checks each row as it is written.
    Booking.objects.filter(pk__in=[booking.pk for booking in moved]).update(cancelled_at=timezone.now())
    edited = [new for old, new in pairs if any(getattr(old, name) != getattr(new, name) for name in change.named)]
    for booking in edited:
        store(actor, booking)
    listed = [Skipped(*each) for each in sorted(skipped.items())]
    return BookingResult(lead, [new for _old, new in pairs], listed, bool(edited or dropped))


def _managed(viewer: Viewer, reference: int | str) -> Booking:
    booking = find_booking(reference)
    if not viewer.manages(booking):
        raise PortalError(
            _("You do not have permission to change or cancel this booking. Only its organiser and HR do."), "forbidden"
        )
    return booking


def _coming_in_scope(named: Booking, scope: Scope) -> list[Booking]:
    """Meetings that are over stay as they were."""
    bookings = Booking.objects.filter(series=named.series).coming().select_related("room")
    return list(bookings.filter(date__gte=named.date) if scope == "following" else bookings)


def _to_update(named: Booking, scope: Scope) -> list[Booking]:
    if scope != "this" and named.series and (bookings := _coming_in_scope(named, scope)):
        return bookings
    if named.cancelled_at:
        raise PortalError(_("This booking is cancelled. Make a new one instead."))
    if named.is_over:
        raise PortalError(_("This booking is already over. Make a new one instead."))
    return [named]


def _changed(old: Booking, change: Change, named: Booking) -> Booking:
    new = copy(old)
    for name, value in (change.named | {"date": old.date}).items():
        setattr(new, name, value)
    if change.date and change.date != named.date:
        new.date = recurrence.shifted(old.date, named.repeat, named.date, change.date)
    return new


def _days_off(named: Booking, change: Change, dates: list[Date]) -> dict[Date, str]:
    if not named.series or not change.date or change.date == named.date:
        return {}
    if named.repeat == "daily":
        raise PortalError(_("A daily series cannot move to another date. Move one meeting, or book a new series."))
    reasons = recurrence.reasons_to_skip(dates, named.repeat, change.date)
    if change.date in reasons:
        raise PortalError(
            _("A series skips days off, so it cannot move to %(date)s. Move this one meeting instead.")
            % {"date": change.date}
        )
    return reasons


def _place(booking: Booking) -> tuple[object, ...]:
    return booking.room_id, booking.date, booking.span


def _check(old: Booking, new: Booking) -> None:
    """Only what changes is checked, so a room's new limits never stand in the way of a new subject."""
    if _place(old) != _place(new):
        limits.require_open(new.room, new.date, new.span)
        limits.require_not_over(new.date, new.span)
    if (old.room_id, old.attendees) != (new.room_id, new.attendees):
        limits.require_seats(new.room, new.attendees)
    if new.date > old.date:
        limits.require_employed(new.organizer, new.date)
    tidy(new)


def _require_free(lead: Booking, moved: list[Booking], leaving: set[int]) -> None:
    if not moved:
        return
    days = sorted({booking.date for booking in moved})
    timetable = Timetable.load(days, list({booking.room for booking in moved}), leaving)
    clashes = []
    for booking in moved:
        if clash := conflicts.find_clash(timetable, booking.room, booking.date, booking.span):
            clashes.append(clash)
        timetable.take(booking.room_id, booking.date, booking.span)
    if clashes:
        raise conflicts.refusal(lead, days, clashes, outcome=_("Nothing was changed."), moving=leaving)
