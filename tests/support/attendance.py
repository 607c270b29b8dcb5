"""Attendance facts, written briefly and stored through the services."""

from datetime import date

from attendance.models import AttendanceGroup, Policy, Punch, Shift
from attendance.punches import storing
from attendance.reports.facts import load_schedules
from attendance.requests import importing
from attendance.requests.drafts import Draft
from attendance.rules.groups import read_day
from attendance.scheduling import groups, rota, shifts
from officeportal.company import access, staff
from officeportal.core.errors import PortalError
from officeportal.core.notation import parse_date_or_moment, parse_moment

OPERATOR = access.operator()


def _stored(outcomes):
    for outcome in outcomes:
        if isinstance(outcome, PortalError):
            raise outcome
    return outcomes


def punch(user, *moments):
    rows = [(user.employee.pk, parse_moment(moment)) for moment in moments]
    return _stored(storing.store_punches(OPERATOR, rows, Punch.Source.CLOCK))


def draft(user, type, start, end="", **more):
    return Draft(user.employee, type, parse_date_or_moment(start), parse_date_or_moment(end) if end else None, **more)


def record(user, type, start, end="", status="approved", **more):
    return _stored(importing.record_requests(OPERATOR, [(draft(user, type, start, end, **more), status)]))[0]


def shift(hours, **options):
    if not options:
        return shifts.ensure_plan(OPERATOR, read_day(hours))
    made = Shift(name=f"{hours} {options}", hours=hours, **options)
    shifts.save_shift(OPERATOR, made)
    return made


def work(user, hours, start=None, **options):
    row = (user.employee, shift(hours, **options), start and date.fromisoformat(start))
    return _stored(rota.set_usual_shifts(OPERATOR, [row]))[0]


def group(name, pattern="", start=None, **options):
    made = AttendanceGroup(name=name, pattern=pattern, pattern_start=start and date.fromisoformat(start), **options)
    groups.save_group(OPERATOR, made)
    return made


def join(user, group, start=None):
    return _stored(groups.join_groups(OPERATOR, [(user.employee, group, start and date.fromisoformat(start))]))[0]


def usual_shift(employee, day):
    return load_schedules([employee], day, day)[employee.pk].usual_on(day)


def rota_rows(user, entries):
    return [(user.employee.pk, date.fromisoformat(day), shift(hours)) for day, hours in entries.items()]


def plan(user, entries):
    return _stored(rota.store_rota(OPERATOR, rota_rows(user, entries)))


def set_policy(**fields):
    policy = Policy.current()
    vars(policy).update(fields)
    shifts.save_policy(OPERATOR, policy)


def amend(user, **fields):
    employee = user.employee
    employee.refresh_from_db()
    for name, value in fields.items():
        setattr(employee, name, value)
    staff.save_employee(OPERATOR, employee)
