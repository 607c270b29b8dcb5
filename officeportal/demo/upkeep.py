"""Stores the demo's invented days: those up to its loading and then, each hour, those since."""

from collections.abc import Iterator, Sequence
from datetime import date, datetime, timedelta

from django.contrib.auth.models import User
from django.utils import timezone
from django.utils.translation import gettext_lazy as _

from attendance.bulk import Outcome
from attendance.models import Punch, Request
from attendance.punches import storing
from attendance.reports.facts import load_schedules, requests_between, rows_of
from attendance.requests import importing
from attendance.requests.drafts import Draft
from attendance.rules.groups import NoShift
from attendance.rules.minutes import ONE_DAY, minute_at, minute_of, moment_of
from attendance.rules.schedule import Schedule
from officeportal.company import access
from officeportal.company.models import Employee
from officeportal.core.jobs.models import JobSchedule
from officeportal.core.jobs.registry import job
from officeportal.core.notation import dates_between
from officeportal.demo.people import CAST, MOST, WORKSHOP, DemoPerson, staff_of
from officeportal.demo.worklife import InventedRecords, add_day, add_free_day

_PEOPLE_AT_ONCE = 200
_JOB = "demo"


def _hour_of(moment: datetime) -> datetime:
    return timezone.localtime(moment).replace(minute=0, second=0, microsecond=0)


def _next_hour(now: datetime) -> datetime | None:
    """Only loading the demo makes the schedule, so nothing is ever invented for a real company."""
    return _hour_of(now) + timedelta(hours=1) if JobSchedule.objects.filter(name=_JOB).exists() else None


def keep_going() -> None:
    """Its result is the date that the facts have reached."""
    this_hour = _hour_of(timezone.now())
    JobSchedule.objects.create(name=_JOB, due_at=this_hour + timedelta(hours=1), result=str(this_hour.date()))


@job(_JOB, _("Invent the demo's latest days"), next_run=_next_hour)
def continue_demo() -> str:
    """Whoever has been added or renamed is not the demo's. What a visitor's changes make it refuse is left out."""
    today, reached = timezone.localdate(), date.fromisoformat(JobSchedule.objects.get(name=_JOB).result)
    stored = {(employee.code, employee.name): employee for employee in Employee.objects.all()}
    invented = [*staff_of(MOST), *WORKSHOP]
    employees = {person: stored[key] for person in invented if (key := (person.code, person.name)) in stored}
    # A night shift of the day before may have been under way.
    invent_days(access.operator(), employees, dates_between(min(reached, today) - ONE_DAY, today))
    return str(today)


def invent_days(actor: User, employees: dict[DemoPerson, Employee], days: Sequence[date]) -> list[Outcome]:
    """By their schedules, up to the last full hour. A day comes out the same each time, so none is stored twice."""
    this_hour = _hour_of(timezone.now())
    punching = [person for person, employee in employees.items() if not employee.exempt]
    outcomes: list[Outcome] = []
    for first in range(0, len(punching) if days else 0, _PEOPLE_AT_ONCE):
        batch = {person: employees[person] for person in punching[first : first + _PEOPLE_AT_ONCE]}
        schedules = load_schedules(batch.values(), days[0], days[-1])
        taken = set(_visitors_days(schedules, days[0], days[-1]))
        facts = InventedRecords()
        for person, employee in batch.items():
            for day in days:
                if (employee.pk, day) not in taken:
                    _add_scheduled_day(facts, person, employee, schedules[employee.pk], day, this_hour)
        past_punches = [(employee, time) for employee, time in facts.punches if time < this_hour]
        outcomes += storing.store_punches(actor, past_punches, Punch.Source.CLOCK)
        requests = [each for each in facts.requests if not _is_coming_correction(each[0], this_hour)]
        outcomes += importing.record_requests(actor, requests)
    return outcomes


def _visitors_days(schedules: dict[int, Schedule], first: date, last: date) -> Iterator[tuple[int, date]]:
    """Those on which someone has really clocked in, or has leave that was really approved."""
    punches = rows_of(Punch, schedules).filter(time__gte=moment_of(minute_at(first)), source=Punch.Source.PORTAL)
    yield from ((person, timezone.localdate(time)) for person, time in punches.values_list("employee", "time"))
    leave = requests_between(schedules, first, last).filter(status=Request.Status.APPROVED, leave_type__isnull=False)
    for request in leave.filter(start_time=None, starts_midway=False, ends_midway=False, decided_at__isnull=False):
        yield from ((request.employee_id, day) for day in dates_between(request.start_date, request.end_date))


def _add_scheduled_day(
    facts: InventedRecords, person: DemoPerson, employee: Employee, schedule: Schedule, day: date, now: datetime
) -> None:
    if not schedule.is_employed_on(day):
        return
    if schedule.plan_on(day) is NoShift.FREE:
        add_free_day(facts, person, employee, day)
        return
    shift = schedule.shift_on(day)
    # Visitors get to clock in themselves, until the shift is over.
    if not (shift and person in CAST and minute_of(now) < shift.end):
        add_day(facts, person, employee, day, shift is not None, shift)


def _is_coming_correction(draft: Draft, now: datetime) -> bool:
    return draft.type == "correction" and draft.start >= now
