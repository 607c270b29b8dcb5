"""Matches the people of an export to employees. The roster is HR's word, so an export only fills its gaps."""

from copy import copy
from datetime import date, timedelta

from django.db.models import Max
from django.utils import timezone
from django.utils.translation import gettext as _

from attendance.models import Punch
from officeportal.company.models import Employee
from officeportal.company.roster import save_employees
from officeportal.core.errors import PortalError
from officeportal.imports.batch import Batch, VendorAccount, Who
from officeportal.imports.storing.context import ImportContext, differences

_FILLED = ("name", "department", "end_date")
# Marks, in a person's history, a last day that a later export may move.
_INFERRED = "export"


def store_accounts(context: ImportContext) -> None:
    if not context.batch.accounts:
        return
    last_days = _last_days(context.batch)
    wanted: list[tuple[list[str], Employee | None, Employee]] = []
    for code, keys in _by_code(context).items():
        accounts = [context.batch.accounts[key] for key in keys]
        before = context.people.exactly(code)
        employee = copy(before) if before else Employee(code=code, name=code)
        with context.report.skipping(accounts[0].place):
            _fill(context, employee, accounts[0])
        if last_days and all(account.has_left for account in accounts):
            _end_employment(employee, max(last_days[key] for key in keys))
        wanted.append((keys, before, employee))
    due = [employee for _keys, before, employee in wanted if not before or differences(before, employee, _FILLED)]
    refusals = dict(zip(map(id, due), save_employees(context.actor, due), strict=True))
    for keys, before, employee in wanted:
        _settle(context, keys, before, employee, refusals.get(id(employee)))
    _warn_of_namesakes(context)


def _by_code(context: ImportContext) -> dict[str, list[str]]:
    """The accounts of each employee ID. Someone who left and came back has two; two people never share an ID."""
    accounts = context.batch.accounts
    codes = {key: _code(context, key, account) for key, account in accounts.items()}

    def claim(key: str) -> tuple[bool, bool]:
        holder = context.people.exactly(codes[key])
        return not (holder and holder.name == accounts[key].name), accounts[key].has_left

    groups: dict[str, list[str]] = {}
    for key in sorted(accounts, key=claim):
        sharers = groups.get(codes[key].upper())
        if sharers and accounts[sharers[0]].name != accounts[key].name:
            context.report.notes.append(
                _("%(name)s shares the ID %(code)s with %(other)s, and so is stored under the account %(account)s.")
                % {"name": accounts[key].name, "code": codes[key], "other": accounts[sharers[0]].name, "account": key}
            )
            codes[key] = key
        groups.setdefault(codes[key].upper(), []).append(key)
    return {codes[keys[0]]: keys for keys in groups.values()}


def _code(context: ImportContext, key: str, account: VendorAccount) -> str:
    """Someone may have been stored under their account before they had an ID, or have it as their clock number."""
    people = context.people
    by_account = people.exactly(key)
    candidates = [people.exactly(account.code), by_account, *people.but_for_zeros(account.code or key)]
    named = (person for person in candidates if person and person.name == account.name)
    stored = next(named, None) or people.exactly(account.code) or people.exactly(key, "clock_id")
    return stored.code if stored else account.code or key


def _fill(context: ImportContext, employee: Employee, account: VendorAccount) -> None:
    if employee.name == employee.code:
        employee.name = account.name
    if employee.department is None:
        employee.department = context.department(account.department)


def _last_days(batch: Batch) -> dict[str, date]:
    """Each account's last day with a shift or a punch, or else the day before the export starts."""
    if not batch.rota:
        return {}
    days = dict.fromkeys(batch.accounts, min(row.day for row in batch.rota) - timedelta(days=1))
    seen = [(row.who, row.day) for row in batch.rota if row.shift]
    # A night shift's last punch belongs to the day before.
    seen += [(row.who, (row.moment - timedelta(hours=12)).date()) for row in batch.punches]
    for who, day in seen:
        if who.by == "account":
            days[who.reference] = max(days[who.reference], day)
    return days


def _end_employment(employee: Employee, last_day: date) -> None:
    """An export marks all who have left since, so an old month must not cut off later ones, nor undo HR's date."""
    if employee.pk:
        latest = Punch.objects.filter(employee=employee).aggregate(time=Max("time"))["time"]
        stored_until = timezone.localdate(latest - timedelta(hours=12)) if latest else date.min
        if employee.end_date and not _was_inferred(employee):
            return
        last_day = max(last_day, stored_until, employee.end_date or date.min, employee.hire_date or date.min)
    employee.end_date = last_day
    employee.explain_change(_INFERRED)


def _was_inferred(employee: Employee) -> bool:
    same_date = employee.history.filter(end_date=employee.end_date).order_by("history_id")
    return bool(same_date.values_list("history_change_reason", flat=True).first() == _INFERRED)


def _settle(
    context: ImportContext, keys: list[str], before: Employee | None, employee: Employee, refusal: PortalError | None
) -> None:
    report, changes = context.report, differences(before, employee, _FILLED) if before else []
    if refusal:
        report.skip(context.batch.accounts[keys[0]].place, refusal.message)
    elif before is None:
        report.counts["employees", "created"] += 1
        context.new_people.append(employee)
    else:
        report.counts["employees", "updated" if changes else "unchanged"] += 1
        report.changes += [f"{before}: {'; '.join(changes)}"] if changes else []
    for key in keys:
        context.found[Who(key, "account")] = (before or refusal) if refusal else employee


def _warn_of_namesakes(context: ImportContext) -> None:
    if twins := [str(person) for person in context.new_people if context.people.called(person.name)]:
        context.report.notes.append(
            _(
                "These are added as new people, though someone of the same name is stored: %(people)s. If it is the "
                "same person, first enter the export's account as their clock number."
            )
            % {"people": ", ".join(twins[:30])}
        )
