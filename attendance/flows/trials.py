"""What flows would do with someone's requests, before any is filed."""

from collections.abc import Collection, Iterator
from dataclasses import dataclass, replace
from fractions import Fraction

from django.contrib.auth.models import User
from django.utils.translation import gettext as _

from attendance import wording
from attendance.flows.routing import ApprovalRoute, Flows
from attendance.flows.upkeep import check_flow
from attendance.models import ApprovalFlow, LeaveType, Request
from officeportal.company import access
from officeportal.company.models import Employee


@dataclass(frozen=True)
class FlowTrial:
    # What the request would really take, which may be another flow.
    route: ApprovalRoute
    # Empty if it takes the flow that was tried.
    why_not: str
    # Types of leave that have a flow of their own.
    exceptions: list[str]


def try_flow(actor: User, draft: ApprovalFlow, employee: Employee, days: Fraction) -> FlowTrial:
    """As if the draft were saved. A correction has no length, whatever `days` says."""
    access.require_hr(actor)
    check_flow(draft)
    days = Fraction() if draft.kind == Request.Kind.CORRECTION else days
    flows = Flows([draft, *(each for each in Flows().all if each.pk != draft.pk)])
    route = flows.route(employee, draft.kind, draft.leave_type, days)
    is_for_all_leave = draft.kind == Request.Kind.LEAVE and draft.leave_type is None
    return FlowTrial(
        route,
        "" if route.flow is draft else _why_not(draft, employee, days),
        list(_exceptions(flows, route, employee, days)) if is_for_all_leave else [],
    )


def _why_not(draft: ApprovalFlow, employee: Employee, days: Fraction) -> str:
    alone = Flows([draft])
    if not alone.open_to(employee, draft.kind, draft.leave_type):
        message = _("This flow does not fit: %(person)s is not in %(department)s.")
        return message % {"person": employee.name, "department": draft.department}
    if alone.route(employee, draft.kind, draft.leave_type, days).flow is None:
        message = _("This flow does not fit: it is for requests of more than %(length)s.")
        return message % {"length": wording.amount(Fraction(draft.over_days), in_hours=False)}
    return _("This flow fits, but another fits better.")


def _exceptions(flows: Flows, route: ApprovalRoute, employee: Employee, days: Fraction) -> Iterator[str]:
    for leave_type in LeaveType.objects.filter(is_active=True):
        if (own := flows.route(employee, Request.Kind.LEAVE, leave_type, days).flow) is not route.flow:
            yield _("%(type)s takes another flow: %(flow)s.") % {"type": leave_type.name, "flow": own}


@dataclass(frozen=True)
class LengthBand:
    """Requests of more than `over_days`, and of at most `up_to_days`."""

    over_days: Fraction
    up_to_days: Fraction | None
    # None is HR.
    approvers: list[Employee | None]
    cc: list[Employee]


def length_bands(flows: Flows, employee: Employee, kind: str, leave_type: LeaveType | None) -> list[LengthBand]:
    """From the shortest. Neighbours that come to the same people are one band."""
    starts = sorted({Fraction(), *(Fraction(flow.over_days) for flow in flows.open_to(employee, kind, leave_type))})
    bands: list[LengthBand] = []
    for over, up_to in zip(starts, [*starts[1:], None], strict=True):
        route = flows.route(employee, kind, leave_type, up_to or over + 1)
        if bands and (bands[-1].approvers, bands[-1].cc) == (route.approvers, route.cc):
            bands[-1] = replace(bands[-1], up_to_days=up_to)
        else:
            bands.append(LengthBand(over, up_to, route.approvers, route.cc))
    return bands


def bands_by_type(
    employee: Employee, leave_types: Collection[LeaveType]
) -> dict[tuple[str, LeaveType | None], list[LengthBand]]:
    """A type of leave is listed only where it differs from leave in general."""
    flows, leave = Flows(), Request.Kind.LEAVE
    general = length_bands(flows, employee, leave, None)
    found: dict[tuple[str, LeaveType | None], list[LengthBand]] = {
        (leave, each): bands for each in leave_types if (bands := length_bands(flows, employee, leave, each)) != general
    }
    if len(found) < len(leave_types):
        found[leave, None] = general
    return found | {(kind, None): length_bands(flows, employee, kind, None) for kind in Request.Kind if kind != leave}
