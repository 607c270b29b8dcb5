"""Bookings as iCalendar files."""

from datetime import UTC, date, datetime, time, timedelta

from django.contrib.auth.models import User
from django.utils import timezone
from django.utils.translation import gettext as _
from icalendar import Calendar, Event, vText

from meetingrooms.bookings.visibility import SeenBooking, Viewer, with_organizers
from meetingrooms.models import Booking, BookingQuerySet, Feed

_DAYS_KEPT = timedelta(days=60)
# iCalendar has no way to write the other control characters.
_ESCAPES = str.maketrans(
    dict.fromkeys(map(chr, [*range(32), 127]), "") | {"\t": "\t", "\n": r"\n", "\\": r"\\", ";": r"\;", ",": r"\,"}
)


class _Text(vText):
    def to_ical(self) -> bytes:
        # The library's own escaping turns a backslash before an N into a line break.
        return self.translate(_ESCAPES).encode()


def booking_file(actor: User, booking: Booking, *, whole_series: bool = False) -> bytes:
    viewer = Viewer(actor)
    # The dates of a private series are more than that one time is taken.
    if whole_series and booking.series and (viewer.manages(booking) or not booking.private):
        bookings = Booking.objects.filter(series=booking.series)
        return _file(_calendar(), viewer, bookings if viewer.manages(booking) else bookings.filter(private=False))
    return _file(_calendar(), viewer, Booking.objects.filter(pk=booking.pk))


def feed_file(feed: Feed) -> bytes:
    """Whoever holds the address reads it, a calendar provider for one, so it shows only what anyone may see."""
    bookings = Booking.objects.filter(room=feed.room) if feed.room else Booking.objects.filter(organizer=feed.owner)
    calendar = _calendar()
    calendar.add("x-wr-calname", _Text(str(feed)))
    calendar.add("x-published-ttl", "PT15M")
    return _file(calendar, Viewer(None), bookings.filter(date__gte=timezone.localdate() - _DAYS_KEPT))


def _calendar() -> Calendar:
    calendar = Calendar()
    calendar.add("prodid", "-//Office Portal//Meeting rooms//EN")
    calendar.add("version", "2.0")
    calendar.add("method", "PUBLISH")
    return calendar


def _file(calendar: Calendar, viewer: Viewer, bookings: BookingQuerySet) -> bytes:
    for booking in with_organizers(bookings).select_related("room"):
        calendar.add_component(_event(booking, viewer.see(booking)))
    return bytes(calendar.to_ical())


def _event(booking: Booking, seen: SeenBooking) -> Event:
    event = Event()
    # The moment of booking tells this portal's IDs from another's.
    event.add("uid", f"{booking.pk}-{booking.created_at.astimezone(UTC):%Y%m%d%H%M%S%f}@officeportal")
    event.add("dtstamp", booking.updated_at)
    event.add("last-modified", booking.updated_at)
    event.add("sequence", booking.revision)
    start = _moment(seen.date, seen.span.start)
    event.add("dtstart", start)
    # A start in the hour that daylight saving skips can fall after the end.
    event.add("dtend", max(_moment(seen.date, seen.span.end), start + timedelta(minutes=1)))
    event.add("summary", _Text(seen.subject or (_("Private booking") if seen.private else _("Meeting"))))
    event.add("location", _Text(str(seen.room)))
    event.add("status", "CANCELLED" if booking.cancelled_at else "CONFIRMED")
    event.add("class", "PRIVATE" if seen.private else "PUBLIC")
    if seen.organizer:
        event.add("description", _Text(_("Organiser: %(name)s") % {"name": seen.organizer}))
    return event


def _moment(day: date, minute: int) -> datetime:
    return timezone.make_aware(datetime.combine(day, time()) + timedelta(minutes=minute)).astimezone(UTC)
