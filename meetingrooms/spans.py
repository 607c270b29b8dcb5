"""Stretches of one day, in minutes on the wall clock."""

from collections.abc import Iterable
from datetime import date, datetime, time, timedelta
from typing import NamedTuple

from django.utils import timezone

from officeportal.core import intervals

DAY = 24 * 60


def minute_of_day(clock: time) -> int:
    return clock.hour * 60 + clock.minute


def clock_of(minute: int) -> time:
    return time(*divmod(minute % DAY, 60))


def clock_text(minute: int) -> str:
    return f"{minute // 60:02}:{minute % 60:02}"


def moment_on(day: date, minute: int) -> datetime:
    return timezone.make_aware(datetime.combine(day, time()) + timedelta(minutes=minute))


def now() -> tuple[date, int]:
    """Today and the current minute. A pair of a date and a minute compares with it."""
    moment = timezone.localtime()
    return moment.date(), minute_of_day(moment.time())


class ClockSpan(NamedTuple):
    """An interval that reads as two times of day."""

    start: int
    end: int

    @staticmethod
    def between(start: time, end: time) -> "ClockSpan":
        """An end at 00:00 is the midnight that ends the day."""
        return ClockSpan(minute_of_day(start), minute_of_day(end) or DAY)

    def __str__(self) -> str:
        return f"{self.start_time}–{self.end_time}"

    @property
    def start_time(self) -> str:
        return clock_text(self.start)

    @property
    def end_time(self) -> str:
        return clock_text(self.end)

    @property
    def minutes(self) -> int:
        return self.end - self.start

    def overlaps(self, other: "ClockSpan") -> bool:
        return intervals.overlap(self, other)

    def holds(self, other: "ClockSpan") -> bool:
        return intervals.contains(self, other)

    def widened(self, minutes: int) -> "ClockSpan":
        return ClockSpan(self.start - minutes, self.end + minutes)


def gaps(whole: ClockSpan, taken: Iterable[ClockSpan]) -> list[ClockSpan]:
    """What is left of `whole`, in order."""
    return [ClockSpan(*span) for span in intervals.without([whole], taken)]
