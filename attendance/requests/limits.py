"""The limits that HR has set on punch corrections and on types of leave."""

from collections.abc import Iterator
from datetime import date
from fractions import Fraction

from django.utils import timezone
from django.utils.translation import gettext as _

from attendance import wording
from attendance.models import AttendanceGroup, LeaveType, Request
from attendance.rules.schedule import Schedule
from officeportal.company.models import Employee
from officeportal.core.notation import last_of_month


def exceeded(request: Request, schedule: Schedule, days: Fraction, *, has_attachment: bool) -> list[str]:
    """A sentence for each limit that the request is beyond. Its person must be locked, if it is to be stored."""
    if request.leave_type:
        return list(_of_leave(request.leave_type, days, has_attachment))
    if request.kind == Request.Kind.CORRECTION and (group := stored_group(schedule, request.start_date)):
        return list(_of_correction(request, group))
    return []


def needs_attachment(leave_type: LeaveType, days: Fraction) -> bool:
    return leave_type.attachment_over_days is not None and days > leave_type.attachment_over_days


def _of_leave(leave_type: LeaveType, days: Fraction, has_attachment: bool) -> Iterator[str]:
    facts = {"type": leave_type.name, "length": wording.amount(days, in_hours=False)}
    if leave_type.longest_days is not None and days > leave_type.longest_days:
        limit = wording.amount(Fraction(leave_type.longest_days), in_hours=False)
        message = _("%(type)s: one request may be at most %(limit)s, and this one is %(length)s.")
        yield message % (facts | {"limit": limit})
    if not has_attachment and needs_attachment(leave_type, days):
        if over := leave_type.attachment_over_days:
            message = _("%(type)s: a request of more than %(limit)s needs an attachment, and this one is %(length)s.")
        else:
            message = _("%(type)s: every request needs an attachment.")
        yield wording.sentences(
            [
                message % (facts | {"limit": wording.amount(Fraction(over or 0), in_hours=False)}),
                _("Attach a picture or a PDF in the request form."),
            ]
        )


def stored_group(schedule: Schedule, day: date) -> AttendanceGroup | None:
    """The limits on corrections are not among the rules that a schedule holds."""
    rule = schedule.group_on(day)
    return AttendanceGroup.objects.filter(name=rule.name).first() if rule else None


def corrections_in_month(employee: Employee, day: date, *, but: int = 0) -> int:
    """The pending and approved ones whose punch is in that day's month. `but` is a request to leave out."""
    month = day.replace(day=1)
    live = Request.objects.filter(employee=employee, kind=Request.Kind.CORRECTION, status__in=Request.LIVE)
    return live.filter(start_date__range=(month, last_of_month(month))).exclude(pk=but).count()


def _of_correction(request: Request, group: AttendanceGroup) -> Iterator[str]:
    if (most := group.corrections_per_month) is not None and (
        used := corrections_in_month(request.employee, request.start_date, but=request.pk or 0)
    ) >= most:
        yield _("The limit on punch corrections is %(limit)d a month, and %(name)s has used %(used)d in %(month)s.") % {
            "limit": most,
            "name": request.employee.name,
            "used": used,
            "month": f"{request.start_date:%Y-%m}",
        }
    passed = (timezone.localdate(request.created_at) - request.start_date).days
    if group.correction_days is not None and passed > group.correction_days:
        yield _("A punch may be corrected up to %(limit)d days later, and this one was %(passed)d days ago.") % {
            "limit": group.correction_days,
            "passed": passed,
        }
