"""Which department someone is in on a date. `Employee.department` is today's, and follows their transfers."""

from collections import defaultdict
from collections.abc import Collection, Iterator, Sequence
from copy import copy
from dataclasses import dataclass, field
from datetime import date, time
from functools import partial
from typing import cast

from django.contrib.auth.models import User
from django.db import transaction
from django.db.models import Q, QuerySet
from django.utils import timezone
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy
from simple_history.utils import bulk_create_with_history, bulk_update_with_history

from officeportal.company import access, directory
from officeportal.company.models import Department, Employee, Transfer
from officeportal.company.signals import transferring
from officeportal.core.errors import PortalError, validate
from officeportal.core.jobs.registry import daily_at, job
from officeportal.core.notation import last_of_month

_BATCH = 500


@dataclass(frozen=True)
class Timeline:
    """One person's departments: the first, and the one from the date of each transfer on."""

    first: Department | None
    moves: dict[date, Department | None] = field(default_factory=dict)

    def on(self, day: date) -> Department | None:
        start = max((start for start in self.moves if start <= day), default=None)
        return self.moves[start] if start else self.first

    def in_month(self, employee: Employee, month: date) -> Department | None:
        """A month belongs to the department of the last day in it on which they were employed."""
        last = last_of_month(month)
        ends = [min(left, last) for hired, left in employee.periods if hired <= last and month <= left]
        return self.on(max(ends, default=last))

    def moved(self, day: date, department: Department | None) -> "Timeline":
        return Timeline(self.first, self.moves | {day: department})

    def without(self, day: date) -> "Timeline":
        return Timeline(self.first, {start: each for start, each in self.moves.items() if start != day})

    def corrected(self, department: Department | None) -> "Timeline":
        """They have been in it all along. Transfers that are still to come stay."""
        today = timezone.localdate()
        return Timeline(department, {start: each for start, each in self.moves.items() if start > today})

    @property
    def steps(self) -> dict[date, tuple[Department | None, Department | None]]:
        """From where to where, in order. A move to the department that they are in already is none."""
        steps, origin = {}, self.first
        for day in sorted(self.moves):
            if self.moves[day] != origin:
                steps[day], origin = (origin, self.moves[day]), self.moves[day]
        return steps


def step_text(day: date, origin: Department | None, destination: Department | None) -> str:
    return _("transfer on %(date)s: %(origin)s → %(destination)s") % {
        "date": day,
        "origin": origin or "—",
        "destination": destination or "—",
    }


def load_timelines(people: Collection[Employee]) -> dict[int, Timeline]:
    """Of those who have a transfer."""
    keys = {person.pk for person in people}
    rows = Transfer.objects.filter(employee__in=keys) if len(keys) <= _BATCH else Transfer.objects.all()
    moves = list(rows.order_by("date").values_list("employee", "date", "origin", "destination"))
    departments: dict[int | None, Department] = Department.objects.in_bulk() if moves else {}
    timelines: dict[int, Timeline] = {}
    for person, day, origin, destination in moves:
        if person in keys:
            timelines.setdefault(person, Timeline(departments.get(origin))).moves[day] = departments.get(destination)
    return timelines


def timeline_of(employee: Employee) -> Timeline:
    return load_timelines([employee]).get(employee.pk) or Timeline(employee.department)


def transferred(people: QuerySet[Employee]) -> QuerySet[Employee]:
    return people.filter(pk__in=Transfer.objects.values("employee"))


def ever_in(people: QuerySet[Employee], departments: Collection[int]) -> QuerySet[Employee]:
    """Narrows people to those who are, were or will be in one of these departments."""
    moves = Transfer.objects.filter(Q(origin__in=departments) | Q(destination__in=departments))
    return people.filter(Q(department__in=departments) | Q(pk__in=moves.values("employee")))


def days_in_department(path: str, dates: Sequence[date]) -> Iterator[tuple[Employee, list[date]]]:
    """All who were ever in it or under it, each with those of these dates on which they are, employed or not."""
    under = set(directory.departments_under(path))
    people = list(ever_in(Employee.objects.select_related("department"), [each.pk for each in under]))
    timelines = load_timelines(people)
    for person in people:
        timeline = timelines.get(person.pk)
        yield person, [day for day in dates if not timeline or timeline.on(day) in under]


def as_in_month(
    people: Collection[Employee], month: date, timelines: dict[int, Timeline] | None = None
) -> list[Employee]:
    """Each with the department that the month belongs to. For showing, never for saving."""
    timelines = load_timelines(people) if timelines is None else timelines
    known = []
    for person in people:
        if timeline := timelines.get(person.pk):
            person = copy(person)
            person.department = timeline.in_month(person, month)
        known.append(person)
    return known


