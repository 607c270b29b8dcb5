"""The figures that an analysis adds up: one person's month, part of a month or day at a time."""

from collections.abc import Callable, Iterator, Sequence
from datetime import date
from functools import cached_property
from typing import NamedTuple

from django.contrib.auth.models import User
from django.utils import timezone
from django.utils.translation import gettext as _

from attendance.closing.guards import closed_months
from attendance.models import ClosedSheet
from attendance.reports.analysis.measures import is_since_version_1
from attendance.reports.analysis.question import AnalysisQuestion
from attendance.reports.days import too_many_days
from attendance.reports.members import KnownDepartments, NamedDepartment, todays_reference
from attendance.reports.sheets import open_months, open_sheets
from attendance.rules.figures import Figures
from attendance.rules.results import Day
from officeportal.company import directory, transfers
from officeportal.company.models import Employee
from officeportal.core.context import progress_step
from officeportal.core.database.heavy import taking_turns
from officeportal.core.errors import PortalError
from officeportal.core.notation import last_of_month, months_between

# Of days that must be worked out or unpacked: about a year for 10,000 people.
_MOST_PERSON_DAYS = 4_000_000
_SHEET_FIELDS = ("employee", "code", "name", "department_path", "department_key", "has_hours")


class KnownPerson(NamedTuple):
    """Someone as a month knows them."""

    key: int
    code: str
    name: str
    department_path: str
    # The full names of those among the departments asked for that hold them.
    named: tuple[str, ...]


class Portion(NamedTuple):
    person: KnownPerson
    # The month, or by day the day.
    when: date
    figures: Figures


class PortionReader:
    """Over those whom the actor may see, and no others."""

    def __init__(self, actor: User, question: AnalysisQuestion) -> None:
        self._actor, self._question = actor, question
        self.first, self.last = question.period()
        months = months_between(self.first, self.last)
        self.months, self._closed = sorted(months), months & closed_months()
        reference = todays_reference(question.employee_id, months)
        self.visible = directory.visible_people(actor, employee=reference, department=None, everyone=True)
        known = KnownDepartments(months, self._closed)
        named = (NamedDepartment(each, known) for each in question.departments)
        self.departments = list({each.path: each for each in named}.values())
        self.excluded = [NamedDepartment(each, known) for each in question.exclude_departments]
        self._places: dict[tuple[date, str, int | None], tuple[str, ...] | None] = {}
        # The departments asked for in which the actor may see someone, whether or not any of their days count.
        self._peopled: set[str] = set()

    def read(self, takers: Sequence[Callable[[Portion], None]]) -> None:
        if self.person_days > _MOST_PERSON_DAYS:
            raise too_many_days()
        for done, month in enumerate(self.months, 1):
            # A turn for each month, so that a long period does not hold up other people's reports.
            with taking_turns(self._actor, self._person_days_in(month)), progress_step(done, len(self.months)):
                for portion in self._stored(month) if month in self._closed else self._worked_out(month):
                    for take in takers:
                        take(portion)
        for department in self.departments:
            if department.path not in self._peopled and not self._question.employee_id:
                directory.require_hr_for_empty(self._actor, department.path)

    @property
    def person_days(self) -> int:
        return sum(map(self._person_days_in, self.months))

    def _person_days_in(self, month: date) -> int:
        """A stored month's figures cost about as much as two days that are worked out."""
        first, last = self._within(month)
        return self._headcount * (2 if month in self._closed and self._is_whole(month) else (last - first).days + 1)

    @cached_property
    def _headcount(self) -> int:
        keys = [key for each in self.departments for key in each.keys]
        people = transfers.ever_in(self.visible, keys) if keys else self.visible
        return directory.employed_between(people, self.first, self.last).count()

    def _within(self, month: date) -> tuple[date, date]:
        return max(self.first, month), min(self.last, last_of_month(month))

    def _is_whole(self, month: date) -> bool:
        """Whether the month's own figures answer. No day after today has overtime, so up to today is all of it."""
        first, last = self._within(month)
        is_so_far = self._question.figure == "overtimeHours" and last >= timezone.localdate()
        return self._question.group_by != "day" and first == month and (last == last_of_month(month) or is_so_far)

    def _place(self, month: date, path: str, key: int | None) -> tuple[str, ...] | None:
        """The departments asked for that hold this one, or None if its people are not asked about."""
        if (place := (month, path, key)) not in self._places:
            named = tuple(each.path for each in self.departments if each.holds(*place))
            self._peopled.update(named)
            is_out = (self.departments and not named) or any(each.holds(*place) for each in self.excluded)
            self._places[place] = None if is_out else named
        return self._places[place]

    def _stored(self, month: date) -> Iterator[Portion]:
        is_whole, (first, last) = self._is_whole(month), self._within(month)
        needs_hours = is_since_version_1(self._question.figure)
        sheets = ClosedSheet.objects.filter(month=month, employee__in=self.visible).order_by("code")
        for sheet in sheets.only(*_SHEET_FIELDS, "figures_json" if is_whole else "days_json").iterator():
            if (named := self._place(month, sheet.department_path, sheet.department_key)) is None:
                continue
            if needs_hours and not sheet.has_hours:
                message = _("%(month)s was closed before “%(figure)s” was counted. Ask for later months.")
                raise PortalError(message % {"month": f"{month:%Y-%m}", "figure": self._question.measure.title})
            person = KnownPerson(sheet.employee_id, sheet.code, sheet.name, sheet.department_path, named)
            if is_whole:
                yield Portion(person, month, sheet.figures)
            else:
                yield from self._of_days(person, month, [day for day in sheet.days if first <= day.date <= last])

    @cached_property
    def _people(self) -> tuple[list[Employee], dict[int, transfers.Timeline]]:
        people = list(self.visible)
        return people, transfers.load_timelines(people)

    def _worked_out(self, month: date) -> Iterator[Portion]:
        everyone, timelines = self._people
        known = {
            each: KnownPerson(each.pk, each.code, each.name, each.department_path, named)
            for each in transfers.as_in_month(everyone, month, timelines)
            if (named := self._place(month, each.department_path, each.department_id)) is not None
        }
        if self._is_whole(month) and self._question.figure != "attendanceRate":
            for employee, _days, figures in open_months(known, month):
                yield Portion(known[employee], month, figures)
        else:
            for employee, days in open_sheets(known, *self._within(month)):
                yield from self._of_days(known[employee], month, days)

    def _of_days(self, person: KnownPerson, month: date, days: Sequence[Day]) -> Iterator[Portion]:
        if not days:
            return
        group = days[-1].group
        if self._question.figure == "overtimeHours" and (cycled := next((day for day in days if day.cycle), None)):
            message = _(
                "The group “%(group)s” totals its hours over a cycle, so its overtime belongs to whole months and to "
                "no day. Ask for whole months and not by day, or leave out “%(department)s”."
            )
            department = person.department_path or _("No department")
            raise PortalError(message % {"group": cycled.group, "department": department})
        if self._question.figure == "attendanceRate":
            days = list(filter(_has_come, days))
        if self._question.group_by == "day":
            yield from (Portion(person, day.date, Figures.of([day])) for day in days)
        else:
            figures = Figures.of(days)
            figures.group = group
            yield Portion(person, month, figures)


def _has_come(day: Day) -> bool:
    """A shift that nobody could have attended yet would count as missed."""
    if day.attended or day.absent or day.not_in or not day.shift:
        return True
    return day.leave_days == 1 and day.date <= timezone.localdate()
