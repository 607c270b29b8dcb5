"""Writes to approval flows. Requests that are filed already keep their steps."""

from collections.abc import Iterator

from django.contrib.auth.models import User
from django.db import IntegrityError, transaction
from django.utils.translation import gettext as _

from attendance.flows.notation import ROLES, FlowNames
from attendance.models import ApprovalFlow, Request
from officeportal.company import access
from officeportal.company.models import Employee
from officeportal.core.errors import PortalError, validate
from officeportal.core.text import name_some

MOST_STEPS = 10
MOST_CC = 50


def check_flow(flow: ApprovalFlow) -> None:
    """Refuses what could not be saved."""
    if not flow.steps:
        raise PortalError(_("A flow needs at least one step."))
    if len(flow.steps) > MOST_STEPS:
        raise PortalError(_("A flow has at most %(most)d steps.") % {"most": MOST_STEPS})
    if len(flow.cc) > MOST_CC:
        raise PortalError(_("At most %(most)d people can be told of the result.") % {"most": MOST_CC})
    if flow.leave_type and flow.kind != Request.Kind.LEAVE:
        raise PortalError(_("Only a flow for leave has a leave type."))
    if flow.over_days and flow.kind == Request.Kind.CORRECTION:
        raise PortalError(_("A punch correction has no length, so its flow's days must be 0."))
    people = FlowNames([flow]).people
    if not (set(flow.steps) <= {*ROLES, *people} and set(flow.cc) <= people.keys()):
        raise PortalError(_("The flow names someone who was not found. Choose them again."), "not_found")
    if _same_case(flow):
        raise _duplicate()
    validate(flow)


def _same_case(flow: ApprovalFlow) -> bool:
    case = {name: getattr(flow, name) for name in ("kind", "leave_type", "department", "over_days")}
    return ApprovalFlow.objects.filter(**case).exclude(pk=flow.pk).exists()


def _duplicate() -> PortalError:
    message = _("There is already a flow for this type, length and department. Change that one instead.")
    return PortalError(message, "conflict")


def save_flow(actor: User, flow: ApprovalFlow) -> None:
    access.require_hr(actor)
    flow.cc = sorted(set(flow.cc))
    check_flow(flow)
    try:
        with transaction.atomic():
            flow.save_as(actor)
    except IntegrityError:
        # The same form, sent twice at once.
        if _same_case(flow):
            raise _duplicate() from None
        raise


def delete_flow(actor: User, flow: ApprovalFlow) -> None:
    access.require_hr(actor)
    flow.delete_as(actor)


def warnings_about(flow: ApprovalFlow, names: FlowNames | None = None) -> Iterator[str]:
    """Whom it names in vain."""
    for key, person in (names or FlowNames([flow])).people.items():
        if key in flow.steps and not access.can_sign_in(person.user):
            message = _("%(person)s has left or cannot sign in, so their step passes to their manager, or else to HR.")
            yield message % {"person": person}
        if key in flow.cc and not access.can_sign_in(person.user):
            yield _("%(person)s has left or cannot sign in, so they are not told.") % {"person": person}


def flows_naming(people: list[Employee]) -> list[ApprovalFlow]:
    """The two databases cannot search JSON alike, and flows are few."""
    keys = {person.pk for person in people}
    flows = ApprovalFlow.objects.select_related("department", "leave_type")
    return [flow for flow in flows if keys.intersection([*flow.steps, *flow.cc])]


def require_in_no_flow(employee: Employee) -> None:
    """Before someone is deleted: their step would quietly become another person's."""
    if flows := flows_naming([employee]):
        message = _("%(person)s is named in these approval flows: %(flows)s. Take them out of those first.")
        raise PortalError(message % {"person": employee, "flows": name_some(flows)}, "conflict")
