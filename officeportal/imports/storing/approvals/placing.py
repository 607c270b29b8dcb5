"""Finds the times of an approval whose 明细 gives only each day's hours."""

from datetime import date, datetime, timedelta
from decimal import Decimal
from itertools import pairwise

from django.utils import timezone
from django.utils.translation import gettext as _

from attendance.rules.minutes import HOUR, ONE_DAY, minute_of
from attendance.rules.schedule import Schedule
from officeportal.core.errors import PortalError
from officeportal.core.intervals import length, without
from officeportal.core.notation import dates_between, format_moment

Stretch = tuple[datetime, datetime]
# DingTalk rounds hours to one or two decimals.
_ROUNDING = 3
_HOURS_A_DAY = 24


def minutes_outside_shifts(stretch: Stretch, schedule: Schedule) -> int:
    start, end = map(timezone.localdate, stretch)
    ordinary = [span for day in dates_between(start - ONE_DAY, end) for span in schedule.ordinary_time(day)]
    return length(without([(minute_of(stretch[0]), minute_of(stretch[1]))], ordinary))


def holds(stretch: Stretch, hours: Decimal, schedule: Schedule) -> bool:
    """Whether it is that long, with its breaks or without."""
    lengths = minute_of(stretch[1]) - minute_of(stretch[0]), minutes_outside_shifts(stretch, schedule)
    return any(abs(minutes - hours * HOUR) <= _ROUNDING for minutes in lengths)


def place_overtime(whole: Stretch, days: dict[date | datetime, Decimal], schedule: Schedule) -> list[Stretch]:
    """It must run from the approval's start to its end, with each day as long as it is said to be."""
    total = sum(days.values(), Decimal())
    if holds(whole, total, schedule):
        return [whole]
    if all(0 <= hours <= _HOURS_A_DAY for hours in days.values()):
        days = {day: hours for day, hours in days.items() if hours}
        for place in (_at_the_same_time, _at_both_ends):
            stretches = sorted(place(whole, days, schedule))
            if stretches and (stretches[0][0], stretches[-1][1]) == whole and not _overlap(stretches):
                return stretches
    raise unplaceable(whole, total)


def _at_the_same_time(whole: Stretch, days: dict[date | datetime, Decimal], schedule: Schedule) -> list[Stretch]:
    """Each day from the time at which the first starts, unless it has a time of its own."""
    start, end = map(timezone.localtime, whole)
    overnight, stretches = ONE_DAY * (end.time() <= start.time()), []
    for day, hours in days.items():
        if isinstance(day, datetime):
            stretches.append((day, day + _duration(hours)))
            continue
        usual = datetime.combine(day, start.timetz()), datetime.combine(day + overnight, end.timetz())
        stretch = usual if holds(usual, hours, schedule) else (usual[0], usual[0] + _duration(hours))
        # A rest day's overtime need not start when a working day's does.
        is_alike = stretch == usual or _has_shift(usual[0], schedule) == _has_shift(start, schedule)
        if not (is_alike and _is_overtime(stretch, hours, schedule)):
            return []
        stretches.append(stretch)
    return stretches


def _at_both_ends(whole: Stretch, days: dict[date | datetime, Decimal], schedule: Schedule) -> list[Stretch]:
    """Of two days, the first starts with the approval and the second ends with it."""
    start, end = whole
    first, last = days.get(timezone.localdate(start)), days.get(timezone.localdate(end))
    if len(days) != 2 or not first or not last or timezone.localdate(start) == timezone.localdate(end):
        return []
    one, other = (start, start + _duration(first)), (end - _duration(last), end)
    return [one, other] if _is_overtime(one, first, schedule) and _is_overtime(other, last, schedule) else []


def _duration(hours: Decimal) -> timedelta:
    return timedelta(minutes=round(hours * HOUR))


def _is_overtime(stretch: Stretch, hours: Decimal, schedule: Schedule) -> bool:
    return minutes_outside_shifts(stretch, schedule) >= hours * HOUR - _ROUNDING


def _overlap(stretches: list[Stretch]) -> bool:
    return any(later[0] < earlier[1] for earlier, later in pairwise(stretches))


def _has_shift(moment: datetime, schedule: Schedule) -> bool:
    return schedule.shift_on(moment.date()) is not None


def unplaceable(whole: Stretch, hours: Decimal) -> PortalError:
    message = _(
        "It claims %(hours)s hours between %(start)s and %(end)s, and the file does not say at what times (明细). "
        "Enter each day's request in the portal."
    )
    start, end = map(format_moment, whole)
    return PortalError(message % {"hours": f"{hours.normalize():f}", "start": start, "end": end})
