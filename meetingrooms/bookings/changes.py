"""Moves, edits and cancels bookings: one, one and the following, or a whole series."""

from collections.abc import Collection, Iterable
from copy import copy
from dataclasses import dataclass
from datetime import date as Date
from datetime import time

from django.contrib.auth.models import User
from django.utils import timezone
from django.utils.translation import gettext as _

from meetingrooms.availability.schedules import find_booking
from meetingrooms.availability.timetable import Timetable
from meetingrooms.bookings import conflicts, limits
from meetingrooms.bookings.creating import extend, tidy
from meetingrooms.bookings.recurrence import LeftOut
from meetingrooms.bookings.results import BookingResult
from meetingrooms.bookings.series import Redating, coming_in_scope, put_on, usual_meeting
from meetingrooms.bookings.series import Scope as Scope
from meetingrooms.bookings.storing import release, sole_writer, store, store_cancelled
from meetingrooms.bookings.visibility import Viewer
from meetingrooms.invitations.clashes import invitee_warnings
from meetingrooms.invitations.inviting import invitable, invited_to, set_invitees
from meetingrooms.invitations.notices import Edit, announce
from meetingrooms.models import CHECK_IN_OPENS, Booking, Room
from meetingrooms.wording import some_of
from officeportal.company.models import Employee
from officeportal.core.errors import PortalError

_FIELDS = ("room", "date", "start_time", "end_time", "subject", "attendees", "private")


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
    # The whole new list.
    invitees: Collection[Employee] | None = None
    # The series' new last date, whatever the scope.
    until: Date | None = None
    skip_conflicts: bool = False

    @property
    def named(self) -> dict[str, object]:
        """The booking's own fields that it sets."""
        named = {name: value for name in _FIELDS if (value := getattr(self, name)) is not None}
        return named | {"attendees": None} if self.attendees == 0 else named


def cancel(actor: User, reference: int | str, scope: Scope = "this", reason: str = "") -> list[Booking]:
    """The bookings that this call cancelled: none, if they were cancelled before."""
    return cancel_each(actor, [reference], scope, reason)


@sole_writer()
def cancel_each(actor: User, references: Iterable[int | str], scope: Scope, reason: str = "") -> list[Booking]:
    """As one act, so that nobody is told twice of one series."""
    viewer, bookings = Viewer(actor), []
    for reference in references:
        named = _managed(viewer, reference)
        if scope != "this" and named.series:
            bookings += [] if named in bookings and scope == "series" else coming_in_scope(named, scope)
        elif not named.cancelled_at:
            if named.is_over and not viewer.is_hr:
                raise PortalError(_("This booking is already over, so only HR can cancel it."))
            bookings.append(named)
    release(actor, bookings := list(dict.fromkeys(bookings)), reason.strip())
    return bookings


@sole_writer()
def update(actor: User, reference: int | str, change: Change, scope: Scope = "this", reason: str = "") -> BookingResult:
    """All or nothing. A new date moves the others in scope too, and cancels those that land on a day off."""
    viewer, reason = Viewer(actor), reason.strip()
    named = _managed(viewer, reference)
    if not change.named and change.invitees is None:
        if change.until is None:
            raise PortalError(_("Nothing to change. Give a new room, date, time or subject."))
        scope = "series"
    originals = _to_update(named, scope)
    notes = _guard_private(viewer, originals, change)
    if change.room:
        change.room.refresh_from_db()
    pairs = {old: _changed(old, change, viewer) for old in originals}
    dropped, omitted = _redate(named, pairs, change.date, scope)
    if change.until:
        cut = _beyond(named, pairs, change.until)
        omitted |= {each.date: LeftOut("cancelled", _("After the new last date")) for each in cut - dropped}
        dropped |= cut
    kept = [Edit(old, new) for old, new in pairs.items() if old not in dropped]
    if not (kept or change.until):
        raise PortalError(_("A series skips days off, and this would move all that is left of it to days off."))
    edits = _store(actor, named, kept, dropped, change, reason)
    meetings = [new for _old, new in kept]
    if change.until:
        if not (left := coming_in_scope(named, "series")):
            message = _("With that last date, no meeting of the series is left. Cancel the series instead.")
            raise PortalError(message, argument="repeatUntil")
        # A change to the following meetings holds for the added ones too.
        usual = usual_meeting(meetings if meetings and scope == "following" else left)
        added, not_added = extend(actor, usual, change.until, skip_conflicts=change.skip_conflicts)
        edits, omitted = [*edits, *added], not_added | omitted
        meetings = [*(meetings or left), *(new for _old, new in added)]
    announce(actor, edits, reason)
    if change.invitees or any(old is None or (old.place != new.place) for old, new in edits):
        notes += invitee_warnings([each for each in meetings if viewer.reads_subject(each)])
    return BookingResult.about(named, meetings, omitted, changed=bool(edits), notes=notes)


def _managed(viewer: Viewer, reference: int | str) -> Booking:
    booking = find_booking(reference)
    if not viewer.manages(booking):
        message = _("You do not have permission to change or cancel this booking. Only its organiser and HR do.")
        hint = _("As an invitee, you can decline it.") if viewer.invitation(booking) else ""
        raise PortalError(f"{message} {hint}".strip(), "forbidden")
    return booking


def _to_update(named: Booking, scope: Scope) -> list[Booking]:
    if bookings := coming_in_scope(named, scope):
        return bookings
    if named.cancelled_at:
        raise PortalError(_("This booking is cancelled. Make a new one instead."))
    raise PortalError(_("This booking is already over. Make a new one instead."))


