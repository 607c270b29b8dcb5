"""Closing a month, which stores its results, and reopening it."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from datetime import date

from django.contrib.auth.models import User
from django.db import transaction
from django.utils import timezone
from django.utils.translation import gettext as _

from attendance.clocks.counting import count_reopened
from attendance.closing.day_requests import pending_in
from attendance.closing.guards import closed_months, lock_months
from attendance.closing.open_items import OpenItems, OpenTopic, in_words, open_items
from attendance.closing.reminders import end_reminders
from attendance.models import ClosedMonth, ClosedSheet, Request
from attendance.reports.sheets import PersonMonth, open_months
from attendance.requests import approval
from attendance.rules.figures import Figures
from attendance.rules.minutes import minute_of
from officeportal.company import access, transfers
from officeportal.company.models import Employee
from officeportal.core.errors import PortalError
from officeportal.core.notation import last_of_month


@dataclass(frozen=True)
class Closing:
    people: list[tuple[Employee, Figures]]
    rejected: list[Request]
    was_closed: bool
    still_open: list[OpenTopic] = field(default_factory=list)

    @property
    def totals(self) -> Figures:
        return Figures.total([figures for _person, figures in self.people])


class RequestsPending(PortalError):
    """Its message is for those who call the tool. A form words its own advice, and lists `still_open`."""

    def __init__(self, items: OpenItems) -> None:
        self.still_open = items.summary()
        cause = _("%(month)s has %(count)d pending requests (%(ids)s). Decide them first, or use force to reject them.")
        ids = ", ".join(str(each.request.pk) for each in items.pending[:20])
        lines = [cause % {"month": f"{items.month:%Y-%m}", "count": len(items.pending), "ids": ids}]
        details = {"stillOpen": [topic._asdict() for topic in self.still_open]}
        super().__init__("\n".join([*lines, *in_words(self.still_open)]), "conflict", details)


@transaction.atomic
def close_month(actor: User, month: date, *, force: bool = False, newest_seen: int | None = None) -> Closing:
    """Closing a closed month again changes nothing. `newest_seen` is the last pending request that a form listed."""
    access.require_hr(actor)
    lock_months(alone=True)
    if month in closed_months():
        items = open_items(actor, month)
        return Closing(items.rows, [], was_closed=True, still_open=items.summary())
    if last_of_month(month) >= timezone.localdate():
        raise PortalError(_("%(month)s is not over yet, so it cannot be closed.") % {"month": f"{month:%Y-%m}"})
    dated = pending_in(month)
    if dated and not force:
        raise RequestsPending(open_items(actor, month))
    if newest_seen is not None and any(each.request.pk > newest_seen for each in dated):
        message = _("More requests have been filed since you saw the list. Check it, then close again.")
        raise PortalError(message, "conflict")
    # What is pending counts in no figure, so the results are the same before and after it is rejected.
    people = transfers.as_in_month(list(Employee.objects.select_related("department")), month)
    stored: list[ClosedSheet] = []
    items = OpenItems(month, _final_months(people, month, stored), dated)
    still_open = items.summary()
    rejected = [approval.reject_in_month(actor, each.request, month) for each in dated]
    ClosedSheet.objects.bulk_create(stored, batch_size=500)
    record = ClosedMonth.objects.filter(month=month).first() or ClosedMonth(month=month)
    record.keep_leave_types()
    _record(actor, record, is_closed=True)
    end_reminders(month)
    return Closing(items.rows, rejected, was_closed=False, still_open=still_open)


def _final_months(people: list[Employee], month: date, stored: list[ClosedSheet]) -> Iterator[PersonMonth]:
    """Adds each one's sheet to `stored` on the way, which saves working the days out twice."""
    now = minute_of(timezone.now())
    for person, days, figures in open_months(people, month):
        if not days[-1].is_over or any(end > now for _start, end in days[-1].approved_overtime):
            raise PortalError(
                _("%(month)s is not over yet: %(person)s is still working its last day.")
                % {"month": f"{month:%Y-%m}", "person": person}
            )
        stored.append(ClosedSheet.of(person, days, figures))
        yield person, days, figures


def _record(actor: User, record: ClosedMonth, *, is_closed: bool) -> None:
    record.is_closed, record.changed_at, record.changed_by = is_closed, timezone.now(), access.stored(actor)
    record.save_as(actor)


@transaction.atomic
def reopen_month(actor: User, month: date) -> int:
    """Gives how many punches now count that clocks had sent while it was closed."""
    access.require_hr(actor)
    lock_months(alone=True)
    for record in ClosedMonth.objects.filter(month=month, is_closed=True):
        ClosedSheet.objects.filter(month=month).delete()
        _record(actor, record, is_closed=False)
    return count_reopened(actor, month)
