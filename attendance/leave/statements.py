"""A file's word on what is left of a balance. It is stored as an adjustment, which follows the allowance."""

from collections.abc import Callable, Sequence
from copy import copy
from datetime import date
from decimal import Decimal
from fractions import Fraction
from typing import Literal

from django.contrib.auth.models import User
from django.db import transaction
from django.db.models import QuerySet
from django.utils import timezone
from django.utils.translation import gettext as _

from attendance import wording
from attendance.bulk import Outcome, changed, store_with_history
from attendance.closing.guards import lock_people
from attendance.leave.balances import Account, as_decimal, load_accounts, without_balance
from attendance.models import BalanceAdjustment, LeaveType
from attendance.reports.facts import rows_of
from attendance.rules.ledger import total
from officeportal.company import access
from officeportal.company.models import Employee
from officeportal.company.rehires import undo_rehire
from officeportal.core.errors import PortalError
from officeportal.core.notation import FIRST_YEAR, LAST_YEAR

_LARGEST_BALANCE = 10_000


@transaction.atomic
def set_remaining(actor: User, rows: Sequence[tuple[Employee, LeaveType, int, Decimal]]) -> list[Outcome]:
    """Adjusts each balance so that this much is left after the leave that is approved so far."""
    access.require_hr(actor)
    lock_people({row[0].pk for row in rows})
    years = {year for _person, _type, year, _left in rows if FIRST_YEAR <= year <= LAST_YEAR}
    accounts = load_accounts({row[0] for row in rows}, {row[1] for row in rows}, years or [FIRST_YEAR])
    stated: dict[tuple[int, int, int], Decimal] = {}
    # By year, since time in lieu runs on from one to the next.
    by_index: dict[int, Outcome] = {}
    for index, (person, leave_type, year, remaining) in sorted(enumerate(rows), key=lambda each: each[1][2]):
        if not leave_type.has_balance:
            by_index[index] = without_balance(leave_type)
        elif year not in years or not remaining.is_finite() or abs(remaining) > _LARGEST_BALANCE:
            by_index[index] = PortalError(_("The year or the remaining balance is out of range."))
        elif stated.setdefault((person.pk, leave_type.pk, year), remaining) != remaining:
            by_index[index] = PortalError(_("An earlier row gives this person another balance for that year."))
        else:
            by_index[index] = _state(accounts[person.pk, leave_type.pk], year, Fraction(remaining))
    new = [each for account in accounts.values() for each in account.adjustments if each.pk is None]
    store_with_history(actor, new, [])
    return [by_index[index] for index in range(len(rows))]


def _state(account: Account, year: int, remaining: Fraction) -> Outcome:
    earlier = account.statement(year)
    if earlier and earlier.stated_remaining == as_decimal(remaining):
        return "unchanged"
    ledger, today = account.ledger(year), timezone.localdate()
    left = ledger.entitled(today) - total(ledger.used)
    account.adjustments.append(
        BalanceAdjustment(
            employee=account.employee,
            leave_type=account.leave_type,
            year=year,
            amount=as_decimal(remaining - left),
            origin=BalanceAdjustment.Origin.IMPORT,
            stated_remaining=as_decimal(remaining),
            stated_on=today,
        )
    )
    old, new = (wording.amount(each, in_hours=account.leave_type.in_hours) for each in (left, remaining))
    outcome: Literal["created", "updated"] = "updated" if earlier else "created"
    return outcome if old == new else changed(f"{account.employee} {account.leave_type} {year}", old, new, outcome)


def follow_employment(actor: User, changes: Sequence[tuple[Employee, Employee]]) -> None:
    """Each change is a person as they were and as they are. The allowance that they had was only a guess."""
    people = {
        new.pk: (old, new) for old, new in changes if (old.periods, old.prior_years) != (new.periods, new.prior_years)
    }

    def accounts(statement: BalanceAdjustment) -> tuple[Account, Account]:
        versions = people.get(statement.employee_id, (statement.employee, statement.employee))
        old, new = (_without_later_rehires(each, statement.stated_on or date.min) for each in versions)
        # Leaving after the statement is news, and cuts the allowance as it would for anyone.
        if min(old.end_date or date.max, new.end_date or date.max) >= (statement.stated_on or date.min):
            new.end_date = old.end_date
        return Account(old, statement.leave_type), Account(new, statement.leave_type)

    if people:
        _restate(actor, rows_of(BalanceAdjustment, people), accounts)


def _without_later_rehires(person: Employee, stated_on: date) -> Employee:
    """Coming back after the statement is news too."""
    person = copy(person)
    while person.earlier_employment and person.periods[-1][0] > stated_on:
        undo_rehire(person)
    return person


def follow_leave_type(actor: User, old: LeaveType, new: LeaveType) -> None:
    if (old.balance, old.allowance) != (new.balance, new.allowance):
        _restate(actor, new.adjustments.all(), lambda each: (Account(each.employee, old), Account(each.employee, new)))


def _restate(
    actor: User,
    adjustments: QuerySet[BalanceAdjustment],
    accounts: Callable[[BalanceAdjustment], tuple[Account, Account]],
) -> None:
    """Takes back from each year's latest statement what its allowance has gained, so that the same is left."""
    statements = adjustments.filter(origin=BalanceAdjustment.Origin.IMPORT).select_related("employee", "leave_type")
    lock_people(set(statements.values_list("employee", flat=True)))
    latest = {(each.employee_id, each.leave_type_id, each.year): each for each in statements.order_by("pk")}
    moved = []
    for statement in latest.values():
        first, last = date(statement.year, 1, 1), date(statement.year, 12, 31)
        before, after = (
            each.allowance(min(max(statement.stated_on or last, first), last)) for each in accounts(statement)
        )
        if before != after:
            statement.amount += as_decimal(before - after)
            moved.append(statement)
    store_with_history(actor, moved, ["amount"])
