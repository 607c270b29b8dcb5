"""Filing and amending requests."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import date

from django.contrib.auth.models import User
from django.db import transaction
from django.utils.translation import gettext as _

from attendance import wording
from attendance.closing.guards import ClosedMonths, lock_people
from attendance.flows.routing import ApprovalRoute, Flows
from attendance.leave.types import RequestTypes
from attendance.models import Attachment, Request
from attendance.reports.facts import schedules_for
from attendance.requests import attachments, notices, permissions
from attendance.requests.checks import doubts_about, other_live, require_acceptable, require_within_limits, twins_of
from attendance.requests.drafts import Draft, complete, new_request
from attendance.requests.periods import (
    Length,
    clashes,
    footprint,
    length_in_days,
    length_of,
    work_dates,
)
from attendance.requests.queries import lock_requests
from attendance.requests.steps import store_steps
from attendance.rules.schedule import Schedule
from officeportal.company import access, directory, transfers
from officeportal.company.models import Employee
from officeportal.core.errors import PortalError, validate

MOST_AT_ONCE = 500


@dataclass(frozen=True)
class Filing:
    request: Request
    length: Length
    # None if the same request is stored already: `request` is then that one.
    route: ApprovalRoute | None
    warnings: list[str]

    @property
    def is_new(self) -> bool:
        return self.route is not None


def _route(flows: Flows, request: Request, schedule: Schedule) -> ApprovalRoute:
    return flows.route(request.employee, request.kind, request.leave_type, length_in_days(request, schedule))


def _check(actor: User, request: Request, flows: Flows, *, has_attachment: bool) -> Filing:
    permissions.require_may_file(actor, request.employee)
    if request.leave_type and not request.leave_type.is_active:
        raise PortalError(_("%(type)s can no longer be requested.") % {"type": request.type_name})
    [schedule] = schedules_for([request]).values()
    asked_compensation = request.compensation
    complete(request, schedule)
    others = other_live(request)
    for twin in twins_of(request, others, schedule):
        if asked_compensation and asked_compensation != twin.compensation:
            raise PortalError(
                _("This overtime was already requested with another compensation: %(request)s. Cancel that first.")
                % {"request": wording.describe(twin)},
                "conflict",
            )
        return Filing(twin, length_of(twin, schedule), None, [])
    ClosedMonths().require_open(work_dates(request, schedule))
    require_acceptable(request, others, schedule)
    length = length_of(request, schedule)
    warnings = [
        *require_within_limits(actor, request, schedule, has_attachment=has_attachment),
        *doubts_about(request, length),
    ]
    return Filing(request, length, _route(flows, request, schedule), warnings)


def _file(actor: User, request: Request, flows: Flows, files: Sequence[Attachment] = ()) -> Filing:
    """Its person must be locked."""
    filing = _check(actor, request, flows, has_attachment=bool(files))
    if filing.route:
        request.cc = [each.pk for each in filing.route.cc]
        request.save_as(actor)
        store_steps(request, filing.route)
        notices.tell_approver(actor, request)
    attachments.store(actor, filing.request, files)
    return filing


def _stated(draft: Draft, types: RequestTypes) -> Request:
    if draft.start_half and not draft.daily and draft.end not in (None, draft.start):
        raise PortalError(_("A half day goes with one date. For a longer period, give its start and end times."))
    return new_request(draft, types)


def preview(actor: User, draft: Draft, *, has_attachment: bool) -> Filing:
    """What filing it would come to, or the refusal that it would get. Nothing is stored."""
    return _check(actor, _stated(draft, RequestTypes()), Flows(), has_attachment=has_attachment)


def submit(actor: User, draft: Draft) -> tuple[Request, bool]:
    """The request, and whether it is new: the same request sent twice is one request."""
    [filing] = submit_all(actor, [draft])
    return filing.request, filing.is_new


@transaction.atomic
def submit_all(actor: User, drafts: Sequence[Draft]) -> list[Filing]:
    """All of them, or none. The refusal then names each one that was refused."""
    types, flows = RequestTypes(), Flows()
    requests = [_stated(draft, types) for draft in drafts]
    lock_people({request.employee_id for request in requests})
    filings, refusals = [], []
    for draft, request in zip(drafts, requests, strict=True):
        try:
            filings.append(_file(actor, request, flows, draft.attachments))
        except PortalError as refusal:
            if len(drafts) == 1:
                raise
            refusals.append((request, refusal))
    if refusals:
        raise _none_filed(refusals, for_one_person=len({request.employee_id for request in requests}) == 1)
    return filings


def warnings_of(filings: Sequence[Filing]) -> list[str]:
    """Each once. One that is not for all of them names whom it is for."""
    people: dict[str, list[str]] = defaultdict(list)
    for filing in filings:
        for warning in filing.warnings:
            people[warning].append(filing.request.employee.name)
    return [
        warning if len(names) == len(filings) else wording.about(", ".join(names), warning)
        for warning, names in people.items()
    ]


def _none_filed(refusals: list[tuple[Request, PortalError]], *, for_one_person: bool) -> PortalError:
    lines = [
        wording.about(wording.period(request) if for_one_person else request.employee, refusal.message)
        for request, refusal in refusals
    ]
    details = [
        {"employeeId": request.employee.code, "name": request.employee.name, "message": refusal.message}
        for request, refusal in refusals
    ]
    return PortalError("\n".join([_("Nothing was filed."), *lines]), refusals[0][1].kind, {"refusals": details})


def _named(references: Sequence[str]) -> list[Employee]:
    people, refusals = [], []
    for reference in references:
        try:
            people.append(directory.find_employee(reference))
        except PortalError as refusal:
            refusals.append(refusal)
    if refusals:
        lines = [_("Nothing was filed."), *(refusal.message for refusal in refusals)]
        raise PortalError("\n".join(lines), refusals[0].kind, refusals[0].details, ambiguity=refusals[0].ambiguity)
    return list(dict.fromkeys(people))


def team(actor: User, employees: Sequence[str], department: str | None, day: date) -> list[Employee]:
    """Whom to file for: the people named, or those of a department on that day whom the actor may see."""
    if bool(employees) == bool(department):
        raise PortalError(_("Name people or choose a department, but not both."))
    if department:
        if not access.has_team(actor):
            raise PortalError(_("Only a manager or HR may file for a department."), "forbidden")
        visible = set(access.visible_employees(actor).values_list("pk", flat=True))
        staff = transfers.days_in_department(directory.find_department(department).path, [day])
        present = (each for each, days in staff if days and each.is_employed_on(day))
        people = sorted((each for each in present if each.pk in visible), key=lambda each: each.code)
        if not people:
            directory.require_hr_for_empty(actor, department)
            raise PortalError(_("Nobody is in “%(department)s” on %(day)s.") % {"department": department, "day": day})
    else:
        people = _named(employees)
    if len(people) > MOST_AT_ONCE:
        raise PortalError(_("File for at most %(most)d people at a time.") % {"most": MOST_AT_ONCE})
    return people


@transaction.atomic
def save_request(actor: User, request: Request) -> list[str]:
    """The admin's form. It submits a new request or amends a stored one, status kept, and gives warnings."""
    access.require_hr(actor)
    if request.kind == Request.Kind.CORRECTION:
        request.end_date, request.end_time = request.start_date, None
    request.end_date = request.end_date or request.start_date
    validate(request)
    if request.pk:
        return _amend(actor, request)
    lock_people([request.employee_id])
    filing = _file(actor, request, Flows())
    if not filing.is_new:
        raise PortalError(
            _("This request exists: %(request)s.") % {"request": wording.describe(filing.request)}, "conflict"
        )
    return filing.warnings


def _amend(actor: User, request: Request) -> list[str]:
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
    changed = [day for day in before | after if retyped or before.get(day) != after.get(day)]
    ClosedMonths().require_open(changed)
    # What it overlapped already, as imported requests may, does not stand in the way of mending it.
    others = [each for each in other_live(request) if not clashes(former, each, schedule)]
    require_acceptable(request, others, schedule)
    flows = Flows()
    if access.is_self(actor, request.employee) and _route(flows, request, schedule) != _route(flows, former, schedule):
        raise PortalError(_("With this change, your request needs other approvers. Withdraw it and file a new one."))
    warnings = (
        require_within_limits(actor, request, schedule, has_attachment=request.attachments.exists()) if changed else []
    )
    request.save_as(actor)
    return [*warnings, *doubts_about(request, length_of(request, schedule))]
