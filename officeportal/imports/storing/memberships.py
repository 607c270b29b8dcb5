"""Puts the people of an export in its attendance groups, and adds those that are missing."""

from collections import defaultdict
from collections.abc import Iterator
from contextlib import suppress
from datetime import date
from itertools import pairwise
from typing import NamedTuple

from django.db.models import Max
from django.utils.translation import gettext as _

from attendance.bulk import NotedOutcome, kept
from attendance.closing.guards import closed_months
from attendance.models import AttendanceGroup, GroupMembership, RotaEntry
from attendance.reports.facts import load_schedules, rows_of
from attendance.rules.claims import OVERTIME
from attendance.rules.groups import GroupRule, NoShift, Plan
from attendance.rules.schedule import Schedule
from attendance.rules.shifts import ShiftRule
from attendance.scheduling import groups
from officeportal.company.models import Employee
from officeportal.core.errors import PortalError
from officeportal.core.notation import last_of_month
from officeportal.imports.batch import GroupDay
from officeportal.imports.storing.context import ImportContext

# Marks, in a membership's history, a version that no person made.
_EXPORTED = "export"
_WEEK = (True,) * 5 + (False,) * 2


class _Member(NamedTuple):
    person: Employee
    schedule: Schedule
    # In order.
    days: list[GroupDay]

    def stored_name(self, day: date) -> str:
        group = self.schedule.group_on(day)
        return group.name if group else ""


def store_memberships(context: ImportContext) -> None:
    members = _members(context)
    if not members:
        return
    versions = GroupMembership.history.filter(employee__in=[member.person.pk for member in members])
    reasons = set(versions.values_list("employee", "history_change_reason"))
    by_hr = {person for person, reason in reasons if reason != _EXPORTED}
    settled = by_hr | {person for person, _reason in reasons} if context.is_repeat else by_hr
    known = {name: _known_group(context, name) for name in {day.group for each in members for day in each.days} - {""}}
    for member in members:
        last = member.days[-1]
        offered = str(known.get(last.group) or last.group)
        if member.person.pk in by_hr and offered != (stored := member.stored_name(last.day)):
            subject = ", ".join((str(member.person), _("attendance group")))
            context.report.differences.append(kept(subject, stored or "—", offered or "—").note)
    members = [member for member in members if member.person.pk not in settled]
    for name in sorted({day.group for member in members for day in member.days} & known.keys()):
        known[name] = known[name] or _add_group(context, name, members)
    mark = versions.aggregate(last=Max("history_id"))["last"] or 0
    _join(context, [(member, day) for member in members for day in _turning_points(member)], known)
    versions.filter(history_id__gt=mark).update(history_change_reason=_EXPORTED)


def _members(context: ImportContext) -> list[_Member]:
    """Without closed months, and without those of whom a later export has been imported."""
    closed = max(map(last_of_month, closed_months()), default=date.min) if context.batch.group_days else date.min
    days: defaultdict[Employee, dict[date, GroupDay]] = defaultdict(dict)
    for row in context.batch.group_days:
        # Someone's other account may list the same day, with no group.
        person = context.found[row.who]
        if isinstance(person, Employee) and row.day > closed and (row.group or row.day not in days[person]):
            days[person][row.day] = row
    if not days:
        return []
    first, last = min(map(min, days.values())), max(row.day for row in context.batch.rota or context.batch.group_days)
    later = rows_of(RotaEntry, [person.pk for person in days]).filter(is_exported=True, date__gt=last)
    outdated = set(later.values_list("employee", flat=True).distinct())
    schedules = load_schedules(days, first, last)
    return [
        _Member(person, schedules[person.pk], [rows[day] for day in sorted(rows)])
        for person, rows in days.items()
        if person.pk not in outdated
    ]


def _known_group(context: ImportContext, name: str) -> AttendanceGroup | None:
    return AttendanceGroup.objects.filter(name__iexact=name).first() or context.former.group(name)


