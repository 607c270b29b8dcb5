"""Writes to attendance groups, and to who is in them."""

from collections.abc import Collection, Iterable, Iterator, Sequence
from contextlib import contextmanager
from datetime import date

from django.contrib.auth.models import User
from django.db import transaction
from django.utils.translation import gettext as _

from attendance.bulk import Outcome, changed, store_with_history
from attendance.closing.guards import lock_months, lock_people
from attendance.models import AttendanceGroup, GroupMembership, Shift
from attendance.reports.facts import rows_of, shift_rules
from attendance.rules.groups import GroupRule, NoShift, read_day
from attendance.scheduling.closed_days import ClosedDays, refuse_lost_cycles, require_open_from_start
from attendance.scheduling.notices import telling_of_changes, telling_of_dated_rows
from attendance.scheduling.overlaps import refuse_overlapping_pattern, refuse_overlaps, whole_schedules, why_overlapping
from attendance.scheduling.shifts import ensure_plan, require_pattern_name
from officeportal.company import access
from officeportal.company.models import Employee
from officeportal.core.errors import PortalError, validate
from officeportal.core.notation import plain

_LONGEST_PATTERN = 366


def find_group(name: str) -> AttendanceGroup:
    if group := AttendanceGroup.objects.filter(name__iexact=plain(name)).first():
        return group
    names = "; ".join(AttendanceGroup.objects.values_list("name", flat=True)[:10])
    message = _("Attendance group “%(name)s” was not found. HR adds groups in the admin, or by a file of groups.")
    known = " " + _("Groups include: %(names)s.") % {"names": names} if names else ""
    raise PortalError(message % {"name": name} + known, "not_found")


@transaction.atomic
def save_group(actor: User, group: AttendanceGroup) -> None:
    """Closed months keep their stored results, so a group that they used may still change."""
    access.require_hr(actor)
    lock_months(alone=group.pk is not None)
    group.name, group.pattern = plain(group.name), _as_stored(actor, plain(group.pattern))
    if AttendanceGroup.objects.filter(name__iexact=group.name).exclude(pk=group.pk).exists():
        raise PortalError(_("There is already a group called “%(name)s”.") % {"name": group.name}, "conflict")
    validate(group)
    refuse_overlapping_pattern(group.as_rule(shift_rules()))
    members = list(Employee.objects.filter(pk__in=group.memberships.values("employee"))) if group.pk else []
    with _changing_schedules(actor, members):
        group.save_as(actor)


@contextmanager
def _changing_schedules(
    actor: User, people: Collection[Employee], starts: Iterable[date | None] = (None,)
) -> Iterator[None]:
    """Checks what the write inside it has made of these people's schedules, and tells them."""
    with telling_of_changes(actor, people, starts):
        yield
        if people:
            refuse_overlaps(people)
            refuse_lost_cycles(people)


def _as_stored(actor: User, pattern: str) -> str:
    days = [day.strip() for day in pattern.strip("| ").split("|")] if pattern else []
    if len(days) > _LONGEST_PATTERN:
        raise PortalError(_("A pattern has at most %(days)d days.") % {"days": _LONGEST_PATTERN})
    if not all(days):
        raise PortalError(_("Day %(number)d of the pattern is empty. Write rest.") % {"number": days.index("") + 1})
    names = {day: _stored_name(ensure_plan(actor, read_day(day))) for day in dict.fromkeys(days)}
    return "|".join(names[day] for day in days)


def _stored_name(plan: Shift | NoShift | None) -> str:
    if isinstance(plan, Shift):
        require_pattern_name(plan.name)
        return plan.name
    return plan.value if plan else "rest"


def delete_group(actor: User, group: AttendanceGroup) -> None:
    access.require_hr(actor)
    group.delete()


@transaction.atomic
def save_membership(actor: User, membership: GroupMembership) -> None:
    access.require_hr(actor)
    validate(membership)
    versions = [membership, *GroupMembership.objects.filter(pk=membership.pk)]
    lock_people([version.employee_id for version in versions])
    for version in versions:
        require_open_from_start(version)
    with _changing_schedules(actor, {each.employee for each in versions}, [each.start_date for each in versions]):
        membership.save_as(actor)


@transaction.atomic
def delete_membership(actor: User, membership: GroupMembership) -> None:
    access.require_hr(actor)
    lock_people([membership.employee_id])
    require_open_from_start(membership)
    with _changing_schedules(actor, [membership.employee], [membership.start_date]):
        membership.delete()


def _name(group: AttendanceGroup | GroupRule | None) -> str | None:
    return group.name if group else None


@transaction.atomic
def join_groups(
    actor: User, rows: Sequence[tuple[Employee, AttendanceGroup | None, date | None]], *, tell: bool = True
) -> list[Outcome]:
    """Puts each person in a group, or with None in no group, from a date on, or with None from the beginning."""
    access.require_hr(actor)
    if not rows:
        return []
    lock_people({person.pk for person, _group, _start in rows})
    schedules = whole_schedules({person for person, _group, _start in rows})
    closed, shifts = ClosedDays(schedules), shift_rules()
    rules = {group: group.as_rule(shifts) if group else None for group in {row[1] for row in rows}}
    stored = {(each.employee_id, each.start_date): each for each in rows_of(GroupMembership, schedules)}
    joined: dict[tuple[int, date | None], GroupMembership] = {}
    outcomes: list[Outcome] = []
    for person, group, start in rows:
        schedule, since, key = schedules[person.pk], start or date.min, (person.pk, start)
        if (former := _name(schedule.group_on(since))) == _name(group):
            outcomes.append("unchanged")
            continue
        before, schedule.groups = schedule.groups, schedule.groups | {since: rules[group]}
        if error := (
            closed.why_reached(person.pk, since, before)
            or closed.why_cycle_lost(person, schedule)
            or why_overlapping(person, schedule, [day for day in schedule.changes if day >= since])
        ):
            schedule.groups = before
            outcomes.append(error)
            continue
        joined[key] = stored.get(key) or GroupMembership(employee=person, start_date=start)
        joined[key].group = group
        subject = _("group from %(date)s") % {"date": start} if start else _("attendance group")
        outcome = "updated" if since in before else "created"
        outcomes.append(changed(subject, former or _("no group"), group or _("no group"), outcome))
    with telling_of_dated_rows(actor, joined.values() if tell else (), (row[0] for row in rows)):
        store_with_history(actor, joined.values(), ["group"])
    return outcomes
