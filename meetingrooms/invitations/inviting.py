"""Keeps the list of a meeting's invitees. The caller holds the lock, checks access and announces the change."""

from collections import Counter
from collections.abc import Collection, Sequence

from django.contrib.auth.models import User
from django.utils.translation import gettext as _

from meetingrooms.bookings.visibility import load_invitees
from meetingrooms.calendars.ics import uid_of
from meetingrooms.models import Booking, Invitation
from officeportal.company import access
from officeportal.company.models import Employee
from officeportal.core.errors import PortalError

MOST_INVITEES = 200
# Over a series' coming meetings. Each change to the series reads them all while it holds the lock.
MOST_INVITATIONS = 12_000
_Status = Invitation.Status


def invitable(organizer: User, people: Collection[Employee]) -> list[Employee]:
    """Without the organiser, who is there anyway."""
    if len(people) > MOST_INVITEES:
        message = _("A meeting can have at most %(most)d invitees.") % {"most": MOST_INVITEES}
        raise PortalError(message, argument="invitees")
    for person in people:
        if person.has_left:
            message = _("%(person)s does not work here now, and cannot be invited.") % {"person": person}
            raise PortalError(message, argument="invitees")
    return [person for person in dict.fromkeys(people) if not access.is_self(organizer, person)]


def invited_to(booking: Booking) -> list[Employee]:
    return [each.employee for each in booking.invitees if not each.employee.has_left]


def set_invitees(wanted: Sequence[tuple[Booking, Collection[Employee]]]) -> None:
    """For stored meetings of one series, or for a single one. Whoever has declined stays so."""
    wanted = [(booking, people) for booking, people in wanted if set(people) != set(invited_to(booking))]
    if not wanted:
        return
    bookings = [booking for booking, _people in wanted]
    _require_few(bookings, sum(len(people) for _booking, people in wanted))
    event, declining = _event_of(bookings), _declining_series(bookings[0])
    rows = {(each.booking_id, each.employee_id): each for each in Invitation.objects.filter(booking__in=bookings)}
    added, back = [], []
    for booking, people in wanted:
        for person in people:
            if (row := rows.pop((booking.pk, person.pk), None)) is None:
                status = _Status.DECLINED if person.pk in declining else _Status.INVITED
                added.append(Invitation(booking=booking, employee=person, event=event, status=status))
            elif row.status == _Status.REMOVED:
                back.append(row)
    Invitation.objects.bulk_create(added, 2000)
    set_status(back, _Status.INVITED)
    set_status(rows.values(), _Status.REMOVED)
    reload_invitees(bookings)


def set_status(invitations: Collection[Invitation], status: str) -> None:
    Invitation.objects.filter(pk__in=[each.pk for each in invitations]).update(status=status)


def reload_invitees(bookings: Sequence[Booking]) -> None:
    for booking in bookings:
        del booking.invitees
    load_invitees(bookings)


def _require_few(bookings: list[Booking], count: int) -> None:
    if series := bookings[0].series:
        others = Booking.objects.coming().filter(series=series).exclude(pk__in=[each.pk for each in bookings])
        if count + Invitation.objects.current().filter(booking__in=others).count() > MOST_INVITATIONS:
            message = _(
                "A series can hold %(most)d invitations over all its meetings. Invite fewer, or end it earlier."
            )
            raise PortalError(message % {"most": MOST_INVITATIONS}, argument="invitees")


def _event_of(bookings: list[Booking]) -> str:
    first = bookings[0]
    earlier = Invitation.objects.filter(**{"booking__series": first.series} if first.series else {"booking": first})
    return earlier.values_list("event", flat=True).first() or (
        f"{first.series}@officeportal" if first.series else uid_of(first)
    )


def _declining_series(booking: Booking) -> set[int]:
    """The employees who have declined several meetings of its series, and attend none that is to come."""
    if not booking.series:
        return set()
    coming = Invitation.objects.filter(booking__in=Booking.objects.coming().filter(series=booking.series))
    declined = Counter(coming.filter(status=_Status.DECLINED).values_list("employee", flat=True))
    attending = set(coming.filter(status=_Status.INVITED).values_list("employee", flat=True))
    return {key for key, count in declined.items() if count > 1} - attending
