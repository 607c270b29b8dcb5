"""Adds or changes one person as a row of the roster would, group and shift included, all or nothing."""

from copy import copy
from dataclasses import dataclass, field
from datetime import date
from typing import Any

from django.contrib.auth.models import User
from django.db import transaction
from django.utils import timezone
from django.utils.translation import gettext as _

from attendance.bulk import NotedOutcome, Outcome
from attendance.people.finding import department_for, employee_for
from attendance.reports.facts import load_schedules
from attendance.rules.schedule import Schedule
from attendance.scheduling import groups, rota, shifts
from officeportal.company import access, directory, staff, superusers, transfers
from officeportal.company.models import Employee
from officeportal.company.rehires import period_text
from officeportal.core.errors import PortalError
from officeportal.core.history import differences


@dataclass(frozen=True)
class PersonDraft:
    """For the department, the manager and the group, None keeps what is stored and a blank takes it away."""

    reference: str
    # By the name of the employee's field.
    values: dict[str, Any] = field(default_factory=dict)
    department: str | None = None
    manager: str | None = None
    group: str | None = None
    shift: str | None = None
    effective: date | None = None
    is_new_department: bool = False


@dataclass(frozen=True)
class PersonSaved:
    employee: Employee
    is_new: bool
    changes: list[str]
    warnings: list[str]
    schedule: Schedule
    timeline: transfers.Timeline


@transaction.atomic
def save_person(actor: User, draft: PersonDraft) -> PersonSaved:
    access.require_hr(actor)
    employee, before = employee_for(draft.reference, draft.values.get("name")), None
    if employee.pk:
        if actor.is_superuser:
            superusers.lock()  # In the order of `save_employees`.
        [before] = transfers.locked_employees([employee.pk])
        employee = copy(before)
    changes = _fill(actor, employee, draft)
    if before:
        changes += _update(actor, before, employee, draft.effective if draft.department is not None else None)
    else:
        staff.save_employee(actor, employee)
    today = timezone.localdate()
    start = draft.effective or (today if before else None)
    changes += _schedule(actor, employee, draft, start)
    schedule = load_schedules([employee], today, today)[employee.pk]
    warnings = []
    if not before and not employee.hire_date:
        warnings.append(_("With no hire date, they are due at work in every open month, past ones too."))
    if before and draft.effective and differences(before, employee, _undated(draft)):
        warnings.append(_("The effective date is for the department, the group and the shift. The rest holds at once."))
    if draft.shift and (group := schedule.group_on(start or today)):
        warnings.append(_("While they are in %(group)s, the group sets their shifts.") % {"group": group.name})
    return PersonSaved(employee, not before, changes, warnings, schedule, transfers.timeline_of(employee))


def _undated(draft: PersonDraft) -> list[str]:
    return ["manager", *draft.values.keys() - {"hire_date", "end_date", "probation_end"}]


def _fill(actor: User, employee: Employee, draft: PersonDraft) -> list[str]:
    """Says so if it added a department."""
    for name, value in draft.values.items():
        setattr(employee, name, value)
    if draft.manager is not None:
        employee.manager = directory.find_employee(draft.manager) if draft.manager else None
    if draft.department is None:
        return []
    employee.department, is_added = department_for(actor, draft.department, is_new=draft.is_new_department)
    return [_("added the department %(path)s") % {"path": employee.department}] if is_added else []


@transaction.atomic
def _update(actor: User, before: Employee, employee: Employee, effective: date | None) -> list[str]:
    """Only the save can tell a rehire or a transfer from a repeat, so one that changed nothing is undone."""
    timeline = transfers.timeline_of(before)
    staff.save_employee(actor, employee, effective)
    changes = differences(before, employee, [each.name for each in Employee._meta.fields if each.editable])
    if employee.earlier_employment != before.earlier_employment:
        changes.append(_("rehired after %(period)s") % {"period": period_text(*before.periods[-1])})
    changes += transfers.Move(employee, timeline, transfers.timeline_of(employee)).notes
    transaction.set_rollback(not changes)
    return changes


def _schedule(actor: User, employee: Employee, draft: PersonDraft, start: date | None) -> list[str]:
    outcomes: list[Outcome] = []
    if draft.group is not None:
        group = groups.find_group(draft.group) if draft.group else None
        outcomes += groups.join_groups(actor, [(employee, group, start)])
    if draft.shift:
        outcomes += rota.set_usual_shifts(actor, [(employee, shifts.ensure_shift(actor, draft.shift), start)])
    for outcome in outcomes:
        if isinstance(outcome, PortalError):
            raise outcome
    return [outcome.note for outcome in outcomes if isinstance(outcome, NotedOutcome)]
