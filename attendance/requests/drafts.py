"""From a request as someone states it to one that is well formed."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import date, datetime, time

from django.utils import timezone
from django.utils.translation import gettext as _

from attendance import wording
from attendance.leave.types import RequestTypes
from attendance.models import Attachment, Request
from attendance.rules.minutes import DAY, HOUR, ONE_DAY, minute_of, moment_of
from attendance.rules.schedule import Schedule
from officeportal.company.models import Employee
from officeportal.core.errors import PortalError

_LONGEST_DAYS = 731
_LONGEST_OVERTIME_DAYS = 31
_LONGEST_NIGHT = 12 * HOUR


@dataclass(frozen=True)
class Draft:
    employee: Employee
    type: str
    start: date | datetime
    end: date | datetime | None = None
    # "am" or "pm", beside a bare date.
    start_half: str = ""
    end_half: str = ""
    reason: str = ""
    compensation: str | None = None
    daily: bool = False
    # Checked, and not yet stored.
    attachments: Sequence[Attachment] = ()


def _split(when: date | datetime) -> tuple[date, time | None]:
    if not isinstance(when, datetime):
        return when, None
    local = timezone.localtime(when)
    return local.date(), time(local.hour, local.minute)


def new_request(draft: Draft, types: RequestTypes) -> Request:
    kind, leave_type = types.find(draft.type)
    request = Request(employee=draft.employee, kind=kind, leave_type=leave_type, reason=draft.reason[:500])
    request.start_date, request.start_time = _split(draft.start)
    request.end_date, request.end_time = _split(draft.end) if draft.end else (request.start_date, None)
    request.starts_midway = draft.start_half == "pm"
    request.ends_midway = (draft.end_half or ("" if draft.end else draft.start_half)) == "am"
    request.compensation, request.daily = draft.compensation or "", draft.daily
    return request


def complete(request: Request, schedule: Schedule) -> None:
    """Fills in what may be left out, and refuses what cannot be meant."""
    if (request.kind == Request.Kind.LEAVE) != (request.leave_type is not None):
        raise PortalError(_("Leave needs a leave type, and other requests have none."))
    if (request.starts_midway and request.start_time) or (request.ends_midway and request.end_time):
        raise PortalError(_("A half day goes with a date that has no time."))
    if request.kind == Request.Kind.OVERTIME:
        _complete_overtime(request)
    elif request.compensation:
        raise PortalError(_("Only overtime has a compensation."))
    if request.kind == Request.Kind.CORRECTION:
        _complete_correction(request)
        return
    _end_next_day(request, schedule)
    _complete_daily(request)
    _end_with_night_shift(request, schedule)
    start, end = request.as_claim(schedule).span
    bare_dates = request.start_time is None and request.end_time is None
    if request.end_date < request.start_date or (
        start == end and (not bare_dates or schedule.shift_on(request.end_date))
    ):
        hint = [_("If it ends the next day, give that date.")] if request.end_date == request.start_date else []
        raise PortalError(wording.sentences([_("The end must be after the start."), *hint]))
    longest = _LONGEST_OVERTIME_DAYS if request.kind == Request.Kind.OVERTIME else _LONGEST_DAYS
    if (request.end_date - request.start_date).days > longest:
        raise PortalError(_("One request of this type may last at most %(days)d days.") % {"days": longest})


def _complete_overtime(request: Request) -> None:
    if request.start_time is None or request.end_time is None:
        raise PortalError(_("Overtime needs a start time and an end time, each with its date."))
    request.compensation = request.compensation or Request.Compensation.PAY


def _complete_correction(request: Request) -> None:
    if not isinstance(request.start, datetime):
        raise PortalError(_("A correction needs the time of the punch, with its date."))
    if request.end_time is not None and request.end != request.start:
        raise PortalError(_("A correction is one punch, so it has no end. Send one for each missing punch."))
    if request.start > timezone.now():
        raise PortalError(_("A correction cannot be for a time in the future."))
    request.end_date, request.end_time, request.daily = request.start_date, request.start_time, False


def _end_next_day(request: Request, schedule: Schedule) -> None:
    """22:00 to 02:00 on one date. 21:00 to 19:00 is more likely a slip than a night's work."""
    start, end = request.start, request.end
    if not (isinstance(start, datetime) and isinstance(end, datetime) and start.date() == end.date() and end < start):
        return
    next_day = minute_of(end + ONE_DAY)
    if request.kind == Request.Kind.OVERTIME:
        is_meant = next_day - minute_of(start) <= _LONGEST_NIGHT
    else:
        shift = schedule.shift_on(request.start_date)
        is_meant = shift is not None and shift.start <= minute_of(start) and next_day <= shift.end
    request.end_date += ONE_DAY * is_meant


def _complete_daily(request: Request) -> None:
    """Where it would change nothing it is dropped, so that a request has one spelling."""
    if not request.daily:
        return
    if request.start_time is not None and request.end_time is not None:
        if request.start_time == request.end_time:
            raise PortalError(_("For the same time each day, the end time must differ from the start time."))
        start, end = (HOUR * each.hour + each.minute for each in (request.start_time, request.end_time))
        if end < start and end + DAY - start > _LONGEST_NIGHT:
            raise PortalError(
                _("Each day's time may run past midnight only if it lasts at most 12 hours. Check the times.")
            )
        request.daily = request.end_date - ONE_DAY * (end < start) > request.start_date
    elif {request.start_time, request.end_time} != {None} or (request.starts_midway and request.ends_midway):
        raise PortalError(_("For the same time each day, give both times, or one half of the day."))
    else:
        request.daily = request.start_date < request.end_date and (request.starts_midway or request.ends_midway)


def _end_with_night_shift(request: Request, schedule: Schedule) -> None:
    """“From 03:00” with no end means the rest of the shift that is running then, which began the day before."""
    if isinstance(request.start, datetime) and request.end == request.start_date:
        running = schedule.shift_on(request.start_date - ONE_DAY)
        if running and minute_of(request.start) < running.end:
            request.end_date, request.end_time = _split(moment_of(running.end))
