"""Stretches of one day, in minutes on the wall clock."""

from collections.abc import Iterable
from datetime import date, time
from typing import NamedTuple

from django.utils import timezone

DAY = 24 * 60


def minute_of(clock: time) -> int:
    return clock.hour * 60 + clock.minute


def clock_of(minute: int) -> time:
    return time(*divmod(minute % DAY, 60))


def clock_text(minute: int) -> str:
    return f"{minute // 60:02}:{minute % 60:02}"


def now() -> tuple[date, int]:
    """Today and the current minute. A pair of a date and a minute compares with it."""
    moment = timezone.localtime()
    return moment.date(), minute_of(moment.time())


class Span(NamedTuple):
    """From `start` up to, but without, `end`."""

    start: int
    end: int

    @staticmethod
    def between(start: time, end: time) -> "Span":
        """An end at 00:00 is the midnight that ends the day."""
        return Span(minute_of(start), minute_of(end) or DAY)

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

    def overlaps(self, other: "Span") -> bool:
        return self.start < other.end and other.start < self.end

    def holds(self, other: "Span") -> bool:
        return self.start <= other.start and other.end <= self.end

    def widened(self, minutes: int) -> "Span":
        return Span(self.start - minutes, self.end + minutes)


def gaps(whole: Span, taken: Iterable[Span]) -> list[Span]:
    """What is left of `whole`, in order."""
    left, start = [], whole.start
    for span in sorted(taken):
        left.append(Span(start, min(span.start, whole.end)))
        start = max(start, span.end)
    return [span for span in (*left, Span(start, whole.end)) if span.minutes > 0]
