"""Searches the directory by the dates of people's employment, which only they, their managers and HR may learn."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from datetime import date
from typing import NamedTuple

from django.contrib.auth.models import User
from django.db.models import Q, QuerySet
from django.utils import timezone
from django.utils.translation import gettext as _

from officeportal.company import access, directory, transfers
from officeportal.company.models import Employee
from officeportal.core.errors import PortalError
from officeportal.core.notation import last_of_month


class DirectoryEntry(NamedTuple):
    """Each date is the one that a filter matched, so nobody is given one that they could not search by."""

    employee: Employee
    department: str
    manager: Employee | None
    hire_date: date | None
    last_day: date | None
    probation_end: date | None


@dataclass(frozen=True, kw_only=True)
class DirectorySearch:
    """All that is given must hold. A month is its first day."""

    actor: User
    query: str | None = None
    department: str | None = None
    hired_in: date | None = None
    left_in: date | None = None
    probation_ends_in: date | None = None
    employed_on: date | None = None

    @property
    def _reveals_dates(self) -> bool:
        """Anyone may know who works here today. Other days, asked one by one, would give the dates away."""
        other_day = self.employed_on not in (None, timezone.localdate())
        return bool(self.hired_in or self.left_in or self.probation_ends_in or other_day)

    @property
    def warnings(self) -> list[str]:
        if self._reveals_dates and not access.is_hr(self.actor):
            return [_("This covers only you and the people under you. HR can search the whole company.")]
        return []

    def people(self) -> QuerySet[Employee]:
        if self._reveals_dates:
            people = directory.matching(self._visible(), self.query)
        else:
            people = directory.search_employees(self.actor, query=self.query, department=self.department)
        for month, field in ((self.hired_in, "hire_date"), (self.left_in, "end_date")):
            if month:
                # Earlier periods are JSON, so `_matches` looks at the few who have any.
                people = people.filter(Q((f"{field}__range", _days_of(month))) | ~Q(earlier_employment=[]))
        if self.probation_ends_in:
            people = people.filter(probation_end__range=_days_of(self.probation_ends_in))
        if self.hired_in or self.left_in or self.probation_ends_in:
            people = people.exclude(pk__in=[person.pk for person in people if not self._matches(person)])
        if self.employed_on:
            people = directory.employed_between(people, self.employed_on, self.employed_on)
        return people.select_related("department", "manager")

    def entries(self, people: Sequence[Employee]) -> list[DirectoryEntry]:
        day, sees_leavers = self.employed_on, access.is_hr(self.actor)
        timelines = transfers.load_timelines(people) if day else {}
        entries = []
        for person in people:
            department = timelines[person.pk].on(day) if day and person.pk in timelines else person.department
            manager = person.manager if person.manager and (sees_leavers or not person.manager.has_left) else None
            entries.append(DirectoryEntry(person, department.path if department else "", manager, *self._dates(person)))
        return entries

    def _visible(self) -> QuerySet[Employee]:
        if not access.has_team(self.actor):
            raise PortalError(
                _(
                    "You do not have permission to search by hire dates, last days or probation, or for who is "
                    "employed on another day than today. Only HR and managers do."
                ),
                "forbidden",
            )
        people = access.visible_employees(self.actor)
        if not self.department:
            return people
        if self.employed_on:
            members = transfers.days_in_department(directory.find_department(self.department).path, [self.employed_on])
            people = people.filter(pk__in=[person.pk for person, days in members if days])
        else:
            people = directory.in_department(people, self.department)
        if not people.exists():
            directory.require_hr_for_empty(self.actor, self.department)
        return people

    def _dates(self, person: Employee) -> tuple[date | None, date | None, date | None]:
        hire_dates, last_days = zip(*person.periods, strict=True)
        # The probation of someone who leaves before its end never ends.
        probation_ends = [day for day in [person.probation_end] if day and person.is_employed_on(day)]
        return (
            _latest_in(self.hired_in, hire_dates),
            _latest_in(self.left_in, last_days),
            _latest_in(self.probation_ends_in, probation_ends),
        )

    def _matches(self, person: Employee) -> bool:
        months = (self.hired_in, self.left_in, self.probation_ends_in)
        return all(day for month, day in zip(months, self._dates(person), strict=True) if month)


def _days_of(month: date) -> tuple[date, date]:
    return month, last_of_month(month)


def _latest_in(month: date | None, days: Iterable[date]) -> date | None:
    return max((day for day in days if day.replace(day=1) == month), default=None)
