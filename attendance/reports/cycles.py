"""What people's cycles of hours had come to before a date. Closed months give what they stored."""

from collections import defaultdict
from collections.abc import Collection, Iterator, Mapping
from datetime import date
from itertools import groupby

from attendance.closing.guards import closed_months
from attendance.models import ClosedSheet
from attendance.reports.facts import load_facts, rows_of
from attendance.rules.cycles import cycle_start, ends_cycle, joined, total_cycles
from attendance.rules.days import Facts, work_out_days
from attendance.rules.minutes import ONE_DAY
from attendance.rules.results import CycleHours
from officeportal.company.models import Employee
from officeportal.core.notation import dates_between, last_of_month, months_between


def carried_in(
    people: Collection[Employee], facts: Mapping[int, Facts], first: date, last: date, now: int
) -> dict[int, CycleHours | None]:
    """Only for those who need it: one of their days from `first` to `last` shows a total that began earlier."""
    by_start = defaultdict(list)
    for person in people:
        schedule = facts[person.pk].schedule
        if not (schedule.groups and (kind := schedule.cycle_on(first))) or (start := cycle_start(kind, first)) == first:
            continue
        if last_of_month(first) <= last or any(ends_cycle(schedule, kind, day) for day in dates_between(first, last)):
            by_start[start].append(person)
    return {
        key: hours
        for start, members in by_start.items()
        for key, hours in _totals(members, start, first - ONE_DAY, now)
    }


def _totals(people: list[Employee], first: date, last: date, now: int) -> Iterator[tuple[int, CycleHours | None]]:
    months = sorted(months_between(first, last))
    closed = {month for month in closed_months().intersection(months) if last_of_month(month) <= last}
    sheets = rows_of(ClosedSheet, [person.pk for person in people]).filter(month__in=closed).exclude(unsettled_cycle="")
    stored = {
        (sheet.employee_id, sheet.month): sheet.figures.cycle_carried
        for sheet in sheets.only("employee", "month", "figures_json", "has_hours")
    }
    since = next((month for month in months if month not in closed), None)
    facts = load_facts(people, since, last) if since else {}
    for person in people:
        own, carried = facts.pop(person.pk, None), None
        days = work_out_days(own, since, last, now) if own and since else []
        by_month = {month: list(some) for month, some in groupby(days, lambda day: day.date.month)}
        for month in months:
            if month in closed:
                part = stored.get((person.pk, month))
                carried = part and joined(carried, part)
            elif own:
                carried = total_cycles(by_month.get(month.month, []), own.schedule, carried)
        yield person.pk, carried
