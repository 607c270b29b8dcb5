"""Writes to balances: HR's adjustments and the yearly carry-over."""

from datetime import date
from decimal import Decimal

from django.contrib.auth.models import User
from django.db import transaction
from django.utils import timezone
from django.utils.translation import gettext as _

from attendance.bulk import delete_with_history, store_with_history
from attendance.closing.guards import ClosedMonths, lock_months, lock_people
from attendance.leave.balances import Account, as_decimal, load_accounts, without_balance
from attendance.leave.sickness import sick_leave_warnings
from attendance.leave.types import RequestTypes
from attendance.models import BalanceAdjustment, LeaveType
from attendance.rules.figures import rounded
from officeportal.company import access, directory
from officeportal.company.models import Employee
from officeportal.core.errors import PortalError, validate

_Origin = BalanceAdjustment.Origin


@transaction.atomic
def save_adjustment(actor: User, adjustment: BalanceAdjustment) -> None:
    access.require_hr(actor)
    validate(adjustment)
    if not adjustment.leave_type.has_balance:
        raise without_balance(adjustment.leave_type)
    if adjustment.expires_on:
        if adjustment.amount < 0 or adjustment.leave_type.is_in_lieu:
            raise PortalError(_("Only an amount that is added to a yearly balance can expire."))
        _require_expiry_in(adjustment.year, adjustment.expires_on)
    former = BalanceAdjustment.objects.filter(pk=adjustment.pk).values_list("employee", flat=True)
    lock_people([adjustment.employee_id, *former])
    adjustment.save_as(actor)


@transaction.atomic
def adjust_balance(
    actor: User, employee: str, type: str, amount: Decimal, year: int, note: str
) -> tuple[Account, list[str]]:
    """Adds an adjustment to a year that is still open, and gives the balance with what HR should know of it."""
    access.require_hr(actor)
    person, leave_type = directory.find_employee(employee), RequestTypes().with_balance(type)
    if not amount:
        raise PortalError(_("The amount is 0. Give what to add or, with a minus sign, what to take away."))
    if not person.is_employed_between(date(year, 1, 1), date(year, 12, 31)):
        raise PortalError(
            _("%(person)s is not employed in %(year)d. Check the year.") % {"person": person, "year": year}
        )
    if date(year, 12, 1) in ClosedMonths().months:
        message = _(
            "%(year)d-12 is closed, and that year's balances with it. Adjust a later year or, to correct what is "
            "carried over, add a balance adjustment in the admin."
        )
        raise PortalError(message % {"year": year}, "conflict")
    adjustment = BalanceAdjustment(employee=person, leave_type=leave_type, year=year, amount=amount, note=note)
    save_adjustment(actor, adjustment)
    [account] = load_accounts([person], [leave_type], [year]).values()
    warnings = carry_over_warnings(adjustment) + sick_leave_warnings(actor, [account], year)
    if rounded(account.ledger(year).left(timezone.localdate())) < 0:
        warnings.append(_("The balance is now below zero."))
    return account, warnings


def carry_over_warnings(adjustment: BalanceAdjustment) -> list[str]:
    same_year = BalanceAdjustment.objects.filter(leave_type=adjustment.leave_type, year=adjustment.year)
    if adjustment.origin == _Origin.CARRIED_OUT or not same_year.filter(origin=_Origin.CARRIED_OUT).exists():
        return []
    message = _("%(year)d has been carried over. This reaches the next year only when it is carried over again.")
    return [message % {"year": adjustment.year}]


def _require_expiry_in(year: int, expires_on: date) -> None:
    if expires_on.year != year:
        raise PortalError(_("The last day to use it must be in %(year)d.") % {"year": year})


@transaction.atomic
def delete_adjustment(actor: User, adjustment: BalanceAdjustment) -> None:
    access.require_hr(actor)
    lock_people([adjustment.employee_id])
    adjustment.delete_as(actor)


@transaction.atomic
def carry_over(actor: User, leave_type: LeaveType, year: int, *, cap: Decimal | None, expires_on: date | None) -> int:
    """Moves what everyone has left of a year to the next, and says for how many. Doing it again replaces the first."""
    access.require_hr(actor)
    if not leave_type.has_balance or leave_type.is_in_lieu:
        raise PortalError(_("Only a yearly balance is carried over. Time in lieu runs on by itself."))
    if expires_on:
        _require_expiry_in(year + 1, expires_on)
    lock_months(alone=True)
    accounts = list(load_accounts(list(Employee.objects.all()), [leave_type], [year]).values())
    _undo_carry_over(actor, accounts, year)
    moves = []
    for account in accounts:
        person, left = account.employee, as_decimal(account.ledger(year).left_for_good)
        stays = person.is_employed_on(date(year, 12, 31)) and person.is_employed_on(date(year + 1, 1, 1))
        if stays and (amount := left if cap is None else min(left, cap)) > 0:
            whose = {"employee": person, "leave_type": leave_type}
            moves += [
                BalanceAdjustment(**whose, year=year, amount=-amount, origin=_Origin.CARRIED_OUT),
                BalanceAdjustment(
                    **whose, year=year + 1, amount=amount, origin=_Origin.CARRIED_IN, expires_on=expires_on
                ),
            ]
    store_with_history(actor, moves, [])
    return len(moves) // 2


def _undo_carry_over(actor: User, accounts: list[Account], year: int) -> None:
    halves = ((_Origin.CARRIED_OUT, year), (_Origin.CARRIED_IN, year + 1))
    undone, restated = [], []
    for account in accounts:
        moves = [each for each in account.adjustments if (each.origin, each.year) in halves]
        account.adjustments = [each for each in account.adjustments if each not in moves]
        undone += moves
        # A file that came after the carry-over has made up for it, and what it said is left still stands.
        statement = account.statement(year)
        if statement and (made_up := [each.amount for each in moves if each.year == year and each.pk < statement.pk]):
            statement.amount += sum(made_up)
            restated.append(statement)
    delete_with_history(actor, undone)
    store_with_history(actor, restated, ["amount"])
