"""Whether a change of schedule that holds from a date on would reach into someone's closed months."""

from collections import defaultdict
from collections.abc import Collection, Iterable
from datetime import date

from django.utils.translation import gettext as _

from attendance.closing.guards import ClosedMonths, refusal
from attendance.models import ClosedSheet, GroupMembership, ShiftAssignment
from attendance.reports.facts import load_schedules, rows_of
from attendance.rules.minutes import ONE_DAY
from attendance.rules.schedule import Schedule
from officeportal.company.models import Employee
from officeportal.core.errors import PortalError


class ClosedDays:
    def __init__(self, people: Collection[int]) -> None:
        self._spans: dict[int, list[tuple[date, date]]] = defaultdict(list)
        # The last day of a closed month that left a cycle of hours for an open month to settle, and its kind.
        self.unsettled: dict[int, list[tuple[date, str]]] = defaultdict(list)
        if not (closed := ClosedMonths().months):
            return
        stored = rows_of(ClosedSheet, people).order_by("month")
        for person, first, last, cycle in stored.values_list("employee", "first_day", "last_day", "unsettled_cycle"):
            self._spans[person].append((first, last))
            if cycle and last + ONE_DAY not in closed:
                self.unsettled[person].append((last, cycle))

    def why_reached(self, person: int, start: date, starts: Iterable[date]) -> PortalError | None:
        """A usual shift or a group holds from its start until the next of the other starts."""
        until = min((other for other in starts if other > start), default=date.max)
        return next((refusal(first) for first, last in self._spans[person] if start <= last and first < until), None)

    def why_cycle_lost(self, person: Employee, schedule: Schedule) -> PortalError | None:
        """A cycle that now ends with a closed month would never have its excess paid."""
        for last, cycle in self.unsettled.get(person.pk, ()):
            if schedule.cycle_on(last + ONE_DAY) != cycle:
                return PortalError(
                    _(
                        "This would end the hours cycle of %(person)s in %(month)s, which is closed, so its overtime "
                        "could not be settled. HR can reopen that month in the admin."
                    )
                    % {"person": person, "month": f"{last:%Y-%m}"},
                    "conflict",
                )
        return None


def require_open_from_start(row: GroupMembership | ShiftAssignment) -> None:
    """Refuses a row that holds in a closed month, given the person's other rows of its kind."""
    person = row.employee_id
    others = type(row).objects.filter(employee=person).exclude(pk=row.pk)
    starts = [start or date.min for start in others.values_list("start_date", flat=True)]
    if error := ClosedDays([person]).why_reached(person, row.start_date or date.min, starts):
        raise error


def refuse_lost_cycles(people: Collection[Employee]) -> None:
    """Checks what is stored."""
    closed = ClosedDays([person.pk for person in people])
    if waiting := [person for person in people if person.pk in closed.unsettled]:
        anyday = closed.unsettled[waiting[0].pk][0][0]
        schedules = load_schedules(waiting, anyday, anyday)
        for person in waiting:
            if error := closed.why_cycle_lost(person, schedules[person.pk]):
                raise error
