"""Making, changing and cancelling a booking."""

from datetime import date
from urllib.parse import urlsplit

from django.contrib import messages
from django.http import HttpResponse, QueryDict
from django.utils.translation import gettext as _
from django.utils.translation import ngettext
from django_htmx.middleware import HtmxDetails

from mcp_endpoint.tools.room_results import Booked, RoomBooking
from mcp_endpoint.tools.rooms import cancel_booking, check_in_booking
from meetingrooms.availability.schedules import find_booking
from meetingrooms.bookings import editing
from meetingrooms.bookings.series import last_date
from meetingrooms.bookings.storing import sole_writer
from meetingrooms.bookings.visibility import Viewer
from meetingrooms.models import Booking
from meetingrooms.spans import DAY, clock_of, now
from meetingrooms.wording import places, some_of
from officeportal.company import directory
from officeportal.company.models import Employee
from officeportal.core.errors import PortalError
from officeportal.pages.context import Data, PageContext, page_view
from officeportal.pages.forms.bookings import BookingForm, CancelForm, ChangeForm, as_picked
from officeportal.pages.templatetags.cards import address, day_name

_MOST_SUGGESTIONS = 6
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
    meetings = Booking.objects.filter(pk__in=[each.booking_id for each in booked.occurrences]).select_related("room")
    if (lines := places(meetings))[1:]:
        sentences = [_("The meetings are now in: %(places)s.") % {"places": "; ".join(lines)}]
    else:
        sentences = [message % (booked.model_dump() | {"date": day_name(booked.date)})]
    if (total := len(booked.occurrences)) > 1:
        sentences.append(_("That is %(total)d meetings in all.") % {"total": total})
    if days_off := [each.date for each in booked.skipped if each.cause == "dayOff"]:
        sentences.append(_("Days off that are skipped: %(dates)s.") % {"dates": some_of(days_off)})
    response = page.done(" ".join(sentences), back_to(page, booked.date))
    skipped = [f"{each.date} ({each.reason})" for each in booked.skipped if each.cause != "dayOff"]
    warnings = [_("Skipped: %(dates)s.") % {"dates": "; ".join(skipped)}] if skipped else []
    if warnings := [*warnings, *booked.warnings]:
        messages.warning(page.request, " ".join(warnings))
    return response


def back_to(page: PageContext, day: date) -> str:
    """The page of rooms from which a dialog was opened, with its filters, on this date."""
    origin = urlsplit(HtmxDetails(page.request).current_url_abs_path or "")
    if not origin.path.startswith(address("rooms")) or origin.path == address("room-usage"):
        return address("rooms", date=day)
    query = QueryDict(origin.query, mutable=True)
    query["date"] = str(day)
    return f"{origin.path}?{query.urlencode()}"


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
        # Whoever books at the door is there.
        if page.asked("door") and booked.can_check_in and booked.room_id == page.asked("room"):
            check_in_booking(page.actor, booked.booking_id)
        return _saved(page, _("Booked %(roomId)s on %(date)s, %(startTime)s–%(endTime)s."), booked)

    return page.submit(form, save)


def _managed(page: PageContext, number: int) -> Booking:
    booking = find_booking(number)
    seen = Viewer(page.actor).see(booking)
    if not seen.can_change:
        raise PortalError(_("You cannot change this booking: it is over, cancelled or someone else's."), "forbidden")
    page.show(booking=RoomBooking.of(seen))
    return booking


def _current_facts(viewer: Viewer, booking: Booking) -> editing.Facts:
    return editing.facts_of(viewer.see(booking)) | {"until": str(last_date(booking))}


@page_view("pages/rooms/change.html")
def change(page: PageContext, number: int) -> HttpResponse | None:
    booking, viewer = _managed(page, number), Viewer(page.actor)
    seen, facts = viewer.see(booking), _current_facts(viewer, booking)
    initial = facts | {
        "start": booking.start_time,
        "end": booking.end_time,
        "invitees": "".join(f"{as_picked(each.name, each.employee_id)}, " for each in seen.invitees),
        "opened": facts,
    }
    form = ChangeForm(_posted(page), in_series=bool(booking.repeat), initial=initial)
    unused = [] if booking.repeat else ["until", "skip_conflicts"]
    # A form that was opened before the booking became private keeps its boxes, and is told why they do not apply.
    if not viewer.owns_subject(booking):
        unused += [name for name in ("subject", "invitees", "private") if name not in form.data]
    for name in unused:
        del form.fields[name]

    def save(_typed: Data) -> HttpResponse:
        with sole_writer():
            changed = form.update(page.actor, str(number), _current_facts(viewer, find_booking(number)))
        if changed is None:
            return page.done(_("Nothing was changed."), back_to(page, booking.date))
        return _saved(page, _("The booking is now in %(roomId)s on %(date)s, %(startTime)s–%(endTime)s."), changed)

    return page.submit(form, save)


@page_view("pages/rooms/cancel.html")
def cancel(page: PageContext, number: int) -> HttpResponse | None:
    booking = _managed(page, number)

    def save(typed: Data) -> HttpResponse:
        total = len(cancel_booking(page.actor, str(number), typed.get("scope") or "this", typed["reason"]).cancelled)
        message = ngettext("%(total)s booking cancelled", "%(total)s bookings cancelled", total) % {"total": total}
        return page.done(message if total else _("It was already cancelled."), back_to(page, booking.date))

    return page.submit(CancelForm(page.posted, in_series=bool(booking.repeat)), save)


@page_view("pages/rooms/suggestions.html")
def invitee_suggestions(page: PageContext) -> None:
    people = directory.matching(directory.without_leavers(Employee.objects.all()), page.asked("q"))
    found = people.exclude(user=page.actor).select_related("department")[:_MOST_SUGGESTIONS]
    page.show(people=[(person, as_picked(person.name, person.code)) for person in found])
