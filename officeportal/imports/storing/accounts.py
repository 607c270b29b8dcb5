"""Matches the people of an export to employees. The roster is HR's word, so an export only fills its gaps."""

from collections import defaultdict
from copy import copy
from datetime import date, timedelta
from typing import NamedTuple

from django.db.models import Max
from django.utils import timezone
from django.utils.translation import gettext as _

from attendance.models import Punch
from officeportal.company.models import Employee
from officeportal.company.roster import save_employees
from officeportal.core.errors import PortalError
from officeportal.core.history import differences
from officeportal.imports.batch import Batch, NamedShift, VendorAccount, Who
from officeportal.imports.report import Place
from officeportal.imports.storing.context import ImportContext
from officeportal.imports.storing.links import AccountLinks
from officeportal.imports.storing.people import not_found

_FILLED = ("name", "department", "end_date")
# Marks, in a person's history, a last day that a later export may move.
_INFERRED = "export"


class Listed(NamedTuple):
    """One person under each reference that the file has for them, as they are stored and as they will be."""

    place: Place
    people: list[Who]
    before: Employee | None
    employee: Employee


def store_accounts(context: ImportContext) -> None:
    if not context.batch.accounts:
        return
    last_days, links = _last_days(context.batch), AccountLinks(context)
    placed = once_placed()
    listed = []
    for code, keys in _by_code(context, links).items():
        accounts = [context.batch.accounts[key] for key in keys]
        before = context.people.exactly(code)
        if not (before or context.create_missing or any(account.is_listed for account in accounts)):
            refusal = not_found(Who(f"{accounts[0].name} ({code})"))
            context.found |= {Who(key, "account"): refusal for key in keys}
            continue
        employee = copy(before) if before else Employee(code=code, name=code)
        with context.report.skipping(accounts[0].place):
            fill_gaps(context, employee, accounts[0], may_place=employee.pk not in placed)
        if last_days and all(account.has_left for account in accounts):
            _end_employment(context, employee, max(last_days[key] for key in keys))
        listed.append(Listed(accounts[0].place, [Who(key, "account") for key in keys], before, employee))
    save_listed(context, listed)
    links.store()
    _warn_of_namesakes(context)


def once_placed() -> set[int]:
    """Those who have ever had a department."""
    return set(Employee.history.exclude(department=None).values_list("id", flat=True))


def deleted_in_portal(name: str) -> PortalError:
    message = _("%(name)s was deleted in the portal. To import their rows, add them there first.")
    return PortalError(message % {"name": name})


def save_listed(context: ImportContext, listed: list[Listed]) -> None:
    due = [each.employee for each in listed if not each.before or differences(each.before, each.employee, _FILLED)]
    refusals = dict(zip(map(id, due), save_employees(context.actor, due), strict=True))
    for each in listed:
        _settle(context, each, refusals.get(id(each.employee)))


def _by_code(context: ImportContext, links: AccountLinks) -> dict[str, list[str]]:
    """The accounts of each employee ID. Someone who left and came back has two; two people never share an ID."""
    accounts, codes = context.batch.accounts, {}
    for key, account in accounts.items():
        if stored := links.employee_of(key):
            codes[key] = stored.code
        elif links.was_deleted(key):
            context.found[Who(key, "account")] = deleted_in_portal(account.name)
        else:
            codes[key] = account.code or key

    def claim(key: str) -> tuple[bool, bool, bool]:
        holder = context.people.exactly(codes[key])
        return not (holder and holder.name == accounts[key].name), not links.is_linked(key), accounts[key].has_left

    groups: defaultdict[str, list[str]] = defaultdict(list)
    for key in sorted(codes, key=claim):
        sharers = groups.get(codes[key].upper())
        if sharers and accounts[sharers[0]].name != accounts[key].name:
            context.report.notes.append(
                _("%(name)s shares the ID %(code)s with %(other)s, and so is stored under the account %(account)s.")
                % {"name": accounts[key].name, "code": codes[key], "other": accounts[sharers[0]].name, "account": key}
            )
            codes[key] = key
        groups[codes[key].upper()].append(key)
    return {codes[keys[0]]: keys for keys in groups.values()}


