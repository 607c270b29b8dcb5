"""A meeting as its people see it: the page that a notice leads to, declining and checking in."""

from django.http import HttpResponse
from django.utils.translation import gettext as _
from django.utils.translation import ngettext

from mcp_endpoint.tools.room_results import RoomBooking
from mcp_endpoint.tools.rooms import check_in_booking, decline_booking
from meetingrooms.availability.schedules import find_booking
from meetingrooms.bookings.visibility import Viewer, with_own_invitation
from meetingrooms.models import Booking
from officeportal.pages.context import Data, PageContext, button_view, page_view
from officeportal.pages.forms.bookings import ScopeForm
from officeportal.pages.views.bookings import back_to


@page_view("pages/rooms/details.html")
def details(page: PageContext, number: int) -> None:
    booking, viewer = find_booking(number), Viewer(page.actor)
    seen = viewer.see(booking)
    page.show(booking=RoomBooking.of(seen), is_over=booking.is_over, deadline=booking.check_in_by)
    if seen.repeat:
        series = Booking.objects.coming().filter(series=booking.series).exclude(pk=booking.pk)
        others = map(viewer.see, with_own_invitation(series, page.actor))
        page.show(others=[RoomBooking.of(each).model_dump(mode="json") for each in others if each.repeat])


@page_view("pages/rooms/decline.html")
def decline(page: PageContext, number: int) -> HttpResponse | None:
    seen, undo = Viewer(page.actor).see(find_booking(number)), bool(page.asked("undo"))
    page.show(booking=RoomBooking.of(seen), undo=undo)

    def save(typed: Data) -> HttpResponse:
        total = len(decline_booking(page.actor, str(number), typed.get("scope") or "this", undo).occurrences)
        if undo:
            message = ngettext(
                "You attend %(total)d meeting after all.", "You attend %(total)d meetings after all.", total
            )
        else:
            message = ngettext("You have declined %(total)d meeting.", "You have declined %(total)d meetings.", total)
        return page.done(message % {"total": total}, back_to(page, seen.date))

    return page.submit(ScopeForm(page.posted, in_series=bool(seen.repeat)), save)


@button_view("pages:rooms")
def check_in(page: PageContext, number: int) -> str:
    booking = check_in_booking(page.actor, str(number))
    return _("Checked in. %(roomId)s is yours until %(endTime)s.") % booking.model_dump()
