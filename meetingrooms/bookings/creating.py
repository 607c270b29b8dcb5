"""Makes bookings: one, a series, or more meetings of a series."""

from collections.abc import Collection
from copy import copy
from datetime import date
from functools import cache
from uuid import UUID, uuid4

from django.contrib.auth.models import User
from django.db.models import Q
from django.utils import timezone
from django.utils.translation import gettext as _

from meetingrooms.availability.timetable import Timetable
from meetingrooms.bookings import conflicts, limits, recurrence, series
from meetingrooms.bookings.recurrence import LeftOut, Repeat
from meetingrooms.bookings.results import BookingResult as BookingResult
from meetingrooms.bookings.storing import sole_writer, store
from meetingrooms.bookings.visibility import Viewer, with_organizers
from meetingrooms.invitations.clashes import invitee_warnings
from meetingrooms.invitations.inviting import invitable, invited_to, set_invitees
from meetingrooms.invitations.notices import Edit, announce
from meetingrooms.models import Booking
from meetingrooms.spans import now
from meetingrooms.wording import some_of
from officeportal.company import access
from officeportal.company.models import Employee
from officeportal.core.errors import PortalError, validate

# What a further meeting takes from the usual one of its series.
_INHERITED = (
    *("room", "start_time", "end_time", "subject", "attendees", "private"),
    *("organizer", "booked_by", "series"),
)


@sole_writer()
def book(
    actor: User,
    draft: Booking,
    *,
    repeat: Repeat | None = None,
    until: date | None = None,
    skip_conflicts: bool = False,
    weekdays: Collection[int] = (),
    invitees: Collection[Employee] = (),
) -> BookingResult:
    """Books an unsaved draft, all or nothing. Its organiser is by default the actor, and Monday is weekday 0."""
    _prepare(actor, draft)
    invitees = invitable(draft.organizer, invitees)
    days, omitted = _dates(draft, repeat, until, weekdays)
    limits.require_employed(draft.organizer, days[-1])
    alike = _alike(actor, draft, days, with_moved=bool(repeat))
    existing = {booking.date: booking for booking in alike if booking.date in days}
    earlier_series = [booking.series for booking in alike if repeat and booking.series]
    omitted |= series.settled_dates(earlier_series, set(days) - existing.keys())
    if not (days := [day for day in days if day not in omitted]):
        raise PortalError(_("Each of these meetings was booked before, and has been cancelled or changed since."))
    new_days = [day for day in days if day not in existing]
    omitted |= _taken_dates(draft, new_days, days, skip_conflicts)
    meetings = [existing.get(day) or _on(day, draft) for day in days if day not in omitted]
    edits = [Edit(copy(booking) if booking.pk else None, booking) for booking in meetings]
    usual = series.usual_meeting(alike) if alike else draft
    if repeat:
        _join(meetings, next(iter(earlier_series), None) or uuid4(), repeat, weekdays)
    edits = _store_all(actor, edits, draft, usual, invitees)
    announce(actor, edits)
    return BookingResult.about(None, meetings, omitted, changed=bool(edits), notes=list(invitee_warnings(meetings)))


def extend(actor: User, usual: Booking, until: date, *, skip_conflicts: bool) -> tuple[list[Edit], dict[date, LeftOut]]:
    """Adds meetings like this one after its series' last. The caller holds the lock, checks access and announces."""
    meetings = sorted(Booking.objects.live().filter(series=usual.series), key=lambda each: each.series_date)
    last = meetings[-1]
    # A moved meeting's date in the series may be the stand-in for a day that its month lacks.
    pattern = next((each for each in reversed(meetings) if not each.moved_from), last)
    draft = Booking(**{name: getattr(usual, name) for name in _INHERITED})
    draft.repeat, draft.weekdays = pattern.repeat, pattern.weekdays
    dates = []
    for day in recurrence.series_dates(pattern.series_date, pattern.repeat, until, pattern.weekday_numbers):
        if day > last.series_date and (day, draft.span.end) > now():
            limits.require_open(draft.room, day, draft.span)
            dates.append(day)
    omitted = recurrence.omissions(dates, pattern.repeat, pattern.series_date)
    omitted |= series.settled_dates([usual.series], dates)
    if not (days := [day for day in dates if day not in omitted]):
        return [], omitted
    limits.require_employed(draft.organizer, days[-1])
    clashes, taken = conflicts.find_clashes(draft.room, days, draft.span)
    if clashes and not skip_conflicts:
        outcome = _("Nothing was changed. To add the other dates, choose to skip the dates that are taken.")
        raise conflicts.bare_refusal(draft.room, clashes, outcome)
    added = [_on(day, draft) for day in days if day not in taken]
    return _store_all(actor, [Edit(None, each) for each in added], draft, usual, ()), omitted | taken


