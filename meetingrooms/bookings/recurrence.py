"""The dates of a series."""

from collections.abc import Iterator
from datetime import date, timedelta
from itertools import count, takewhile
from typing import Literal, NamedTuple

from dateutil.relativedelta import relativedelta, weekday
from django.utils.dates import WEEKDAYS
from django.utils.translation import gettext as _

from officeportal.company.workcalendar import calendar_days

Repeat = Literal["daily", "weekly", "biweekly", "monthly", "monthlyByWeekday"]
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


def series_dates(first: date, repeat: Repeat, until: date) -> Iterator[date]:
    """A month that lacks the day stands here with its last day, and one that lacks a fifth Monday with its fourth."""
    dates: Iterator[date] = (first + _STEPS[repeat] * number for number in count())
    if repeat == "monthlyByWeekday":
        dates = (_same_weekday(month, first) for month in dates)
    return takewhile(lambda day: day <= until, dates)


def _week_of_month(day: date) -> int:
    """1 for the month's first Monday, or first of any other weekday."""
    return (day.day + 6) // 7


def _same_weekday(month: date, pattern: date) -> date:
    nth = month + relativedelta(day=1, weekday=weekday(pattern.weekday(), _week_of_month(pattern)))
    return nth if nth.month == month.month else nth - timedelta(weeks=1)


def shifted(day: date, repeat: str, old: date, new: date) -> date:
    """Where an occurrence goes when another of its series moves from `old` to `new`."""
    if repeat not in ("monthly", "monthlyByWeekday"):
        return day + (new - old)
    moved = day + relativedelta(years=new.year - old.year, months=new.month - old.month, day=new.day)
    return moved if repeat == "monthly" else _same_weekday(moved, new)


def reasons_to_skip(dates: list[date], repeat: str, pattern: date) -> dict[date, str]:
    """Days off, and months that lack the day of `pattern`."""
    calendar = calendar_days(min(dates), max(dates))
    reasons = {}
    for day in dates:
        if repeat == "monthly" and day.day != pattern.day:
            reasons[day] = _("%(month)s has no day %(day)d") % {"month": f"{day:%Y-%m}", "day": pattern.day}
        elif repeat == "monthlyByWeekday" and _week_of_month(day) != _week_of_month(pattern):
            reasons[day] = _("%(month)s has no fifth %(weekday)s") % {
                "month": f"{day:%Y-%m}",
                "weekday": WEEKDAYS[day.weekday()],
            }
        elif not calendar[day].is_working:
            name = calendar[day].name
            reasons[day] = _("Day off: %(name)s") % {"name": name} if name else _("Day off")
    return reasons
