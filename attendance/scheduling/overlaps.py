"""Shifts may touch, but never overlap."""

from collections.abc import Collection, Iterable
from datetime import date

from django.db.models import Max, Min, Q
from django.utils.translation import gettext as _

from attendance.closing.guards import closed_months
from attendance.models import GroupMembership, RotaEntry, ShiftAssignment
from attendance.reports.facts import load_schedules, rows_of
from attendance.rules.groups import GroupRule
from attendance.rules.minutes import ONE_DAY
from attendance.rules.schedule import Schedule
from officeportal.company.models import Employee
from officeportal.core.errors import PortalError


def why_overlapping(person: Employee, schedule: Schedule, dates: Iterable[date]) -> PortalError | None:
    """Checks each date against both of its neighbours."""
    for day in (neighbour for each in dates if each != date.min for neighbour in (each - ONE_DAY, each)):
        if schedule.overlaps_next(day):
            return PortalError(
                _("The shifts of %(person)s on %(day)s and %(next)s would overlap.")
                % {"person": person, "day": day, "next": day + ONE_DAY},
                "conflict",
            )
    return None


def refuse_overlapping_pattern(group: GroupRule) -> None:
    if shifts := group.overlapping_shifts():
        one, following = (shift.title for shift in shifts)
        raise PortalError(
            _("In the pattern of “%(group)s”, %(one)s would overlap %(following)s on the next day.")
            % {"group": group.name, "one": one, "following": following},
            "conflict",
        )


def refuse_overlaps(people: Collection[Employee] | None = None) -> None:
    """Checks what is stored. No shift or pattern overlaps itself, so only a rota entry or a change from a date can."""
    if people is None:
        sources = (RotaEntry, ShiftAssignment, GroupMembership)
        scheduled = (Q(pk__in=source.objects.values("employee")) for source in sources)
        people = list(Employee.objects.filter(Q(*scheduled, _connector=Q.OR)))
    schedules, closed = whole_schedules(people), closed_months()
    for person in people:
        schedule = schedules[person.pk]
        dates = [day for day in schedule.changes if day.replace(day=1) not in closed]
        if error := why_overlapping(person, schedule, dates):
            raise error


def whole_schedules(people: Collection[Employee]) -> dict[int, Schedule]:
    ends = rows_of(RotaEntry, [person.pk for person in people]).aggregate(first=Min("date"), last=Max("date"))
    anyday = date(2000, 1, 1)
    return load_schedules(people, ends["first"] or anyday, ends["last"] or anyday)
