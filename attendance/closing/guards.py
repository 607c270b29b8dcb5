"""Keeps writes out of closed months, and out of each other's way. Call these inside the write's transaction."""

from collections.abc import Iterable
from datetime import date

from django.db import connection
from django.utils.translation import gettext as _

from attendance.models import ClosedMonth
from officeportal.company.models import Employee
from officeportal.core.database.rehearsal import is_rehearsal
from officeportal.core.errors import PortalError

_LOCK_ID = 7090_0001
_REMINDERS_LOCK_ID = 7090_0014


def _needs_locks() -> bool:
    """A transaction on SQLite already holds the only write lock."""
    return connection.vendor == "postgresql" and not is_rehearsal.get()


def lock_months(*, alone: bool) -> None:
    """Writers share the lock and closing takes it alone, so no write slips in between its count and its record."""
    if _needs_locks():
        with connection.cursor() as cursor:
            cursor.execute(f"SELECT pg_advisory_xact_lock{'' if alone else '_shared'}(%s)", [_LOCK_ID])


def lock_people(people: Iterable[int]) -> None:
    """One write at a time for each person, so that two cannot both pass a check that only one should."""
    lock_months(alone=False)
    if _needs_locks():
        list(Employee.objects.filter(pk__in=people).order_by("pk").select_for_update(no_key=True).values_list("pk"))


def lock_clock(person: int) -> None:
    """One clock-in at a time for each person. Not `lock_people`, which an import holds for as long as it runs."""
    if _needs_locks():
        with connection.cursor() as cursor:
            cursor.execute("SELECT pg_advisory_xact_lock(%s, %s)", [_LOCK_ID, person % 2**31])


def lock_reminders() -> None:
    """One sending at a time, so that the second sees whom the first has told."""
    if _needs_locks():
        with connection.cursor() as cursor:
            cursor.execute("SELECT pg_advisory_xact_lock(%s)", [_REMINDERS_LOCK_ID])


def closed_months() -> set[date]:
    return set(ClosedMonth.objects.filter(is_closed=True).values_list("month", flat=True))


def refusal(month: date) -> PortalError:
    return PortalError(
        _("%(month)s is closed, so nothing in it can change. HR can reopen it in the admin.")
        % {"month": f"{month:%Y-%m}"},
        "conflict",
    )


def why_closed(months: set[date], dates: Iterable[date]) -> PortalError | None:
    touched = months.intersection(day.replace(day=1) for day in dates)
    return refusal(min(touched)) if touched else None


class ClosedMonths:
    """The closed months, which stay as they are until the transaction ends."""

    def __init__(self) -> None:
        lock_months(alone=False)
        self.months = closed_months()

    def require_open(self, dates: Iterable[date]) -> None:
        if self.months and (error := why_closed(self.months, dates)):
            raise error
