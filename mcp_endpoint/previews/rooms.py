"""Summaries of the writes to bookings."""

from collections import defaultdict
from collections.abc import Sequence
from datetime import date

from django.contrib.auth.models import User
from django.utils.translation import gettext as _
from django.utils.translation import pgettext

from mcp_endpoint.previews import wording
from mcp_endpoint.summary import Fact, Summary
from mcp_endpoint.tools.room_results import Booked, Cancelled, Occurrence, RoomBooking
from mcp_endpoint.tools.rooms import (
    book_meeting_room,
    cancel_booking,
    check_in_booking,
    decline_booking,
    update_booking,
)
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
        _("Invitees"): wording.listed([wording.person(each.name, each.employee_id) for each in booking.invitees]),
        _("Private"): shown_value(True) if booking.private else None,
    }


def _meetings(meetings: Sequence[Occurrence | RoomBooking]) -> list[Fact]:
    if len(meetings) < 2:
        return []
    dates, by_place = [each.date for each in meetings], defaultdict(list)
    for each in meetings:
        by_place[f"{each.room_id} {each.start_time}–{each.end_time}"].append(each.date)
    total = _("Meetings"), dotted(len(dates), wording.date_range(min(dates), max(dates)))
    if len(by_place) == 1:
        return [total, (_("All dates"), wording.date_ranges(dates))]
    return [total, *((place, wording.date_ranges(days)) for place, days in by_place.items())]


def _skipped(label: str, result: Booked) -> list[Fact]:
    """Days off are expected, so they come last and never crowd out a closure."""
    days_off = [each for each in result.skipped if each.cause == "dayOff"]
    return [
        fact
        for dates in ([each for each in result.skipped if each.cause != "dayOff"], days_off)
        for fact in wording.each_on_a_line(label, [dotted(wording.day(each.date), each.reason) for each in dates])
    ]


def _booking_as_it_is(actor: User, booking_id: str) -> RoomBooking:
    return RoomBooking.of(Viewer(actor).see(find_booking(booking_id)))


def _series_as_it_is(actor: User, booking_id: str) -> dict[str, RoomBooking]:
    """By ID. A change to a series may be answered with another of its meetings than the one named."""
    named, viewer = find_booking(booking_id), Viewer(actor)
    series = with_organizers(Booking.objects.filter(series=named.series).select_related("room"))
    return {str(each.pk): RoomBooking.of(viewer.see(each)) for each in (series if named.series else [named])}


@book_meeting_room.preview()
def _book(actor: User, result: Booked) -> Summary:
    facts = [
        *_facts(result).items(),
        (_("Repeats"), result.repeat_text if result.occurrences[1:] else None),
        *_meetings(result.occurrences),
        *_skipped(_("Skipped"), result),
        wording.already_so(not result.changed),
        *wording.warnings(result.warnings),
    ]
    declined = _("Nothing was booked.") if result.changed else _("The booking stays.")
    return Summary(book_meeting_room.title, facts, (_("Book the room"), _("Do not book"), declined))


@update_booking.preview(before=_series_as_it_is)
def _update(
    actor: User, result: Booked, before: dict[str, RoomBooking], repeat_until: date | None, reason: str
) -> Summary:
    former = before[result.booking_id]
    last = max(each.date for each in before.values() if each.status == "booked")
    old, new = _facts(former), _facts(result)
    if former.private != result.private:
        old[_("Private")], new[_("Private")] = shown_value(former.private), shown_value(result.private)
    facts = [
        (_("Booking"), f"#{result.booking_id}"),
        *((label, wording.changed(old[label], value)) for label, value in new.items()),
        (_("Repeat until"), repeat_until and wording.changed(wording.day(last), wording.day(repeat_until))),
        *_meetings(result.occurrences),
        _rest_of_series(result, len(result.occurrences) + len(result.skipped)),
        *_skipped(_("Left out of the series") if repeat_until else _("Dropped from the series"), result),
        (_("Reason"), reason),
        wording.already_so(not result.changed),
        *wording.warnings(result.warnings),
    ]
    choices = _("Change the booking"), _("Keep it as it is"), _("The booking stays as it was.")
    return Summary(update_booking.title, facts, choices)


@cancel_booking.preview(before=_booking_as_it_is)
def _cancel(actor: User, result: Cancelled, before: RoomBooking, reason: str) -> Summary:
    first, count = next(iter(result.bookings), before), len(result.bookings)
    facts = [
        (_("Booking"), f"#{first.booking_id}"),
        *_facts(first).items(),
        *_meetings(result.bookings),
        _rest_of_series(first, count),
        (_("Reason"), reason),
        (_("Note"), None if count else _("Nothing is left to cancel.")),
    ]
    if count > 1:
        choices = _("Cancel these bookings"), _("Keep these bookings"), _("The bookings stay.")
    else:
        declined = _("The booking stays.") if count else _("All right. Nothing was changed.")
        choices = _("Cancel the booking"), _("Keep the booking"), declined
    return Summary(cancel_booking.title, facts, choices)


@decline_booking.preview()
def _decline(actor: User, result: Booked, undo: bool) -> Summary:
    facts = [
        *_facts(result).items(),
        *_meetings(result.occurrences),
        _rest_of_series(result, len(result.occurrences)),
        wording.already_so(not result.changed),
    ]
    title = _("Attend after all") if undo else decline_booking.title
    return Summary(title, facts, (title, _("Keep it as it is"), _("All right. Nothing was changed.")))


@check_in_booking.preview()
def _check_in(actor: User, result: RoomBooking) -> Summary:
    choices = _("Check in"), _("Not now"), _("All right. Nothing was changed.")
    return Summary(check_in_booking.title, list(_facts(result).items()), choices)


def _rest_of_series(booking: RoomBooking, touched: int) -> Fact:
    return _("Applies to"), _("This meeting of the series only") if booking.repeat and touched == 1 else None
