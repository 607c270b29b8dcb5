"""The dates of a series."""

from collections.abc import Iterator
from datetime import date
from itertools import count, takewhile
from typing import Literal, NamedTuple

from dateutil.relativedelta import relativedelta
from django.utils.translation import gettext as _

from officeportal.company.workcalendar import calendar_days

Repeat = Literal["daily", "weekly", "biweekly", "monthly"]
_STEPS = {
    "daily": relativedelta(days=1),
    "weekly": relativedelta(weeks=1),
    "biweekly": relativedelta(weeks=2),
    "monthly": relativedelta(months=1),
}


class Skipped(NamedTuple):
    date: date
    reason: str


def series_dates(first: date, repeat: Repeat, until: date) -> Iterator[date]:
    """A month that lacks the day stands here with its last day."""
    return takewhile(lambda day: day <= until, (first + _STEPS[repeat] * number for number in count()))


def shifted(day: date, repeat: str, old: date, new: date) -> date:
    """Where an occurrence goes when another of its series moves from `old` to `new`."""
    if repeat == "monthly":
        return day + relativedelta(years=new.year - old.year, months=new.month - old.month, day=new.day)
    return day + (new - old)


def reasons_to_skip(dates: list[date], repeat: str, pattern: date) -> dict[date, str]:
    """Days off, and months that lack the day of `pattern`."""
    calendar = calendar_days(min(dates), max(dates))
    reasons = {}
    for day in dates:
        if repeat == "monthly" and day.day != pattern.day:
            reasons[day] = _("%(month)s has no day %(day)d") % {"month": f"{day:%Y-%m}", "day": pattern.day}
        elif not calendar[day].is_working:
            name = calendar[day].name
            reasons[day] = _("Day off: %(name)s") % {"name": name} if name else _("Day off")
    return reasons
