"""Bookings as iCalendar files."""

from datetime import UTC, date, datetime, timedelta, tzinfo

from django.conf import settings
from django.contrib.auth.models import User
from django.utils import timezone
from django.utils.translation import gettext as _
from icalendar import Calendar, Event, Timezone, vText

from meetingrooms.bookings.visibility import SeenBooking, Viewer, with_own_invitation
from meetingrooms.models import Booking, BookingQuerySet, Feed
from meetingrooms.spans import moment_on
from meetingrooms.wording import title_of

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
    viewer, bookings = Viewer(actor), Booking.objects.filter(pk=booking.pk)
    # The dates of a private series are more than that one time is taken.
    if whole_series and booking.series and (viewer.manages(booking) or viewer.reads_subject(booking)):
        bookings = Booking.objects.filter(series=booking.series)
        bookings = bookings if viewer.manages(booking) else bookings.filter(viewer.readable_subjects)
    return _file(new_calendar("PUBLISH"), actor, bookings)


def feed_file(feed: Feed) -> bytes:
    """Whoever holds the address reads it, a calendar provider for one, so it shows only what anyone may see."""
    bookings = Booking.objects.filter(room=feed.room) if feed.room else Booking.objects.attended_by(feed.owner)
    calendar = new_calendar("PUBLISH")
    calendar.add("x-wr-calname", _Text(str(feed)))
    calendar.add("x-published-ttl", "PT15M")
    return _file(calendar, None, bookings.filter(date__gte=timezone.localdate() - _DAYS_KEPT))


def new_calendar(method: str) -> Calendar:
    calendar = Calendar()
    calendar.add("prodid", "-//Office Portal//Meeting rooms//EN")
    calendar.add("version", "2.0")
    calendar.add("method", method)
    return calendar


def company_zone(first: date, last: date) -> Timezone:
    """Right from the year before `first` to the year after `last`."""
    return Timezone.from_tzid(
        settings.TIME_ZONE, first_date=date(first.year - 1, 1, 1), last_date=date(last.year + 2, 1, 1)
    )


def _file(calendar: Calendar, reader: User | None, bookings: BookingQuerySet) -> bytes:
    viewer = Viewer(reader)
    for booking in with_own_invitation(bookings, reader):
        event = new_event(viewer.see(booking), uid_of(booking), booking.revision, booking.updated_at)
        event.add("last-modified", booking.updated_at)
        calendar.add_component(event)
    if not calendar.subcomponents:
        # RFC 5545 wants at least one component, and this one shows nothing.
        calendar.add_component(company_zone(timezone.localdate(), timezone.localdate()))
    return bytes(calendar.to_ical())


def uid_of(booking: Booking) -> str:
    # The moment of booking tells this portal's IDs from another's.
    return f"{booking.pk}-{booking.created_at.astimezone(UTC):%Y%m%d%H%M%S%f}@officeportal"


def new_event(seen: SeenBooking, uid: str, sequence: int, stamp: datetime, zone: tzinfo = UTC) -> Event:
    event = Event()
    event.add("uid", uid)
    event.add("dtstamp", stamp)
    event.add("sequence", sequence)
    start, end = (moment_on(seen.date, minute).astimezone(zone) for minute in seen.span)
    event.add("dtstart", start)
    # A start in the hour that daylight saving skips can fall after the end.
    event.add("dtend", max(end, start + timedelta(minutes=1)))
    event.add("summary", _Text(title_of(seen.subject, private=seen.private)))
    event.add("location", _Text(str(seen.room)))
    event.add("status", "CANCELLED" if seen.cancelled else "CONFIRMED")
    event.add("class", "PRIVATE" if seen.private else "PUBLIC")
    if seen.organizer:
        event.add("description", _Text(_("Organiser: %(name)s") % {"name": seen.organizer}))
    return event
