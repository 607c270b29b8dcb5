"""What a change to the calendar or to an employee means for attendance."""

from collections.abc import Sequence
from datetime import date
from operator import attrgetter
from typing import Any

from django.contrib.auth.models import User
from django.db.models.signals import post_delete, post_save, pre_delete
from django.dispatch import receiver
from django.utils.translation import gettext as _

from attendance.clocks.counting import count_waiting
from attendance.closing.guards import ClosedMonths, lock_people, refusal
from attendance.flows.upkeep import require_in_no_flow
from attendance.leave import statements
from attendance.models import ClosedSheet, Policy, Punch, PunchPlace, Request
from attendance.reports.facts import rows_of
from attendance.requests import notices, withdrawing
from attendance.requests.approval import pass_on_stranded
from attendance.requests.steps import on_single_step
from attendance.scheduling.closed_days import refuse_lost_cycles
from attendance.scheduling.overlaps import refuse_overlaps
from officeportal.company import access
from officeportal.company.models import CalendarOverride, Employee
from officeportal.company.signals import calendar_changing, employee_saved, employees_changed, transferring
from officeportal.company.transfers import Move
from officeportal.core.errors import PortalError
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
    if previous is None or previous.periods == employee.periods:
        return
    lock_people([employee.pk])
    counts_from = Policy.current().attendance_start or date.min
    for month in sorted(ClosedMonths().months):
        dates = dates_between(max(month, counts_from), last_of_month(month))
        if any(previous.is_employed_on(day) != employee.is_employed_on(day) for day in dates):
            raise refusal(month)
    refuse_lost_cycles([employee])
    if employee.end_date or employee.earlier_employment:
        comment = _("Cancelled because it is after the last day.")
        for request in Request.objects.filter(employee=employee, status=Request.Status.PENDING):
            if employee.has_left_by(request.start_date):
                withdrawing.withdraw(actor, request, comment)


@receiver(post_save, sender=Punch)
def forget_place_of_moved_punch(instance: Punch, created: bool, **kwargs: Any) -> None:
    """Once HR has given a punch another time or person, its place would say where somebody never was."""
    if not created and instance.source != Punch.Source.PORTAL:
        PunchPlace.objects.filter(punch=instance).delete()


@receiver(pre_delete, sender=Employee)
def keep_named_approvers(instance: Employee, **kwargs: Any) -> None:
    require_in_no_flow(instance)


@receiver(transferring)
def keep_closed_departments(moves: Sequence[Move], **kwargs: Any) -> dict[Move, PortalError]:
    by_person = {move.employee.pk: move for move in moves}
    sheets = rows_of(ClosedSheet, by_person).filter(month__in=ClosedMonths().months).order_by("month")
    refusals: dict[Move, PortalError] = {}
    for person, month, stored in sheets.values_list("employee", "month", "department_key"):
        if (move := by_person.get(person)) and move not in refusals:
            before, after = (timeline.in_month(move.employee, month) for timeline in (move.before, move.after))
            if after != before and (after and after.pk) != stored:
                message = _(
                    "This would change the department of %(person)s in %(month)s, which is closed. Give a later date, "
                    "or reopen that month in the admin."
                )
                refusals[move] = PortalError(message % {"person": move.employee, "month": f"{month:%Y-%m}"}, "conflict")
    return refusals


@receiver(employee_saved)
def follow_manager(actor: User, employee: Employee, previous: Employee | None, **kwargs: Any) -> None:
    """What was filed in the portal and still waits is put before the new approver. A flow's steps are fixed."""
    if previous is None or previous.manager_id == employee.manager_id:
        return
    waiting = list(on_single_step().filter(employee=employee))
    if waiting and access.approver_of(previous) != access.approver_of(waiting[0].employee):
        for request in waiting:
            notices.tell_new_approver(actor, request)


@receiver(employees_changed)
def keep_stated_balances(actor: User, changes: list[tuple[Employee, Employee]], **kwargs: Any) -> None:
    statements.follow_employment(actor, changes)


@receiver(employees_changed)
def follow_leaving_approvers(actor: User, changes: list[tuple[Employee, Employee]], **kwargs: Any) -> None:
    if any(employee.has_left for _previous, employee in changes):
        pass_on_stranded(actor)


@receiver(employees_changed)
def count_waiting_punches(
    actor: User, changes: list[tuple[Employee, Employee]], added: Sequence[Employee] = (), **kwargs: Any
) -> None:
    identity = attrgetter("code", "clock_id", "periods")
    if people := [*added, *(employee for previous, employee in changes if identity(previous) != identity(employee))]:
        count_waiting(actor, people)
