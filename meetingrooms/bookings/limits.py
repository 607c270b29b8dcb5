"""What a booking must meet, whoever else wants the room."""

from datetime import date, timedelta

from django.contrib.auth.models import User
from django.utils import timezone
from django.utils.translation import gettext as _

from meetingrooms.models import Room
from meetingrooms.spans import ClockSpan, now
from officeportal.company.models import Employee
from officeportal.core.errors import PortalError
from officeportal.core.notation import format_moment


def require_order(span: ClockSpan) -> None:
    if span.minutes <= 0:
        raise PortalError(
            _("The end time (%(end)s) must be after the start time (%(start)s), on the same day.")
            % {"start": span.start_time, "end": span.end_time}
        )


def require_not_over(day: date, span: ClockSpan) -> None:
    if (day, span.end) <= now():
        raise PortalError(
            _("%(date)s %(time)s is already over: it is now %(now)s. Choose a later time.")
            % {"date": day, "time": span, "now": format_moment(timezone.now())}
        )


def require_open(room: Room, day: date, span: ClockSpan) -> None:
    require_order(span)
    if cause := why_unbookable(room, day):
        raise PortalError(cause)
    if not room.hours.holds(span):
        raise PortalError(
            _("%(time)s is outside the opening hours of %(room)s, which are %(hours)s.")
            % {"time": span, "room": room, "hours": room.hours}
        )


def why_unbookable(room: Room, day: date) -> str:
    """Empty, unless the room is retired or the date is past its horizon."""
    if not room.is_active:
        return _("%(room)s is no longer in use. Choose another room.") % {"room": room}
    if day > (last := timezone.localdate() + timedelta(days=room.horizon_days)):
        message = _("%(date)s is too far ahead: %(room)s can be booked %(days)d days ahead, up to %(last)s.")
        return message % {"date": day, "room": room, "days": room.horizon_days, "last": last}
    return ""


def require_seats(room: Room, attendees: int | None) -> None:
    if attendees and attendees > room.capacity:
        raise PortalError(
            _("The capacity of %(room)s is %(capacity)d, too small for %(attendees)d people. Choose a larger room.")
            % {"room": room, "capacity": room.capacity, "attendees": attendees}
        )


def require_employed(organizer: User, day: date) -> None:
    # Read afresh: the last day may have been set since the organiser was loaded.
    if (leaver := Employee.objects.filter(user=organizer).first()) and leaver.has_left_by(day):
        raise PortalError(
            _("%(person)s cannot organise a meeting on %(date)s, which is after their last day.")
            % {"person": leaver, "date": day}
        )
