"""Time as whole minutes since the epoch, which drop seconds and survive daylight saving."""

from datetime import date, datetime, time, timedelta, tzinfo
from functools import lru_cache

from django.utils.timezone import get_default_timezone

HOUR = 60
DAY = 24 * HOUR
ONE_DAY = timedelta(days=1)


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
