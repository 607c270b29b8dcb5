"""Making, changing and cancelling a booking."""

from django.http import HttpResponse, QueryDict
from django.utils.translation import gettext as _
from django.utils.translation import ngettext

from mcp_endpoint.tools.room_results import Booked, RoomBooking
from mcp_endpoint.tools.rooms import cancel_booking
from meetingrooms.availability.schedules import find_booking
from meetingrooms.bookings.visibility import Viewer
from meetingrooms.spans import DAY, clock_of, now
from officeportal.core.errors import PortalError
from officeportal.core.notation import parse_time
from officeportal.pages.context import Data, PageContext, page_view
from officeportal.pages.forms.bookings import BookingForm, ChangeForm, ScopeForm
from officeportal.pages.templatetags.cards import address, day_name

_PLACE = ("room", "date", "start", "end")


def _posted(page: PageContext) -> QueryDict | None:
    """What was typed, moved to the alternative whose button was pressed, if any."""
    if page.posted is None:
        return None
    typed, chosen = page.posted.copy(), QueryDict(page.posted.get("instead", ""))
    for name in chosen.keys() & _PLACE:
        typed[name] = chosen[name]
    typed["end"] = _on_the_clock(typed.get("end", ""))
    return typed


def _on_the_clock(end: str) -> str:
    """A time field cannot hold 24:00."""
    return "00:00" if end == "24:00" else end


def _saved(page: PageContext, message: str, booked: Booked) -> HttpResponse:
    sentences = [message % (booked.model_dump() | {"date": day_name(booked.date)})]
    if (total := len(booked.occurrences)) > 1:
        sentences.append(_("It is a series of %(total)d meetings.") % {"total": total})
    if skipped := [f"{each.date} ({each.reason})" for each in booked.skipped]:
        sentences.append(_("Skipped: %(dates)s.") % {"dates": "; ".join(skipped)})
    return page.done(" ".join([*sentences, *booked.warnings]), address("rooms", date=booked.date))


@page_view("pages/rooms/book.html")
def book(page: PageContext) -> HttpResponse | None:
    today, minute = now()
    day = page.day()
    start = min(minute // 30 * 30 + 30, DAY - 60) if day == today else 9 * 60
    initial = {
        "room": page.asked("room"),
        "date": day,
        "start": page.asked("start") or clock_of(start),
        "end": _on_the_clock(page.asked("end")) or clock_of(start + 60),
        "attendees": page.asked("attendees"),
    }
    form = BookingForm(_posted(page), initial=initial)
    if not page.is_hr:
        del form.fields["organizer"]

    def save(_typed: Data) -> HttpResponse:
        booked = form.book(page.actor)
        return _saved(page, _("Booked %(roomId)s on %(date)s, %(startTime)s–%(endTime)s."), booked)

    return page.submit(form, save)


def _managed(page: PageContext, number: int) -> RoomBooking:
    seen = Viewer(page.actor).see(find_booking(number))
    if not seen.can_change:
        raise PortalError(_("You cannot change this booking: it is over, cancelled or someone else's."), "forbidden")
    booking = RoomBooking.of(seen)
    page.show(booking=booking)
    return booking


@page_view("pages/rooms/change.html")
def change(page: PageContext, number: int) -> HttpResponse | None:
    booking = _managed(page, number)
    form = ChangeForm(
        _posted(page),
        in_series=bool(booking.repeat),
        initial={
            "subject": booking.subject,
            "room": booking.room_id,
            "date": booking.date,
            "start": parse_time(booking.start_time),
            "end": parse_time(booking.end_time),
            "attendees": booking.attendees,
            "private": booking.private,
        },
    )

    def save(_typed: Data) -> HttpResponse:
        changed = form.update(page.actor, booking.booking_id)
        return _saved(page, _("The booking is now in %(roomId)s on %(date)s, %(startTime)s–%(endTime)s."), changed)

    return page.submit(form, save)


@page_view("pages/rooms/cancel.html")
def cancel(page: PageContext, number: int) -> HttpResponse | None:
    booking = _managed(page, number)

    def save(typed: Data) -> HttpResponse:
        total = len(cancel_booking(page.actor, booking.booking_id, typed.get("scope") or "this").cancelled)
        message = ngettext("%(total)s booking cancelled", "%(total)s bookings cancelled", total) % {"total": total}
        return page.done(message if total else _("It was already cancelled."), address("rooms", date=booking.date))

    return page.submit(ScopeForm(page.posted, in_series=bool(booking.repeat)), save)
