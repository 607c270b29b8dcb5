"""People's days and months: stored for a closed month, and otherwise worked out now. No access is checked here."""

from collections import defaultdict
from collections.abc import Collection, Iterator
from datetime import date

from django.utils import timezone

from attendance.closing.guards import closed_months
from attendance.models import ClosedSheet
from attendance.reports.facts import load_facts, rows_of
from attendance.rules.days import work_out_days
from attendance.rules.figures import Figures
from attendance.rules.minutes import minute_of
from attendance.rules.results import Day
from officeportal.company.models import Employee
from officeportal.core.context import report_progress
from officeportal.core.notation import last_of_month, months_between

_PROGRESS_EVERY = 200


def open_sheets(
    people: Collection[Employee], first: date, last: date, *, from_the_beginning: bool = False
) -> Iterator[tuple[Employee, list[Day]]]:
    facts = load_facts(people, first, last, from_the_beginning=from_the_beginning)
    now = minute_of(timezone.now())
    for done, person in enumerate(people, 1):
        yield person, work_out_days(facts.pop(person.pk), first, last, now)
        if done % _PROGRESS_EVERY == 0 or done == len(people) > 1:
            report_progress(done, len(people))


def sheets(people: Collection[Employee], first: date, last: date) -> Iterator[tuple[Employee, list[Day]]]:
    """Each person with those of their days that count, in order."""
    months = months_between(first, last)
    closed = months & closed_months()
    if not closed:
        yield from open_sheets(people, first, last)
        return
    stored = defaultdict(list)
    for sheet in rows_of(ClosedSheet, [person.pk for person in people]).filter(month__in=closed):
        stored[sheet.employee_id].append(sheet)
    for person, days in open_sheets(people, first, last) if months - closed else ((person, []) for person in people):
        kept = [day for sheet in stored[person.pk] for day in sheet.days if first <= day.date <= last]
        kept += [day for day in days if day.date.replace(day=1) not in closed]
        yield person, sorted(kept, key=lambda day: day.date)


def month_figures(
    people: Collection[Employee], month: date, *, from_the_beginning: bool = False
) -> list[tuple[Employee, Figures]]:
    """The figures of each person for whom some day of the month counts."""
    if month not in closed_months():
        worked_out = open_sheets(people, month, last_of_month(month), from_the_beginning=from_the_beginning)
        return [(person, Figures.of(days)) for person, days in worked_out if days]
    stored = rows_of(ClosedSheet, [person.pk for person in people]).filter(month=month)
    figures = {sheet.employee_id: sheet.figures for sheet in stored.only("employee", "figures_json")}
    return [(person, figures[person.pk]) for person in people if person.pk in figures]
