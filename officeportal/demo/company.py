"""Loads the invented demo company through the same services as real data."""

from datetime import date, datetime, timedelta

from dateutil.relativedelta import relativedelta
from django.contrib.auth.hashers import make_password
from django.contrib.auth.models import User
from django.db import transaction
from django.utils import timezone
from django.utils.translation import gettext as _

from attendance.models import Punch, Request
from attendance.punches import storing
from attendance.requests import importing, notices
from attendance.requests.drafts import Draft
from officeportal.company import access
from officeportal.company.models import Employee
from officeportal.company.workcalendar import calendar_days
from officeportal.core.errors import PortalError
from officeportal.core.notation import last_of_month
from officeportal.demo import people
from officeportal.demo.meetings import add_meetings
from officeportal.demo.outcomes import require_stored
from officeportal.demo.worklife import SHOWCASE_MONTH, InventedRecords, add_day

_PEOPLE_AT_ONCE = 200


@transaction.atomic
def load_demo(password: str, size: int = people.USUAL) -> None:
    if Employee.objects.exists() or User.objects.filter(username__iexact="hr").exists():
        raise PortalError(_("The demo needs an empty database, and this one has employees."), "conflict")
    if not people.FEWEST <= size <= people.MOST:
        raise PortalError(
            _("The demo has %(fewest)d to %(most)d people.") % {"fewest": people.FEWEST, "most": people.MOST}
        )
    actor, today = access.operator(), timezone.localdate()
    employees = people.hire(actor, people.staff_of(size))
    calendar = calendar_days(SHOWCASE_MONTH, last_of_month(SHOWCASE_MONTH)) | calendar_days(
        today.replace(day=1) - relativedelta(months=3), today + timedelta(days=6)
    )
    working = {day: each.is_working for day, each in calendar.items()}
    _add_attendance(actor, employees, {day: works for day, works in working.items() if day <= today})
    _add_waiting_requests(actor, employees, [day for day in working if working[day] and day > today])
    organizers = [employee.user for employee in employees.values()][: people.USUAL]
    add_meetings(actor, organizers, [day for day in working if working[day]])
    _set_passwords(password)


def _add_attendance(actor: User, employees: dict[people.DemoPerson, Employee], days: dict[date, bool]) -> None:
    this_hour = timezone.localtime().replace(minute=0, second=0, microsecond=0)
    punching = [person for person in employees if not person.exempt]
    for first in range(0, len(punching), _PEOPLE_AT_ONCE):
        facts = InventedRecords()
        for person in punching[first : first + _PEOPLE_AT_ONCE]:
            for day, is_working in days.items():
                # Visitors get to clock in themselves today.
                if day < this_hour.date() or person not in people.CAST:
                    add_day(facts, person, employees[person], day, is_working)
        past_punches = [(employee, time) for employee, time in facts.punches if time < this_hour]
        require_stored(storing.store_punches(actor, past_punches, Punch.Source.CLOCK))
        requests = [each for each in facts.requests if not _is_coming_correction(each[0], this_hour)]
        require_stored(importing.record_requests(actor, requests))


def _is_coming_correction(draft: Draft, now: datetime) -> bool:
    return draft.type == "correction" and draft.start >= now


def _add_waiting_requests(actor: User, employees: dict[people.DemoPerson, Employee], coming_days: list[date]) -> None:
    wishes = {"E10011": ("annual", "回家探亲"), "E10013": ("personal", "搬家"), "E20002": ("offsite", "参加展会")}
    drafts = [
        Draft(employee, wishes[person.code][0], day, reason=wishes[person.code][1])
        for person, employee in employees.items()
        if person.code in wishes
        for day in coming_days[-1:]
    ]
    require_stored(importing.record_requests(actor, [(draft, "pending") for draft in drafts]))
    for request in Request.objects.filter(status=Request.Status.PENDING):
        notices.tell_approver(actor, request)


def _set_passwords(password: str) -> None:
    hashed = make_password(password)
    User.objects.filter(employee__isnull=False).update(password=hashed)
    # An administrator who was there before the demo keeps their own password.
    User.objects.get_or_create(username="admin", defaults={"password": hashed, "is_staff": True, "is_superuser": True})
