"""Makes bookings, single or in a series."""

from copy import copy
from dataclasses import dataclass, field
from datetime import date
from uuid import uuid4

from django.contrib.auth.models import User
from django.utils import timezone
from django.utils.translation import gettext as _

from meetingrooms.availability.timetable import Timetable
from meetingrooms.bookings import conflicts, limits, recurrence
from meetingrooms.bookings.recurrence import Repeat, Skipped
from meetingrooms.bookings.storing import sole_writer, store
from meetingrooms.bookings.visibility import Viewer
from meetingrooms.models import Booking
from meetingrooms.wording import some_of
from officeportal.company import access
from officeportal.company.workcalendar import calendar_warnings
from officeportal.core.errors import PortalError, validate


@dataclass(frozen=True, slots=True)
class BookingResult:
    # The first of a new series, or the booking that a change named.
    booking: Booking
    occurrences: list[Booking]
    skipped: list[Skipped] = field(default_factory=list)
    # False if all of it was there before, as when a request is sent again.
    changed: bool = True

    @property
    def warnings(self) -> list[str]:
        dates = [booking.date for booking in self.occurrences]
        return calendar_warnings(min(dates), max(dates)) if len(dates) > 1 else []


@sole_writer()
def book(
    actor: User,
    draft: Booking,
    *,
    repeat: Repeat | None = None,
    until: date | None = None,
    skip_conflicts: bool = False,
) -> BookingResult:
    """Books an unsaved draft, all or nothing. Its organiser is by default the actor."""
    _prepare(actor, draft)
    days, skipped = _dates(draft, repeat, until)
    limits.require_employed(draft.organizer, days[-1])
    existing = _sent_before(actor, draft, days)
    if new_days := [day for day in days if day not in existing]:
        limits.require_not_over(new_days[0], draft.span)
    timetable = Timetable.load(days, [draft.room])
    clashes = [clash for day in new_days if (clash := conflicts.find_clash(timetable, draft.room, day, draft.span))]
    if clashes and not (skip_conflicts and len(clashes) < len(days)):
        outcome = _("Nothing was booked. To book the other dates, choose to skip the dates that are taken.")
        own = {booking.pk for booking in existing.values()}
        raise conflicts.refusal(draft, days, clashes, outcome=outcome if len(clashes) < len(days) else "", moving=own)
    skipped |= dict(clashes)
    bookings = [existing.get(day) or _on(day, draft) for day in days if day not in skipped]
    changed = _store_all(actor, bookings, repeat)
    return BookingResult(bookings[0], bookings, [Skipped(*each) for each in sorted(skipped.items())], changed)


@sole_writer()
def record_booking(actor: User, draft: Booking) -> Booking:
    """For HR to enter a single booking that may be over. Every other rule holds."""
    access.require_hr(actor)
    _prepare(actor, draft)
    limits.require_employed(draft.organizer, draft.date)
    if existing := _sent_before(actor, draft, [draft.date]):
        return existing[draft.date]
    if clash := conflicts.find_clash(Timetable.load([draft.date], [draft.room]), draft.room, draft.date, draft.span):
        raise conflicts.refusal(draft, [draft.date], [clash])
    store(actor, draft)
    return draft


def _prepare(actor: User, draft: Booking) -> None:
    if draft.organizer_id is None:
        draft.organizer = actor
    if draft.organizer != actor and not access.is_hr(actor):
        raise PortalError(_("Only HR may book a room for someone else. Book it in your own name."), "forbidden")
    draft.booked_by = access.stored(actor)
    draft.room.refresh_from_db()
    limits.require_open(draft.room, draft.date, draft.span)
    limits.require_seats(draft.room, draft.attendees)
    tidy(draft)


def tidy(booking: Booking) -> None:
    """Drops seconds and stray spaces, and checks each field."""
    booking.start_time = booking.start_time.replace(second=0, microsecond=0)
    booking.end_time = booking.end_time.replace(second=0, microsecond=0)
    booking.subject = booking.subject.strip()
    validate(booking)


def _dates(draft: Booking, repeat: Repeat | None, until: date | None) -> tuple[list[date], dict[date, str]]:
    """The dates to book, and why any other is left out."""
    if not repeat:
        if until and until != draft.date:
            message = _("Say how the booking repeats: daily, weekly, biweekly, monthly or monthlyByWeekday.")
            raise PortalError(message, argument="repeat")
        return [draft.date], {}
    if not until:
        raise PortalError(_("A series needs a last date."), argument="repeatUntil")
    if until < draft.date:
        raise PortalError(_("The last date of the series is before its first."), argument="repeatUntil")
    if draft.date < timezone.localdate():
        limits.require_not_over(draft.date, draft.span)
    dates = []
    for day in recurrence.series_dates(draft.date, repeat, until):
        limits.require_open(draft.room, day, draft.span)
        dates.append(day)
    skipped = recurrence.reasons_to_skip(dates, repeat, draft.date)
    if len(skipped) == len(dates):
        raise PortalError(
            _("A series skips days off, and that leaves none of its dates: %(dates)s. Book such days one by one.")
            % {"dates": some_of(dates)}
        )
    return [day for day in dates if day not in skipped], skipped


def _sent_before(actor: User, draft: Booking, days: list[date]) -> dict[date, Booking]:
    same = {name: getattr(draft, name) for name in ("room", "organizer", "start_time", "end_time", "subject")}
    alike = Booking.objects.live().filter(date__range=(days[0], days[-1]), **same)
    # A match with a subject that the actor may not read would confirm a guess at it.
    bookings = filter(Viewer(actor).reads_subject, alike)
    # An open booking is no answer to a request for a private one.
    return {booking.date: booking for booking in bookings if booking.date in days and booking.private >= draft.private}


def _on(day: date, draft: Booking) -> Booking:
    booking = copy(draft)
    booking.date = day
    return booking


def _store_all(actor: User, bookings: list[Booking], repeat: Repeat | None) -> bool:
    """A series takes in those of its meetings that were there before. Tells whether anything was written."""
    series = next((booking.series for booking in bookings if booking.series), uuid4())
    unwritten = [booking for booking in bookings if not booking.pk or (repeat and booking.series != series)]
    for booking in unwritten:
        if repeat:
            booking.series, booking.repeat = series, repeat
        store(actor, booking)
    return bool(unwritten)
