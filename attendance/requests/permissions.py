"""Who may do what to a request. Services raise these refusals, and a button shows where there is none."""

from bisect import bisect_left
from collections.abc import Collection
from datetime import date
from functools import cached_property

from django.contrib.auth.models import User
from django.db.models import Exists, OuterRef, Q, QuerySet
from django.utils import timezone
from django.utils.translation import gettext as _

from attendance.closing import guards
from attendance.flows.routing import stand_in
from attendance.models import ApprovalStep, Request
from attendance.requests.parts import dates_of, part_of
from attendance.requests.periods import work_dates
from attendance.requests.steps import Steps, current_steps, stranded_steps, users_of
from attendance.rules.minutes import minute_of
from attendance.rules.schedule import Schedule
from officeportal.company import access
from officeportal.company.models import Employee
from officeportal.core.errors import PortalError

_Status = Request.Status


def _steps_open_to(actor: User, team: QuerySet[Employee]) -> QuerySet[ApprovalStep]:
    """Their own steps of a flow, and those below them that they may decide now, or did."""
    in_place = Q(approver__in=team) & (Q(decided_by=actor.pk) | Q(pk__in=current_steps().values("pk")))
    return ApprovalStep.objects.filter(Q(approver__user=actor.pk) | in_place, from_flow=True)


def visible_requests(actor: User) -> QuerySet[Request]:
    if access.is_hr(actor):
        return Request.objects.all()
    team = access.visible_employees(actor)
    return Request.objects.filter(Q(employee__in=team) | Q(pk__in=_steps_open_to(actor, team).values("request")))


def is_approver(actor: User) -> bool:
    """Whether any request has them as a step. They need not be a manager."""
    return ApprovalStep.objects.filter(approver__user=actor.pk, from_flow=True).exists()


def to_decide(actor: User) -> QuerySet[Request]:
    """A flow's request waits only for the one whose turn it is. Any other waits for everyone who may decide it."""
    own, is_hr = access.employee_of(actor), access.is_hr(actor)
    stand_ins = {step.pk: stand_in(step.approver, step.request.employee) for step in stranded_steps()}
    passed_on = [key for key, person in stand_ins.items() if (person == own if person else is_hr)]
    turns = Q(approver__in=[own] if own else []) | Q(pk__in=passed_on) | (Q(approver=None) if is_hr else Q())
    has_flow = Exists(ApprovalStep.objects.filter(request=OuterRef("pk")))
    waiting = Q(~has_flow, employee__in=access.visible_employees(actor))
    waiting |= Q(pk__in=current_steps().filter(turns).values("request"))
    return Request.objects.filter(waiting, status=_Status.PENDING).exclude(employee__user=actor.pk)


def require_may_file(actor: User, employee: Employee) -> None:
    access.require_visible(actor, employee)


def approvers_of(request: Request) -> list[User]:
    """Whom it waits for now."""
    step = Steps().current(request)
    return users_of(step) if step else []


def is_under_way(request: Request, schedule: Schedule) -> bool:
    """Approved and begun. Until then, cancelling changes nothing that has been counted as past."""
    return request.status == _Status.APPROVED and request.as_claim(schedule).span[0] <= minute_of(timezone.now())


def already_settled(request: Request) -> PortalError:
    return PortalError(
        _("Request %(id)s is already settled: it is “%(status)s”.")
        % {"id": request.pk, "status": request.get_status_display()},
        "conflict",
    )


def not_theirs_to_cancel(request: Request) -> PortalError:
    message = _("Only its owner, their manager or HR may cancel request %(id)s.")
    return PortalError(message % {"id": request.pk}, "forbidden")


def _own_request(request: Request) -> PortalError:
    return PortalError(
        _("Nobody may decide their own request. Your manager or HR decides request %(id)s.") % {"id": request.pk},
        "forbidden",
    )


class RequestRights:
    """One user's rights, for any number of requests that they may see. Each answer is a refusal, or None."""

    def __init__(self, actor: User, requests: Collection[Request] = ()) -> None:
        """Naming the requests spares a query for each."""
        self._actor = actor
        self.steps = Steps(requests)

    @cached_property
    def _is_hr(self) -> bool:
        return access.is_hr(self._actor)

    @cached_property
    def _team(self) -> set[int]:
        return set(access.visible_employees(self._actor).values_list("pk", flat=True))

    def sees_records_of(self, employee: Employee) -> bool:
        """An approver whom a flow names sees the request, and nothing else of that person."""
        return self._is_hr or employee.pk in self._team

    def decides_for(self, employee: Employee) -> bool:
        return not access.is_self(self._actor, employee) and self.sees_records_of(employee)

    def why_not_decide(self, request: Request) -> PortalError | None:
        if access.is_self(self._actor, request.employee):
            return _own_request(request)
        if (step := self.steps.current(request)) is None:
            return already_settled(request)
        if self._is_hr or step.approver_id in self._team:
            return None
        return PortalError(
            _("Request %(id)s now waits for %(name)s. Only they, someone above them or HR may decide this step.")
            % {"id": request.pk, "name": step.approver.name if step.approver else access.HR_GROUP},
            "forbidden",
        )

    def why_not_amend(self, request: Request) -> PortalError | None:
        if request.status not in Request.LIVE:
            return already_settled(request)
        has_approval = _Status.APPROVED in (request.status, *(step.status for step in self.steps.of(request)))
        return _own_request(request) if has_approval and not self.decides_for(request.employee) else None

    def why_not_cancel(self, request: Request, schedule: Schedule, closed_months: set[date]) -> PortalError | None:
        """To shorten a request is to cancel a part of it: pass that part."""
        if request.status not in Request.LIVE:
            return already_settled(request)
        if not self.sees_records_of(request.employee):
            return not_theirs_to_cancel(request)
        if closed_months and (refusal := guards.why_closed(closed_months, work_dates(request, schedule))):
            return refusal
        if is_under_way(request, schedule) and not self.decides_for(request.employee):
            return PortalError(
                _("Request %(id)s has already started, so only your manager or HR may cancel it.") % {"id": request.pk},
                "forbidden",
            )
        return None

    def shorten_between(self, request: Request, schedule: Schedule, closed: set[date]) -> tuple[date, date] | None:
        """The first and last day from which the rest of an approved request may be cancelled, if there is any."""

        def is_allowed(day: date) -> bool:
            part = part_of(request, schedule, day)
            return part is not None and self.why_not_cancel(part, schedule, closed) is None

        if request.status != _Status.APPROVED or request.start_date == request.end_date:
            return None
        dates = dates_of(request, schedule)[1:]
        first = bisect_left(dates, True, key=is_allowed)
        return (dates[first], dates[-1]) if first < len(dates) else None

    def sees_attachments(self, request: Request) -> bool:
        """Its owner, its approvers and HR. A manager who is none of these does not."""
        if self._is_hr or access.is_self(self._actor, request.employee):
            return True
        return any(
            step.decided_by_id == self._actor.pk or (step.approver and access.is_self(self._actor, step.approver))
            for step in self.steps.of(request)
        )
