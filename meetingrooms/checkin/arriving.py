"""Someone says that a meeting is taking place."""

from django.contrib.auth.models import User
from django.utils import timezone
from django.utils.translation import gettext as _

from meetingrooms.availability.schedules import find_booking
from meetingrooms.bookings.storing import sole_writer, store
from meetingrooms.bookings.visibility import Viewer
from meetingrooms.invitations.notices import CHECK_IN_DUE
from meetingrooms.models import CHECK_IN_OPENS, Booking
from officeportal.core.errors import PortalError
from officeportal.core.notation import format_moment
from officeportal.notifications.sending import mark_outdated


@sole_writer()
def check_in(actor: User, reference: int | str) -> Booking:
    """One check-in holds the room for all, so a second changes nothing."""
    booking = find_booking(reference)
    if not Viewer(actor).attends(booking):
        message = _("Only the organiser of a meeting, and invitees who have not declined, can check in to it.")
        raise PortalError(message, "forbidden")
    if booking.checked_in_at and not booking.cancelled_at:
        return booking
    if not booking.is_open_for_check_in:
        raise PortalError(_why_not(booking))
    booking.checked_in_at = timezone.now()
    store(actor, booking)
    mark_outdated(CHECK_IN_DUE, [booking.path])
    return booking


def _why_not(booking: Booking) -> str:
    if booking.cancelled_as == Booking.CancelledAs.NO_SHOW:
        return _("Nobody checked in in time, so the room was released. Book it again if it is still free.")
    if not booking.is_coming:
        return _("This meeting is over or cancelled.")
    if not booking.room.check_in_minutes:
        return _("%(room)s asks for no check-in. The booking stands without one.") % {"room": booking.room}
    opens = format_moment(booking.starts_at - CHECK_IN_OPENS)
    return _("It is too early. Check-in for this meeting opens at %(time)s.") % {"time": opens}