def fill_gaps(context: ImportContext, employee: Employee, account: VendorAccount, *, may_place: bool) -> None:
    """A department that HR has taken away is no gap."""
    if employee.name == employee.code:
        employee.name = account.name
    department = context.exported_department(account.department)
    if employee.department is None and may_place:
        employee.department = department or context.department(account.department)
    for field, offered in (("code", account.code), ("name", account.name)):
        if offered.casefold().lstrip("0") not in ("", getattr(employee, field).casefold().lstrip("0")):
            context.keep(employee, field, offered)
    if account.department and employee.department != context.exported_department(account.department):
        context.keep(employee, "department", account.department)


def _last_days(batch: Batch) -> dict[str, date]:
    """Each account's last day with a shift or a punch, or else the day before the export starts."""
    if not batch.rota:
        return {}
    days = dict.fromkeys(batch.accounts, min(row.day for row in batch.rota) - timedelta(days=1))
    seen = [(row.who, row.day) for row in batch.rota if isinstance(row.shift, NamedShift)]
    # A night shift's last punch belongs to the day before.
    seen += [(row.who, (row.moment - timedelta(hours=12)).date()) for row in batch.punches]
    for who, day in seen:
        if who.by == "account":
            days[who.reference] = max(days[who.reference], day)
    return days


def _end_employment(context: ImportContext, employee: Employee, last_day: date) -> None:
    """An export marks all who have left since, so an old month must not cut off later ones, nor undo HR's date."""
    if employee.pk:
        if employee.earlier_employment and last_day < employee.periods[-1][0]:
            return
        if _hr_has_decided(employee, last_day):
            if employee.end_date is None or employee.end_date < last_day:
                context.keep(employee, "end_date", last_day)
            return
        if context.is_repeat and employee.end_date:
            return
        latest = Punch.objects.filter(employee=employee).aggregate(time=Max("time"))["time"]
        stored_until = timezone.localdate(latest - timedelta(hours=12)) if latest else date.min
        last_day = max(last_day, stored_until, employee.end_date or date.min, employee.hire_date or date.min)
    employee.end_date = last_day
    employee.explain_change(_INFERRED)


def _hr_has_decided(employee: Employee, last_day: date) -> bool:
    """They have set the last day, or cleared it. Leaving again after that is news."""
    versions = employee.history.order_by("history_id").values_list("end_date", "history_change_reason", "history_date")
    former, set_by, set_at = None, None, None
    for end_date, reason, moment in versions:
        if end_date != former:
            former, set_by, set_at = end_date, reason, moment
    if employee.end_date:
        return set_by != _INFERRED
    return set_at is not None and last_day <= timezone.localdate(set_at)


def _settle(context: ImportContext, listed: Listed, refusal: PortalError | None) -> None:
    place, people, before, employee = listed
    report, changes = context.report, differences(before, employee, _FILLED) if before else []
    if refusal:
        report.skip(place, refusal.message)
    elif before is None:
        report.counts["employees", "created"] += 1
        context.new_people.append(employee)
    else:
        report.counts["employees", "updated" if changes else "unchanged"] += 1
        report.changes += [f"{before}: {'; '.join(changes)}"] if changes else []
    for who in people:
        context.found[who] = (before or refusal) if refusal else employee


def _warn_of_namesakes(context: ImportContext) -> None:
    if twins := [str(person) for person in context.new_people if context.people.called(person.name)]:
        context.report.notes.append(
            _(
                "These are added as new people, though someone of the same name is stored: %(people)s. If it is the "
                "same person, first enter the export's account as their clock number."
            )
            % {"people": ", ".join(twins[:30])}
        )
