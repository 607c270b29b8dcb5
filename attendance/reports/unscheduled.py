"""Counts unscheduled days from the schedules alone, which is far quicker than a report. No access is checked here."""

from datetime import date
from typing import NamedTuple

from attendance.closing.guards import closed_months
from attendance.models import GroupMembership, Policy
from attendance.reports.facts import load_schedules
from attendance.rules.groups import NoShift
from officeportal.company.models import Employee
from officeportal.core.notation import dates_between, last_of_month


class UnscheduledMonth(NamedTuple):
    month: date
    people: int
    days: int


def unscheduled_in(months: list[date]) -> list[UnscheduledMonth]:
    """Those of the open months that have any."""
    by_rota = GroupMembership.objects.filter(group__pattern="").values("employee")
    people = list(Employee.objects.filter(pk__in=by_rota))
    if not people or not (months := sorted(set(months) - closed_months())):
        return []
    counts_from = Policy.current().attendance_start or date.min
    schedules = load_schedules(people, months[0], last_of_month(months[-1])).values()
    found = []
    for month in months:
        dates = dates_between(max(month, counts_from), last_of_month(month))
        counts = [
            sum(schedule.plan_on(day) is NoShift.UNSCHEDULED and schedule.is_employed_on(day) for day in dates)
            for schedule in schedules
        ]
        if any(counts):
            found.append(UnscheduledMonth(month, sum(map(bool, counts)), sum(counts)))
    return found
