"""The dates of a series."""

from collections.abc import Collection, Iterator
from datetime import date, timedelta
from itertools import count, takewhile
from typing import Literal, NamedTuple, get_args

from dateutil.relativedelta import relativedelta, weekday
from django.utils.dates import WEEKDAYS
from django.utils.translation import gettext as _
from django.utils.translation import pgettext_lazy

from meetingrooms.models import Booking
from meetingrooms.wording import some_of
from officeportal.company.workcalendar import calendar_days
from officeportal.core.notation import monday_of

Repeat = Literal["daily", "weekly", "biweekly", "monthly", "monthlyByWeekday"]
Weekday = Literal["mon", "tue", "wed", "thu", "fri", "sat", "sun"]
WEEKDAY_CODES: tuple[Weekday, ...] = get_args(Weekday)
WEEKLY = ("weekly", "biweekly")
MONTHLY = ("monthly", "monthlyByWeekday")
SkipCause = Literal["dayOff", "noSuchDay", "closure", "conflict", "cancelled", "moved"]
_NTH = [
    pgettext_lazy("weekday of a month", "first"),
    pgettext_lazy("weekday of a month", "second"),
    pgettext_lazy("weekday of a month", "third"),
    pgettext_lazy("weekday of a month", "fourth"),
    pgettext_lazy("weekday of a month", "fifth"),
]
_STEPS = {
    "daily": relativedelta(days=1),
    "weekly": relativedelta(weeks=1),
    "biweekly": relativedelta(weeks=2),
    "monthly": relativedelta(months=1),
    "monthlyByWeekday": relativedelta(months=1),
}


class Skipped(NamedTuple):
    date: date
    reason: str


class LeftOut(NamedTuple):
    """Why a series has no meeting on one of its dates."""

    cause: SkipCause
    reason: str


def series_dates(first: date, repeat: str, until: date, weekdays: Collection[int] = ()) -> Iterator[date]:
    """A month that lacks the day stands here with its last day, and one that lacks a fifth Monday with its fourth."""
    if weekdays:
        # Alternate weeks count from the first meeting's.
        first += timedelta(min((each - first.weekday()) % 7 for each in weekdays))
        mondays = series_dates(monday_of(first), repeat, until)
        days = (monday + timedelta(each) for monday in mondays for each in sorted(set(weekdays)))
        return (day for day in days if first <= day <= until)
    dates: Iterator[date] = (first + _STEPS[repeat] * number for number in count())
    if repeat == "monthlyByWeekday":
        dates = (_same_weekday(month, first) for month in dates)
    return takewhile(lambda day: day <= until, dates)


def week_of_month(day: date) -> int:
    """1 for the month's first Monday, or first of any other weekday."""
    return (day.day + 6) // 7


def _same_weekday(month: date, pattern: date) -> date:
    nth = month + relativedelta(day=1, weekday=weekday(pattern.weekday(), week_of_month(pattern)))
    return nth if nth.month == month.month else nth - timedelta(weeks=1)


def shifted(day: date, repeat: str, old: date, new: date) -> date:
    """Where an occurrence goes when another of its series moves from `old` to `new`."""
    if repeat not in MONTHLY:
        return day + (new - old)
    moved = day + relativedelta(years=new.year - old.year, months=new.month - old.month, day=new.day)
    return moved if repeat == "monthly" else _same_weekday(moved, new)


def omissions(dates: list[date], repeat: str, pattern: date) -> dict[date, LeftOut]:
    """Days off, and months that lack the day of `pattern`."""
    calendar = calendar_days(min(dates), max(dates)) if dates else {}
    found = {}
    for day in dates:
        month = {"month": f"{day:%Y-%m}", "day": pattern.day, "weekday": WEEKDAYS[day.weekday()]}
        if repeat == "monthly" and day.day != pattern.day:
            found[day] = LeftOut("noSuchDay", _("%(month)s has no day %(day)d") % month)
        elif repeat == "monthlyByWeekday" and week_of_month(day) != week_of_month(pattern):
            found[day] = LeftOut("noSuchDay", _("%(month)s has no fifth %(weekday)s") % month)
        elif not calendar[day].is_working:
            name = calendar[day].name
            found[day] = LeftOut("dayOff", _("Day off: %(name)s") % {"name": name} if name else _("Day off"))
    return found


def reasons_to_skip(dates: list[date], repeat: str, pattern: date) -> dict[date, str]:
    return {day: omission.reason for day, omission in omissions(dates, repeat, pattern).items()}


def pattern_text(booking: Booking) -> str:
    """How its series repeats, in words."""
    if booking.repeat not in (*WEEKLY, *MONTHLY):
        return booking.get_repeat_display()
    day = booking.series_date
    if booking.repeat == "monthly":
        return _("Every month, on day %(day)d") % {"day": day.day}
    weekdays = some_of([WEEKDAYS[each] for each in booking.weekday_numbers or [day.weekday()]])
    if booking.repeat in WEEKLY:
        text = _("Every %(weekdays)s") if booking.repeat == "weekly" else _("Every two weeks, on %(weekdays)s")
        return text % {"weekdays": weekdays}
    nth = _NTH[week_of_month(day) - 1]
    return _("Every month, on the %(nth)s %(weekday)s") % {"nth": nth, "weekday": weekdays}
