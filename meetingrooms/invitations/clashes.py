"""Warns an organiser of invitees who cannot come. It gives dates only: no kind of leave, subject or room."""

from collections import defaultdict
from collections.abc import Collection, Iterator, Sequence
from datetime import date, datetime
from typing import Any

from django.utils.translation import gettext as _

from meetingrooms.models import Booking, Invitation
from meetingrooms.spans import ClockSpan, moment_on
from meetingrooms.wording import some_of
from officeportal.company.models import Employee
from officeportal.company.signals import finding_leave

# By employee's key.
_Busy = dict[int, list[tuple[datetime, datetime]]]


def invitee_warnings(bookings: Sequence[Booking]) -> Iterator[str]:
    meetings = defaultdict(list)
    for booking in sorted(bookings, key=lambda each: each.date):
        for invitation in booking.invitees:
            if not (invitation.is_declined or invitation.employee.has_left):
                meetings[invitation.employee].append(booking)
    if not meetings:
        return
    times = {booking: (booking.starts_at, booking.ends_at) for booking in bookings}
    days = {booking.date for booking in bookings}
    answers: Sequence[tuple[object, Any]] = finding_leave.send(
        None, people=list(meetings), first=min(days), last=max(days)
    )
    causes = [(_("%(person)s is on leave on %(dates)s."), leave) for _receiver, leave in answers]
    causes.append((_("%(person)s is in another meeting then, on %(dates)s."), _meetings_of(meetings, days, bookings)))
    for person, own in meetings.items():
        for sentence, busy in causes:
            spans = busy.get(person.pk, ())
            if dates := [each.date for each in own if any(a < times[each][1] and times[each][0] < b for a, b in spans)]:
                yield sentence % {"person": person, "dates": some_of(dates)}
    if crowded := next((each for each in bookings if (each.attendees or _heads(each)) > each.room.capacity), None):
        yield _("%(count)d people are expected, and %(room)s seats %(capacity)d.") % {
            "count": crowded.attendees or _heads(crowded),
            "room": crowded.room,
            "capacity": crowded.room.capacity,
        }


def _heads(booking: Booking) -> int:
    return 1 + sum(not each.is_declined for each in booking.invitees)


def _meetings_of(people: Collection[Employee], days: Collection[date], but: Sequence[Booking]) -> _Busy:
    others = Booking.objects.live().filter(date__in=days).exclude(pk__in=[each.pk for each in but]).order_by()
    attending = others.filter(invitations__employee__in=people, invitations__status=Invitation.Status.INVITED)
    organising = others.filter(organizer__employee__in=people)
    busy = defaultdict(list)
    for meetings, person in ((attending, "invitations__employee"), (organising, "organizer__employee")):
        for key, day, start, end in meetings.values_list(person, "date", "start_time", "end_time"):
            span = ClockSpan.between(start, end)
            busy[key].append((moment_on(day, span.start), moment_on(day, span.end)))
    return busy
