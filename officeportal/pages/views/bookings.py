"""Making, changing and cancelling a booking."""

from datetime import date

from django.http import HttpResponse, QueryDict
from django.utils.translation import gettext as _
from django.utils.translation import ngettext

from mcp_endpoint.registry import all_tools
from mcp_endpoint.tools.room_results import RoomBooking
from meetingrooms.availability.schedules import find_booking
from meetingrooms.bookings.visibility import Viewer
from meetingrooms.spans import DAY, clock_of, now
from officeportal.core.errors import PortalError
from officeportal.core.notation import parse_time
from officeportal.pages.context import Data, Screen, page
from officeportal.pages.forms import BookingForm, ChangeForm, ScopeForm
from officeportal.pages.templatetags.cards import address, day_name

_PLACE = ("room", "date", "start", "end")


def _posted(screen: Screen) -> QueryDict | None:
    """What was typed, moved to the alternative whose button was pressed, if any."""
    if screen.posted is None:
        return None
    typed, chosen = screen.posted.copy(), QueryDict(screen.posted.get("instead", ""))
    for name in chosen.keys() & _PLACE:
        typed[name] = chosen[name]
    typed["end"] = _on_the_clock(typed.get("end", ""))
    return typed


def _on_the_clock(end: str) -> str:
    """A time field cannot hold 24:00."""
    return "00:00" if end == "24:00" else end


def _saved(screen: Screen, message: str, booked: Data) -> HttpResponse:
    sentences = [message % (booked | {"date": day_name(booked["date"])})]
    if (total := len(booked["occurrences"])) > 1:
        sentences.append(_("It is a series of %(total)d meetings.") % {"total": total})
    if skipped := [f"{each['date']} ({each['reason']})" for each in booked["skipped"]]:
        sentences.append(_("Skipped: %(dates)s.") % {"dates": "; ".join(skipped)})
    return screen.done(" ".join([*sentences, *booked["warnings"]]), address("rooms", date=booked["date"]))


@page("pages/rooms/book.html")
def book(screen: Screen) -> HttpResponse | None:
    today, minute = now()
    day = screen.day()
    start = min(minute // 30 * 30 + 30, DAY - 60) if day == today else 9 * 60
    initial = {
        "room": screen.asked("room"),
        "date": day,
        "start": screen.asked("start") or clock_of(start),
        "end": _on_the_clock(screen.asked("end")) or clock_of(start + 60),
        "attendees": screen.asked("attendees"),
    }
    form = BookingForm(_posted(screen), initial=initial)
    if not screen.is_hr:
        del form.fields["organizer"]

    def save(_typed: Data) -> HttpResponse:
        booked = screen.run("bookMeetingRoom", **form.arguments())
        return _saved(screen, _("Booked %(roomId)s on %(date)s, %(startTime)s–%(endTime)s."), booked)

    return screen.submit(form, save)


def _managed(screen: Screen, number: int) -> Data:
    seen = Viewer(screen.actor).see(find_booking(number))
    if not seen.can_change:
        raise PortalError(_("You cannot change this booking: it is over, cancelled or someone else's."), "forbidden")
    booking = RoomBooking.of(seen).model_dump(mode="json")
    screen.show(booking=booking)
    return booking


@page("pages/rooms/change.html")
def change(screen: Screen, number: int) -> HttpResponse | None:
    booking = _managed(screen, number)
    form = ChangeForm(
        _posted(screen),
        in_series=bool(booking["repeat"]),
        initial=booking
        | {
            "room": booking["roomId"],
            "date": date.fromisoformat(booking["date"]),
            "start": parse_time(booking["startTime"]),
            "end": parse_time(booking["endTime"]),
        },
    )

    def save(typed: Data) -> HttpResponse:
        # Unlike elsewhere, an empty subject is an argument: it clears the old one.
        arguments = form.changes() | {"bookingId": number, "scope": typed.get("scope") or "this"}
        changed = all_tools()["updateBooking"].run(screen.actor, arguments)
        return _saved(screen, _("The booking is now in %(roomId)s on %(date)s, %(startTime)s–%(endTime)s."), changed)

    return screen.submit(form, save)


@page("pages/rooms/cancel.html")
def cancel(screen: Screen, number: int) -> HttpResponse | None:
    booking = _managed(screen, number)

    def save(typed: Data) -> HttpResponse:
        total = len(screen.run("cancelBooking", bookingId=number, scope=typed.get("scope"))["cancelled"])
        message = ngettext("%(total)s booking cancelled", "%(total)s bookings cancelled", total) % {"total": total}
        return screen.done(message if total else _("It was already cancelled."), address("rooms", date=booking["date"]))

    return screen.submit(ScopeForm(screen.posted, in_series=bool(booking["repeat"])), save)
