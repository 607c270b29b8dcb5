"""How much of a month each room was booked."""

from dataclasses import dataclass
from datetime import date

from meetingrooms.availability.timetable import Timetable
from meetingrooms.models import Room
from meetingrooms.spans import gaps
from officeportal.company.workcalendar import calendar_days
from officeportal.core.notation import last_of_month


def _rounded(numerator: int, denominator: int, decimals: int) -> float:
    """Half up, as all the portal's figures are."""
    scale: int = 10**decimals
    return (2 * numerator * scale + denominator) // (2 * denominator) / scale if denominator else 0.0


@dataclass(slots=True)
class MonthUsage:
    room: Room
    booking_count: int = 0
    booked_minutes: int = 0
    open_minutes: int = 0

    @property
    def hours(self) -> float:
        return _rounded(self.booked_minutes, 60, 2)

    @property
    def open_hours(self) -> float:
        return _rounded(self.open_minutes, 60, 2)

    @property
    def share(self) -> float:
        return _rounded(self.booked_minutes, self.open_minutes, 4)


def month_usage(month: date) -> list[MonthUsage]:
    """The most used first. A retired room is listed if it was booked in the month."""
    calendar = calendar_days(month.replace(day=1), last_of_month(month))
    timetable = Timetable.load(list(calendar))
    usages = [MonthUsage(room) for room in Room.objects.all()]
    for usage in usages:
        for day in calendar.values():
            booked = timetable.booked(usage.room, day.date)
            if booked or day.is_working:
                closed = [each.span for each in timetable.closed(usage.room, day.date)]
                # Booked time was open, whatever hours and closures were set since.
                minutes = sum(span.minutes for span in booked)
                usage.open_minutes += minutes + sum(span.minutes for span in gaps(usage.room.hours, closed + booked))
                usage.booked_minutes += minutes
                usage.booking_count += len(booked)
    return sorted((each for each in usages if each.room.is_active or each.booking_count), key=lambda each: -each.share)
