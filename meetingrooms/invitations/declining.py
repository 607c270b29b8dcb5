"""An invitee declines meetings, or takes that back."""

from copy import copy

from django.contrib.auth.models import User
from django.db.models import F
from django.utils.translation import gettext as _

from meetingrooms.availability.schedules import find_booking
from meetingrooms.bookings.results import BookingResult
from meetingrooms.bookings.series import Scope, coming_in_scope
from meetingrooms.bookings.storing import sole_writer
from meetingrooms.bookings.visibility import Viewer
from meetingrooms.invitations import notices
from meetingrooms.invitations.inviting import reload_invitees, set_status
from meetingrooms.models import Booking, Invitation
from officeportal.core.errors import PortalError


@sole_writer()
def decline(actor: User, reference: int | str, scope: Scope = "this", *, undo: bool = False) -> BookingResult:
    viewer, named = Viewer(actor), find_booking(reference)
    if viewer.organises(named):
        raise PortalError(_("You organise this meeting, so you cannot decline it. Cancel it instead."))
    if not viewer.invitation(named):
        raise PortalError(_("You are not invited to this meeting."), "forbidden")
    own = {booking: each for booking in coming_in_scope(named, scope) if (each := viewer.invitation(booking))}
    if not own:
        raise PortalError(_("This meeting is over or cancelled."))
    changing = [booking for booking, invitation in own.items() if invitation.is_declined == undo]
    edits = [notices.Edit(copy(booking), booking) for booking in changing]
    set_status([own[each] for each in changing], Invitation.Status.INVITED if undo else Invitation.Status.DECLINED)
    # Their calendar takes the answer only with a higher revision.
    Booking.objects.filter(pk__in=[each.pk for each in changing]).update(revision=F("revision") + 1)
    reload_invitees(changing)
    if edits:
        notices.announce_answer(actor, edits, declined=not undo)
    return BookingResult.about(named, list(own), changed=bool(edits))