def _add_group(context: ImportContext, name: str, members: list[_Member]) -> AttendanceGroup | None:
    if AttendanceGroup.history.filter(name__iexact=name).exists():
        message = _("The group “%(name)s” was deleted in the portal, so nobody was put in it.")
        context.report.differences.append(message % {"name": name})
        return None
    group = AttendanceGroup(name=name)
    if pattern := _pattern(context, name, members):
        # A shift's name may be one that no pattern can hold.
        with suppress(PortalError):
            patterned = AttendanceGroup(name=name, pattern="|".join(pattern), follows_holidays=len(pattern) > 1)
            groups.save_group(context.actor, patterned)
            group = patterned
    if not group.pk:
        groups.save_group(context.actor, group)
    context.report.counts["groups", "created"] += 1
    context.new_groups.append(group)
    return group


def _pattern(context: ImportContext, name: str, members: list[_Member]) -> list[str]:
    """Only what fits every day of every member: on the wrong pattern, people would be absent next month."""
    days = [(member, day) for member in members for day in _scheduled_days(member, name)]
    plans: set[Plan] = {member.schedule.rota.get(day) for member, day in days} - {None}
    if len(plans) != 1:
        return []
    [plan] = plans
    week = GroupRule(name, tuple(plan if works else None for works in _WEEK), follows_holidays=True)
    fits = all(week.plan_on(member.schedule.calendar[day]) == member.schedule.rota.get(day) for member, day in days)
    if not isinstance(plan, ShiftRule):
        rests = any(member.schedule.rota.get(day) is None for member, day in days)
        return [NoShift.FREE.value if works else "rest" for works in (_WEEK if fits and rests else [True])]
    if not fits or _moves_overtime(context, plan, {member.person.pk: member for member, _day in days}):
        return []
    return [plan.name if works else "rest" for works in _WEEK]


def _scheduled_days(member: _Member, name: str) -> list[date]:
    """Their days in this group. Those before they joined the company, and after they left, are blank."""
    stated = [row.day for row in member.days if row.is_stated]
    return [row.day for row in member.days if row.group == name and stated and stated[0] <= row.day <= stated[-1]]


def _moves_overtime(context: ImportContext, shift: ShiftRule, members: dict[int, _Member]) -> bool:
    """A rest day's overtime leaves out the break of the pattern's shift, and until now that of the usual one."""
    for row in context.batch.requests:
        person = context.found[row.who]
        if row.type == OVERTIME and isinstance(person, Employee) and (member := members.get(person.pk)):
            day = date(row.start.year, row.start.month, row.start.day)
            usual = member.schedule.usual_on(day)
            if member.schedule.plan_on(day) is None and usual.on(day).breaks != shift.on(day).breaks:
                return True
    return False


def _turning_points(member: _Member) -> Iterator[GroupDay]:
    """Their first day, each change, and each date on which an earlier export had one."""
    yield member.days[0]
    for before, day in pairwise(member.days):
        if day.group != before.group or day.day in member.schedule.groups:
            yield day


def _join(
    context: ImportContext, days: list[tuple[_Member, GroupDay]], known: dict[str, AttendanceGroup | None]
) -> None:
    deleted = {name for name, group in known.items() if group is None}
    rows = [(member.person, known.get(day.group), day) for member, day in days if day.group not in deleted]
    # An export records what was, in a system that has told them already.
    outcomes = groups.join_groups(context.actor, [(person, group, day.day) for person, group, day in rows], tell=False)
    new = {person.pk for person in context.new_people}
    for (person, _group, day), outcome in zip(rows, outcomes, strict=True):
        if isinstance(outcome, PortalError):
            reason = _("The group was not set, though the rest of the row was: %(cause)s")
            context.report.skip(day.place, reason % {"cause": outcome.message})
        elif isinstance(outcome, NotedOutcome):
            context.report.counts["memberships", str(outcome)] += 1
            context.report.changes += [] if person.pk in new else [f"{person}: {outcome.note}"]
