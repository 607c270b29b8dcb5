"""Summaries of the writes to bookings."""

from collections.abc import Sequence

from django.contrib.auth.models import User
from django.utils.translation import gettext as _
from django.utils.translation import pgettext

from mcp_endpoint.previews import wording
from mcp_endpoint.summary import Fact, Summary
from mcp_endpoint.tools.room_results import Booked, Cancelled, Occurrence, RoomBooking
from mcp_endpoint.tools.rooms import book_meeting_room, cancel_booking, update_booking
from meetingrooms.availability.schedules import find_booking
from meetingrooms.bookings.visibility import Viewer, with_organizers
from meetingrooms.models import Booking, Room
from officeportal.core.history import shown_value
from officeportal.core.text import dotted


def _facts(booking: RoomBooking) -> dict[str, object]:
    return {
        _("Room"): str(Room(code=booking.room_id, name=booking.room_name)),
        _("Date"): wording.day(booking.date),
        _("Time"): f"{booking.start_time}–{booking.end_time}",
        _("Subject"): booking.subject,
        _("Organiser"): wording.person(booking.organizer, booking.organizer_id),
        pgettext("how many attend", "People"): booking.attendees,
        _("Private"): shown_value(True) if booking.private else None,
    }


def _meetings(meetings: Sequence[Occurrence | RoomBooking]) -> list[Fact]:
    if len(meetings) < 2:
        return []
    dates = [each.date for each in meetings]
    return [
        (_("Meetings"), dotted(len(dates), wording.date_range(min(dates), max(dates)))),
        (_("All dates"), wording.date_ranges(dates)),
    ]


def _skipped(label: str, result: Booked) -> list[Fact]:
    return wording.each_on_a_line(label, [dotted(wording.day(each.date), each.reason) for each in result.skipped])


def _booking_as_it_is(actor: User, booking_id: str) -> RoomBooking:
    return RoomBooking.of(Viewer(actor).see(find_booking(booking_id)))


def _series_as_it_is(actor: User, booking_id: str) -> dict[str, RoomBooking]:
    """By ID. A change to a series may be answered with another of its meetings than the one named."""
    named, viewer = find_booking(booking_id), Viewer(actor)
    series = with_organizers(Booking.objects.filter(series=named.series).select_related("room"))
    return {str(each.pk): RoomBooking.of(viewer.see(each)) for each in (series if named.series else [named])}


@book_meeting_room.preview()
def _book(actor: User, result: Booked) -> Summary:
    repeats = Booking(repeat=result.repeat or "").get_repeat_display() if len(result.occurrences) > 1 else None
    facts = [
        *_facts(result).items(),
        (_("Repeats"), repeats),
        *_meetings(result.occurrences),
        *_skipped(_("Skipped"), result),
        wording.already_so(not result.changed),
        *wording.warnings(result.warnings),
    ]
    declined = _("Nothing was booked.") if result.changed else _("The booking stays.")
    return Summary(book_meeting_room.title, facts, (_("Book the room"), _("Do not book"), declined))


@update_booking.preview(before=_series_as_it_is)
def _update(actor: User, result: Booked, before: dict[str, RoomBooking]) -> Summary:
    former = before[result.booking_id]
    old, new = _facts(former), _facts(result)
    if former.private != result.private:
        old[_("Private")], new[_("Private")] = shown_value(former.private), shown_value(result.private)
    facts = [
        (_("Booking"), f"#{result.booking_id}"),
        *((label, wording.changed(old[label], value)) for label, value in new.items()),
        *_meetings(result.occurrences),
        _rest_of_series(result, len(result.occurrences) + len(result.skipped)),
        *_skipped(_("Dropped from the series"), result),
        wording.already_so(not result.changed),
        *wording.warnings(result.warnings),
    ]
    choices = _("Change the booking"), _("Keep it as it is"), _("The booking stays as it was.")
    return Summary(update_booking.title, facts, choices)


@cancel_booking.preview(before=_booking_as_it_is)
def _cancel(actor: User, result: Cancelled, before: RoomBooking) -> Summary:
    first, count = next(iter(result.bookings), before), len(result.bookings)
    facts = [
        (_("Booking"), f"#{first.booking_id}"),
        *_facts(first).items(),
        *_meetings(result.bookings),
        _rest_of_series(first, count),
        (_("Note"), None if count else _("Nothing is left to cancel.")),
    ]
    if count > 1:
        choices = _("Cancel these bookings"), _("Keep these bookings"), _("The bookings stay.")
    else:
        declined = _("The booking stays.") if count else _("All right. Nothing was changed.")
        choices = _("Cancel the booking"), _("Keep the booking"), declined
    return Summary(cancel_booking.title, facts, choices)


def _rest_of_series(booking: RoomBooking, touched: int) -> Fact:
    return _("Applies to"), _("This meeting of the series only") if booking.repeat and touched == 1 else None
