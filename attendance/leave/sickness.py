"""Long sick leave, which by 职工带薪年休假条例, art. 4 costs the year's annual leave. HR decides whether it does."""

from collections import defaultdict
from collections.abc import Collection, Sequence
from datetime import date
from fractions import Fraction

from django.contrib.auth.models import User
from django.db.models import Q
from django.utils import timezone
from django.utils.translation import gettext as _

from attendance.leave.allowances import years_of_work
from attendance.leave.balances import Account
from attendance.models import LeaveType, Request
from attendance.reports.facts import load_schedules, requests_between
from attendance.requests.periods import leave_by_date
from attendance.rules.figures import rounded
from attendance.rules.schedule import Schedule
from attendance.rules.shifts import ShiftRule
from officeportal.company import access
from officeportal.company.models import Employee
from officeportal.core.notation import dates_between, last_of_month

# Years of work in total, and the months of sick leave from which a year gives no annual leave.
_MONTHS_BY_YEARS = ((20, 4), (10, 3), (1, 2))


def sick_leave_warnings(actor: User, accounts: Sequence[Account], year: int) -> list[str]:
    """For HR alone."""
    people = [each.employee for each in accounts if each.leave_type.balance == LeaveType.Balance.STATUTORY]
    if not people or not access.is_hr(actor):
        return []
    reached = min(max(timezone.localdate(), date(year, 1, 1)), date(year, 12, 31))
    message = _(
        "%(person)s has %(months)g months of sick leave in %(year)d. From %(limit)d months, the law gives someone "
        "with their years of work no annual leave that year. Nothing has been taken off: HR decides."
    )
    warnings = []
    for person, months in _sick_months(people, year).items():
        years = years_of_work(person, reached)
        limit = next((limit for least, limit in _MONTHS_BY_YEARS if years >= least), None)
        if limit and months >= limit:
            warnings.append(message % {"person": person, "months": rounded(months), "year": year, "limit": limit})
    return warnings


def _sick_months(people: Collection[Employee], year: int) -> dict[Employee, Fraction]:
    """Each month adds the share of its work days that is approved sick leave, so a whole month is 1 on any schedule."""
    first, last = date(year, 1, 1), date(year, 12, 31)
    approved = requests_between([person.pk for person in people], first, last).filter(status=Request.Status.APPROVED)
    sick = approved.filter(Q(leave_type__code="sick") | Q(leave_type__name_zh="病假"))
    requests = list(sick.select_related("employee", "leave_type").order_by("employee__code"))
    if not requests:
        return {}
    schedules = load_schedules({request.employee for request in requests}, first, last)
    months: dict[Employee, Fraction] = defaultdict(Fraction)
    for request in requests:
        schedule = schedules[request.employee_id]
        by_month: dict[date, Fraction] = defaultdict(Fraction)
        for day, taken in leave_by_date(request, schedule).items():
            if day.year == year:
                by_month[day.replace(day=1)] += taken.days
        for month, days in by_month.items():
            months[request.employee] += days / _days_in(month, request, schedule)
    return months


def _days_in(month: date, request: Request, schedule: Schedule) -> int:
    dates = dates_between(month, last_of_month(month))
    if request.leave_type and request.leave_type.unit == LeaveType.Unit.CALENDAR_DAYS:
        return len(dates)
    return sum(isinstance(schedule.plan_on(day), ShiftRule) for day in dates)
