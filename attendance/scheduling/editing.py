"""Changes to the rota by hand, by HR or by a manager for those below them. Each is all or nothing."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, field
from datetime import date
from typing import Literal, NamedTuple

from django.contrib.auth.models import User
from django.db import transaction
from django.utils.translation import gettext as _

from attendance.bulk import delete_with_history, keep_first_version
from attendance.closing.guards import ClosedMonths, lock_people
from attendance.models import RotaEntry, Shift
from attendance.reports.days import date_range
from attendance.reports.facts import load_schedules, rows_of, shift_rules
from attendance.rules.groups import NoShift, Plan, read_day
from attendance.rules.schedule import Schedule
from attendance.rules.shifts import ShiftRule
from attendance.scheduling.notices import DayChange, tell_of_changes
from attendance.scheduling.overlaps import why_overlapping
from attendance.scheduling.request_effects import amounts_requested, warnings_since
from attendance.scheduling.rota import upsert_entries
from attendance.scheduling.shifts import ensure_shift, find_shift
from attendance.wording import plan_name
from officeportal.company import access, directory, transfers
from officeportal.company.models import Employee
from officeportal.core.errors import PortalError
from officeportal.core.notation import dates_between, plain

MOST_DAYS = 20_000
_CLEARING_WORDS = ("clear", "清除")

# What a day of the rota is to hold. With no entry, the pattern or the usual shift holds.
Entry = Plan | Literal["clear"]
PersonDay = tuple[int, date]


class CellEdit(NamedTuple):
    """A cell of the grid. `entry` is a `plan_key` or "clear", and `seen` the `cell_version` that it replaces."""

    person: int
    day: date
    entry: str
    seen: str


@dataclass
class RotaOutcome:
    # The days that now hold something else, by person and date.
    days: list[tuple[Employee, DayChange]] = field(default_factory=list)
    warnings: list[str] = field(default_factory=list)


def plan_key(plan: Plan) -> str:
    """The same in every language."""
    if isinstance(plan, ShiftRule):
        return f"shift:{plan.name}"
    return plan.value if plan else "rest"


def name_of_plan_key(key: str) -> str:
    """A day without a shift, in the reader's language. Anything else is a shift's name, and stays."""
    return next((plan_name(plan) for plan in (None, *NoShift) if plan_key(plan) == key), key)


def cell_version(schedule: Schedule, day: date) -> str:
    return ("" if day in schedule.rota else "=") + plan_key(schedule.plan_on(day))


def may_plan(actor: User) -> bool:
    return access.has_team(actor)


def require_planner(actor: User) -> None:
    if not may_plan(actor):
        raise PortalError(_("Only HR and managers have permission to plan the rota. Ask your manager."), "forbidden")


def plannable(actor: User, people: Collection[Employee]) -> set[int]:
    """The keys of those of these people whose rota the actor may change."""
    keys = {person.pk for person in people}
    if access.is_hr(actor):
        return keys
    return keys & set(access.visible_employees(actor).exclude(user=actor).values_list("pk", flat=True))


@transaction.atomic
def set_days(
    actor: User,
    shift: str,
    start: date,
    end: date | None,
    *,
    employees: Sequence[str] = (),
    department: str | None = None,
) -> RotaOutcome:
    """Gives people or a department a shift (by name or hours), rest or free hours. “clear” removes their entries."""
    require_planner(actor)
    if bool(employees) == bool(department):
        raise PortalError(_("Give either employeeIds or a department."))
    dates = dates_between(*date_range(start, end))
    if department:
        days, warnings = _days_of_department(actor, department, dates)
    else:
        days, warnings = dict.fromkeys(directory.find_employees(employees), dates), []
    edit = _Edit(actor, days)
    entry = _read_entry(actor, shift)
    outcome = edit.store({(person.pk, day): entry for person, own in days.items() for day in own})
    return RotaOutcome(outcome.days, warnings + outcome.warnings)


@transaction.atomic
def swap_days(actor: User, employees: Sequence[str], start: date, end: date | None) -> RotaOutcome:
    """Two people exchange what they have on these dates, whether the rota, a pattern or a usual shift gave it."""
    require_planner(actor)
    people = directory.find_employees(employees)
    if len(people) != 2:
        raise PortalError(_("A swap takes exactly two different people in employeeIds, and no department."))
    dates = dates_between(*date_range(start, end))
    edit = _Edit(actor, dict.fromkeys(people, dates))
    entries: dict[PersonDay, Entry] = {}
    for taker, giver in (people, people[::-1]):
        own, other = edit.schedules[taker.pk], edit.schedules[giver.pk]
        for day in dates:
            plan, underneath = other.plan_on(day), own.plan_without_rota(day)
            # No entry can say “unscheduled”, and nothing is due on a rest day either.
            if plan is NoShift.UNSCHEDULED and underneath is not plan:
                plan = None
            if plan != own.plan_on(day):
                entries[taker.pk, day] = "clear" if plan == underneath else plan
    return edit.store(entries)


@transaction.atomic
def save_cells(actor: User, cells: Sequence[CellEdit]) -> RotaOutcome:
    """Refused if one of them is no longer what the actor saw."""
    require_planner(actor)
    if not cells:
        return RotaOutcome()
    _require_within_limit(len(cells))
    people = Employee.objects.in_bulk({cell.person for cell in cells})
    days: dict[Employee, list[date]] = {person: [] for person in people.values()}
    for cell in cells:
        if cell.person not in people:
            raise PortalError(_("Someone on this page has been removed. Reload the page."), "not_found")
        days[people[cell.person]].append(cell.day)
    edit = _Edit(actor, days)
    plans: list[Plan] = [None, NoShift.FREE, *shift_rules().values()]
    known: dict[str, Entry] = {plan_key(plan): plan for plan in plans}
    known["clear"] = "clear"
    entries = {}
    for person, day, key, seen in cells:
        if key not in known:
            raise _unknown_shift(key.removeprefix("shift:"))
        schedule = edit.schedules[person]
        # What is there already may be this very save, whose answer was lost.
        if seen != cell_version(schedule, day) and schedule.rota.get(day, "clear") != known[key]:
            message = _("%(person)s on %(day)s was changed elsewhere meanwhile, so nothing was saved.")
            raise _pointing(
                PortalError(message % {"person": people[person], "day": day}, "conflict"), people[person], day
            )
        entries[person, day] = known[key]
    return edit.store(entries)


def _days_of_department(actor: User, name: str, dates: list[date]) -> tuple[dict[Employee, list[date]], list[str]]:
    """The actor's own people with the days on which they are employed in it, and a warning if it has others."""
    staff = dict(transfers.days_in_department(directory.find_department(name).path, dates))
    if not (own := plannable(actor, staff)):
        directory.require_hr_for_empty(actor, name)
    days, count, has_others = {}, 0, False
    for person, in_department in staff.items():
        kept = list(filter(person.is_employed_on, in_department))
        if kept and person.pk in own:
            days[person] = kept
            _require_within_limit(count := count + len(kept))
        elif kept and not access.is_self(actor, person):
            has_others = True
    if not days:
        raise PortalError(_("None of your people is employed in “%(name)s” on these dates.") % {"name": name})
    return days, [_("Those in “%(name)s” who are not below you were left out.") % {"name": name}] if has_others else []


