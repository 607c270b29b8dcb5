"""Writes to punches: clocking in, the admin's, and a file's."""

from collections import defaultdict
from collections.abc import Collection, Sequence
from dataclasses import dataclass
from datetime import date, datetime, timedelta
from ipaddress import ip_address

from django.conf import settings
from django.contrib.auth.models import User
from django.db import connection, transaction
from django.utils import timezone
from django.utils.translation import gettext as _

from attendance.closed import ClosedMonths, lock_people, refusal
from attendance.facts import rows_of
from attendance.models import ClosedSheet, Punch
from attendance.outcomes import Outcome
from attendance.rules.minutes import ONE_DAY, date_of, minute_of
from attendance.rules.results import Day
from attendance.sheets import open_sheets
from officeportal.company import access, directory
from officeportal.company.caller import caller_address
from officeportal.company.errors import PortalError, validate
from officeportal.company.models import Employee
from officeportal.company.notation import format_moment, last_of_month

_REPEAT = timedelta(minutes=1)


class _Gate:
    """Says why a punch cannot be added or removed, if it cannot."""

    def __init__(self, people: Collection[int]) -> None:
        self.now = timezone.now()
        self.months = ClosedMonths().months
        self.windows: dict[int, dict[date, tuple[date, int, int]]] = defaultdict(dict)
        stored = rows_of(ClosedSheet, people).values_list("employee", "month", "last_day", "opens", "closes")
        for person, month, *window in stored if self.months else ():
            self.windows[person][month] = tuple(window)

    def refusal(self, person: int, time: datetime) -> PortalError | None:
        if time > self.now:
            return PortalError(_("%(time)s is in the future.") % {"time": format_moment(time)})
        month = self.months and self._closed_month(self.windows[person], minute_of(time))
        return refusal(month) if month else None

    def _closed_month(self, windows: dict[date, tuple[date, int, int]], minute: int) -> date | None:
        """A punch counts in the month of the day that owns it, which near midnight is not that of its date."""
        day = date_of(minute)
        for month in {(day + step * ONE_DAY).replace(day=1) for step in (-2, 1)} & windows.keys():
            if windows[month][1] <= minute < windows[month][2]:
                return month
        month = day.replace(day=1)
        at_an_edge = month in windows and (day <= month + ONE_DAY or day == last_of_month(month))
        return month if month in self.months and not at_an_edge else None


def _require_allowed(punches: list[Punch]) -> None:
    gate = _Gate([punch.employee_id for punch in punches])
    for punch in punches:
        if error := gate.refusal(punch.employee_id, punch.time):
            raise error


@transaction.atomic
def save_punch(actor: User, punch: Punch) -> None:
    access.require_hr(actor)
    validate(punch)
    former = list(Punch.objects.filter(pk=punch.pk))
    _require_allowed([punch, *former])
    if any((each.employee_id, each.time) != (punch.employee_id, punch.time) for each in former):
        punch.source = Punch.Source.ADMIN
    punch.save()


@transaction.atomic
def delete_punch(actor: User, punch: Punch) -> None:
    access.require_hr(actor)
    _require_allowed([punch])
    punch.delete()


@transaction.atomic
def store_punches(actor: User, rows: Sequence[tuple[int, datetime]], source: str) -> list[Outcome]:
    """Adds those that are new. Each row is an employee's primary key and an aware moment."""
    access.require_hr(actor)
    if not rows:
        return []
    people = {person for person, _time in rows}
    gate = _Gate(people)
    window = min(time for _person, time in rows), max(time for _person, time in rows)
    stored = rows_of(Punch, people).filter(time__range=window).values_list("employee", "time")
    known = {(person, time.timestamp()) for person, time in stored.iterator()}
    outcomes: list[Outcome] = []
    for person, time in rows:
        if (key := (person, time.timestamp())) in known:
            outcomes.append("unchanged")
        elif error := gate.refusal(person, time):
            outcomes.append(error)
        else:
            known.add(key)
            outcomes.append("created")
    adapt = connection.ops.adapt_datetimefield_value
    # Model instances would take most of the time, all of it with SQLite's write lock held.
    with connection.cursor() as cursor:
        cursor.executemany(
            f'INSERT INTO {Punch._meta.db_table} (employee_id, "time", source) VALUES (%s, %s, %s) '
            "ON CONFLICT DO NOTHING",
            (
                (person, adapt(time), str(source))
                for (person, time), outcome in zip(rows, outcomes, strict=True)
                if outcome == "created"
            ),
        )
    return outcomes


@dataclass(frozen=True)
class ClockedIn:
    punch: Punch
    repeated: bool
    # None for a punch that belongs to a day outside employment.
    day: Day | None

    @property
    def work_date(self) -> date:
        return self.day.date if self.day else timezone.localdate(self.punch.time)

    @property
    def is_out(self) -> bool:
        return self.day is not None and self.day.punch_out == minute_of(self.punch.time)


def _require_office_network() -> None:
    if not settings.CLOCK_IN_ENABLED:
        raise PortalError(_("Clocking in through the portal is switched off. Use the time clock."), "forbidden")
    if not settings.CLOCK_IN_NETWORKS:
        return
    try:
        address = ip_address(caller_address.get() or "")
    except ValueError:
        allowed = False
    else:
        address = getattr(address, "ipv4_mapped", None) or address
        allowed = any(address in network for network in settings.CLOCK_IN_NETWORKS)
    if not allowed:
        raise PortalError(
            _("You can clock in only from the office network. Connect to it, or request a correction."), "forbidden"
        )


@transaction.atomic
def clock_in(actor: User, reference: str | None) -> ClockedIn:
    employee = directory.find_employee(reference) if reference else directory.own_employee(actor)
    if not access.is_self(actor, employee):
        access.require_hr(actor)
    _require_office_network()
    lock_people([employee.pk])
    now = timezone.now().replace(microsecond=0)
    recent = Punch.objects.filter(employee=employee, time__gt=now - _REPEAT, time__lte=now).order_by("time").last()
    punch = recent or Punch(employee=employee, time=now, source=Punch.Source.PORTAL)
    if not recent:
        _require_allowed([punch])
        vars(punch)["_history_user"] = access.stored(actor)
        punch.save()
    day = _day_of(employee, punch.time)
    if day is None and not employee.is_employed_on(timezone.localdate(now)):
        raise PortalError(_("%(person)s is not employed today, so cannot clock in.") % {"person": employee})
    return ClockedIn(punch, recent is not None, day)


def _day_of(employee: Employee, time: datetime) -> Day | None:
    today = timezone.localdate(time)
    [(_person, days)] = open_sheets([employee], today - 2 * ONE_DAY, today + ONE_DAY, from_the_beginning=True)
    return next((day for day in days if day.opens <= minute_of(time) < day.closes), None)