@sole_writer()
def record_booking(actor: User, draft: Booking) -> Booking:
    """For HR to enter a single booking that may be over. Every other rule holds."""
    access.require_hr(actor)
    _prepare(actor, draft)
    limits.require_employed(draft.organizer, draft.date)
    if existing := _alike(actor, draft, [draft.date]):
        return existing[0]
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


def _dates(
    draft: Booking, repeat: Repeat | None, until: date | None, weekdays: Collection[int]
) -> tuple[list[date], dict[date, LeftOut]]:
    """The dates to book, and why any other is left out."""
    if weekdays and repeat not in recurrence.WEEKLY:
        raise PortalError(_("Weekdays go with a series that repeats every week or every two weeks."), argument="repeat")
    if not repeat:
        if until and until != draft.date:
            message = _("Say how the booking repeats: every working day, week, two weeks or month.")
            raise PortalError(message, argument="repeat")
        return [draft.date], {}
    if not until:
        raise PortalError(_("A series needs a last date."), argument="repeatUntil")
    if until < draft.date:
        raise PortalError(_("The last date of the series is before its first."), argument="repeatUntil")
    if draft.date < timezone.localdate():
        limits.require_not_over(draft.date, draft.span)
    dates = []
    for day in recurrence.series_dates(draft.date, repeat, until, weekdays):
        limits.require_open(draft.room, day, draft.span)
        dates.append(day)
    if not dates:
        raise PortalError(_("None of these weekdays comes before the last date of the series."), argument="repeatUntil")
    omitted = recurrence.omissions(dates, repeat, draft.date)
    if len(omitted) == len(dates):
        raise PortalError(
            _("A series skips days off, and that leaves none of its dates: %(dates)s. Book such days one by one.")
            % {"dates": some_of(dates)}
        )
    return [day for day in dates if day not in omitted], omitted


def _alike(actor: User, draft: Booking, days: list[date], *, with_moved: bool = False) -> list[Booking]:
    """The live bookings that this request made if it was sent before. `with_moved` finds them on other dates too."""
    same = {name: getattr(draft, name) for name in ("room", "organizer", "start_time", "end_time", "subject")}
    bookings = Booking.objects.live().filter(Q(date__in=days) | Q(moved_from__in=days if with_moved else ()), **same)
    # A match with a subject that the actor may not read would confirm a guess at it.
    owned = filter(Viewer(actor).owns_subject, with_organizers(bookings).select_related("room"))
    # An open booking is no answer to a request for a private one.
    return [booking for booking in owned if booking.private >= draft.private]


def _taken_dates(draft: Booking, new_days: list[date], days: list[date], skip: bool) -> dict[date, LeftOut]:
    if not new_days:
        return {}
    limits.require_not_over(new_days[0], draft.span)
    clashes, taken = conflicts.find_clashes(draft.room, new_days, draft.span)
    leaves_some = len(clashes) < len(days)
    if clashes and not (skip and leaves_some):
        outcome = _("Nothing was booked. To book the other dates, choose to skip the dates that are taken.")
        raise conflicts.refusal(draft, days, clashes, outcome=outcome if leaves_some else "")
    return taken


def _on(day: date, draft: Booking) -> Booking:
    booking = copy(draft)
    booking.date = day
    return booking


def _join(meetings: list[Booking], key: UUID, repeat: Repeat, weekdays: Collection[int]) -> None:
    """A series takes in those of its meetings that were there before. Only one that grows takes a new pattern."""
    if not all(booking.series == key for booking in meetings):
        for booking in meetings:
            booking.series, booking.repeat, booking.weekday_numbers = key, repeat, weekdays


def _store_all(
    actor: User, edits: list[Edit], draft: Booking, usual: Booking, invitees: Collection[Employee]
) -> list[Edit]:
    """Gives those that were written. What the draft leaves out, a new meeting takes from the usual one."""

    def facts(booking: Booking) -> tuple[object, ...]:
        return booking.series, booking.repeat, booking.weekdays, booking.attendees

    # Most meetings of a series have the same list, which is then checked once.
    @cache
    def with_invitees(*invited: Employee) -> list[Employee]:
        return invitable(draft.organizer, list(dict.fromkeys([*invited, *invitees])))

    written, lists = [], []
    for old, new in edits:
        model = old or usual
        new.attendees, new.private = draft.attendees or model.attendees, new.private or model.private
        people = with_invitees(*invited_to(model))
        if old is None or facts(old) != facts(new) or people != invited_to(old):
            if old is None:
                new.invitees = []
            store(actor, new)
            written.append(Edit(old, new))
            lists.append((new, people))
    set_invitees(lists)
    return written
