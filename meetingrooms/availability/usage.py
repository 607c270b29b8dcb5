"""How much of a month each room was booked."""

from collections import Counter
from dataclasses import dataclass, field
from datetime import date

from django.contrib.auth.models import User

from meetingrooms.availability.timetable import Timetable
from meetingrooms.models import Booking, Room
from meetingrooms.spans import ClockSpan, gaps
from officeportal.company import access
from officeportal.company.workcalendar import calendar_days
from officeportal.core import intervals
from officeportal.core.notation import last_of_month


def _rounded(numerator: int, denominator: int, decimals: int) -> float:
    """Half up, as all the portal's figures are."""
    scale: int = 10**decimals
    return (2 * numerator * scale + denominator) // (2 * denominator) / scale if denominator else 0.0


@dataclass(frozen=True, slots=True)
class UseInHour:
    hour: int
    share: float
    no_shows: int


@dataclass(slots=True)
class MonthUsage:
    room: Room
    booking_count: int = 0
    booked_minutes: int = 0
    open_minutes: int = 0
    # How often each stretch of a day was booked, and was open but not booked.
    booked: Counter[ClockSpan] = field(default_factory=Counter)
    idle: Counter[ClockSpan] = field(default_factory=Counter)
    # By the hour in which they were to start.
    no_shows: Counter[int] = field(default_factory=Counter)

    @property
    def hours(self) -> float:
        return _rounded(self.booked_minutes, 60, 2)

    @property
    def open_hours(self) -> float:
        return _rounded(self.open_minutes, 60, 2)

    @property
    def share(self) -> float:
        return _rounded(self.booked_minutes, self.open_minutes, 4)


def use_by_hour(actor: User, usage: MonthUsage) -> list[UseInHour]:
    """The hours of the day in which the room was ever open."""
    access.require_hr(actor)
    hours = []
    for hour in range(24):
        booked, idle = (_minutes_in(hour, spans) for spans in (usage.booked, usage.idle))
        if booked or idle or usage.no_shows[hour]:
            hours.append(UseInHour(hour, _rounded(booked, booked + idle, 4), usage.no_shows[hour]))
    return hours


def _minutes_in(hour: int, spans: Counter[ClockSpan]) -> int:
    return intervals.length(intervals.within(spans.elements(), 60 * hour, 60 * (hour + 1)))


def month_usage(month: date) -> list[MonthUsage]:
    """The most used first. A retired room is listed if it was booked in the month."""
    calendar = calendar_days(month.replace(day=1), last_of_month(month))
    timetable = Timetable.load(list(calendar))
    usages = [MonthUsage(room) for room in Room.objects.all()]
    by_room = {usage.room.pk: usage for usage in usages}
    missed = Booking.objects.filter(date__in=calendar, cancelled_as=Booking.CancelledAs.NO_SHOW)
    for room_id, start in missed.values_list("room", "start_time"):
        by_room[room_id].no_shows[start.hour] += 1
    for usage in usages:
        for day in calendar.values():
            booked = timetable.booked(usage.room, day.date)
            if booked or day.is_working:
                closed = [each.span for each in timetable.closed(usage.room, day.date)]
                # Booked time was open, whatever hours and closures were set since.
                minutes = sum(span.minutes for span in booked)
                idle = gaps(usage.room.hours, closed + booked)
                usage.open_minutes += minutes + sum(span.minutes for span in idle)
                usage.booked.update(booked)
                usage.idle.update(idle)
                usage.booked_minutes += minutes
                usage.booking_count += len(booked)
    listed = (each for each in usages if each.room.is_active or each.booking_count or each.no_shows)
    return sorted(listed, key=lambda each: -each.share)
