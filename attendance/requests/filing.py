"""Filing and amending requests."""

from collections.abc import Iterable

from django.contrib.auth.models import User
from django.db import transaction
from django.utils.translation import gettext as _

from attendance import wording
from attendance.closing.guards import ClosedMonths, lock_people
from attendance.leave.balances import require_covered
from attendance.leave.types import RequestTypes
from attendance.models import Request
from attendance.reports.facts import requests_between, schedules_for
from attendance.requests import notices, permissions
from attendance.requests.drafts import Draft, complete, new_request
from attendance.requests.periods import first_unscheduled, footprint, leave_clashes, length_of, same_claim, work_dates
from attendance.requests.queries import lock_requests
from attendance.rules.minutes import ONE_DAY
from attendance.rules.schedule import Schedule
from officeportal.company import access
from officeportal.core.errors import PortalError, validate
from officeportal.core.notation import dates_between


def _nearby(request: Request, others: Iterable[Request]) -> list[Request]:
    first, last = request.start_date - ONE_DAY, request.end_date + ONE_DAY
    return [each for each in others if each.kind == request.kind and each.start_date <= last and first <= each.end_date]


def twins_of(request: Request, others: Iterable[Request], schedule: Schedule) -> list[Request]:
    """Those that ask for the same, however they spell it."""
    claim = request.as_claim(schedule)
    return [each for each in _nearby(request, others) if same_claim(claim, each.as_claim(schedule))]


def refuse_clash(request: Request, others: Iterable[Request], schedule: Schedule) -> None:
    for other in _nearby(request, others) if request.kind == Request.Kind.LEAVE else ():
        if other.status in Request.LIVE and leave_clashes(request, other, schedule):
            raise PortalError(
                _("This overlaps other leave: %(request)s. Choose another time, or cancel that first.")
                % {"request": wording.describe(other)},
                "conflict",
            )


def _other_live(request: Request) -> list[Request]:
    near = requests_between([request.employee_id], request.start_date, request.end_date)
    return list(near.filter(status__in=Request.LIVE).exclude(pk=request.pk).select_related("leave_type"))


def _require_acceptable(request: Request, others: list[Request], schedule: Schedule) -> None:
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
    refuse_clash(request, others, schedule)
    require_covered(request, schedule, beside_pending=True)


def submit(actor: User, draft: Draft) -> tuple[Request, bool]:
    """The request, and whether it is new: the same request sent twice is one request."""
    if draft.start_half and draft.end not in (None, draft.start):
        raise PortalError(_("A half day goes with one date. For a longer period, give its start and end times."))
    return _submit(actor, new_request(draft, RequestTypes()))


@transaction.atomic
def _submit(actor: User, request: Request) -> tuple[Request, bool]:
    permissions.require_may_file(actor, request.employee)
    if request.leave_type and not request.leave_type.is_active:
        raise PortalError(_("%(type)s can no longer be requested.") % {"type": request.type_name})
    lock_people([request.employee_id])
    [schedule] = schedules_for([request]).values()
    asked_compensation = request.compensation
    complete(request, schedule)
    others = _other_live(request)
    for twin in twins_of(request, others, schedule):
        if asked_compensation and asked_compensation != twin.compensation:
            raise PortalError(
                _("This overtime was already requested with another compensation: %(request)s. Cancel that first.")
                % {"request": wording.describe(twin)},
                "conflict",
            )
        return twin, False
    ClosedMonths().require_open(work_dates(request, schedule))
    _require_acceptable(request, others, schedule)
    request.save_as(actor)
    notices.tell_approver(actor, request)
    return request, True


@transaction.atomic
def save_request(actor: User, request: Request) -> None:
    """The admin's form. A new request is submitted, and a stored one is amended with its status kept."""
    access.require_hr(actor)
    if request.kind == Request.Kind.CORRECTION:
        request.end_date, request.end_time = request.start_date, None
    request.end_date = request.end_date or request.start_date
    validate(request)
    if request.pk is None:
        stored, is_new = _submit(actor, request)
        if not is_new:
            raise PortalError(
                _("This request exists: %(request)s.") % {"request": wording.describe(stored)}, "conflict"
            )
        return
    [former] = lock_requests(actor, [request.pk])
    if former.status != request.status:
        raise permissions.already_settled(former)
    if refusal := permissions.RequestRights(actor).why_not_amend(former):
        raise refusal
    [schedule] = schedules_for([request, former]).values()
    complete(request, schedule)
    before, after = (
        footprint(each, schedule) or {day: [each.as_claim(schedule).span] for day in work_dates(each, schedule)}
        for each in (former, request)
    )
    retyped = (former.type, former.compensation) != (request.type, request.compensation)
    ClosedMonths().require_open(day for day in before | after if retyped or before.get(day) != after.get(day))
    _require_acceptable(request, _other_live(request), schedule)
    request.save_as(actor)
