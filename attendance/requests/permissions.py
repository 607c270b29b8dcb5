"""Who may do what to a request. Services raise these refusals, and a button shows where there is none."""

from datetime import date
from functools import cached_property

from django.contrib.auth.models import User
from django.db.models import QuerySet
from django.utils import timezone
from django.utils.translation import gettext as _

from attendance.closing import guards
from attendance.models import Request
from attendance.requests.periods import work_dates
from attendance.rules.minutes import minute_of
from attendance.rules.schedule import Schedule
from officeportal.company import access
from officeportal.company.models import Employee
from officeportal.core.errors import PortalError

_Status = Request.Status


def visible_requests(actor: User) -> QuerySet[Request]:
    return Request.objects.filter(employee__in=access.visible_employees(actor))


def to_decide(actor: User) -> QuerySet[Request]:
    return visible_requests(actor).filter(status=_Status.PENDING).exclude(employee__user=actor.pk)


def require_may_file(actor: User, employee: Employee) -> None:
    access.require_visible(actor, employee)


def approvers_of(request: Request) -> list[User]:
    """Whom it waits for: the employee's approver, else HR, else the superusers."""
    if manager := access.approver_of(request.employee):
        return [manager.user]
    others = User.objects.exclude(pk=request.employee.user_id).select_related("employee")
    hr, superusers = others.filter(groups__name=access.HR_GROUP), others.filter(is_superuser=True)
    return list(filter(access.can_sign_in, hr)) or list(filter(access.can_sign_in, superusers))


def is_under_way(request: Request, schedule: Schedule) -> bool:
    """Approved and begun. Until then, cancelling changes nothing that has been counted as past."""
    return request.status == _Status.APPROVED and request.as_claim(schedule).span[0] <= minute_of(timezone.now())


def already_settled(request: Request) -> PortalError:
    return PortalError(
        _("Request %(id)s is already settled: it is “%(status)s”.")
        % {"id": request.pk, "status": request.get_status_display()},
        "conflict",
    )


def _own_request(request: Request) -> PortalError:
    return PortalError(
        _("Nobody may decide their own request. Your manager or HR decides request %(id)s.") % {"id": request.pk},
        "forbidden",
    )


class RequestRights:
    """One user's rights, for any number of requests that they may see. Each answer is a refusal, or None."""

    def __init__(self, actor: User) -> None:
        self._actor = actor

    @cached_property
    def _is_hr(self) -> bool:
        return access.is_hr(self._actor)

    @cached_property
    def _team(self) -> set[int]:
        return set(access.visible_employees(self._actor).values_list("pk", flat=True))

    def decides_for(self, employee: Employee) -> bool:
        return not access.is_self(self._actor, employee) and (self._is_hr or employee.pk in self._team)

    def why_not_decide(self, request: Request) -> PortalError | None:
        if not self.decides_for(request.employee):
            return _own_request(request)
        return None if request.status == _Status.PENDING else already_settled(request)

    def why_not_amend(self, request: Request) -> PortalError | None:
        if request.status not in Request.LIVE:
            return already_settled(request)
        is_own_approval = request.status == _Status.APPROVED and not self.decides_for(request.employee)
        return _own_request(request) if is_own_approval else None

    def why_not_cancel(self, request: Request, schedule: Schedule, closed_months: set[date]) -> PortalError | None:
        if request.status not in Request.LIVE:
            return already_settled(request)
        if closed_months and (refusal := guards.why_closed(closed_months, work_dates(request, schedule))):
            return refusal
        if is_under_way(request, schedule) and not self.decides_for(request.employee):
            return PortalError(
                _("Request %(id)s has already started, so only your manager or HR may cancel it.") % {"id": request.pk},
                "forbidden",
            )
        return None
