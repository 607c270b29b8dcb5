"""Summaries of HR's changes to people and balances."""

from datetime import date, datetime
from fractions import Fraction
from functools import partial

from django.contrib.auth.models import User
from django.utils import timezone
from django.utils.translation import gettext as _
from django.utils.translation import pgettext

from attendance.models import Withdrawal
from attendance.wording import amount
from mcp_endpoint.previews import wording
from mcp_endpoint.summary import Fact, Summary
from mcp_endpoint.tools.request_results import Balance
from mcp_endpoint.tools.requests import get_leave_balance
from mcp_endpoint.tools.upkeep import AdjustedBalance, EmployeeSaved, adjust_leave_balance, save_employee
from meetingrooms.models import Booking
from officeportal.company.models import Employee
from officeportal.core.history import differences
from officeportal.core.text import dotted

_NAMING_FIELDS = ("id", "code", "name", "user")


def _now(actor: User) -> datetime:
    return timezone.now()


def _after_the_last_day(employee: Employee, since: datetime) -> list[Fact]:
    """A last day ends what lies beyond it, and the result does not say so."""
    bookings = Booking.objects.filter(organizer=employee.user_id, cancelled_at__gte=since)
    requests = Withdrawal.objects.filter(request__employee=employee, at__gte=since)
    return [(_("Bookings cancelled"), bookings.count() or None), (_("Requests withdrawn"), requests.count() or None)]


@save_employee.preview(before=_now)
def _save_employee(actor: User, result: EmployeeSaved, before: datetime, effective_date: date | None) -> Summary:
    employee, changes = Employee.objects.get(code=result.employee_id), result.changes
    if result.created:
        fields = [each.name for each in Employee._meta.fields if each.editable and each.name not in _NAMING_FIELDS]
        changes = [*differences(Employee(), employee, fields), *changes]
    facts = [
        (_("Employee"), dotted(employee, result.department)),
        (_("Effective date"), effective_date and wording.day(effective_date)),
        *wording.each_on_a_line(pgettext("summary", "Change"), list(map(wording.with_weekdays, changes))),
        *_after_the_last_day(employee, before),
        wording.already_so(not (changes or result.created)),
        *wording.warnings(result.warnings),
    ]
    if result.created:
        return Summary(_("Add an employee"), facts, (_("Add the employee"), _("Do not add"), _("Nobody was added.")))
    choices = _("Save the changes"), _("Keep it as it is"), _("The employee's record stays as it was.")
    return Summary(_("Change an employee"), facts, choices)


def _balances_as_they_are(actor: User, employee_id: str, year: int | None) -> list[Balance]:
    return get_leave_balance(actor, employee_id=employee_id, year=year, limit=500).items


@adjust_leave_balance.preview(before=_balances_as_they_are)
def _adjust(actor: User, result: AdjustedBalance, before: list[Balance], note: str) -> Summary:
    written = partial(amount, in_hours=result.unit == "hours")
    old = next((each.left for each in before if each.type == result.type), result.left)
    direction = pgettext("balance", "Added") if result.adjusted_by > 0 else _("Taken away")
    facts = [
        (_("Employee"), wording.person(result.name, result.employee_id)),
        (_("Type"), result.type_name),
        (_("Year"), result.year),
        (direction, written(abs(Fraction(str(result.adjusted_by))))),
        (pgettext("summary", "Balance"), wording.changed(written(old), written(result.left))),
        (pgettext("summary", "Remark"), note),
        *wording.warnings(result.warnings),
    ]
    choices = _("Adjust the balance"), _("Keep it as it is"), _("The balance stays as it was.")
    return Summary(adjust_leave_balance.title, facts, choices)
