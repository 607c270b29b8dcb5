"""The steps of requests: whose turn it is, and who decided the earlier ones. No access is checked here."""

from collections import defaultdict
from collections.abc import Collection
from functools import cache

from django.contrib.auth.models import User
from django.db.models import Exists, OuterRef, Q, QuerySet
from django.utils import timezone

from attendance.flows.routing import ApprovalRoute, hr_users, stand_in
from attendance.models import ApprovalStep, Request
from officeportal.company import access

_Status = Request.Status


def store_steps(request: Request, route: ApprovalRoute) -> None:
    ApprovalStep.objects.bulk_create(
        ApprovalStep(request=request, number=number, approver=approver, from_flow=True)
        for number, approver in enumerate(route.approvers if route.flow else (), 1)
    )


def current_steps() -> QuerySet[ApprovalStep]:
    """The step whose turn it is, of each pending request that took a flow."""
    waiting = ApprovalStep.objects.filter(status=_Status.PENDING)
    earlier = waiting.filter(request=OuterRef("request"), number__lt=OuterRef("number"))
    return waiting.filter(~Exists(earlier), request__status=_Status.PENDING).order_by()


def on_single_step() -> QuerySet[Request]:
    """The pending requests that were filed in the portal and took no flow."""
    return Request.objects.filter(status=_Status.PENDING, imported_status="", stored_steps=None)


def stranded_steps() -> list[ApprovalStep]:
    """Current steps whose approver has since left, or lost their sign-in."""
    today = timezone.localdate()
    # Every page asks, so the database narrows them first. A hire date to come may be a rehire's.
    doubtful = Q(approver__end_date__lt=today) | Q(approver__hire_date__gt=today) | Q(approver__user__is_active=False)
    steps = current_steps().filter(doubtful).select_related("request__employee", "approver__user")
    return [step for step in steps if step.approver and not access.can_sign_in(step.approver.user)]


def users_of(step: ApprovalStep) -> list[User]:
    """Those whose own step it is."""
    return [step.approver.user] if step.approver else hr_users(step.request.employee)


def keep_steps(request: Request) -> None:
    """Before its status is overturned: a single step that is not stored would go with it."""
    for step in Steps().of(request):
        step.save()


class Steps:
    """Those of these requests, in one query. Any other request's are read when they are asked for."""

    def __init__(self, requests: Collection[Request] = ()) -> None:
        self._known: dict[int, list[ApprovalStep]] = {}
        self._approver_of = cache(access.approver_of)
        self.load(requests)

    def load(self, requests: Collection[Request]) -> None:
        stored = defaultdict(list)
        for step in ApprovalStep.objects.filter(request__in=requests).select_related("approver__user", "decided_by"):
            stored[step.request_id].append(step)
        for request in requests:
            self._known[request.pk] = stored[request.pk] or self._single_step(request)
            for step in stored[request.pk]:
                step.request = request
                if step.status == request.status == _Status.PENDING:
                    step.approver = stand_in(step.approver, request.employee)

    def _single_step(self, request: Request) -> list[ApprovalStep]:
        """Not stored. There is none for a request that was decided in another system."""
        if request.status == _Status.PENDING:
            return [ApprovalStep(request=request, number=1, approver=self._approver_of(request.employee))]
        if request.status == _Status.CANCELLED or request.decided_at is None:
            return []
        decider = request.decided_by
        return [
            ApprovalStep(
                request=request,
                number=1,
                approver=access.employee_of(decider) if decider else None,
                status=request.status,
                decided_by=decider,
                decided_at=request.decided_at,
                comment=request.comment,
            )
        ]

    def of(self, request: Request) -> list[ApprovalStep]:
        if request.pk not in self._known:
            self.load([request])
        return self._known[request.pk]

    def to_come(self, request: Request) -> list[ApprovalStep]:
        """The one whose turn it is, and those after it."""
        return [step for step in self.of(request) if step.status == request.status == _Status.PENDING]

    def current(self, request: Request) -> ApprovalStep | None:
        return next(iter(self.to_come(request)), None)
