"""Clocking in through the portal."""

from dataclasses import dataclass
from datetime import date, datetime, timedelta

from django.conf import settings
from django.contrib.auth.models import User
from django.db import transaction
from django.utils import timezone
from django.utils.translation import gettext as _

from attendance import wording
from attendance.closing.guards import lock_clock
from attendance.models import Punch, PunchPlace
from attendance.punches.places import tell_of_field_punch
from attendance.punches.storing import require_allowed
from attendance.punches.whereabouts import Whereabouts, ever_needs_site, place_of
from attendance.reports.months import this_month
from attendance.reports.sheets import open_sheets
from attendance.rules.days import MARGIN
from attendance.rules.minutes import ONE_DAY, minute_of
from attendance.rules.results import Day
from officeportal.company import access, directory
from officeportal.company.models import Employee
from officeportal.core.addresses import is_in_networks
from officeportal.core.context import caller_address
from officeportal.core.errors import PortalError

_REPEAT = timedelta(minutes=1)


@dataclass(frozen=True)
class RecordedPunch:
    punch: Punch
    repeated: bool
    # None for a punch that belongs to a day outside employment.
    day: Day | None
    # None if it could have been made anywhere.
    place: PunchPlace | None = None

    @property
    def work_date(self) -> date:
        return self.day.date if self.day else timezone.localdate(self.punch.time)

    @property
    def is_out(self) -> bool:
        return any(each.punch_out == minute_of(self.punch.time) for each in self.day.checks) if self.day else False

    @property
    def late_minutes(self) -> int:
        """Those of the span that the punch belongs to. Lateness that counts as absence is told too."""
        minute = minute_of(self.punch.time)
        begun = [each for each in self.day.checks if (each.punch_in or minute + 1) <= minute] if self.day else []
        return begun[-1].late_minutes + begun[-1].absent_late_minutes if begun else 0

    @property
    def note(self) -> str:
        """How a punch counts that has no clock-in before it, and may not be what the person meant."""
        if self.day is None:
            return ""
        minute, checks = minute_of(self.punch.time), self.day.checks
        if any(each.in_for_now for each in checks):
            return _("Punch again on leaving. Alone, this punch would count as a clock-out with no clock-in.")
        if not (lone := next((each for each in checks if each.punch_out == minute and each.missing_in), None)):
            return ""
        times = {"due": wording.clock(self.day, lone.due_in)}
        if coming := [each.due_in for each in checks if each.due_in and each.due_in > minute]:
            return _("The clock-in due at %(due)s is missing. The one due at %(next)s needs a punch of its own.") % (
                times | {"next": wording.clock(self.day, coming[0])}
            )
        return _("The clock-in due at %(due)s is missing. If it was forgotten, request a correction.") % times


def _require_office_network() -> None:
    if not settings.CLOCK_IN_ENABLED:
        raise PortalError(_("Clocking in through the portal is switched off. Use the time clock."), "forbidden")
    if settings.CLOCK_IN_NETWORKS and not is_in_networks(caller_address.get() or "", settings.CLOCK_IN_NETWORKS):
        raise PortalError(
            _("You can clock in only from the office network. Connect to it, or request a correction."), "forbidden"
        )


def clock_in(
    actor: User, reference: str | None, arrived_at: datetime | None = None, whereabouts: Whereabouts | None = None
) -> RecordedPunch:
    """The punch has the time at which the call arrived, so nobody is late for having waited behind a long write."""
    now = (arrived_at or timezone.now()).replace(microsecond=0)
    employee = directory.find_employee(reference) if reference else directory.own_employee(actor)
    if not access.is_self(actor, employee):
        access.require_hr(actor)
    _require_office_network()
    if not employee.is_employed_on(timezone.localdate(now)) and _day_of(employee, now) is None:
        raise PortalError(_("%(person)s is not employed today, so cannot clock in.") % {"person": employee})
    place, work_date = None, timezone.localdate(now)
    # Where HR is says nothing of the person for whom they punch.
    if access.is_self(actor, employee) and ever_needs_site(employee):
        work_date = day.date if (day := _day_of(employee, now)) else work_date
        place = place_of(employee, work_date, caller_address.get() or "", whereabouts or Whereabouts())
    punch, repeated = _punch_once(actor, employee, now, place, work_date)
    if repeated:
        place = PunchPlace.objects.filter(punch=punch).first()
    return RecordedPunch(punch, repeated, _day_of(employee, punch.time), place)


@transaction.atomic
def _punch_once(
    actor: User, employee: Employee, now: datetime, place: PunchPlace | None, work_date: date
) -> tuple[Punch, bool]:
    lock_clock(employee.pk)
    near = Punch.objects.filter(employee=employee, time__gt=now - _REPEAT, time__lt=now + _REPEAT)
    if recent := near.order_by("time").last():
        return recent, True
    punch = Punch(employee=employee, time=now, source=Punch.Source.PORTAL)
    # This month cannot be closed, and asking would wait for the closing of another.
    if not _is_in_this_month(employee, now):
        require_allowed([punch])
    punch.save_as(actor)
    if place:
        place.punch = punch
        place.save(force_insert=True)
        if place.is_field:
            tell_of_field_punch(actor, place, work_date)
    return punch, False


def _is_in_this_month(employee: Employee, time: datetime) -> bool:
    first = this_month()
    if timezone.localdate(time) - MARGIN >= first:
        return True
    day = _day_of(employee, time)
    return day is not None and day.date >= first


def _day_of(employee: Employee, time: datetime) -> Day | None:
    today = timezone.localdate(time)
    [(_person, days)] = open_sheets([employee], today - 2 * ONE_DAY, today + ONE_DAY, from_the_beginning=True)
    return next((day for day in days if day.opens <= minute_of(time) < day.closes), None)
