"""What a request must pass before it is stored, and what it is warned of."""

from collections.abc import Iterable, Iterator
from datetime import timedelta

from django.contrib.auth.models import User
from django.utils import timezone
from django.utils.translation import gettext as _

from attendance import wording
from attendance.leave.balances import require_covered
from attendance.models import Request
from attendance.reports.facts import requests_between
from attendance.requests import limits
from attendance.requests.periods import (
    Length,
    clashes,
    first_unscheduled,
    footprint,
    length_in_days,
    length_of,
    same_claim,
)
from attendance.rules.minutes import ONE_DAY
from attendance.rules.schedule import Schedule
from officeportal.company import access
from officeportal.core.errors import PortalError
from officeportal.core.notation import dates_between

_FAR = timedelta(days=366)


def _nearby(request: Request, others: Iterable[Request]) -> list[Request]:
    first, last = request.start_date - ONE_DAY, request.end_date + ONE_DAY
    return [each for each in others if each.start_date <= last and first <= each.end_date]


def twins_of(request: Request, others: Iterable[Request], schedule: Schedule) -> list[Request]:
    """Those that ask for the same, however they spell it."""
    claim = request.as_claim(schedule)
    alike = (each for each in _nearby(request, others) if (each.kind, each.daily) == (request.kind, request.daily))
    return [each for each in alike if same_claim(claim, each.as_claim(schedule))]


def refuse_clash(request: Request, others: Iterable[Request], schedule: Schedule) -> None:
    for other in _nearby(request, others):
        if other.status in Request.LIVE and clashes(request, other, schedule):
            if request.kind == other.kind == Request.Kind.LEAVE:
                message = _("This overlaps other leave: %(request)s. Choose another time, or cancel that first.")
            else:
                message = _("This overlaps another request: %(request)s. Choose another time, or cancel that first.")
            raise PortalError(message % {"request": wording.describe(other)}, "conflict")


def other_live(request: Request) -> list[Request]:
    near = requests_between([request.employee_id], request.start_date, request.end_date)
    return list(near.filter(status__in=Request.LIVE).exclude(pk=request.pk).select_related("leave_type"))


def require_acceptable(request: Request, others: list[Request], schedule: Schedule) -> None:
    employee = request.employee
    touched = footprint(request, schedule)
    if outside := [
        day for day in dates_between(request.start_date, request.end_date) if not employee.is_employed_on(day)
    ]:
        is_morning_after = outside == [request.end_date] and employee.is_employed_on(request.end_date - ONE_DAY)
        overnight = touched and request.end_time is not None and is_morning_after
        if not overnight:
            raise PortalError(_("Those dates are outside the employment of %(person)s.") % {"person": employee})
    if request.leave_type and request.leave_type.has_balance and (day := first_unscheduled(request, schedule)):
        raise PortalError(
            _(
                "%(person)s is not scheduled on %(day)s yet, so this cannot be counted against the balance. Ask the "
                "manager or HR to fill in the rota for those days first."
            )
            % {"person": employee, "day": day}
        )
    if request.kind == Request.Kind.LEAVE and length_of(request, schedule).days == 0:
        raise PortalError(_("There is no working time in that period, so no request is needed. Check the dates."))
    if request.daily and not (touched or first_unscheduled(request, schedule)):
        raise PortalError(_("That time falls on no scheduled day of the period. Check the dates."))
    refuse_clash(request, others, schedule)
    require_covered(request, schedule, beside_pending=True)


def require_within_limits(actor: User, request: Request, schedule: Schedule, *, has_attachment: bool) -> list[str]:
    """Gives warnings in the place of a refusal to HR, filing for someone else."""
    beyond = limits.exceeded(request, schedule, length_in_days(request, schedule), has_attachment=has_attachment)
    if beyond and (access.is_self(actor, request.employee) or not access.is_hr(actor)):
        raise PortalError(wording.sentences(beyond), "conflict")
    return beyond


def doubts_about(request: Request, length: Length) -> Iterator[str]:
    """What is allowed, and may still be a slip."""
    today = timezone.localdate()
    if request.start_date > today + _FAR or request.end_date > request.start_date + _FAR:
        yield _("%(day)s is more than a year from now. Check the year.") % {"day": request.end_date}
    elif request.start_date < today - _FAR:
        yield _("%(day)s is more than a year ago. Check the year.") % {"day": request.start_date}
    if length.asked_hours and length.hours is not None and length.hours < length.asked_hours:
        yield _("Of the %(asked)s asked for, %(inside)s is inside the shift or a break, and is never overtime.") % {
            "asked": wording.amount(length.asked_hours, in_hours=True),
            "inside": wording.amount(length.asked_hours - length.hours, in_hours=True),
        }
