"""Who is in a group on a date, and putting many people in one at once."""

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass
from datetime import date

from django.contrib.auth.models import User
from django.db import transaction
from django.db.models import Exists, OuterRef, QuerySet
from django.db.models.functions import Coalesce
from django.utils.translation import gettext as _

from attendance.models import AttendanceGroup, GroupMembership
from attendance.reports.facts import rows_of
from attendance.scheduling.groups import join_groups
from officeportal.company import access, directory
from officeportal.company.models import Department, Employee
from officeportal.core.errors import PortalError

_MOST_NAMED = 20


def memberships_on(day: date) -> QuerySet[GroupMembership]:
    """The one in force for each person who is employed on the date and has any."""
    begun = GroupMembership.objects.alias(since=Coalesce("start_date", date.min)).filter(since__lte=day)
    later = begun.filter(employee=OuterRef("employee"), since__gt=OuterRef("since"))
    return begun.exclude(Exists(later)).filter(
        employee__in=directory.employed_between(Employee.objects.all(), day, day)
    )


def name_people(people: list[Employee]) -> str:
    return ", ".join(map(str, people[:_MOST_NAMED])) + (f" … ({len(people)})" if people[_MOST_NAMED:] else "")


@dataclass(frozen=True)
class Joining:
    joined: int
    already: int
    # Those for whom it holds only until a later change that is stored already.
    moving_on: list[Employee]


@transaction.atomic
def join_together(
    actor: User,
    group: AttendanceGroup | None,
    start: date | None,
    people: Iterable[Employee] = (),
    department: Department | None = None,
) -> Joining:
    """These people and the department's, with its sub-departments': all, or none with a line for each cause."""
    access.require_hr(actor)
    if department:
        staff = Employee.objects.filter(department__in=directory.departments_under(department.path))
        people = [*people, *directory.employed_between(staff, start or date.min, date.max)]
    if not (chosen := {person.pk: person for person in people}):
        raise PortalError(_("Choose people, or a department that has some."))
    outcomes = join_groups(actor, [(person, group, start) for person in chosen.values()])
    refused = defaultdict(list)
    for person, outcome in zip(chosen.values(), outcomes, strict=True):
        if isinstance(outcome, PortalError):
            refused[outcome.message].append(person)
    if refused:
        causes = [
            cause if str(those[0]) in cause else f"{name_people(those)}: {cause}" for cause, those in refused.items()
        ]
        raise PortalError("\n".join([_("Nobody's group was changed."), *causes]), "conflict")
    later = rows_of(GroupMembership, chosen).filter(start_date__gt=start or date.min).exclude(group=group)
    moving_on = set(later.values_list("employee", flat=True))
    already = outcomes.count("unchanged")
    return Joining(len(chosen) - already, already, [person for key, person in chosen.items() if key in moving_on])
