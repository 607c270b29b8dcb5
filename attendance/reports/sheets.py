"""People's days and months: stored for a closed month, and otherwise worked out now. No access is checked here."""

from collections import defaultdict
from collections.abc import Collection, Iterator
from datetime import date
from itertools import groupby

from django.utils import timezone

from attendance.closing.guards import closed_months
from attendance.models import ClosedSheet, LeaveType
from attendance.reports.cycles import carried_in
from attendance.reports.facts import load_facts, rows_of
from attendance.rules.cycles import total_cycles
from attendance.rules.days import work_out_days
from attendance.rules.figures import Figures
from attendance.rules.minutes import minute_of
from attendance.rules.results import Day
from attendance.rules.schedule import Schedule
from officeportal.company.models import Employee
from officeportal.core.context import report_progress
from officeportal.core.notation import last_of_month, months_between

_PROGRESS_EVERY = 200

PersonMonth = tuple[Employee, list[Day], Figures]


def _worked_out(
    people: Collection[Employee], first: date, last: date, from_the_beginning: bool
) -> Iterator[tuple[Employee, list[Day], Schedule]]:
    facts = load_facts(people, first, last, from_the_beginning=from_the_beginning)
    now = minute_of(timezone.now())
    carried = carried_in(people, facts, first, last, now)
    for done, person in enumerate(people, 1):
        own = facts.pop(person.pk)
        days = work_out_days(own, first, last, now)
        if any(group and group.cycle for group in own.schedule.groups.values()):
            total_cycles(days, own.schedule, carried.get(person.pk))
        yield person, days, own.schedule
        if done % _PROGRESS_EVERY == 0 or done == len(people) > 1:
            report_progress(done, len(people))


def open_sheets(
    people: Collection[Employee], first: date, last: date, *, from_the_beginning: bool = False
) -> Iterator[tuple[Employee, list[Day]]]:
    for person, days, _schedule in _worked_out(people, first, last, from_the_beginning):
        yield person, days


def open_months(
    people: Collection[Employee], month: date, *, from_the_beginning: bool = False
) -> Iterator[PersonMonth]:
    """Each person for whom some day of the month counts."""
    breaking_leave = set(LeaveType.objects.filter(breaks_full_attendance=True).values_list("pk", flat=True))
    for person, days, schedule in _worked_out(people, month, last_of_month(month), from_the_beginning):
        if days:
            yield person, days, Figures.of_month(days, schedule, breaking_leave)


def _closed_sheets(people: Collection[Employee], first: date, last: date) -> Iterator[tuple[Employee, list[Day]]]:
    stored = defaultdict(list)
    rows = rows_of(ClosedSheet, [person.pk for person in people]).filter(month__range=(first.replace(day=1), last))
    for sheet in rows.order_by("month"):
        stored[sheet.employee_id].append(sheet)
    for person in people:
        yield person, [day for sheet in stored[person.pk] for day in sheet.days if first <= day.date <= last]


def sheets(people: Collection[Employee], first: date, last: date) -> Iterator[tuple[Employee, list[Day]]]:
    """Each person with those of their days that count, in order."""
    stretches = []
    for is_closed, run in groupby(sorted(months_between(first, last)), closed_months().__contains__):
        months = list(run)
        read = _closed_sheets if is_closed else open_sheets
        stretches.append(read(people, max(first, months[0]), min(last, last_of_month(months[-1]))))
    for parts in zip(*stretches, strict=True):
        yield parts[0][0], [day for _person, days in parts for day in days]


def whole_months(people: Collection[Employee], month: date) -> Iterator[PersonMonth]:
    """Each person for whom some day of the month counts, be it open or closed."""
    if month not in closed_months():
        yield from open_months(people, month)
        return
    stored = rows_of(ClosedSheet, [person.pk for person in people]).filter(month=month)
    by_person = {sheet.employee_id: sheet for sheet in stored}
    for person in people:
        if sheet := by_person.get(person.pk):
            yield person, sheet.days, sheet.figures


def month_figures(
    people: Collection[Employee], month: date, *, from_the_beginning: bool = False
) -> list[tuple[Employee, Figures]]:
    """The figures of each person for whom some day of the month counts."""
    if month not in closed_months():
        worked_out = open_months(people, month, from_the_beginning=from_the_beginning)
        return [(person, figures) for person, _days, figures in worked_out]
    stored = rows_of(ClosedSheet, [person.pk for person in people]).filter(month=month)
    figures = {sheet.employee_id: sheet.figures for sheet in stored.only("employee", "figures_json", "has_hours")}
    return [(person, figures[person.pk]) for person in people if person.pk in figures]
