"""Turns clocks' records into punches, or says why one is kept aside."""

from collections import defaultdict
from collections.abc import Collection, Sequence
from datetime import date, datetime, timedelta

from django.contrib.auth.models import User
from django.db import transaction
from django.db.models import Max, Min, QuerySet
from django.utils import timezone

from attendance.models import ClockRecord, Punch
from attendance.punches.storing import store_punches
from attendance.rules.days import MARGIN
from attendance.rules.minutes import ONE_DAY, minute_at, moment_of
from officeportal.company import access
from officeportal.company.models import Employee
from officeportal.company.numbers import holders_of
from officeportal.core.errors import PortalError
from officeportal.core.notation import last_of_month

# No clock is exact, and a punch from one that is a little fast arrives before its own time.
TOLERANCE = timedelta(minutes=5)
_AT_ONCE = 5000

Status = ClockRecord.Status


def kept_aside() -> QuerySet[ClockRecord]:
    return ClockRecord.objects.filter(is_kept_aside=True)


def dated(records: QuerySet[ClockRecord], first: date, last: date) -> QuerySet[ClockRecord]:
    return records.filter(time__gte=moment_of(minute_at(first)), time__lt=moment_of(minute_at(last + ONE_DAY)))


def set_status(record: ClockRecord, status: Status) -> None:
    record.status, record.is_kept_aside = status, status not in (Status.COUNTED, Status.DISMISSED)


def _works_around(person: Employee, first: datetime, last: datetime) -> bool:
    """A shift may cross the midnight at either end of employment."""
    return person.is_employed_between(timezone.localdate(first) - ONE_DAY, timezone.localdate(last) + ONE_DAY)


def count(actor: User, records: Sequence[ClockRecord]) -> None:
    """Stores the punches that it can, and sets each record's person and status, which the caller saves."""
    holders = holders_of({record.number for record in records})
    placed, rows = [], []
    for record in records:
        assert record.time
        # One that waited only for its month stays its person's, whoever has the number by now.
        if not (record.status == Status.CLOSED and record.employee_id):
            people = holders[record.number]
            record.employee_id = people[0].pk if len(people) == 1 else None
            if len(people) != 1:
                set_status(record, Status.AMBIGUOUS if people else Status.UNKNOWN)
                continue
            # A leaver's number is often given to a newcomer on the clock before it is in the portal.
            if not _works_around(people[0], record.time, record.time):
                set_status(record, Status.NOT_EMPLOYED)
                continue
        assert record.employee_id
        placed.append(record)
        rows.append((record.employee_id, record.time))
    for record, outcome in zip(placed, store_punches(actor, rows, Punch.Source.CLOCK, TOLERANCE), strict=True):
        if isinstance(outcome, PortalError):
            set_status(record, Status.CLOSED if outcome.kind == "conflict" else Status.FUTURE)
        else:
            set_status(record, Status.COUNTED)


def count_stored(actor: User, records: QuerySet[ClockRecord]) -> int:
    """Tries them again, and gives how many now count."""
    statuses = dict(records.order_by("number", "time").values_list("pk", "status"))
    keys, counted = list(statuses), 0
    for first in range(0, len(keys), _AT_ONCE):
        # By key alone: with a list of numbers too, SQLite would try every pair of the two.
        loaded = ClockRecord.objects.filter(pk__in=keys[first : first + _AT_ONCE])
        part = [record for record in loaded if record.status == statuses[record.pk]]
        before = [(record.status, record.employee_id) for record in part]
        count(actor, part)
        changes = defaultdict(list)
        for record, earlier in zip(part, before, strict=True):
            if (record.status, record.employee_id) != earlier:
                changes[record.status, record.is_kept_aside, record.employee_id].append(record.pk)
        for (status, is_aside, person), changed in changes.items():
            ClockRecord.objects.filter(pk__in=changed).update(status=status, is_kept_aside=is_aside, employee=person)
        counted += sum(record.status == Status.COUNTED for record in part)
    return counted


def count_waiting(actor: User, people: Collection[Employee] | None = None) -> None:
    """Counts what has waited for its number to be someone's: one of these people's, or anyone's."""
    access.require_hr(actor)
    waiting, wanted = kept_aside().filter(status__in=ClockRecord.WAITING), {each.pk for each in people or ()}
    runs = list(waiting.values_list("number", "employee").annotate(Min("time"), Max("time")))
    for start in range(0, len(runs), _AT_ONCE):
        part = runs[start : start + _AT_ONCE]
        holders = holders_of({run[0] for run in part})
        numbers = {
            number
            for number, tried, first, last in part
            if len(found := holders[number]) == 1
            and (people is None or found[0].pk in wanted)
            and (found[0].pk != tried or _works_around(found[0], first, last))
        }
        if numbers:
            with transaction.atomic():
                count_stored(actor, waiting.filter(number__in=numbers))


def count_reopened(actor: User, month: date) -> int:
    """A month's first and last days own some punches of the dates beside them."""
    held = kept_aside().filter(status=Status.CLOSED)
    return count_stored(actor, dated(held, month - MARGIN, last_of_month(month) + MARGIN))
