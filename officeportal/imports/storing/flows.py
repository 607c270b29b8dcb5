"""Approval flows. A row updates the one with its type, days and department."""

import re
from copy import copy
from decimal import Decimal
from functools import partial

from django.utils.translation import gettext as _

from attendance.bulk import kept
from attendance.flows import notation, upkeep
from attendance.leave.types import RequestTypes
from attendance.models import ApprovalFlow
from officeportal.company import directory
from officeportal.company.models import Department, Employee
from officeportal.core.errors import PortalError
from officeportal.core.notation import plain
from officeportal.imports.batch import FlowRow, Who
from officeportal.imports.reading.values import identifier
from officeportal.imports.report import Place
from officeportal.imports.storing.context import ImportContext, contradiction
from officeportal.imports.storing.people import not_found

_Case = tuple[str, int | None, int | None, Decimal]
_EVERYONE = re.compile("all|(the )?whole company|全公司|全部|全体|所有部门", re.IGNORECASE)
_NOBODY = re.compile("nobody|不抄送", re.IGNORECASE)


def _case(flow: ApprovalFlow) -> _Case:
    return str(flow.kind), flow.leave_type_id, flow.department_id, flow.over_days


def store_flows(context: ImportContext) -> None:
    if not context.batch.flows:
        return
    report, types = context.report, RequestTypes()
    stored = {_case(flow): flow for flow in ApprovalFlow.objects.select_related("department", "leave_type")}
    first_rows: dict[_Case, Place] = {}
    for row in context.batch.flows:
        with report.skipping(row.place):
            flow = _stated(context, row, types)
            before = stored.get(case := _case(flow))
            if before:
                steps, cc, flow = flow.steps, flow.cc, copy(before)
                flow.steps, flow.cc = steps, cc if row.cc else before.cc
            names = notation.FlowNames([flow, before or flow])
            changes = _changes(before, flow, names) if before else []
            if changes and case in first_rows:
                raise contradiction(first_rows[case])
            if changes or not before:
                upkeep.save_flow(context.actor, flow)
            stored[case] = flow
            first_rows.setdefault(case, row.place)
            report.counts["flows", "updated" if changes else "unchanged" if before else "created"] += 1
            report.changes += [f"{flow}: {'; '.join(changes)}"] if changes else []
            if row.cc == "" and flow.cc:
                told = _("told of the result")
                report.differences.append(kept(f"{flow}, {told}", names.cc(flow.cc), "—").note)
            report.notes += [each for each in upkeep.warnings_about(flow, names) if each not in report.notes]
    report.notes += _namesakes_of_roles(context, [stored[case] for case in first_rows])


def _stated(context: ImportContext, row: FlowRow, types: RequestTypes) -> ApprovalFlow:
    renamed = None if types.get(row.type) else context.former.leave_type(row.type)
    kind, leave_type = notation.read_type(renamed.code if renamed else row.type, types)
    find = partial(_person, context)
    return ApprovalFlow(
        kind=kind,
        leave_type=leave_type,
        over_days=row.over_days,
        department=_department(context, row.department),
        steps=notation.read_steps(row.steps, find),
        cc=sorted(set(notation.read_cc(row.cc, find))) if row.cc and not _NOBODY.fullmatch(plain(row.cc)) else [],
    )


def _person(context: ImportContext, text: str) -> Employee:
    who = Who(identifier(text), may_be_new=False)
    if person := context.people.find(who):
        return person
    raise not_found(who)


def _department(context: ImportContext, text: str) -> Department | None:
    """None is added: the flow of a mistyped one would never be taken."""
    try:
        return directory.find_department(text) if text else None
    except PortalError as refusal:
        if refusal.kind == "not_found" and (renamed := context.former.department(text)):
            return renamed
        if _EVERYONE.fullmatch(plain(text)):
            return None
        raise


def _changes(before: ApprovalFlow, after: ApprovalFlow, names: notation.FlowNames) -> list[str]:
    message = _("%(field)s: “%(old)s” becomes “%(new)s”")
    fields = (
        (_("approvers"), before.steps, after.steps, names.steps),
        (_("told of the result"), before.cc, after.cc, names.cc),
    )
    return [
        message % {"field": label, "old": write(old) or "—", "new": write(new) or "—"}
        for label, old, new, write in fields
        if old != new
    ]


def _namesakes_of_roles(context: ImportContext, flows: list[ApprovalFlow]) -> list[str]:
    roles = sorted({step for flow in flows for step in flow.steps if isinstance(step, str)})
    message = _("As a step, “%(word)s” is the role. To name the employee who has that ID, write %(person)s.")
    return [message % {"word": role, "person": person} for role in roles if (person := context.people.exactly(role))]
