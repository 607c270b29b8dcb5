"""Loads the invented demo company through the same services as real data."""

from datetime import date, timedelta

from dateutil.relativedelta import relativedelta
from django.contrib.auth.hashers import make_password
from django.contrib.auth.models import User
from django.db import transaction
from django.utils import timezone
from django.utils.translation import gettext as _

from attendance.models import Policy, Request
from attendance.requests import importing, notices
from attendance.requests.drafts import Draft
from attendance.rules.minutes import ONE_DAY
from attendance.scheduling import shifts
from officeportal.company import access
from officeportal.company.models import Employee
from officeportal.company.workcalendar import calendar_days
from officeportal.core.errors import PortalError
from officeportal.core.notation import dates_between, last_of_month
from officeportal.demo import people, upkeep, workshop
from officeportal.demo.meetings import add_meetings, add_team_meeting
from officeportal.demo.outcomes import require_stored
from officeportal.demo.worklife import SHOWCASE_MONTH


@transaction.atomic
def load_demo(password: str, size: int = people.USUAL) -> None:
    """`size` counts the office. At its usual size it has the workshop too; any other is the whole headcount."""
    if Employee.objects.exists() or User.objects.filter(username__iexact="hr").exists():
        raise PortalError(_("The demo needs an empty database, and this one has employees."), "conflict")
    if not people.FEWEST <= size <= people.MOST:
        raise PortalError(
            _("The demo has %(fewest)d to %(most)d people.") % {"fewest": people.FEWEST, "most": people.MOST}
        )
    actor, today = access.operator(), timezone.localdate()
    after_showcase = last_of_month(SHOWCASE_MONTH) + ONE_DAY
    recently = today.replace(day=1) - relativedelta(months=3)
    staff = people.staff_of(size) + (people.WORKSHOP if size == people.USUAL else [])
    employees = people.hire(actor, staff, workshop_opens=max(recently, after_showcase))
    workshop.add_groups(actor, employees)
    _add_attendance(actor, employees, after_showcase, recently)
    calendar = calendar_days(SHOWCASE_MONTH, last_of_month(SHOWCASE_MONTH)) | calendar_days(
        recently, today + timedelta(days=6)
    )
    working = [day for day, each in calendar.items() if each.is_working]
    _add_waiting_requests(actor, employees, [day for day in working if day > today])
    _tell_of_approvals(actor, employees)
    workshop.add_approvals(actor, employees)
    add_meetings(actor, [employee.user for employee in employees.values()][: people.USUAL], working)
    add_team_meeting(actor, [day for day in working if day > today])
    _set_passwords(password)
    upkeep.keep_going()


def _add_attendance(
    actor: User, employees: dict[people.DemoPerson, Employee], after_showcase: date, recently: date
) -> None:
    """Every day that counts gets its facts. The numbered colleagues may be thousands, so fewer of theirs count."""
    policy = Policy.current()
    policy.attendance_start = SHOWCASE_MONTH
    shifts.save_policy(actor, policy)
    with_a_name = {*people.staff_of(people.USUAL), *people.WORKSHOP}
    named = {person: employee for person, employee in employees.items() if person in with_a_name}
    numbered = {person: employee for person, employee in employees.items() if person not in with_a_name}
    workshop.stand_down(actor, list(numbered.values()), after_showcase, recently)
    days = dates_between(SHOWCASE_MONTH, timezone.localdate())
    require_stored(upkeep.invent_days(actor, named, days))
    require_stored(upkeep.invent_days(actor, numbered, [day for day in days if not after_showcase <= day < recently]))


def _add_waiting_requests(actor: User, employees: dict[people.DemoPerson, Employee], coming_days: list[date]) -> None:
    wishes = {"E10011": ("annual", "回家探亲"), "E10013": ("personal", "搬家"), "E20002": ("offsite", "参加展会")}
    wishes |= {"E10003": ("personal", "开家长会")}
    drafts = [
        Draft(employee, wishes[person.code][0], day, reason=wishes[person.code][1])
        for person, employee in employees.items()
        if person.code in wishes
        for day in coming_days[-1:]
    ]
    require_stored(importing.record_requests(actor, [(draft, "pending") for draft in drafts]))
    for request in Request.objects.filter(status=Request.Status.PENDING):
        notices.tell_approver(actor, request)


def _tell_of_approvals(actor: User, employees: dict[people.DemoPerson, Employee]) -> None:
    """Staff whom a visitor signs in as hear of their latest request. Those who approve have notices already."""
    for person in people.CAST:
        approved = Request.objects.filter(employee=employees[person], status=Request.Status.APPROVED)
        if not access.is_manager(employees[person].user) and (latest := approved.order_by("start_date").last()):
            notices.tell_requester(actor, latest)


def _set_passwords(password: str) -> None:
    hashed = make_password(password)
    User.objects.filter(employee__isnull=False).update(password=hashed)
    # An administrator who was there before the demo keeps their own password.
    User.objects.get_or_create(username="admin", defaults={"password": hashed, "is_staff": True, "is_superuser": True})
