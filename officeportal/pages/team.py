"""The days of everyone whom a manager or HR may see."""

from collections import Counter
from datetime import date

from django.contrib.auth.models import User

from attendance.reports.days import days_on, reach_of
from attendance.reports.members import Members
from officeportal.company.models import Employee


def members(actor: User, department: str, first: date, last: date) -> list[Employee]:
    """By department, then ID."""
    people = Members(actor, first, last, department=department).people
    employed = (each for each in people if each.is_employed_between(first, last))
    return sorted(employed, key=lambda each: each.department_path)


def tally(actor: User, department: str, day: date | None) -> Counter[str]:
    """How many `people` count on a day, and how many have each result, are `due`, `punched` or have `anyException`.

    With no date, each counts with the day that they are in.
    """
    counts: Counter[str] = Counter()
    dates = (day, day) if day else None
    known = Members(actor, *reach_of(dates), department=department)
    for person, days in days_on(known.people, dates):
        for each in (each for each in days if known.on(person, each.date)):
            counts.update(["people", *each.statuses])
            counts["due"] += each.due_in is not None or each.due_out is not None
            counts["punched"] += each.punch_in is not None or each.punch_out is not None
            counts["anyException"] += each.needs_attention
    return counts