@dataclass(frozen=True, eq=False)
class Move:
    """A change to someone's timeline."""

    employee: Employee
    before: Timeline
    after: Timeline

    @property
    def notes(self) -> list[str]:
        """The transfers that it takes away and adds."""
        before, after = self.before.steps, self.after.steps
        gone = [step_text(day, *step) for day, step in before.items() if day not in after]
        return [
            *(_("removed %(transfer)s") % {"transfer": text} for text in gone),
            *(step_text(day, *step) for day, step in after.items() if before.get(day) != step),
        ]


def refusals_of(moves: Sequence[Move]) -> dict[Move, PortalError]:
    refusals: dict[Move, PortalError] = {}
    for _receiver, answer in transferring.send(Transfer, moves=moves) if moves else ():
        refusals |= cast(dict[Move, PortalError], answer)
    return refusals


def store_moves(actor: User, moves: Sequence[Move]) -> None:
    """The people's sign-ins must be locked, as `save_employees` has them."""
    stored: dict[int, dict[date, Transfer]] = defaultdict(dict)
    for row in Transfer.objects.filter(employee__in=[move.employee.pk for move in moves]):
        stored[row.employee_id][row.date] = row
    new: list[Transfer] = []
    changed: list[Transfer] = []
    for move in moves:
        rows, before = stored[move.employee.pk], move.before.steps
        for day, step in move.after.steps.items():
            row = rows.pop(day) if day in rows else Transfer(employee=move.employee, date=day)
            if before.get(day) != step:
                row.origin, row.destination = step
                (changed if row.pk else new).append(row)
        for row in rows.values():
            row.delete_as(actor)
    author = access.stored(actor)
    if new:
        bulk_create_with_history(new, Transfer, _BATCH, default_user=author)
    if changed:
        bulk_update_with_history(changed, Transfer, ["origin", "destination"], _BATCH, default_user=author)


def locked_employees(keys: Collection[int]) -> list[Employee]:
    """Read once no other save of them is under way."""
    people = Employee.objects.filter(pk__in=keys)
    list(User.objects.filter(pk__in=people.values("user")).order_by("pk").select_for_update(no_key=True).values("pk"))
    return list(people.select_related("department"))


@transaction.atomic
def save_transfer(actor: User, transfer: Transfer) -> None:
    """Changes a stored transfer's date or destination. `save_employees` adds one."""
    access.require_hr(actor)
    validate(transfer)
    [employee] = locked_employees([transfer.employee_id])
    before = timeline_of(employee)
    rows = Transfer.objects.filter(pk=transfer.pk, employee=employee)
    if (stored := rows.first()) is None:
        raise PortalError(_("This transfer has been deleted."), "not_found")
    after = before.without(stored.date).moved(transfer.date, transfer.destination)
    if transfer.date not in after.steps:
        message = _("%(person)s is already in that department on %(date)s. To take the transfer back, delete it.")
        raise PortalError(message % {"person": employee, "date": transfer.date})
    # So that the row, and its history, go with the new date.
    rows.update(date=transfer.date)
    _apply(actor, Move(employee, before, after))


@transaction.atomic
def delete_transfer(actor: User, transfer: Transfer) -> None:
    access.require_hr(actor)
    [employee] = locked_employees([transfer.employee_id])
    before = timeline_of(employee)
    _apply(actor, Move(employee, before, before.without(transfer.date)))


def _apply(actor: User, move: Move) -> None:
    if refusal := refusals_of([move]).get(move):
        raise refusal
    store_moves(actor, [move])
    if notes := move.notes:
        move.employee.department = move.after.on(timezone.localdate())
        move.employee.explain_change("; ".join(notes))
        _store_departments(actor, [move.employee])


def _store_departments(actor: User, people: list[Employee]) -> None:
    bulk_update_with_history(people, Employee, ["department"], _BATCH, default_user=access.stored(actor))


def _overdue(people: Collection[Employee]) -> list[Employee]:
    """Those whose stored department is not today's, each with today's."""
    timelines, today, overdue = load_timelines(people), timezone.localdate(), []
    for person in people:
        if (timeline := timelines.get(person.pk)) and (department := timeline.on(today)) != person.department:
            person.department = department
            overdue.append(person)
    return overdue


@job("transfers", gettext_lazy("Apply the day's transfers"), next_run=partial(daily_at, time()))
def apply_due_transfers() -> None:
    """For the directory. Reports read the transfers themselves, so no figure waits for this."""
    if keys := [person.pk for person in _overdue(list(transferred(Employee.objects.select_related("department"))))]:
        with transaction.atomic():
            people = _overdue(locked_employees(keys))
            for person in people:
                person.explain_change(_("A transfer took effect."))
            _store_departments(access.operator(), people)
