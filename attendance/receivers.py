"""What a change to the calendar or to an employee means for attendance."""

from datetime import date
from typing import Any

from django.contrib.auth.models import User
from django.db.models.signals import post_delete, post_save
from django.dispatch import receiver
from django.utils.translation import gettext as _

from attendance.closing.guards import ClosedMonths, lock_people, refusal
from attendance.leave import statements
from attendance.models import Policy, Request
from attendance.requests import approval, notices
from attendance.scheduling.closed_days import refuse_lost_cycles
from attendance.scheduling.overlaps import refuse_overlaps
from officeportal.company import access
from officeportal.company.models import CalendarOverride, Employee
from officeportal.company.signals import calendar_changing, employee_saved, employees_changed
from officeportal.core.notation import dates_between, last_of_month


@receiver(calendar_changing)
def keep_closed_calendar(dates: set[date], **kwargs: Any) -> None:
    ClosedMonths().require_open(dates)


@receiver([post_save, post_delete], sender=CalendarOverride)
def refuse_overlapping_working_day(raw: bool = False, **kwargs: Any) -> None:
    if not raw:
        refuse_overlaps()


@receiver(employee_saved)
def follow_employment(actor: User, employee: Employee, previous: Employee | None, **kwargs: Any) -> None:
    """Someone new has no results in a closed month, and adding them gives them none."""
    if previous is None or (previous.hire_date, previous.end_date) == (employee.hire_date, employee.end_date):
        return
    lock_people([employee.pk])
    counts_from = Policy.current().attendance_start or date.min
    for month in sorted(ClosedMonths().months):
        dates = dates_between(max(month, counts_from), last_of_month(month))
        if any(previous.is_employed_on(day) != employee.is_employed_on(day) for day in dates):
            raise refusal(month)
    refuse_lost_cycles([employee])
    if employee.end_date:
        pending = Request.objects.filter(employee=employee, status=Request.Status.PENDING)
        for request in pending.filter(start_date__gt=employee.end_date):
            approval.settle(actor, request, Request.Status.CANCELLED, _("Cancelled because it is after the last day."))


@receiver(employee_saved)
def follow_manager(actor: User, employee: Employee, previous: Employee | None, **kwargs: Any) -> None:
    """What was filed in the portal and still waits is put before the new approver."""
    if previous is None or previous.manager_id == employee.manager_id:
        return
    waiting = list(Request.objects.filter(employee=employee, status=Request.Status.PENDING, imported_status=""))
    if waiting and access.approver_of(previous) != access.approver_of(waiting[0].employee):
        for request in waiting:
            notices.tell_new_approver(actor, request)


@receiver(employees_changed)
def keep_stated_balances(actor: User, changes: list[tuple[Employee, Employee]], **kwargs: Any) -> None:
    statements.follow_employment(actor, changes)