def _read_entry(actor: User, text: str) -> Entry:
    if plain(text).casefold() in _CLEARING_WORDS:
        return "clear"
    if not isinstance(day := read_day(text), str):
        return day
    if access.is_hr(actor):
        return ensure_shift(actor, day).as_rule()
    if shift := find_shift(day):
        return shift.as_rule()
    raise _unknown_shift(day)


def _unknown_shift(text: str) -> PortalError:
    names = "; ".join(Shift.objects.values_list("name", flat=True)[:10])
    message = _("Shift “%(text)s” was not found, and only HR may add one. Shifts include: %(names)s.")
    return PortalError(message % {"text": text, "names": names}, "not_found")


def _require_within_limit(days: int) -> None:
    if days > MOST_DAYS:
        message = _("One change covers at most %(limit)d days, counted over all its people. Make it in parts.")
        raise PortalError(message % {"limit": MOST_DAYS})


def _pointing(error: PortalError, person: Employee, day: date) -> PortalError:
    error.details = {"employeeId": person.code, "date": str(day)}
    return error


class _Edit:
    """Holds these people's schedules, once it is clear that the actor may change those days."""

    def __init__(self, actor: User, days: Mapping[Employee, Sequence[date]]) -> None:
        _require_within_limit(sum(map(len, days.values())))
        self.actor, self.people = actor, {person.pk: person for person in days}
        own = plannable(actor, days)
        if other := next((person for person in days if person.pk not in own), None):
            message = _("You do not have permission to change the rota of %(person)s. Only their managers and HR do.")
            raise PortalError(message % {"person": other}, "forbidden")
        dates = {day for each in days.values() for day in each}
        self.first, self.last = date_range(min(dates), max(dates))
        lock_people(self.people)
        ClosedMonths().require_open(dates)
        for person, each in days.items():
            if outside := next((day for day in each if not person.is_employed_on(day)), None):
                message = _("%(person)s is not employed on %(day)s.") % {"person": person, "day": outside}
                raise _pointing(PortalError(message), person, outside)
        self.schedules = load_schedules(days, self.first, self.last)

    def store(self, wanted: Mapping[PersonDay, Entry]) -> RotaOutcome:
        entries, changes = {}, []
        for (person, day), entry in wanted.items():
            schedule = self.schedules[person]
            if schedule.rota.get(day, "clear") == entry:
                continue
            entries[person, day], before = entry, schedule.plan_on(day)
            if isinstance(entry, str):
                del schedule.rota[day]
            else:
                schedule.rota[day] = entry
            if (after := schedule.plan_on(day)) != before:
                changes.append((person, DayChange(day, before, after)))
        if not entries:
            return RotaOutcome()
        for person, change in changes:
            if error := why_overlapping(self.people[person], self.schedules[person], [change.day]):
                raise _pointing(error, self.people[person], change.day)
        requested = amounts_requested({person for person, _change in changes}, self.first, self.last)
        self._write(entries)
        tell_of_changes(self.actor, changes)
        changes.sort(key=lambda each: (self.people[each[0]].code, each[1].day))
        return RotaOutcome([(self.people[person], change) for person, change in changes], warnings_since(requested))

    def _write(self, entries: Mapping[PersonDay, Entry]) -> None:
        around = rows_of(RotaEntry, self.people).filter(date__range=(self.first, self.last))
        stored = {key: row for row in around if (key := (row.employee_id, row.date)) in entries}
        keep_first_version(stored.values())
        delete_with_history(self.actor, [row for key, row in stored.items() if entries[key] == "clear"])
        shifts = Shift.objects.in_bulk(field_name="name")
        rows = {
            key: RotaEntry(employee_id=key[0], date=key[1]).planned(
                shifts[entry.name] if isinstance(entry, ShiftRule) else entry
            )
            for key, entry in entries.items()
            if not isinstance(entry, str)
        }
        # Not `store_with_history`, whose update takes several times as long for a month of a workshop.
        upsert_entries(rows.values())
        for is_update in (False, True):
            RotaEntry.history.bulk_history_create(
                [row for key, row in rows.items() if (key in stored) == is_update],
                batch_size=2000,
                update=is_update,
                default_user=access.stored(self.actor),
            )
