"""Keeps someone's earlier employment when they come back. These change the record, and `save_employees` stores it."""

from datetime import date
from itertools import pairwise

from django.utils.translation import gettext as _

from officeportal.company.models import Employee
from officeportal.core.errors import PortalError


def keep_earlier_period(employee: Employee, previous: Employee) -> None:
    """A hire date after the stored last day is a rehire."""
    if employee.earlier_employment != previous.earlier_employment or not employee.hire_date:
        return
    if previous.end_date and employee.hire_date > previous.end_date:
        employee.earlier_employment = [*previous.earlier_employment, list(map(date.isoformat, previous.periods[-1]))]
        if employee.end_date == previous.end_date:
            employee.end_date = None
    elif any(employee.end_date == left < employee.hire_date for _hired, left in employee.periods[:-1]):
        # The row that rehired them, sent again with the old last day still in it.
        employee.end_date = previous.end_date


def undo_rehire(employee: Employee) -> None:
    """Brings back the hire date and last day from before the latest rehire."""
    if not employee.earlier_employment:
        raise PortalError(_("%(person)s was not rehired, so there is no rehire to undo.") % {"person": employee})
    hired, employee.end_date = employee.periods[-2]
    employee.hire_date = None if hired == date.min else hired
    employee.earlier_employment = employee.earlier_employment[:-1]


def require_in_order(employee: Employee) -> None:
    for (_hired, left), (back, _left) in pairwise(employee.periods):
        if back <= left:
            raise PortalError(
                _(
                    "%(person)s was rehired, so the hire date must be after the earlier last day, %(date)s. If the "
                    "rehire was a mistake, undo it on their page in the admin."
                )
                % {"person": employee, "date": left}
            )
    if employee.hire_date and employee.end_date and employee.end_date < employee.hire_date:
        raise PortalError(_("The last day is before the hire date."))


def period_text(hired: date, left: date) -> str:
    return f"{'…' if hired == date.min else hired} – {left}"
