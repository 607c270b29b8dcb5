"""A request cut down to some of its days: for someone who is back early, and for a month that closes."""

from copy import copy
from datetime import date, datetime, time

from django.contrib.auth.models import User

from attendance.models import ApprovalStep, Attachment, Request
from attendance.requests.periods import leave_by_date, work_dates
from attendance.rules.claims import each_day
from attendance.rules.minutes import ONE_DAY, moment_of
from attendance.rules.schedule import Schedule
from officeportal.core.notation import dates_between


def dates_of(request: Request, schedule: Schedule) -> list[date]:
    """Its work dates, and the rest days that leave in calendar days takes."""
    taken = leave_by_date(request, schedule) if request.kind == Request.Kind.LEAVE else {}
    return sorted({*work_dates(request, schedule), *taken})


def part_of(request: Request, schedule: Schedule, first: date = date.min, last: date = date.max) -> Request | None:
    """A copy under the same number, with only its days from `first` to `last`. None if it has none there."""
    dates = dates_of(request, schedule)
    if not any(first <= day <= last for day in dates):
        return None
    part = copy(request)
    if dates[0] < first:
        _start_on(part, schedule, first)
    if dates[-1] > last:
        _end_on(part, schedule, last)
    return part


def _opening(schedule: Schedule, day: date) -> int:
    _shifts, opens = schedule.lay_out(dates_between(day - ONE_DAY, day + ONE_DAY), ())
    return opens[1]


def _when(minute: int) -> tuple[date, time]:
    moment = moment_of(minute)
    return moment.date(), moment.time()


def _start_on(part: Request, schedule: Schedule, day: date) -> None:
    start, end, opening = part.start, part.end, _opening(schedule, day)
    if part.daily and isinstance(start, datetime) and isinstance(end, datetime):
        part.start_date, _time = _when(next(span[0] for span in each_day(start, end) if span[1] > opening))
    elif part.kind == Request.Kind.OVERTIME:
        part.start_date, part.start_time = _when(opening)
    else:
        part.start_date, part.start_time, part.starts_midway = day, None, part.daily and part.starts_midway


def _end_on(part: Request, schedule: Schedule, day: date) -> None:
    start, end, closing = part.start, part.end, _opening(schedule, day + ONE_DAY)
    if part.daily and isinstance(start, datetime) and isinstance(end, datetime):
        part.end_date, _time = _when(max(span[1] for span in each_day(start, end) if span[0] < closing))
    elif part.kind == Request.Kind.OVERTIME:
        part.end_date, part.end_time = _when(closing)
    elif day < part.start_date and (night := schedule.shift_on(day)):
        part.end_date, part.end_time, part.ends_midway = *_when(night.end), False
    else:
        part.end_date, part.end_time, part.ends_midway = day, None, part.daily and part.ends_midway


def store_apart(actor: User, part: Request) -> Request:
    """As a request of its own, with the steps and the attachments of the one that it was cut from."""
    rows = [*ApprovalStep.objects.filter(request=part.pk), *Attachment.objects.filter(request=part.pk)]
    part.pk, part.imported_status = None, ""
    part.save_as(actor)
    for row in rows:
        row.pk, row.request = None, part  # type: ignore[attr-defined]
        row.save()
    return part
