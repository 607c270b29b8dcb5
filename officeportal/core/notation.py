"""Numbers, dates and times as people write them, with times in the company's zone."""

import re
import unicodedata
from datetime import date, datetime, time, timedelta

from django.utils import timezone
from django.utils.translation import gettext as _

from officeportal.core.errors import PortalError

FIRST_YEAR, LAST_YEAR = 1950, 2199

_MONTH = re.compile(r"(\d{4}) ?[-/.年] ?(\d{1,2}) ?(?:月份?)?|(\d{4})(\d\d)")
_DATE = r"(?:(\d{4}) ?[-/.年] ?(\d{1,2}) ?[-/.月] ?(\d{1,2})(?: ?[日号])?|(\d{4})(\d\d)(\d\d))"
_TIME = re.compile(
    r"(上午|下午|晚上)? ?(\d{1,2})(?:[:点时](\d{1,2})分?(?::?(\d\d)秒?(?:[.,]\d+)?)?|[点时]|(?= ?[ap]m)) ?([ap]m)?",
    re.IGNORECASE,
)
_MOMENT = re.compile(_DATE + r"(?:[ T]|(?<=[日号]))(.+?) ?(Z|[+-]\d\d(?::?\d\d)?)?", re.IGNORECASE)


def plain(text: str) -> str:
    """Full-width characters made plain, and white space tidied."""
    return " ".join(unicodedata.normalize("NFKC", text).split())


def key_of(reference: int | str) -> int:
    """A record's number, such as “#12”. 0, which no record has, for what is not one."""
    digits = plain(str(reference)).removeprefix("#")
    return int(digits) if digits.isdecimal() and len(digits) < 18 else 0


def why_unusual_year(year: int, text: object) -> str | None:
    """The refusal of `text`, which names this year, if it is outside those that the portal works with."""
    if FIRST_YEAR <= year <= LAST_YEAR:
        return None
    message = _("“%(text)s” is outside the years %(first)d to %(last)d.")
    return message % {"text": text, "first": FIRST_YEAR, "last": LAST_YEAR}


def _real_date(text: str, *numbers: str | None) -> date:
    year, month, day = (int(number) for number in numbers if number)
    if refusal := why_unusual_year(year, text):
        raise PortalError(refusal)
    try:
        return date(year, month, day)
    except ValueError:
        raise PortalError(_("“%(text)s” does not exist in the calendar.") % {"text": text}) from None


def parse_date(text: str) -> date:
    """A date, or the local date of a moment."""
    if match := re.fullmatch(_DATE, plain(text)):
        return _real_date(text, *match.groups())
    if _MOMENT.fullmatch(plain(text)):
        return parse_moment(text).date()
    raise PortalError(_("“%(text)s” is not a date. Write it as YYYY-MM-DD.") % {"text": text})


def parse_month(text: str) -> date:
    """The first day of a month."""
    if match := _MONTH.fullmatch(plain(text)):
        return _real_date(text, *match.groups(), "1")
    if match := re.fullmatch(_DATE, plain(text)):
        return _real_date(text, *match.groups()).replace(day=1)
    raise PortalError(_("“%(text)s” is not a month. Write it as YYYY-MM.") % {"text": text})


def parse_time(text: str) -> time:
    """A time of day. 24:00 is read as 00:00."""
    if match := _TIME.fullmatch(plain(text)):
        hour, minute, second = (int(number or 0) for number in match.group(2, 3, 4))
        half = (match[1] or match[5] or "").lower()
        if half in ("下午", "晚上", "pm") and hour < 12:
            hour += 12
        elif half in ("am", "晚上") and hour == 12:
            hour = 0
        if (hour, minute, second) == (24, 0, 0):
            return time()
        if hour < 24 and minute < 60 and second < 60:
            return time(hour, minute, second)
    raise PortalError(_("“%(text)s” is not a time of day. Write it as HH:MM.") % {"text": text})


def parse_moment(text: str) -> datetime:
    """An aware moment in the company's zone. Without an offset, the text is taken to be local."""
    match = _MOMENT.fullmatch(plain(text))
    if not match:
        raise PortalError(_("“%(text)s” is not a date with a time. Write it as YYYY-MM-DD HH:MM.") % {"text": text})
    *numbers, clock, offset = match.groups()
    day = _real_date(text, *numbers) + timedelta(days=clock.startswith("24"))
    wall = datetime.combine(day, parse_time(clock))
    if not offset:
        return timezone.make_aware(wall)
    try:
        return timezone.localtime(datetime.fromisoformat(wall.isoformat() + offset.upper()))
    except ValueError:
        raise PortalError(_("“%(text)s” has an impossible time zone offset.") % {"text": text}) from None


def parse_date_or_moment(text: str) -> date | datetime:
    return parse_moment(text) if _MOMENT.fullmatch(plain(text)) else parse_date(text)


def format_moment(moment: datetime) -> str:
    return f"{timezone.localtime(moment):%Y-%m-%d %H:%M}"


def monday_of(day: date) -> date:
    return day - timedelta(days=day.weekday())


def last_of_month(day: date) -> date:
    return (day.replace(day=28) + timedelta(days=4)).replace(day=1) - timedelta(days=1)


def dates_between(first: date, last: date) -> list[date]:
    """Both ends included."""
    return [first + timedelta(days=offset) for offset in range((last - first).days + 1)]


def months_between(first: date, last: date) -> set[date]:
    """The first day of each month that the period touches."""
    return {day.replace(day=1) for day in dates_between(first, last)}
