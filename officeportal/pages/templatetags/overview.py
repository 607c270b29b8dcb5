"""The admin's first page: what HR must deal with."""

from datetime import date, timedelta
from typing import Any

from django import template
from django.conf import settings
from django.contrib.auth.hashers import UNUSABLE_PASSWORD_PREFIX
from django.contrib.auth.models import User
from django.utils import timezone

from assistant.bots import status as bot_status
from attendance.clocks.warnings import aside_warning, clock_warnings
from attendance.closing.guards import closed_months
from attendance.models import GroupMembership, Policy, Punch
from attendance.reports.months import last_month
from attendance.reports.unscheduled import unscheduled_in
from attendance.requests.queries import waiting_count
from meetingrooms.models import Room
from officeportal.company import access, directory
from officeportal.company.models import Employee
from officeportal.company.workcalendar import calendar_warnings
from officeportal.core.jobs import queue
from officeportal.core.jobs.models import Job, JobSchedule
from officeportal.ops.nightly import nightly_backup
from officeportal.pages import team

register = template.Library()

# Leave and meetings are planned about this far ahead.
_CALENDAR_NOTICE = timedelta(days=60)


@register.inclusion_tag("admin/overview.html")
def overview(actor: User) -> dict[str, Any]:
    if not access.is_hr(actor):
        return {}
    today = timezone.localdate()
    this_month = today.replace(day=1)
    staff = directory.without_leavers(Employee.objects.all())
    steps = {
        "people": Employee.objects.exists(),
        "start": Policy.current().attendance_start is not None,
        "groups": GroupMembership.objects.exists(),
        "punches": Punch.objects.exists(),
        "rooms": Room.objects.exists(),
    }
    return {
        "steps": steps,
        "is_new": not (steps["people"] and steps["punches"]),
        "warnings": calendar_warnings(today, today + _CALENDAR_NOTICE),
        "unscheduled": unscheduled_in([last_month(), this_month]),
        "clocks": list(clock_warnings()),
        "kept_aside": aside_warning(),
        "waiting": waiting_count(actor),
        "today": team.tally(actor, "", None),
        "without_password": staff.filter(user__password__startswith=UNUSABLE_PASSWORD_PREFIX).count(),
        **_last_month(actor, today),
    }


@register.inclusion_tag("admin/upkeep.html")
def upkeep(actor: User) -> dict[str, Any]:
    """How jobs, bots and backups are doing."""
    if not access.is_hr(actor):
        return {}
    return {
        "is_shown": True,
        "in_trouble": Job.objects.filter(status__in=Job.IN_TROUBLE).count(),
        "is_stalled": queue.is_stalled(),
        "bots": bot_status.warnings(),
        "backs_up": bool(settings.BACKUP_DAYS),
        "backup": JobSchedule.objects.filter(name=nightly_backup.name).exclude(result="").first(),
    }


def _last_month(actor: User, today: date) -> dict[str, Any]:
    """Nothing, if attendance was not kept then."""
    last = today.replace(day=1) - timedelta(days=1)
    first = last.replace(day=1)
    employed = directory.employed_between(access.visible_employees(actor), first, last)
    if (Policy.current().attendance_start or last) > last or not employed.exists():
        return {}
    return {"month": f"{first:%Y-%m}", "is_closed": first in closed_months()}
