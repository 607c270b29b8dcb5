"""Closing a month, which stores its results, and reopening it."""

from dataclasses import dataclass
from datetime import date

from django.contrib.auth.models import User
from django.db import transaction
from django.utils import timezone
from django.utils.translation import gettext as _

from attendance.closing.guards import closed_months, lock_months
from attendance.models import ClosedMonth, ClosedSheet, Request
from attendance.reports.facts import schedules_for
from attendance.reports.months import month_report
from attendance.reports.sheets import month_figures, open_months
from attendance.requests import approval
from attendance.requests.periods import work_dates
from attendance.rules.days import MARGIN
from attendance.rules.figures import Figures
from attendance.rules.minutes import minute_of
from officeportal.company import access, transfers
from officeportal.company.models import Employee
from officeportal.core.errors import PortalError
from officeportal.core.notation import last_of_month


@dataclass(frozen=True)
class Closing:
    people: list[tuple[Employee, Figures]]
    rejected: list[Request]
    was_closed: bool

    @property
    def totals(self) -> Figures:
        return Figures.total([figures for _person, figures in self.people])


@transaction.atomic
def close_month(actor: User, month: date, *, force: bool = False) -> Closing:
    """Closing a closed month again changes nothing."""
    access.require_hr(actor)
    lock_months(alone=True)
    if month in closed_months():
        return Closing(month_report(actor, month).rows, [], was_closed=True)
    if last_of_month(month) >= timezone.localdate():
        raise PortalError(_("%(month)s is not over yet, so it cannot be closed.") % {"month": f"{month:%Y-%m}"})
    pending = _pending_in(month)
    if pending and not force:
        raise PortalError(
            _("%(month)s has %(count)d pending requests (%(ids)s). Decide them first, or use force to reject them.")
            % {
                "month": f"{month:%Y-%m}",
                "count": len(pending),
                "ids": ", ".join(str(each.pk) for each in pending[:20]),
            },
            "conflict",
        )
    rejected = [approval.reject_in_month(actor, request, month) for request in pending]
    people = transfers.as_in_month(list(Employee.objects.select_related("department")), month)
    ClosedSheet.objects.bulk_create(_final_sheets(people, month), batch_size=500)
    record = ClosedMonth.objects.filter(month=month).first() or ClosedMonth(month=month)
    record.keep_leave_types()
    _record(actor, record, is_closed=True)
    return Closing(month_figures(people, month), rejected, was_closed=False)


def _pending_in(month: date) -> list[Request]:
    near = Request.objects.filter(start_date__lte=last_of_month(month) + MARGIN, end_date__gte=month - MARGIN)
    pending = list(near.filter(status=Request.Status.PENDING).select_related("employee", "leave_type").order_by("pk"))
    schedules = schedules_for(pending)
    return [
        request
        for request in pending
        if any(day.replace(day=1) == month for day in work_dates(request, schedules[request.employee_id]))
    ]


def _final_sheets(people: list[Employee], month: date) -> list[ClosedSheet]:
    now = minute_of(timezone.now())
    stored = []
    for person, days, figures in open_months(people, month):
        if not days[-1].is_over or any(end > now for _start, end in days[-1].approved_overtime):
            raise PortalError(
                _("%(month)s is not over yet: %(person)s is still working its last day.")
                % {"month": f"{month:%Y-%m}", "person": person}
            )
        stored.append(ClosedSheet.of(person, days, figures))
    return stored


def _record(actor: User, record: ClosedMonth, *, is_closed: bool) -> None:
    record.is_closed, record.changed_at, record.changed_by = is_closed, timezone.now(), access.stored(actor)
    record.save_as(actor)


@transaction.atomic
def reopen_month(actor: User, month: date) -> None:
    access.require_hr(actor)
    lock_months(alone=True)
    for record in ClosedMonth.objects.filter(month=month, is_closed=True):
        ClosedSheet.objects.filter(month=month).delete()
        _record(actor, record, is_closed=False)
