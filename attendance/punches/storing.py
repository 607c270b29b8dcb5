"""Writes to punches: the admin's, a file's and a clock's."""

from collections import defaultdict
from collections.abc import Collection, Sequence
from datetime import date, datetime, timedelta

from django.contrib.auth.models import User
from django.db import connection, transaction
from django.utils import timezone
from django.utils.translation import gettext as _

from attendance.bulk import NotedOutcome, Outcome, keep_first_version
from attendance.closing.guards import ClosedMonths, lock_people, refusal
from attendance.models import ClosedSheet, Punch
from attendance.reports.facts import rows_of
from attendance.rules.minutes import ONE_DAY, date_of, minute_of
from officeportal.company import access
from officeportal.company.models import Employee
from officeportal.core.errors import PortalError, validate
from officeportal.core.intervals import Span
from officeportal.core.notation import format_moment, last_of_month


class _Gate:
    """Says why a punch cannot be added or removed, if it cannot."""

    def __init__(self, people: Collection[int], ahead: timedelta = timedelta()) -> None:
        self.latest = timezone.now() + ahead
        self.months = ClosedMonths().months
        self.windows: dict[int, dict[date, Span]] = defaultdict(dict)
        stored = rows_of(ClosedSheet, people).values_list("employee", "month", "opens", "closes")
        for person, month, opens, closes in stored if self.months else ():
            self.windows[person][month] = opens, closes

    def refusal(self, person: int, time: datetime) -> PortalError | None:
        if time > self.latest:
            return PortalError(_("%(time)s is in the future.") % {"time": format_moment(time)})
        month = self.months and self._closed_month(self.windows[person], minute_of(time))
        return refusal(month) if month else None

    def _closed_month(self, windows: dict[date, Span], minute: int) -> date | None:
        """A punch counts in the month of the day that owns it, which near midnight is not that of its date."""
        day = date_of(minute)
        for month in {(day + step * ONE_DAY).replace(day=1) for step in (-2, 1)} & windows.keys():
            if windows[month][0] <= minute < windows[month][1]:
                return month
        month = day.replace(day=1)
        at_an_edge = month in windows and (day <= month + ONE_DAY or day == last_of_month(month))
        return month if month in self.months and not at_an_edge else None


def require_allowed(punches: list[Punch]) -> None:
    gate = _Gate([punch.employee_id for punch in punches])
    for punch in punches:
        if error := gate.refusal(punch.employee_id, punch.time):
            raise error


@transaction.atomic
def save_punch(actor: User, punch: Punch) -> None:
    access.require_hr(actor)
    validate(punch)
    former = list(Punch.objects.filter(pk=punch.pk))
    lock_people([each.employee_id for each in (punch, *former)])
    require_allowed([punch, *former])
    keep_first_version(former)
    if any((each.employee_id, each.time) != (punch.employee_id, punch.time) for each in former):
        punch.source = Punch.Source.ADMIN
    punch.save()


@transaction.atomic
def delete_punch(actor: User, punch: Punch) -> None:
    access.require_hr(actor)
    lock_people([punch.employee_id])
    require_allowed([punch])
    punch.delete()


@transaction.atomic
def store_punches(
    actor: User, rows: Sequence[tuple[int, datetime]], source: str, ahead: timedelta = timedelta()
) -> list[Outcome]:
    """Adds those that are new, but none that HR has moved or deleted.

    A row is an employee's key and a moment, which may be up to `ahead` in the future.
    """
    access.require_hr(actor)
    if not rows:
        return []
    people = {person for person, _time in rows}
    lock_people(people)
    gate = _Gate(people, ahead)
    window = min(time for _person, time in rows), max(time for _person, time in rows)
    stored = rows_of(Punch, people).filter(time__range=window).values_list("employee", "time")
    known = {(person, time.timestamp()) for person, time in stored.iterator()}
    removed = _RemovedPunches(*window)
    outcomes: list[Outcome] = []
    for person, time in rows:
        if (key := (person, time.timestamp())) in known:
            outcomes.append("unchanged")
        elif earlier := removed.find(*key):
            outcomes.append(_left_out(time, *earlier))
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
            (  # type: ignore[arg-type]  # Both drivers take any iterable.
                (person, adapt(time), str(source))
                for (person, time), outcome in zip(rows, outcomes, strict=True)
                if outcome == "created"
            ),
        )
    return outcomes


def with_known_seconds(pairs: Sequence[tuple[int, datetime]]) -> list[tuple[int, datetime]]:
    """A report's 08:02 is the 08:02:37 that the clock has sent or logged, even if HR has deleted that since.

    `_RemovedPunches` covers the other order, in which the report came first.
    """
    people, moments = {person for person, _moment in pairs}, [moment for _person, moment in pairs]
    window = min(moments), max(moments) + timedelta(minutes=1)
    known = {
        (person, minute_of(moment)): moment
        for rows in (Punch.history.all(), rows_of(Punch, people))
        for person, moment in rows.filter(time__range=window).values_list("employee", "time").iterator()
    }
    return [
        (person, moment if moment.second else known.get((person, minute_of(moment)), moment))
        for person, moment in pairs
    ]


class _RemovedPunches:
    """Each earlier person and moment of the punches that HR has changed, with the punch as it is now."""

    def __init__(self, first: datetime, last: datetime) -> None:
        changed = Punch.history.exclude(history_type="+").values("id")
        versions = Punch.history.filter(time__range=(first.replace(second=0, microsecond=0), last), id__in=changed)
        people = Employee.objects.filter(pk__in=versions.values("employee")).in_bulk()
        today = Punch.objects.filter(pk__in=versions.values("id")).select_related("employee").in_bulk()
        self.moments: dict[tuple[int, float], tuple[Employee, Punch | None]] = {}
        self.minutes: dict[tuple[int, float], tuple[Employee, Punch | None]] = {}
        for key, person, time, source in versions.values_list("id", "employee", "time", "source"):
            if person in people:
                # A report's 08:02 stands for the clock's 08:02:37 too. A time that HR typed stands for no real punch.
                is_rounded = time.timestamp() % 60 == 0 and source != Punch.Source.ADMIN
                found = self.minutes if is_rounded else self.moments
                found[person, time.timestamp()] = people[person], today.get(key)

    def find(self, person: int, timestamp: float) -> tuple[Employee, Punch | None] | None:
        return self.moments.get((person, timestamp)) or self.minutes.get((person, timestamp - timestamp % 60))


def _left_out(time: datetime, person: Employee, today: Punch | None) -> NotedOutcome:
    if today:
        message = _("%(person)s: the punch at %(time)s was corrected in the portal, to %(punch)s.")
    else:
        message = _("%(person)s: the punch at %(time)s was deleted in the portal.")
    now = today and (format_moment(today.time) if today.employee == person else today)
    return NotedOutcome("unchanged", message % {"person": person, "time": format_moment(time), "punch": now})
