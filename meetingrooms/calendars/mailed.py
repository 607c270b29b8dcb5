"""The calendar invitation in a mail (RFC 5546).

A mail may hold one UID, so a series travels as one recurring event. Each mail has all of it as it now stands for the
recipient, so one that is lost or late does no harm.
"""

from collections import Counter
from collections.abc import Iterator
from dataclasses import replace
from datetime import date, datetime, time, timedelta

from dateutil.rrule import rrulestr
from django.contrib.auth.models import User
from django.db.models import Count, Sum
from django.utils import timezone
from icalendar import Event, vCalAddress, vRecur

from meetingrooms.bookings.recurrence import WEEKDAY_CODES, week_of_month
from meetingrooms.bookings.visibility import SeenBooking, Viewer, with_own_invitation
from meetingrooms.calendars import ics
from meetingrooms.models import Booking, Invitation
from meetingrooms.spans import moment_on
from officeportal.core.mail import CalendarPart, sender_address


def mailed_event(user: User, uid: str) -> CalendarPart | None:
    invitations, viewer = Invitation.objects.filter(event=uid), Viewer(user)
    # Read first: should the meetings change meanwhile, that change's own mail then outranks this one.
    sequence = _sequence(uid)
    theirs = Booking.objects.filter(pk__in=invitations.filter(employee__user=user).values("booking"))
    if not (ever := list(with_own_invitation(theirs, user))):
        return None
    meetings = [each for each in ever if viewer.attends(each) and not each.cancelled_at]
    calendar = ics.new_calendar(method := "REQUEST" if meetings else "CANCEL")
    if meetings[1:]:
        by_date = _by_series_date(meetings)
        dates = [*by_date, *(each.date for each in meetings)]
        calendar.add_component(ics.company_zone(min(dates), max(dates)))
        seen = {day: viewer.see(each) for day, each in by_date.items()}
        events = list(_recurring(seen, meetings[-1].repeat, uid, sequence))
    else:
        only = replace(viewer.see((meetings or ever)[0]), cancelled=not meetings)
        events = [ics.new_event(only, uid, sequence, timezone.now())]
    for event in events:
        event.add("organizer", vCalAddress(f"mailto:{sender_address()}"))
        # Nobody reads replies to the sender: people decline in the portal.
        event.add("attendee", vCalAddress(f"mailto:{user.email}"), {"role": "REQ-PARTICIPANT", "rsvp": "FALSE"})
        calendar.add_component(event)
    return CalendarPart(method, calendar.to_ical().decode())


def _sequence(uid: str) -> int:
    """It rises with each change to any of the event's meetings, and with each that is added."""
    meetings = Booking.objects.filter(pk__in=Invitation.objects.filter(event=uid).values("booking"))
    return int(meetings.aggregate(total=Sum("revision", default=0) + Count("pk") - 1)["total"])


def _by_series_date(meetings: list[Booking]) -> dict[date, Booking]:
    """A rule gives a date once, so a second meeting of one date stands in for the next that is free."""
    by_date: dict[date, Booking] = {}
    for meeting in sorted(meetings, key=lambda each: each.series_date):
        day = meeting.series_date
        while day in by_date:
            day += timedelta(days=1)
        by_date[day] = meeting
    return by_date


def _looks(seen: SeenBooking) -> tuple[object, ...]:
    return seen.room, seen.span, seen.subject, seen.private


def _recurring(meetings: dict[date, SeenBooking], repeat: str, uid: str, sequence: int) -> Iterator[Event]:
    """The series as most of its meetings are, and then each that differs."""
    zone, stamp, dates = timezone.get_default_timezone(), timezone.now(), sorted(meetings)
    counts = Counter(map(_looks, meetings.values()))
    usual = max(meetings.values(), key=lambda each: counts[_looks(each)])
    rule, ruled = _rule(dates, repeat)
    series = ics.new_event(replace(usual, date=dates[0]), uid, sequence, stamp, zone)
    series.add("rrule", vRecur.from_ical(f"{rule};COUNT={len(ruled)}"))
    if left_out := [moment_on(day, usual.span.start) for day in ruled if day not in meetings]:
        series.add("exdate", left_out)
    yield series
    for day, seen in meetings.items():
        if (seen.date, _looks(seen)) != (day, _looks(usual)):
            event = ics.new_event(seen, uid, sequence, stamp, zone)
            event.add("recurrence-id", moment_on(day, usual.span.start))
            yield event


def _rule(dates: list[date], repeat: str) -> tuple[str, list[date]]:
    """And the dates that it gives: the series' own rule if that has all of these, or else a weekly one."""
    first, last = (datetime.combine(day, time()) for day in (dates[0], dates[-1]))
    weekdays = ",".join(WEEKDAY_CODES[number][:2].upper() for number in sorted({day.weekday() for day in dates}))
    weekly = f"FREQ=WEEKLY;BYDAY={weekdays}"
    own = {
        "biweekly": f"{weekly};INTERVAL=2",
        "monthly": f"FREQ=MONTHLY;BYMONTHDAY={first.day}",
        "monthlyByWeekday": f"FREQ=MONTHLY;BYDAY={week_of_month(first)}{WEEKDAY_CODES[first.weekday()][:2].upper()}",
    }
    for rule in (own.get(repeat, weekly), weekly):
        ruled = [each.date() for each in rrulestr(rule, dtstart=first).between(first, last, inc=True)]
        if set(dates) <= set(ruled):
            break
    return rule, ruled
