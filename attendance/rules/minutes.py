"""Time as whole minutes since the epoch, and stretches of it. They drop seconds and survive daylight saving."""

from collections.abc import Iterable, Sequence
from datetime import date, datetime, time, timedelta, tzinfo
from functools import lru_cache

from django.utils.timezone import get_default_timezone

HOUR = 60
DAY = 24 * HOUR
ONE_DAY = timedelta(days=1)

# The start is included and the end is not.
Span = tuple[int, int]


def minute_of(moment: datetime) -> int:
    return int(moment.timestamp() // 60)


def moment_of(minute: int) -> datetime:
    return datetime.fromtimestamp(minute * 60, get_default_timezone())


def date_of(minute: int) -> date:
    return moment_of(minute).date()


@lru_cache(maxsize=16384)
def _minute_at(day: date, offset: int, zone: tzinfo) -> int:
    return minute_of(datetime.combine(day, time(), zone) + timedelta(minutes=offset))


def minute_at(day: date, offset: int = 0) -> int:
    """When the company's wall clock is `offset` minutes past the date's midnight."""
    return _minute_at(day, offset, get_default_timezone())


def halfway(earlier: int, later: int) -> int:
    """The first whole minute that is not before the midpoint."""
    return (earlier + later + 1) // 2


def length(spans: Iterable[Span]) -> int:
    return sum(end - start for start, end in spans)


def overlap(one: Span, other: Span) -> bool:
    return one[0] < other[1] and other[0] < one[1]


def within(spans: Iterable[Span], first: int, last: int) -> list[Span]:
    clipped = ((max(start, first), min(end, last)) for start, end in spans)
    return [(start, end) for start, end in clipped if start < end]


def without(spans: Sequence[Span], holes: Iterable[Span]) -> Sequence[Span]:
    for hole_start, hole_end in holes:
        sides = (side for start, end in spans for side in ((start, min(end, hole_start)), (max(start, hole_end), end)))
        spans = [(start, end) for start, end in sides if start < end]
    return spans