def _guard_private(viewer: Viewer, bookings: list[Booking], change: Change) -> list[str]:
    """Whoever could invite to a private meeting could invite themselves, and read its subject."""
    if not (hidden := [each for each in bookings if not viewer.owns_subject(each)]):
        return []
    if change.private is False:
        raise PortalError(_("Only its organiser may open a private booking to others."), "forbidden")
    if change.subject is None and change.invitees is None:
        return []
    rule = _("Only its organiser may change the subject or the invitees of a private booking.")
    if hidden == bookings and not (change.named.keys() - {"subject"} or change.until):
        raise PortalError(rule, "forbidden")
    kept = _("They stay as they were on %(dates)s.") % {"dates": some_of([each.date for each in hidden])}
    return [f"{rule} {kept}"]


def _changed(old: Booking, change: Change, viewer: Viewer) -> Booking:
    """But for its date."""
    new = copy(old)
    for name, value in change.named.items():
        if name != "date" and (name != "subject" or viewer.owns_subject(old)):
            setattr(new, name, value)
    return new


def _redate(
    named: Booking, pairs: dict[Booking, Booking], day: Date | None, scope: Scope
) -> tuple[set[Booking], dict[Date, LeftOut]]:
    """Gives the new ones their dates. Returns the old ones that would land on a date which a series skips, and why."""
    # A result leads with the first coming meeting if the named one is over, so that one's date is no new date either.
    if day is None or day == named.date or (named not in pairs and day == next(iter(pairs)).date):
        return set(), {}
    if scope == "this" or not named.series:
        put_on(pairs[named], day, named.series_date)
        return set(), {}
    redating = Redating(named, day)
    skipped = redating.apply(list(pairs.values()))
    redating.move_cancelled(scope)
    return {old for old in pairs if old in skipped}, {new.date: why for new, why in skipped.items()}


def _beyond(named: Booking, pairs: dict[Booking, Booking], until: Date) -> set[Booking]:
    """The series' meetings, as stored, that are to lie after its last date. One that was only put off stays."""
    if not named.series:
        raise PortalError(_("This booking is not part of a series, so it has no last date."), argument="repeatUntil")
    meetings = ((old, pairs.get(old, old)) for old in coming_in_scope(named, "series"))
    return {old for old, new in meetings if min(new.date, new.series_date) > until}


def _store(
    actor: User, named: Booking, kept: list[Edit], dropped: Collection[Booking], change: Change, reason: str
) -> list[Edit]:
    """Checks and writes. Gives the edits that changed something."""
    people = None if change.invitees is None else invitable(named.organizer, change.invitees)
    edits, lists = _checked_edits(Viewer(actor), kept, people)
    moved = [new for old, new in edits if old and old.place != new.place]
    if moved:
        lead = next((new for _old, new in kept if new == named), kept[0].new)
        _require_free(lead, moved, {booking.pk for booking in (*moved, *dropped)})
    cancelled = store_cancelled(actor, dropped, reason, Booking.CancelledAs.DROPPED)
    # One may take the place that another is leaving, and the database checks each row as it is written.
    Booking.objects.filter(pk__in=[booking.pk for booking in moved]).update(cancelled_at=timezone.now())
    for _old, new in edits:
        store(actor, new, reason)
    set_invitees(lists)
    return [*edits, *cancelled]


def _checked_edits(
    viewer: Viewer, kept: list[Edit], people: list[Employee] | None
) -> tuple[list[Edit], list[tuple[Booking, list[Employee]]]]:
    """Those that change something, and the meetings that get `people` as a new list of invitees."""
    edits, lists = [], []
    for old, new in kept:
        assert old
        _check(old, new)
        if people is not None and viewer.owns_subject(old) and set(people) != set(invited_to(old)):
            lists.append((new, people))
            edits.append(Edit(old, new))
        elif any(getattr(old, name) != getattr(new, name) for name in (*_FIELDS, "moved_from", "weekdays")):
            edits.append(Edit(old, new))
    return edits, lists


def _check(old: Booking, new: Booking) -> None:
    """Only what changes is checked, so a room's new limits never stand in the way of a new subject."""
    if old.place != new.place:
        limits.require_open(new.room, new.date, new.span)
        limits.require_not_over(new.date, new.span)
    if (old.room_id, old.attendees) != (new.room_id, new.attendees):
        limits.require_seats(new.room, new.attendees)
    if new.date > old.date:
        limits.require_employed(new.organizer, new.date)
    tidy(new)
    if (old.room_id, old.starts_at) != (new.room_id, new.starts_at):
        new.watched_at = new.check_in_by = None
        if new.starts_at - CHECK_IN_OPENS > timezone.now():
            new.checked_in_at = None


def _require_free(lead: Booking, moved: list[Booking], leaving: set[int]) -> None:
    days = sorted({booking.date for booking in moved})
    timetable = Timetable.load(days, list({booking.room for booking in moved}), leaving)
    found = []
    for booking in moved:
        if clash := conflicts.find_clash(timetable, *booking.place):
            found.append((booking.room, clash))
        timetable.take(booking.room_id, booking.date, booking.span)
    if rooms := list(dict.fromkeys(room for room, _clash in found)):
        clashes = [clash._replace(cause=f"{room} {clash.cause}") if rooms[1:] else clash for room, clash in found]
        outcome = _("Nothing was changed.")
        raise conflicts.refusal(lead, days, clashes, outcome=outcome, moving=leaving, where=some_of(rooms))
